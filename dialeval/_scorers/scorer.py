"""Combines the rules, the judges and the earlier turns into one result."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from dialeval._cases.case import Case
from dialeval._engine.dialog import Dialog, Message
from dialeval._scorers.checks import CHECKS
from dialeval._scorers.checks.base import Attempt, CaseError
from dialeval._scorers.judge.adjustment import Adjustment
from dialeval._scorers.judge.panel import Panel
from dialeval._scorers.result import Finding, Grade, Result, Status
from dialeval._scorers.sandboxing import NoSandboxError, SandboxStarter
from dialeval._scorers.screening import stance, void_reply
from dialeval._scorers.settling import (
    findings_of,
    has_short_reference,
    is_reference_open,
    lacks_a_reading,
    request_to_restate,
    short_reference,
    with_bare_answer,
)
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
        elif dialog.ending == "no_tools":
            grade = Grade(cause="no_tools")
        else:
            turns = {index: await self._grade_turn(case, index, dialog) for index in case.scored_turns()}
            # People rate last replies, so the verdicts on earlier turns are not calibrated.
            adjustment = self._adjustments.get(case.rubric)
            final = await self.grade(case, messages, adjustment, dialog.restated) if messages else None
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

    async def ask_to_restate(self, case: Case, messages: Sequence[Message]) -> str | None:
        """What to ask the system, if only its bare answer can settle its last reply."""
        if self._panel.has_judges:
            return None
        grade = await self.grade(case, messages)
        is_open = grade.score is None and lacks_a_reading(case, grade.findings)
        return request_to_restate(case) if is_open else None

    async def grade(
        self,
        case: Case,
        messages: Sequence[Message],
        adjustment: Adjustment | None = None,
        restated: str | None = None,
    ) -> Grade:
        """Score the last of `messages` as the reply to the case's prompt."""
        try:
            grade = await self._grade(Attempt(case, messages, self._sandbox), adjustment, restated)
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

    async def _grade(self, attempt: Attempt, adjustment: Adjustment | None, restated: str | None) -> Grade:
        if void := void_reply(attempt.case, attempt.messages):
            return Grade(score=0, channel="rule", cause=void)
        findings = await asyncio.to_thread(findings_of, attempt)
        if lacks_a_reading(attempt.case, findings):
            findings = await self._read(attempt, findings, restated)
        elif not self._panel.has_judges and is_reference_open(attempt.case, findings):
            findings += short_reference(attempt)
        grade = await self._decide(attempt, findings, adjustment)
        if grade.channel == "rule" and any(finding.bare_answer is not None for finding in findings):
            grade = _amended(grade, channel="judge_read" if self._panel.has_judges else "restated")
        metrics = {name: value for finding in findings for name, value in finding.metrics.items()}
        flags = [flag for finding in findings for flag in finding.flags]
        grade = _amended(grade, *flags, findings=findings, metrics=metrics)
        return (
            await self._held_to_passages(attempt, grade) if attempt.case.passages and grade.score else grade
        )

    async def _read(
        self, attempt: Attempt, findings: tuple[Finding, ...], restated: str | None
    ) -> tuple[Finding, ...]:
        """Judges read the reply itself, so they go before a restatement. They must agree."""
        answers = [restated] if restated and restated.strip() else []
        if self._panel.has_judges:
            answers = [reading.answer for reading in await self._panel.readings(attempt)]
        settled = [await asyncio.to_thread(with_bare_answer, attempt, findings, answer) for answer in answers]
        agree = len({tuple(finding.score for finding in each) for each in settled}) == 1
        return settled[0] if agree else findings

    async def _decide(
        self, attempt: Attempt, findings: Sequence[Finding], adjustment: Adjustment | None
    ) -> Grade:
        case = attempt.case
        decided = [(finding.score, finding) for finding in findings if finding.score is not None]
        notes = [finding.note_for_judge for finding in findings if finding.note_for_judge]
        if not decided:
            return await self._judged(attempt, notes, adjustment)
        score, worst = min(decided, key=lambda pair: pair[0])
        cause = f"check:{worst.kind}" if score < 1 else ""
        ruled = Grade(score=score, channel="rule", cause=cause, detail=worst.detail)
        is_settled = len(decided) == len(findings)
        has_criteria = case.eval_criteria and not any(check.covers_criteria for check in case.checks)
        has_open_reference = is_reference_open(case, findings)
        if score == 0 or (is_settled and not has_criteria and not has_open_reference):
            return ruled
        is_confirmed = is_settled and any(CHECKS[finding.kind].confirms_answer for finding in findings)
        if is_confirmed and score == 1:
            notes.append("A program has confirmed the final answer. Grade how the reply meets the criteria.")
        judged = await self._judged(attempt, notes, adjustment)
        if judged.score is None:
            unchecked = _amended(
                ruled, "criteria_unchecked", verdicts=judged.verdicts, provisional=judged.provisional
            )
            return (
                unchecked if is_settled and not (has_open_reference and has_short_reference(case)) else judged
            )
        if is_confirmed:
            return _rescored(
                judged,
                lambda own: score * (1 - CRITERIA_SHARE * (1 - own)),
                channel="rule+judge",
                cause=ruled.cause,
            )
        lower = ruled if score < judged.score else judged
        return _rescored(judged, lambda own: min(own, score), channel="rule+judge", cause=lower.cause)

    async def _held_to_passages(self, attempt: Attempt, grade: Grade) -> Grade:
        """No reply scores more than it is faithful."""
        found = await self._panel.faithfulness(attempt)
        if (faithful := found.score) is None:
            return _amended(
                grade, "faithfulness_unchecked", provisional=grade.provisional or found.provisional
            )
        return _rescored(
            grade,
            lambda own: min(own, faithful),
            channel="judge" if grade.channel == "judge" else "rule+judge",
            findings=(*grade.findings, Finding(score=faithful, detail=found.detail, kind="faithfulness")),
            metrics=grade.metrics | {"faithfulness": faithful},
            provisional=grade.provisional or found.provisional,
            **({"cause": "unfaithful", "detail": found.detail} if found.is_low and not grade.is_low else {}),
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
