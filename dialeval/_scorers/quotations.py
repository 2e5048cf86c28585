"""Finds where a reply only quotes the user, as the fallback 关于“…”，请查看帮助中心 does."""

from __future__ import annotations

import re
from itertools import takewhile
from operator import eq

# Anything shorter may be a name, or the confirmation of what the user asked for.
_SHORTEST_OPENING = 10
_IN_QUOTES = re.compile(r"[“\"「『]([^“”\"「」『』\n]{8,2000})[”\"」』]")
_CLAUSE_MARK = re.compile("[，。？！,?!]")


def without_quotations(reply: str, turn: str) -> str:
    """The reply less its copy of the turn's opening, and its quotations of more than a phrase."""

    def dropped(quoted: re.Match[str]) -> str:
        words = quoted[1].rstrip(".…")
        is_copy = words in turn and (turn.startswith(words) or _CLAUSE_MARK.search(words))
        return "" if is_copy else quoted[0]

    reply = _IN_QUOTES.sub(dropped, reply)
    start = reply.find(turn[:_SHORTEST_OPENING]) if len(turn) >= _SHORTEST_OPENING else -1
    if start < 0:
        return reply
    copied = sum(takewhile(bool, map(eq, reply[start:], turn)))
    return reply[:start] + reply[start + copied :]
