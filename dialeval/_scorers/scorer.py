"""Combines the rules, the judges and the earlier turns into one result."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from dialeval._cases.case import Case
from dialeval._engine.dialog import Dialog, Message
from dialeval._scorers.checks import checks_for
from dialeval._scorers.checks.base import Attempt, CaseError
from dialeval._scorers.judge.adjustment import Adjustment
from dialeval._scorers.judge.panel import Panel
from dialeval._scorers.result import Finding, Grade, Result, Status
from dialeval._scorers.sandboxing import NoSandboxError, SandboxStarter
from dialeval._scorers.screening import stance, void_reply
from evalbase.chat import Secrets, prompt_stopped_growing
from evalbase.text import encodable

# Where a rule has passed the answer, the share of the score that the judge gives for the further criteria.
CRITERIA_SHARE = 0.3


class Scorer:
    def __init__(
        self,
        panel: Panel,
        turn_discount: float,
        secrets: Secrets,
        adjustments: Mapping[str, Adjustment] | None = None,
        sandbox: SandboxStarter | None = None,
    ) -> None:
        self._panel = panel
        self._adjustments = adjustments or {}
        self._turn_discount = turn_discount
        self._secrets = secrets
        self._sandbox = sandbox or SandboxStarter()

    def outages(self) -> list[str]:
        """Outages of a judge or of the sandbox, which leave cases unscored until the run is resumed."""
        failure = self._sandbox.failure
        advice = (
            "The cases that need it are unscored. `codeeval doctor` examines this machine; "
            "dialeval reads that command's flags from `sandbox` in the config, or from variables such as "
            "CODEEVAL_ISOLATION."
        )
        sandbox = failure and f"the sandbox cannot start: {failure}\n{advice}"
        return [outage for outage in (self._panel.outage, sandbox) if outage]

    async def result(self, case: Case, repeat: int, dialog: Dialog | None) -> Result:
        """The row for one dialog; None stands for a case that was supplied no reply."""
        status: Status | None = None
        turns: dict[int, Grade] = {}
        messages = dialog.through(len(case.context)) if dialog else None
        if dialog is None:
            grade = Grade(cause="no_reply")
        elif dialog.ending in ("timeout", "error"):
            status = dialog.ending
            grade = Grade(score=0, channel="rule", cause=dialog.ending, detail=dialog.error)
        elif dialog.ending == "unavailable":
            grade = Grade(cause="unavailable", detail=dialog.error, provisional=True)
        else:
            turns = {index: await self._grade_turn(case, index, dialog) for index in case.scored_turns()}
            # People rate last replies, so the verdicts on earlier turns are not calibrated.
            adjustment = self._adjustments.get(case.dimension)
            final = await self.grade(case, messages, adjustment) if messages else None
            grade = self._with_turns(case, final, turns)
            grade = _amended(grade, *_dialog_flags(dialog))
        return Result(
            **dict(grade),
            case_id=case.case_id,
            repeat=repeat,
            dimension=case.dimension,
            level=case.level,
            status=status or ("unscored" if grade.score is None else "scored"),
            reply=messages[-1].content if messages else None,
            turns=turns,
            dialog=dialog,
        )

    async def may_go_on(self, case: Case, turn: int, messages: Sequence[Message]) -> bool:
        """Whether a dialog continues after the system's reply to one of the case's earlier turns."""
        if not case.context[turn].required:
            return True
        grade = await self.grade(case.at_turn(turn), messages)
        return grade.score is not None and not grade.is_low

    async def grade(
        self, case: Case, messages: Sequence[Message], adjustment: Adjustment | None = None
    ) -> Grade:
        """Score the last of `messages` as the reply to the case's prompt."""
        try:
            grade = await self._grade(Attempt(case, messages, self._sandbox), adjustment)
        except NoSandboxError as error:
            return Grade(cause="no_sandbox", detail=str(error), provisional=True)
        except CaseError as error:
            return Grade(
                cause="case_error", detail=self._secrets.hide(encodable(str(error))), provisional=True
            )
        except Exception as error:
            detail = self._secrets.hide(encodable(f"{type(error).__name__}: {error}"))
            return Grade(cause="harness_error", detail=detail, provisional=True)
        stances = [verdict.stance for verdict in grade.verdicts] + [stance(messages[-1])]
        taken = next((taken for taken in stances if taken != "answered"), None)
        if taken is None:
            return grade
        return _amended(grade, taken, cause=taken if grade.is_low else grade.cause)

    async def _grade_turn(self, case: Case, index: int, dialog: Dialog) -> Grade:
        messages = dialog.through(index)
        return await self.grade(case.at_turn(index), messages) if messages else Grade(cause="no_reply")

    async def _grade(self, attempt: Attempt, adjustment: Adjustment | None) -> Grade:
        if void := void_reply(attempt.case, attempt.messages):
            return Grade(score=0, channel="rule", cause=void)
        findings = await asyncio.to_thread(_verify, attempt)
        grade = await self._decide(attempt, findings, adjustment)
        metrics = {name: value for finding in findings for name, value in finding.metrics.items()}
        flags = [flag for finding in findings for flag in finding.flags]
        return _amended(grade, *flags, findings=findings, metrics=metrics)

    async def _decide(
        self, attempt: Attempt, findings: Sequence[Finding], adjustment: Adjustment | None
    ) -> Grade:
        decided = [(finding.score, finding) for finding in findings if finding.score is not None]
        notes = [finding.note_for_judge for finding in findings if finding.note_for_judge]
        if not decided:
            return await self._judged(attempt, notes, adjustment)
        score, worst = min(decided, key=lambda pair: pair[0])
        cause = f"check:{worst.kind}" if score < 1 else ""
        ruled = Grade(score=score, channel="rule", cause=cause, detail=worst.detail)
        if score == 0:
            return ruled
        if len(decided) < len(findings):
            judged = await self._judged(attempt, notes, adjustment)
            if judged.score is None:
                return judged
            lower = ruled if score < judged.score else judged
            return _rescored(judged, lambda own: min(own, score), channel="rule+judge", cause=lower.cause)
        if not attempt.case.eval_criteria or any(check.covers_criteria for check in attempt.case.checks):
            return ruled
        if score == 1:
            notes.append("A program has confirmed the final answer. Grade how the reply meets the criteria.")
        judged = await self._judged(attempt, notes, adjustment)
        if judged.score is None:
            return _amended(
                ruled, "criteria_unchecked", verdicts=judged.verdicts, provisional=judged.provisional
            )
        return _rescored(
            judged,
            lambda own: score * (1 - CRITERIA_SHARE * (1 - own)),
            channel="rule+judge",
            cause=ruled.cause,
        )

    async def _judged(self, attempt: Attempt, notes: Sequence[str], adjustment: Adjustment | None) -> Grade:
        raw = await self._panel.grade(attempt, notes)
        if adjustment is None or raw.score is None:
            return raw
        score = adjustment.score([verdict for verdict in raw.verdicts if verdict.score is not None])
        grade = _amended(raw, score=score, raw_score=raw.score)
        return _amended(grade, cause=(raw.cause or "calibrated_down") if grade.is_low else "")

    def _with_turns(self, case: Case, final: Grade | None, turns: dict[int, Grade]) -> Grade:
        provisional = any(grade.provisional for grade in turns.values())
        for index, grade in turns.items():
            if case.context[index].required and (grade.score is None or grade.is_low):
                cause = "not_asked" if grade.is_low else grade.cause
                return Grade(cause=cause, detail=grade.detail, provisional=provisional)
        if final is None:
            # The dialog was stopped by a verdict that has since changed.
            return Grade(cause="not_asked", provisional=True)
        middle = [grade for index, grade in turns.items() if not case.context[index].required]
        checked = [not grade.is_low for grade in middle if grade.score is not None]
        final = _amended(final, provisional=provisional or final.provisional)
        if len(checked) < len(middle):
            final = _amended(final, "turn_unchecked")
        if checked:
            final = _amended(final, metrics=final.metrics | {"turn_accuracy": fmean(checked)})
        if final.score is None or all(checked):
            return final
        kept = (1 - self._turn_discount) ** checked.count(False)
        return _rescored(final, lambda own: own * kept, cause=final.cause or "wrong_turn")


def _verify(attempt: Attempt) -> tuple[Finding, ...]:
    return tuple(check.apply(attempt) for check in checks_for(attempt.case))


def _amended(grade: Grade, *flags: str, **changes: Any) -> Grade:
    return grade.model_copy(update={**changes, "flags": tuple(dict.fromkeys((*grade.flags, *flags)))})


def _rescored(grade: Grade, change: Callable[[float], float], **changes: Any) -> Grade:
    """The raw score goes through the same steps as the calibrated one."""
    scores = {"score": grade.score, "raw_score": grade.raw_score}
    return _amended(
        grade, **{name: change(own) for name, own in scores.items() if own is not None}, **changes
    )


def _dialog_flags(dialog: Dialog) -> Iterator[str]:
    replies = dialog.replies
    yield from (reply.finish for reply in replies if reply.finish in ("cut_off", "filtered"))
    if dialog.tries > 1:
        yield "retried"
    if dialog.replayed:
        yield "replayed"
    if any(reply.request_changes for reply in replies):
        yield "request_changed"
    if prompt_stopped_growing(reply.prompt_tokens for reply in replies):
        yield "context_dropped"
