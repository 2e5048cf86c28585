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
from problems.problem import PYTHON, Prediction
from problems.samples import Sample
from sandbox.errors import missing_extra

Mode = Literal["none", "stop", "chat", "evalplus"]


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
    from codeeval._extraction.markup import before_end_mark, without_reasoning
    from codeeval._extraction.program import extract, predicted

    def program(sample: Sample) -> str:
        problem = sample.problem
        text = sample.raw if mode == "chat" and sample.raw is not None else sample.text
        if isinstance(problem.tests, Prediction):
            return predicted(text, problem.tests.asked)
        if problem.suffix is not None and not sample.is_whole:
            # A gap may begin and end inside a word, so nothing else is safe to cut.
            return problem.prefix + before_end_mark(without_reasoning(text)) + problem.suffix
        if mode == "evalplus":
            return _sanitized(sample)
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


def _sanitized(sample: Sample) -> str:
    """By EvalPlus's own code, which parses the text in this process."""
    try:
        from evalplus.sanitize import sanitize
    except ImportError:
        raise missing_extra("evalplus", "--extract evalplus") from None
    problem = sample.problem
    if problem.language != PYTHON:
        raise InputError(Message(Setting("extract", "evalplus"), " reads only Python"))
    return str(
        sanitize(sample.text if sample.is_whole else f"{problem.prefix}\n{sample.text}", problem.function)
    )


def looks_like_chat(text: str) -> bool:
    from codeeval._extraction import markup

    return markup.looks_like_chat(text)
