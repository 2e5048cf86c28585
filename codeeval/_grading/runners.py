"""Builds and runs sources in a language other than Python, once its toolchain has been shown to work."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from weakref import WeakKeyDictionary

from codeeval._grading.prepared import ProblemError
from codeeval._languages.language import Language, Recipe, TestRecipe
from evalbase.errors import InputError
from sandbox.commands import COMMAND_LIMITS, Build, Command
from sandbox.errors import HarnessError
from sandbox.job import Cases, Job
from sandbox.limits import Limits
from sandbox.locks import ForkSafeLock
from sandbox.needs import Needs
from sandbox.outcome import Outcome, Status
from sandbox.sandbox import Sandbox, equipped, run_job
from sandbox.script_files import ScriptFiles

BUILD_ERROR = "BuildError"
_MAX_MESSAGE_CHARS = 1000
_OUT_OF_MEMORY = re.compile(
    r"bad_alloc|OutOfMemory|out of memory|memory allocation of|annot allocate|failed to allocate"
    r"|Allowed memory size|not enough memory",
    re.IGNORECASE,
)
# It differs from one worker to the next.
_WORK_FOLDER = re.compile(r"(?<![\w./-])/[\w./-]{0,200}?codeeval[\w-]{0,40}/work/")
# The sample chooses it, and it must fit in a file's name even at four bytes a letter.
_MAIN_NAME = re.compile(r"[\w$][\w$.-]{0,59}|[A-Za-z0-9_]{1,200}")
# Not the user's, which say how good a sample must be.
_TRIAL_LIMITS = replace(COMMAND_LIMITS, cpu_seconds=60)
_PREPARATION_LIMITS = replace(COMMAND_LIMITS, cpu_seconds=120, file_bytes=2**29)


class _Proofs:
    """The recipes that have worked in one sandbox, whichever grader tried them."""

    def __init__(self) -> None:
        self.lock = ForkSafeLock()
        self.seconds: dict[tuple[str, int], float] = {}
        """What the right program took, by the recipe and the memory that it had."""


_proofs: WeakKeyDictionary[Sandbox, _Proofs] = WeakKeyDictionary()


class Runner:
    """One language, by one of its recipes. Safe to share between threads."""

    def __init__(self, sandbox: Sandbox, language: Language, recipe: Recipe) -> None:
        """Raises SettingError if the toolchain is not installed."""
        self.sandbox = equipped(sandbox, Needs(toolchain=language.toolchain))
        self.version: str = self.sandbox.settings["toolchain"]
        self.identity = f"{self.version} {recipe!r}"
        """All of it that can change a verdict."""
        self._language = language
        self.recipe = recipe
        # There each job has a new container, which keeps nothing.
        self._shortcut = None if sandbox.settings["isolation"] == "container" else recipe.shortcut

    def prove(self, limits: Limits) -> None:
        """Raises HarnessError unless a right program passes and a wrong one fails, or InputError for its limits."""
        proofs, key = _proofs.setdefault(self.sandbox, _Proofs()), (self.identity, limits.memory_bytes)
        with proofs.lock:
            if key not in proofs.seconds:
                proofs.seconds[key] = self._trial(replace(_TRIAL_LIMITS, memory_bytes=limits.memory_bytes))
        if proofs.seconds[key] > limits.cpu_seconds:
            raise self._too_low("--timeout")

    def build(
        self,
        source: str,
        limits: Limits,
        given: Mapping[str, bytes] | None = None,
        seconds: float | None = None,
    ) -> Outcome:
        """Its `files` are what the run needs. `given` are further files, and `seconds` outranks the recipe's."""
        recipe = self.recipe
        [name] = self._spelt([recipe.file], source)
        texts = {**recipe.other_files, name: source.removeprefix("\ufeff")}
        files = {**(given or {}), **{path: text.encode(errors="replace") for path, text in texts.items()}}
        if not recipe.build:
            return Outcome(status=Status.PASSED, files=files)
        allowed = replace(
            COMMAND_LIMITS,
            cpu_seconds=seconds or recipe.build_seconds,
            memory_bytes=max(COMMAND_LIMITS.memory_bytes, limits.memory_bytes),
        )
        build = Build(
            files=files, steps=self._commands(recipe.build, source, allowed), products=recipe.products
        )
        # A given file may be a plug-in of the compiler's, so it stays away from the builders and their caches.
        if given:
            outcome = run_job(self.sandbox, build)
            return replace(outcome, files={**given, **outcome.files})
        if (shortcut := self._shortcut) and re.match(shortcut.when, texts[name]):
            preparation = Build(
                files={path: text.encode() for path, text in shortcut.files.items()},
                steps=self._commands(shortcut.preparation, "", _PREPARATION_LIMITS),
                products=(),
            )
            steps = self._commands(shortcut.build, source, allowed) or build.steps
            build = replace(build, steps=steps, preparation=preparation, warm=shortcut.warm)
        return run_job(equipped(self.sandbox, Needs(builds=True)), build)

    def job(self, source: str, built: Outcome, limits: Limits) -> Job:
        """With no input yet."""
        limits = replace(
            limits,
            processes=max(limits.processes, COMMAND_LIMITS.processes),
            file_bytes=limits.file_bytes + self._language.scratch_bytes,
        )
        return Job(self._spelt(self.recipe.run, source), limits, b"", ScriptFiles(built.files, {}))

    def built(self, source: str, limits: Limits) -> Job | Outcome:
        """The job that runs it, or else the failure of its build, as a sample's."""
        outcome = self.build(source, limits)
        return self.job(source, outcome, limits) if outcome.passed else _failed_build(outcome)

    def run(self, job: Job, against: bytes | Cases) -> Outcome:
        """A failure has the program's last words as its message."""
        outcome, recipe = run_job(self.sandbox, replace(job, against=against)), self.recipe
        has_failed = outcome.status in (Status.RUNTIME_ERROR, Status.CRASHED)
        if not (has_failed or (outcome.passed and recipe.wrong_answer)):
            return outcome
        said, status = _said(outcome), outcome.status
        if recipe.wrong_answer and (failure := re.search(recipe.wrong_answer, said, re.MULTILINE)):
            return _wrong(outcome, said[said.rfind("\n", 0, failure.start()) + 1 :])
        if not has_failed:
            return outcome
        code = recipe.wrong_answer_code if isinstance(recipe, TestRecipe) else None
        if recipe.syntax_error and re.search(recipe.syntax_error, said, re.MULTILINE):
            status = Status.SYNTAX_ERROR
        elif _OUT_OF_MEMORY.search(said):
            status = Status.MEMORY_LIMIT
        elif code is not None and outcome.exit_code == code and not (recipe.wrong_answer and said):
            return _wrong(outcome, said)
        return replace(outcome, status=status, message=said[:_MAX_MESSAGE_CHARS] or outcome.message)

    def test(self, program: str, tests: str, limits: Limits) -> Outcome:
        """It passes only if its tests ran to their end."""
        recipe = self.recipe
        assert isinstance(recipe, TestRecipe)
        # In halves, so that a program which merely shows its source does not print the proof.
        head, tail = (f"x{secrets.token_hex(6)}" for _ in range(2))
        job = self.built(f"{recipe.before}{program}\n{self.with_proof(tests, head, tail)}", limits)
        outcome = job if isinstance(job, Outcome) else self.run(job, b"")
        if outcome.passed and (head + tail).encode() not in outcome.stdout + outcome.stderr:
            return replace(outcome, status=Status.EARLY_EXIT, message="it ended before its tests did")
        return replace(outcome, message=re.sub(f"{head}|{tail}", "", outcome.message).strip())

    def with_proof(self, tests: str, head: str, tail: str) -> str:
        """Raises ProblemError if there is no place for it."""
        assert isinstance(self.recipe, TestRecipe)
        pattern, replacement = self.recipe.proof
        matches = list(re.finditer(pattern, tests))
        if not matches:
            raise ProblemError(
                "its tests do not end as the set's others do, so nothing could show that they ran"
            )
        last = matches[-1]
        proof = last.expand(replacement.replace("HEAD", head).replace("TAIL", tail))
        return tests[: last.start()] + proof + tests[last.end() :]

    def _trial(self, limits: Limits) -> float:
        recipe, language = self.recipe, self._language
        if isinstance(recipe, TestRecipe):
            with ThreadPoolExecutor(2, "codeeval") as threads:  # so that two builders prepare at once
                good, bad = threads.map(
                    lambda program: self.test(program, recipe.good_tests, limits), (recipe.good, recipe.bad)
                )
            fault = "a wrong program passed its tests" if bad.passed else None
        else:
            job = self.built(recipe.good, limits)
            good = job if isinstance(job, Outcome) else self.run(job, b"21\n")
            fault = None if good.stdout.strip() == b"42" else f"a right program printed {good.stdout[:100]!r}"
        if good.status is Status.MEMORY_LIMIT:
            raise self._too_low("--memory")
        if fault := fault if good.passed else f"a right program ended as {good.status}: {good.message}":
            command = recipe.install or language.toolchain.install
            advice = f"\nTo install what it needs: {command}" if command else ""
            raise HarnessError(f"the {language.title} toolchain does not work: {fault}{advice}")
        return good.cpu_seconds

    def _too_low(self, flag: str) -> InputError:
        return InputError(f"{flag} is too low: a one-line program in {self._language.title} exceeds it")

    def _commands(self, steps: Iterable[Sequence[str]], source: str, limits: Limits) -> list[Command]:
        return [Command(self._spelt(step, source), limits=limits) for step in steps]

    def _spelt(self, words: Iterable[str], source: str) -> tuple[str, ...]:
        found = re.search(self.recipe.main, source) if self.recipe.main else None
        name = found[1] if found and _MAIN_NAME.fullmatch(found[1] or "") else "Main"
        return tuple(word.replace("${MAIN}", name) for word in words)


def _wrong(outcome: Outcome, said: str) -> Outcome:
    message = said[:_MAX_MESSAGE_CHARS]
    return replace(outcome, status=Status.WRONG_ANSWER, exception="AssertionError", message=message)


def _failed_build(outcome: Outcome) -> Outcome:
    said = _said(outcome)
    if outcome.status is Status.RUNTIME_ERROR and not _OUT_OF_MEMORY.search(said.partition("\n")[0]):
        return Outcome(status=Status.SYNTAX_ERROR, exception=BUILD_ERROR, message=said[:_MAX_MESSAGE_CHARS])
    status = Status.MEMORY_LIMIT if outcome.status is Status.RUNTIME_ERROR else outcome.status
    return Outcome(status=status, exception=BUILD_ERROR, message=f"its build ended as {status}")


def _said(outcome: Outcome) -> str:
    said = b"\n".join((outcome.stderr, outcome.stdout)).decode(errors="replace").strip()
    return _WORK_FOLDER.sub("", said)
