"""The gate of `--fail-under` and `--min-coverage`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from dialeval._cases.dimensions import parse_dimension
from dialeval._reports.report import CATEGORY
from dialeval._reports.summary import Summary
from evalbase.comparison.gate import MIN_COVERAGE, OWN, parse_share
from evalbase.config.validation import fold
from evalbase.errors import InputError


@dataclass(frozen=True)
class Gate:
    """The lowest figures, under `overall` or another measure's name, and the coverage that each one needs."""

    floors: Mapping[str, float]
    min_coverage: float = MIN_COVERAGE

    @classmethod
    def parse(cls, fail_under: Iterable[str], min_coverage: str | None) -> Gate:
        floors: dict[str, float] = {}
        for typed in fail_under:
            name, _, number = typed.rpartition("=")
            try:
                measure = parse_measure(name or "overall")
            except ValueError as error:
                raise InputError(f"--fail-under {error}") from None
            floors[measure] = max(parse_share("--fail-under", number), floors.get(measure, 0))
        if min_coverage is None:
            return cls(floors)
        return cls(floors or {"overall": 0}, parse_share("--min-coverage", min_coverage))

    def score_failures(self, summary: Summary) -> Iterator[str]:
        scores = {"overall": summary.overall, **summary.dimensions}
        scores |= {CATEGORY + name: found for name, found in summary.categories.items()}
        floors = dict(self.floors)
        if summary.own:
            scores[OWN] = summary.own
            # A gate that names nothing holds for all the cases, though their scores stay apart.
            if "overall" in floors and summary.own is not summary.overall:
                floors.setdefault(OWN, floors["overall"])
        figures = {name: (own.score, own.coverage) for name, own in scores.items()}
        yield from (f"the critical case {fault}" for fault in summary.critical_failures.values())
        yield from replace(self, floors=floors).failures(figures)

    def failures(
        self, figures: Mapping[str, tuple[float | None, float]], done: str = "scored"
    ) -> Iterator[str]:
        """`figures` holds each figure with its coverage, and `done` says what that is the share of."""
        for name, floor in self.floors.items():
            figure, coverage = figures.get(name, (None, 0))
            if figure is None:
                yield f"{name} has no case {done}"
                continue
            if coverage < self.min_coverage:
                needed = f"{self.min_coverage * 100:g}%"
                yield f"{name} has {coverage:.1%} of its cases {done}; --min-coverage is {needed}"
            if figure < floor:
                yield f"{name} is {figure:.4f}, under {floor:g}"


def parse_measure(typed: str) -> str:
    if category := re.fullmatch("(?:category|分类)[:：](.+)", typed.strip(), re.IGNORECASE):
        return CATEGORY + category[1].strip()
    if fold(typed) in (OWN, "自有用例"):
        return OWN
    return "overall" if fold(typed) in ("overall", "总分") else parse_dimension(typed)
