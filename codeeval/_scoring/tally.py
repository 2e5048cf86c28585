"""How verdicts add up."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from codeeval._extraction import looks_like_chat
from codeeval._grading.verdict import Verdict
from evalbase.stats.estimates import Estimate, mean_with_interval
from evalbase.stats.pass_at_k import pass_at_k
from sandbox.outcome import Status

_MOST_COMMON = 10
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
        self.statuses: Counter[Status] = Counter()
        self.unsealed = 0
        self.chat_answers = 0
        self.harness_errors: dict[str, str] = {}
        self._failures: Counter[str] = Counter()
        self._modules: Counter[str] = Counter()

    def add(self, task_id: str, verdict: Verdict, as_given: str | None = None) -> None:
        """`as_given` is the program, if it ran without extraction."""
        self.attempts[task_id] += 1
        self.passes[task_id] += verdict.passed is True
        if verdict.base_status is not None:
            self.base_passes[task_id] += verdict.base_status is Status.PASSED
        self.statuses[verdict.status] += 1
        self.unsealed += could_be_forged(verdict)
        if as_given is not None and verdict.status is Status.SYNTAX_ERROR:
            self.chat_answers += looks_like_chat(as_given)
        if verdict.passed is None:
            self.harness_errors.setdefault(task_id, verdict.result)
        if verdict.missing_module:
            _count(self._modules, verdict.missing_module[:_MAX_CAUSE_CHARS])
        if verdict.passed is False:
            _count(self._failures, failure_cause(verdict))

    def common_failures(self) -> dict[str, int]:
        return dict(self._failures.most_common(_MOST_COMMON))

    def missing_modules(self) -> dict[str, int]:
        return dict(self._modules.most_common())

    def estimates(self, ks: Sequence[int]) -> tuple[dict[int, Estimate], dict[int, str]]:
        """pass@k for each k that the samples allow, and the reason for each of the others."""
        if self.harness_errors:
            # Counting those samples as failures would lower the score, and dropping them could raise it.
            return {}, dict.fromkeys(
                ks, f"the harness failed on {self.statuses[Status.HARNESS_ERROR]} samples"
            )
        poorest, fewest = min(self.attempts.items(), key=lambda item: item[1])
        estimates = {k: self._estimate(self.passes, k) for k in ks if k <= fewest}
        return estimates, {
            k: f"it needs {k} samples of every problem, and {poorest} has {fewest}" for k in ks if k > fewest
        }

    def base_estimates(self, ks: Sequence[int]) -> dict[int, Estimate]:
        return {k: self._estimate(self.base_passes, k) for k in ks} if self.base_passes else {}

    def _estimate(self, passes: Counter[str], k: int) -> Estimate:
        return mean_with_interval(
            [pass_at_k(count, passes[task], k) for task, count in self.attempts.items()]
        )


def could_be_forged(verdict: Verdict) -> bool:
    """No test ran to its end in a harness error, so there was no pass to forge."""
    return not verdict.sealed and verdict.passed is not None


def _count(counter: Counter[str], kind: str) -> None:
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
