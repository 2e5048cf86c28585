"""What scoring produces. A `Result` is one row of results.jsonl."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from dialeval._engine.dialog import Dialog
from dialeval._stored import Stored

# A score below this is a wrong answer, wherever a yes or a no is needed.
PASS_MARK = 0.6

# `timeout` and `error` are the system's failures and score 0. An `unscored` case has no score.
Status = Literal["scored", "unscored", "timeout", "error"]
# `review` is a score that a person gave afterwards; results.jsonl never holds it.
# In `judge_read` and `restated` a rule compared the bare answer, as a judge read it or the system restated it.
Channel = Literal["rule", "judge", "rule+judge", "judge_read", "restated", "review"]
ReplyStance = Literal["answered", "declined", "handed_off"]


class Finding(Stored):
    """What one machine check found."""

    score: float | None = Field(ge=0, le=1)  # None is undecided, and goes to the judge.
    detail: str = ""
    note_for_judge: str = ""  # The judge trusts this, so it must not quote the reply.
    metrics: dict[str, float] = Field(default_factory=dict)
    flags: tuple[str, ...] = ()
    kind: str = ""  # `Check.apply` fills this in.
    rule: str = ""  # Which of a reader's rules found the answer in the reply.
    bare_answer: str | None = None  # What was checked in place of the reply, if anything.


class Reading(Stored):
    """The answer that a judge found in a reply. Empty if the reply commits to none."""

    answer: str


class Verdict(Stored):
    """What one judge said. Without a score, `cause` and `reason` say why there is none."""

    judge: str = ""
    score: float | None = None
    cause: str = ""
    reason: str = ""
    same_meaning: bool | None = None
    stance: ReplyStance = "answered"
    sub_scores: dict[str, float] = Field(default_factory=dict)
    refined: bool = False  # Whether token probabilities went into the sub-scores.
    raw: str = ""
    request_changes: tuple[str, ...] = ()


class Grade(Stored):
    """The score of one reply."""

    score: float | None = None
    raw_score: float | None = None  # Where a calibration was applied, the score without it.
    channel: Channel | None = None
    cause: str = ""  # Why it is low or unscored: a key of `labels.CAUSES`, `check:KIND` or `judge:SUB_SCORE`.
    detail: str = ""
    sub_scores: dict[str, float] = Field(default_factory=dict)
    metrics: dict[str, float] = Field(default_factory=dict)
    flags: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    provisional: bool = False  # An outage or an error in scoring affected it, so resuming redoes it.

    @property
    def is_low(self) -> bool:
        return self.score is not None and self.score < PASS_MARK


class Review(Stored):
    """What a person said of a result, and what the result was before."""

    score: float | None  # None leaves the score as it was.
    rubric_needs_fixing: bool
    note: str
    reviewer: str
    time: str
    original_score: float | None
    original_status: Status
    original_channel: Channel | None
    original_cause: str


class Result(Grade):
    case_id: str
    repeat: int
    dimension: str
    level: int
    status: Status
    reply: str | None = None
    turns: dict[int, Grade] = Field(default_factory=dict)
    dialog: Dialog | None = None
    review: Review | None = None  # Set on the rows of a report, from reviews.jsonl.
