"""What a problem's tests need from the prompt and from a sample, found by reading them."""

from __future__ import annotations

import ast
import builtins
import collections
import fractions
import re
import symtable
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from problems.problem import Problem
from sandbox.locks import ForkSafeLock

_FILE_NAME = "<problem>"
_LONG_NUMBER = re.compile(r"\d{600,}")
_TOP_LEVEL_IMPORT = re.compile(r"^(import|from) ", re.MULTILINE)
_BUILT_IN = frozenset(dir(builtins)) | {"__builtins__", "__file__", "exit", "quit"}
_PLAIN_TYPES = (
    bytes,
    collections.Counter,
    collections.deque,
    complex,
    float,
    fractions.Fraction,
    int,
    list,
    set,
    str,
)
_PLAIN_ATTRIBUTES = frozenset(name for kind in _PLAIN_TYPES for name in dir(kind)) | {
    *("all", "any", "dtype", "mean", "ndim", "shape", "size", "sum", "tolist"),
    *("date", "day", "days", "hour", "isoformat", "minute", "month", "second", "seconds", "year"),
}
# Tools that look into the sample's process or change it.
_INTRUSIVE = frozenset({
    "Mock", "MagicMock", "patch", "getsource", "signature", "redirect_stdout", "redirect_stderr", "stdout", "stdin",
    "__code__", "__doc__", "__annotations__",
})  # fmt: skip

# Python 3.11 can corrupt a syntax tree that is built while another thread builds one.
_parsing = ForkSafeLock()
warnings.filterwarnings("ignore", module=_FILE_NAME)


@dataclass(frozen=True, slots=True)
class Analysis:
    setup: str
    """The problem's own text that gives the tests their helpers."""
    wanted: tuple[str, ...]
    """Names that the tests use and only a sample can supply."""
    test_imports: dict[str, str]
    """The statement behind each name that the tests import at their top level."""


def analyse_tests(problem: Problem, tests: str) -> Analysis:
    setup, setup_table = _setup(problem)
    test_table = _symbols(tests)
    wanted: set[str] = set()
    if test_table is not None and not re.search(r"\bimport +\*", setup + tests):
        wanted = _global_uses(test_table) - _bound(test_table) - _bound(setup_table) - _BUILT_IN
        if problem.entry_point is None and not wanted - sys.stdlib_module_names:
            # The function under test must be one that is named like a builtin.
            wanted |= _global_uses(test_table) & _BUILT_IN - _bound(test_table)
        wanted -= {problem.entry_point}
    if wanted:
        imports = {name: f"import {name}" for name in wanted & sys.stdlib_module_names}
        reference_table = _symbols(problem.reference or "")
        imports = {name: line for name, line in imports.items() if name not in _bound(reference_table)}
        imports.update(_imports(problem.reference or ""))
        setup += "".join(f"\n{imports[name]}" for name in sorted(wanted & imports.keys()))
        wanted -= imports.keys()
    return Analysis(setup, tuple(sorted(wanted)), _imports(tests))


def shares_objects(problem: Problem, tests: str, analysis: Analysis) -> bool:
    """Whether the tests plainly hand the sample more than plain data, or expect more back."""
    test, setup = parse_leniently(tests), parse_leniently(analysis.setup)
    nodes = list(ast.walk(test))
    used = _reachable(test, setup, problem.entry_point or "")
    if used & _INTRUSIVE or any(isinstance(node, ast.ClassDef) and node.name in used and not node.bases
                                for node in (*nodes, *setup.body)):  # fmt: skip
        return True
    subjects = {problem.entry_point, *analysis.wanted}
    callables = {"abs", "len", "max", "min", "sorted", "sum"} - _assigned(nodes, ast.expr)
    callables |= _assigned(nodes, ast.Lambda)
    for node in (*nodes, *setup.body):
        if isinstance(node, ast.FunctionDef):
            callables.add(node.name)
            subjects.update(argument.arg for argument in node.args.args[:1] if node.name == "check")
    calls = [node for node in nodes if isinstance(node, ast.Call) and _name(node.func) in subjects]
    if any(_is_code(argument, callables) for call in calls for argument in (*call.args, *call.keywords)):
        return True
    results = subjects | {
        name
        for node in nodes
        if isinstance(node, ast.Assign) and node.value in calls
        for name in _targets(node)
    }
    return any(
        isinstance(node, ast.Attribute)
        and node.attr not in _PLAIN_ATTRIBUTES
        and node.attr != "__name__"
        and (node.value in calls or _name(node.value) in results)
        for node in nodes
    )


