"""Reads the final number of a reply whose working is full of other numbers.

A reply marks its answer, closes with its total, or opens with the answer and then explains. The passage is chosen
without the true value. That value is used to compare, and to withhold a failure where the choice may have erred.
"""

from __future__ import annotations

import re
from dataclasses import replace

from dialeval._scorers.checks.knowledge.passages import Passage, passages
from dialeval._scorers.numbers import check_number
from dialeval._scorers.numbers.comparison import NumberCheck, conclude
from dialeval._scorers.numbers.scanner import Mention, scan
from dialeval._scorers.numbers.units import Quantity

_SHORT_REPLY = 2  # passages
_BARE_CHARS = 8  # beside the amount
_AVERAGE = re.compile(r"\W*(?:平均|the average)", re.I)
_TOTALS = re.compile(r"共|合计|总[计和]|加起来|\b(?:total|sum|there are|altogether)\b", re.I)


def read_amount(prose: str, truth: Quantity, question: str, tolerance: float | None) -> NumberCheck:
    def check(text: str) -> NumberCheck:
        return check_number(text, truth, question=question, tolerance=tolerance)

    def states_truth(passage: Passage) -> bool:
        return any(each.kind != "label" and check(each.quantity.text).correct for each in scan(passage.text))

    parts = [each for each in passages(prose) if _amounts(each.text)]
    main = [each for each in parts if not each.is_aside] or parts
    if not main:
        return check(prose)
    rule, answer = _answer(main)
    outcome = replace(check(answer.text), rule=rule) if answer else check(prose)
    if outcome.correct or (outcome.reason == "hedged" and len(main) <= _SHORT_REPLY):
        return outcome
    if any(map(states_truth, _rivals(main, answer))):
        return conclude("ambiguous", outcome.found)
    if outcome.reason == "ambiguous" and len(main) > 1 and not any(map(states_truth, parts)):
        ends_open = prose.rstrip()[-1:] in "+×*=" or re.search(r"\d ?[+×*] ?\d+\W*$", prose[-40:])
        return outcome if ends_open or not truth.value else conclude("absent")
    return outcome


def _answer(parts: list[Passage]) -> tuple[str, Passage | None]:
    """The rule that applies, and the passage that it picks. Without one, the whole reply is weighed."""
    first, last = parts[0], parts[-1]
    declared = next((each for each in reversed(parts) if each.declares), None)
    is_total = len(last.items) == 1 and bool(_TOTALS.search(last.text))
    # An answer at the top is a sentence with one amount, which it calls the total or leaves bare.
    amounts = _amounts(first.text)
    is_bare = len(amounts) == 1 and len(first.text) - len(amounts[0].quantity.text) <= _BARE_CHARS
    opens = len(first.items) == 1 and not first.is_working and not _AVERAGE.match(first.text)
    opens = opens and (is_bare or (len(amounts) == 1 and bool(_TOTALS.search(first.text))))
    if _amounts(last.conclusion) and not _AVERAGE.match(last.conclusion) and not (opens and not is_total):
        return "conclusion", last
    if declared:
        return (
            ("total", last)
            if len(declared.items) > 1 and _TOTALS.search(last.text)
            else ("declared", declared)
        )
    if len(parts) > 1 and is_total and not opens:
        return "total", last
    return ("opening", first) if len(parts) > 1 and opens and not is_total else ("", None)


def _rivals(parts: list[Passage], answer: Passage | None) -> list[Passage]:
    """The passages that may hold the answer after all."""
    if answer is None:
        rivals = parts
    else:
        place = parts.index(answer)
        opening = [parts[0]] if len(parts[0].items) == 1 and not parts[0].is_working else []
        earlier = [] if answer.declares else [*opening, *(each for each in parts[:place] if each.declares)]
        rivals = list(dict.fromkeys([*earlier, *parts[place:]]))
    return [] if len(rivals) == 1 and len(scan(rivals[0].text)) == 1 else rivals


def _amounts(text: str) -> list[Mention]:
    return [each for each in scan(text) if each.kind == "amount"]
