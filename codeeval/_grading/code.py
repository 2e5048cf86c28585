"""Judges by a problem's own test code."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from codeeval._grading import vetting
from codeeval._grading.budget import Budget
from codeeval._grading.cache import Entry
from codeeval._grading.loop_detection import run_with_loop_detection
from codeeval._grading.names import resolve_names, with_lent_names
from codeeval._grading.prepared import PreparedProblem, ProblemError, Run, generous, with_preamble
from codeeval._grading.sealing import (
    choose_sealing,
    may_send_code,
    only_compares,
    sends_code,
    shadows_builtins,
    shares_objects,
)
from codeeval._grading.verdict import Verdict, restated, verdict_from, verdict_from_fields, verdict_to_fields
from problems.problem import Problem
from sandbox.job import ENTRY_POINT_ALIAS, Job, Tests
from sandbox.limits import Limits, limits_as_dict
from sandbox.outcome import Outcome, Status
from sandbox.sandbox import Sandbox, run_job

_SHARED_STATE = "the tests seem to rely on sharing its objects, names or modules"


class PreparedCode(PreparedProblem):
    def __init__(
        self,
        sandbox: Sandbox,
        problem: Problem,
        source: str,
        budget: Budget,
        *,
        calls_check: bool = False,
        caches: bool = False,
    ) -> None:
        """`calls_check` says that `source` only defines `check`, which is to be called with the entry point.

        `caches` keeps the runs that vet the problem on disk, for tests that are slow.
        """
        self._caches = caches
        self._sandbox = sandbox
        self._problem = problem
        self._source = source
        self._calls_check = calls_check
        self._names = resolve_names(problem, source)
        self._generous_limits = generous(budget.fixed)
        self._reference_run: Run | None = None
        self._idle_runs: dict[bool, Run] = {}
        self._choose_sealing()
        self._limits = budget.limits(self.usual_seconds)
        self.is_too_tight = (self.usual_seconds or 0) > self._limits.cpu_seconds
        self._only_compares = self.sealed and only_compares(source, self._names, problem.entry_point)
        self.flaw = self._vet()

    def judge(self, program: str) -> Verdict:
        run = self._attempt(program, self.sealed)
        if sends_code(run.verdict) and self.usual_seconds is None:
            # Without a reference, only a program that gets this far shows that the tests cannot be sealed.
            is_the_tests = may_send_code(self._source, self._names)
            return self._attempt(program, False).verdict if is_the_tests else run.verdict
        if run.verdict.passed is None:
            return self._blame(program, run.verdict)
        return self._beside_plain_python(program, run) if self.sealed else run.verdict

    def _attempt(self, program: str, sealed: bool) -> Run:
        """The run that gives a sample its verdict."""
        return self._judge(program, self._limits, sealed, self.usual_seconds or 0)

    def _judge(self, program: str, limits: Limits, sealed: bool, usual_seconds: float = math.inf) -> Run:
        tests = self._tests[sealed]
        run = functools.partial(self._run, tests)
        return run_with_loop_detection(run, self._source_of(program), limits, tests, usual_seconds)

    def _run(self, tests: Tests, source: str, limits: Limits) -> Run:
        """The ordinary run: one program against the tests, in the sandbox."""
        outcome = run_job(self._sandbox, Job(source, limits, tests))
        return Run(verdict_from(outcome, sealed=tests.sealed), report_in(outcome), outcome.results)

    def _beside_plain_python(self, program: str, run: Run) -> Verdict:
        """Where a sealed verdict may not be plain Python's, an unsealed run checks it.

        That run can take a pass away. It never gives one, since the sample may be cheating, but the verdict says so.
        """
        verdict, difference = run.verdict, run.report.get("difference")
        if not ((verdict.passed or self.explains_failures) and self._may_differ(program, run)):
            return verdict
        # The tests' own time now counts as the program's.
        seconds = limits_as_dict(self._limits)["wall_seconds"]
        plain = self._judge(
            program, replace(self._limits, cpu_seconds=seconds, wall_seconds=None), False
        ).verdict
        if verdict.passed:
            return replace(plain, sealed=True) if plain.passed is False and self._can_confirm else verdict
        if not plain.passed:
            return verdict
        why = f"it passes only in one process with its tests: {difference or _SHARED_STATE}"
        message = f"{verdict.message} ({why})" if verdict.message else why
        return replace(restated(verdict, verdict.status, message), passes_unsealed=True)

    def _may_differ(self, program: str, run: Run) -> bool:
        verdict = run.verdict
        if verdict.status is Status.TIMEOUT:
            # Sealed, the sample's coroutines run one at a time, and so cannot wait for each other.
            is_slowed_by_sealing = run.report.get("is_costly") or "await " in self._source
            return bool(is_slowed_by_sealing) and not verdict.endless_loop
        if verdict.status is Status.SYNTAX_ERROR:
            return False
        if run.report.get("difference") or not self._only_compares or shadows_builtins(program, self._names):
            return True
        return verdict.exception == "NameError" and any(
            repr(name) in verdict.message for name in self._names.own
        )

    @functools.cached_property
    def _can_confirm(self) -> bool:
        """Tests that fail their own reference in one process say nothing there."""
        return self.usual_seconds is None or self._reference_passes(False)

    def _blame(self, program: str, verdict: Verdict) -> Verdict:
        """A sample that spoils the tests' folder must not escape as a harness error.

        The reference runs again first, since it may be the host that broke.
        """
        if self.usual_seconds is None or verdict.missing_module or not self._reference_passes(self.sealed):
            return verdict
        again = self._judge(program, self._limits, self.sealed)
        if again.verdict.passed is None:
            again = again._replace(
                verdict=restated(again.verdict, Status.WRONG_ANSWER, "it keeps the tests from running")
            )
        return self._beside_plain_python(program, again) if self.sealed else again.verdict

    def _reference_passes(self, sealed: bool) -> bool:
        return bool(self._judge(self._problem.reference or "", self._generous_limits, sealed).verdict.passed)

    def _choose_sealing(self) -> None:
        problem, runs = self._problem, {}
        self._tests = {sealed: self._tests_of(sealed) for sealed in (True, False)}

        def judge_reference(sealed: bool) -> Verdict | None:
            if not problem.reference or (sealed and not self._is_sealable()):
                return None
            run = functools.partial(self._judge, problem.reference, self._generous_limits, sealed)
            runs[sealed] = self._cached(f"reference {sealed}", run, should_pass=True)
            return runs[sealed].verdict

        def needs_one_process() -> bool:
            if not self._is_sealable() or shares_objects(self._source, self._names, problem.entry_point):
                return True
            return sends_code(self._run_idle(True).verdict)

        self.sealed, self.reference = choose_sealing(judge_reference, needs_one_process)
        self._reference_run = runs[self.sealed] if self.usual_seconds is not None else None
        # The tests' values go only to those methods and operators of a sample that the reference needed.
        report = self._reference_run.report if self._reference_run else {}
        self._tests[True] = replace(
            self._tests[True],
            questions=tuple(report.get("questions", ())) if self._reference_run else None,
            plain_results=tuple(report.get("plain_results", ())),
        )

    def _vet(self) -> str | None:
        subjects = {self._problem.entry_point or "", *self._names.wanted, *self._names.imported}
        source = f"{self._source}\ncheck" if self._calls_check else self._source
        if flaw := vetting.uncalled(source, subjects):
            return flaw
        if self.reference and self.reference.status is Status.MISSING_ENTRY_POINT:
            for name in self._names.wanted:
                if repr(name) in self.reference.message and (flaw := vetting.undefined(source, name)):
                    return flaw
        if self._reference_run and self._only_compares and vetting.expects_a_value(self._source):
            return None
        idle = self._run_idle(self.sealed).verdict
        if not self._reference_run and idle.status in (Status.HARNESS_ERROR, Status.MISSING_MODULE):
            cause = idle.message if idle.passed is None else f"the problem's tests do not run: {idle.message}"
            raise ProblemError(cause, idle.missing_module, self.reference)
        if not idle.passed:
            return None
        if (
            vetting.checks_errors(self._source)
            or not self._run_probe(self.sealed, vetting.NONSENSE).verdict.passed
        ):
            self.is_weak = True
            return None
        return vetting.PASSES_IDLE

    def _run_idle(self, sealed: bool) -> Run:
        """The tests against a program that defines every name and does nothing."""
        if sealed not in self._idle_runs:
            run = functools.partial(self._run_probe, sealed, vetting.IDLE)
            self._idle_runs[sealed] = self._cached(f"idle {sealed}", run, should_pass=False)
        return self._idle_runs[sealed]

    def _cached(self, name: str, run: Callable[[], Run], *, should_pass: bool) -> Run:
        """Nothing is kept of a problem whose reference fails, since the host may be mended."""
        if not self._caches or not (should_pass or self._reference_run):
            return run()
        entry = Entry("vetted", self._problem, f"{name} {self._generous_limits}", self._sandbox)
        if fields := entry.read():
            return Run(verdict_from_fields(fields["verdict"]), fields["report"], tuple(fields["results"]))
        made = run()
        if made.verdict.passed is should_pass:
            entry.write({**made._asdict(), "verdict": verdict_to_fields(made.verdict)})
        return made

    def _run_probe(self, sealed: bool, result: str) -> Run:
        program = vetting.probe(self._names, self._problem.entry_point, result)
        return self._run(self._tests_for_probes(sealed), self._source_of(program), self._generous_limits)

    def _tests_for_probes(self, sealed: bool) -> Tests:
        return self._tests[sealed]

    def _is_sealable(self) -> bool:
        return True

    def _source_of(self, program: str) -> str:
        return with_lent_names(with_preamble(self._problem, program), self._names)

    def _tests_of(self, sealed: bool) -> Tests:
        names, entry_point = self._names, self._problem.entry_point
        call = f"check({ENTRY_POINT_ALIAS if sealed else entry_point})" if self._calls_check else ""
        # A `check` that the tests lack is their fault, and not for a sample to supply.
        wanted = [name for name in names.wanted if sealed and not (call and name == "check")]
        return Tests(
            source=f"{self._source}\n{call}",
            setup=names.setup,
            helpers=names.helpers,
            entry_point=entry_point,
            wanted=tuple(wanted),
            sealed=sealed,
            shared_classes=names.shared_classes,
            questions=True,
            reports=True,
        )


def report_in(outcome: Outcome) -> dict[str, Any]:
    """There is none if the tester itself had to be stopped."""
    last = outcome.results[-1] if outcome.results else None
    return last if isinstance(last, dict) else {}
