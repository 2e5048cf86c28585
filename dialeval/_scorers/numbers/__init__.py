"""The numeric rule: find a reply's final answer and compare it with a reference number.

`markup` makes the text plain; `scanner` finds its quantities (with `numerals`, `units` and `labels`); `roles`
reads the words around each; `answer` picks one (with `evidence` and `question`); `comparison` judges it.
"""

import math
import re
from dataclasses import replace
from fractions import Fraction

from dialeval._scorers.numbers.answer import find_answer, offered
from dialeval._scorers.numbers.comparison import NumberCheck, Reason, compare, conclude, is_failure
from dialeval._scorers.numbers.markup import plain_text
from dialeval._scorers.numbers.question import read_question
from dialeval._scorers.numbers.roles import Candidate, Role
from dialeval._scorers.numbers.scanner import scan
from dialeval._scorers.numbers.units import Quantity

_LONGEST_QUESTION = 200_000
_MAX_REFERENCE_LENGTH = 200
_LONGEST_FOUND = 120
_BEFORE_REFERENCE = re.compile(
    r"\s*(?:大?约为?|大概|[≈~]|about|around|approximately|approx\.?|roughly)? ?\+?", re.I
)
_AFTER_REFERENCE = re.compile(r" ?(?:左右|整|(?<=\d )[a-z]{2,20}s)?[。.]?\s*")


def parse_reference(text: str) -> Quantity | None:
    """The quantity that `text` states, or None unless all of it is one number with an optional unit."""
    if len(text) > _MAX_REFERENCE_LENGTH:
        return None
    plain = plain_text(text).text
    mentions = scan(plain)
    if len(mentions) != 1 or mentions[0].kind not in ("amount", "article"):
        return None
    only = mentions[0]
    is_whole = _BEFORE_REFERENCE.fullmatch(plain, 0, only.start) and _AFTER_REFERENCE.fullmatch(
        plain, only.end
    )
    return only.quantity if is_whole else None


def check_number(
    reply: str, reference: Quantity, *, question: str = "", tolerance: float | None = None
) -> NumberCheck:
    """Compare the final, single answer of `reply`, which holds no reasoning text, with `reference`.

    `question` tells which numbers were given and which unit is wanted. `tolerance` is absolute, in the
    reference's unit (元 for "1.2万元", points for "60%"); without it the reply must round to the precision
    that the reference states. Raises ValueError for a tolerance that is negative or not finite.
    """
    if tolerance is not None and not 0 <= tolerance < math.inf:
        raise ValueError(f"tolerance must be a finite number, 0 or more, not {tolerance}")
    margin = None if tolerance is None else Fraction(str(tolerance))
    plain = plain_text(reply)
    asked = read_question(question[-_LONGEST_QUESTION:])
    if asked.text and plain.text == asked.text:
        return conclude("ambiguous")  # an echo: its numbers are the question's
    reading, candidates, text = find_answer(plain, asked, reference.unit)

    def judge(candidate: Candidate) -> Reason:
        if candidate.mention.kind in ("oversized", "vague"):
            return "wrong_value"
        return compare(candidate.mention.quantity, candidate.direction, reference, asked, margin)

    answer = reading.answer
    if answer is None:
        amounts = [each for each in candidates if each.mention.kind not in ("label", "article")]
        if not amounts:
            return conclude("no_number")
        # Whichever number was meant, it is wrong. Zero is exempt: it is often said in words (免费, "none").
        # So is a reply that ends in an expression, such as 3×6, whose value nothing here works out.
        may_be_unread = reference.value == 0 or (Role.OPERAND in amounts[-1].roles and not reading.unfinished)
        if not may_be_unread and all(is_failure(judge(each)) for each in offered(candidates)):
            return conclude("absent")
        return conclude("ambiguous")

    if answer.alternatives:
        start = min(each.start for each in answer.alternatives)
        return conclude("hedged", text[start : answer.alternatives[-1].end][:_LONGEST_FOUND])
    found = answer.mention.quantity.text
    if answer.mention.kind == "vague":
        return conclude("hedged", found)
    reason = judge(answer)
    if reason == "match" and answer.roles & {Role.BOUND, Role.LIMIT} and not asked.wants_limit:
        return conclude("imprecise", found)
    if is_failure(reason) and not reading.declared and _may_be_misread(reference, candidates, text):
        return conclude("ambiguous", found)
    if is_failure(reason) and any(
        judge(each) == "match" and not each.alternatives for each in reading.runners_up
    ):
        return conclude("ambiguous", found)  # a close runner-up is right
    return replace(conclude(reason, found), rule="declared" if reading.declared else "evidence")


def _may_be_misread(reference: Quantity, candidates: list[Candidate], text: str) -> bool:
    """Whether the reference may be there in a form that never competes: a year, an id, zero in words."""
    if reference.value == 0:
        return (
            re.search(r"免|没有|无需|不[用需收]|\b(?:free|no|none|nothing)\b", text, re.I | re.A) is not None
        )
    return reference.value >= 1000 and any(
        each.mention.kind == "label" and each.mention.quantity.value == reference.value for each in candidates
    )