def _setup(problem: Problem) -> tuple[str, symtable.SymbolTable | None]:
    """The prompt, which may stop in the middle of a function. It may also be prose, and give nothing."""
    prompt = problem.prefix
    if not prompt:
        return "", None
    for text in (prompt, f"{prompt}\n{' ' * 64}pass\n", problem.reference or ""):
        table = _symbols(text)
        if table is not None:
            return text, table
    return "", None


def _symbols(source: str) -> symtable.SymbolTable | None:
    try:
        return symtable.symtable(_LONG_NUMBER.sub("1", source), _FILE_NAME, "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def parse_leniently(source: str) -> ast.Module:
    """Empty if it does not parse: running it then says what is wrong."""
    try:
        with _parsing:
            return ast.parse(_LONG_NUMBER.sub("1", source), _FILE_NAME)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def _scopes(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield table
    for child in table.get_children():
        yield from _scopes(child)


def _global_uses(table: symtable.SymbolTable) -> set[str]:
    symbols = (symbol for scope in _scopes(table) for symbol in scope.get_symbols())
    return {symbol.get_name() for symbol in symbols if symbol.is_global() and symbol.is_referenced()}


def _bound(table: symtable.SymbolTable | None) -> set[str]:
    symbols = (symbol for scope in (_scopes(table) if table else ()) for symbol in scope.get_symbols())
    return {
        symbol.get_name()
        for symbol in symbols
        if symbol.is_global() and (symbol.is_assigned() or symbol.is_imported())
    }


def _imports(source: str) -> dict[str, str]:
    found = {}
    for node in parse_leniently(source).body if _TOP_LEVEL_IMPORT.search(source) else ():
        if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and node.module != "__future__"):
            for alias in node.names:
                found[alias.asname or alias.name.partition(".")[0]] = ast.unparse(node)
    return found


def _reachable(test: ast.Module, setup: ast.Module, entry_point: str) -> set[str]:
    """Names and attributes that the tests use, themselves or through the prompt's helpers."""
    helpers = {node.name: node for node in setup.body if isinstance(node, ast.FunctionDef)}
    helpers.pop(entry_point, None)
    used = {entry_point}
    pending: list[ast.AST] = [test]
    while pending:
        for node in ast.walk(pending.pop()):
            name = node.attr if isinstance(node, ast.Attribute) else _name(node)
            used.add(name)
            if name in helpers:
                pending.append(helpers.pop(name))
    return used


def _is_code(node: ast.AST, callables: set[str]) -> bool:
    if isinstance(node, ast.Call):
        return _name(node.func) in ("iter", "map", "filter", "zip", "object")
    if isinstance(node, (ast.List, ast.Tuple, ast.Set, ast.Dict, ast.keyword)):
        return any(_is_code(child, callables) for child in ast.iter_child_nodes(node))
    return isinstance(node, (ast.Lambda, ast.GeneratorExp)) or _name(node) in callables


def _assigned(nodes: list[ast.AST], kind: type[ast.AST]) -> set[str]:
    assignments = (node for node in nodes if isinstance(node, ast.Assign) and isinstance(node.value, kind))
    return {name for node in assignments for name in _targets(node)}


def _targets(assignment: ast.Assign) -> set[str]:
    return {target.id for target in assignment.targets if isinstance(target, ast.Name)}


def _name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else ""
