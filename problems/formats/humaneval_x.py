"""HumanEval-X (Zheng et al., 2023) and HumanEvalPack (Muennighoff et al., 2023), which adds a bug to each task."""

from __future__ import annotations

import functools
import re
from dataclasses import replace

from evalbase.files.jsonl import Record
from problems.formats.format import Format, NoTestsError, checked_function
from problems.problem import PYTHON, CodeTests, Harness, JoinedTests, Problem, Sampling, is_python

_PREAMBLE = (
    "import math, re, sys, copy, datetime, itertools, collections, heapq, statistics, functools, hashlib, string",
    "import numpy, numpy as np",
    "from typing import *",
    "from collections import *",
)
_UNINDENTED_LINE = re.compile(r"^[^\s]", re.MULTILINE)
_RUST_MAIN = "fn main(){}\n"
# The packages that the harness imports where their name occurs, and a member of each.
_GO_PACKAGES = {
    "bytes": "Equal",
    "crypto/md5": "Sum",
    "fmt": "Sprint",
    "math": "Abs",
    "math/rand": "Int",
    "regexp": "Match",
    "sort": "Ints",
    "strconv": "Itoa",
    "strings": "Join",
    "time": "Now",
}
_GO_CLAUSE = re.compile(r"^package +\w+", re.MULTILINE)
_GO_IMPORTS = re.compile(r'^import *(?:\([^()]*\)|"[^"\n]*")', re.MULTILINE)


def body_of(generation: str) -> str:
    """HumanEval-X scores a Python generation up to its first line that is not indented."""
    end = _UNINDENTED_LINE.search(generation)
    return generation[: end.start()] if end else generation


def go_program(setup: str, prompt: str, program: str) -> str:
    """With the imports of the tests, and those that the harness would guess.

    Go refuses an unused import, so those that the sample did not choose are each used once.
    """
    own = _go_imports(program)
    guessed = {path for path in _GO_PACKAGES if re.search(rf"\b{_go_name(path)}\.", program)}
    guessed -= {path for path in guessed if _go_name(path) in map(_go_name, own)}
    imports = "".join(f'import "{path}"\n' for path in sorted((_go_imports(setup) | guessed) - own))
    unchosen = sorted((guessed | (own & _go_imports(prompt))) & _GO_PACKAGES.keys())
    uses = "".join(f"var _ = {_go_name(path)}.{_GO_PACKAGES[path]}\n" for path in unchosen)
    return f"package main\n{imports}{_GO_CLAUSE.sub('', program, count=1)}\n{uses}"


def _go_imports(source: str) -> set[str]:
    return set(re.findall(r'"([^"\n]*)"', " ".join(_GO_IMPORTS.findall(source))))


def _go_name(path: str) -> str:
    return path.rpartition("/")[2]


def _parse(harness: Harness, record: Record) -> Problem:
    task_id, prompt, tests = record.identifier("task_id"), record.text("prompt"), record.text("test")
    language, prefix = task_id.partition("/")[0].lower(), prompt
    if language == "rust" and "fn main" not in prompt:  # there the prompt is only the comment
        prompt, prefix = prompt + record.text("declaration"), _RUST_MAIN + record.text("declaration") + prompt
    solution = record.optional_text("canonical_solution")
    problem = Problem(
        task_id=task_id,
        prompt=prompt,
        language=language,
        prefix=prefix,
        tests=JoinedTests(source=tests, harness=harness, setup=record.optional_text("test_setup") or ""),
        reference=prefix + solution if solution else None,
    )
    if is_python(language):
        function = checked_function(record, tests)
        python = replace(problem, language=PYTHON, tests=CodeTests(source=tests), preamble=_PREAMBLE)
        return replace(python, entry_point=function, function=function)
    if re.fullmatch(r"/\*(?:(?!\*/).)*\*/", tests.strip(), re.DOTALL):
        raise NoTestsError(record, "they are commented out")
    return problem


def _parse_fix(record: Record) -> Problem:
    """The model sees the buggy function and the tests, and writes the function anew."""
    problem, declaration = _parse("humanevalpack", record), record.text("declaration")
    prefix = _RUST_MAIN + declaration if problem.language == "rust" else declaration
    shown = f"{prefix}{record.text('buggy_solution')}\n{record.text('test')}"
    solution = record.optional_text("canonical_solution")
    return replace(
        problem,
        prompt=f"{shown}\nFix bugs in {record.text('entry_point')}.\n\n{prefix}",
        is_request=True,
        prefix=prefix,
        reference=prefix + solution if solution else None,
    )


FORMAT = Format(
    name="HumanEval-X",
    marks=("declaration", "test"),
    parse=functools.partial(_parse, "humaneval-x"),
    code_fields=("test_setup",),
    spare_fields=("example_test",),
    cpu_seconds=5.0,
)
PACK_FORMAT = Format(
    name="HumanEvalPack",
    marks=("declaration", "test", "buggy_solution"),
    parse=functools.partial(_parse, "humanevalpack"),
    variants={"synthesize": functools.partial(_parse, "humanevalpack"), "fix": _parse_fix},
    code_fields=("test_setup",),
    spare_fields=("example_test",),
    # Its longer limits for Go, C++ and Rust make room for the build, which has a limit of its own here.
    cpu_seconds=10.0,
    sampling=Sampling(20, 0.2, 0.95),
)
