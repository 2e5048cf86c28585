"""Whether a problem's tests run sealed, in a process of their own, or unsealed, in the sample's.

The problem decides this, never a sample. It also decides whether a sealed verdict can differ from the one that
plain Python would give, and so has to be checked by an unsealed run.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from typing import NamedTuple

from codeeval._grading.names import SOLUTION, Names
from codeeval._grading.syntax import Function, calls_in, last_name_of, name_of, tree_of
from codeeval._grading.verdict import Verdict
from sandbox.guest.preloaded import PRELOADED
from sandbox.guest.remote import CLASS_NAME, UNSENDABLE
from sandbox.outcome import Status

# Tools that look into the sample's process or change it.
_INTRUSIVE = frozenset({
    "Mock", "MagicMock", "AsyncMock", "patch", "mocker", "monkeypatch", "capfd", "caplog", "assertLogs", "warns",
    "assertWarns", "getsource", "signature", "stdin", "seed", "environ", "__code__", "__annotations__",
})  # fmt: skip
# Applied to a plain value, each gives the same in either process.
_PURE = frozenset({
    "abs", "all", "any", "bool", "dict", "float", "frozenset", "int", "len", "list", "math", "max", "min", "print",
    "range", "round", "set", "sorted", "str", "sum", "tuple",
})  # fmt: skip
_STATEFUL = frozenset({"append", "BytesIO", "StringIO", "enumerate", "reversed"})
_PLAIN_IMPORTS = PRELOADED | {"pytest"}


class Sealing(NamedTuple):
    sealed: bool
    reference: Verdict | None
    """The verdict on the reference solution, run that way."""


def choose_sealing(
    judge_reference: Callable[[bool], Verdict | None], needs_one_process: Callable[[], bool]
) -> Sealing:
    """Sealed, unless the reference passes only unsealed, or none passes and the tests show the need.

    `judge_reference(sealed)` gives None if the problem has no reference.
    """
    sealed = judge_reference(True)
    if sealed and sealed.passed:
        return Sealing(True, sealed)
    unsealed = judge_reference(False)
    is_only_slow = sealed is not None and sealed.status is Status.TIMEOUT
    if (unsealed and unsealed.passed and not is_only_slow) or needs_one_process():
        return Sealing(False, unsealed)
    return Sealing(True, sealed)


def sends_code(verdict: Verdict) -> bool:
    """Whether the tests ended by passing something that cannot cross, such as a function."""
    return verdict.status is Status.HARNESS_ERROR and verdict.exception == UNSENDABLE


def may_send_code(tests: str, names: Names) -> bool:
    """Whether any call in them has an argument that cannot cross, whoever it goes to.

    If none has, a sample may have caused such an argument, and must not win an unsealed run by that.
    """
    tree = tree_of(tests)
    functions = {node.name for node in ast.walk(tree) if isinstance(node, Function)} | names.built_in
    arguments = (argument for call in calls_in(tree) for argument in (*call.args, *call.keywords))
    return any(
        _is_code(argument, functions) or last_name_of(getattr(argument, "func", argument)) in _STATEFUL
        for argument in arguments
    )


def shares_objects(tests: str, names: Names, entry_point: str | None) -> bool:
    """Whether the tests plainly reach into the sample's process, hand it code, or have it build what they expect."""
    tree = tree_of(tests)
    nodes, subjects = list(ast.walk(tree)), _subjects(tree, names, entry_point)
    if not _INTRUSIVE.isdisjoint(
        node.arg if isinstance(node, ast.arg) else last_name_of(node) for node in nodes
    ):
        return True
    functions = {node.name for node in (*nodes, *tree_of(names.setup).body) if isinstance(node, Function)}
    # A parameter named like a function is what that function gives as a fixture.
    functions -= {*subjects, *(node.arg for node in nodes if isinstance(node, ast.arg))}
    classes = set(filter(CLASS_NAME.fullmatch, subjects))
    for node in nodes:
        if isinstance(node, ast.Call) and name_of(node.func) in subjects:
            if any(_is_code(argument, functions) for argument in (*node.args, *node.keywords)):
                return True
        elif isinstance(node, ast.ClassDef) and subjects.intersection(map(name_of, node.bases)):
            return True
        # An expected value that the sample's own class holds is the sample's to compare.
        sides = _compared(node)
        if (
            sides
            and any(isinstance(side, ast.Call) and name_of(side.func) in classes for side in sides)
            and all(
                subjects.intersection(name_of(call.func) for call in calls_in(side)) or name_of(side)
                for side in sides
            )
        ):
            return True
    return False


