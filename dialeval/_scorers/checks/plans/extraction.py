"""Finds the plan in a reply, among its prose and fences."""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from dialeval._scorers.checks.plans.json_plans import Translator, Unreadable
from dialeval._scorers.checks.plans.python_plans import MAX_CODE_CHARS, parsed, runnable
from dialeval._scorers.lenient_json import lenient_json

# Tildes count only on a line of their own, since chat is full of them.
_TILDE_FENCE = re.compile(r"^~~~(?=\w*$)", re.MULTILINE)
_FENCE = re.compile(r"`{3,}(?:([A-Za-z][\w+-]{0,20})?[ \t]*\n|json)?(.*?)(?:`{3,}|\Z)", re.DOTALL)
_CONTROL_FLOW = re.compile(r"^[ \t]*(?:if|for|while)\b", re.MULTILINE)
_JSON_START = re.compile(r"\[\s*[{\"]|\{\s*\"")
_CODE_LINE = re.compile(r"\s*(?:(?:if|elif|else|for|while|def|import|from|try|with)\b|[A-Za-z_][\w.]* ?[=(])")
_NO_PROSE = re.compile(r"(?:</?\w+>|[\s\d,.、-])*")
_MAX_JSON_STARTS = 200


@dataclass(frozen=True)
class Extracted:
    """`blocks` are Python, in the reply's order."""

    blocks: tuple[str, ...]
    # False where calls were picked out of sentences, which may hold conditions that the calls lack.
    whole: bool = True


def extract(reply: str, actions: Collection[str], readings: Collection[str]) -> Extracted:
    """No blocks come back if the reply has no plan, or one that cannot be read with certainty."""
    reply = _TILDE_FENCE.sub("```", reply.replace("\r\n", "\n"))
    finder = _Finder(actions, readings)
    try:
        fenced = [finder.block(body, tag.lower()) for tag, body in _FENCE.findall(reply)]
        if any(fenced):
            return Extracted(tuple(filter(None, fenced)))
        return finder.unfenced(reply)
    except (Unreadable, RecursionError):
        return Extracted(())


def without_plan(reply: str) -> str:
    """What the reply tells the user."""
    return _FENCE.sub("\n", _TILDE_FENCE.sub("```", reply))


class _Finder:
    def __init__(self, actions: Collection[str], readings: Collection[str]) -> None:
        self._actions = actions
        self._translator = Translator(actions, readings)
        self._named = re.compile("|".join(actions))
        self._call = re.compile(rf"(?a:\b)(?:{'|'.join(actions)})[(（][^()（）\n]{{1,200}}[)）]")

    def block(self, body: str, tag: str) -> str:
        has_calls = bool(self._call.search(body))
        if not _JSON_START.match(body.strip()):
            is_python = has_calls or (tag.startswith("py") and not self._steps(body))
            if is_python and (source := runnable(body, self._actions)) is not None:
                return source
            if has_calls or _CONTROL_FLOW.search(body):
                raise Unreadable
        if len(body) > MAX_CODE_CHARS:
            raise Unreadable
        values, is_clean = json_values(body)
        if not is_clean and self._named.search(body) and (start := re.search(r"[\[{]", body)):
            if (repaired := lenient_json(body[start.start() :])) is None:
                raise Unreadable
            values = [[repaired]]
        return "\n".join(self._translator.lines(values))

    def unfenced(self, text: str) -> Extracted:
        values, is_clean = json_values(text)
        if blocks := tuple(filter(None, ("\n".join(self._translator.lines(value)) for value in values))):
            return Extracted(blocks, whole=is_clean and not _CONTROL_FLOW.search(text))
        lines = text.split("\n")
        code = [index for index, line in enumerate(lines) if _CODE_LINE.match(line)]
        stretch = "\n".join(lines[code[0] : code[-1] + 1]) if code else ""
        for candidate in (text, stretch):
            if self._call.search(candidate) and (source := runnable(candidate, self._actions)):
                return Extracted((source,), whole=self._call.findall(candidate) == self._call.findall(text))
        calls = [call for call in self._call.findall(text) if parsed(call)]
        source = runnable("\n".join(calls), self._actions)
        return Extracted((source,) if source else (), whole=False)

    def _steps(self, body: str) -> list[str]:
        return list(self._translator.lines(json_values(body)[0]))


def json_values(text: str) -> tuple[list[list[Any]], bool]:
    """The outermost JSON values, in runs that no prose interrupts, and whether there are some and none is broken."""
    runs: list[list[Any]] = []
    position, is_clean = 0, True
    for _ in range(_MAX_JSON_STARTS):
        start = _JSON_START.search(text, position)
        if start is None:
            return runs, is_clean and bool(runs)
        follows_on = runs and _NO_PROSE.fullmatch(text, position, start.start())
        try:
            value, position = json.JSONDecoder().raw_decode(text, start.start())
        except ValueError:
            position, is_clean = start.start() + 1, False
            continue
        if not follows_on:
            runs.append([])
        runs[-1].append(value)
    return runs, False
