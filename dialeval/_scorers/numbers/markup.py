"""Turn Markdown, LaTeX and full-width forms into plain text, remembering what was bold or boxed."""

import re
import unicodedata
from dataclasses import dataclass

Span = tuple[int, int]


@dataclass(frozen=True)
class PlainText:
    text: str
    bold: tuple[Span, ...]
    boxed: tuple[Span, ...]

    def tail(self, start: int) -> "PlainText":
        def shifted(spans: tuple[Span, ...]) -> tuple[Span, ...]:
            return tuple((max(0, left - start), right - start) for left, right in spans if right > start)

        return PlainText(self.text[start:], shifted(self.bold), shifted(self.boxed))


# Private-use characters that carry the spans through the rewrites.
_BOLD, _END_BOLD, _BOX, _END_BOX, _DOLLAR = _MARKS = "\ue000\ue001\ue002\ue003\ue004"

# Not NFKC, which would read 2½ as 21/2, 10² as 102, and the comma of "100，200" as a thousands separator.
_CHARACTERS: dict[int, str] = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F) if chr(code) != "，"},
    **{
        ord(old): new
        for old, new in zip(
            "萬億兩點個約為負貳參陸噸時鐘塊減於對錯總計",
            "万亿两点个约为负贰叁陆吨时钟块减于对错总计",
            strict=True,
        )
    },
    **{ord(old): new for old, new in zip("−–﹣〜￥’⁄✕\t\r\u00a0\u3000", "---~¥'/×    ", strict=True)},
    **{ord(each): " " + unicodedata.normalize("NFKC", each).replace("⁄", "/") for each in "½⅓⅔¼¾⅕⅛"},
    **{ord(each): unicodedata.normalize("NFKC", each).replace("2", "^2") for each in "㎡㎏㎞㎝㎜"},
    **dict.fromkeys(map(ord, _MARKS + "\u200b\u200c\u200d\ufeff\ufe0f`"), ""),
    ord("²"): "^2",
    ord("³"): "^3",
    0x2009: " ",
    0x202F: " ",
}
_SYMBOLS = {
    "times": "×", "cdot": "×", "div": "÷", "approx": "≈", "pm": "±", "sim": "~", "circ": "°", "sqrt": "√",
    "pi": "π", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "yen": "¥",
    "therefore": "∴", "Rightarrow": "→", "rightarrow": "→", "implies": "→", "left": "", "right": "",
    "quad": " ", "qquad": " ", "displaystyle": "",
}  # fmt: skip
_GROUP = r"\{([^{}]{0,200})\}"
_DEEPEST_NESTING = 4

_BEFORE_GROUPS = [
    (r"(?<=[0-9])[\u2009\u202f](?=[0-9]{3})", ""),
    (r"(?<=[０-９])，(?=[０-９]{3}(?![０-９]))", ","),
]
_LATEX = [
    (r"\\\$", _DOLLAR),
    # In a formula, 5! is a factorial. It becomes an expression, which is no final answer.
    (r"(?<=[0-9])!(?= ?(?:[}$=≈×÷+]|\\[)\]a-z]))", "×…×1"),
    (r"\$\$|\\[()\[\]]|\\(?:begin|end)\{[a-z*]{1,12}\}|&(?==)", " "),
    (r"\$(?=\S)([^$\n]{1,200})(?<=[^\s(])\$(?![0-9.])|\$([^$\n ]{1,200})\$(?![0-9])", r"\1\2"),
    (r"\$ ([^$\n]{0,200}[=\\][^$\n]{0,200}) \$(?! ?[0-9])", r"\1"),
    (r"\\\\", "\n"),
    (r"\{,\}", ","),
    (r"\\!|(?<=[0-9])\\,(?=[0-9])|\\(?=%)", ""),
    (r"\\[,;: ]", " "),
]
_GROUPS = [
    (rf"\\(?:mathbf|textbf|boldsymbol){_GROUP}", rf"{_BOLD}\1{_END_BOLD}"),
    (rf"\\(?:text|textrm|mathrm|mbox|underline){_GROUP}", r"\1"),
    (r"(?<=[0-9])(?=\\[dt]?frac)", " "),
    (r"\\[dt]?frac\{(-?[0-9]{1,30})\}\{([0-9]{1,30})\}|\\[dt]?frac([0-9])([0-9])", r"\1\3/\2\4"),
    (rf"\\[dt]?frac{_GROUP}{_GROUP}", r"(\1)÷(\2)"),
    (rf"\\(?:boxed|fbox) ?{_GROUP}", rf"{_BOX}\1{_END_BOX} "),
    (rf"([√^_]){_GROUP}", r"\1\2"),
]
_MARKDOWN = [
    (r"\^°", "°"),
    (r"<br ?/?>", "\n"),
    (r"<(b|strong)>([^\n<]{1,200})</\1>", rf"{_BOLD}\2{_END_BOLD}"),
    (r"<answer>\s?", "Answer: "),
    (r"</?(?:answer|p|span|em|i|u|div|li|ul|ol)>", ""),
    (r"~~[^\n~]{1,200}~~", ""),
    (r"(?<![0-9)])(\*\*\*?|__)([^\n]{1,200}?)\1", rf"{_BOLD}\2{_END_BOLD}"),
    (r"(?<![0-9A-Za-z)*])\*(?=\S)([^\n*]{1,40})(?<=\S)\*(?![0-9A-Za-z(])", r"\1"),
    (r"(?<=[0-9)])\*\*(?=[0-9])", "^"),
    (r"\*\*", ""),
    (r" {2,}", " "),
    (r"(?m)^ ?(?:> ?){1,5}", ""),
    (r"(?m)^ ?[-*+•] ", "• "),
    (r"(?<![0-9=,.×÷*/+-])(?<![=×÷*/+-] )([0-9]{1,3})，(?=[0-9]{3} ?元)", r"\1,"),
    (rf"(?<=[ \n])([{_MARKS[:4]}]) | (?=[{_END_BOLD}{_END_BOX}])", r"\1"),
    (_DOLLAR, "$"),
]


def plain_text(source: str) -> PlainText:
    text = _rewrite(_rewrite(source, _BEFORE_GROUPS).translate(_CHARACTERS), _LATEX)
    if "\\" in text or "{" in text:
        text = re.sub(r"\\([A-Za-z]{1,20})", lambda command: _SYMBOLS.get(command[1], command[0]), text)
        for _ in range(_DEEPEST_NESTING):
            text = _rewrite(text, _GROUPS)
    return _lift_spans(_rewrite(text, _MARKDOWN).strip())


def _rewrite(text: str, rules: list[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def _lift_spans(marked: str) -> PlainText:
    pieces = []
    length = 0
    opened: dict[str, int] = {}
    spans: dict[str, list[Span]] = {_BOLD: [], _BOX: []}
    for piece in re.split(f"([{_MARKS[:4]}])", marked):
        if piece in (_BOLD, _BOX):
            opened.setdefault(piece, length)
        elif piece in (_END_BOLD, _END_BOX):
            opener = _BOLD if piece == _END_BOLD else _BOX
            if opener in opened:
                spans[opener].append((opened.pop(opener), length))
        else:
            pieces.append(piece)
            length += len(piece)
    return PlainText("".join(pieces), tuple(spans[_BOLD]), tuple(spans[_BOX]))