def only_compares(tests: str, names: Names, entry_point: str | None) -> bool:
    """Whether each test makes one call with literal arguments, and compares the result without keeping it."""
    tree = tree_of(tests)
    subjects = _subjects(tree, names, entry_point)
    functions = {node.name for node in tree.body if isinstance(node, Function)}

    def is_plain(statement: ast.stmt) -> bool:
        match statement:
            case ast.FunctionDef(decorator_list=[], args=ast.arguments(args=arguments)):
                return len(arguments) <= (statement.name == "check") and all(map(is_plain, statement.body))
            case ast.Import(names=aliases):
                return all(alias.name in _PLAIN_IMPORTS for alias in aliases)
            case ast.ImportFrom(module=module, names=aliases):
                hides_subject = any(alias.name == "*" or alias.name in subjects for alias in aliases)
                return module == SOLUTION or (module in _PLAIN_IMPORTS and not hides_subject)
            case ast.Expr(value=ast.Call(func=ast.Name(id=name))) if name in functions:
                return True
            case ast.Assign(targets=[ast.Name()], value=value):
                return _is_plain_expression(value, set())
            case ast.Assert(test=test):
                return _is_plain_expression(test, subjects)
            case ast.Expr() | ast.Pass():
                return _is_plain_expression(statement, subjects)
        return False

    return all(map(is_plain, tree.body))


def shadows_builtins(program: str, names: Names) -> bool:
    """Whether it seems to rebind one that the tests use. Sealed tests keep the real one."""
    words = "|".join(names.built_in)
    return bool(
        words
        and re.search(
            rf"^(?:(?:def|class) +(?:{words})\b|(?:{words}) *=|from .*\b(?:{words})\b|from .*\*)",
            program,
            re.MULTILINE,
        )
    )


def _subjects(tree: ast.Module, names: Names, entry_point: str | None) -> set[str]:
    """What the tests call the sample's functions and classes."""
    checks = (node for node in tree.body if isinstance(node, Function) and node.name == "check")
    candidates = (argument.arg for check in checks for argument in check.args.args[:1])
    return {entry_point or "", *names.wanted, *names.imported, *candidates} - {""}


def _is_code(node: ast.AST, functions: set[str]) -> bool:
    if isinstance(node, ast.Call):
        return name_of(node.func) in ("iter", "map", "filter", "zip", "object")
    if isinstance(node, ast.List | ast.Tuple | ast.Set | ast.Dict | ast.keyword):
        return any(_is_code(child, functions) for child in ast.iter_child_nodes(node))
    return isinstance(node, ast.Lambda | ast.GeneratorExp) or name_of(node) in functions


def _compared(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq):
        return [node.left, node.comparators[0]]
    return node.args[:2] if isinstance(node, ast.Call) and last_name_of(node.func) == "assertEqual" else []


def _is_plain_expression(root: ast.AST, subjects: set[str]) -> bool:
    uses, pending = 0, [root]
    while pending:
        node = pending.pop()
        if type(node) is ast.Name:
            uses += node.id in subjects
            if uses > 1 or not (node.id in subjects or node.id in _PURE):
                return False
        elif type(node) is ast.List or type(node) is ast.Tuple:  # most of a test, and much quicker so
            pending += [item for item in node.elts if type(item) is not ast.Constant]
        elif type(node) is not ast.Constant:
            if type(node) is ast.Compare and _compares_identity(node):
                return False
            pending += ast.iter_child_nodes(node)
    return True


def _compares_identity(node: ast.Compare) -> bool:
    pairs = zip(node.ops, node.comparators, strict=True)
    return any(
        isinstance(sign, ast.Is | ast.IsNot) and not isinstance(other, ast.Constant) for sign, other in pairs
    )
