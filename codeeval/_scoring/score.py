"""The score of one set of samples."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codeeval._grading.grader import Grader
from codeeval._scoring.caveats import caveats
from codeeval._scoring.tally import Tally
from evalbase.stats.estimates import Estimate
from sandbox.outcome import Status

SCORE_FORMAT = 1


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


def settings_of(grader: Grader, extract: str) -> dict[str, Any]:
    problems = grader.problems
    return {
        "problems": problems.name,
        "problems_sha256": problems.sha256(),
        "extract": extract,
        **grader.conditions(),
    }


def score_of(
    grader: Grader,
    tally: Tally,
    ks: Sequence[int],
    *,
    extract: str,
    name: str,
    distinct_programs: int,
    output: Path | None = None,
) -> Score:
    estimates, left_out = tally.estimates(ks)
    return Score(
        name=name,
        pass_at_k=estimates,
        base_pass_at_k=tally.base_estimates(list(estimates)),
        left_out=left_out,
        samples=tally.attempts.total(),
        distinct_programs=distinct_programs,
        problems_scored=len(tally.attempts),
        problems_total=len(grader.problems.problems),
        statuses=dict(tally.statuses.most_common()),
        unsealed=tally.unsealed,
        common_failures=tally.common_failures(),
        missing_modules=tally.missing_modules(),
        warnings=tuple(map(str, caveats(grader, tally))),
        settings=settings_of(grader, extract),
        output=output,
    )
