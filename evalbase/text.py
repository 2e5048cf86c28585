"""Shortens, folds and repairs text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence

MAX_TEXT_CHARS = 20_000

# Each piece ends before an ASCII character if one is near, since that never combines with what precedes it.
_PIECE = re.compile(r".{1,500}[^\x00-\x7f]{0,500}", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")


def listed(names: Sequence[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")


def counted(number: int, one: str, many: str | None = None) -> str:
    """Such as "1 sample" and "2,000 samples". Give `many` where adding an s will not do."""
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


def shortened(text: str, limit: int, gap: str = " […{} characters left out…] ", *, parts: int = 2) -> str:
    """Both ends of a long text, since an answer usually stands at one. The tail gets one of `parts` shares.

    Judge prompts hold the default `gap`, so changing it makes every cached verdict on a long reply stale.
    """
    if len(text) <= limit:
        return text
    return text[: limit * (parts - 1) // parts] + gap.format(len(text) - limit) + text[-(limit // parts) :]


def clipped(text: str) -> str:
    """Shortened so that one enormous text cannot swamp a web page."""
    return shortened(text, MAX_TEXT_CHARS, "\n[… {:,} …]\n")


def excerpt(text: str, limit: int) -> str:
    """Shortened to one line."""
    return shortened(" ".join(text.split()), limit, " … ", parts=3)


def before_stop(text: str, stops: Iterable[str]) -> str:
    """The text up to the first of the stop strings, or all of it."""
    return text[: min((text.index(stop) for stop in stops if stop and stop in text), default=None)]


def folded(text: str) -> str:
    """In one letter case and width. Done in pieces, since NFKC takes quadratic time on combining marks."""
    return "".join(unicodedata.normalize("NFKC", piece) for piece in _PIECE.findall(text)).casefold()


def encodable(text: str, mark: str = "?") -> str:
    """Join the halves of each surrogate pair, and put `mark` for a lone half, which UTF-8 cannot hold."""
    joined = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
    return _SURROGATE.sub(mark, joined)
