"""Reads a set or a ranking of names from prose whose working names other rows too."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from dialeval._scorers.checks.knowledge.passages import Passage, passages
from dialeval._scorers.numbers.markup import plain_text
from evalbase.text import folded

# Words that exclude a row. A plain negation is not one: a condition may be "not phone" or "不超过30".
_REJECTS = re.compile(
    r"不符|不满足|未满足|不达标|未达标|排除|剔除|淘汰|落选|去掉|除外|不算|不计入|不在|未入|没有?入|未进|没进|未能|不入|不包[括含]"
    r"|[✗✘❌]|\| ?[否×] ?(?=\|)|\| ?no ?(?=\|)|虽然?|但|可惜"
    r"|\b(?:exclud|eliminat|fail|miss(?:es|ed)|dropped|rul(?:ed|es?) out|left out|(?:is|are) out|although|but\b)"
    r"|(?:\bnot|n't) (?:qualif|meet|match|make|count|includ|satisf|eligible)",
    re.I,
)
_DENIES_NEXT = re.compile(r"(?:不是|而非|并非|除了|\bnot|\bexcept|rather than|instead of) ?$", re.I)
_HEDGES = re.compile(
    r"可能|也许|或许|说不定|不确定|不好说|\b(?:maybe|perhaps|might|could be|possibly|not sure)", re.I
)
_CHOICE = re.compile(r"\W{0,3}(?:或者?是?|还是|or)\W{0,3}", re.I)
_COMPARES = re.compile(
    r"[<>]|高于|低于|之[前后]|最[高低]|\b(?:than|behind|ahead|after|before|last|lowest|highest)\b", re.I
)
_AMENDS = re.compile(
    r"也(?:符合|满足|算|是|在)|再加上|漏了|没有(?:任何)?(?:符合|满足)|[它他她]们.{0,8}不(?:符合|满足)"
    r"|\balso (?:qualif|meet|match)|\bnone of (?:them|these)",
    re.I,
)
# These may state a condition that is met, so they exclude no row and only withhold a pass.
_FALLS_SHORT = re.compile(
    r"(?:没有?|未)(?:能|超|达|到|过|满|高于)|达不到|不够|不足|不合|不行|超标|超[了出]|太[高低少多贵]|偏[高低]|差一?点"
    r"|\b(?:f[ae]lls? short|too (?:low|high|few|many|old|new|small|large)|(?:does|did) ?n[o']t)\b"
)
_ONLY = re.compile(r"只有(?!\d)|仅有(?!\d)|唯一|\bonly\b(?! \W?\d)", re.I)
_REMARK_END = re.compile(r"[。;\n]|\.(?!\d)|其[余他它]|\b(?:others?|rest)\b")
_PLACES = re.compile(r"第[一二三四五\d]|最[高低]|其次|\b(?:first|second|third|last)\b", re.I)
_EXTRAS = re.compile(r"参考|备选|候补|reference|runner", re.I)
_BRACKETS = re.compile(r"\([^()]{0,200}\)")
_CLAUSE_END = re.compile(r"[;。]|[，,] ?(?=而|但|至于|其[余他]|另外|while|whereas|but)")
_REACH = 300  # how far from a comma names are sought, which keeps the time linear
_RUNS_ON = re.compile(r"[，,]")


@dataclass(frozen=True)
class NameCheck:
    correct: bool | None
    names: tuple[str, ...]
    rule: str


@dataclass(frozen=True)
class Listing:
    names: tuple[str, ...]
    rule: str
    is_firm: bool  # Whether other names than the right ones are enough for a failure.


@dataclass(frozen=True)
class _Claim:
    passage: Passage
    names: tuple[str, ...]
    rejected: tuple[str, ...]
    hedged: bool
    concludes: bool
    affirmed: str  # the clauses that reject nothing


class NameReader:
    """`candidates` holds the spellings of each name, of which the first stands for it."""

    def __init__(self, candidates: Sequence[Sequence[str]]) -> None:
        self._names = {folded(each): spellings[0] for spellings in candidates for each in spellings}
        longest_first = sorted(self._names, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_whole_word, longest_first)))

    def listed(self, prose: str) -> Listing:
        """The names that the reply gives as its answer, chosen without knowing the right ones."""
        parts = passages(prose)
        claims = [claim for part in parts if (claim := self._claim(part)).names]
        main = [each for each in claims if not each.passage.is_aside] or claims
        if not main:
            return Listing((), "no_answer", is_firm=False)
        plain = plain_text(prose)
        bold = self._mentions("\n".join(plain.text[start:end] for start, end in plain.bold))
        answer, rule = self._singled_out(main, bold) or _answer(main, parts)
        if answer.hedged:
            return Listing(answer.names, "hedge", is_firm=True)
        names, is_firm = answer.names, rule not in ("last", "remark")
        everyone = _distinct(name for each in main for name in each.names)
        has_own_sentences = len(everyone) == len(main) > 1 and all(len(each.names) == 1 for each in main)
        if has_own_sentences and (not is_firm or bold == everyone):
            is_plain = not any(
                _ONLY.search(each.affirmed) or _COMPARES.search(each.passage.text) for each in main
            )
            names, rule = everyone, "one_by_one" if is_plain else "unclear"
        later = parts[parts.index(answer.passage) + 1 :]
        if any(self._amends(part, names) for part in later) or self._may_exclude(prose, names):
            rule = "unclear"
        is_firm = is_firm or len(main) == 1
        is_mixed = rule not in ("emphasis", "list") and self._discusses(answer)
        return Listing(names, rule, is_firm=is_firm and not is_mixed and rule != "unclear")

    def read(self, prose: str, truth: Sequence[str], *, ordered: bool) -> NameCheck:
        found = self.listed(prose)
        is_right = list(found.names) == list(truth) if ordered else set(found.names) == set(truth)
        if is_right and found.rule != "hedge":
            return NameCheck(None if found.rule == "unclear" else True, found.names, found.rule)
        # Whichever passage was meant, a reply that lacks a right name is wrong.
        is_wrong = found.is_firm or not set(truth) <= set(self._mentions(prose))
        return NameCheck(False if is_wrong else None, found.names, found.rule)

    def _singled_out(self, claims: Sequence[_Claim], bold: tuple[str, ...]) -> tuple[_Claim, str] | None:
        """A passage whose names are the bold ones, or the one list, after which only other names are spoken of."""
        for claim in claims:
            if bold and set(bold) <= set(claim.names) and (len(bold) > 1 or claim is claims[0]):
                own = self._own_names(claim)
                is_last_word = not any(
                    (each.passage.declares or each.concludes)
                    and set(each.names) & set(own)
                    and each.names != own
                    for each in claims[claims.index(claim) + 1 :]
                )
                if own == bold and is_last_word:
                    return replace(claim, names=own), "emphasis"
        lists = [each for each in claims if len(each.passage.items) > 1]
        if len(lists) != 1 or any(each.passage.declares for each in claims if each is not lists[0]):
            return None
        place, own = claims.index(lists[0]), self._own_names(lists[0])
        is_narrowed = all(set(own) < set(each.names) for each in claims[:place])
        is_left_alone = not any(set(each.names + each.rejected) & set(own) for each in claims[place + 1 :])
        has_extras = _EXTRAS.search(lists[0].passage.text)
        is_plain = all(len(self._mentions(item)) <= 1 for item in lists[0].passage.items)
        return (
            (replace(lists[0], names=own), "list")
            if own and is_narrowed and is_left_alone and is_plain and not has_extras
            else None
        )

    def _own_names(self, claim: _Claim) -> tuple[str, ...]:
        """Without those that only lead in: a list's items, or what follows a word such as 因此."""
        passage = claim.passage
        text = "\n".join(passage.items) if len(passage.items) > 1 else passage.conclusion
        return tuple(name for name in self._mentions(text) if name in claim.names) or claim.names

    def _amends(self, passage: Passage, answer: Sequence[str]) -> bool:
        claim = self._claim(passage)
        if claim.hedged or set(claim.rejected) & set(answer):
            return True
        is_about_rejects = claim.rejected or re.search(
            r"其[他余]|如果|若|\b(?:other|if)\b", passage.text, re.I
        )
        return bool(_AMENDS.search(passage.text)) and not is_about_rejects

    def _may_exclude(self, prose: str, answer: Sequence[str]) -> bool:
        """Whether the last thing said of one of these names is that it falls short."""
        text = folded(prose)
        remarks = zip(self._pattern.findall(text), self._pattern.split(text)[1:], strict=True)
        last = {self._names[name]: _REMARK_END.split(remark, maxsplit=1)[0] for name, remark in remarks}
        return any(_FALLS_SHORT.search(last.get(name, "")) for name in answer)

    def _discusses(self, claim: _Claim) -> bool:
        """Whether a passage says more of its names than that they are the answer, so that it may be misread."""
        text = claim.affirmed
        hits = list(self._pattern.finditer(text))
        if len(hits) != len(claim.names):
            return True
        if len(claim.passage.items) > 1:
            return bool(_EXTRAS.search(claim.passage.text) or not (claim.passage.declares or claim.concludes))
        between = text[hits[0].start() : hits[-1].end()]
        if _PLACES.search(between) or (
            "," in between and "，" in claim.passage.text and re.search(r"\w", text[hits[-1].end() :])
        ):
            return True
        return any(len(re.sub(r"[\W\d]", "", text[a.end() : b.start()])) > 4 for a, b in pairwise(hits))

    def _claim(self, passage: Passage) -> _Claim:
        kept: list[str] = []
        rejected: list[str] = []
        affirmed: list[str] = []
        heading = passage.lead.rpartition("\n")[2]
        lists_rejects = bool(_REJECTS.search(heading)) and not re.search(
            r"后|剩|after|remain|leav", heading, re.I
        )
        is_list = len(passage.items) > 1
        for line in (passage.lead, *passage.items):
            for clause in [line] if is_list and len(self._mentions(line)) == 1 else self._clauses(line):
                is_out = lists_rejects or self._rejects(clause)
                bare = folded(_BRACKETS.sub("", clause))
                if not kept and not self._pattern.search(bare):
                    bare = folded(clause)
                if not is_out:
                    affirmed.append(bare)
                for hit in self._pattern.finditer(bare):
                    is_denied = is_out or _DENIES_NEXT.search(bare, max(0, hit.start() - 14), hit.start())
                    (rejected if is_denied else kept).append(self._names[hit[0]])
        text = folded(passage.text)
        gaps = self._pattern.split(text)[1:-1]
        hedged = bool(_HEDGES.search(text) and len(kept) > 1 and not passage.is_aside) or any(
            map(_CHOICE.fullmatch, gaps)
        )
        out = _distinct(rejected)
        return _Claim(
            passage,
            _distinct(name for name in kept if name not in out),
            out,
            hedged and bool(kept),
            bool(self._mentions(passage.conclusion)),
            ",".join(affirmed),
        )

    def _rejects(self, clause: str) -> bool:
        """A rejection counts after a name, or just before it: "排除电话渠道后剩下A" keeps A."""
        text = folded(_BRACKETS.sub(lambda aside: "" if self._mentions(aside[0]) else aside[0], clause))
        text = text if self._pattern.search(text) else folded(clause)
        first = self._pattern.search(text)
        if first is None:
            return False
        before = re.split(r"[，,]|后|剩", text[: first.start()])[-1]
        return bool(
            _REJECTS.search(text, first.end()) or _REJECTS.search(re.sub(r"anything but", "", before))
        )

    def _clauses(self, line: str) -> Iterator[str]:
        """Splits where a comma starts on other names: "A和B符合，C不符合"."""
        masked = _BRACKETS.sub(lambda aside: "_" * len(aside[0]), line)
        start = 0
        for mark in re.finditer(r"[;。，,]", masked):
            following = _RUNS_ON.split(masked[mark.end() : mark.end() + _REACH], maxsplit=1)[0]
            turns = (
                mark[0] == "，"
                and self._mentions(following)
                and self._mentions(masked[max(start, mark.start() - _REACH) : mark.start()])
            )
            if turns or (
                _CLAUSE_END.match(masked, mark.start())
                and (mark[0] in ";。" or self._mentions(following) or "其" in following[:2])
            ):
                yield line[start : mark.start()]
                start = mark.end()
        yield line[start:]

    def _mentions(self, text: str) -> tuple[str, ...]:
        return _distinct(self._names[hit[0]] for hit in self._pattern.finditer(folded(text)))


