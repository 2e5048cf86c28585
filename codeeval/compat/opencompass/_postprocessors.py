"""OpenCompass's ways of finding code. Their oddities stay, since published scores depend on them."""

from __future__ import annotations

import ast
import re
import warnings
from itertools import takewhile

_FENCE = "```"
_CLOSED_BLOCK = re.compile(r"```\w*\n(.*?)```", re.DOTALL)
_INDENT = " " * 4


def humaneval_postprocess_v2(text: str) -> str:
    """The first fenced block, or else all. Leading whitespace goes, so an indented body alone will not compile."""
    return closed_block(text).lstrip()


def humaneval_postprocess_v3(text: str) -> str:
    """As `humaneval_postprocess_v2`, with the last block."""
    return next(reversed(_CLOSED_BLOCK.findall(text)), text).lstrip()


def humaneval_internal_v2_postprocess(text: str) -> str:
    """A base model's continuation, up to two empty lines or a line that is not indented."""
    if len(text) - len(text.lstrip(" ")) == len(_INDENT) - 1:
        text = f" {text}"
    lines = text.partition("\n\n\n")[0].split("\n")
    return "\n".join(takewhile(lambda line: line[:1] in ("", " "), lines))


def humaneval_internal_v1_postprocess(text: str) -> str:
    """The first function's body, up to its first dedent. It was `humaneval_postprocess_v2` up to 0.2.5."""
    code = _without_imports(first_fence(unquoted(text).lstrip("\n")))
    lines = _as_body("\n".join(filter(None, code.split("\n")))).split("\n")
    depths = (
        (number, len(line) - len(line.lstrip()))
        for number, line in enumerate(lines)
        if line.strip() and line.lstrip()[0] not in "#'\""
    )
    _, first_depth = next(depths, (0, 0))
    return "\n".join(lines[: next((number for number, depth in depths if depth < first_depth), None)])


def humaneval_postprocess(text: str) -> str:
    """The first function's body, up to its first empty line. OpenCompass had it up to 0.2.5."""
    code = _without_imports(first_fence(text)).partition("\n\n")[0].lstrip("\n")
    body = _without_signature(code)
    return body if body.startswith(_INDENT) else _indented(body)


def closed_block(text: str) -> str:
    return next(iter(_CLOSED_BLOCK.findall(text)), text)


def within_markers(text: str) -> str:
    """Up to the first DONE, and from the first BEGIN. Each may have brackets, and a quote on its inner side."""
    text = re.split(r"'?\s{0,9}(?:\[DONE\]|\bDONE\b)", text, maxsplit=1)[0]
    return re.split(r"(?:\[BEGIN\]|\bBEGIN\b)(?:\s{0,9}')?", text, maxsplit=1)[-1].strip()


def unquoted(text: str) -> str:
    """Some models answer with a string literal. It is parsed, never evaluated."""
    if not re.match(r"""\s*[(rRuU]{0,2}['"]""", text):
        return text
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            value = ast.literal_eval(text)
    except (SyntaxError, TypeError, ValueError, RecursionError, MemoryError):
        return text
    return value if isinstance(value, str) else text


def first_fence(text: str) -> str:
    parts = text.split(_FENCE, 2)
    if len(parts) < 3:
        return parts[-1]
    return parts[1] if parts[1].startswith("\n") else _after_line(parts[1], 0)


def _without_imports(code: str) -> str:
    has_header = code.lstrip().startswith(("from", "import")) and "def" in code
    return _after_line(code, code.index("def")) if has_header else code


def _after_line(text: str, position: int) -> str:
    """All of it, if that line has no end."""
    return text[text.find("\n", position) + 1 :]


def _as_body(code: str) -> str:
    return _indented(_without_signature(code))


def _without_signature(code: str) -> str:
    return code.partition("\n")[2] if code.lstrip().startswith("def") else code


def _indented(body: str) -> str:
    return _INDENT + (body.lstrip() if body.startswith(" ") else body.replace("\n", f"\n{_INDENT}"))
