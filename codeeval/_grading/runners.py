"""Builds and runs sources in a language other than Python, once its toolchain has been shown to work."""

from __future__ import annotations

import re
import secrets
from dataclasses import replace

from codeeval._grading.prepared import ProblemError
from codeeval._languages.language import Language, Recipe, TestRecipe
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
    r"bad_alloc|OutOfMemory|out of memory|memory allocation of|annot allocate|failed to allocate|Allowed memory size",
    re.IGNORECASE,
)
# Not the user's, which say how good a sample must be.
_TRIAL_LIMITS = replace(COMMAND_LIMITS, cpu_seconds=60)


class Runner:
    """One language, by one of its recipes. Safe to share between threads."""

    def __init__(self, sandbox: Sandbox, language: Language, recipe: Recipe) -> None:
        """Raises SettingError if the toolchain is not installed."""
        self.sandbox = equipped(sandbox, Needs(toolchain=language.toolchain))
        self.version: str = self.sandbox.settings["toolchain"]
        self._language = language
        self._recipe = recipe
        needs = Needs(toolchain=language.toolchain, builds=True)
        self._builder = equipped(sandbox, needs) if recipe.build else None
        # There each job has a new container, which keeps nothing.
        self._speed_up = None if sandbox.settings["isolation"] == "container" else recipe.speed_up
        self._is_proven = False
        self._proving = ForkSafeLock()

    def prove(self) -> None:
        """Raises HarnessError unless a right program passes and a wrong one fails."""
        with self._proving:
            if not self._is_proven and (fault := self._fault()):
                language = self._language
                advice = f"; try: {language.toolchain.install}" if language.toolchain.install else ""
                raise HarnessError(f"the {language.title} toolchain does not work: {fault}{advice}")
            self._is_proven = True

    def built(self, source: str, limits: Limits) -> Job | Outcome:
        """The job that runs it, with no input yet, or else how its build failed."""
        recipe = self._recipe
        texts = {**recipe.other_files, recipe.file: source.removeprefix("\ufeff")}
        files = {path: text.encode(errors="replace") for path, text in texts.items()}
        if self._builder is not None:
            allowed = replace(COMMAND_LIMITS, cpu_seconds=recipe.build_seconds)
            allowed = replace(allowed, memory_bytes=max(allowed.memory_bytes, limits.memory_bytes))
            steps = [Command(step, limits=allowed) for step in recipe.build]
            build = Build(files=files, steps=steps, products=recipe.products)
            outcome = run_job(self._builder, self._speed_up(build) if self._speed_up else build)
            if not outcome.passed:
                return _failed_build(outcome)
            files = outcome.files
        limits = replace(limits, processes=max(limits.processes, COMMAND_LIMITS.processes))
        return Job(tuple(recipe.run), limits, b"", ScriptFiles(files, {}))

    def run(self, job: Job, against: bytes | Cases) -> Outcome:
        """A failure has the program's last words as its message."""
        outcome = run_job(self.sandbox, replace(job, against=against))
        if outcome.status not in (Status.RUNTIME_ERROR, Status.CRASHED):
            return outcome
        said, status = _said(outcome), outcome.status
        if self._recipe.syntax_error and re.search(self._recipe.syntax_error, said):
            status = Status.SYNTAX_ERROR
        elif _OUT_OF_MEMORY.search(said):
            status = Status.MEMORY_LIMIT
        return replace(outcome, status=status, message=said[:_MAX_MESSAGE_CHARS] or outcome.message)

    def test(self, program: str, tests: str, limits: Limits) -> Outcome:
        """It passes only if its tests ran to their end. Raises ProblemError if that cannot be told."""
        recipe = self._recipe
        assert isinstance(recipe, TestRecipe)
        # In halves, so that a program which merely shows its source does not print the proof.
        head, tail = (f"x{secrets.token_hex(6)}" for _ in range(2))
        job = self.built(f"{program}\n{_with_proof(tests, recipe, head, tail)}", limits)
        if isinstance(job, Outcome):
            return job
        outcome = self.run(job, b"")
        said = _said(outcome)
        has_ended = outcome.status in (Status.PASSED, Status.RUNTIME_ERROR, Status.CRASHED)
        if has_ended and recipe.wrong_answer and (failure := re.search(f"(?m){recipe.wrong_answer}", said)):
            start = said.rfind("\n", 0, failure.start()) + 1
            message = said[start:].replace(head + tail, "").strip()[:_MAX_MESSAGE_CHARS]
            return replace(outcome, status=Status.WRONG_ANSWER, exception="AssertionError", message=message)
        if outcome.passed and (head + tail).encode() not in outcome.stdout:
            return replace(outcome, status=Status.EARLY_EXIT, message="it ended before its tests did")
        return outcome

    def _fault(self) -> str | None:
        recipe = self._recipe
        if isinstance(recipe, TestRecipe):
            good = self.test(recipe.good, recipe.good_tests, _TRIAL_LIMITS)
            if good.passed and self.test(recipe.bad, recipe.good_tests, _TRIAL_LIMITS).passed:
                return "a wrong program passed its tests"
        else:
            job = self.built(recipe.good, _TRIAL_LIMITS)
            good = job if isinstance(job, Outcome) else self.run(job, b"21\n")
            if good.passed and good.stdout.strip() != b"42":
                return f"a right program printed {good.stdout[:100]!r}"
        return None if good.passed else f"a right program ended as {good.status}: {good.message}"


def _with_proof(tests: str, recipe: TestRecipe, head: str, tail: str) -> str:
    pattern, replacement = recipe.proof
    matches = list(re.finditer(pattern, tests))
    if not matches:
        raise ProblemError(
            "its tests do not end as the set's others do, so nothing could show that they all ran"
        )
    last = matches[-1]
    proof = last.expand(replacement.replace("HEAD", head).replace("TAIL", tail))
    return tests[: last.start()] + proof + tests[last.end() :]


def _failed_build(outcome: Outcome) -> Outcome:
    said = _said(outcome)
    if outcome.status is Status.RUNTIME_ERROR and not _OUT_OF_MEMORY.search(said):
        return Outcome(status=Status.SYNTAX_ERROR, exception=BUILD_ERROR, message=said[:_MAX_MESSAGE_CHARS])
    status = Status.MEMORY_LIMIT if outcome.status is Status.RUNTIME_ERROR else outcome.status
    return Outcome(status=status, exception=BUILD_ERROR, message=f"its build ended as {status}")


def _said(outcome: Outcome) -> str:
    return b"\n".join((outcome.stderr, outcome.stdout)).decode(errors="replace").strip()
