"""MultiPL-E (Cassano et al., 2022). It has no reference solutions."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from evalbase.files.jsonl import Record
from problems.formats.format import Format, checked_function, texts
from problems.problem import PYTHON, CodeTests, JoinedTests, Problem, Sampling, is_python

_SPELT_OUT = {
    "javascript": "js",
    "julia": "jl",
    "racket": "rkt",
    "ruby": "rb",
    "rust": "rs",
    "go_test.go": "go",
    "humaneval_to_dlang.py": "d",
    "humaneval_to_r.py": "r",
}
_TASK_FILE = re.compile(r"((?:HumanEval|mbpp)_\d+_\w+)(\.results)?\.json(?:\.gz)?")
_BY_REFERENCE = re.compile(r"\)\.Equals\(\(*new (?:List|Dictionary)<")


def is_its_row(record: Record) -> bool:
    return all(record.get(name) is not None for name in ("name", "language", "stop_tokens"))


def completions_of(record: Record) -> Record:
    """A file of results holds each completion only within the program that ran."""
    results = record.get("results")
    if not is_its_row(record) or not isinstance(results, list) or record.get("completions") is not None:
        return record
    ending = "\n" + record.text("tests")
    programs = [result.get("program") if isinstance(result, dict) else None for result in results]
    if not all(isinstance(program, str) and program.endswith(ending) for program in programs):
        raise record.error("each of 'results' needs a 'program' that ends with the task's tests")
    others = {key: value for key, value in record.fields.items() if key != record.key("results")}
    return replace(record, fields={**others, "solution": [str(text)[: -len(ending)] for text in programs]})


def language_of(record: Record) -> str:
    name = str(record.get("language") or PYTHON).strip().lower()
    return PYTHON if is_python(name) else _SPELT_OUT.get(name, name)


def task_files(folder: Path) -> list[Path]:
    """As its harness keeps a run: for each task a file of completions, or else one of results."""
    matches = (match for path in sorted(folder.iterdir()) if (match := _TASK_FILE.fullmatch(path.name)))
    chosen = {match[1]: folder / match[0] for match in sorted(matches, key=lambda match: not match[2])}
    return list(chosen.values())


def parse(record: Record) -> Problem:
    task_id, prompt, tests = record.identifier("name"), record.text("prompt"), record.text("tests")
    if (language := language_of(record)) != PYTHON:
        joined = JoinedTests(source=tests, harness="multipl-e")
        stop = _stop_tokens(record)
        return Problem(
            task_id=task_id, prompt=prompt, language=language, prefix=prompt, stop=stop, tests=joined
        )
    function = checked_function(record, tests)
    return Problem(
        task_id=task_id,
        prompt=prompt,
        prefix=prompt,
        entry_point=function,
        function=function,
        tests=CodeTests(source=tests),
    )


def _stop_tokens(record: Record) -> tuple[str, ...]:
    tokens = record.get("stop_tokens") or []
    if isinstance(tokens, str):  # a table's cell
        with suppress(MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
            tokens = ast.literal_eval(tokens)
    return tuple(filter(None, texts(record, "'stop_tokens'", tokens)))


def _caveat(problems: list[Problem]) -> str | None:
    sources = [(item, item.tests.source) for item in problems if isinstance(item.tests, JoinedTests)]
    if hopeless := sum(item.language == "cs" and bool(_BY_REFERENCE.search(text)) for item, text in sources):
        return (
            f"The C# tests of {hopeless} of these tasks compare lists or dictionaries by reference, so no answer "
            "passes them. They count, as they do in published scores."
        )
    if unclosed := sum(item.language == "jl" and '""""' in item.prompt for item, _ in sources):
        return (
            f"The Julia prompts of {unclosed} of these tasks end their docstring with a quote too many, so no "
            "completion of them parses. They count, as they do in published scores. A chat answer can pass."
        )
    if any(item.language == "go" and '"strings"' not in item.prompt for item, _ in sources):
        return (
            "These Go prompts import only testing and fmt, and a function's body cannot import more, so one that "
            "uses strings, sort or math does not build. A chat answer may bring its own imports."
        )
    return None


FORMAT = Format(
    name="MultiPL-E",
    marks=("name", "prompt", "tests"),
    parse=parse,
    id_fields=("name",),
    test_fields=("tests",),
    spare_fields=("test",),
    cpu_seconds=15.0,
    seconds_by_language={**dict.fromkeys(("cs", "jl", "js", "r", "rb", "rs", "swift"), 5.0), "go": 30.0},
    caveat=_caveat,
    sampling=Sampling(20, 0.2, 0.95),
)
