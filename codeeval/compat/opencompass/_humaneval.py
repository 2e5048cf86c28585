"""OpenCompass's evaluators for HumanEval and HumanEval+. References are task ids, and scores run from 0 to 100."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from codeeval._scoring.score import parse_ks
from codeeval.compat._judging import Ks, judge_all, pass_rates, sample_of
from codeeval.compat.evalplus._rows import suite_words
from codeeval.compat.opencompass._protocol import (
    UNEQUAL_LENGTHS,
    Prediction,
    ReplicaEvaluator,
    Result,
    Rows,
    as_percent,
    numbered,
    texts_of,
)
from codeeval.compat.opencompass._sets import examiner_for, find_problem, plus_problems
from problems.catalog import load_problems
from problems.errors import InputError
from problems.problem import Problem, ProblemSet

_KS = (1, 10, 100)


class _Answer(NamedTuple):
    problem: Problem
    prompt: str
    text: str


class HumanEvalEvaluator(ReplicaEvaluator):
    """Gives `humaneval_pass@k`. Repeated rows and lists of predictions both count as more samples."""

    def __init__(self, k: Ks = _KS) -> None:
        self.k = parse_ks(k)

    def score(
        self, predictions: Sequence[Prediction], references: Sequence[str], test_set: Rows | None = None
    ) -> Result:
        if len(predictions) != len(references):
            return {"error": UNEQUAL_LENGTHS}
        answers = _answers(self._problems, predictions, references, test_set)
        samples = (sample_of(answer.problem, answer.text, is_whole=False) for answer in answers)
        judged = judge_all(examiner_for(self._problems), samples)
        details = (
            {
                "task_id": task_id,
                "completion": answer.text,
                "result": verdict.result,
                "passed": verdict.passed,
                "is_correct": verdict.passed,
                "prompt": answer.prompt,
            }
            for answer, (task_id, _, verdict) in zip(answers, judged, strict=True)
        )
        rates = pass_rates(((row.task_id, row.verdict.passed) for row in judged), self.k)
        return {**as_percent(rates, "humaneval_"), "details": numbered(details)}

    @cached_property
    def _problems(self) -> ProblemSet:
        return load_problems("humaneval")


class HumanEvalPlusEvaluator(ReplicaEvaluator):
    """Gives `humaneval_plus_pass@k`. The default `version` of the data is the one that OpenCompass uses."""

    def __init__(self, k: Ks = _KS, version: str = "v0.1.9") -> None:
        self.k = parse_ks(k)
        self.version = version

    def score(
        self, predictions: Sequence[Prediction], references: Sequence[str], test_set: Rows | None = None
    ) -> Result:
        if len(predictions) != len(references):
            return {"error": UNEQUAL_LENGTHS}
        answers = _answers(self._problems, predictions, references, test_set)
        samples = (
            sample_of(answer.problem, answer.prompt + answer.text, is_whole=True) for answer in answers
        )
        judged = judge_all(examiner_for(self._problems), samples)
        details = (
            {
                "prompt": answer.prompt,
                "prediction": answer.text,
                "reference": task_id,
                **dict(zip(("base_result", "plus_result"), suite_words(verdict), strict=True)),
                "is_correct": verdict.passed,
            }
            for answer, (task_id, _, verdict) in zip(answers, judged, strict=True)
        )
        rates = pass_rates(((row.task_id, row.verdict.passed) for row in judged), self.k)
        return {**as_percent(rates, "humaneval_plus_"), "details": numbered(details)}

    @cached_property
    def _problems(self) -> ProblemSet:
        return plus_problems("humaneval", self.version)


class HumanEvaluator(ReplicaEvaluator):
    """OpenCompass's name, up to 0.2.5, for both: `metric` is "HumanEval" or "EvalPlus". It gives no details."""

    def __init__(self, k: Ks = _KS, metric: str = "HumanEval") -> None:
        if metric not in ("HumanEval", "EvalPlus"):
            raise InputError(f"metric must be 'HumanEval' or 'EvalPlus', not {metric!r}")
        self.k = parse_ks(k)
        self.metric = metric
        self._evaluator = (
            HumanEvalEvaluator(self.k) if metric == "HumanEval" else HumanEvalPlusEvaluator(self.k)
        )

    def score(
        self, predictions: Sequence[Prediction], references: Sequence[str], test_set: Rows | None = None
    ) -> Result:
        result = self._evaluator.score(predictions, references, test_set)
        result.pop("details", None)
        return result


def _answers(
    problems: ProblemSet, predictions: Sequence[Prediction], references: Sequence[str], test_set: Rows | None
) -> list[_Answer]:
    rows = [{}] * len(references) if test_set is None else list(test_set)
    if len(rows) != len(references):
        raise InputError(f"test_set has {len(rows)} rows for {len(references)} references")
    answers = []
    for prediction, reference, row in zip(predictions, references, rows, strict=True):
        problem = find_problem(problems, reference)
        answers += [
            _Answer(problem, row.get("prompt", problem.prefix), text) for text in texts_of(prediction)
        ]
    return answers
