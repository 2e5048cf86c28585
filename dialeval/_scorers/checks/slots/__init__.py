"""Checks of an answer that is one of a few named things.

`spelling` gives the reply one written form, `mentions` finds the candidates in it, `stance` reads the words
around each, and `commitment` weighs them. `non_answer` handles a reply that names none.
"""

from __future__ import annotations

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, model_validator

from dialeval._scorers.checks.base import Attempt, Check
from dialeval._scorers.checks.slots.commitment import Commitment, commitment
from dialeval._scorers.checks.slots.mentions import Candidates, NameSpan
from dialeval._scorers.checks.slots.non_answer import (
    answers_otherwise,
    is_courtesy,
    is_non_answer,
    only_suggests,
)
from dialeval._scorers.checks.slots.spelling import plain
from dialeval._scorers.checks.slots.stance import CLAUSE_END, Claim, Stance, claims
from dialeval._scorers.result import Finding
from evalbase.config.validation import Listed, Text, fault_at

_UNFINISHED = re.compile(r"[\w ]{12,}")
_LINK_QUERY = re.compile(r"(https?://[!->@-~]{1,500})\?\w{1,30}=[^\s，。；！？、）)]*")
_UNCLEAR = Finding(score=None, detail="unclear stance")


def _legible(spelling: str) -> str:
    if not plain(spelling).strip():
        raise ValueError("is empty")
    return spelling.strip()


def _whole(word: str) -> str:
    return rf"(?<![a-z]){re.escape(word)}s?(?![a-z])" if word.isascii() else re.escape(word)


Spelling = Annotated[Text, Field(max_length=200), AfterValidator(_legible)]
Terms = Annotated[tuple[Spelling, ...], Listed, Field(max_length=100)]
Spellings = Annotated[Terms, Field(min_length=1)]


class Slot(Check):
    failure = ("Wrong, hedged or missing answer", "答案不对、含糊或未给出")
    reads_prose = True

    kind: str = "slot"
    value: Spellings
    rivals: Annotated[tuple[Spellings, ...], Listed, Field(max_length=100)] = ()
    others: Terms = ()  # Words that show a clause to be about someone or something else.
    asks: Literal["current", "earlier"] = "current"

    @model_validator(mode="after")
    def _distinct(self) -> Slot:
        right, *wrong = Candidates([self.value, *self.rivals]).forms
        for index, forms in enumerate(wrong):
            if set(forms) & set(right):
                raise fault_at(f"rivals[{index}]", "is also a spelling of the value")
        return self

    def verify(self, attempt: Attempt) -> Finding:
        return self.read(attempt.reply, attempt.case.prompt)

    def read(self, reply: str, question: str = "") -> Finding:
        candidates = Candidates([self.value, *self.rivals])
        reply = self._without_queries(reply)
        text = candidates.read(reply)
        mentions = candidates.mentions(text)
        if not mentions:
            if is_non_answer(text, candidates.forms[0]):
                return Finding(score=0, detail="gives no answer", rule="no_answer")
            return Finding(score=None, detail="names no candidate")
        others = "|".join(_whole(candidates.read(word)) for word in self.others)
        bold = candidates.bold(reply)

        def claims_of(named: list[NameSpan]) -> list[Claim]:
            in_order = sorted(named, key=lambda mention: mention.start)
            return list(claims(text, in_order, re.compile(others) if others else None, bold))

        made, asks_earlier = claims_of(mentions), self.asks == "earlier"
        found = commitment(text, made, asks_earlier=asks_earlier)
        if found.claim is None:
            return self._without_commitment(found, made)
        answer = found.claim
        if len(made) == 1 and (
            only_suggests(text, answer.start) or answers_otherwise(text, question, answer.start, answer.end)
        ):
            return Finding(score=0, detail="gives no answer", rule="in_passing")
        if answer.candidate:
            if all(claim.candidate for claim in made) and _may_follow_a_paraphrase(text, made):
                return _UNCLEAR
            return self._failing("commits to another candidate", found.rule)
        # The case does not say that other values of the kind are wrong, so they can only withhold a pass.
        if strays := _contenders(candidates, text, mentions, question):
            again = commitment(text, claims_of([*mentions, *strays]), asks_earlier=asks_earlier).claim
            if again is None or again.candidate:
                return _UNCLEAR
        if _trails_off(candidates, text, mentions, question):
            return _UNCLEAR
        return Finding(score=1, detail=self.value[0], rule=found.rule)

    def _without_commitment(self, found: Commitment, made: list[Claim]) -> Finding:
        if found.rule == "hedge":
            return self._failing("hedges between candidates", found.rule)
        own = {claim.stance for claim in made if claim.candidate == 0}
        if own == {Stance.DENIED} or (own == {Stance.REPLACED} and self.asks == "current"):
            return self._failing("rejects the right answer", "denial")
        return _UNCLEAR

    def _failing(self, fault: str, rule: str) -> Finding:
        return Finding(score=0, detail=f"{fault}; expected {self.value[0]}", rule=rule)

    def _without_queries(self, reply: str) -> str:
        """A link to a search for the answer states no answer, unless the answer is such a link."""
        return reply if any("?" in spelling for spelling in self.value) else _LINK_QUERY.sub(r"\1", reply)


def _contenders(candidates: Candidates, text: str, mentions: list[NameSpan], question: str) -> list[NameSpan]:
    """Unlisted values that may be the real answer: 周六发出，周日送到 names 周六 only in passing."""
    strays = candidates.unlisted(text)
    if not strays:
        return []
    last = max(mention.end for mention in mentions if mention.candidate == 0)
    asked = candidates.read(question)
    given = {asked[each.start : each.end] for each in candidates.unlisted(asked)}
    # Earlier values are only working if they are amounts, were given, or lead to a closing answer.
    closes = not re.search(r"\w", text[last:])
    return [
        each
        for each in strays
        if each.start >= last
        or not (closes or text[each.start : each.end] in given or _is_amount(text, each))
    ]


def _may_follow_a_paraphrase(text: str, made: list[Claim]) -> bool:
    """As in 去魔都，北京是出发地, where the rival is named only to be explained."""
    said = [clause for clause in CLAUSE_END.split(text) if not is_courtesy(clause)]
    return len(said) > 1 and all((claim.is_subject or claim.bracketed) and not claim.bold for claim in made)


def _trails_off(candidates: Candidates, text: str, mentions: list[NameSpan], question: str) -> bool:
    """A reply that opens with a name from the question and never ends its clause has not said what of it."""
    opens = len(mentions) == 1 and mentions[0].start == 0
    if not (opens and _UNFINISHED.fullmatch(text[mentions[0].end :].rstrip())):
        return False
    return any(mention.candidate == 0 for mention in candidates.mentions(candidates.read(question)))


def _is_amount(text: str, mention: NameSpan) -> bool:
    return not re.search(r"day|[号:]", text[mention.start : mention.end])
