"""Asks every judge, and averages their verdicts."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from dialeval._engine.dialog import MAX_REPLY_CHARS, Message, wire_form
from dialeval._engine.driver import Driver, OutageError
from dialeval._scorers.checks.base import Attempt
from dialeval._scorers.judge.cache import VerdictCache
from dialeval._scorers.judge.prompt import judge_script, verdict_schema
from dialeval._scorers.judge.reading import read_verdict
from dialeval._scorers.judge.rubric import Rubric, Rubrics
from dialeval._scorers.result import Grade, Verdict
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

    async def grade(self, attempt: Attempt, notes: Sequence[str]) -> Grade:
        if not self._judges:
            return Grade(cause="no_judge")
        script = judge_script(attempt, self._rubrics, notes)
        verdicts = await asyncio.gather(*(self._verdict(judge, script, attempt) for judge in self._judges))
        return _combined(verdicts, self._rubrics.dimensions[attempt.case.dimension])

    async def _verdict(self, judge: Judge, script: Sequence[Message], attempt: Attempt) -> Verdict:
        rubric = self._rubrics.dimensions[attempt.case.dimension]
        key = self._cache.key(judge.identity, wire_form(script), rubric.model_dump())
        async with self._asking[key]:
            verdict = self._cache.get(key)
            if verdict is None:
                verdict = await self._ask(judge, script, rubric, attempt)
                self._cache.put(key, verdict)
        return verdict.model_copy(update={"judge": judge.name})

    async def _ask(
        self, judge: Judge, script: Sequence[Message], rubric: Rubric, attempt: Attempt
    ) -> Verdict:
        try:
            dialog, answer = await judge.driver.converse_in_full(script, schema=verdict_schema(rubric))
        except OutageError as error:
            if self.outage is None:
                self.outage = str(error)
                self._notify(f"warning: {error}")
            return Verdict(cause="judge_failed", reason=str(error))
        if answer is None:
            return Verdict(cause="judge_failed", reason=dialog.error)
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
