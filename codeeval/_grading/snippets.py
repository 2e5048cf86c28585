"""Judges by tests that are handed the answer as text, and run it themselves."""

from __future__ import annotations

from codeeval._grading.budget import Budget
from codeeval._grading.prepared import PreparedProblem, generous
from codeeval._grading.verdict import Verdict, restated, verdict_from
from problems.problem import Problem, SnippetTests
from sandbox.job import Job, Tests
from sandbox.limits import Limits
from sandbox.outcome import Status
from sandbox.sandbox import Sandbox, run_job

_NOT_COMPILED = ("SyntaxError", "IndentationError", "TabError")


class PreparedSnippets(PreparedProblem):
    sealed = False

    def __init__(self, sandbox: Sandbox, problem: Problem, snippets: SnippetTests, budget: Budget) -> None:
        self._sandbox = sandbox
        self._source = snippets.source
        self._tests = Tests(source="\n".join(f"{check}(code)" for check in snippets.checks), sealed=False)
        if problem.reference:
            self.reference = self._run(problem.reference, generous(budget.fixed))
        self._limits = budget.limits(self.usual_seconds)
        self.is_too_tight = (self.usual_seconds or 0) > self._limits.cpu_seconds
        # The tests run whatever they are given, so some answer always fails them.
        self.is_weak = self.usual_seconds is not None and bool(self.judge("").passed)

    def judge(self, program: str) -> Verdict:
        return self._run(program, self._limits)

    def _run(self, snippet: str, limits: Limits) -> Verdict:
        job = Job(f"{self._source}\ncode = {snippet!r}\n", limits, self._tests)
        verdict = verdict_from(run_job(self._sandbox, job), sealed=False)
        # The tests compile the answer, so its syntax error arrives as any other exception would.
        if verdict.status is Status.RUNTIME_ERROR and verdict.exception in _NOT_COMPILED:
            return restated(verdict, Status.SYNTAX_ERROR, verdict.message)
        return verdict
