"""Scores single-turn cases from an OpenCompass config, by the rules alone. Only `case_dataset` needs OpenCompass."""

from __future__ import annotations

import asyncio
import os
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pydantic import ValidationError

from codeeval import HarnessError
from dialeval._cases.case import Case
from dialeval._cases.dimensions import DIMENSIONS
from dialeval._cases.files import case_fields, read_cases
from dialeval._engine.dialog import Message, script_for
from dialeval._generators.bundled import bundled_set
from dialeval._scorers.checks import CHECKS, checks_for
from dialeval._scorers.judge.panel import Panel
from dialeval._scorers.scorer import Scorer
from evalbase.chat import Secrets, split_reasoning
from evalbase.config.validation import explain
from evalbase.errors import InputError
from evalbase.files.jsonl import from_line, to_line
from evalbase.opencompass import (
    UNEQUAL_LENGTHS,
    Prediction,
    ReplicaEvaluator,
    Result,
    mean_or_nan,
    numbered,
    texts_of,
)
from evalbase.text import encodable

__all__ = ["CaseEvaluator", "case_dataset", "case_rows"]


def case_rows(path: str | os.PathLike[str] | None = None) -> list[dict[str, str]]:
    """A row for each single-turn case that has a rule: `prompt` for the model, and `case` for the evaluator.

    By default, of the bundled cases.
    """
    cases = bundled_set() if path is None else read_cases(path, CHECKS)
    usable = [case for case in cases if not case.context and checks_for(case)]
    if not usable:
        raise InputError("holds no single-turn case that a rule can score", path)
    if len(usable) < len(cases):
        warnings.warn(
            f"{len(cases) - len(usable)} of {len(cases)} cases have several turns or need a judge, "
            "and are left out",
            stacklevel=2,
        )
    # The case is text, since a column's values must all have one shape.
    return [
        {
            "case": to_line(case_fields(case)).decode(),
            "prompt": script_for(case, ask_for_plan=True)[0].content,
        }
        for case in usable
    ]


def case_dataset(path: str | os.PathLike[str] | None = None, **settings: Any) -> Any:
    """The `type` of a data set in a config. Its reader takes `prompt` as input and `case` as output."""
    from datasets import Dataset
    from opencompass.datasets.base import BaseDataset

    class CaseDataset(BaseDataset):  # type: ignore[misc]
        @staticmethod
        def load() -> Any:
            return Dataset.from_list(case_rows(path))

    return CaseDataset(**settings)


class CaseEvaluator(ReplicaEvaluator):
    """Gives `score` and one for each dimension, from 0 to 100, over the replies that a rule can decide.

    The others are counted as `undecided`, never as 0. A score over no replies is NaN, since OpenCompass
    shows only numbers and needs the same names of every model; `DIMENSION_scored` beside it is then 0.
    """

    def score(self, predictions: Sequence[Prediction], references: Sequence[str]) -> Result:
        if len(predictions) != len(references):
            return {"error": UNEQUAL_LENGTHS}
        pairs = zip(predictions, map(_case, references), strict=True)
        answers = [(case, text) for prediction, case in pairs for text in texts_of(prediction)]
        # In a thread of its own, because the caller's may be running an event loop.
        with ThreadPoolExecutor(1) as pool:
            details = pool.submit(asyncio.run, _details(answers)).result()
        decided = [detail for detail in details if detail["score"] is not None]
        figures: Result = {
            "score": _percent(decided),
            "scored": len(decided),
            "undecided": len(details) - len(decided),
        }
        for name in DIMENSIONS:
            if asked := sum(detail["dimension"] == name for detail in details):
                own = [detail for detail in decided if detail["dimension"] == name]
                figures |= {name: _percent(own), f"{name}_scored": len(own)}
                if not own:
                    warnings.warn(
                        f"{name} has no score (nan): a rule could decide none of its replies ({asked}). "
                        "Give it more cases, or use `dialeval run` with a judge",
                        stacklevel=2,
                    )
        return {**figures, "details": numbered(details)}


class _NoJudges(Panel):
    def __init__(self) -> None:
        self.outage, self._judges = None, ()


async def _details(answers: list[tuple[Case, str]]) -> list[Result]:
    scorer = Scorer(_NoJudges(), turn_discount=0, secrets=Secrets())
    return await asyncio.gather(*(_detail(scorer, case, text) for case, text in answers))


async def _detail(scorer: Scorer, case: Case, text: str) -> Result:
    reasoning, answer = split_reasoning(encodable(text))
    reply = Message(role="assistant", content=answer, reasoning=reasoning, answers=0)
    grade = await scorer.grade(case, [*script_for(case, ask_for_plan=True), reply])
    if grade.provisional:
        raise HarnessError(f"{case.case_id}: {grade.detail}")
    return {
        "case_id": case.case_id,
        "dimension": case.dimension,
        "prediction": text,
        "score": grade.score,
        "is_correct": None if grade.score is None else not grade.is_low,
        "cause": grade.cause,
        "detail": grade.detail,
    }


def _case(reference: object) -> Case:
    try:
        case = Case.model_validate(from_line(str(reference).encode()), context={"check_kinds": CHECKS})
    except ValidationError as error:
        raise InputError(f"a reference is not a valid case: {explain(error)[1]}") from None
    except ValueError:
        raise InputError(
            f"a reference must be the `case` column of `case_rows`, not {reference!r:.60}"
        ) from None
    if case.context:
        raise InputError(f"case {case.case_id!r} has several turns; score it with `dialeval run`")
    return case


def _percent(details: list[Result]) -> float:
    return 100 * mean_or_nan(detail["score"] for detail in details)
