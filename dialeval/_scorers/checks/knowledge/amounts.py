"""Reads the final number of a reply whose working is full of other numbers.

A reply marks its answer, closes with its total, or opens with the answer and then explains. The passage is chosen
without the true value. That value is used to compare, and to withhold a failure where the choice may have erred.
"""

from __future__ import annotations

import re
from dataclasses import replace

from dialeval._scorers.checks.knowledge.passages import Passage, passages
from dialeval._scorers.numbers import check_number
from dialeval._scorers.numbers.answer import RETRACTION
from dialeval._scorers.numbers.comparison import NumberCheck, conclude
from dialeval._scorers.numbers.markup import plain_text
from dialeval._scorers.numbers.scanner import Mention, scan
from dialeval._scorers.numbers.units import Quantity, Unit

_SHORT_REPLY = 2  # passages
_BARE_CHARS = 8  # beside the amount
_AVERAGE = re.compile(r"\W*(?:平均|the average)", re.I)
_TOTALS = re.compile(r"共|合计|总[计和]|加起来|\b(?:total|sum|there are|altogether)\b", re.I)
_SUMS_UP = re.compile(rf"{_TOTALS.pattern}|所以|因此|应该?[是为]|实付|\b(?:so|therefore)\b", re.I)
_CLAUSE_END = re.compile(r"[，;]|, ")


def read_amount(prose: str, truth: Quantity, question: str, tolerance: float | None) -> NumberCheck:
    def check(text: str) -> NumberCheck:
        return check_number(text, truth, question=question, tolerance=tolerance)

    def states_truth(passage: Passage) -> bool:
        return any(each.kind != "label" and check(each.quantity.text).correct for each in scan(passage.text))

    parts = [each for each in passages(prose) if _amounts(each.text)]
    main = [each for each in parts if not each.is_aside] or parts
    if not main:
        return check(prose)
    lead = Passage("", (main[0].lead,))
    if len(main[0].items) > 1 and _opening_amount(lead, prose, truth.unit):
        # An answer that leads into its own items is an opening sentence.
        main[:1] = [lead, Passage("", main[0].items)]
    rule, answer = _headline(main, prose, question) or _answer(main, prose, truth.unit)
    outcome = replace(check(answer.text), rule=rule) if answer else check(prose)
    if outcome.correct or (outcome.reason == "hedged" and len(main) <= _SHORT_REPLY):
        return outcome
    if any(map(states_truth, _rivals(main, answer))):
        return conclude("ambiguous", outcome.found)
    if outcome.reason == "ambiguous" and len(main) > 1 and not any(map(states_truth, parts)):
        ends_open = prose.rstrip()[-1:] in "+×*=" or re.search(r"\d ?[+×*] ?\d+\W*$", prose[-40:])
        return outcome if ends_open or not truth.value else conclude("absent")
    return outcome


def _headline(parts: list[Passage], prose: str, question: str) -> tuple[str, Passage] | None:
    """An amount of the reply's own that a colon then breaks down, as in 应付66元：起步价12元＋…"""
    head, colon, breakdown = parts[0].text.partition(":")
    amounts = _amounts(head)
    if not (colon and amounts and len(_amounts(breakdown)) > 1) or parts[0].is_working:
        return None
    amount = amounts[-1]
    clause = _CLAUSE_END.split(head)[-1]
    is_own = not any(each.quantity.restates(amount.quantity) for each in _amounts(question))
    goes_on = (
        len(parts) > 1 or _SUMS_UP.search(breakdown) or RETRACTION.search(plain_text(prose).text[len(head) :])
    )
    return (
        ("headline", Passage("", (clause,))) if amount.end == len(head) and is_own and not goes_on else None
    )


def _answer(parts: list[Passage], prose: str, unit: Unit | None) -> tuple[str, Passage | None]:
    """The rule that applies, and the passage that it picks. Without one, the whole reply is weighed."""
    first, last = parts[0], parts[-1]
    declared = next((each for each in reversed(parts) if each.declares), None)
    is_total = len(last.items) == 1 and bool(_TOTALS.search(last.text))
    opening = _opening_amount(first, prose, unit) if len(parts) > 1 and not declared else None
    if opening:
        # Its working follows, and may end in a part of it. Only another total, or a conclusion, contradicts it.
        closing = _CLAUSE_END.split(last.text.rstrip("。.!"))[-1]
        ends = _amounts(closing, unit)[-1:] if len(last.items) == 1 and _SUMS_UP.search(closing) else []
        agrees = all(each.quantity.restates(opening.quantity) for each in ends)
        return ("opening", first) if agrees else ("", None)
    if _amounts(last.conclusion) and not _AVERAGE.match(last.conclusion):
        return "conclusion", last
    if declared:
        is_summed_up = len(declared.items) > 1 and _TOTALS.search(last.text)
        return ("total", last) if is_summed_up else ("declared", declared)
    return ("total", last) if len(parts) > 1 and is_total else ("", None)


def _opening_amount(first: Passage, prose: str, unit: Unit | None) -> Mention | None:
    """The one amount of the first sentence, if that is short, calls it the total, or has it in bold."""
    plain, amounts = plain_text(prose), _amounts(first.text, unit)
    if (
        len(first.items) > 1
        or first.is_working
        or _AVERAGE.match(first.text)
        or RETRACTION.search(plain.text)
    ):
        return None
    if len(amounts) != 1:
        return None
    written = amounts[0].quantity.text
    is_bold = any(
        written.replace(" ", "") in plain.text[start:end].replace(" ", "") for start, end in plain.bold[:1]
    )
    is_bare = len(first.text) - len(written) <= _BARE_CHARS
    return amounts[0] if is_bold or is_bare or _TOTALS.search(first.text) else None


def _rivals(parts: list[Passage], answer: Passage | None) -> list[Passage]:
    """The passages that may hold the answer after all."""
    if answer is None:
        rivals = parts
    else:
        place = parts.index(answer) if answer in parts else 0
        opening = [parts[0]] if len(parts[0].items) == 1 and not parts[0].is_working else []
        earlier = [] if answer.declares else [*opening, *(each for each in parts[:place] if each.declares)]
        rivals = list(dict.fromkeys([*earlier, *parts[place:]]))
    return [] if len(rivals) == 1 and len(scan(rivals[0].text)) == 1 else rivals


def _amounts(text: str, unit: Unit | None = None) -> list[Mention]:
    """With a unit, not those that measure something else."""
    amounts = [each for each in scan(text) if each.kind == "amount"]
    return [each for each in amounts if not (unit and each.quantity.unit) or each.quantity.unit == unit]
