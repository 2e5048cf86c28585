"""Splits a reply into sentences and lists, and finds where it gives its answer."""

from __future__ import annotations

import re
from dataclasses import dataclass

from dialeval._scorers.numbers.markup import plain_text

CODE_BLOCK = re.compile(r"^[ \t]*```[ \t]*(?:python3?|py)[ \t\r]*\n(.*?)^[ \t]*```", re.I | re.M | re.S)

_ITEM = re.compile(
    r" ?(?:[•|①-⑳🥇🥈🥉✅❌]|\(?\d{1,2}(?:[.)、](?!\d)|\u20e3)"
    r"|第[一二三四五六\d]{1,2}[名位]|No\. ?\d|#\d|\d(?:st|nd|rd|th)\b)"
)
_SENTENCE = re.compile(r"(?<=[。!?])|(?<=[a-z)%]\.) (?=[A-Z])|(?<=\d\d\.) (?=[A-Z])")
_DECLARES = re.compile(
    r"答案|结论|综上|(?:^|[ ，,。])回?答:|最终(?:结果|名单|排[名序]|顺序)"
    r"|^\W{0,6}(?:[一二三四五六]、)?(?:结果|总结)\W{0,3}$"
    r"|\b(?:(?<!to )answer|conclusion|final (?:result|list|ranking|order)|in summary)\b|^\W{0,6}results?\W{0,3}$",
    re.I | re.M,
)
_CONCLUDES = re.compile(
    r"因此|所以|最终|可见|可得|故|只有(?!\d)|前 ?[\d两三] ?[名位家个]|\b(?:therefore|thus|hence|top \d)\b|^\W{0,3}so\b",
    re.I,
)
_ASIDE = re.compile(
    r"^\W{0,6}(?:注意?|备注|附注?|说明|补充(?:说明)?|提示|验[证算]|notes?|check|PS)\W|^\(.*\)\W?$"
    r"|^\W{0,6}(?:如果|若|假如|如需|要是|另外|此外|顺便|其中|供参考|作为参考|需要注意|值得注意)"
    r"|^\W{0,6}(?:if|for (?:reference|comparison)|by the way|of these)\b",
    re.I,
)
_WORKS = re.compile(
    r"第[一二三四五六\d]步|步骤|首先|^\W{0,4}先|然后|接着|条件 ?\d|逐[一个条步]|\b(?:step|first,|next,|then)",
    re.I,
)
_BARE_HEADING = re.compile(
    r"\W*(?:\w{0,4}(?:答案|结论|结果|总结)|(?:final )?(?:answer|conclusion|result))", re.I
)


@dataclass(frozen=True)
class Passage:
    """A sentence, or a list or table with the words that lead into it."""

    lead: str
    items: tuple[str, ...]

    @property
    def text(self) -> str:
        return "\n".join((self.lead, *self.items)).strip()

    @property
    def declares(self) -> bool:
        return bool(_DECLARES.search(self._opening))

    @property
    def conclusion(self) -> str:
        """What follows a word such as 因此, if there is one."""
        word = _CONCLUDES.search(self._opening)
        return self.text[word.end() :] if word else ""

    @property
    def is_aside(self) -> bool:
        return bool(_ASIDE.search(self.text))

    @property
    def is_working(self) -> bool:
        return bool(_WORKS.search(self._opening))

    @property
    def _opening(self) -> str:
        return self.lead if len(self.items) != 1 else self.text


def without_code(reply: str) -> str:
    return CODE_BLOCK.sub("", reply)


def passages(prose: str) -> list[Passage]:
    found: list[Passage] = []
    lead: list[str] = []
    items: list[str] = []

    def close() -> None:
        if lead or items:
            found.append(Passage("\n".join(lead), tuple(items)))
        lead.clear()
        items.clear()

    for line in plain_text(prose).text.split("\n"):
        if not line.strip(" -=_"):
            continue
        if _ITEM.match(line):
            if _DECLARES.search(line) or line.rstrip().endswith(":"):
                close()  # A numbered step that heads a list of its own.
                lead.append(line)
            else:
                if items and (
                    re.match(r" ?1[.)、]", line) or line.startswith("|") != items[-1].startswith("|")
                ):
                    close()  # Another list starts.
                items.append(line)
            continue
        if items or line.startswith("#"):
            close()
        for sentence in filter(None, map(str.strip, _SENTENCE.split(line))):
            is_heading = sentence.startswith("#") and not re.search(
                r"(?:答案|结论|[Aa]nswer)[:是为] ?\S", sentence
            )
            if sentence.endswith(":") or is_heading or _BARE_HEADING.fullmatch(sentence):
                lead.append(sentence)
            else:
                items.append(sentence)
                close()
    close()
    return found
