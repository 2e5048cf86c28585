"""Judges by pytest or unittest. A pass needs proof that each test ran and passed."""

from __future__ import annotations

import ast
import base64
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from codeeval._grading import rewriting, vetting
from codeeval._grading.budget import Budget
from codeeval._grading.code import PreparedCode, report_in
from codeeval._grading.drivers.runners import COLLECTED, FAILED, MARKED, PASSED, REFUSED, SKIPPED
from codeeval._grading.names import SOLUTION, imports_solution
from codeeval._grading.prepared import ProblemError, Run, source_of, with_preamble
from codeeval._grading.syntax import Function, globals_of, has_asserts, last_name_of, tree_of
from codeeval._grading.verdict import Verdict, restated, verdict_from
from problems.problem import CodeTests, Problem, UnitTests
from sandbox.job import Job, Tests
from sandbox.limits import Limits, limits_as_dict
from sandbox.needs import Needs
from sandbox.outcome import Status
from sandbox.sandbox import Sandbox, equipped, run_job
from sandbox.script_files import script_files

# What pytest needs to start and to report, beyond the tests themselves.
_RUNNER_SECONDS = 2.0
_MAX_LISTED = 100
_MAX_FILES_TRIED = 20
_IMPORTS_PYTEST = re.compile(r"\b(?:import|from) +pytest\b")
_IMPORTS_ALL = re.compile(rf"^from +{SOLUTION} +import +\*", re.MULTILINE)
_TEST_FILE = re.compile(r"(test_.*|.*_test)\.py", re.IGNORECASE)
_NO_TESTS = "no test of it runs; name test functions test_..., and see that not all are skipped"


def as_unit_tests(tests: CodeTests, entry_point: str | None) -> UnitTests:
    """For test code that turns out to be written for a runner."""
    source = rewriting.for_runner(tests.source)
    if tests.needs_check_call and re.search(r"^def +check\b", source, re.MULTILINE):
        source = _with_test(source, "test_check", f"import {SOLUTION}; check({SOLUTION}.{entry_point})")
    return UnitTests(files={f"test_{SOLUTION}.py": source})


