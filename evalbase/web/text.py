"""Keeps one enormous text from swamping a page."""

MAX_TEXT_CHARS = 20_000


def clipped(text: str) -> str:
    """Both ends of a long text, around the number of characters left out."""
    half, dropped = MAX_TEXT_CHARS // 2, len(text) - MAX_TEXT_CHARS
    return text if dropped <= 0 else f"{text[:half]}\n[… {dropped:,} …]\n{text[-half:]}"
