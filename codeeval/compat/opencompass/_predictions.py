"""OpenCompass's evaluators for predicted outputs. An answer must be a literal, and is read in the sandbox."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from statistics import fmean

from codeeval._grading.predictions import literal_program
from codeeval.compat._judging import judge_all, problem_of_tests, sample_of
from codeeval.compat.opencompass._postprocessors import first_fence
from codeeval.compat.opencompass._sets import grader_for, rows_of
from codeeval.compat.opencompass._strict_asserts import with_strict_types
from evalbase.opencompass import (
    UNEQUAL_LENGTHS,
    Prediction,
    ReplicaEvaluator,
    Result,
    Rows,
    numbered,
    texts_of,
)
from problems.problem import ProblemSet

_SECONDS = 3.0


def cruxeval_o_postprocess(text: str) -> str:
    """The first line, up to `# done`."""
    return text.partition("# done")[0].strip().partition("\n")[0].strip()


class CRUXEvalOEvaluator(ReplicaEvaluator):
    """Gives `CRUXEval-O`. A row with a list of answers is right if any is."""

    def __init__(self, timeout: float = _SECONDS) -> None:
        self.timeout = timeout

    def score(
        self, predictions: Sequence[Prediction], references: Sequence[object], test_set: Rows
    ) -> Result:
        if len(predictions) != len(references):
            return {"error": UNEQUAL_LENGTHS}
        rows = rows_of(test_set, len(predictions))
        answers = list(map(texts_of, predictions))
        pairs = ((text, row["output"]) for texts, row in zip(answers, rows, strict=True) for text in texts)
        marks = iter(_are_equal(pairs, self.timeout))
        details = [
            {
                "id": row["id"],
                "prediction": prediction,
                "reference": row["output"],
                "is_correct": any([next(marks) for _ in texts]),  # noqa: C419
            }
            for prediction, texts, row in zip(predictions, answers, rows, strict=True)
        ]
        return {"CRUXEval-O": 100 * fmean(row["is_correct"] for row in details), "details": numbered(details)}


class LCBCodeExecutionEvaluator(ReplicaEvaluator):
    """Gives `pass@1`. A reference is JSON text with the `output`, which the answer must equal in type too."""

    def score(self, predictions: Sequence[str], references: Sequence[str]) -> Result:
        if len(predictions) != len(references):
            return {"error": UNEQUAL_LENGTHS}
        expected = (json.loads(reference)["output"] for reference in references)
        pairs = zip(map(_executed, predictions), expected, strict=True)
        return {"pass@1": 100 * fmean(_are_equal(pairs, _SECONDS, is_strict=True))}


class LCBTestOutputEvaluator(ReplicaEvaluator):
    """Gives `pass@1`. A reference is JSON text whose `output` is JSON text too."""

    def score(self, predictions: Sequence[str], references: Sequence[str]) -> Result:
        if len(predictions) != len(references):
            return {"error": UNEQUAL_LENGTHS}
        expected = (repr(json.loads(json.loads(reference)["output"])) for reference in references)
        marks = _are_equal(zip(map(_asserted, predictions), expected, strict=True), _SECONDS)
        return {"pass@1": 100 * fmean(marks), "details": [{"correct": mark} for mark in marks]}


def _are_equal(pairs: Iterable[tuple[str, str]], seconds: float, *, is_strict: bool = False) -> list[bool]:
    """Of each answer and the literal that is expected."""
    samples = []
    for answer, expected in pairs:
        tests = f"assert answer() == ({expected}\n)"
        problem = problem_of_tests(expected, with_strict_types(tests) if is_strict else tests)
        samples.append(sample_of(problem, literal_program(answer), is_whole=True))
    problems = ProblemSet("outputs", {sample.problem.task_id: sample.problem for sample in samples}, seconds)
    return [bool(row.verdict.passed) for row in judge_all(grader_for(problems), samples)]


def _executed(answer: str) -> str:
    if "[/PYTHON]" in answer:
        answer = answer.rpartition("[/PYTHON]")[0].rpartition("[PYTHON]")[2]
    answer = answer.split("==")[1] if "==" in answer else answer
    return answer.partition("[/ANSWER]" if "[/ANSWER]" in answer else "\n")[0].strip()


def _asserted(answer: str) -> str:
    asserts = [line for line in answer.split("\n") if line.startswith("assert")]
    text = asserts[-1] if asserts else first_fence(answer) if "```" in answer else ""
    mentions = (line for line in text.split("\n") if "assert" in line and not line.startswith("#"))
    line = next(mentions, None)
    return text if line is None else re.split(r"\) *==", line)[-1]
