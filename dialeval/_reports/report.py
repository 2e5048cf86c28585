"""What every section of a report draws on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from dialeval._cases.case import Case
from dialeval._cases.dimensions import DIMENSIONS, GENERAL, RUBRIC_NAMES, Language
from dialeval._reports.blocks import Block
from dialeval._reports.figures import (
    Row,
    Score,
    by_case,
    grouped,
    is_clearly_below,
    pass_k,
    score_of,
    weighted_score,
)
from dialeval._reports.labels import CAUSES, DETAILS, DIFFERENCES, DOMAINS_IN_CHINESE, KINDS_IN_CHINESE
from dialeval._runs.config import Config
from dialeval._runs.folder import Key, RunFolder
from dialeval._runs.review_log import reviewed, standing_entries, unreviewed
from dialeval._scorers.checks import CHECKS
from dialeval._scorers.result import Result
from evalbase.comparison.gate import OWN
from evalbase.text import excerpt

# Gates and comparisons name a category's score by this, and then the category.
CATEGORY = "category:"


@dataclass(frozen=True)
class Report:
    run: RunFolder
    weights: Mapping[str, float]
    language: Language
    given_rows: list[Row] | None = None  # Used instead of reading the folder.

    @classmethod
    def of(
        cls, run: RunFolder, weights: str | Mapping[str, float] | None = None, language: str | None = None
    ) -> Report:
        """From flags as a user types them. What is left out is the run's own."""
        weights = weights or run.manifest.weights
        view = Config().overridden(
            {
                "weights": weights if isinstance(weights, str) else dict(weights),
                "language": language or run.manifest.language,
            }
        )
        return cls(run, view.weights, view.language)

    @cached_property
    def rows(self) -> list[Row]:
        """A row for each case and repeat, run or not, with any review applied."""
        if self.given_rows is not None:
            return self.given_rows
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
        """The five dimensions' score. In a run without any, that of the team's own cases."""
        return weighted_score(self.by_dimension, self.weights) if self.by_dimension else self.own

    @cached_property
    def own_rows(self) -> list[Row]:
        return [row for row in self.rows if not row.case.dimension]

    @cached_property
    def own(self) -> Score:
        return score_of(self.own_rows)

    @cached_property
    def categories(self) -> dict[str, Score]:
        groups = grouped(self.rows, lambda row: row.case.category)
        return {name: score_of(rows) for name, rows in groups.items() if name}

    @cached_property
    def critical_failures(self) -> list[Row]:
        """For each critical case that failed or has no score in any repeat, the worst repeat."""
        missed = (
            row for row in self.rows if row.case.critical and (row.result.is_low or row.result.score is None)
        )
        return [min(rows, key=lambda row: not row.result.is_low) for rows in by_case(missed).values()]

    @cached_property
    def pass_k(self) -> dict[int, Score]:
        repeats = self.run.manifest.repeats
        ks = sorted({k for k in (1, 2, 3, 4, 8, 16, 32, repeats) if k <= repeats}) if repeats > 1 else []
        return {k: pass_k(self.rows, k) for k in ks}

    @cached_property
    def ranking(self) -> list[str]:
        """The dimensions that have a score, weakest first."""
        scores = {name: found.score for name, found in self.dimensions.items() if found.score is not None}
        return sorted(scores, key=lambda name: scores[name])

    @cached_property
    def lowest(self) -> list[str]:
        """The dimension with the lowest score, and those that are within noise of it."""
        scores = [self.dimensions[name] for name in self.ranking]
        return [
            name
            for name, own in zip(self.ranking, scores, strict=True)
            if not is_clearly_below(scores[0], own)
        ]

    @property
    def weakest(self) -> str | None:
        """Only a dimension that is below every other beyond noise."""
        return (
            self.lowest[0] if len(self.lowest) == 1 and self.dimensions[self.lowest[0]].score != 1 else None
        )

    @cached_property
    def before_review(self) -> Report:
        return self._with_results(unreviewed)

    @cached_property
    def uncalibrated(self) -> Report:
        """With the judge's raw scores. A person's score stays."""

        def raw(result: Result) -> Result:
            if result.raw_score is None or result.channel == "review":
                return result
            return result.model_copy(update={"score": result.raw_score})

        return self._with_results(raw)

    @cached_property
    def stale_reviews(self) -> list[Key]:
        """Reviews that are not applied, since the run now holds another reply."""
        applied = {(result.case_id, result.repeat) for _, result in self.rows if result.review}
        return [key for key in standing_entries(self.run) if key not in applied]

    @cached_property
    def judge_standings(self) -> dict[str, str]:
        """For each dimension in which a judge gave scores, a key of `labels.JUDGE_STANDINGS`."""
        used = self.run.manifest.calibration
        known = {**used.gaps, **{name: own.status for name, own in used.dimensions.items()}} if used else {}
        return {
            name: known.get(name, "not_rated")
            for name, rows in (self.by_dimension | {GENERAL: self.own_rows}).items()
            if any(
                verdict.score is not None
                for _, result in rows
                for grade in (result, *result.turns.values())
                for verdict in grade.verdicts
            )
        }

    @property
    def is_calibrated(self) -> bool | None:
        """Whether the judge is reliable wherever it gave scores. None if it gave none."""
        return set(self.judge_standings.values()) == {"reliable"} if self.judge_standings else None

    def _with_results(self, change: Callable[[Result], Result]) -> Report:
        return replace(self, given_rows=[Row(case, change(result)) for case, result in self.rows])

    def in_language(self, language: Language) -> Report:
        return replace(self, language=language, given_rows=self.rows)

    def say(self, english: str, chinese: str) -> str:
        return chinese if self.language == "zh" else english

    def listed(self, items: Iterable[str]) -> str:
        return self.say(", ", "、").join(items)

    def dimension(self, name: str) -> str:
        return self.say(*RUBRIC_NAMES[name or GENERAL])

    def group(self, case: Case) -> str:
        return self.dimension(case.dimension) if case.dimension or not case.category else case.category

    @property
    def group_heading(self) -> str:
        return self.say("Dimension", "维度") if self.by_dimension else self.say("Category", "分类")

    def measure(self, name: str) -> str:
        if name.startswith(CATEGORY):
            return name.removeprefix(CATEGORY)
        return (
            self.say("Overall", "总分") if name == "overall" else self.dimension("" if name == OWN else name)
        )

    def critical_fault(self, row: Row) -> str:
        lead = (
            self.say("failed", "未通过") if row.result.is_low else self.say("could not be scored", "未能评分")
        )
        why = filter(None, (self.cause(row.result), excerpt(self.detail(row.result.detail), 160)))
        return f"{row.case.case_id} {lead}: {self.say('; ', '；').join(why)}".removesuffix(": ")

    def domain(self, name: str) -> str:
        return self.say(name, DOMAINS_IN_CHINESE.get(name, name)) or "—"

    def kind(self, name: str) -> str:
        return self.say(name, KINDS_IN_CHINESE.get(name, name))

    def label(self, code: str, labels: Mapping[str, tuple[str, str]]) -> str:
        return self.say(*labels[code]) if code in labels else code

    def detail(self, stored: str) -> str:
        for key, words in DETAILS.items():
            if stored == key or (key.endswith(" ") and stored.startswith(key)):
                return self.say(*words) + stored.removeprefix(key)
        if stored[:2] not in DIFFERENCES:
            return stored
        return "; ".join(
            self.say(*DIFFERENCES[part[:2]]) + part[2:] if part[:2] in DIFFERENCES else part
            for part in stored.split("; ")
        )

    def cause(self, result: Result) -> str:
        source, _, name = result.cause.partition(":")
        if source == "check" and name in CHECKS:
            return self.say(*CHECKS[name].failure)
        if source == "judge":
            part = self.run.manifest.rubrics.by_name[result.dimension or GENERAL].sub_scores[name]
            return part.failure.get(self.language) or self.say(f"Low on {name}", f"{name} 得分低")
        return self.label(result.cause, CAUSES)


Section = Callable[[Report], Iterable[Block]]


def percent(share: float | None) -> str:
    return "—" if share is None else f"{share:.1%}"


def span(ends: tuple[float, float] | None) -> str:
    return "—" if ends is None else f"{ends[0]:.0%} - {ends[1]:.0%}"
