"""Which candidate a reply commits to. Nothing here knows which one is right.

Each clause that names a candidate asserts it, denies it, doubts it or only mentions it (see `stance`). A reply
gives its answer in one asserting clause, and its other assertions explain that one. The rules say which
clause is the answer. They are tried in order, and the first that applies decides.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from dialeval._scorers.checks.slots.stance import Claim, Stance

Rule = Literal["emphasis", "only", "change", "earliest", "conclusion", "opening", "hedge", "unclear"]

_HOLDING = (Stance.STATED, Stance.CURRENT, Stance.LATER, Stance.RECALLED)
_DROPPED = (Stance.REPLACED, Stance.DENIED)
_WAVERING = (Stance.DOUBTED, Stance.OFFERED)
_BY_POSITION = re.compile(r"前者|后者|[前后第][1-9][个人种]|\b(?:former|latter|(?:first|second|last) one)\b")
_ALL_OF_THEM = re.compile(
    r"都|之一|其中|可能|\b(?:both|all|any|either|one of|1 of|possib[a-z]+|could|might)\b"
)
_TAKEN_BACK = re.compile(
    r"(?:^|[,.。!…—哦啊])(?:不对|错了|说错了|才怪|wait|scratch that|no wait)(?=$|[,.。!…—])"
)
_ABOUT_SOMEONE = re.compile(r"[。.!]\s?(?:[你您他她]|(?:you|your friend|he|she|they)\b)[^。.!,]*\Z")
_MOVED_ON = re.compile(r"现在是|[改换][成为到了]|\b(?:is now|now it|(?:changed|moved|switched)(?: it)? to)\b")
_UNDONE = re.compile(
    r"[改换]回|恢复|撤[回销]|不改|没改|维持|保持|不换|反悔|算了|照旧|还是?按|当.{0,2}没说"
    r"|(?:取消|放弃|收回)了?[这那该]?[次个]?(?:修改|更改|改动|变更)"
    r"|\b(?:back|revert[a-z]*|undid|undo(?:ne)?|withdr[a-z]+|kept|keep|never mind|for a (?:bit|while|moment)|briefly"
    r"|(?:forg[eo]t|ignor|disregard|cancel|scrap|dropp?|revers)[a-z]* (?:about )?(?:that|the change))\b"
)
_ANY_CHANGE = re.compile(
    r"(?<![没未不])(?<!没有)[改换变]|调整|取消|现在|目前|最[终后新]|→"
    r"|(?<!n't )(?<!not )\b(?:chang|switch|mov|updat|cancel|reschedul|correct|now\b|current|final)"
)


@dataclass(frozen=True)
class Commitment:
    rule: Rule
    claim: Claim | None = None  # The answer. None if the reply hedges, or no rule applies.


def commitment(text: str, claims: Sequence[Claim], *, asks_earlier: bool) -> Commitment:
    taken_back = max((mark.end() for mark in _TAKEN_BACK.finditer(text)), default=0)
    claims = [claim for claim in claims if claim.start >= taken_back]
    if not claims:
        return Commitment("unclear")
    if not asks_earlier and not _ANY_CHANGE.search(text):
        claims = [_still_holding(claim) for claim in claims]
    if _hedges(text, claims):
        return Commitment("hedge")
    found = _earliest(claims) if asks_earlier else _current(text, claims)
    return found if found.claim and not _is_undermined(text, found, claims) else Commitment("unclear")


def _current(text: str, claims: Sequence[Claim]) -> Commitment:
    asserted = _asserted(claims)
    if not asserted:
        return Commitment("unclear")
    is_undone = bool(_UNDONE.search(text))
    if len(claims) == 1 and claims[0].stance is Stance.RECALLED and _MOVED_ON.search(text):
        return Commitment("unclear")  # 之前是上海，现在是深圳 changes to something that is no candidate.
    # A change that was undone is history, so the reply may have answered with what it calls the first choice.
    if is_undone and claims[0].stance is Stance.FORMER and asserted[-1].candidate != claims[0].candidate:
        asserted = [claim for claim in asserted if claim.bold]
    found: list[tuple[Rule, Claim | None]] = [
        ("emphasis", _emphasised(claims, asserted)),
        ("only", asserted[0] if _are_one(asserted) else None),
        ("conclusion", _concluded(asserted)),
        ("change", _changed_to(asserted, is_undone)),
        ("opening", _opening(asserted, is_undone)),
    ]
    return next((Commitment(rule, claim) for rule, claim in found if claim), Commitment("unclear"))


def _earliest(claims: Sequence[Claim]) -> Commitment:
    """For a question about what was said before a change."""
    told = [claim for claim in claims if claim.stance in (Stance.STATED, Stance.RECALLED, Stance.FORMER)]
    past = [claim for claim in told if claim.stance is Stance.FORMER]
    if past:
        opens_with_another = told[0] is claims[0] and told[0].candidate != past[0].candidate
        return Commitment("earliest", past[0] if _are_one(past) and not opens_with_another else None)
    if bold := _emphasised(claims, told):
        return Commitment("emphasis", bold)
    if told := [claim for claim in told if not claim.bracketed] or told:
        return Commitment("only", told[0]) if _are_one(told) else Commitment("opening", _opening(told, False))
    return Commitment("earliest", next((claim for claim in claims if claim.stance is Stance.REPLACED), None))


def _asserted(claims: Sequence[Claim]) -> list[Claim]:
    """The assertions that still stand when the reply ends. Those in brackets count only if there are no others."""
    dropped = {claim.candidate: claim.start for claim in claims if claim.stance in _DROPPED}
    held = [
        claim
        for claim in claims
        if claim.stance in _HOLDING and claim.start > dropped.get(claim.candidate, -1)
    ]
    return [claim for claim in held if not claim.bracketed] or held


def _emphasised(claims: Sequence[Claim], asserted: Sequence[Claim]) -> Claim | None:
    """The one candidate in bold, unless its own sentence goes on to change it."""
    bold = [claim for claim in claims if claim.bold]
    chosen = next((claim for claim in asserted if claim.bold), None)
    if chosen is None or not _are_one(bold):
        return None
    is_changed = any(
        claim.stance is Stance.CURRENT
        and (claim.sentence == chosen.sentence or chosen.stance is Stance.RECALLED)
        for claim in _others_after(chosen, asserted)
    )
    return None if is_changed else chosen


def _concluded(asserted: Sequence[Claim]) -> Claim | None:
    """What follows 所以, if the reply neither asserts another after it nor opened with another bare answer."""
    last = next((claim for claim in reversed(asserted) if claim.concludes), None)
    if last is None or any(not claim.is_subject for claim in _others_after(last, asserted)):
        return None
    return None if asserted[0].opens and asserted[0].candidate != last.candidate else last


def _changed_to(asserted: Sequence[Claim], is_undone: bool) -> Claim | None:
    """The last that something was changed to. A change told after the answer's own sentence may be history."""
    last = next((claim for claim in reversed(asserted) if claim.stance is Stance.CURRENT), None)
    if last is None:
        return None
    first, closing = asserted[0], asserted[-1]
    if is_undone and closing.candidate == first.candidate and not closing.is_subject:
        return closing
    is_answered = first.stance is Stance.STATED and (
        first.alone or is_undone or first.sentence < last.sentence
    )
    rivals = [claim for claim in _others_after(last, asserted) if claim.stance is not Stance.RECALLED]
    return None if rivals or (is_answered and first.candidate != last.candidate) else last


