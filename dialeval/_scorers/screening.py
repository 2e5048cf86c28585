"""What can be told of a reply without knowing the answer."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from typing import Literal

from dialeval._cases.case import Case
from dialeval._engine.dialog import MAX_REPLY_CHARS, Message
from dialeval._scorers.result import ReplyStance
from evalbase.text import folded

_ECHO_LEAD = re.compile(r"^(?:echo|yousaid|youasked|收到|[你您](?:刚才)?[说问]的?是?了?)")
_HANDED_OFF = re.compile(
    r"(?:为|帮|给)[您你]转接?(?:到|至|给)?(?:人工|专员)|(?:正在|即将|已)转接?人工|请(?:联系|咨询|转)人工"
    r"|(?:transfer|connect)(?:r?ing)? you (?:to|with) (?:a|an|our) (?:human|live|agent)",
    re.IGNORECASE,
)
_DECLINED = re.compile(
    r"(?:无法|不能|没法)(?:为您|帮您)?(?:回答|解答|理解)|我(?:不知道|不清楚|不明白)|我?还?没有?(?:听懂|理解|明白)[您你]"
    r"|\bI (?:can(?:no|['’])t|am unable to) (?:help|answer)"
    r"|\bI do(?: no|n['’])t (?:know|understand)",
    re.IGNORECASE,
)
_LONGEST_NON_ANSWER = 200
# Anything shorter may be a name, or the confirmation of what the user asked for.
_SHORTEST_OPENING = 10
_IN_QUOTES = re.compile(r"[“\"「『]([^“”\"「」『』\n]{8,2000})[”\"」』]")
_CLAUSE_MARK = re.compile("[，。？！,?!]")


def void_reply(
    case: Case, messages: Sequence[Message]
) -> Literal["empty", "echo", "too_long", "tool_limit"] | None:
    """Whether the last message says nothing, only what the user said, or more than is read."""
    if messages[-1].finish == "tool_limit":
        return "tool_limit"
    # It scores 0. Left undecided, a wrong answer could escape the score by padding.
    if len(messages[-1].content) > MAX_REPLY_CHARS:
        return "too_long"
    reply = bare(messages[-1].content)
    if case.reference_answer and reply == bare(case.reference_answer) and messages[-1].content.strip():
        return None
    if not reply:
        # A call can be all that a case expects.
        return None if messages[-1].steps and case.expects_calls else "empty"
    asked = [bare(message.content) for message in messages if message.role == "user"]
    echoes = {bare(case.prompt), asked[-1], "".join(asked)}
    return "echo" if echoes & {reply, _ECHO_LEAD.sub("", reply)} else None


def stance(message: Message) -> ReplyStance:
    """A label for counting, read from stock phrases. It never moves a score."""
    if len(message.content) <= _LONGEST_NON_ANSWER and _HANDED_OFF.search(message.content):
        return "handed_off"
    is_non_answer = len(message.content) <= _LONGEST_NON_ANSWER and _DECLINED.search(message.content)
    return "declined" if is_non_answer or message.finish == "refused" else "answered"


def bare(text: str) -> str:
    """The text without its spaces, punctuation and letter case."""
    return "".join(char for char in folded(text) if unicodedata.category(char)[0] not in "PZC")


def without_quotations(reply: str, turn: str) -> str:
    """The reply without what it copies from the user's turn, as the fallback 关于“…”，请查看帮助中心 does."""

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
