"""Finds the program in what a model wrote.

    program.py -> markup.py (reasoning, fences) -> lines.py -> statements.py
               -> stop.py, or by the answer's shape function.py, module.py, script.py or snippet.py
    other_languages.py -> markup.py, outline.py (tree-sitter)

Nothing here runs or even compiles the text. Python's own parser can crash on deep nesting, prints warnings, and
knows only this interpreter's grammar, so a small lexer does the reading, in one pass. The modules are loaded only
when a run needs them.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, cast, get_args

from codeeval._languages.choice import in_own_language
from evalbase.errors import InputError, Message, Setting
from problems.problem import PYTHON
from problems.samples import Sample

Mode = Literal["none", "stop", "chat"]


def parse_mode(typed: str) -> Mode:
    if typed.lower() not in get_args(Mode):
        raise InputError(
            Message(Setting("extract"), f" must be one of {', '.join(get_args(Mode))}, not {typed!r}")
        )
    return cast(Mode, typed.lower())


def extracted(samples: Iterable[Sample], mode: Mode) -> Iterable[Sample]:
    """Each with its problem in the sample's own language."""
    samples = map(in_own_language, samples)
    if mode == "none":
        return samples
    from codeeval._extraction import other_languages
    from codeeval._extraction.program import extract

    def program(sample: Sample) -> str:
        problem = sample.problem
        text = sample.raw if mode == "chat" and sample.raw is not None else sample.text
        if problem.language != PYTHON:
            return other_languages.extract(mode, text, problem, is_whole=sample.is_whole)
        return extract(
            mode,
            text,
            prefix=problem.prefix,
            function=problem.function,
            is_whole=sample.is_whole,
            shape=problem.shape,
        )

    return (replace(sample, text=program(sample), is_whole=True) for sample in samples)


def looks_like_chat(text: str) -> bool:
    from codeeval._extraction import markup

    return markup.looks_like_chat(text)
