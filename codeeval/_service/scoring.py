"""`POST /v1/score`: verdicts on samples of a set that the operator chose to serve."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from codeeval._extraction import extracted, parse_mode
from codeeval._grading.grader import Grader
from codeeval._grading.verdict import Verdict, harness_error, verdict_to_fields
from codeeval._languages.choice import in_own_language
from codeeval._scoring.score import score_of
from codeeval._scoring.standing import standing_of, standing_to_fields
from codeeval._scoring.tally import Tally
from codeeval._service.dispatch import Dispatcher
from codeeval._service.replies import Refusal
from evalbase.errors import InputError, spelt
from evalbase.files.jsonl import Record
from evalbase.stats.pass_at_k import DEFAULT_KS, parse_ks
from problems.named_sets import canonical_name
from problems.samples import IN_MEMORY, Sample, parse_sample
from sandbox.errors import HarnessError

# A task's id, and a text with its language.
_Program = tuple[str, tuple[str, str]]


class ScoreRequest(BaseModel):
    # A misspelt field would otherwise change a score in silence.
    model_config = ConfigDict(extra="forbid")

    samples: list[dict[str, Any]] = Field(min_length=1)
    problems: str | None = None
    extract: str = "none"
    skip_broken: bool | None = None
    """By default, as the service was started."""
    k: int | list[int] | str = Field(default_factory=lambda: list(DEFAULT_KS))


class Scoring:
    def __init__(self, request: ScoreRequest, graders: Mapping[str, Grader], skip_broken: bool) -> None:
        """Every sample is checked here, before the first one runs."""
        self._grader = _chosen(request.problems, graders)
        self._skip_broken = skip_broken if request.skip_broken is None else request.skip_broken
        try:
            self._ks, self._mode = parse_ks(request.k), parse_mode(request.extract)
        except InputError as error:
            raise Refusal(422, spelt(error.cause, lambda setting: setting.name)) from None
        self._given = [self._sample(index, row) for index, row in enumerate(request.samples)]

    async def answer(self, dispatcher: Dispatcher) -> dict[str, Any]:
        # Beside the event loop, which has heartbeats to send meanwhile.
        programs = await asyncio.to_thread(self._programs)
        verdicts: dict[_Program, Verdict] = {}

        def judge(task_id: str, source: tuple[str, str]) -> None:
            verdicts[task_id, source] = self._grader.judge(task_id, *source)

        try:
            await dispatcher.call_each(programs, judge)
        except HarnessError as error:
            # The pool has tried three times, and the rest would only meet the same fault, slowly.
            verdicts = dict.fromkeys(programs, harness_error(str(error))) | verdicts
        return await asyncio.to_thread(self._reply, programs, verdicts)

    def _sample(self, index: int, row: dict[str, Any]) -> Sample:
        try:
            sample = parse_sample(Record(IN_MEMORY, index, row), self._grader.problems)
            return replace(in_own_language(sample), fields={})
        except InputError as error:
            cause = spelt(
                error.cause, lambda setting: "" if setting.name == "field" else f"the field {setting.name!r}"
            )
            raise Refusal(422, f"samples.{index}: {cause}") from None

    def _programs(self) -> list[_Program]:
        samples = extracted(self._given, self._mode)
        return [(item.problem.task_id, (item.program, item.problem.language)) for item in samples]

    def _reply(self, programs: list[_Program], verdicts: Mapping[_Program, Verdict]) -> dict[str, Any]:
        tally, rows = Tally(), []
        for task_id, source in programs:
            verdict = verdicts[task_id, source]
            standing = standing_of(self._grader, task_id, skip_broken=self._skip_broken)
            tally.add(task_id, verdict, source[0] if self._mode == "none" else None, standing)
            rows.append({"task_id": task_id, **verdict_to_fields(verdict), **standing_to_fields(standing)})
        score = score_of(
            self._grader,
            tally,
            self._ks,
            extract=self._mode,
            skip_broken=self._skip_broken,
            name=IN_MEMORY,
            distinct_programs=len(verdicts),
        )
        return {**score.to_dict(), "results": rows}


def _chosen(name: str | None, graders: Mapping[str, Grader]) -> Grader:
    """A name is only ever looked up, never opened."""
    if name is None and len(graders) == 1:
        return next(iter(graders.values()))
    for key in (name, canonical_name(name or "")):
        if key is not None and key in graders:
            return graders[key]
    raise Refusal(
        422,
        f"problems: must be one of {', '.join(graders)}; `codeeval serve --problems` chooses what is served",
    )
