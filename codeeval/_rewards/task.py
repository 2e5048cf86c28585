"""One problem, made ready to give rewards."""

from __future__ import annotations

import hashlib
import threading
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from codeeval._extraction import extracted, parse_mode
from codeeval._grading.grader import Grader
from codeeval._grading.verdict import Verdict
from codeeval._languages.choice import in_language, name_of, own_language
from codeeval._rewards.faults import UNSEALED, Fault, faults_of
from codeeval._rewards.layouts import problem_in
from codeeval._rewards.options import Options
from codeeval._rewards.rows import NotCode
from evalbase.errors import InputError
from problems.catalog import set_of
from problems.problem import Problem, ProblemSet
from problems.samples import Sample
from sandbox.errors import HarnessError
from sandbox.sandbox import Sandbox

# Enough for a group of answers that a trainer hands over one by one.
_REMEMBERED_PROGRAMS = 64


@dataclass(slots=True)
class _Judged:
    reward: float | None = None
    turn: threading.Lock = field(default_factory=threading.Lock)


class Task:
    """Safe to share between threads, but not with a fork."""

    def __init__(self, problem: Problem, its_set: ProblemSet, sandbox: Sandbox, options: Options) -> None:
        chosen = own_language(problem, problem.labels.get("language")) or options.language
        self.problem = problem = in_language(problem, chosen and name_of(chosen))
        self.faults: list[Fault] | None = None
        """Known once it is vetted."""
        self._options = options
        self._grader = Grader(
            replace(its_set, problems={problem.task_id: problem}),
            sandbox,
            options.timeout,
            options.memory,
            refuses_flawed=False,
            counts_cases=options.partial_credit,
        )
        self._judged: dict[bytes, _Judged] = {}
        self._lock = threading.Lock()

    def vet(self) -> list[Fault]:
        if self.faults is None and self.problem.why_untested:
            self.faults = [Fault("unreadable", self.problem.why_untested)]
        if self.faults is None:
            prepared = self._grader.prepare(self.problem.task_id)
            prepared.explains_failures = False
            self.faults = list(faults_of(prepared, self._options.allow_unsealed))
        return self.faults

    def program_in(self, answer: str) -> str:
        [sample] = extracted([Sample(self.problem, answer, False, {})], parse_mode(self._options.extract))
        return sample.program

    def judge(self, program: str) -> Verdict | Fault:
        """Some faults show only when a program gets far enough."""
        verdict = self._grader.judge(self.problem.task_id, program)
        if verdict.passed is None:
            return Fault("passed_by_nothing", verdict.message, HarnessError)
        if self._credit(verdict) and not (verdict.sealed or self._options.allow_unsealed):
            return Fault("unsealed", UNSEALED)
        return verdict

    def reward(self, program: str) -> float | Fault:
        """A program that was judged lately, or is being judged, does not run again."""
        key = hashlib.sha256(program.encode(errors="surrogatepass")).digest()
        with self._lock:
            judged = self._judged[key] = self._judged.pop(key, _Judged())  # now the newest
            if len(self._judged) > _REMEMBERED_PROGRAMS:
                del self._judged[next(iter(self._judged))]
        with judged.turn:
            if judged.reward is None:
                verdict = self.judge(program)
                if isinstance(verdict, Fault):
                    return verdict
                _hint(verdict)
                judged.reward = self._credit(verdict)
            return judged.reward

    def _credit(self, verdict: Verdict) -> float:
        total = verdict.tests_total
        if verdict.passed or not (self._options.partial_credit and total):
            return float(bool(verdict.passed))
        # A program that has failed never earns all the credit.
        return min(verdict.tests_passed or 0, total - 1) / total


def task_of(fields: Mapping[str, Any], sandbox: Sandbox, options: Options) -> Task | Fault:
    """For a row of plain values. A wrong option is no fault of the row's, and raises."""
    try:
        found = problem_in(fields)
    except InputError as error:
        return Fault("not_code" if isinstance(error, NotCode) else "unreadable", error.cause)
    return Task(found.problem, set_of(found.layout, "", {}), sandbox, options)


def _hint(verdict: Verdict) -> None:
    # The module's name stays out: a model invents names without end, and Python remembers each warning.
    if verdict.missing_module:
        warnings.warn(
            "An answer imports a module that the sandbox lacks, and fails. Answers see the standard library and "
            "numpy; CODEEVAL_PACKAGES names more.",
            stacklevel=1,
        )
