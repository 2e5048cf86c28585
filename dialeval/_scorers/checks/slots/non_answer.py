"""Tells a reply that gives no answer from one that may give it in other words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from dialeval._scorers.checks.slots.stance import CLAUSE_END

_COURTESY = re.compile(
    r"^(?:好的?|好[嘞呢哒]|嗯+|哦+|亲+|[您你]好呀?|哈+|收到了?|明白了?|了解了?|知道了|没问题|当然|可以的?|请讲|在的)$"
    r"|谢谢|感谢|抱歉|对不起|不好意思|请稍|稍[等后候]|耐心|祝[您你]|很高兴|乐意|欢迎|随时|不客气|竭诚|为您服务|理解您"
    r"|请问|请[您你]?(?:再|重新|提供|告诉|告知|确认|说明|联系|咨询|描述|放心)|麻烦[您你]|[能可]否|再说[一1]|告诉我"
    r"|(?:什么|其他|别的|任何).{0,4}(?:帮|问题|需要|疑问)|转接?人工|尽快|好问题|问题很好"
    r"|(?:问题|反馈|需求|消息|情况|意见).{0,5}(?:收到|记录|了解|重要)|(?:收到|记录|了解)了?[您你]的"
    r"|^我?们?(?:这边|这就|马上|正在|会|来|已经?)*(?:为您|帮您|给您)?(?:处理"
    r"|查询|核实|看看|记下|记录|反馈|查)(?:一下|中|好?了|下来了?)?$"
    r"|^(?:好的?[呢呀哦]?亲?|我?(?:已经?)?(?:收到|明白|了解|知道|记下)[了啦]?)$|尽力|努力|致力于|具体情况|因人而异"
    r"|建议[您你]?(?:联系|咨询|查看|核实)|宝贵|支持与|[您你]的(?:支持|理解|信任)|帮到[您你]|有所帮助"
    r"|\b(?:we value|(?:do|try) (?:my|our) best|it depends|hope (?:this|that) helps|(?:assist|help) you)\b"
    r"|(?:智能|ai|人工智能)(?:助手|客服)"
    r"|^(?:ok(?:ay)?|sure|hi|hello|hi there|alright|got it|noted|understood"
    r"|certainly|of course|no problem|i see|great|unfortunately)$"
    r"|\b(?:thanks?|sorry|apolog[a-z]+|please|happy to|glad to|here to help"
    r"|anything else|let me|(?:good|great) question"
    r"|(?:nice|great|good|wonderful) day|moment|(?:can|could|would) you"
    r"|(?:can|may) i (?:help|assist)|appreciate|feel free"
    r"|look into|get back to you|i understand|important to us|as an ai|welcome)\b"
)
_IGNORANCE = re.compile(
    r"不(?:太|大)?(?:知道|清楚|记得|确定|明白)|记不[得清住]|忘了|(?:无法|不能|没法"
    r"|没办法).{0,4}(?:回答|确定|确认|得知|查|获取|判断|记|理解|访问|看到)"
    r"|没有?(?:听懂|理解|找到|查到|看到|提到|提供|告诉)|没有.{0,10}(?:记录"
    r"|信息|记忆|上下文)|[查看]不到|未(?:提供|提及|找到)"
    r"|(?:n't|not|cannot|unable to) (?:know|recall|remember|have|see|find"
    r"|tell|access|sure|understand|help|answer|mention|told|say)"
    r"|\bno (?:record|information|memory|idea|access)"
)
_GUESS = re.compile(r"但|不过|应该是|可能是|估计|\b(?:but|though|probably|likely)\b")
_SUGGESTS = re.compile(r"可以|不妨|试试|\b(?:try|you (?:can|could|might))\b")
_ASKED_VERB = re.compile(r"(\w)(?:哪|谁|什么|啥)")
_DESCRIBES = re.compile(r"[里中上]的\w")
_STATEMENT = re.compile(
    r"(?<![还不])是(?!什么|哪|几|多少|谁|否|不是|我们|智能|[一1]?个|ai)"
    r"|[改换][成为到]|\b(?:it's|it is|you (?:said|chose))\b"
)


def is_courtesy(clause: str) -> bool:
    clause = clause.strip(" ~:")
    return not re.search(r"\w", clause) or bool(_COURTESY.search(clause) and not _STATEMENT.search(clause))


def is_non_answer(text: str, spellings: Sequence[str]) -> bool:
    """For a reply that names no candidate. `spellings` are those of the right answer."""
    if any(part in text for spelling in spellings for part in _parts(spelling)):
        return False
    clauses = [clause for clause in CLAUSE_END.split(text) if not is_courtesy(clause)]
    if not clauses:
        return True
    others = [clause for clause in clauses if not _IGNORANCE.search(clause)]
    return len(others) < len(clauses) and not _GUESS.search(text) and not any(map(_STATEMENT.search, others))


def only_suggests(text: str, start: int) -> bool:
    """Whether the reply says that it does not know, and names something at `start` only as a thing to try."""
    *earlier, own = CLAUSE_END.split(text[:start])
    return bool(_SUGGESTS.search(own)) and any(map(_IGNORANCE.search, earlier)) and not _GUESS.search(text)


def answers_otherwise(text: str, question: str, start: int, end: int) -> bool:
    """Whether the reply opens by answering the question's own verb, and then names something only to describe.

    So 找导演剪辑版，里面有小说里的支线 does not answer 找哪个 with 小说.
    """
    verb = _ASKED_VERB.search(question)
    opening, *rest = CLAUSE_END.split(text[:start])
    return bool(verb and rest and rest[-1] and verb[1] in opening[:3] and _DESCRIBES.match(text, end))


def _parts(spelling: str) -> list[str]:
    """Pieces that a shortened name would keep."""
    pairs: list[str] = re.findall(r"(?=([\u4e00-\u9fff]{2}))", spelling)
    return pairs + re.findall(r"[a-z]{5,}|\d{2,}", spelling)
