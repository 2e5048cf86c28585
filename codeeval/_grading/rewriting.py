"""Adapts tests that were written to run as a script. Every line keeps its number."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable

from codeeval._grading.syntax import Function, calls_in, has_asserts, lines_of, name_of, names_in, tree_of

_RUNNER_CALL = re.compile(r"\b(unittest|pytest)\.main\(")


def for_import(tests: str, called_anyway: Collection[str]) -> str:
    """Tests do not run as `__main__`, and an exit does not count as their end.

    A main block is left alone if it asserts nothing, and calls only functions that are `called_anyway`.
    """
    if "__main__" in tests:
        tests = _with_main_block_on(tests, called_anyway)
    return _without_last_exit(tests) if "exit" in tests.lower() else tests


def for_runner(tests: str) -> str:
    """As `for_import`, and without `unittest.main()`, which would end the process before our runner starts."""
    calls = [
        node
        for node in (ast.walk(tree_of(tests)) if ".main(" in tests else ())
        if isinstance(node, ast.Expr) and _RUNNER_CALL.search(ast.unparse(node))
    ]
    tests = _replaced(tests, ((call, "pass") for call in calls))
    functions = (node for node in tree_of(tests).body if isinstance(node, Function))
    return for_import(
        tests, {node.name for node in functions if node.name.startswith("test") or not has_asserts(node)}
    )


def _with_main_block_on(tests: str, called_anyway: Collection[str]) -> str:
    tree, lines = tree_of(tests), lines_of(tests)
    functions = {node.name for node in tree.body if isinstance(node, Function)}.difference(called_anyway)
    for node in tree.body:
        is_main = isinstance(node, ast.If) and "__name__" in names_in(node.test)
        if is_main and (has_asserts(node) or functions & {name_of(call.func) for call in calls_in(node)}):
            lines[node.lineno - 1] = lines[node.lineno - 1].replace("__name__", "'__main__'", 1)
    return "\n".join(lines)


def _without_last_exit(tests: str) -> str:
    """`sys.exit(main())` becomes an assertion that the status is 0."""
    last = tree_of(tests).body[-1:]
    while last and isinstance(last[0], ast.If) and not last[0].orelse:
        last = last[0].body[-1:]
    match last:
        case [ast.Expr(value=ast.Call() as call) | ast.Raise(exc=ast.Call() as call)]:
            if ast.unparse(call.func) in ("sys.exit", "exit", "SystemExit"):
                status = ast.unparse(call.args[0]) if call.args else "0"
                return _replaced(tests, [(last[0], f"assert not ({status})")])
    return tests


def _replaced(tests: str, changes: Iterable[tuple[ast.stmt, str]]) -> str:
    lines = lines_of(tests)
    for node, text in changes:
        first, last = node.lineno - 1, node.end_lineno or node.lineno
        before = lines[first].encode()[: node.col_offset].decode()
        lines[first:last] = [before + text, *[""] * (last - first - 1)]
    return "\n".join(lines)
