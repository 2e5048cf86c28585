"""Every third-party import in the source is declared, and not merely installed by another package."""

import ast
import sys
from functools import cache
from importlib import metadata

from packaging.requirements import Requirement

from tests.outside import ROOT

PACKAGES = ("codeeval", "dialeval", "evalbase", "problems", "sandbox")
# Modules that are used where they happen to be installed, each with the reason.
UNDECLARED = {
    "datasets": "OpenCompass brings it, and only its adapter uses it",
    "nltk": "imported in the environment that `codeeval setup` builds for a set",
    "opencompass": "a peer, imported only when it calls our adapter",
    "seaborn": "imported in the environment that `codeeval setup` builds for a set",
}


def imports(tree, is_lazy=False):
    """Each top-level module, and whether its import can be avoided: in a function, an `if` or a `try`."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name.partition(".")[0], is_lazy) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0], is_lazy
        else:
            guards = (ast.FunctionDef, ast.AsyncFunctionDef, ast.If, ast.Try, ast.With)
            yield from imports(node, is_lazy or isinstance(node, guards))


@cache
def third_party_imports():
    return [
        (module, is_lazy, str(path.relative_to(ROOT)))
        for package in PACKAGES
        for path in sorted((ROOT / package).rglob("*.py"))
        for module, is_lazy in imports(ast.parse(path.read_bytes()))
        if module not in sys.stdlib_module_names and module not in PACKAGES
    ]


def modules_of(distribution):
    """From its files, since `packages_distributions` misses many on Python 3.10."""
    try:
        return {file.parts[0].partition(".")[0] for file in metadata.files(distribution)}
    except metadata.PackageNotFoundError:  # An extra, or a backport that this Python does not need.
        return {distribution.replace("-", "_"), distribution.partition("-")[0]}


def declared_modules():
    """Those that a user gets, with or without an extra."""
    requirements = map(Requirement, metadata.requires("codeeval"))
    names = {each.name for each in requirements if '"dev"' not in str(each.marker)}
    return set().union(*map(modules_of, names))


def test_every_import_is_declared():
    allowed = declared_modules() | UNDECLARED.keys()
    assert [(module, path) for module, _, path in third_party_imports() if module not in allowed] == []


def test_undeclared_modules_are_imported_and_only_lazily():
    found = {(module, is_lazy) for module, is_lazy, _ in third_party_imports() if module in UNDECLARED}
    assert found == {(module, True) for module in UNDECLARED}


def test_lazy_imports_are_told_from_others():
    tree = ast.parse("import a.b\nfrom . import c\ndef f():\n    from d.e import g")
    assert list(imports(tree)) == [("a", False), ("d", True)]
