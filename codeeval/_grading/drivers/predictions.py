"""Reads a predicted output or input, in the sample's own process."""

from __future__ import annotations

import ast
from typing import Any


def literal(text: str) -> Any:
    try:
        return ast.literal_eval(text.strip())
    except ValueError:
        raise SyntaxError("the answer must be a literal") from None


def arguments(text: str, code: str) -> Any:
    """Those of a call of `f`. They may name what `code` defines."""
    tree = ast.parse(text.strip(), mode="eval")
    call = tree.body
    if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.func.id == "f"):
        raise SyntaxError("the answer must be one call of f")
    call.func.id = "__collect__"
    names: dict[str, Any] = {"__collect__": lambda *positional, **named: (positional, named)}
    exec(code, names)
    return eval(compile(tree, "<answer>", "eval"), names)
