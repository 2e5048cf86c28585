"""Model-written, model-labelled replies: a right one and a wrong one to each case.

The rules were changed with them in view, so verdicts.jsonl pins each verdict and allows no drift.
"""

import json
from collections import Counter
from pathlib import Path

from dialeval._cases.files import read_cases
from dialeval._engine.dialog import Message
from dialeval._scorers.checks import CHECKS, checks_for
from dialeval._scorers.checks.base import Attempt
from tests.outside import data_file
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


def test_no_pinned_verdict_is_false():
    counts = Counter((label, row[label]) for row in read_rows(HERE / "verdicts.jsonl") for label in LABELS)
    assert (counts.total(), counts["right", "fail"], counts["wrong", "pass"]) == (320, 0, 0)


def test_replies_that_once_misled_the_rules_get_their_right_verdicts(bench):
    folder = data_file("../faults/dialog/rule-verdicts")
    cases = {row["case_id"]: row for row in read_rows(folder / "c.jsonl")}
    replies = read_rows(folder / "r.jsonl")
    rows = bench.score(
        [cases[row["case_id"]] | {"case_id": str(number)} for number, row in enumerate(replies)],
        [(str(number), row["reply"]) for number, row in enumerate(replies)],
    )
    found = [{1: "pass", None: "undecided"}.get(row["score"], "fail") for row in rows]
    assert found == json.loads((folder / "right.json").read_bytes())
