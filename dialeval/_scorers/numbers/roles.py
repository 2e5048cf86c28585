"""The part that each quantity plays in a reply, judged from the words around it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from dialeval._scorers.numbers.markup import PlainText, Span
from dialeval._scorers.numbers.question import FALLS, RISES, Direction
from dialeval._scorers.numbers.scanner import Mention, scan


class Role(Enum):
    OPERAND = auto()  # the 3 and the 6 of 3×6=18
    RESULT = auto()  # its 18
    DENIED = auto()  # 不是8
    BOLD = auto()
    BOXED = auto()
    ALONE = auto()  # a clause that is only this number
    STATED = auto()  # 是18, "is 18"
    TOTAL = auto()  # 合计18元
    SHARE = auto()  # 每人4个, 平均17万元
    FORMER = auto()  # 最初是4人
    FINAL = auto()  # 实付18元, 改成6人: it replaces what came before
    CONCLUDED = auto()  # after 所以
    ASIDE = auto()  # in a note, a check or a question
    CONDITION = auto()  # the 3 of 如果买3件，则是54元
    SUPPOSED = auto()  # its 54
    DETAIL = auto()  # after 其中 or 因为, or in brackets
    SETTING = auto()  # 30天内, 每3个, 原价100元
    DIFFERENCE = auto()  # 比去年多300台
    BOUND = auto()  # 超过100
    LIMIT = auto()  # 至少100
    ITEM = auto()  # in a list or a table


@dataclass
class Candidate:
    mention: Mention
    sentence: int
    before: str  # its clause, up to the number
    roles: set[Role] = field(default_factory=set)
    direction: Direction | None = None
    # Those offered as its alternatives, itself included: 7、8或9, 3-5天. The members share one list.
    alternatives: list[Mention] = field(default_factory=list)


_FLAGS = re.IGNORECASE | re.ASCII
_REACH = 60  # cues are sought this many characters from a number, which keeps the time linear
_CUE_REACH = 32  # enough for a cue that must touch the number


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, _FLAGS)


SENTENCE_END = _cue(r"[。!?\n]|(?<!\bmr)(?<!\bmrs)(?<!\bapprox)\.(?=\s|\Z)")
_CLAUSE_END = _cue(r"[。!?\n，;—]|[.,](?= |[^\d]|\Z)")
_BRACKETS = _cue(r"\([^()\n]{1,200}\)")
_ABOUT = r"(?:大?约|大概|about|around|approximately|roughly|exactly|only|just)? ?"
_WORDED = r"加上?|减去|减|乘以?|除以|plus|minus|times|(?:multiplied|divided) by"
_OPERATOR_BETWEEN = _cue(
    rf" ?\([^\d()]{{1,12}}\) ?[-+×÷*/] ?|[^，,。.:;\n=(]{{0,12}}?\){{0,3}} ?[+×÷*] ?\({{0,3}}"
    rf"|\){{0,3}} ?(?:[-/x·]|{_WORDED}) ?\({{0,3}}"
)
_OPERATOR_BEFORE = _cue(
    r"(?:[×÷*/^√]|[\w)] ?\+|(?:\)|\b[a-z]) ?-|加上|减去|乘以|除以|(?:multiplied|divided) by) ?\({0,3}\Z"
)
_OPERATOR_AFTER = _cue(r"\){0,3} ?(?:[×÷*^√π]|\+ ?[^\s。，]|[-/] ?\(|乘以|除以)|[a-z]\b")
_EQUALS = _cue(r"\){0,3} ?[=≈] ?")
_EQUATION_FOLLOWS = _cue(r"[^，,。;\n]{0,40}?(?:[=≈]|等于)")
_BEFORE = {
    Role.ASIDE: _cue(r"(?:是不是|是否[是为]?|[您你](?:说|提到|算)的|\bwhether [a-z' ]{0,20}) ?\Z"),
    Role.RESULT: _cue(
        rf"(?:[=≈→]|等于|得到?|得出|\bequals|\bequal to|\bwhich is|\bleaves|\bleaving|\bgives(?: us)?"
        rf"|\bto get) ?{_ABOUT}\Z"
    ),
    Role.DENIED: _cue(
        r"(?:(?<!是)不是|并非|而非|不等于|不为|不(?:可能|应该?|会)[是为]|不用付?|≠|!=|\bnot(?: be)?"
        r"|(?:[误错][算写说记看报当]|[算写说记看]错)[成为作]了?|误以为是?"
        r"|\b(?:mistakenly|wrongly|incorrectly) (?:said|wrote|got|gave)|\bmiscalculated (?:it|that) as"
        r"|\b(?:apolog[a-z]+|sorry) for (?:saying|telling you|answering)|不应?该[说算写答][成是]?"
        r"|n't(?: be| think it(?:'s| is))?"
        r"|\brather than|\binstead of)(?:您?你?说的)? ?\Z"
    ),
    Role.STATED: _cue(rf"(?:[是为:]|[只仅][有需要]|\b(?:is|are|was|were|be)|'s) ?{_ABOUT}\Z"),
    Role.TOTAL: _cue(
        r"(?:共|[合总]计|总[价额数和分费金]|实[付际收]|应[付退缴收]|需要?(?:支付|付|补)|到手|最终|最后"
        r"|还[剩有需差]|剩下|结果"
        r"|\b(?:total|altogether|in all|final|result|net|comes? to)\b)[^\d]{0,22}\Z"
    ),
    Role.SHARE: _cue(
        r"(?:平均|[人月日年]均|每|各|单价|\b(?:each|average|mean)\b)[^\d]{1,22}\Z|[平人月日年]均 ?\Z"
    ),
    Role.FORMER: _cue(
        r"(?:之前|最初|一开始|起初|原[来本先价]|\b(?:originally|initially|at first))[^\d]{0,12}\Z"
    ),
    Role.FINAL: _cue(
        r"(?:实[付际收]|应[付退缴收]|到手|最终|现在|目前|(?:改|调整|变更|更新)[成为到]"
        r"|\b(?:now|final(?:ly)?|changed to)\b)[^\d]{0,10}\Z"
    ),
    Role.SETTING: _cue(
        r"(?:每|是[^\d，]{1,6}的|这|那|从|由|满|按照?|根据|以"
        r"|(?:小计|商品(?:[总原]价|[合共总]计|总?金?额|[一总]?共))[是为:]?"
        r"|\b(?:per|every|each|for|in|after|over|within|from|during|the|these|those|all|at|on|with)) ?\Z"
    ),
    Role.DIFFERENCE: _cue(
        r"(?:(?:(?<![占同环对分])比(?![例率如])"
        r"|较)[^\d]{0,14}[多少高低贵省增减宜出快慢轻重长短大小][^\d]{0,3}|省[了下]?|优惠了"
        r"|\bsav(?:ing|ed?|es)(?: you)?) ?\Z"
    ),
    Role.BOUND: _cue(
        r"(?:超过了?|不到|不足|不止|[大小多少高低]于|(?<![<>-])[<>≤≥]|\b(?:more|less|fewer|greater) than"
        r"|\bunder|\babove|\bbelow) ?\Z"
    ),
    Role.LIMIT: _cue(r"(?:至少|至多|起码|\bat least|\bat most)[是为有]? ?\Z"),
}
_AFTER = {
    Role.DENIED: _cue(
        r" ?(?:(?:的说法|这个[说算]法)?是?(?:不对|错[误的了])|不是(?=[。，!]|\Z)|是?不正确|有误"
        r"|(?:is|was) (?:wrong|incorrect|not (?:right|correct)))"
    ),
    Role.TOTAL: _cue(r"(?: [a-z]{1,15})? (?:in total|in all|altogether|total|left|remaining)\b"),
    Role.SHARE: _cue(r"(?: [a-z]{1,15})? (?:each|per|apiece|on average)\b|/|每|一[人个]"),
    Role.STATED: _cue(r" ?(?:才?是(?:正确|对的|答案)|is (?:the answer|correct|right))"),
    Role.SETTING: _cue(
        r" ?(?:[之以]?[内后前]|的(?![。，]|$)|中|时(?!间)|是(?:[用把按指因]|[^\d，。]{1,12}的[。，]))| "
        r"(?:ago|later)\b"
    ),
    Role.DIFFERENCE: _cue(r"(?: [a-z]{1,15})? (?:more|less|fewer|higher|lower|cheaper)\b"),
    Role.BOUND: _cue(r" ?(?:以[上下]|or (?:more|less|fewer)\b)"),
}
_ALONE_BEFORE = _cue(
    rf"[^\w\u4e00-\u9fff=≈]{{0,4}}(?:(?:应该|就|一共|总共|还|仍然?)?[是共]|it(?:'s| is)"
    rf"|that(?:'s| is| would be))? ?{_ABOUT}"
)
_ALONE_AFTER = _cue(r"(?: [a-z]{1,15})?(?:左右)?[哦呢啦呀哈吧]?亲? ?(?:[。.!，,;~(—\n]|因为|because|\Z)")
_DIRECTION_BEFORE = _cue(
    rf"(?:(?P<down>{FALLS})|{RISES})(?:了|的?幅度|率)?"
    rf"(?:为|是|达到?|:| by| of| rate is| is| was)? ?{_ABOUT}\Z"
)
_DIRECTION_AFTER = _cue(rf" ?的?(?:(?P<down>{FALLS})|{RISES})(?= ?(?:[。，.,!]|in\b|from\b|\Z))")

# Each of these holds from where it stands until the next one, or the end of the sentence.
_TURNS = _cue(
    r"(?P<CONCLUDED>所以|因此|综上|由此|于是|可见|总之|也就是|换句话说|故(?![障事意])|即(?![可使将便时])"
    r"|∴|答:|结论|总结"
    r"|\b(?:so|therefore|thus|hence|in conclusion|in summary|overall|(?:this|that|which) means|meaning)\b)"
    r"|(?P<DETAIL>其中|包[括含]|[已内]含|因为|由于|分别"
    r"|\b(?:because|since|including|of which|consisting|made up)\b)"
    r"|(?P<CONDITION>如果|假如|假设|要是|若(?!干)|否则|如[需有您未]|\b(?:if|unless|otherwise|suppose)\b)"
    r"|(?P<ASIDE>例如|比如|另外|此外|顺便|注意|备?注:|提[示醒]|建议|验[证算]|检验|代[入回]"
    r"|预计[^\d，]{0,4}(?=\d[-~到至])"
    r"|\b(?:note|by the way|btw|for (?:example|reference|comparison)"
    r"|(?:to|let me|let's|double)[ -](?:check|verify))\b|\b(?:check|verification)(?=:))"
)
_CONDITION_CLAUSE = _cue(r"如果|假如|假设|要是|若|如[需有您未]|\b(?:if|unless|suppose)\b")
_SIDE_HEADING = _cue(
    r"[^\w\u4e00-\u9fff]{0,8}(?:温馨提示|小?提示|注意事项|注意|备注|补充说明|补充|验证|验算|检验|notes?"
    r"|check|verification|tips?)(?:一下)?:? ?(?:\n|\Z)"
)
_ITEM = _cue(r" ?(?:[•|]|\d\d?(?:\. |[、)](?!\d)))")
_OR = _cue(
    r"(?: [a-z]{1,15}\b)?[ ，,。.;(、]{0,3}(?:(?:但是?|不过|当然|but|though) ?)?"
    r"(?:或者?是?|或许是?|还是|要么是?|(?:或者|也|又|还)?有?(?:可能|也许|说不定)是?"
    r"|\bor(?: maybe| perhaps| possibly| even)?|(?:or )?(?:maybe|perhaps|possibly)|(?:or )?(?:it )?"
    r"(?:could|might|may)(?: also)? be) ?"
)
_RANGE = _cue(r" ?(?:[-~到至±]|—|to) ?")
_LIST = _cue(r" ?(?:[、，,]|和|与|,? ?and) ?")
_ONLY_PUNCTUATION = _cue(r"[ \n，,;。•]{1,6}")
_CLAUSE_OVER = _cue(r" ?(?:[。.!，,;\n]|\Z)")
_BETWEEN = _cue(r"(?:between|介于) ?\Z")


def read_candidates(plain: PlainText) -> list[Candidate]:
    text = plain.text
    sentences = [0, *(match.end() for match in SENTENCE_END.finditer(text))]
    clauses = [0, *(match.end() for match in _CLAUSE_END.finditer(text))]
    brackets = [match.span() for match in _BRACKETS.finditer(text)]
    turns = _turns(text, sentences)
    turn_starts = [start for start, _ in turns]
    candidates = []
    for mention in scan(text):
        sentence = bisect_right(sentences, mention.start) - 1
        clause_start = clauses[bisect_right(clauses, mention.start) - 1]
        before = text[max(clause_start, mention.start - _REACH) : mention.start]
        candidate = Candidate(mention, sentence, before, _local_roles(text, mention, before))
        facts = {
            Role.BOLD: _within(plain.bold, mention),
            Role.BOXED: _within(plain.boxed, mention),
            Role.DETAIL: _within(brackets, mention),
            Role.ITEM: bool(_ITEM.match(text, sentences[sentence])),
            Role.ASIDE: sentence + 1 < len(sentences) and text[sentences[sentence + 1] - 1] == "?",
        }
        candidate.roles |= {role for role, holds in facts.items() if holds}
        if turn := turns[bisect_right(turn_starts, mention.start) - 1][1]:
            is_consequence = turn is Role.CONDITION and not _CONDITION_CLAUSE.search(before)
            candidate.roles.add(Role.SUPPOSED if is_consequence else turn)
        if moved := _DIRECTION_BEFORE.search(before) or _DIRECTION_AFTER.match(text, mention.end):
            candidate.direction = "down" if moved["down"] else "up"
        candidates.append(candidate)
    _link(text, candidates)
    return candidates


def _local_roles(text: str, mention: Mention, before: str) -> set[Role]:
    near = max(0, len(before) - _CUE_REACH)
    if _OPERATOR_AFTER.match(text, mention.end) or _OPERATOR_BEFORE.search(before, near):
        return {Role.OPERAND}
    roles = {role for role, cue in _BEFORE.items() if cue.search(before, near)}
    roles |= {role for role, cue in _AFTER.items() if cue.match(text, mention.end)}
    if _ALONE_BEFORE.fullmatch(before) and _ALONE_AFTER.match(text, mention.end):
        roles.add(Role.ALONE)
    return roles


def _within(spans: Sequence[Span], mention: Mention) -> bool:
    index = bisect_right(spans, (mention.end, 0)) - 1
    return index >= 0 and spans[index][1] > mention.start


def _turns(text: str, sentences: list[int]) -> list[tuple[int, Role | None]]:
    """Where the reply turns to a conclusion, a detail or an aside, and where it turns back."""
    turns: list[tuple[int, Role | None]] = []
    section: Role | None = None  # a heading such as 温馨提示 covers the lines below it
    for start, end in pairwise([*sentences, len(text)]):
        cues = list(_TURNS.finditer(text, start, end))
        if _SIDE_HEADING.match(text, start, end):
            section = Role.ASIDE
        elif text.startswith("#", start) or (
            cues and cues[0].lastgroup == "CONCLUDED" and cues[0].start() - start < 3
        ):
            section = None
        current = section
        turns.append((start, current))
        for cue in cues:
            if current not in (Role.ASIDE, Role.CONDITION):
                current = Role[cue.lastgroup or ""]
                turns.append((cue.start(), current))
    return turns


def _link(text: str, candidates: list[Candidate]) -> None:
    """Mark neighbours that are joined by an operator, or offered as alternatives."""
    listed: list[Candidate] = []  # the run of "7、8" that an "or" would turn into alternatives
    for left, right in pairwise(candidates):
        start, end = left.mention.end, right.mention.start
        if end - start > _REACH:
            listed = []
            continue
        is_range = _RANGE.fullmatch(text, start, end) and not left.before.rstrip().endswith(
            ("从", "由", "from")
        )
        is_sum = _EQUATION_FOLLOWS.match(text, right.mention.end) or Role.OPERAND in left.roles | right.roles
        is_list = _LIST.fullmatch(text, start, end)
        is_between = is_list and (_BETWEEN.search(left.before) or text.startswith("之间", right.mention.end))
        if _OPERATOR_BETWEEN.fullmatch(text, start, end) and (is_sum or not is_range):
            left.roles.add(Role.OPERAND)
            right.roles.add(Role.OPERAND)
        elif Role.OPERAND in left.roles:
            if not is_range and _OR.fullmatch(text, start, end):
                right.roles.add(Role.RESULT)  # "250 plus 20, or 270"
        elif is_range or is_between or _OR.fullmatch(text, start, end):
            if not left.mention.quantity.restates(right.mention.quantity):
                _join([*listed, left, right])
        elif (is_list and text[start:end].strip() == "、") or _are_bare_rivals(text, left, right):
            _join([left, right])
        listed = [*listed[-8:], left] if is_list else []
    for left, right in pairwise(candidates):  # 0.6 = 60%: the last form is the one that counts
        if Role.OPERAND not in right.roles and _EQUALS.fullmatch(text, left.mention.end, right.mention.start):
            left.roles.add(Role.OPERAND)


def _are_bare_rivals(text: str, left: Candidate, right: Candidate) -> bool:
    """Whether two like numbers follow each other with no words: "7, 8, 9", or one on each line."""
    one, other = left.mention.quantity, right.mention.quantity
    return bool(
        _ONLY_PUNCTUATION.fullmatch(text, left.mention.end, right.mention.start)
        and _CLAUSE_OVER.match(text, right.mention.end)
        and left.roles & {Role.ALONE, Role.STATED}
        and one.unit == other.unit
        and not one.restates(other)
    )


def _join(members: list[Candidate]) -> None:
    group = members[-2].alternatives
    for member in members:
        if not member.alternatives:
            group.append(member.mention)
            member.alternatives = group
