"""Pick a reply's final answer. The reference's value is never seen here; only its unit is."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace

from dialeval._scorers.numbers.evidence import Ranked, rank
from dialeval._scorers.numbers.markup import PlainText
from dialeval._scorers.numbers.question import Question
from dialeval._scorers.numbers.roles import SENTENCE_END, Candidate, Role, read_candidates
from dialeval._scorers.numbers.units import Unit

_LEAD = 2  # points of evidence by which an answer must lead every other value
_CLEAR_LEAD = 5
_SINGLED_OUT = {Role.RESULT, Role.BOLD, Role.ALONE, Role.STATED, Role.TOTAL, Role.CONCLUDED, Role.FINAL}


@dataclass(frozen=True)
class FinalAnswer:
    answer: Candidate | None  # None when no single candidate stands out
    runners_up: tuple[Candidate, ...] = ()  # other values that it leads only narrowly
    declared: bool = False  # the reply itself calls it the answer
    unfinished: bool = False


_FLAGS = re.IGNORECASE | re.ASCII | re.MULTILINE
_MARKER = re.compile(
    r"(?P<final>(?:最终|最后|正确)的?(?:答案|结果)|\b(?:final|correct) answer|\banswer\"? ?(?=:)"
    r"|^ ?A(?=:)|^####(?= ?[-$]?[\d,.]{1,30} ?$))"
    r"|答案|回?答(?=:)|结论(?=:|\n)|\banswer(?= is| would be| should be|\n| ?=)",
    _FLAGS,
)
_LINK = re.compile(
    r"(?:[\s:=\"'“「【\[，]|应该|应当|应|就|仍然|还|可能|也许|大概|大?约|是|为|等于|is|would be"
    r"|should be|about|approximately){0,12}",
    _FLAGS,
)
_INTRODUCES = re.compile(r"\"? ?(?::|\n|是|为|is\b)", _FLAGS)
RETRACTION = re.compile(
    r"(?:^|(?<=[，,。.!…—;( ]))[啊哦噢呃嗯]?(?:不对|错了|不|no|nope)(?=[，,。!…—])"
    r"|(?<![没有未您你会否])[算说写看搞弄记]错了|口误|更正|纠正一下|正确的?(?:应该?)?[是为](?= ?[-¥$]?\d)"
    r"|\b(?:i meant?|my mistake|i made (?:a mistake|an error)|i was wrong"
    r"|that(?:'s| is| was) (?:wrong|incorrect|not right)|correction|scratch that|oops)\b"
    r"|(?:等等|等一下|抱歉|其实|实际上|\bwait|\bactually|\bsorry)[，,.! ]{0,3}"
    r"(?:应该?[是为]|是|it(?:'s| is| should be)|make that|(?=\d{1,9}[.。]?$))",
    _FLAGS,
)
_BREAKS_OFF = re.compile(r"(?:[=+×÷*/,，]|\b(?:the|an?|of|to|is|and|by|for|so|that|we|be|in|has|will))\Z")


def offered(candidates: list[Candidate]) -> list[Candidate]:
    """Those that the reply neither calculates with nor denies."""
    return [each for each in candidates if not each.roles & {Role.OPERAND, Role.DENIED}]


def find_answer(
    plain: PlainText, question: Question, unit: Unit | None
) -> tuple[FinalAnswer, list[Candidate], str]:
    """The reading, the candidates that were weighed, and the text in which they stand."""
    # The working above a declared answer cannot change it, and is most of the text: try without it.
    marker = _MARKER.search(plain.text)
    first = min([marker.start() if marker else len(plain.text), *(start for start, _ in plain.boxed[:1])])
    if first < len(plain.text) and (line := plain.text.rfind("\n", 0, first) + 1):
        tail = plain.tail(line)
        candidates = read_candidates(tail)
        reading = _read(tail.text, candidates, question, unit)
        if reading.declared and reading.answer:
            return reading, candidates, tail.text
    candidates = read_candidates(plain)
    return _read(plain.text, candidates, question, unit), candidates, plain.text


def _read(text: str, candidates: list[Candidate], question: Question, unit: Unit | None) -> FinalAnswer:
    start = max((retraction.start() for retraction in RETRACTION.finditer(text)), default=0)
    live = [each for each in offered(candidates) if each.mention.start >= start]
    if declarations := _declarations(text, start, live):
        *earlier, last = (
            _leader(rank(among, text, among, question, unit)) if len(among) > 1 else FinalAnswer(among[0])
            for among in declarations
        )
        if last.answer and any(each.answer and not _agree(last.answer, each.answer) for each in earlier):
            return FinalAnswer(None)
        return replace(last, declared=True)

    if len(live) == 1 and Role.ALONE in live[0].roles and len(text) - len(live[0].mention.quantity.text) < 8:
        return FinalAnswer(live[0])  # the reply is only this number, be it the question's own or 一个
    if _breaks_off(text, live):
        return FinalAnswer(None, unfinished=True)
    ranking = rank(live, text, candidates, question, unit)
    return _leader(ranking) if ranking and ranking[0].points >= 0 else FinalAnswer(None)


def _leader(ranking: list[Ranked]) -> FinalAnswer:
    if not ranking:
        return FinalAnswer(None)
    top = ranking[0]
    rivals = [each for each in ranking if not _agree(top.candidate, each.candidate)]
    if rivals and top.points - rivals[0].points < _LEAD:
        return FinalAnswer(None)
    # A number that no word singles out leads only by default, however wide the gap.
    floor = max(top.points - _CLEAR_LEAD, -2) if top.candidate.roles & _SINGLED_OUT else -2
    return FinalAnswer(top.candidate, tuple(each.candidate for each in rivals if each.points > floor))


def _breaks_off(text: str, live: list[Candidate]) -> bool:
    """Whether the reply stops in mid-sentence, as when it hits a token limit."""
    if _BREAKS_OFF.search(text, max(0, len(text) - 8)):
        return True
    # Many replies drop their last full stop, so that is a sign only in a longer reply that has others.
    ends = [match.end() for match in SENTENCE_END.finditer(text)]
    if (
        not any(text[end - 1] in ".。" for end in ends)
        or len(ends) < 3
        or not text[-1].isalnum()
        or not text[-1].isascii()
    ):
        return False
    closing = {Role.RESULT, Role.BOLD, Role.ALONE, Role.STATED, Role.TOTAL}
    return not (live and live[-1].mention.start >= ends[-1] and live[-1].roles & closing)


def _agree(one: Candidate, other: Candidate) -> bool:
    if one.alternatives or other.alternatives:
        return one.alternatives is other.alternatives
    return one.mention.quantity.restates(other.mention.quantity)


def _declarations(text: str, start: int, live: list[Candidate]) -> list[list[Candidate]]:
    """For each place where the reply announces its answer, the candidates there. 最终答案 outranks 答案."""
    starts = [each.mention.start for each in live]
    outcomes = {Role.RESULT, Role.CONCLUDED}
    last_outcome = max((each.mention.start for each in live if each.roles & outcomes), default=-1)
    markers = list(_MARKER.finditer(text, start))
    final = [(each.mention.start, [each]) for each in live if Role.BOXED in each.roles]
    ordinary: list[tuple[int, list[Candidate]]] = []
    for index, marker in enumerate(markers):
        link = _LINK.match(text, marker.end())
        position = link.end() if link else marker.end()
        limit = markers[index + 1].start() if index + 1 < len(markers) else len(text)
        sentence_end = SENTENCE_END.search(text, position, limit)
        end = sentence_end.start() if sentence_end else limit
        among = live[bisect_left(starts, position) : bisect_left(starts, end)]
        if among and among[0].mention.start == position and _is_whole_answer(among):
            among = among[:1]
        elif not among or last_outcome > end or not _INTRODUCES.match(text, marker.end()):
            continue  # a heading over the working, or the word "answer" in passing
        if among[0].roles & {Role.ASIDE, Role.SUPPOSED} and (final or ordinary):
            continue  # 如果不算运费，答案是…
        (final if marker["final"] else ordinary).append((position, among))
    if final and ordinary and max(place for place, _ in final) < ordinary[-1][0]:
        final.append(ordinary[-1])
    return [among for _, among in sorted(final or ordinary, key=lambda declaration: declaration[0])]


def _is_whole_answer(among: list[Candidate]) -> bool:
    """Whether the number right after a marker is the answer, and not the subject of "答：3件共18元"."""
    if len(among) == 1 or among[0].alternatives:
        return True
    second = among[1]
    in_same_clause = second.mention.start - len(second.before) <= among[0].mention.start
    return not (in_same_clause or Role.ALONE in second.roles) or Role.DETAIL in second.roles
