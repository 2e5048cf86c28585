"""Chooses how to find the program, by the mode and by the kind of problem."""

from __future__ import annotations

import re
from itertools import islice
from typing import Literal

from codeeval._extraction.function import function_program
from codeeval._extraction.markup import (
    before_end_mark,
    plain,
    read_blocks,
    split_at_fences,
    without_reasoning,
)
from codeeval._extraction.module import module_program
from codeeval._extraction.script import script_program
from codeeval._extraction.snippet import before_snippet_end, snippet_of
from codeeval._extraction.stop import cut_continuation
from problems.problem import Shape

# Some 65,000 tokens. What goes on beyond them is a model that repeats itself.
MAX_ANSWER_CHARS = 2**18
_STRING = re.compile(r""""(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?""")
# MBPP's own prompt shows each answer in quotes, and a model that is given it writes them too.
_BEFORE_DONE = re.compile(r"\s{0,9}(?:\[BEGIN\]\s{0,9})?'(?!'')(.*?)'\s{0,9}\[DONE\]", re.DOTALL)


def predicted(text: str, asked: Literal["input", "output"]) -> str:
    """The call or the value in an answer to CRUXEval."""
    answer = before_end_mark(without_reasoning(plain(text))[-MAX_ANSWER_CHARS:])
    answer = answer.rpartition("[ANSWER]")[2].partition("[/ANSWER]")[0]
    fenced = [text for label, text in split_at_fences(answer) if label is not None and text.strip()]
    answer = (fenced[-1] if fenced else answer).strip().strip("`")
    answer = answer[max((found.start() for found in re.finditer(r"(?m)^assert ", answer)), default=0) :]
    # The sign that follows the call, and not one in a string.
    literals = [found.span() for found in _STRING.finditer(answer)]
    signs = (found.start() for found in re.finditer(r"(?<=\)) *==", answer))
    at = next((at for at in islice(signs, 100) if not any(start < at < end for start, end in literals)), None)
    side = answer if at is None else answer[:at] if asked == "input" else answer[at:].partition("==")[2]
    return side.removeprefix("assert ").strip()


def extract(
    mode: Literal["stop", "chat"],
    text: str,
    *,
    prefix: str,
    function: str | None,
    is_whole: bool,
    shape: Shape = "script",
) -> str:
    """The whole program to run.

    `prefix` is what a completion continues, and `is_whole` says that `text` holds it already. `function` is
    the bare name under test, or None for an answer of another `shape`.
    """
    text, prefix = plain(text), plain(prefix)
    # Some harnesses strip the prompt before they put it in front.
    if is_whole and prefix.strip() and text.lstrip().startswith(prefix.strip()):
        prefix = prefix.strip()
        text, is_whole = text.lstrip()[len(prefix) :], False
    if quoted := _BEFORE_DONE.match(text):
        text = quoted[1]
    if shape == "snippet":
        text = before_snippet_end(without_reasoning(text))
    if mode == "stop":
        return cut_continuation("" if is_whole else prefix, text[:MAX_ANSWER_CHARS], function)
    answer = before_end_mark(without_reasoning(text)[:MAX_ANSWER_CHARS])
    blocks = read_blocks(answer)
    if function is not None:
        return function_program(prefix, blocks, function)
    if shape == "snippet":
        return snippet_of(blocks) or answer
    if shape == "module" and (module := module_program(prefix, blocks)):
        return module
    script = script_program(blocks) or answer
    return f"{prefix.rstrip()}\n{script}" if prefix and not is_whole else script
