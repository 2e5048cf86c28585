"""The score of one set of samples."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from codeeval._grading.grader import Grader
from codeeval._scoring.breakdown import group_scores, method_estimates
from codeeval._scoring.caveats import caveats
from codeeval._scoring.standing import Fault, Standing
from codeeval._scoring.tally import Tally
from evalbase.stats.estimates import Estimate
from problems.selection import Selection, select
from sandbox.outcome import Status

SCORE_FORMAT = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Score:
    name: str
    """The samples' file."""
    pass_at_k: Mapping[int, Estimate]
    """Over the problems that have samples. Empty if the score is withheld."""
    base_pass_at_k: Mapping[int, Estimate]
    """For EvalPlus's sets, by the base inputs alone. `pass_at_k` needs both suites to pass."""
    left_out: Mapping[int, str]
    """Each k that was asked for and not given, with the reason."""
    samples: int
    distinct_programs: int
    problems_scored: int
    problems_total: int
    """In the set, or in the part of it that the filters chose."""
    statuses: Mapping[Status, int]
    unsealed: int
    """How many samples shared a process with their tests."""
    common_failures: Mapping[str, int]
    missing_modules: Mapping[str, int]
    warnings: tuple[str, ...]
    settings: Mapping[str, Any]
    """All that decides a score besides the samples."""
    output: Path | None
    withheld: bool = False
    """Whether a failure of the harness or a broken problem leaves no score."""
    broken_problems: Mapping[str, str] = field(default_factory=dict)
    """Each problem that cannot judge, with the cause and its remedy. Those without tests are always set
    aside, and the others by `skip_broken`."""
    unrunnable_problems: Mapping[str, str] = field(default_factory=dict)
    """For sets such as BigCodeBench: each problem whose reference fails here, and how. `pass_at_k` counts them."""
    runnable_pass_at_k: Mapping[int, Estimate] = field(default_factory=dict)
    """For those sets, over the other problems alone."""
    method_pass_at_k: Mapping[int, Estimate] = field(default_factory=dict)
    """For ClassEval, over the test classes of all problems."""
    groups: Mapping[str, Mapping[str, Mapping[str, float]]] = field(default_factory=dict)
    """By the set's own groups and by `by`, as in `groups["library"]["Pandas"]`: pass@k, `problems` and `runnable`."""

    cut_off: int = 0
    """How many failing samples ended before their answer did."""

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        estimates = named_estimates(self)
        return {
            **{name: estimate.value for name, estimate in estimates.items()},
            "intervals": {name: [estimate.low, estimate.high] for name, estimate in estimates.items()},
            "groups": {
                name: {key: dict(row) for key, row in each.items()} for name, each in self.groups.items()
            },
            "left_out": {f"pass@{k}": reason for k, reason in self.left_out.items()},
            "name": self.name,
            "output": None if self.output is None else str(self.output),
            "samples": self.samples,
            "distinct_programs": self.distinct_programs,
            "problems_scored": self.problems_scored,
            "problems_total": self.problems_total,
            "withheld": self.withheld,
            "broken_problems": dict(self.broken_problems),
            "unrunnable_problems": dict(self.unrunnable_problems),
            "statuses": {str(status): self.statuses.get(status, 0) for status in Status},
            "unsealed": self.unsealed,
            "cut_off": self.cut_off,
            "common_failures": dict(self.common_failures),
            "missing_modules": dict(self.missing_modules),
            "warnings": list(self.warnings),
            "settings": dict(self.settings),
            "score_format": SCORE_FORMAT,
        }


def named_estimates(score: Score) -> dict[str, Estimate]:
    kinds = {
        "": score.pass_at_k,
        "base_": score.base_pass_at_k,
        "runnable_": score.runnable_pass_at_k,
        "method_": score.method_pass_at_k,
    }
    return {f"{kind}pass@{k}": estimate for kind, each in kinds.items() for k, estimate in each.items()}


def settings_of(grader: Grader, extract: str, skip_broken: bool, selection: Selection) -> dict[str, Any]:
    problems = grader.problems
    return {
        "problems": problems.name,
        "problems_sha256": problems.sha256(),
        **({"variant": problems.variant} if problems.variant else {}),
        **({"language": problems.language} if problems.language else {}),
        **({"filter": dict(selection.settings)} if selection.settings else {}),
        "extract": extract,
        **({"skip_broken": True} if skip_broken else {}),
        **grader.conditions(),
    }


def score_of(
    grader: Grader,
    tally: Tally,
    ks: Sequence[int],
    *,
    extract: str,
    skip_broken: bool,
    name: str,
    distinct_programs: int,
    output: Path | None = None,
    selection: Selection | None = None,
) -> Score:
    selection = selection or select(grader.problems)
    for task, problem in selection.problems.items():
        if problem.why_untested:  # named even if it has no samples
            tally.standings.setdefault(task, Standing(Fault.SET_ASIDE, problem.why_untested))
    estimates, left_out = tally.estimates(ks)
    return Score(
        name=name,
        pass_at_k=estimates,
        base_pass_at_k=tally.base_estimates(list(estimates)),
        left_out=left_out,
        samples=tally.attempts.total(),
        distinct_programs=distinct_programs,
        problems_scored=len(tally.scored_tasks()),
        problems_total=len(selection.problems),
        statuses=dict(tally.statuses.most_common()),
        unsealed=tally.unsealed,
        common_failures=tally.common_failures(),
        missing_modules=tally.missing_modules(),
        warnings=tuple(map(str, caveats(grader, tally))),
        settings=settings_of(grader, extract, skip_broken, selection),
        output=output,
        withheld=tally.why_withheld() is not None,
        broken_problems=tally.causes(Fault.BROKEN, Fault.SET_ASIDE),
        unrunnable_problems=tally.causes(Fault.UNRUNNABLE),
        runnable_pass_at_k=tally.runnable_estimates(list(estimates))
        if grader.problems.references_may_fail
        else {},
        method_pass_at_k=method_estimates(grader.problems, tally, list(estimates)),
        groups=group_scores(selection, tally, list(estimates)),
    )