def _answer(claims: Sequence[_Claim], parts: Sequence[Passage]) -> tuple[_Claim, str]:
    """The claim that is the reply's answer, and the rule that says so."""
    declared = [each for each in claims if each.passage.declares]
    last = claims[-1]
    if last.concludes and not (declared and set(last.names) < set(declared[-1].names)):
        # With one name, it may be a remark on the answer.
        return last, "conclusion" if len(last.names) > 1 else "last"
    if declared:
        return declared[-1], "declared"
    first = claims[0]
    place = parts.index(first.passage)
    opens = place <= 1 and not any(each.is_working for each in parts[: place + 1])
    explained = any(
        re.search(
            r"过程|如下|依据|理由|原因|明细|说明|here's how|working|because|details",
            each.lead or each.text,
            re.I,
        )
        for each in parts[place + 1 : place + 2]
    )
    is_summary = len(first.passage.items) == 1 < len(last.passage.items) and set(first.names) < set(
        last.names
    )
    if opens and (
        is_summary
        or first.concludes
        or explained
        or all(set(each.names) <= set(first.names) and len(each.names) == 1 for each in claims[1:])
    ):
        return first, "opening" if explained or not is_summary else "remark"
    is_enumerated = all(len(each.names) == 1 for each in claims)
    is_prose = all(len(each.passage.items) == 1 for each in claims) and not first.rejected
    if opens and is_prose and not is_enumerated and not any(_narrows(each, first) for each in claims[1:]):
        return first, "opening"
    concluded = [each for each in claims if each.concludes]
    if concluded and set(last.names) < set(concluded[-1].names) and len(last.names) == 1:
        return concluded[-1], "remark"  # A remark on one of the names follows the answer.
    return last, "last"


def _narrows(later: _Claim, first: _Claim) -> bool:
    """Whether a later passage may be a further step of the working, which chooses among the first's names."""
    shared = [name for name in later.names if name in first.names]
    return bool(shared) and tuple(shared) != first.names


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))


def _whole_word(spelling: str) -> str:
    starts, ends = (char.isascii() and char.isalnum() for char in (spelling[0], spelling[-1]))
    return ("(?<![a-z0-9])" if starts else "") + re.escape(spelling) + ("(?![a-z0-9])" if ends else "")
