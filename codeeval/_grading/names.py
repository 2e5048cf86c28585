"""Where each name that a problem's tests use comes from: the problem, Python, or the sample.

A sample supplies only what is under test. It can never replace a builtin or a helper that judges it.
"""

from __future__ import annotations

import ast
import builtins
import importlib
import re
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from codeeval._grading.syntax import Function, calls_in, globals_of, name_of, names_in, tree_of
from problems.problem import Problem

SOLUTION = "solution"

_BUILT_IN = frozenset(dir(builtins)) | {"__builtins__", "__file__", "exit", "quit"}
# Importing these here, to learn what `import *` gives, does nothing but define names.
_INERT_MODULES = frozenset({
    "array", "bisect", "cmath", "collections", "copy", "dataclasses", "datetime", "decimal", "enum", "fractions",
    "functools", "heapq", "io", "itertools", "json", "math", "operator", "random", "re", "statistics", "string",
    "sys", "typing", "unittest",
})  # fmt: skip
_ALIASES = {"np": "numpy", "pd": "pandas"}
_DATA_METHODS = frozenset(
    {"__eq__", "__hash__", "__init__", "__lt__", "__post_init__", "__repr__", "__str__"}
)


@dataclass(frozen=True, slots=True)
class Names:
    setup: str
    """The problem's own text that gives the tests their helpers."""
    helpers: tuple[str, ...]
    """The names that the tests take from `setup`."""
    wanted: tuple[str, ...]
    """Those that only a sample can supply, besides the entry point."""
    imported: tuple[str, ...]
    """Those that the tests import from the sample's module."""
    built_in: frozenset[str]
    own: frozenset[str]
    """Those that the tests bind at their top level."""
    lent: dict[str, str]
    """The statement behind each import and data class of the tests, which a sample in their module would see."""
    shared_classes: dict[str, str]
    """The problem's own classes, whose instances cross by their fields, each with its source if the tests define it."""


def resolve_names(problem: Problem, tests: str) -> Names:
    tree, setup = tree_of(tests), _setup(problem)
    used, own = globals_of(tests) or (frozenset(), frozenset())
    under_test = {problem.entry_point, *_classes_under_test(problem, setup)}
    given = _bound(setup) - under_test
    free = used - own - given - {problem.entry_point}
    reference = tree_of(problem.reference or "" if free else "")
    defined = {node.name for node in reference.body if isinstance(node, Function | ast.ClassDef)}
    wanted = free - _BUILT_IN - _starred(tree) - (_starred(tree_of(setup)) - defined)
    if any(module not in _INERT_MODULES for module in _star_imports(tree_of(setup))):
        wanted &= defined | under_test  # any other name may be one of that module's
    imports = {**_modules_among(wanted - defined, tree), **_imports(reference)}
    imports = {name: imports[name] for name in sorted(wanted & imports.keys())}
    wanted -= imports.keys()
    imported = sorted(_imported_from_solution(tree))
    if built_in := free & _BUILT_IN & (defined if problem.reference or problem.entry_point else _BUILT_IN):
        is_alone = not (wanted or imported or problem.entry_point)
        wanted |= (
            built_in
            if is_alone and defined
            else built_in & _builtins_under_test(tree, own if is_alone else ())
        )
    classes = _data_classes(tree) if "class " in tests else {}
    lent = _imports(tree) | {name: ast.unparse(node) for name, node in classes.items() if node in tree.body}
    shared = {
        node.name: "" for node in tree_of(setup).body if isinstance(node, ast.ClassDef) and _is_baseless(node)
    }
    for name, node in classes.items():
        source = ast.unparse(node)
        shared[name] = "\n".join([*_statements_for(source, _imports(tree)), source])
    return Names(
        setup="\n".join([setup, *imports.values()]),
        helpers=tuple(sorted((used - own) & {*given, *imports, *_starred(tree_of(setup))} - wanted)),
        wanted=tuple(sorted(wanted)),
        imported=tuple(imported),
        built_in=frozenset(free & _BUILT_IN - wanted),
        own=own,
        lent=lent,
        shared_classes={name: source for name, source in shared.items() if name not in under_test},
    )


def imports_solution(tests: str) -> bool:
    return any(
        (isinstance(node, ast.ImportFrom) and node.module == SOLUTION)
        or (isinstance(node, ast.Import) and any(alias.name == SOLUTION for alias in node.names))
        for node in tree_of(tests).body
    )


