"""The gate of `--fail-under` and `--min-coverage`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from dialeval._cases.dimensions import parse_dimension
from dialeval._reports.summary import Summary
from evalbase.comparison.gate import MIN_COVERAGE, parse_share
from evalbase.config.validation import fold
from evalbase.errors import InputError


@dataclass(frozen=True)
class Gate:
    """The lowest figures, under `overall` or a dimension's name, and the coverage that each one needs."""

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
        return self.failures({name: (own.score, own.coverage) for name, own in scores.items()})

    def failures(
        self, figures: Mapping[str, tuple[float | None, float]], done: str = "scored"
    ) -> Iterator[str]:
        """`figures` holds each figure with its coverage, and `done` says what that is the share of."""
        for name, floor in self.floors.items():
            figure, coverage = figures[name]
            if figure is None:
                yield f"{name} has no case {done}"
                continue
            if coverage < self.min_coverage:
                needed = f"{self.min_coverage * 100:g}%"
                yield f"{name} has {coverage:.1%} of its cases {done}; --min-coverage is {needed}"
            if figure < floor:
                yield f"{name} is {figure:.4f}, under {floor:g}"


def parse_measure(typed: str) -> str:
    return "overall" if fold(typed) in ("overall", "总分") else parse_dimension(typed)
