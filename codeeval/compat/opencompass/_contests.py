"""OpenCompass's evaluators for LiveCodeBench's code generation, APPS, TACO and LCBench."""

from __future__ import annotations

import json
import re
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from codeeval._scoring.livecodebench_files import metadata_of
from codeeval.compat._judging import Judged, judge_all, pass_rates, sample_of
from codeeval.compat.opencompass._mbpp import MBPPEvaluator, MBPPPassKEvaluator
from codeeval.compat.opencompass._postprocessors import first_fence, unquoted, within_markers
from codeeval.compat.opencompass._sets import grader_for, problems_of, rows_of
from evalbase.errors import InputError
from evalbase.opencompass import (
    UNEQUAL_LENGTHS,
    Prediction,
    ReplicaEvaluator,
    Result,
    Rows,
    as_percent,
    texts_of,
)
from evalbase.stats.pass_at_k import DEFAULT_KS, Ks, pass_at_k
from evalbase.text import listed
from problems.formats import apps, livecodebench
from problems.selection import select

_FENCE = "```"


class LCBCodeGenerationEvaluator(ReplicaEvaluator):
    """Gives `pass@1`. The tests come from the data set's rows, so `release_version` only has to agree with those."""

    def __init__(
        self,
        num_process_evaluate: int = 0,
        timeout: float = 6,
        release_version: str = "release_v1",
        extractor_version: str = "v1",
        start_date: str | None = None,
        end_date: str | None = None,
        memory_limit_bytes: int = 4 * 2**30,
    ) -> None:
        if extractor_version not in ("v1", "v2"):
            raise InputError(f"extractor_version must be 'v1' or 'v2', not {extractor_version!r}")
        self.timeout, self.memory_limit_bytes = timeout, memory_limit_bytes
        self.extractor_version = extractor_version
        self.start_date, self.end_date = start_date, end_date

    def score(self, predictions: Sequence[str], references: Sequence[Any], test_set: Rows) -> Result:
        if len(predictions) != len(references):
            return {"error": UNEQUAL_LENGTHS}
        rows = rows_of(test_set, len(predictions))
        problems = problems_of(livecodebench.FORMAT, map(_as_published, rows))
        problems = replace(problems, cpu_seconds=self.timeout, memory_bytes=self.memory_limit_bytes)
        chosen = select(problems, since=self.start_date, until=self.end_date).problems
        programs = list(map(self._program, predictions))
        found = [chosen.get(str(row["question_id"])) for row in rows]
        places = [place for place, problem in enumerate(found) if problem and not problem.why_untested]
        samples = (
            sample_of(chosen[str(rows[place]["question_id"])], programs[place], is_whole=True)
            for place in places
        )
        judged = dict(zip(places, judge_all(grader_for(problems), samples), strict=True))
        details = [_detail(program, judged.get(place)) for place, program in enumerate(programs)]
        return {**as_percent(pass_rates(judged.values(), 1)), "details": details}

    def _program(self, answer: str) -> str:
        lines = answer.split("\n")
        fences = [number for number, line in enumerate(lines) if _FENCE in line]
        if len(fences) < 2:
            return ""
        start, stop = fences[:2] if self.extractor_version == "v1" else fences[-2:]
        return "\n".join(lines[start + 1 : stop])


def _as_published(row: Mapping[str, Any]) -> dict[str, Any]:
    """OpenCompass's loader has unpacked the tests into `evaluation_sample`."""
    if not row.get("evaluation_sample"):
        return dict(row)
    tests = json.loads(row["evaluation_sample"])
    cases = [
        {"input": given, "output": wanted}
        for given, wanted in zip(tests["inputs"], tests["outputs"], strict=True)
    ]
    known = {"question_id": row["question_id"], "contest_date": str(row.get("contest_date"))}
    return {**known, "public_test_cases": cases, "metadata": {"func_name": tests.get("fn_name")}}


def _detail(program: str, judged: Judged | None) -> Result:
    """A row outside the dates keeps its place, with no verdict."""
    passed = judged and judged.verdict.passed
    metadata = metadata_of(judged.verdict) if judged and not passed else {}
    return {
        "extracted_prediction": program,
        "eval_result": [] if judged is None else [passed],
        "final_metadata": json.dumps(metadata),
        "correct": passed,
    }


class APPSEvaluator(ReplicaEvaluator):
    """Gives `pass@k`, and in `detail` each problem's. Rows with one id are samples of one problem."""

    def score(self, predictions: Sequence[Prediction], references: Sequence[Any], test_set: Rows) -> Result:
        if len(predictions) != len(references):
            return {"error": UNEQUAL_LENGTHS}
        rows = zip(references, rows_of(test_set, len(predictions)), strict=True)
        problems = problems_of(
            apps.FORMAT, ({"problem_id": name, "input_output": row["input_output"]} for name, row in rows)
        )
        if untested := [name for name, problem in problems.problems.items() if problem.why_untested]:
            warnings.warn(f"These problems have no tests, and are left out: {listed(untested)}", stacklevel=2)
        samples = (
            sample_of(problems.problems[str(name)], first_fence(text), is_whole=True)
            for prediction, name in zip(predictions, references, strict=True)
            for text in texts_of(prediction)
            if str(name) not in untested
        )
        judged = judge_all(grader_for(problems), samples)
        rates = pass_rates(judged, DEFAULT_KS)
        attempts = Counter(row.task_id for row in judged)
        passes = Counter(row.task_id for row in judged if row.verdict.passed)
        detail = {
            f"pass@{k}": {name: pass_at_k(count, passes[name], k) for name, count in attempts.items()}
            for k in DEFAULT_KS
            if f"pass@{k}" in rates
        }
        return {**as_percent(rates), "detail": detail}


class TACOEvaluator(APPSEvaluator):
    """As `APPSEvaluator`."""


class LCEvaluator(MBPPEvaluator):
    """LCBench, where a reference is a task's asserts. A sample passes if any of its code blocks does."""

    _seconds = 2.0

    def __init__(self) -> None:
        super().__init__()

    def _attempts(self, text: str, tests: str) -> list[tuple[str, str]]:
        return _candidates(text, tests)


class LCPassKEvaluator(MBPPPassKEvaluator):
    """As `LCEvaluator`, but gives `pass@k`. A reference holds `test_list_2` and `task_id`."""

    _seconds = 29.0

    def __init__(self, k: Ks = DEFAULT_KS) -> None:
        super().__init__(k)

    def _attempts(self, text: str, tests: str) -> list[tuple[str, str]]:
        return _candidates(text, tests)


def _candidates(text: str, tests: str) -> list[tuple[str, str]]:
    answer = unquoted(text)
    fenced = answer.split(_FENCE)[1:-1:2]
    blocks = [block.removeprefix("python") for block in fenced if block.startswith("python")]
    blocks = blocks or [block.partition("\n")[2] for block in fenced] or [first_fence(answer)]
    programs = [within_markers(block).removeprefix("'").removesuffix("'") for block in blocks]
    on_solution = re.sub(r"\bassert +(\w+\()", r"assert Solution().\1", tests)
    return [(program, on_solution if "class Solution" in program else tests) for program in programs]