def with_lent_names(program: str, names: Names) -> str:
    """Under human-eval a sample shares its module with the tests, and some samples pass only thanks to that."""
    own = re.findall(r"\bclass +(\w+)", program) if names.shared_classes else ()
    lent = {name: statement for name, statement in names.lent.items() if name not in own}
    return "\n".join([program, "", *_statements_for(program, lent)])


def _statements_for(source: str, statements: dict[str, str]) -> list[str]:
    """Those whose names it seems to use. A class may need an import that stands before it."""
    needed: list[str] = []
    for name, statement in reversed(statements.items()):
        if any(re.search(rf"\b{re.escape(name)}\b", text) for text in (source, *needed)):
            needed.insert(0, statement)
    return needed


def _setup(problem: Problem) -> str:
    """The prompt, which may stop in the middle of a function. It may also be prose, and give nothing."""
    prompt = problem.prefix
    texts = (prompt, f"{prompt}\n{' ' * 64}pass\n", problem.reference or "") if prompt else ()
    return next((text for text in texts if globals_of(text) is not None), "")


def _bound(source: str) -> frozenset[str]:
    found = globals_of(source)
    return found[1] if found else frozenset()


def _classes_under_test(problem: Problem, setup: str) -> Iterator[str]:
    """The class of a method that is the entry point, and any whose methods the prompt leaves to be written."""
    yield from re.findall(r"\w+(?=\(\)\.|\.)", problem.entry_point or "")
    for node in tree_of(setup).body:
        if isinstance(node, ast.ClassDef) and any(map(_is_unwritten, node.body)):
            yield node.name


def _is_unwritten(node: ast.stmt) -> bool:
    return isinstance(node, Function) and all(
        isinstance(step, ast.Pass | ast.Raise)
        or (isinstance(step, ast.Expr) and isinstance(step.value, ast.Constant))
        for step in node.body
    )


def _is_baseless(node: ast.ClassDef) -> bool:
    return all(name_of(getattr(base, "value", base)) in ("object", "Generic") for base in node.bases)


def _data_classes(tree: ast.Module) -> dict[str, ast.ClassDef]:
    """A sample is given their source, so they hold fields and nothing else: no test, helper or expected value."""
    found = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef) and _is_baseless(node) and not node.name.startswith("Test"):
            methods = {part.name for part in node.body if isinstance(part, Function)}
            values = {name_of(part.targets[0]) for part in node.body if isinstance(part, ast.Assign)} - {
                "__slots__"
            }
            if methods <= _DATA_METHODS and not values and ("__init__" in methods or node.decorator_list):
                found[node.name] = node
    return found


def _star_imports(tree: ast.Module) -> list[str]:
    return [
        node.module or ""
        for node in tree.body
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
    ]


def _starred(tree: ast.Module) -> set[str]:
    """What `import *` gives, as far as that can be known here."""
    modules = map(importlib.import_module, _INERT_MODULES.intersection(_star_imports(tree)))
    return {name for module in modules for name in getattr(module, "__all__", vars(module)) if name[0] != "_"}


def _imports(tree: ast.Module) -> dict[str, str]:
    found = {}
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom) and getattr(node, "module", "") not in (
            "__future__",
            SOLUTION,
        ):
            for alias in node.names:
                found[alias.asname or alias.name.partition(".")[0]] = ast.unparse(node)
    return {name: statement for name, statement in found.items() if name not in ("*", SOLUTION)}


def _imported_from_solution(tree: ast.Module) -> Iterator[str]:
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and node.module == SOLUTION:
            yield from (alias.asname or alias.name for alias in node.names if alias.name != "*")
        elif isinstance(node, ast.Import):
            yield from (alias.asname or alias.name for alias in node.names if alias.name == SOLUTION)


def _modules_among(names: frozenset[str], tree: ast.Module) -> dict[str, str]:
    """Tests may use `math.isclose` and leave the import to the sample. A name that they call is no module."""
    modules = names & {*sys.stdlib_module_names, "pytest", *_ALIASES}
    called = {name_of(call.func) for call in calls_in(tree)} if modules else set()
    return {name: f"import {_ALIASES.get(name, name)} as {name}" for name in modules - called}


def _builtins_under_test(tree: ast.Module, variables: Collection[str]) -> set[str]:
    """Builtins that only ever stand where a function under test would.

    That is the innermost call on the left of an assert that uses nothing but builtins and `variables`.
    """
    placed = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Assert):
            left = node.test.left if isinstance(node.test, ast.Compare) else node.test
            calls = [call for call in calls_in(left) if name_of(call.func)]
            if calls and names_in(node) <= _BUILT_IN.union(variables):
                placed.add(calls[-1].func)
    elsewhere = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in placed}
    return set(map(name_of, placed)) - elsewhere
