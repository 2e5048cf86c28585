"""Turns a dialog into what the classifier weighs: its wording, and a few signs of its form."""

from __future__ import annotations

import re
from itertools import pairwise

from dialeval._tools.purity.blind import BlindCase
from evalbase.text import folded

_LAST_CHARS = 400
_TOKEN = re.compile(r"[a-z']+|\S")
_NUMBER = re.compile(r"\d[\d.,:]*")
# Each is counted in the last turn. They carry over to wording that no bundled case has.
_SIGNS = {
    name: re.compile(pattern)
    for name, pattern in {
        "number": _NUMBER.pattern,
        "clause": r"[,;。、]|\. ",
        "question": r"\?",
        "condition": r"如果|要是|假如|若|只要|否则|不然|的话|就|\b(?:if|unless|otherwise|else)\b",
        "exception": r"除了|除外|除非|全部|所有|优先|但|不过|\b(?:except|all|every|but|priority)\b",
        "order": r"把|帮我|给我|先|再|然后|顺便|同时|另外|并|\b(?:then|also|and|please)\b",
        "quantity": r"多少|几|平均|一共|合计|总|最[高低多少]|率|%|\b(?:how (?:many|much)|total|average|percent)\b",
        "repair": r"不对|说错|算了|等等|哦不|啊不|不不|呃|嗯|\.\.\.|\b(?:wait|sorry|i mean|actually|u[mh]+|no)\b",
        "challenge": r"错了|确定|明明|肯定|对吧|是吧|\b(?:wrong|are you sure|mistake|right\?)",
        "recall": r"刚才|之前|前面|开始|最后|说过|回到|记得|\b(?:earlier|remember|back to|again|first)\b",
        "pronoun": r"[他她它]|[那这]个|[前后]者|\b(?:he|she|it|him|her|they|that one|former|latter)\b",
        "mixed script": r"[\u4e00-\u9fff] ?[a-z]{2}|[a-z]{2} ?[\u4e00-\u9fff]",
        "gap": r"[\u4e00-\u9fff] [\u4e00-\u9fff]",
        "emoji": r"[\u2600-\u27bf\U0001f300-\U0001faff~]|[!?。]{2}",
        "traditional": r"[們個這請問麼嗎還說為時會對錢買單號費開關發貨點讓幫訂們電話務]",
        "table": r"\|",
    }.items()
}
_STEPS = (1, 2, 3, 5)


def wording(case: BlindCase) -> list[str]:
    """Chinese characters or English words at the end of the last turn, alone and in pairs."""
    tokens = _TOKEN.findall(_NUMBER.sub("0", _prompt_tail(case)))
    return [*tokens, *(f"{one} {other}" for one, other in pairwise(tokens))]


def form(case: BlindCase) -> list[bool]:
    text = _prompt_tail(case)
    counts = [len(pattern.findall(text)) for pattern in _SIGNS.values()]
    turns = sum(role == "user" for role, _ in case.earlier)
    # Having earlier turns says more than any word, so it is entered more than once.
    return [count >= step for count in (*counts, turns) for step in _STEPS] + [turns > 0] * 4


def _prompt_tail(case: BlindCase) -> str:
    """The end of a long prompt holds the request, after any table or description."""
    return folded(case.prompt.strip()[-_LAST_CHARS:])
