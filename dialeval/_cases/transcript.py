"""Earlier turns as people write them down: "用户：…" on one line, "客服：…" on the next."""

from __future__ import annotations

import re
from collections.abc import Iterable

SPEAKER_NAMES = {
    "user": "user human customer client 用户 用戶 客户 客戶 顾客 买家 访客 我 问",
    "assistant": "assistant bot agent ai chatbot 助手 助理 客服 智能客服 机器人 機器人 坐席 卖家 商家 模型 答",
    "system": "system 系统提示 系统提示词",
}
_ROLES = {name: role for role, names in SPEAKER_NAMES.items() for name in names.split()}
# "A:" also starts an option in a list, or stands for the first of two people, so it counts only beside "Q:".
_INITIALS = {"q": "user", "u": "user", "a": "assistant"}
# Some teams use this name for the bot, and others for the system prompt.
_BOT_OR_INSTRUCTIONS = "系统"
_WRITTEN = {
    "user": ("user: ", "用户："),
    "assistant": ("assistant: ", "助手："),
    "system": ("system: ", "系统提示："),
}

_NUMBERING = r"(?:\d{1,3}[.、)）] ?|第.{1,3}轮[ :：]?)?"
_LABEL = re.compile(rf"{_NUMBERING}(?:[\[【](\w{{1,10}}?)\d*[\]】][:：]?|(\w{{1,10}}?) ?\d* ?[:：](?!//))")
_INLINE = re.compile(
    rf"(?:[/／|｜;；→]|(?<=[\s。？！?!]))(?= ?(?:{'|'.join(_ROLES)}|系统|[qua])\d* ?[:：])", re.I
)


def role_of(name: str) -> str:
    return _ROLES.get(name, name)


def is_transcript(text: str) -> bool:
    name = _speaker(text.strip())[0]
    return name in _ROLES or name in ("q", "u", _BOT_OR_INSTRUCTIONS)


def parse_transcript(text: str) -> list[dict[str, str]]:
    """A line without a speaker continues the turn above it. `text` must pass `is_transcript`."""
    lines = text.strip().splitlines()
    roles = _ROLES | (_INITIALS if any(_speaker(line)[0] in ("q", "u") for line in lines) else {})
    if len(lines) == 1:
        lines = _INLINE.split(lines[0])
    turns: list[tuple[str, list[str]]] = []
    unknown_names = []
    for line in lines:
        name, said = _speaker(line)
        if name == _BOT_OR_INSTRUCTIONS and not turns:
            raise ValueError("starts with '系统'; write '系统提示' for instructions, or '客服' for the bot")
        if role := "assistant" if name == _BOT_OR_INSTRUCTIONS else roles.get(name):
            turns.append((role, [said]))
        else:
            if name:
                unknown_names.append(name)
            turns[-1][1].append(line)
    if unknown_names and not {"user", "assistant"} <= {role for role, _ in turns}:
        raise ValueError(
            f"has a line that starts with {unknown_names[0]!r}; if that is a speaker, write 用户/user or "
            "客服/assistant, and if not, join it to the line above"
        )
    return [{"role": role, "content": "\n".join(said).strip()} for role, said in turns]


def as_transcript(turns: Iterable[tuple[str, str]], *, chinese: bool) -> str:
    """From each turn's role and text."""
    return "\n".join(_WRITTEN[role][chinese] + text for role, text in turns)


def _speaker(line: str) -> tuple[str, str]:
    label = _LABEL.match(line := line.strip())
    name = (label[1] or label[2]).casefold() if label else ""
    return (name, line[label.end() :]) if label and not name.isdecimal() else ("", line)
