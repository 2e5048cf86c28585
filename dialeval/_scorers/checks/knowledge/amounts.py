"""Reads the final number of a reply whose working is full of other numbers."""

from __future__ import annotations

import re
from functools import cache

from dialeval._scorers.checks.knowledge.passages import Passage, passages
from dialeval._scorers.numbers import check_number
from dialeval._scorers.numbers.comparison import NumberCheck, conclude
from dialeval._scorers.numbers.scanner import scan
from dialeval._scorers.numbers.units import Quantity

_SHORT_REPLY = 2  # passages
_AVERAGE = re.compile(r"\W*(?:平均|the average)", re.I)
_TOTALS = re.compile(r"共|合计|总[计和]|加起来|\b(?:total|sum|there are|altogether)\b", re.I)


def read_amount(prose: str, truth: Quantity, question: str, tolerance: float | None) -> NumberCheck:
    @cache
    def check(text: str) -> NumberCheck:
        return check_number(text, truth, question=question, tolerance=tolerance)

    def states_truth(text: str) -> bool:
        return any(each.kind != "label" and check(each.quantity.text).correct for each in scan(text))

    parts = [each for each in passages(prose) if any(found.kind == "amount" for found in scan(each.text))]
    main = [each for each in parts if not each.is_aside] or parts
    if not main:
        return check(prose)
    answer, opening, closing = _marked(main), main[0], main[-1]
    may_open = len(opening.items) == 1 and not opening.is_working
    outcome = check(answer.text if answer else prose)
    if outcome.reason == "hedged" and len(main) <= _SHORT_REPLY:
        return outcome
    if outcome.correct:
        return outcome
    if answer is None and len(main) > 1:
        # Unmarked, the answer opens or closes the reply.
        if len(closing.items) == 1 and _TOTALS.search(closing.text) and (last := check(closing.text)).correct:
            return last
        is_borne_out = states_truth(closing.text) or outcome.correct is None
        if may_open and is_borne_out and (first := check(opening.text)).correct:
            totals = [each for each in main if _TOTALS.search(each.text)]
            is_clear = totals in ([opening], []) or any(states_truth(each.text) for each in main[1:])
            return first if is_clear else conclude("ambiguous")
    counted = main[main.index(answer) :] if answer else main
    if answer and not answer.declares:
        following = set(counted)
        counted = [
            each for each in main if each in following or each.declares or (may_open and each is opening)
        ]
    is_plain = len(counted) == 1 and len(scan(counted[0].text)) == 1
    if not is_plain and any(states_truth(each.text) for each in counted):
        return conclude("ambiguous", outcome.found)
    if outcome.reason == "ambiguous" and len(main) > 1 and not any(states_truth(each.text) for each in parts):
        ends_open = prose.rstrip()[-1:] in "+×*=" or re.search(r"\d ?[+×*] ?\d+\W*$", prose[-40:])
        return outcome if ends_open or not truth.value else conclude("absent")
    return outcome


def _marked(parts: list[Passage]) -> Passage | None:
    last = parts[-1]
    concludes = any(each.kind == "amount" for each in scan(last.conclusion))
    if concludes and not _AVERAGE.match(last.conclusion):
        return last
    declared = next((each for each in reversed(parts) if each.declares), None)
    sums_up = declared and len(declared.items) > 1 and _TOTALS.search(last.text)
    return last if sums_up else declared
