"""How verdicts add up."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from codeeval._extraction import looks_like_chat
from codeeval._grading.verdict import Verdict
from codeeval._scoring.standing import Fault, Standing
from evalbase.stats.estimates import Estimate, mean_with_interval
from evalbase.stats.pass_at_k import pass_at_k
from evalbase.text import counted
from sandbox.outcome import Status

MOST_COMMON = 10
# Messages are the samples' own text, so there is no end to their kinds.
_MAX_KINDS = 10_000
_MAX_CAUSE_CHARS = 100
_PLACE = re.compile(r" \((?:<string>, line|detected at line) \d+\)| on line \d+")


class Tally:
    """Counts verdicts in memory that does not grow with their number."""

    def __init__(self) -> None:
        self.attempts: Counter[str] = Counter()
        self.passes: Counter[str] = Counter()
        self.base_passes: Counter[str] = Counter()
        self.fully_listed: Counter[str] = Counter()
        """For pytest and unittest: the samples of which every test is known to have passed or failed."""
        self.failed_classes: Counter[tuple[str, str]] = Counter()
        """Of those, by task and test class: how many failed a test of that class."""
        self.statuses: Counter[Status] = Counter()
        self.unsealed = 0
        self.passing_unsealed = 0
        self.chat_answers = 0
        self.harness_errors: dict[str, str] = {}
        """Those that leave no score, by task."""
        self.unjudged = 0
        """How many samples met one of those."""
        self.standings: dict[str, Standing] = {}
        self._failures: Counter[str] = Counter()
        self._modules: Counter[str] = Counter()

    def add(
        self, task_id: str, verdict: Verdict, as_given: str | None = None, standing: Standing | None = None
    ) -> None:
        """`as_given` is the program, if it ran without extraction."""
        self.attempts[task_id] += 1
        self.passes[task_id] += verdict.passed is True
        if verdict.base_status is not None:
            self.base_passes[task_id] += verdict.base_status is Status.PASSED
        failed = [test for test in verdict.failed_tests or () if "::" in test]  # the rest are fixtures
        if verdict.tests_passed and verdict.tests_passed + len(failed) == verdict.tests_total:
            self.fully_listed[task_id] += 1
            self.failed_classes.update(
                {(task_id, name) for test in failed for name in test.split("::")[1:-1]}
            )
        self.statuses[verdict.status] += 1
        self.unsealed += could_be_forged(verdict)
        self.passing_unsealed += verdict.passes_unsealed
        if as_given is not None and verdict.status is Status.SYNTAX_ERROR:
            self.chat_answers += looks_like_chat(as_given)
        if standing is not None:
            self.standings.setdefault(task_id, standing)
        if verdict.passed is None and (standing is None or standing.fault is Fault.BROKEN):
            self.harness_errors.setdefault(task_id, verdict.result)
            self.unjudged += 1
        if verdict.missing_module:
            count_kind(self._modules, verdict.missing_module[:_MAX_CAUSE_CHARS])
        if verdict.passed is False and standing is None:
            count_kind(self._failures, failure_cause(verdict))

    def common_failures(self) -> dict[str, int]:
        return dict(self._failures.most_common(MOST_COMMON))

    def missing_modules(self) -> dict[str, int]:
        return dict(self._modules.most_common())

    def causes(self, *faults: Fault) -> dict[str, str]:
        """The tasks that have one of these faults, and why."""
        return {task: item.cause for task, item in self.standings.items() if item.fault in faults}

    def scored_tasks(self) -> list[str]:
        set_aside = self.causes(Fault.SET_ASIDE)
        return [task for task in self.attempts if task not in set_aside]

    def runnable_tasks(self) -> list[str]:
        return [task for task in self.attempts if task not in self.standings]

    def why_withheld(self) -> str | None:
        if self.harness_errors:
            # Counting those samples as failures would lower the score, and dropping them could raise it.
            return f"the harness failed on {counted(self.unjudged, 'sample')}"
        return None if self.runnable_tasks() else "none of the problems can judge a sample here"

    def estimates(self, ks: Sequence[int]) -> tuple[dict[int, Estimate], dict[int, str]]:
        """pass@k for each k that the samples allow, and the reason for each of the others."""
        if reason := self.why_withheld():
            return {}, dict.fromkeys(ks, reason)
        tasks = self.scored_tasks()
        poorest = min(tasks, key=self.attempts.__getitem__)
        fewest = self.attempts[poorest]
        estimates = {k: self.estimate(k, tasks) for k in ks if k <= fewest}
        return estimates, {
            k: f"it needs {k} samples of every problem, and {poorest} has {fewest}" for k in ks if k > fewest
        }

    def base_estimates(self, ks: Sequence[int]) -> dict[int, Estimate]:
        tasks = self.scored_tasks()
        return {k: self._estimate(self.base_passes, k, tasks) for k in ks} if self.base_passes else {}

    def runnable_estimates(self, ks: Sequence[int]) -> dict[int, Estimate]:
        tasks = self.runnable_tasks()
        return {k: self.estimate(k, tasks) for k in ks}

    def estimate(self, k: int, tasks: Sequence[str]) -> Estimate:
        return self._estimate(self.passes, k, tasks)

    def _estimate(self, passes: Counter[str], k: int, tasks: Sequence[str]) -> Estimate:
        return mean_with_interval([pass_at_k(self.attempts[task], passes[task], k) for task in tasks])


def could_be_forged(verdict: Verdict) -> bool:
    """No test ran to its end in a harness error, so there was no pass to forge."""
    return not verdict.sealed and verdict.passed is not None


def count_kind(counter: Counter[str], kind: str) -> None:
    if kind in counter or len(counter) < _MAX_KINDS:
        counter[kind] += 1


def failure_cause(verdict: Verdict) -> str:
    # An assertion's message is the test's, and says nothing of the kind of failure.
    is_assertion = verdict.exception == "AssertionError"
    if is_assertion and verdict.status is Status.RUNTIME_ERROR:
        return "AssertionError in the sample's own code"
    if verdict.status is Status.TIMEOUT:
        return verdict.result
    message = "" if is_assertion else _PLACE.sub("", verdict.message)
    return ": ".join(filter(None, [verdict.exception, message]))[:_MAX_CAUSE_CHARS]
