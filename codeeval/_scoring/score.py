"""The score of one set of samples, and how verdicts add up to it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codeeval._stats import Estimate, mean_with_interval, pass_at_k
from codeeval._verdict import Verdict
from problems.errors import InputError
from sandbox.guest.status import Status

SCORE_FORMAT = 1

_MOST_COMMON = 10
# Messages are the samples' own text, so there is no end to their kinds.
_MAX_KINDS = 10_000
_MAX_CAUSE_CHARS = 100
_PLACE = re.compile(r" \((?:<string>, line|detected at line) \d+\)| on line \d+")


@dataclass(frozen=True, slots=True, kw_only=True)
class Score:
    name: str
    """The samples' file."""
    pass_at_k: Mapping[int, Estimate]
    """Over the problems that have samples. Empty if any verdict is a harness error."""
    base_pass_at_k: Mapping[int, Estimate]
    """For EvalPlus's sets, by the base inputs alone. `pass_at_k` needs both suites to pass."""
    left_out: Mapping[int, str]
    """Each k that was asked for and not given, with the reason."""
    samples: int
    distinct_programs: int
    problems_scored: int
    problems_total: int
    statuses: Mapping[Status, int]
    unsealed: int
    """How many samples shared a process with their tests."""
    common_failures: Mapping[str, int]
    missing_modules: Mapping[str, int]
    warnings: tuple[str, ...]
    settings: Mapping[str, Any]
    """All that decides a score besides the samples."""
    output: Path | None

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        estimates = named_estimates(self)
        return {
            **{name: estimate.value for name, estimate in estimates.items()},
            "intervals": {name: [estimate.low, estimate.high] for name, estimate in estimates.items()},
            "left_out": {f"pass@{k}": reason for k, reason in self.left_out.items()},
            "name": self.name,
            "output": None if self.output is None else str(self.output),
            "samples": self.samples,
            "distinct_programs": self.distinct_programs,
            "problems_scored": self.problems_scored,
            "problems_total": self.problems_total,
            "statuses": {str(status): self.statuses.get(status, 0) for status in Status},
            "unsealed": self.unsealed,
            "common_failures": dict(self.common_failures),
            "missing_modules": dict(self.missing_modules),
            "warnings": list(self.warnings),
            "settings": dict(self.settings),
            "score_format": SCORE_FORMAT,
        }


def named_estimates(score: Score) -> dict[str, Estimate]:
    base = {f"base_pass@{k}": estimate for k, estimate in score.base_pass_at_k.items()}
    return {**{f"pass@{k}": estimate for k, estimate in score.pass_at_k.items()}, **base}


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

    def add(self, task_id: str, verdict: Verdict) -> None:
        self.attempts[task_id] += 1
        self.passes[task_id] += verdict.passed is True
        if verdict.base_status is not None:
            self.base_passes[task_id] += verdict.base_status is Status.PASSED
        self.statuses[verdict.status] += 1
        self.unsealed += not verdict.sealed
        if verdict.passed is None:
            self.harness_errors.setdefault(task_id, verdict.result)
        if verdict.missing_module:
            _count(self._modules, verdict.missing_module[:_MAX_CAUSE_CHARS])
        if verdict.passed is False:
            _count(self._failures, _cause(verdict))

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


def parse_ks(k: int | str | Iterable[int]) -> list[int]:
    """From a number, numbers, or text such as "1,10,100"."""
    words = re.findall(r"[^\s,，\[\]()]+", k) if isinstance(k, str) else k if isinstance(k, Iterable) else [k]
    try:
        ks = sorted({int(str(word)) for word in words})
    except ValueError:
        ks = []
    if not ks or ks[0] < 1:
        raise InputError(f"--k must be whole numbers from 1 up, such as 1,10,100, not {k!r}")
    return ks


def _count(counter: Counter[str], kind: str) -> None:
    if kind in counter or len(counter) < _MAX_KINDS:
        counter[kind] += 1


def _cause(verdict: Verdict) -> str:
    # An assertion's message is the test's, and says nothing of the kind of failure.
    is_assertion = verdict.exception == "AssertionError"
    message = "" if is_assertion else _PLACE.sub("", verdict.result.removeprefix("failed: "))
    return ": ".join(filter(None, [verdict.exception, message]))[:_MAX_CAUSE_CHARS]
