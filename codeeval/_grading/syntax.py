"""Reads a problem's own Python without running it."""

from __future__ import annotations

import ast
import functools
import re
import symtable
import warnings
from collections.abc import Iterator
from typing import Any

from sandbox.locks import ForkSafeLock

Function = ast.FunctionDef | ast.AsyncFunctionDef

_FILE_NAME = "<problem>"
_LONG_NUMBER = re.compile(r"\d{600,}")
_LINE_END = re.compile(r"\r\n?|\n")
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)

# Python 3.11 can corrupt a syntax tree that is built while another thread builds one.
_parsing = ForkSafeLock()

warnings.filterwarnings("ignore", module=_FILE_NAME)


def lines_of(source: str) -> list[str]:
    """As Python numbers them. `splitlines` also breaks at a form feed, and at other signs that a string may hold."""
    return _LINE_END.split(source)


@functools.lru_cache(maxsize=8)
def tree_of(source: str) -> ast.Module:
    """Empty if it does not parse: running it then says what is wrong. Callers share it, so none may change it."""
    try:
        with _parsing:
            return ast.parse(_LONG_NUMBER.sub("1", source), _FILE_NAME)
    except _UNREADABLE:
        return ast.Module([], [])


@functools.lru_cache(maxsize=8)
def globals_of(source: str) -> tuple[frozenset[str], frozenset[str]] | None:
    """The global names that it uses and those that it binds, or None if it does not parse."""
    try:
        table = symtable.symtable(_LONG_NUMBER.sub("1", source), _FILE_NAME, "exec")
    except _UNREADABLE:
        return None
    symbols = [symbol for scope in _scopes(table) for symbol in scope.get_symbols() if symbol.is_global()]
    return (
        frozenset(symbol.get_name() for symbol in symbols if symbol.is_referenced()),
        frozenset(symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()),
    )


def literal_of(text: str) -> Any:
    """The value that Python prints so. Raises ValueError if there is none."""
    try:
        with _parsing:
            tree = ast.parse(text.strip(), _FILE_NAME, "eval")
        return ast.literal_eval(tree)
    except (*_UNREADABLE, TypeError, OverflowError):
        raise ValueError("not a Python literal") from None


def name_of(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def last_name_of(node: ast.AST) -> str:
    """`b` for both `b` and `a.b`."""
    return node.attr if isinstance(node, ast.Attribute) else name_of(node)


def names_in(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def calls_in(node: ast.AST) -> list[ast.Call]:
    return [part for part in ast.walk(node) if isinstance(part, ast.Call)]


def has_asserts(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Assert) for part in ast.walk(node))


def _scopes(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield table
    for child in table.get_children():
        yield from _scopes(child)