class PreparedUnitTests(PreparedCode):
    def __init__(
        self, sandbox: Sandbox, problem: Problem, tests: UnitTests, budget: Budget, *, caches: bool
    ) -> None:
        self._test_files = [path for path in tests.files if _TEST_FILE.fullmatch(posixpath.basename(path))]
        self._test_files = self._test_files or list(tests.files)
        if not any(map(vetting.defines_tests, tests.files.values())):
            # A file that asserts as it loads has passed once it has loaded.
            scripts = (path for path in self._test_files if has_asserts(tree_of(tests.files[path])))
            added = {path: _with_test(tests.files[path], "test_module", "pass") for path in scripts}
            tests = replace(tests, files=tests.files | added)
        self._unit = tests
        self._named_files = [
            path
            for path, text in tests.files.items()
            if path in self._test_files or _IMPORTS_ALL.search(text)
        ]
        is_unittest = tests.classes or all(map(_needs_only_unittest, tests.files.values()))
        self._runner = "unittest" if is_unittest else "pytest"
        self._baseline: _Outcomes | None = None
        if not is_unittest or any(map(_IMPORTS_PYTEST.search, tests.files.values())):
            sandbox = _with_pytest(sandbox)
        source = "\n".join(_without_future_imports(tests.files[path]) for path in self._named_files)
        self._lends_names = isinstance(problem.tests, CodeTests) and not imports_solution(source)
        super().__init__(sandbox, problem, source, budget, caches=caches)
        if tests.data and self.sealed and self._reference_run:
            self._hide_data()

    def _run(self, tests: Tests, source: str, limits: Limits) -> Run:
        limits = replace(limits, wall_seconds=limits_as_dict(limits)["wall_seconds"] + _RUNNER_SECONDS)
        try:
            files = script_files(self._unit.data | dict.fromkeys(tests.data["hidden"], b""), (), limits)
        except ValueError as error:
            raise ProblemError(f"its data files cannot be used: {error}") from None
        outcome = run_job(self._sandbox, Job(source, limits, tests, files))
        verdict = self._proved(verdict_from(outcome, sealed=tests.sealed), _Outcomes(outcome.results))
        return Run(verdict, report_in(outcome), outcome.results)

    def _proved(self, verdict: Verdict, outcomes: _Outcomes) -> Verdict:
        """A test may be left out only if it is for the reference too, or without one, if the tests mark it so."""
        baseline = self._baseline or outcomes
        excused = baseline.skipped if self._baseline is None or self._reference_run else baseline.marked
        failed = [
            test
            for test in outcomes.tests
            if test not in outcomes.passed and not (test in excused and test in outcomes.skipped)
        ]
        failed += [test for test in outcomes.failed if test not in outcomes.tests]
        passed = len(outcomes.passed)
        total = max(passed + len(set(failed) & outcomes.tests.keys()), len(baseline.tests.keys() - excused))
        if verdict.passed and (failed or not 0 < passed == total):
            if failed:
                cause = "a test was skipped" if failed[0] in outcomes.skipped else "a test did not run"
            else:
                cause = f"only {passed} of {total} tests ran" if total else "no test ran"
            verdict = restated(verdict, Status.WRONG_ANSWER, cause)
        first = next(iter(outcomes.failed or failed), None)
        return replace(
            verdict,
            failing_test=first,
            tests_passed=passed,
            tests_total=total,
            failed_tests=tuple(failed[:_MAX_LISTED]),
        )

    def _vet(self) -> str | None:
        run = self._reference_run or self._run_idle(self.sealed)
        self._baseline = _Outcomes(run.results)
        has_ended_quietly = run.verdict.status is Status.WRONG_ANSWER and not run.verdict.exception
        if has_ended_quietly and self._baseline.tests.keys() <= self._baseline.marked:
            return _NO_TESTS
        if reason := next(iter(self._baseline.refusals), None):
            return f"pytest cannot run its tests, so mend them: {reason}"
        return super()._vet()

    def _hide_data(self) -> None:
        """A data file that the reference does without may hold expected values, so samples do not get it."""
        data = self._unit.data
        if not self._hide(data) and 1 < len(data) <= _MAX_FILES_TRIED:
            for path in data:
                self._hide([path])

    def _hide(self, paths: Iterable[str]) -> bool:
        """Keeps them hidden, and says so, if the reference still passes."""
        before = self._tests[True]
        hidden = {path: base64.b64encode(self._unit.data[path]).decode() for path in paths}
        self._tests[True] = replace(before, data={**before.data, "hidden": before.data["hidden"] | hidden})
        if not (passes := self._reference_passes(True)):
            self._tests[True] = before
        return passes

    def _tests_for_probes(self, sealed: bool) -> Tests:
        """After the reference has shown which tests there are, the first failure is enough."""
        tests = self._tests[sealed]
        return replace(tests, data={**tests.data, "stops_early": self._reference_run is not None})

    def _is_sealable(self) -> bool:
        return self._unit.sealable

    def _source_of(self, program: str) -> str:
        return super()._source_of(program) if self._lends_names else with_preamble(self._problem, program)

    def _tests_of(self, sealed: bool) -> Tests:
        unit, names, entry_point = self._unit, self._names, self._problem.entry_point or ""
        wanted = [*names.wanted, *filter(str.isidentifier, [entry_point])]
        _, defined = globals_of(self._problem.reference or "") or ((), ())
        is_joined = unit.joined_as is not None and not sealed
        data: dict[str, Any] = {
            "runner": self._runner,
            "files": unit.files,
            "tests": self._test_files,
            "classes": unit.classes,
            "is_joined": is_joined,
            "named_files": self._named_files,
            "exported": [name for name in wanted if name == entry_point or name in defined],
            "names": [*wanted, *names.helpers],
            "stops_early": False,
            "hidden": {},
        }
        driver = f"__runner__ = {{}}\nexec({source_of('drivers', 'runners')!r}, __runner__)\n"
        return Tests(
            source=f"{driver}__runner__['run'](__program__, __data__, __results__, globals())",
            other_sources=(f"import {self._runner}", *unit.files.values()),
            data=data,
            setup=names.setup,
            helpers=() if is_joined else names.helpers,
            module=unit.joined_as if is_joined else SOLUTION,
            wanted=tuple(wanted) if sealed else (),
            sealed=sealed,
            shared_classes=names.shared_classes,
            questions=True,
            reports=True,
        )


class _Outcomes:
    """What the runner reported. A test has passed only if nothing else was reported of it."""

    def __init__(self, results: tuple[Any, ...]) -> None:
        found: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for result in results:
            if isinstance(result, list) and len(result) == 2:
                found[result[0]][result[1]] = None
        self.tests, self.failed, self.refusals = found[COLLECTED], found[FAILED], found[REFUSED]
        self.marked = found[MARKED].keys() - self.failed.keys()
        self.skipped = self.marked | (found[SKIPPED].keys() - self.failed.keys())
        self.passed = (found[PASSED].keys() & self.tests.keys()) - self.failed.keys() - self.skipped


def _with_test(source: str, name: str, body: str) -> str:
    while name in source:
        name += "_"
    return f"{source}\ndef {name}():\n    {body}\n"


def _with_pytest(sandbox: Sandbox) -> Sandbox:
    sandbox = equipped(sandbox, Needs(packages=("pytest",)))
    if "pytest" not in sandbox.settings["packages"]:
        raise ProblemError("its tests need pytest; install it in the Python that runs the samples", "pytest")
    return sandbox


def _needs_only_unittest(source: str) -> bool:
    """pytest runs unittest's classes too, but takes longer to start."""
    tree = tree_of(source)
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    return (
        "pytest" not in source
        and "TestCase" in source
        and not any(isinstance(node, Function) and node.name.startswith("test") for node in tree.body)
        and all(
            any(last_name_of(base).endswith("TestCase") for base in node.bases)
            for node in classes
            if node.name.startswith("Test")
        )
    )


def _without_future_imports(source: str) -> str:
    """The test files are read as one text, in which these could not stand."""
    return re.sub(r"^from __future__ import .*", "", source, flags=re.MULTILINE)
