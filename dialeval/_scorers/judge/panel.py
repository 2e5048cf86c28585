"""Asks every judge, and averages their verdicts."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from dialeval._engine.adapters.base import Answer
from dialeval._engine.dialog import MAX_REPLY_CHARS, Message, wire_form
from dialeval._engine.driver import Driver, OutageError
from dialeval._engine.play import Script
from dialeval._scorers.checks.base import Attempt
from dialeval._scorers.judge.cache import VerdictCache
from dialeval._scorers.judge.prompt import (
    READING_SCHEMA,
    faithfulness_script,
    judge_script,
    reading_script,
    verdict_schema,
)
from dialeval._scorers.judge.reading import read_answer, read_verdict
from dialeval._scorers.judge.rubric import Rubric, Rubrics
from dialeval._scorers.result import Grade, Reading, Verdict
from evalbase.chat import Secrets
from evalbase.text import shortened

_DISAGREEMENT = 0.5


@dataclass(frozen=True)
class Judge:
    name: str
    identity: str  # Changes whenever the judge's verdicts might.
    driver: Driver


class Panel:
    """A judge that is down leaves cases unscored, and the run goes on collecting replies."""

    def __init__(
        self,
        judges: Sequence[Judge],
        rubrics: Rubrics,
        cache: VerdictCache,
        secrets: Secrets,
        notify: Callable[[str], None],
    ) -> None:
        self.outage: str | None = None
        self._judges, self._rubrics, self._cache = judges, rubrics, cache
        self._secrets, self._notify = secrets, notify
        # The same question at the same moment waits for the first verdict, and so gets the same one.
        self._asking: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @property
    def has_judges(self) -> bool:
        return bool(self._judges)

    async def grade(self, attempt: Attempt, notes: Sequence[str]) -> Grade:
        if not self._judges:
            return Grade(cause="no_judge")
        script = judge_script(attempt, self._rubrics, notes)
        return await self._graded(script, self._rubrics.by_name[attempt.case.rubric], attempt)

    async def faithfulness(self, attempt: Attempt) -> Grade:
        if not self._judges:
            return Grade(cause="no_judge")
        return await self._graded(
            faithfulness_script(attempt, self._rubrics), self._rubrics.faithfulness, attempt
        )

    async def readings(self, attempt: Attempt) -> list[Reading]:
        """The answer that each judge finds in the reply, if it can be read."""
        script = reading_script(attempt)
        found = await asyncio.gather(*(self._reading(judge, script, attempt.reply) for judge in self._judges))
        return [reading for reading in found if reading]

    async def _graded(self, script: Sequence[Message], rubric: Rubric, attempt: Attempt) -> Grade:
        verdicts = await asyncio.gather(
            *(self._verdict(judge, script, rubric, attempt) for judge in self._judges)
        )
        return _combined(verdicts, rubric)

    async def _verdict(
        self, judge: Judge, script: Sequence[Message], rubric: Rubric, attempt: Attempt
    ) -> Verdict:
        key = self._cache.key(judge.identity, wire_form(script), rubric.model_dump())
        async with self._asking[key]:
            verdict = self._cache.get(key, Verdict)
            if verdict is None:
                verdict = await self._new_verdict(judge, script, rubric, attempt)
                self._cache.put(key, verdict)
        return verdict.model_copy(update={"judge": judge.name})

    async def _reading(self, judge: Judge, script: Sequence[Message], reply: str) -> Reading | None:
        key = self._cache.key(judge.identity, wire_form(script))
        async with self._asking[key]:
            reading = self._cache.get(key, Reading)
            if reading is None:
                answer, _ = await self._ask(judge, Script(script, schema=READING_SCHEMA))
                if answer and (reading := read_answer(answer.choice, reply)):
                    self._cache.put(key, reading)
        return reading

    async def _ask(self, judge: Judge, script: Script) -> tuple[Answer | None, str]:
        """The answer, or else why there is none."""
        try:
            dialog, answer = await judge.driver.converse_in_full(script)
        except OutageError as error:
            if self.outage is None:
                self.outage = str(error)
                self._notify(f"warning: {error}")
            return None, str(error)
        return answer, dialog.error

    async def _new_verdict(
        self, judge: Judge, script: Sequence[Message], rubric: Rubric, attempt: Attempt
    ) -> Verdict:
        answer, error = await self._ask(judge, Script(script, schema=verdict_schema(rubric)))
        if answer is None:
            return Verdict(cause="judge_failed", reason=error)
        own_words = "\n".join(message.content for message in attempt.messages if message.answers is not None)
        verdict = read_verdict(answer.choice, rubric, own_words)
        hidden = {
            name: shortened(self._secrets.hide_in_answer(getattr(verdict, name)), MAX_REPLY_CHARS)
            for name in ("raw", "reason")
        }
        return verdict.model_copy(update={**hidden, "request_changes": answer.request_changes})


def _combined(verdicts: Sequence[Verdict], rubric: Rubric) -> Grade:
    provisional = any(verdict.cause == "judge_failed" for verdict in verdicts)
    read = [verdict for verdict in verdicts if verdict.score is not None]
    if not read:
        first = verdicts[0]
        return Grade(
            cause=first.cause, detail=first.reason, verdicts=tuple(verdicts), provisional=provisional
        )
    scores = [verdict.score or 0 for verdict in read]
    marks = defaultdict(list)
    for verdict in read:
        for name, mark in verdict.sub_scores.items():
            marks[name].append(mark)
    sub_scores = {name: fmean(given) for name, given in marks.items()}
    flags = {
        "judge_missing": len(read) < len(verdicts),
        "judges_disagree": max(scores) - min(scores) >= _DISAGREEMENT,
    }
    grade = Grade(
        score=fmean(scores),
        channel="judge",
        detail=read[scores.index(min(scores))].reason,
        sub_scores=sub_scores,
        flags=tuple(flag for flag, raised in flags.items() if raised),
        verdicts=tuple(verdicts),
        provisional=provisional,
    )
    return grade.model_copy(update={"cause": _weakest(sub_scores, rubric)}) if grade.is_low else grade


def _weakest(sub_scores: dict[str, float], rubric: Rubric) -> str:
    """The sub-score that cost most."""
    losses = {name: part.weight * (5 - sub_scores.get(name, 5)) for name, part in rubric.sub_scores.items()}
    worst = max(losses, key=lambda name: losses[name])
    return f"judge:{worst}" if sub_scores.get(worst, 5) < 4 else "different_meaning"
