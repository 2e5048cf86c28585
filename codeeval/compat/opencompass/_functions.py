"""OpenCompass's evaluators that send functions to a service. These judge them here, and ignore its address."""

from __future__ import annotations

import difflib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from codeeval._extraction import extracted
from codeeval.compat._judging import Judged, judge_all, pass_rates, sample_of
from codeeval.compat.opencompass._postprocessors import closed_block, unquoted
from codeeval.compat.opencompass._sets import grader_for, problems_of, rows_of
from evalbase.opencompass import (
    UNEQUAL_LENGTHS,
    Prediction,
    ReplicaEvaluator,
    Result,
    Rows,
    as_percent,
    texts_of,
)
from evalbase.stats.pass_at_k import DEFAULT_KS, Ks, parse_ks
from evalbase.text import before_stop
from problems.formats import bigcodebench, humaneval_x, multipl_e, pro
from problems.formats.format import Format
from problems.problem import Problem
from problems.samples import Sample
from sandbox.outcome import Status

_Row = Mapping[str, Any]

_SIMILAR = 0.95
_SERVICE_WORDS = {Status.PASSED: "OK", Status.TIMEOUT: "Timeout", Status.SYNTAX_ERROR: "SyntaxError"}


class _RowEvaluator(ReplicaEvaluator, ABC):
    """The problems are the data set's own rows. Repeated rows count as more samples."""

    _format: Format
    _variant: str | None = None
    _ks: Ks = 1

    def score(self, predictions: Sequence[Prediction], references: Sequence[Any], test_set: Rows) -> Result:
        if len(predictions) != len(references):
            return {"error": UNEQUAL_LENGTHS}
        rows = rows_of(test_set, len(predictions))
        problems = problems_of(self._format, rows, self._variant)
        answers = [
            (problems.problems[str(row[self._format.id_fields[0]])], row, text)
            for row, prediction in zip(rows, predictions, strict=True)
            for text in texts_of(prediction)
        ]
        samples = [self._sample(*answer) for answer in answers]
        judged = judge_all(grader_for(problems), (item for item in samples if not item.problem.why_untested))
        verdicts = iter(judged)
        details = [_detail(item, None if item.problem.why_untested else next(verdicts)) for item in samples]
        return {**as_percent(pass_rates(judged, self._ks)), "details": details}

    @abstractmethod
    def _sample(self, problem: Problem, row: _Row, text: str) -> Sample: ...


def _detail(sample: Sample, judged: Judged | None) -> Result:
    return {
        "name": sample.problem.task_id,
        "prompt": sample.problem.prompt,
        "code": sample.program,
        "status": judged and _SERVICE_WORDS.get(judged.verdict.status, "Exception"),
        "stderr": judged and judged.verdict.message,
        "correct": judged and judged.verdict.passed,
    }


class HumanevalProEvaluator(_RowEvaluator):
    """Gives `pass@1`."""

    _format = pro.FORMAT

    def __init__(self, language: str = "py", ip_address: str = "", retry: int = 0) -> None:
        self.language = language

    def _sample(self, problem: Problem, row: _Row, text: str) -> Sample:
        return sample_of(problem, closed_block(text), is_whole=True)


class MBPPProEvaluator(HumanevalProEvaluator):
    """Gives `pass@1`."""


class MultiplEEvaluator(_RowEvaluator):
    """Gives `pass@1`, in the language of the rows."""

    _format = multipl_e.FORMAT

    def __init__(self, language: str = "py", ip_address: str = "", retry: int = 0) -> None:
        self.language = language

    def _sample(self, problem: Problem, row: _Row, text: str) -> Sample:
        """Its rule, on which published scores depend: all up to the signature goes, and all from a stop token."""
        lines, signature = closed_block(text).split("\n"), problem.prompt.strip().rpartition("\n")[2]
        matchers = (difflib.SequenceMatcher(None, signature, line) for line in lines)
        alike = (each.real_quick_ratio() >= _SIMILAR and each.ratio() >= _SIMILAR for each in matchers)
        start = next((number for number, is_alike in enumerate(alike, 1) if is_alike), 0)
        stop: Iterable[str] = problem.stop or row.get("stop_tokens") or ()
        return sample_of(problem, before_stop("\n".join(lines[start:]), stop), is_whole=False)


class HumanevalXEvaluator(_RowEvaluator):
    """Gives `pass@k`. The code is found as `--extract chat` finds it."""

    _format = humaneval_x.FORMAT
    _ks = DEFAULT_KS

    def __init__(
        self, language: str, ip_address: str = "", port: str | int = "", retry: int = 0, timeout: float = 0
    ) -> None:
        self.language = language

    def _sample(self, problem: Problem, row: _Row, text: str) -> Sample:
        [sample] = extracted([sample_of(problem, unquoted(text), is_whole=False)], "chat")
        return sample


class BigCodeBenchEvaluator(_RowEvaluator):
    """Gives `pass@k`, in the environment of `codeeval setup bigcodebench`. Its service's settings are ignored."""

    _format = bigcodebench.FORMAT

    def __init__(
        self, release_version: str = "", eval_type: str = "instruct", pass_k: Ks = "1,5,10", **_: object
    ) -> None:
        self._variant = eval_type
        self._ks = parse_ks(pass_k)

    def _sample(self, problem: Problem, row: _Row, text: str) -> Sample:
        [sample] = extracted([sample_of(problem, text, is_whole=False)], "chat")
        return sample
