"""reviews.jsonl in a run's folder: it only grows, and the results are read through it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import Field, model_validator

from dialeval._runs.folder import Key, RunFolder
from dialeval._scorers.result import PASS_MARK, Result, Review
from dialeval._stored import Stored, digest
from evalbase.files import journal

FORMAT = 1
_NAME = "reviews.jsonl"
_REPLACED = ("score", "status", "channel", "cause")

Action = Literal["override", "rubric_needs_fixing", "undo"]


class Entry(Stored):
    format: int = FORMAT
    action: Action
    case_id: str
    repeat: int
    reply_digest: str
    score: float | None = Field(default=None, ge=0, le=1)
    note: str = ""
    reviewer: str = ""
    time: str

    @model_validator(mode="after")
    def _only_an_override_has_a_score(self) -> Entry:
        if (self.action == "override") != (self.score is not None):
            raise ValueError("must have a 'score' if it is an override, and only then")
        return self


def reply_digest(result: Result) -> str:
    """Covers the whole dialog, since a resumed run may ask a case again and get another reply."""
    said = result.dialog and [result.dialog.ending, *(turn.content for turn in result.dialog.messages)]
    return digest(said)


def add_entries(run: RunFolder, entries: Iterable[Entry]) -> None:
    for entry in entries:
        journal.append(run.path / _NAME, entry.model_dump(mode="json", exclude_none=True))


def standing_entries(run: RunFolder) -> dict[Key, list[Entry]]:
    """The entries that were not undone, oldest first."""
    standing: dict[Key, list[Entry]] = defaultdict(list)
    for record in journal.entries(run.path / _NAME):
        entry = Entry.read(record, FORMAT)
        if entry.action == "undo":
            standing.pop((entry.case_id, entry.repeat), None)
        else:
            standing[entry.case_id, entry.repeat].append(entry)
    return dict(standing)


def unreviewed(result: Result) -> Result:
    if result.review is None:
        return result
    originals = {name: getattr(result.review, f"original_{name}") for name in _REPLACED}
    return result.model_copy(update={**originals, "review": None})


def reviewed(result: Result, entries: Sequence[Entry]) -> Result:
    """The result with its reviews applied. Entries about another reply are ignored."""
    current = entries and reply_digest(result)
    latest = {entry.action: entry for entry in entries if entry.reply_digest == current}
    if not latest:
        return result
    counting = [entry for entry in entries if entry in latest.values()]
    score = latest["override"].score if "override" in latest else None
    review = Review(
        score=score,
        rubric_needs_fixing="rubric_needs_fixing" in latest,
        note=" / ".join(dict.fromkeys(entry.note for entry in counting if entry.note)),
        reviewer=", ".join(dict.fromkeys(entry.reviewer for entry in counting if entry.reviewer)),
        time=counting[-1].time,
        original_score=result.score,
        original_status=result.status,
        original_channel=result.channel,
        original_cause=result.cause,
    )
    if score is None:
        return result.model_copy(update={"review": review})
    cause = ""
    if score < PASS_MARK:
        cause = result.cause if result.is_low and result.status == "scored" else "overridden"
    return result.model_copy(
        update={"review": review, "score": score, "status": "scored", "channel": "review", "cause": cause}
    )
