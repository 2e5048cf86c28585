"""What a reply does with each candidate that it names, read from the words around the name."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from dialeval._scorers.checks.slots.mentions import NameSpan

# How far from a name its cues are looked for. The bound keeps the work linear.
_REACH = 70
_LONGEST_LIST = 100


class Stance(Enum):
    STATED = auto()
    CURRENT = auto()  # 现在是X, changed to X
    LATER = auto()  # 后来聊到X: it need not replace anything
    RECALLED = auto()  # 您之前说的是X: it may still hold
    FORMER = auto()  # 原来是X
    REPLACED = auto()  # 从X改, X已取消
    DENIED = auto()
    DOUBTED = auto()  # 可能是X, X吗
    ASIDE = auto()  # in a condition, in a comparison, or said of something else
    OFFERED = auto()  # X或Y
    LISTED = auto()  # X和Y
    UNCLEAR = auto()


@dataclass(frozen=True)
class Claim:
    candidate: int
    stance: Stance
    start: int
    end: int
    sentence: int
    bold: bool
    bracketed: bool
    alone: bool  # The name is all that its clause holds.
    opens: bool  # The name is the reply's whole first sentence, but for words such as 还是.
    is_subject: bool  # The clause goes on to say something about it.
    concludes: bool  # Its clause starts with a word such as 所以.
    advises: bool  # Its clause says what the user should do.
    gives_no_reason: bool  # Its clause does not start with a word such as 因为.


_Group = tuple[list[NameSpan], Stance | None]


def _cue(chinese: str, english: str, then: str = "") -> re.Pattern[str]:
    return re.compile(rf"(?:{chinese}|(?<![a-z])(?:{english})(?![a-z])){then}")


CLAUSE_END = re.compile(r"[,;!?。\n()—…]|(?<!\d)\.|\.(?!\d)")
_SENTENCE_END = re.compile(r"[!?。\n]|(?<!\d)\.|\.(?!\d)|\Z")
_LEAD_IN = re.compile(r"(?:(?:还|仍然?|就|答案)?是|答案:|still |it(?:'s| is) (?:still )?|the answer is )?")
_BEFORE_A_SUBJECT = re.compile(r"(?:而|但|至于|你|您|因为|既然|the|and|but|while|since|your|dr| )*")
_CONCLUDES = _cue("所以|因此|那就|也就是|综上|答案|结论", "so|therefore|thus|the answer")
_ADVISES = _cue("应该?|请|需要找|建议", "should|please|need to|you'll want")
_REASON = _cue("因为|由于|既然|虽然", "because|since|although")
_TURN = _cue("而是|但是?|不过|可是", "but|however|whereas|while")
_OR = re.compile(
    r".{0,6}?(?:或者?是?|还是|要么|也有?可能|也许|/|(?<![a-z])or(?![a-z]))(?:可能|也许|是|在"
    r"|去| ?(?:maybe|perhaps|possibly|the|an?|on|at|in|to))* ?"
)
_AND = re.compile(r"(?:[、,和与跟及]|以及|还有|,? ?(?:and|nor)(?: the| an?)? ?)")
_SAME_THING = re.compile(r"[ (]?")
_ARROW = re.compile(r".{0,3}?(?:→|->|=>|➡)")
_LITTLE = (
    r"(?: ?(?:be|been|the|an?|on|at|in|to|for|your|going|from|use"
    r"|using|put|next|this|want|need|book|booked|actually|dr|mrs?|ms)(?![a-z]))* ?$"
)

_NEGATED = _cue(
    "(?:(?<!是)不是|并非|而非|不再|不在|不去|不要|不用|不选|不按|不算|不能|不会|不应该?|不该"
    "|不可能|不指|没有?|别|无需|排除|不含|不包括|(?<![除是])非|(?<![要对])不)"
    "(?:[是在去要用选按指说到寄送订定买的了您你那个再给为填写成下这本]|改[成为到]|换[成到]|原来|原先|之前|最初|原定){0,6}",
    "not|[a-z]{2,6}n't|never|no longer|neither|no|(?:rather than|instead of"
    "|as opposed to|in place of)(?: the (?:original|earlier))?"
    "|(?:apolog[a-z]+|sorry) for (?:saying|telling you|answering)"
    "|(?:not|[a-z]{2,6}n't) (?:change|switch|move|refer|mean)[a-z]{0,4}",
    _LITTLE,
)
_SOME_NEGATION = _cue("不是|并非|没有|不能|无法|不认为|不觉得|不一定|未必", "not|[a-z]{2,6}n't|cannot|never")
_DENIED_AFTER = re.compile(
    r"[的这那个是也就并则]{0,3}(?:不对|不是(?!吗)|不行|不算|不正确|错的|错误|有误|说错|口误)"
    r"| ?(?:is|was|would be)(?: (?:wrong|incorrect|a mistake|not (?:right"
    r"|correct|it|the|your))|n't (?:right|correct|it|the|your))"
)
_DROPPED = _cue(
    "(?:取消|撤销|退掉|放弃|去掉|删除|替换|取代|代替)[了掉]?(?:原来|原先|之前|原定)?的?",
    "cancell?ed|dropped|removed|replac(?:es|ed|ing)(?: the (?:original|earlier))?",
    _LITTLE,
)
_DROPPED_AFTER = re.compile(
    r"(?:(?![不没未可能]).){0,7}?(?:(?:已经?|被)(?:为您|帮您)?(?:取消|作废"
    r"|退|撤|删|排除|放弃)|取消了|作废|不要了|不去了|退掉)"
    r"| ?(?:[a-z]+ )?(?:is|was|has been|have been|were) (?:cancell?ed|dropped|replaced|removed|ruled out)| ?no longer"
)
_CHANGE = "(?:更?改|更?换|调整?|变更?|挪|推迟|提前|延后|增加?|减少?|升级|修改|更正|更新)(?:签|期|约|寄|送)?"
_CHANGED = (
    "(?:chang|switch|mov|updat|correct|reschedul|swapp|shift|upgrad|increas|reduc|revis)(?:e|ed|es|ing)?"
)
_CHANGED_AFTER = re.compile(rf"[^,]{{0,5}}?{_CHANGE}了?(?:[成为到至]|过来)| ?(?:was |has been ){_CHANGED} to")
_FROM = re.compile(rf"(?:{_CHANGED}|up|down)(?![a-z]).{{0,40}}(?<![a-z])from(?: the original)?{_LITTLE}")
_CURRENT = _cue(
    f"{_CHANGE}了?[成为到至回去]|改[选用订寄送]|现在|目前|当前|最终|最后|最新|现为|现改|实际上?|其实",
    rf"{_CHANGED}(?: [a-z']+){{0,4}}? to|now|current(?:ly)?|final(?:ly)?|latest|settled on|in the end|back to|actually",
)
_FORMER = _cue(
    "原来|原先|原本|本来|原定|原计划|原[为是订]|最初|起初|最早|[一最刚]开始|起先|最先|首先|[第头][1一][次个样]|曾经?|旧|[改换]之?前",
    "original(?:ly)?|initial(?:ly)?|at first|first (?:said|chose|asked|gave|told|mentioned|picked|wanted|booked)"
    "|formerly|used to|old|started (?:with|out)",
)
_LATER = _cue("后来|之后|然后|随后|接着", "then|later|afterwards|followed by")
_RECALLED = _cue("之前|先前|此前|以前|前面|刚才", "earlier|previous(?:ly)?|before|was|were|had")
_FORMER_AFTER = re.compile(
    r"只?是[您你]?(?:原来|原先|最初|之前|一开始|最早|改之?前|旧)"
    r"| ?(?:(?:was|is) (?:just |only )?(?:your|the|what you) (?:original|initial"
    r"|earlier|previous|old|first)|at first|originally|initially)"
)
_CONDITION = _cue(
    "如果|假如|要是|如需|若|万一|比如|例如|除非", "if|unless|in case|should you|such as|for example"
)
_COMPARED = _cue("比|不同于|区别于|至于|除了", "than|unlike|as for|compared (?:to|with)", _LITTLE)
_CONTRAST = _cue("跟|和|与|不像|不同于|不是", "like|unlike|not|than|with")
_DOUBT = _cue(
    "(?<!不)可能|也许|或许|大概|说不定|好像|似乎|不确定|不清楚|不知道|记不清|是否|是不是|要么|我猜",
    "maybe|perhaps|possibly|might|(?:may|could) (?:be|have)|not sure|unsure|whether|either|guess",
)
_DOUBT_AFTER = re.compile(r".{0,4}?(?:也有?可能|都有?可能|也说不定)| ?is (?:also )?possible")
_TAG_QUESTION = re.compile(r"对[吗吧]|是[吗吧]|好吗|可以吗|没错吧")


def claims(
    text: str, mentions: Sequence[NameSpan], others: re.Pattern[str] | None, bold: Sequence[tuple[int, int]]
) -> Iterator[Claim]:
    groups = _with_commas(text, _groups(text, mentions))
    stops = [stop.start() for stop in _SENTENCE_END.finditer(text)]
    for index, (group, joint) in enumerate(groups):
        start, end = group[0].start, group[-1].end
        lead = text[max(start - _REACH, 0) : start]
        before = CLAUSE_END.split(lead)[-1]
        tail = text[end : end + _REACH]
        after = CLAUSE_END.split(tail)[0]
        # A cue belongs to the nearest name, so each name looks no further than its neighbours.
        gap_before = start - groups[index - 1][0][-1].end if index else _REACH
        gap_after = groups[index + 1][0][0].start - end if index + 1 < len(groups) else _REACH
        near = _TURN.split(before[max(len(before) - gap_before, 0) :])[-1]
        is_question = tail[len(after) :].startswith("?") and not _TAG_QUESTION.search(after)
        stance = _stance(before, near, after[:gap_after], is_question, ends_clause=gap_after > len(after))
        if stance is not Stance.DENIED and joint:
            stance = joint
        elif stance in (Stance.STATED, Stance.RECALLED, Stance.CURRENT, Stance.LATER) and others:
            own_words = f"{near}\n{after if gap_after > len(after) else ''}"
            if other := others.search(own_words):
                is_contrast = _CONTRAST.search(own_words[: other.start()])
                stance = Stance.UNCLEAR if is_contrast else Stance.ASIDE
        for mention in group:
            yield Claim(
                mention.candidate,
                stance,
                mention.start,
                mention.end,
                sentence=bisect_right(stops, start),
                bold=any(left < mention.end and mention.start < right for left, right in bold),
                bracketed=lead.rfind("(") > lead.rfind(")"),
                alone=not before and not after,
                is_subject=bool(after and _BEFORE_A_SUBJECT.fullmatch(before.rpartition(":")[2])),
                concludes=bool(_CONCLUDES.search(before.rpartition(" and ")[2])),
                advises=bool(_ADVISES.search(near)),
                gives_no_reason=not _REASON.search(before),
                opens=bool(_LEAD_IN.fullmatch(text, 0, start))
                and not after
                and not tail.startswith((",", ";")),
            )


def _groups(text: str, mentions: Sequence[NameSpan]) -> Iterator[_Group]:
    """Names that are joined, as in 不是北京或广州, and so share one stance."""
    group: list[NameSpan] = []
    joint = None
    for mention in mentions:
        if group:
            gap = text[group[-1].end : mention.start]
            is_new = mention.candidate != group[-1].candidate
            lead = text[max(group[0].start - _REACH, 0) : group[0].start]
            starts_anew = re.search("[,。;.!]还是", gap) or (CLAUSE_END.search(gap) and _NEGATED.search(lead))
            if is_new and len(gap) < 30 and _OR.fullmatch(gap) and not starts_anew:
                joint = Stance.OFFERED
            elif is_new and _AND.fullmatch(gap) and gap != ",":
                joint = joint or Stance.LISTED
            elif is_new or not _SAME_THING.fullmatch(gap):
                yield group, joint
                group, joint = [], None
        group.append(mention)
    if group:
        yield group, joint


def _with_commas(text: str, groups: Iterator[_Group]) -> list[_Group]:
    """Takes "X, Y or Z" as one list, unless the sentence goes on to say something of Y and Z."""
    merged: list[_Group] = []
    for group, joint in reversed(list(groups)):
        if merged and merged[-1][1] and text[group[-1].end : merged[-1][0][0].start] == ",":
            end = merged[-1][0][-1].end
            if len(merged[-1][0]) < _LONGEST_LIST and (end == len(text) or CLAUSE_END.match(text, end)):
                merged[-1][0][:0] = group
                continue
        merged.append((group, joint))
    return merged[::-1]


def _stance(before: str, near: str, after: str, is_question: bool, *, ends_clause: bool) -> Stance:
    if _CONDITION.search(before) or (_COMPARED.search(near) and not _NEGATED.search(near)):
        return Stance.ASIDE
    if negation := _NEGATED.search(near):
        is_rhetorical = is_question or _SOME_NEGATION.search(near[: negation.start()])
        return Stance.UNCLEAR if is_rhetorical else Stance.DENIED
    if ends_clause and _DENIED_AFTER.match(after):
        return Stance.DENIED
    if is_question or _DOUBT.search(near) or _DOUBT_AFTER.match(after):
        return Stance.DOUBTED
    if _DROPPED.search(near) or _DROPPED_AFTER.match(after) or _ARROW.match(after):
        return Stance.REPLACED
    if _CHANGED_AFTER.match(after) or _FROM.search(near):
        return Stance.REPLACED
    if _SOME_NEGATION.search(near):
        return Stance.UNCLEAR
    if _FORMER_AFTER.match(after):
        return Stance.FORMER
    if _ARROW.match(near) or (near.strip() in ("to", "to the") and re.search(_CHANGED, before)):
        return Stance.CURRENT
    timed = [
        (cue.end(), stance)
        for pattern, stance in ((_CURRENT, Stance.CURRENT), (_FORMER, Stance.FORMER))
        for cue in pattern.finditer(near)
    ]
    if timed:
        return max(timed, key=lambda pair: pair[0])[1]
    if _LATER.search(near):
        return Stance.LATER
    return Stance.RECALLED if _RECALLED.search(near) else Stance.STATED
