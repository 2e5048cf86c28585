"""One letter case and width for a reply's text."""

import unicodedata

_PIECE = 1000


def folded(text: str) -> str:
    """In pieces, since normalising a run of combining marks takes quadratic time."""
    pieces = (text[start : start + _PIECE] for start in range(0, len(text), _PIECE))
    return "".join(unicodedata.normalize("NFKC", piece) for piece in pieces).casefold()
