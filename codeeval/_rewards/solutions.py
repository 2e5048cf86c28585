"""The solutions that a row brings along, which its makers hold to be right."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from codeeval._extraction.markup import read_blocks
from codeeval._grading.syntax import globals_of
from codeeval._rewards.rows import member, stored_in
from evalbase.errors import InputError

_SINGLE = ("gold_standard_solution", "completion", "canonical_solution", "solution")
_PYTHON_3 = (3, "PYTHON3")


def solutions_in(columns: Mapping[str, Any]) -> Iterator[str]:
    """Each as code, without the fence that PrimeIntellect puts around it."""
    for text in _candidates(columns):
        if isinstance(text, str) and text.strip():
            blocks = read_blocks(text) if "```" in text and globals_of(text) is None else ()
            yield max((block.text for block in blocks if block.is_fenced), key=len, default=text)


def _candidates(columns: Mapping[str, Any]) -> Iterator[object]:
    listed = columns.get("solutions")
    if isinstance(listed, str) and listed.lstrip().startswith(("[", "{")):
        with suppress(InputError):
            listed = stored_in(listed, "'solutions'")
    if isinstance(listed, dict):  # CodeContests has them in several languages
        written = zip(_as_list(listed.get("language")), _as_list(listed.get("solution")), strict=False)
        listed = [code for language, code in written if language in _PYTHON_3]
    yield from _as_list(listed)
    yield from map(columns.get, _SINGLE)
    with suppress(InputError):  # a row can give rewards without them
        yield member(columns.get("extra_info"), "reference")
        for inference in _as_list(columns.get("inferences")):  # AceCode's answers by models, with scores
            if member(inference, "pass_rate") == 1:
                yield member(inference, "completion")


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
