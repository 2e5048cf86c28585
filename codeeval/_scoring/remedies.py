"""Failures that come of how samples were made or read, and not of the model's code."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from codeeval._extraction import Mode, extracted, looks_like_chat
from codeeval._grading.verdict import Verdict
from evalbase.errors import Message, Setting
from evalbase.reasoning import is_unfinished
from evalbase.text import counted
from problems.problem import PYTHON, Problem
from problems.samples import Sample
from sandbox.outcome import Status

_CAPPED = ("length", "max_tokens", "model_length")
# Of the samples that do not compile, so many are looked at.
_MOST_READ = 200
# What is said of one sample, and of several.
CHAT_ANSWERS = "looks like a chat answer", "look like chat answers"
_BODIES = "has only a function's body as its solution", "have only a function's body as their solution"
_RUNAWAYS = "goes on after its function ends", "go on after their function ends"


class Remedies:
    def __init__(self, mode: Mode) -> None:
        self.cut_off = 0
        self._mode = mode
        self._read = self._bodies = self._runaways = self._chats = 0

    def add(self, problem: Problem, row: Mapping[str, Any], verdict: Verdict) -> None:
        if verdict.passed is not False:
            return
        is_whole = not isinstance(row.get("completion"), str)
        text = row.get("solution" if is_whole else "completion")
        text = text if isinstance(text, str) else ""
        if row.get("cut_off") is True or row.get("finish_reason") in _CAPPED or is_unfinished(text):
            self.cut_off += 1
        elif verdict.status is Status.SYNTAX_ERROR and self._mode != "chat" and self._read < _MOST_READ:
            self._read += 1
            if looks_like_chat(text):
                self._chats += self._mode == "stop"  # the tally counts them where nothing is extracted
            elif is_whole:
                self._bodies += bool(problem.prefix) and text.lstrip("\r\n").startswith((" ", "\t"))
            elif self._mode == "none" and (problem.language == PYTHON or problem.stop):
                [cut] = extracted([Sample(problem, text, False, {})], "stop")
                self._runaways += len(cut.program.strip()) < len((problem.prefix + text).strip())

    def notes(self) -> Iterator[str]:
        if self.cut_off:
            yield (
                f"{counted(self.cut_off, 'failing sample was', 'failing samples were')} cut off before the answer "
                "ended, as a rule by the cap on tokens. Generate with a higher one (max_tokens), or the score is "
                "too low."
            )
        least = "At least " if self._read == _MOST_READ else ""
        for mode, count, words in (
            ("chat", self._bodies, _BODIES),
            ("chat", self._chats, CHAT_ANSWERS),
            ("stop", self._runaways, _RUNAWAYS),
        ):
            if count:
                yield Message(least, *try_extracting(mode, count, *words).parts)


def try_extracting(mode: str, count: int, of_one: str, of_many: str) -> Message:
    samples = counted(
        count, f"sample that does not compile {of_one}", f"samples that do not compile {of_many}"
    )
    return Message(f"{samples}; ", Setting("extract", mode, verb="try "), ".")
