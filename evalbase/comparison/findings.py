"""A candidate against a baseline: what both commands find, and how it is judged."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from evalbase.stats.paired import FLIPS, Stratum, p_values, paired_difference, paired_means

FALSE_ALARMS = 0.05

# `too_few`: so little is shared that no difference at all could exceed noise.
Finding = Literal["better", "worse", "within_noise", "too_few"]

_MAX_SETTING_CHARS = 40


class Measure(NamedTuple):
    """Something to compare, such as pass@10 or a dimension."""

    strata: Sequence[Stratum]
    coverage: float


class Change(NamedTuple):
    """One task's or case's score on each side."""

    id: str
    baseline: float
    candidate: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Difference:
    """One measure, on the tasks or cases that both sides scored."""

    baseline: float
    candidate: float
    difference: float
    interval: tuple[float, float]
    """95%, for this measure by itself."""
    p_value: float
    """Allows for all the measures and candidates that were compared at once."""
    verdict: Finding
    shared: int
    coverage: float
    """The share of what might have been compared that was."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    baseline: str
    candidate: str
    differences: Mapping[str, Difference]
    """The first is the headline: the lowest pass@k, or `overall`."""
    fixed: tuple[Change, ...]
    broke: tuple[Change, ...]
    left_out: Mapping[str, int]
    """Tasks or cases, by the reason."""
    warnings: tuple[str, ...]
    changed_problems: tuple[str, ...] = ()
    """Tasks that were compared although each side had its own tests, prompt or reference. No gate accepts any."""
    critical_failures: tuple[str, ...] = ()
    """A sentence for each critical case that the candidate fails or has no score for. Any fails the gate."""
    no_longer_scored: tuple[str, ...] = ()
    """Cases that passed in the baseline, and that the candidate was asked but has no score for."""

    @property
    def verdict(self) -> Finding:
        """A loss anywhere outweighs a gain elsewhere."""
        found = {difference.verdict for difference in self.differences.values()}
        order: tuple[Finding, ...] = ("worse", "better", "within_noise", "too_few")
        return next(finding for finding in order if finding in found)

    def to_dict(self) -> dict[str, Any]:
        return {
            "baseline": self.baseline,
            "candidate": self.candidate,
            "verdict": self.verdict,
            "differences": {name: asdict(found) for name, found in self.differences.items()},
            "fixed": [change._asdict() for change in self.fixed],
            "broke": [change._asdict() for change in self.broke],
            "left_out": dict(self.left_out),
            "changed_problems": list(self.changed_problems),
            "critical_failures": list(self.critical_failures),
            "no_longer_scored": list(self.no_longer_scored),
            "warnings": list(self.warnings),
        }


def differences_of(
    measures: Mapping[str, Measure], candidates: int = 1, flips: int = FLIPS
) -> dict[str, Difference]:
    """`candidates` is how many are held against this baseline; they share the allowance of false alarms."""
    chances = p_values({name: measure.strata for name, measure in measures.items()}, flips)
    return {name: _difference(measure, chances[name], candidates) for name, measure in measures.items()}


def largest_first(changes: Iterable[Change]) -> tuple[Change, ...]:
    return tuple(sorted(changes, key=lambda change: -abs(change.candidate - change.baseline)))


def differing_settings(old: Any, new: Any, name: str = "") -> Iterator[tuple[str, str, str]]:
    """The dotted name of each setting that differs, and its two values as short text."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new) == 1:
        yield from differing_settings(old[0], new[0], name)
    elif isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differing_settings(old.get(key), new.get(key), f"{name}.{key}".lstrip("."))
    elif old != new:
        yield name, _short(old), _short(new)


def _short(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _MAX_SETTING_CHARS else f"{text[:_MAX_SETTING_CHARS]}..."


def _difference(measure: Measure, chance: float, candidates: int) -> Difference:
    # Rounded, so that a drop that equals a gate does not exceed it by the last bit.
    baseline, candidate, value, low, high = (
        round(figure, 10) + 0.0
        for figure in (*paired_means(measure.strata), *paired_difference(measure.strata))
    )
    p_value = min(1.0, chance * candidates)
    clusters = len({pair.cluster for stratum in measure.strata for pair in stratum.pairs})
    verdict: Finding = "within_noise"
    if 2 * 0.5**clusters * candidates > FALSE_ALARMS:
        verdict = "too_few"
    # The permutation test is inexact if one side has more samples, so the interval must exclude 0 too.
    elif p_value <= FALSE_ALARMS and not low <= 0 <= high:
        verdict = "better" if value > 0 else "worse"
    return Difference(
        baseline=baseline,
        candidate=candidate,
        difference=value,
        interval=(low, high),
        p_value=p_value,
        verdict=verdict,
        shared=sum(len(stratum.pairs) for stratum in measure.strata),
        coverage=round(measure.coverage, 10),
    )
