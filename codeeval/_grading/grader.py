"""Judges programs against a problem set, preparing each problem when it is first needed."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from typing import Any
from weakref import WeakKeyDictionary

from codeeval._grading.asserts import PreparedAsserts, split_asserts
from codeeval._grading.budget import AUTO, make_budget
from codeeval._grading.code import PreparedCode
from codeeval._grading.examples import PreparedCalls, PreparedScript
from codeeval._grading.joined import PreparedJoined
from codeeval._grading.predictions import PreparedPrediction
from codeeval._grading.prepared import BrokenProblem, Findings, PreparedProblem, ProblemError
from codeeval._grading.rewriting import for_import
from codeeval._grading.runners import Runner
from codeeval._grading.snippets import PreparedSnippets
from codeeval._grading.suites import PreparedSuites, SuiteRules
from codeeval._grading.unit import PreparedUnitTests, as_unit_tests
from codeeval._grading.verdict import Verdict, harness_error
from codeeval._grading.vetting import PASSES_IDLE, needs_runner
from codeeval._languages import find_language
from codeeval._languages.choice import in_language
from codeeval._languages.language import Language
from evalbase.errors import InputError
from evalbase.version import __version__
from problems.problem import (
    PYTHON,
    CallExamples,
    CodeTests,
    Harness,
    InputSuites,
    JoinedTests,
    Prediction,
    Problem,
    ProblemSet,
    SnippetTests,
    UnitTests,
)
from sandbox.errors import HarnessError
from sandbox.limits import Limits, limits_as_dict
from sandbox.locks import ForkSafeLock
from sandbox.pool import KNOWN_GOOD
from sandbox.sandbox import Sandbox, equipped, run_job

_proven_limits: WeakKeyDictionary[Sandbox, set[Limits]] = WeakKeyDictionary()


class Grader:
    """Safe to share between threads."""

    def __init__(
        self,
        problems: ProblemSet,
        sandbox: Sandbox,
        timeout: float | str | None,
        memory: int | str | None,
        rules: SuiteRules | None = None,
        *,
        refuses_flawed: bool = True,
        counts_cases: bool = False,
    ) -> None:
        """Without `refuses_flawed`, the caller must look at each problem's `flaw` itself.

        With `counts_cases` a program runs on all inputs of a stdin or call-based problem, or all of a list of
        asserts, even after one fails, and its verdict has `tests_passed` and `tests_total`.
        """
        self._counts_cases = counts_cases
        self._refuses_flawed = refuses_flawed
        self.problems = problems
        self.sandbox = equipped(sandbox, problems.needs)
        self.findings: dict[str, Findings] = {}
        """Of each problem that has been prepared, here or in a shard."""
        self.toolchains: dict[str, str] = {}
        """The version of each that is in use, by language."""
        self._languages: dict[str, Language] = {}
        self._runners: dict[tuple[str, Harness | None], Runner] = {}
        self._opening = ForkSafeLock()
        self._prepared: dict[str, dict[str, PreparedProblem]] = {}
        self._budget = make_budget(timeout, memory, problems)
        self._rules = rules or SuiteRules()
        self._locks: dict[str, ForkSafeLock] = {}
        self.has_suites = any(
            isinstance(problem.tests, InputSuites) for problem in problems.problems.values()
        )

    def judge(self, task_id: str, program: str, language: str | None = None) -> Verdict:
        """`language` is the program's, if that may differ from its problem's."""
        prepared = self.prepare(task_id, language)
        if prepared.flaw and self._refuses_flawed and not isinstance(prepared, BrokenProblem):
            return harness_error(f"the problem cannot judge: {prepared.flaw}")
        try:
            return prepared.judge(program)
        except ProblemError as error:
            return error.verdict

    def prepare(self, task_id: str, language: str | None = None) -> PreparedProblem:
        problem = self.problems.problems[task_id]
        language = language or problem.language
        with self._locks.setdefault(task_id, ForkSafeLock()):
            known = self._prepared.setdefault(task_id, {})
            if language not in known:
                problem = in_language(problem, language)
                try:
                    made = self._as_published(self._prepare(problem))
                except ProblemError as error:
                    made = BrokenProblem(error)
                except RecursionError:
                    made = BrokenProblem(ProblemError("its tests nest too deeply to be read"))
                known[language] = made
                self.findings[task_id] = Findings(made.reference, made.flaw, made.is_weak, made.is_too_tight)
            return known[language]

    def runner_for(self, problem: Problem) -> Runner | None:
        """None for Python. Raises SettingError if the toolchain is not installed."""
        if problem.language == PYTHON:
            return None
        harness = problem.tests.harness if isinstance(problem.tests, JoinedTests) else None
        with self._opening:
            if (problem.language, harness) not in self._runners:
                language = self._languages.get(problem.language) or find_language(problem.language)
                if harness is not None and harness not in language.tests:
                    raise InputError(f"{language.title} has no recipe for the tests of {harness}")
                runner = Runner(
                    self.sandbox, language, language.tests[harness] if harness else language.script
                )
                if (first := self.toolchains.setdefault(language.name, runner.version)) != runner.version:
                    raise HarnessError(f"the shards differ in {language.title}: {first} and {runner.version}")
                self._languages[problem.language], self._runners[problem.language, harness] = language, runner
            return self._runners[problem.language, harness]

    def prove_toolchains(self, problems: Iterable[Problem]) -> None:
        """Now, rather than when the first program needs one."""
        for problem in problems:
            if not problem.why_untested and (runner := self.runner_for(problem)):
                runner.prove(self._budget.fixed)

    def forget(self, task_id: str) -> None:
        """Free what was prepared for a problem that is no longer in use."""
        del self._prepared[task_id]

    def blank_copy(self) -> Callable[[dict[str, Problem], Sandbox], Grader]:
        """For a shard: makes a grader like this one, for problems that are yet to come. It can be pickled."""
        ours, budget = self.problems, self._budget
        problems = ProblemSet(
            ours.name,
            {},
            budget.fixed.cpu_seconds,
            needs=replace(ours.needs, python=None),  # the shard's sandbox has chosen its interpreter
            references_may_fail=ours.references_may_fail,
        )
        make = functools.partial(
            Grader,
            timeout=AUTO if budget.is_auto else budget.fixed.cpu_seconds,
            memory=budget.fixed.memory_bytes,
            rules=self._rules,
            refuses_flawed=self._refuses_flawed,
            counts_cases=self._counts_cases,
        )
        return functools.partial(_with_problems, make, problems, dict(self._languages), dict(self.toolchains))

    def _as_published(self, prepared: PreparedProblem) -> PreparedProblem:
        """Nobody here can mend a published set, and its official figure counts even tests that prove nothing."""
        if self.problems.references_may_fail and prepared.flaw == PASSES_IDLE:
            prepared.flaw, prepared.is_weak = None, True
        return prepared

    def _prepare(self, problem: Problem) -> PreparedProblem:
        sandbox, tests, budget = self.sandbox, problem.tests, self._budget
        if problem.why_untested:
            raise ProblemError(problem.why_untested)
        if runner := self.runner_for(problem):
            runner.prove(budget.fixed)
        else:
            self.check_limits()
        if isinstance(tests, JoinedTests):
            assert runner is not None
            return PreparedJoined(runner, problem, tests, budget)
        if isinstance(tests, CodeTests):
            if not needs_runner(tests.source, tests.needs_check_call):
                source = for_import(tests.source, ["check"] if tests.needs_check_call else [])
                if self._counts_cases and not tests.needs_check_call and (asserts := split_asserts(source)):
                    return PreparedAsserts(sandbox, problem, source, asserts, budget)
                return PreparedCode(sandbox, problem, source, budget, calls_check=tests.needs_check_call)
            tests = as_unit_tests(tests, problem.entry_point)
        if isinstance(tests, UnitTests):
            return PreparedUnitTests(
                sandbox, problem, tests, budget, caches=self.problems.references_may_fail
            )
        if isinstance(tests, Prediction):
            return PreparedPrediction(sandbox, tests, budget)
        if isinstance(tests, SnippetTests):
            return PreparedSnippets(sandbox, problem, tests, budget)
        if isinstance(tests, InputSuites):
            return PreparedSuites(sandbox, problem, tests, budget, self._rules)
        if isinstance(tests, CallExamples):
            return PreparedCalls(sandbox, problem, tests, budget, counts_cases=self._counts_cases)
        return PreparedScript(sandbox, runner, problem, tests, budget, counts_cases=self._counts_cases)

    def check_limits(self) -> None:
        """Raises InputError if no program at all could pass under them."""
        limits, proven = self._budget.fixed, _proven_limits.setdefault(self.sandbox, set())
        if limits not in proven:
            outcome = run_job(self.sandbox, replace(KNOWN_GOOD, limits=limits))
            if not outcome.passed:
                raise InputError(
                    f"--timeout or --memory is too low: a one-line program ended as {outcome.status}"
                )
            proven.add(limits)

    def conditions(self) -> dict[str, Any]:
        """All that decides a verdict besides the problem and the sample."""
        return {
            "timeout": AUTO if self._budget.is_auto else self._budget.fixed.cpu_seconds,
            "limits": limits_as_dict(self._budget.fixed),
            **({"suites": asdict(self._rules)} if self.has_suites else {}),
            **self.sandbox.settings,
            **({"toolchains": dict(sorted(self.toolchains.items()))} if self.toolchains else {}),
            "version": __version__,
        }


def _with_problems(
    make: Callable[..., Grader],
    blank: ProblemSet,
    languages: dict[str, Language],
    toolchains: dict[str, str],
    problems: dict[str, Problem],
    sandbox: Sandbox,
) -> Grader:
    grader = make(replace(blank, problems=problems), sandbox)
    # A node has none of the user's files.
    grader._languages, grader.toolchains = languages, toolchains
    return grader
