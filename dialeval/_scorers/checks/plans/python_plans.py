"""Reads a plan written in Python. It is parsed here, and only ever run in the sandbox."""

from __future__ import annotations

import ast
import textwrap
import threading
from collections.abc import Collection

MAX_CODE_CHARS = 20_000

_ASCII_PUNCTUATION = str.maketrans("（），：“”‘’；", "(),:\"\"'';")
# In some releases of CPython 3.11 and 3.12, two parses at once end in a SystemError.
_PARSING = threading.Lock()


def parsed(code: str) -> ast.Module | None:
    if len(code) > MAX_CODE_CHARS:
        return None
    for spelling in (code, code.translate(_ASCII_PUNCTUATION)):
        try:
            with _PARSING:
                return ast.parse(textwrap.dedent(spelling))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def runnable(code: str, actions: Collection[str]) -> str | None:
    """The code without its mock-ups of the world's functions, and with its main function called."""
    module = parsed(code)
    if module is None:
        return None
    provided = {*actions, "read"}
    module.body = [node for node in module.body if not _defines(node, provided)]
    used = {node.id for node in ast.walk(module) if isinstance(node, ast.Name)}
    uncalled = [
        node.name
        for node in module.body
        if isinstance(node, ast.FunctionDef)
        and node.name not in used
        and len(node.args.args) == len(node.args.defaults)
    ]
    try:
        return "\n".join([ast.unparse(module), *(f"{name}()" for name in uncalled if len(uncalled) == 1)])
    except (RecursionError, ValueError):
        return None


def _defines(node: ast.stmt, provided: set[str]) -> bool:
    if isinstance(node, ast.ImportFrom):
        return all(alias.name in provided for alias in node.names)
    return isinstance(node, ast.FunctionDef) and node.name in provided
