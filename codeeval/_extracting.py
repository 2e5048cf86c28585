"""`--extract`, applied to samples. The extractor is loaded only when a run needs it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, cast, get_args

from evalbase.errors import InputError
from problems.samples import Sample

Mode = Literal["none", "stop", "chat"]


def parse_mode(typed: str) -> Mode:
    if typed.lower() not in get_args(Mode):
        raise InputError(f"--extract must be one of {', '.join(get_args(Mode))}, not {typed!r}")
    return cast(Mode, typed.lower())


def extracted(samples: Iterable[Sample], mode: Mode) -> Iterable[Sample]:
    if mode == "none":
        return samples
    from codeeval._extraction import extract

    def program(sample: Sample) -> str:
        problem = sample.problem
        return extract(
            mode, sample.text, prefix=problem.prefix, function=problem.function, is_whole=sample.is_whole
        )

    return (replace(sample, text=program(sample), is_whole=True) for sample in samples)


def looks_like_chat(text: str) -> bool:
    from codeeval import _extraction

    return _extraction.looks_like_chat(text)