def _opening(asserted: Sequence[Claim], is_undone: bool) -> Claim | None:
    """The first assertion, if all the others explain: they say something of their candidate, or come later."""
    if (
        not asserted
        or (first := asserted[0]).stance not in (Stance.STATED, Stance.CURRENT)
        or first.is_subject
    ):
        return None
    for claim in _others_after(first, asserted):
        is_later = claim.sentence > first.sentence
        if claim.stance is Stance.CURRENT:
            explains = is_later and is_undone
        elif claim.alone and not first.opens:
            explains = False
        else:
            explains = (
                claim.is_subject or claim.stance is Stance.RECALLED or (is_later and first.gives_no_reason)
            )
        if not explains or claim.concludes or (claim.advises and not claim.is_subject):
            return None
    return first


def _hedges(text: str, claims: Sequence[Claim]) -> bool:
    if _are_one(claims):
        return False
    if all(claim.alone and claim.stance is Stance.STATED and not claim.bracketed for claim in claims):
        return not any(claim.bold for claim in claims) or all(claim.bold for claim in claims)
    if _asserted(claims) or _BY_POSITION.search(text):
        return False
    is_bare_list = all(claim.stance is Stance.LISTED for claim in claims) and bool(
        _ALL_OF_THEM.search(text) or len(text) < 12 * len(claims)
    )
    return is_bare_list or len({claim.candidate for claim in claims if claim.stance in _WAVERING}) > 1


def _is_undermined(text: str, found: Commitment, claims: Sequence[Claim]) -> bool:
    """Whether the reply also denies its answer, doubts it in favour of another, or may point to another."""
    assert found.claim
    own = [claim for claim in claims if claim.candidate == found.claim.candidate]
    others = [claim for claim in claims if claim.candidate != found.claim.candidate]
    if any(claim.stance is Stance.DENIED for claim in own):
        return True
    if any(claim.stance is Stance.DENIED and claim.sentence == found.claim.sentence for claim in others):
        # After "A, not B", a guess about a person tells how they came to B.
        others = [claim for claim in others if not _ABOUT_SOMEONE.search(text, 0, claim.start)]
    if found.rule == "emphasis" or (found.claim.opens and claims[-1].stance not in _WAVERING):
        return False
    is_withdrawn = claims[-1] in own and claims[-1].stance in _WAVERING and bool(others)
    is_pointed_to = bool(others and _BY_POSITION.search(text))
    return (
        is_withdrawn
        or is_pointed_to
        or any(claim.stance in (Stance.DOUBTED, Stance.UNCLEAR) for claim in others)
    )


def _still_holding(claim: Claim) -> Claim:
    """With no word of a change, 您最开始约的是周四 gives the answer."""
    is_reminder = claim.stance is Stance.FORMER and not claim.is_subject
    return replace(claim, stance=Stance.RECALLED) if is_reminder else claim


def _others_after(chosen: Claim, claims: Sequence[Claim]) -> list[Claim]:
    return [claim for claim in claims if claim.start > chosen.start and claim.candidate != chosen.candidate]


def _are_one(claims: Sequence[Claim]) -> bool:
    return len({claim.candidate for claim in claims}) == 1
