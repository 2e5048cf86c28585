"""Makes `assert a == b` demand the same types at every depth, so that 1.0 is not 1 and a Counter is no dict."""

from __future__ import annotations

import ast
import warnings

_SAME = "__same_value_and_types__"
# It imports its builtins, since a task's function may be named like one.
_DEFINITION = f"""
def {_SAME}(actual, expected):
    from builtins import all, dict, frozenset, isinstance, list, map, set, tuple, type

    if type(actual) is not type(expected) or (actual == expected) is not True:
        return False
    if isinstance(actual, (list, tuple)):
        return all(map({_SAME}, actual, expected))
    if isinstance(actual, (dict, set, frozenset)):
        twins = {{key: key for key in expected}}
        if not all({_SAME}(key, twins[key]) for key in actual):
            return False
    return not isinstance(actual, dict) or all({_SAME}(actual[key], expected[key]) for key in actual)
"""


def with_strict_types(tests: str) -> str:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of escapes such as "\d" in the tests' strings.
            tree = ast.parse(tests)
    except (SyntaxError, ValueError, RecursionError):
        return tests  # Running them says what is wrong.
    for node in ast.walk(tree):
        match node:
            case ast.Assert(test=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])):
                node.test = ast.Call(ast.Name(_SAME, ast.Load()), [left, right], [])
    return _DEFINITION + ast.unparse(tree)
