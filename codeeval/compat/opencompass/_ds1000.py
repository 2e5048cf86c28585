"""OpenCompass's evaluators for DS-1000. They judge by the set's 2024 layout, which needs no pickles."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from statistics import fmean
from typing import Any

from codeeval.compat._judging import judge_all, sample_of
from codeeval.compat.opencompass._sets import grader_for
from evalbase.opencompass import UNEQUAL_LENGTHS, ReplicaEvaluator, Result
from problems.catalog import load_problems
from problems.formats import ds1000
from problems.problem import ProblemSet


class DS1000Evaluator(ReplicaEvaluator):
    """Gives `accuracy`, from 0 to 1. `problems` is the name or the path of the set in its 2024 layout."""

    def __init__(self, num_workers: int = 0, *, problems: str = "ds1000") -> None:
        self.problems = problems

    def score(self, predictions: Sequence[str], references: Sequence[Mapping[str, Any]]) -> Result:
        if len(predictions) != len(references):
            return {"error": UNEQUAL_LENGTHS}
        samples = (
            sample_of(
                ds1000.problem_at(self._set, str(reference["problem_path"])), self._code(text), is_whole=True
            )
            for text, reference in zip(predictions, references, strict=True)
        )
        return {
            "accuracy": fmean(bool(row.verdict.passed) for row in judge_all(grader_for(self._set), samples))
        }

    def _code(self, text: str) -> str:
        """The config's post-processor has found it."""
        return text

    @cached_property
    def _set(self) -> ProblemSet:
        return load_problems(self.problems)


class DS1000ServiceEvaluator(DS1000Evaluator):
    """Gives `accuracy`, from 0 to 100."""

    def __init__(
        self,
        lib: str,
        ip_address: str = "",
        port: str | int = "",
        timeout: float = 0,
        *,
        problems: str = "ds1000",
    ) -> None:
        super().__init__(problems=problems)

    def score(self, predictions: Sequence[str], references: Sequence[Mapping[str, Any]]) -> Result:
        result = super().score(predictions, references)
        return {"accuracy": round(100 * result["accuracy"], 2)} if "accuracy" in result else result

    def _code(self, text: str) -> str:
        return ds1000.within_marks(text)
