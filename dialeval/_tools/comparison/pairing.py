"""Matches the cases of two runs, and says why the others cannot be compared."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean

from dialeval._cases.case import Case
from dialeval._cases.dimensions import DIMENSIONS
from dialeval._cases.identity import fingerprint
from dialeval._reports.figures import Row, by_case, known_scores
from dialeval._reports.report import CATEGORY, Report
from evalbase.comparison.findings import Change, Measure
from evalbase.comparison.gate import OWN
from evalbase.stats.paired import Pair, Stratum

LEFT_OUT = {
    "only_in_baseline": ("only the baseline has them", "只有基线包含这些用例"),
    "only_in_candidate": ("only the candidate has them", "只有候选包含这些用例"),
    "case_changed": (
        "the same id has another question, reference or checks",
        "编号相同，但问题、参考答案或检查项不同",
    ),
    "unscored_in_baseline": ("unscored in the baseline", "在基线中未评分"),
    "unscored_in_candidate": ("unscored in the candidate", "在候选中未评分"),
    "unscored_in_both": ("unscored in both", "两次评测均未评分"),
    "unscorable": (
        "neither run could score them, for want of a judge or of a right earlier turn",
        "两次评测均无法评分：未配置裁判，或前置轮次未通过",
    ),
}

# Nothing went wrong where both runs leave a case unscored for these causes.
_EXPECTED_CAUSES = {"no_judge", "not_asked"}
# With fewer shared cases than this, even those count against the coverage.
_ENOUGH_SHARED = 30


@dataclass(frozen=True)
class Pairing:
    shared: list[tuple[Case, Change]]
    left_out: list[tuple[Case, str]]

    @classmethod
    def of(cls, baseline: Report, candidate: Report) -> Pairing:
        old, new = (by_case(run.rows) for run in (baseline, candidate))
        pairing = cls([], [])
        for case_id in old | new:
            before, after = old.get(case_id, []), new.get(case_id, [])
            case = (before or after)[0].case
            if reason := _reason_to_leave_out(before, after):
                pairing.left_out.append((case, reason))
            else:
                pairing.shared.append(
                    (case, Change(case_id, fmean(known_scores(before)), fmean(known_scores(after))))
                )
        return pairing

    def reasons(self) -> dict[str, int]:
        counts = Counter(reason for _, reason in self.left_out)
        return {reason: counts[reason] for reason in LEFT_OUT if reason in counts}

    def measures(self, weights: Mapping[str, float]) -> dict[str, Measure]:
        """`overall`, then each dimension and category that has shared cases. Empty if no shared case has weight."""
        pairs = defaultdict(list)
        for case, change in self.shared:
            for name in _measures_of(case):
                pairs[name].append(Pair(case.cluster, change.baseline, change.candidate))
        missed = Counter(
            name
            for case, reason in self.left_out
            if reason != "unscorable" or len(self.shared) < _ENOUGH_SHARED
            for name in _measures_of(case)
        )
        coverage = {
            name: len(pairs[name]) / (len(pairs[name]) + missed[name])
            for name in dict.fromkeys([*DIMENSIONS, OWN, *pairs])
            if pairs[name] or missed[name]
        }
        measures = {name: Measure([Stratum(pairs[name])], coverage[name]) for name in coverage if pairs[name]}
        dimensions = [name for name in DIMENSIONS if name in coverage]
        if not dimensions:
            return {"overall": measures.pop(OWN), **measures} if OWN in measures else {}
        strata = [Stratum(pairs[name], weights[name]) for name in dimensions if pairs[name] and weights[name]]
        if not strata:
            return {}
        covered = sum(weights[name] * coverage[name] for name in dimensions)
        return {"overall": Measure(strata, covered / sum(weights[name] for name in dimensions)), **measures}


def _measures_of(case: Case) -> Iterator[str]:
    yield case.dimension or OWN
    if case.category:
        yield CATEGORY + case.category


def _reason_to_leave_out(before: list[Row], after: list[Row]) -> str | None:
    if not after:
        return "only_in_baseline"
    if not before:
        return "only_in_candidate"
    if fingerprint(before[0].case, with_level=False) != fingerprint(after[0].case, with_level=False):
        return "case_changed"
    if known_scores(before):
        return None if known_scores(after) else "unscored_in_candidate"
    if known_scores(after):
        return "unscored_in_baseline"
    causes = {result.cause for _, result in before + after}
    return "unscorable" if causes <= _EXPECTED_CAUSES else "unscored_in_both"
