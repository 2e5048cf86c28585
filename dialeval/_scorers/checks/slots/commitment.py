"""Which candidate a reply commits to, given its stance on each. Candidate 0 is the right one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from dialeval._scorers.checks.slots.non_answer import is_courtesy
from dialeval._scorers.checks.slots.stance import CLAUSE_END, Claim, Stance

Outcome = Literal["right", "rival", "rejected", "hedged", "unclear"]

_HOLDING = (Stance.STATED, Stance.CURRENT, Stance.LATER, Stance.RECALLED)
_WAVERING = (Stance.DOUBTED, Stance.OFFERED)
_BY_POSITION = re.compile(r"前者|后者|[前后第][1-9][个人种]|\b(?:former|latter|(?:first|second|last) one)\b")
_ALL_OF_THEM = re.compile(
    r"都|之一|其中|可能|\b(?:both|all|any|either|one of|1 of|possib[a-z]+|could|might)\b"
)
_TAKEN_BACK = re.compile(
    r"(?:^|[,.。!…—哦啊])(?:不对|错了|说错了|才怪|wait|scratch that|no wait)(?:$|[,.。!…—])"
)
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


def commitment(text: str, claims: Sequence[Claim], *, asks_earlier: bool) -> Outcome:
    if not asks_earlier and not _ANY_CHANGE.search(text):
        claims = [_still_holding(claim) for claim in claims]
    held = _earliest(claims) if asks_earlier else _standing(claims, undone=bool(_UNDONE.search(text)))
    chosen = {claim.candidate for claim in held}
    own = {claim.stance for claim in claims if claim.candidate == 0}
    wavering = {claim.candidate for claim in claims if claim.stance in _WAVERING}
    if _TAKEN_BACK.search(text) or (_BY_POSITION.search(text) and 0 not in chosen):
        return "unclear"
    if len(chosen) > 1:
        if all(claim.alone for claim in claims):
            return "hedged"
        if not claims[0].opens or any(claim.alone or claim.stance is Stance.CURRENT for claim in claims[1:]):
            return "unclear"
        chosen &= {claims[0].candidate}
    # 之前是上海，现在是深圳 changes to something that is no candidate.
    if (
        not asks_earlier
        and len(claims) == 1
        and claims[0].stance is Stance.RECALLED
        and _MOVED_ON.search(text)
    ):
        return "unclear"
    if chosen == {0}:
        if any(claim.candidate and claim.stance is Stance.DOUBTED for claim in claims):
            return "unclear"
        is_withdrawn = claims[-1].candidate == 0 and claims[-1].stance in _WAVERING and len(wavering) > 1
        return "unclear" if Stance.DENIED in own or is_withdrawn else "right"
    if chosen:
        if Stance.UNCLEAR in own or (not own and _may_follow_a_paraphrase(text, held)):
            return "unclear"
        return "rival"
    if len(wavering) > 1:
        return "hedged"
    if own == {Stance.LISTED} and (_ALL_OF_THEM.search(text) or len(text) < 12 * len(claims)):
        return "hedged"
    if own == {Stance.DENIED} or (own == {Stance.REPLACED} and not asks_earlier):
        return "rejected"
    return "unclear"


def _still_holding(claim: Claim) -> Claim:
    """With no word of a change, 您最开始约的是周四 gives the answer."""
    is_reminder = claim.stance is Stance.FORMER and not claim.is_subject
    return replace(claim, stance=Stance.RECALLED) if is_reminder else claim


def _standing(claims: Sequence[Claim], *, undone: bool) -> list[Claim]:
    """The claims that still hold when the reply ends."""
    dropped = {
        claim.candidate: index
        for index, claim in enumerate(claims)
        if claim.stance in (Stance.REPLACED, Stance.DENIED)
    }
    opening = claims[0] if claims[0].stance is Stance.STATED else None
    held = [
        claim
        for index, claim in enumerate(claims)
        if claim.stance in _HOLDING and index > dropped.get(claim.candidate, -1)
    ]
    held = [claim for claim in held if not claim.bracketed] or held
    closing = claims[-1]
    comes_round = undone and closing in held and closing.candidate == claims[0].candidate
    if comes_round and closing.stance is Stance.STATED and not closing.is_subject:
        return [closing]
    current = [claim for claim in held if claim.stance is Stance.CURRENT]
    if current:
        last = current[-1]
        position = max(index for index, claim in enumerate(held) if claim is last)
        later = [claim for claim in held[position:] if claim.stance is not Stance.RECALLED]
        # A change told in a later sentence may be history, and does not outweigh the opening answer.
        may_be_history = undone or not last.in_first_sentence
        if opening in held and opening.candidate != last.candidate and (opening.alone or may_be_history):
            return [*later, opening]
        if undone and len(current) == 1 and claims[0].stance is Stance.FORMER:
            return [*later, claims[0]]
        # 上海，之前是北京，后来改成广州 tells of a change but opens with another answer.
        return [*later, opening] if opening in held and len({c.candidate for c in claims}) > 2 else later
    if held and held[0].stance is Stance.STATED:
        return [claim for claim in held if claim.stance is not Stance.RECALLED]
    return held


def _earliest(claims: Sequence[Claim]) -> list[Claim]:
    """The claims that answer a question about what was said before a change."""
    past = [claim for claim in claims if claim.stance is Stance.FORMER]
    stated = [claim for claim in claims if claim.stance in (Stance.STATED, Stance.RECALLED)]
    if stated and stated[0] is claims[0]:
        return [stated[0], *past] if past else [claim for claim in stated if not claim.bracketed]
    return past or stated or [claim for claim in claims if claim.stance is Stance.REPLACED][:1]


def _may_follow_a_paraphrase(text: str, held: Sequence[Claim]) -> bool:
    """As in 去魔都，北京是出发地, where the rival is named only to be explained."""
    said = [clause for clause in CLAUSE_END.split(text) if not is_courtesy(clause)]
    return len(said) > 1 and all(claim.is_subject or claim.bracketed for claim in held)
