"""Model-written, model-labelled replies: a right one and a wrong one to each case."""

import json
from collections import Counter
from pathlib import Path

from dialeval._cases.files import read_cases
from dialeval._engine.dialog import Message
from dialeval._scorers.checks import CHECKS, checks_for
from dialeval._scorers.checks.base import Attempt

HERE = Path(__file__).parent


def verdict(case, reply):
    dialog = [Message(role="user", content=case.prompt), Message(role="assistant", content=reply)]
    scores = [check.apply(Attempt(case, dialog)).score for check in checks_for(case)]
    if any(score is not None and score < 1 for score in scores):
        return "fail"
    return "undecided" if None in scores else "pass"


def test_at_most_two_percent_get_a_false_verdict():
    cases = {case.case_id: case for case in read_cases(HERE / "cases.jsonl", CHECKS)}
    counts = Counter(
        (label, verdict(cases[row["case_id"]], row[label]))
        for row in map(json.loads, (HERE / "replies.jsonl").read_bytes().splitlines())
        for label in ("right", "wrong")
    )
    print(sorted(counts.items()))
    assert counts.total() == 320
    assert counts["right", "fail"] + counts["wrong", "pass"] <= 0.02 * 320, counts
    # Deciding nothing would meet the bound above.
    assert counts["right", "pass"] + counts["wrong", "fail"] >= 0.75 * 320, counts
