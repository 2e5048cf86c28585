"""Judges by a list of asserts, and counts those that hold. Each runs once, in order."""

from __future__ import annotations

import ast
import functools
from dataclasses import replace
from typing import NamedTuple

from codeeval._grading.budget import Budget
from codeeval._grading.code import PreparedCode
from codeeval._grading.loop_detection import run_with_loop_detection
from codeeval._grading.prepared import Run
from codeeval._grading.syntax import lines_of, tree_of
from problems.problem import Problem
from sandbox.job import Tests, imports_only_preloaded
from sandbox.sandbox import Sandbox

# As the tests report them. Results can cross from an unsealed run only as lists of texts.
_BEGUN, _HELD, _FAILED = ["begun"], ["held"], ["failed"]


class Asserts(NamedTuple):
    setup: str
    each: list[str]


def split_asserts(source: str) -> Asserts | None:
    """None unless it ends in two or more with nothing between them, which a later one could depend on."""
    body = tree_of(source).body
    first = next((place for place, node in enumerate(body) if isinstance(node, ast.Assert)), len(body))
    if not all(isinstance(node, ast.Assert) for node in body[first:]):
        return None
    starts = [node.lineno - 1 for node in body[first:] if node.col_offset == 0]
    if len(starts) < 2 or body[first].col_offset:
        return None
    lines = lines_of(source)
    each = ["\n".join(lines[start:stop]) for start, stop in zip(starts, [*starts[1:], None], strict=True)]
    return Asserts("\n".join(lines[: starts[0]]), each)


class PreparedAsserts(PreparedCode):
    def __init__(
        self, sandbox: Sandbox, problem: Problem, source: str, asserts: Asserts, budget: Budget
    ) -> None:
        super().__init__(sandbox, problem, source, budget)
        self._asserts = asserts
        self._counting_all = self._counting(0, self.sealed)

    def _attempt(self, program: str, sealed: bool) -> Run:
        """An assert that ends the program, as by a timeout, fails alone: the rest go to a new process."""
        source, total = self._source_of(program), len(self._asserts.each)
        runs: list[Run] = []
        start = held = 0
        while start < total:
            tests = self._counting(start, sealed) if start or sealed != self.sealed else self._counting_all
            once = functools.partial(self._run, tests)
            run = run_with_loop_detection(once, source, self._limits, tests, self.usual_seconds or 0)
            if run.verdict.passed is None:
                return run
            runs.append(run)
            held += run.results.count(_HELD)
            if _BEGUN not in run.results:  # the program did not load, and would not for a later assert
                break
            start += run.results.count(_HELD) + run.results.count(_FAILED) + 1
        return runs[0]._replace(verdict=replace(runs[0].verdict, tests_passed=held, tests_total=total))

    def _counting(self, start: int, sealed: bool) -> Tests:
        """The first failure is raised again at the end. Nothing is indented, since that would change long strings."""
        parts = [self._asserts.setup, f"__first__ = None; __results__.append({_BEGUN})"]
        for statement in self._asserts.each[start:]:
            parts += [
                f"try: {statement}",
                "except Exception as __error__:",
                f"    __first__ = __error__ if __first__ is None else __first__; __results__.append({_FAILED})",
                f"else: __results__.append({_HELD})",
            ]
        source = "\n".join([*parts, "if __first__ is not None: raise __first__", ""])
        tests = self._tests[sealed]
        if sealed:
            # Otherwise the added names would cost each sample a new process for the tests.
            is_harmless = self._only_compares and not tests.setup.strip() and imports_only_preloaded(source)
            return replace(tests, source=source, is_harmless=is_harmless)
        driver = f"__program__.__results__ = __results__\nexec({source!r}, vars(__program__))"
        return replace(tests, source=driver, other_sources=(source,), data={})
