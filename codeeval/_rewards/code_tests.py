"""Rows whose tests are code: asserts, a `check` function, or tests for pytest or unittest."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from codeeval._extraction.markup import read_blocks
from codeeval._grading.names import resolve_names
from codeeval._grading.syntax import globals_of
from codeeval._grading.unit import as_unit_tests
from codeeval._grading.vetting import needs_runner
from codeeval._rewards import leetcode
from codeeval._rewards.rows import TASK_ID, Found
from evalbase.files.jsonl import Record
from problems.formats import humaneval, kodcode, mbpp
from problems.formats.format import listed_tests
from problems.formats.own_tests import DEFINES_CHECK
from problems.problem import CodeTests, Problem

_CALLS_CHECK = re.compile(r"^check *\(", re.MULTILINE)
_CHECKS_A_METHOD = re.compile(r"^check\((Solution\(\)\.\w+)\)\s*\Z", re.MULTILINE)
_CODE_START = re.compile(r"^(?:from +[\w.]+ +import|import|def|class) ", re.MULTILINE)


def problem_of_code(record: Record, source: str) -> Found:
    # DeepCoder's LeetCode rows name their entry point only in this last line.
    if last_call := _CHECKS_A_METHOD.search(source):
        source = source[: last_call.start()]
        record = replace(record, fields={**record.fields, "entry_point": last_call[1]})
    needs_call = bool(last_call or (DEFINES_CHECK.search(source) and not _CALLS_CHECK.search(source)))
    named = (record.optional_text("entry_point") or record.optional_text("fn_name") or "").strip()
    # Tests that reach it another way, as in `Solution().name`, must not make it a global that an answer needs.
    is_used = needs_call or re.search(rf"(?<![\w.]){re.escape(named)}\b", source)
    entry_point = named if named and is_used else None
    function = entry_point and entry_point.rpartition(".")[2]
    if needs_call and entry_point is None:
        raise record.error("its tests define check(), so it needs an 'entry_point' to call that with")
    imports = listed_tests(record, "test_imports")
    source = "\n".join([*imports, record.optional_text("test_setup_code") or "", source])
    prompt = record.optional_text("prompt") or ""
    prefix = _stub(prompt, function) if function else ""
    is_leetcode = (entry_point or "").startswith("Solution().")
    if is_leetcode:
        prelude = leetcode.DEEPCODER_PRELUDE if last_call else leetcode.PRELUDE
        prefix = prelude + prefix if prefix or not _is_code(prompt) else f"{prompt}\n"
    solution = record.optional_text("canonical_solution") or record.optional_text("code")
    is_whole = solution is not None and (function is None or _defines(solution, function))
    tests = CodeTests(source=source, needs_check_call=needs_call)
    problem = Problem(
        task_id=TASK_ID,
        prompt=prefix,
        prefix=prefix,
        entry_point=entry_point,
        function=function,
        preamble=leetcode.PREAMBLE if is_leetcode else (),
        tests=tests,
        reference=f"{prefix.rstrip()}\n{solution}" if solution and (prefix or is_whole) else None,
    )
    module = record.get("solution") if isinstance(record.get("solution"), str) else None
    # KodCode's rows have a `solution`, and are for pytest even where the tests also call themselves.
    if needs_runner(source, needs_call) or (module and "def test" in source):
        problem = replace(
            problem, tests=as_unit_tests(tests, entry_point), reference=problem.reference or module
        )
        return Found(problem, kodcode.FORMAT)
    if function is None and len(wanted := resolve_names(problem, source).wanted) == 1:
        # Extraction can then tell the answer from its demonstrations.
        problem = replace(problem, function=wanted[0])
    return Found(problem, leetcode.FORMAT if is_leetcode else humaneval.FORMAT if needs_call else mbpp.FORMAT)


def _is_code(prompt: str) -> bool:
    found = globals_of(prompt)
    return bool(found and found[1])


def _stub(prompt: str, function: str) -> str:
    """The code in a prompt, which gives the tests their helpers. Chat prompts put words around it."""
    for text in _code_in(prompt):
        trial = Problem(task_id=TASK_ID, prompt=text, prefix=text, tests=CodeTests(source=""))
        if _defines(text, function) and resolve_names(trial, "").setup:
            return text
    return ""


def _code_in(prompt: str) -> Iterator[str]:
    yield prompt
    yield from (f"{block.text.rstrip()}\n" for block in reversed(read_blocks(prompt)) if block.is_fenced)
    if start := _CODE_START.search(prompt):
        yield f"{prompt[start.start() :].rstrip()}\n"


def _defines(source: str, function: str) -> bool:
    return bool(re.search(rf"\b(?:def|class) +{re.escape(function)}\b", source))
