"""Finds problems that cannot judge: tests that nobody calls, and tests that a program passes by doing nothing."""

from __future__ import annotations

import ast
import builtins
import re

from codeeval._grading.names import SOLUTION, Names, imports_solution
from codeeval._grading.syntax import (
    Function,
    calls_in,
    globals_of,
    has_asserts,
    last_name_of,
    names_in,
    tree_of,
)

IDLE, NONSENSE = "None", "object()"
PASSES_IDLE = (
    "its tests pass a program that does nothing; add a test that only a right program passes, "
    "and see that every test is called"
)
NEVER_CALLED = "and never call it"

_RUNNERS_PREFIXES = ("test", "setup", "teardown", "pytest_")
_DISPLAYS = (ast.Dict, ast.List, ast.Set, ast.Tuple)
_MAY_NEED_RUNNER = re.compile(rf"\bdef +test|\bclass +\w*Test|TestCase|\b{SOLUTION}\b")
_PROBE = """
def __probe__(*_, **__):
    return {result}
class __Probe__:
    def __getattr__(self, name):
        return __probe__
def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return __probe__
"""


def probe(names: Names, entry_point: str | None, result: str) -> str:
    """The problem's own text, and for each name under test a function that returns `result`."""
    functions = {*names.wanted, *names.imported, entry_point or ""} - {SOLUTION}
    lines = [f"{name} = __probe__" for name in sorted(filter(str.isidentifier, functions))]
    if owner := re.match(r"(\w+)(\(\))?\.", entry_point or ""):
        lines.append(f"{owner[1]} = __Probe__" + ("" if owner[2] else "()"))
    return "\n".join([names.setup, _PROBE.format(result=result), *lines, ""])


def checks_errors(tests: str) -> bool:
    """Whether it asserts something of an exception, and so can fail programs that no probe stands for."""
    handlers = (node for node in ast.walk(tree_of(tests)) if isinstance(node, ast.ExceptHandler))
    return any(map(has_asserts, handlers))


def expects_a_value(tests: str) -> bool:
    """Of tests that only compare: whether one plainly wants a result that is not None, which spares the idle run."""
    bodies = [tree_of(tests).body, *(node.body for node in tree_of(tests).body if isinstance(node, Function))]
    for statement in (statement for body in bodies for statement in body):
        test = statement.test if isinstance(statement, ast.Assert) else None
        match test:
            case ast.Compare(left=ast.Call(func=ast.Name(id=name)), ops=[ast.Eq()], comparators=[right]):
                is_value = (
                    right.value is not None
                    if isinstance(right, ast.Constant)
                    else isinstance(right, _DISPLAYS)
                )
                if is_value and not hasattr(builtins, name):
                    return True
    return False


def needs_runner(tests: str, is_check_called: bool) -> bool:
    """Whether test code is written for pytest or unittest, which call the tests that it only defines."""
    if not _MAY_NEED_RUNNER.search(tests):
        return False
    tree = tree_of(tests)
    if imports_solution(tests):
        return True
    used = _used(tests)
    reads_results = is_check_called or "wasSuccessful" in tests
    return any(
        (
            isinstance(node, Function)
            and node.name.startswith("test")
            and node.name not in used
            and not (is_check_called and node.args.args)
        )
        or (
            isinstance(node, ast.ClassDef)
            and _is_test_class(node)
            and not (reads_results and node.name in used)
        )
        for node in tree.body
    )


def uncalled(tests: str, subjects: set[str]) -> str | None:
    """The flaw of a function that tests the sample, and that neither the tests nor a runner call."""
    used = _used(tests)
    for node in tree_of(tests).body:
        if (
            not isinstance(node, Function)
            or node.name in used
            or node.name.lower().startswith(_RUNNERS_PREFIXES)
            or node.decorator_list
        ):
            continue
        is_test = node.name == "check" or not (node.args.args or subjects.isdisjoint(names_in(node)))
        if is_test and has_asserts(node):
            return f"its tests define {node.name}() {NEVER_CALLED}; call it, or name it test_{node.name}"
    return None


def defines_tests(tests: str) -> bool:
    """Whether a runner would find a test function or method in it."""
    return any(
        isinstance(node, Function) and node.name.startswith("test") for node in ast.walk(tree_of(tests))
    )


def undefined(tests: str, name: str) -> str | None:
    """The flaw of a name that the reference lacks, unless the tests call it, as they do what is under test."""
    if any(name in names_in(call.func) for call in calls_in(tree_of(tests))):
        return None
    return f"its tests use {name!r}, which neither they nor the reference solution define; define it"


def _used(tests: str) -> frozenset[str]:
    found = globals_of(tests)
    return found[0] if found else frozenset()


def _is_test_class(node: ast.ClassDef) -> bool:
    is_named_so = node.name.startswith("Test") or any(
        last_name_of(base).endswith("TestCase") for base in node.bases
    )
    return is_named_so and any(
        isinstance(part, Function) and part.name.startswith("test") for part in node.body
    )
