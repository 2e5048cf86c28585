"""A refitted way from a judge's marks to a score."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Annotated

from pydantic import Field, model_validator

from dialeval._scorers.judge.reading import DIFFERENT_MEANING_CAP
from dialeval._scorers.result import Verdict
from dialeval._stored import Stored


class Adjustment(Stored):
    # Of the sub-scores. With none, the rubric's stay.
    weights: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)
    # What evenly spaced scores from 0 to 1 become; between them, a straight line.
    mapping: tuple[Annotated[float, Field(ge=0, le=1)], ...] = Field(min_length=2)

    @model_validator(mode="after")
    def _keeps_order(self) -> Adjustment:
        if any(low > high for low, high in pairwise(self.mapping)):
            raise ValueError("must have a 'mapping' that never falls")
        if self.weights and not any(self.weights.values()):
            raise ValueError("must have some weight above 0")
        return self

    def score(self, verdicts: Sequence[Verdict]) -> float:
        return self.mapped(weighted(verdicts, self.weights))

    def mapped(self, score: float) -> float:
        position = score * (len(self.mapping) - 1)
        index = min(int(position), len(self.mapping) - 2)
        low, high = self.mapping[index : index + 2]
        return round(low + (high - low) * (position - index), 10)


def weighted(verdicts: Sequence[Verdict], weights: Mapping[str, float]) -> float:
    """The mean of readable verdicts. One that lacks any of the weighted sub-scores keeps its own score."""
    scores = []
    for verdict in verdicts:
        score, marks = verdict.score or 0, verdict.sub_scores
        if weights and weights.keys() <= marks.keys():
            score = sum(weights[name] * (marks[name] - 1) / 4 for name in weights) / sum(weights.values())
            score = min(score, DIFFERENT_MEANING_CAP) if verdict.same_meaning is False else score
        scores.append(score)
    return round(fmean(scores), 10)
