"""Picks the loops whose course depends on their variables alone, and has `states` watch them.

It is sent to the sandbox as text, so it stands alone and suits Python 3.8.
"""

from __future__ import annotations

import ast
import collections
import math
from types import CodeType
from typing import Collection, Iterator

_PLAIN_STATEMENTS = (
    ast.AnnAssign, ast.Assert, ast.Assign, ast.AugAssign, ast.Break, ast.Continue, ast.Delete, ast.Expr, ast.For,
    ast.If, ast.Pass, ast.Raise, ast.Return, ast.While,
)  # fmt: skip
_PLAIN_ATTRIBUTES = frozenset(
    name for owner in (bytes, dict, float, int, list, math, set, str) for name in dir(owner) if name[0] != "_"
)
_HIDDEN_CODE = frozenset({"__builtins__", "__del__", "__import__", "eval", "exec"})


def watched(source: str, inert_modules: Collection[str]) -> CodeType:
    """The program, calling `__watch__` as it enters each such loop. Raises ValueError if that can prove nothing."""
    tree = ast.parse(source)
    if any(_may_interrupt(node, inert_modules) for node in ast.walk(tree)):
        raise ValueError("a loop might be ended from outside")
    places = [(block, loop) for block, loop in _loops(tree, False) if _is_plain(loop) and _has_way_out(loop)]
    if not places:
        raise ValueError("no loop can be watched")
    lines = source.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    # All are read before any is changed, since they may hold each other.
    watchers = [_watcher(loop, lines[loop.lineno - 1].strip()) for _, loop in places]
    for number, ((block, loop), watcher) in enumerate(zip(places, watchers)):
        entry, turn = ast.parse(f"__turn_{number}__ = {watcher}\n__turn_{number}__()").body
        assert isinstance(turn, ast.Expr)
        block.insert(block.index(loop), entry)
        loop.test = ast.copy_location(ast.BoolOp(ast.And(), [turn.value, loop.test]), loop.test)
    return compile(tree, "<string>", "exec", dont_inherit=True)


def _may_interrupt(node: ast.AST, inert_modules: Collection[str]) -> bool:
    """Threads, alarms and finalizers run beside a loop."""
    if isinstance(node, ast.Import):
        return any(alias.name.partition(".")[0] not in inert_modules for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        return (node.module or "").partition(".")[0] not in inert_modules
    return (getattr(node, "id", None) or getattr(node, "name", None)) in _HIDDEN_CODE


def _loops(node: ast.AST, is_in_class: bool) -> Iterator[tuple[list[ast.stmt], ast.While]]:
    """Each loop with its block, but none in a class's body, whose variables a lambda cannot see."""
    if isinstance(node, (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)):
        is_in_class = isinstance(node, ast.ClassDef)
    for _, block in ast.iter_fields(node):
        for child in block if isinstance(block, list) else ():
            if isinstance(child, ast.While) and not is_in_class:
                yield block, child
            if isinstance(child, ast.AST):
                yield from _loops(child, is_in_class)


def _is_plain(loop: ast.While) -> bool:
    return all(map(_is_plain_step, ast.walk(loop)))


def _is_plain_step(node: ast.AST) -> bool:
    if isinstance(node, ast.stmt):
        return isinstance(node, _PLAIN_STATEMENTS)
    if isinstance(node, ast.Attribute):
        return node.attr in _PLAIN_ATTRIBUTES and isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.Compare):
        # Equal numbers and texts may or may not be one object, which a state does not show.
        return all(
            isinstance(other, ast.Constant) and (other.value is None or isinstance(other.value, bool))
            for comparison, other in zip(node.ops, node.comparators)
            if isinstance(comparison, (ast.Is, ast.IsNot))
        )
    return not isinstance(node, (ast.Await, ast.Yield, ast.YieldFrom))


def _has_way_out(loop: ast.While) -> bool:
    """`while True` with none is how people try a time limit, so it is left to reach it."""
    exits = (ast.Break, ast.Return)
    return not isinstance(loop.test, ast.Constant) or any(isinstance(node, exits) for node in ast.walk(loop))


def _watcher(loop: ast.While, header: str) -> str:
    """A tally is a variable that the loop only adds to, so that its value decides nothing."""
    uses = collections.Counter(node.id for node in ast.walk(loop) if isinstance(node, ast.Name))
    additions = collections.Counter(name.id for node in ast.walk(loop) for name in _added_to(node))
    variables, tallies = (
        ", ".join(f"lambda: {name}" for name in uses if (additions[name] == uses[name]) is is_tally)
        for is_tally in (False, True)
    )
    return f"__watch__({header!r}, [{variables}], [{tallies}])"


def _added_to(node: ast.AST) -> list[ast.Name]:
    """Each place of `x` in `x += ...` or in `x = x + ...`, and the same with a minus."""
    places: list[ast.expr]
    if isinstance(node, ast.AugAssign):
        operator, places = node.op, [node.target]
    elif isinstance(node, ast.Assign) and len(node.targets) == 1 and isinstance(node.value, ast.BinOp):
        operator, places = node.value.op, [node.targets[0], node.value.left]
    else:
        return []
    names = [place for place in places if isinstance(place, ast.Name)]
    is_one_name = len(names) == len(places) and names[0].id == names[-1].id
    return names if is_one_name and isinstance(operator, (ast.Add, ast.Sub)) else []
