"""OpenCompass's evaluators for HumanEval and HumanEval+. References are task ids, and scores run from 0 to 100."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from codeeval._grading.verdict import Verdict
from codeeval.compat._judging import judge_all, pass_rates, sample_of
from codeeval.compat.evalplus._rows import suite_words
from codeeval.compat.opencompass._sets import find_problem, grader_for, plus_problems, rows_of
from evalbase.errors import InputError
from evalbase.opencompass import (
    UNEQUAL_LENGTHS,
    Prediction,
    ReplicaEvaluator,
    Result,
    Rows,
    as_percent,
    numbered,
    texts_of,
)
from evalbase.stats.pass_at_k import DEFAULT_KS, Ks, parse_ks
from problems.catalog import load_problems
from problems.problem import Problem, ProblemSet
from problems.samples import Sample


class _Answer(NamedTuple):
    problem: Problem
    prompt: str
    text: str


class _TaskEvaluator(ReplicaEvaluator, ABC):
    """Repeated rows and lists of predictions both count as more samples."""

    _figure_prefix: str

    def __init__(self, k: Ks = DEFAULT_KS) -> None:
        self.k = parse_ks(k)

    def score(
        self, predictions: Sequence[Prediction], references: Sequence[str], test_set: Rows | None = None
    ) -> Result:
        if len(predictions) != len(references):
            return {"error": UNEQUAL_LENGTHS}
        answers = _answers(self._problems, predictions, references, test_set)
        judged = judge_all(grader_for(self._problems), map(self._sample, answers))
        details = map(self._detail, answers, (row.verdict for row in judged))
        return {**as_percent(pass_rates(judged, self.k), self._figure_prefix), "details": numbered(details)}

    @cached_property
    def _problems(self) -> ProblemSet:
        return self._load()

    @abstractmethod
    def _load(self) -> ProblemSet: ...

    @abstractmethod
    def _sample(self, answer: _Answer) -> Sample: ...

    @abstractmethod
    def _detail(self, answer: _Answer, verdict: Verdict) -> Result: ...


class HumanEvalEvaluator(_TaskEvaluator):
    """Gives `humaneval_pass@k`."""

    _figure_prefix = "humaneval_"

    def _load(self) -> ProblemSet:
        return load_problems("humaneval")

    def _sample(self, answer: _Answer) -> Sample:
        return sample_of(answer.problem, answer.text, is_whole=False)

    def _detail(self, answer: _Answer, verdict: Verdict) -> Result:
        return {
            "task_id": answer.problem.task_id,
            "completion": answer.text,
            "result": verdict.result,
            "passed": verdict.passed,
            "is_correct": verdict.passed,
            "prompt": answer.prompt,
        }


class HumanEvalPlusEvaluator(_TaskEvaluator):
    """Gives `humaneval_plus_pass@k`. The default `version` of the data is the one that OpenCompass uses."""

    _figure_prefix = "humaneval_plus_"

    def __init__(self, k: Ks = DEFAULT_KS, *, version: str = "v0.1.9") -> None:
        super().__init__(k)
        self.version = version

    def _load(self) -> ProblemSet:
        return plus_problems("humaneval", self.version)

    def _sample(self, answer: _Answer) -> Sample:
        return sample_of(answer.problem, answer.prompt + answer.text, is_whole=True)

    def _detail(self, answer: _Answer, verdict: Verdict) -> Result:
        base, plus = suite_words(verdict)
        return {
            "prompt": answer.prompt,
            "prediction": answer.text,
            "reference": answer.problem.task_id,
            "base_result": base,
            "plus_result": plus,
            "is_correct": verdict.passed,
        }


class HumanEvaluator(ReplicaEvaluator):
    """OpenCompass's name, up to 0.2.5, for both: `metric` is "HumanEval" or "EvalPlus". It gives no details."""

    def __init__(self, k: Ks = DEFAULT_KS, metric: str = "HumanEval") -> None:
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
    rows = rows_of([{}] * len(references) if test_set is None else test_set, len(references))
    answers = []
    for prediction, reference, row in zip(predictions, references, rows, strict=True):
        problem = find_problem(problems, reference)
        answers += [
            _Answer(problem, row.get("prompt", problem.prefix), text) for text in texts_of(prediction)
        ]
    return answers
