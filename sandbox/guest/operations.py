"""What the tests may do to an object that stays in the program's process. Equality is not among it."""

from __future__ import annotations

_ARITHMETIC = "add sub mul truediv floordiv mod pow matmul and or xor lshift rshift"
# Each takes a value of the tests', and its answer could stand for a comparison with that value.
OPERATORS = frozenset(
    [f"__{side}{name}__" for name in _ARITHMETIC.split() for side in ("", "r", "i")]
    + ["__lt__", "__le__", "__gt__", "__ge__", "__contains__"]
)
_OTHERS = """
    call len bool iter reversed next getitem setitem delitem int float index abs neg pos invert format fspath
    enter exit aiter anext aenter aexit instancecheck subclasscheck
"""
SPECIAL_METHODS = OPERATORS | {f"__{name}__" for name in _OTHERS.split()}
# What tests ask of a plain result about an expected value. Methods that only store or fetch are left out.
QUESTIONS = frozenset({*dir(str), *dir(set), "compare", "equals", "isin", "match", *OPERATORS}).difference(
    ["add", "discard", "pop", "remove", "update"]
)

# How an object stands in the tests, besides False for a handle and True for a generator.
AWAITABLE, EXCEPTION_CLASS = "awaitable", "exception class"


def special_methods(kind: type) -> list[str]:
    """Those that its instances have, apart from what every object inherits."""
    found = (name for base in kind.__mro__[:-1] for name, method in vars(base).items() if method is not None)
    return sorted(SPECIAL_METHODS.intersection(found))
