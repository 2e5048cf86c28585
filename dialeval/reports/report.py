"""What every section of a report draws on."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from dialeval._config import Language
from dialeval.cases.dimensions import DIMENSIONS
from dialeval.reports.domains import DOMAINS_IN_CHINESE
from dialeval.reports.figures import Row, Score, grouped, score_of, weighted_score
from dialeval.reviews.log import reviewed, standing_entries
from dialeval.runs.folder import RunFolder
from dialeval.scorers.checks import CHECKS
from dialeval.scorers.labels import CAUSES
from dialeval.scorers.result import Result


@dataclass(frozen=True)
class Report:
    run: RunFolder
    weights: Mapping[str, float]
    language: Language

    @cached_property
    def rows(self) -> list[Row]:
        """A row for each case and repeat, run or not, with any review applied."""
        results, entries, rows = self.run.results(), standing_entries(self.run), []
        for case, repeat in self.run.work():
            result = results.get((case.case_id, repeat)) or Result(
                case_id=case.case_id,
                repeat=repeat,
                dimension=case.dimension,
                level=case.level,
                status="unscored",
                cause="not_run",
            )
            rows.append(Row(case, reviewed(result, entries.get((case.case_id, repeat), ()))))
        return rows

    @cached_property
    def by_dimension(self) -> dict[str, list[Row]]:
        """The rows of each dimension that the run has cases for."""
        groups = grouped(self.rows, lambda row: row.case.dimension)
        return {name: groups[name] for name in DIMENSIONS if name in groups}

    @cached_property
    def dimensions(self) -> dict[str, Score]:
        return {name: score_of(self.by_dimension.get(name, ())) for name in DIMENSIONS}

    @cached_property
    def overall(self) -> Score:
        return weighted_score(self.by_dimension, self.weights)

    @cached_property
    def ranking(self) -> list[str]:
        """The dimensions that have a score, weakest first."""
        scores = {name: found.score for name, found in self.dimensions.items() if found.score is not None}
        return sorted(scores, key=lambda name: scores[name])

    @property
    def weakest(self) -> str | None:
        return next((name for name in self.ranking if self.dimensions[name].score != 1), None)

    def in_language(self, language: Language) -> Report:
        other = replace(self, language=language)
        vars(other)["rows"] = self.rows
        return other

    def say(self, english: str, chinese: str) -> str:
        return chinese if self.language == "zh" else english

    def listed(self, items: Iterable[str]) -> str:
        return self.say(", ", "、").join(items)

    def dimension(self, name: str) -> str:
        return self.say(*DIMENSIONS[name])

    def domain(self, name: str) -> str:
        return self.say(name, DOMAINS_IN_CHINESE.get(name, name)) or "—"

    def label(self, code: str, labels: Mapping[str, tuple[str, str]]) -> str:
        return self.say(*labels[code]) if code in labels else code

    def cause(self, result: Result) -> str:
        source, _, name = result.cause.partition(":")
        if source == "check" and name in CHECKS:
            return self.say(*CHECKS[name].failure)
        if source == "judge":
            part = self.run.manifest.rubrics.dimensions[result.dimension].sub_scores[name]
            return part.failure.get(self.language) or self.say(f"Low on {name}", f"{name} 得分低")
        return self.label(result.cause, CAUSES)


def percent(share: float | None) -> str:
    return "—" if share is None else f"{share:.1%}"


def span(ends: tuple[float, float] | None) -> str:
    return "—" if ends is None else f"{ends[0]:.0%} - {ends[1]:.0%}"


def excerpt(text: str, limit: int) -> str:
    """Both ends of a long text, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= limit else f"{line[: limit * 2 // 3]} … {line[-(limit // 3) :]}"
