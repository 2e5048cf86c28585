"""HumanEval (Chen et al., 2021), and any file in its format, such as HumanEval-Infilling and HumanEval-ET."""

from __future__ import annotations

import importlib.util
from pathlib import Path

from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from problems.formats.format import Format, listed_tests
from problems.problem import CodeTests, Problem

# HumanEval-ET keeps its further asserts in the first.
_LISTS = ("test_case_list", "test_list")
_ID_FIELDS = ("task_id", "name", "id")


def bundled_file() -> Path:
    spec = importlib.util.find_spec("human_eval")
    for folder in (spec.submodule_search_locations or ()) if spec else ():
        # A checkout of human-eval keeps its data beside the package, a release inside it.
        for path in (
            Path(folder, "data", "HumanEval.jsonl.gz"),
            Path(folder).parent / "data/HumanEval.jsonl.gz",
        ):
            if path.is_file():
                return path
    raise InputError("HumanEval's problems come with the human-eval package: pip install 'human-eval>=1.0.3'")


def parse(record: Record) -> Problem:
    prompt = record.text("prompt")
    solution, suffix = record.optional_text("canonical_solution"), record.optional_text("suffix")
    is_solved = solution or (suffix and solution is not None)  # a gap may be empty
    entry_point = record.text("entry_point").strip()
    if not entry_point:
        raise record.error("'entry_point' is empty")
    source = record.text("test")
    held = set(map(str.strip, source.split("\n")))
    further = [line for line in listed_tests(record, *_LISTS) if line.strip() not in held]
    return Problem(
        task_id=record.identifier(record.first_of(*_ID_FIELDS) or "task_id"),
        prompt=prompt,
        prefix=prompt,
        suffix=suffix,
        entry_point=entry_point,
        tests=CodeTests(source="\n".join([source, *further]), needs_check_call=True),
        function=entry_point.rpartition(".")[2],
        reference=f"{prompt}{solution}{suffix or ''}" if is_solved else None,
    )


FORMAT = Format(
    name="HumanEval",
    marks=("entry_point", "test"),
    parse=parse,
    id_fields=_ID_FIELDS,
    test_fields=("test", *_LISTS),
    code_fields=("suffix",),
    cpu_seconds=3.0,
)
