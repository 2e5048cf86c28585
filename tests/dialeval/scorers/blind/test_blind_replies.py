"""Model-written, model-labelled replies: a right one and a wrong one to each case.

The rules were changed with them in view, so verdicts.jsonl pins each verdict and allows no drift.
"""

from collections import Counter
from pathlib import Path

from dialeval._cases.files import read_cases
from dialeval._engine.dialog import Message
from dialeval._scorers.checks import CHECKS, checks_for
from dialeval._scorers.checks.base import Attempt
from tests.outside import ROOT
from tests.running import read_rows

HERE = Path(__file__).parent
LABELS = ("right", "wrong")


def verdict(case, reply):
    dialog = [Message(role="user", content=case.prompt), Message(role="assistant", content=reply)]
    scores = [check.apply(Attempt(case, dialog)).score for check in checks_for(case)]
    if any(score is not None and score < 1 for score in scores):
        return "fail"
    return "undecided" if None in scores else "pass"


def verdicts():
    cases = {case.case_id: case for case in read_cases(HERE / "cases.jsonl", CHECKS)}
    return [
        {"case_id": row["case_id"], **{label: verdict(cases[row["case_id"]], row[label]) for label in LABELS}}
        for row in read_rows(HERE / "replies.jsonl")
    ]


def test_each_reply_gets_its_pinned_verdict():
    pinned = read_rows(HERE / "verdicts.jsonl")
    assert [(old, new) for old, new in zip(pinned, verdicts(), strict=True) if old != new] == []


def test_no_pinned_verdict_is_false_and_the_docs_give_their_counts():
    counts = Counter((label, row[label]) for row in read_rows(HERE / "verdicts.jsonl") for label in LABELS)
    assert (counts.total(), counts["right", "fail"], counts["wrong", "pass"]) == (320, 0, 0)
    cells = (
        " / ".join(str(counts[label, each]) for each in ("pass", "fail", "undecided")) for label in LABELS
    )
    row = f"in view | {' | '.join(cells)} |"
    assert any(row in page.read_text("utf-8") for page in (ROOT / "docs").rglob("*.md")), row
