"""Top-level code that nothing names, but that definitions depend on: settings and registrations."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Sequence
from itertools import pairwise

from codeeval._extraction.helpers import Helpers
from codeeval._extraction.statements import Kind, Statement

_SETTER = re.compile(
    r"(?:set|register|enable|disable|add_)\w*|\w*(?:seed|[cC]onfig)|use|\w*filter(?:warnings)?"
)
_FILLER = re.compile(r"register\w*|add|append|extend|insert|setdefault|update")
# These are safe wherever the module comes from, as when a set's evaluator imports it.
_INTERPRETER_LIMITS = frozenset({"setrecursionlimit", "set_int_max_str_digits"})


def fills(statement: Statement) -> bool:
    """Whether it stores something in an object, as `table[key] = value` and `handlers.append(handler)` do."""
    tokens = statement.code[-1].tokens
    called = next((name for name, after in pairwise(tokens) if after == "("), "")
    is_filler = tokens[1:2] == ["."] and _FILLER.fullmatch(called) is not None
    return statement.kind is Kind.ACTION and (statement.sets_a_part or is_filler)


def with_settings(
    helpers: Helpers,
    blocks: Sequence[Sequence[Statement]],
    given: Sequence[Statement],
    roots: Iterable[Statement],
    settled: Iterable[str],
) -> set[Statement]:
    """The roots, what they need, and the settings of the blocks that hold those. `given` is the prompt's code."""
    kept = helpers.needed_by(roots, settled)
    statements = [item for block in blocks if not kept.isdisjoint(block) for item in block]
    # A setting of a library that only a demonstration uses would bring in that library.
    imports = [item for item in (*given, *statements) if item.kind is Kind.IMPORT]
    wanted = {*sys.stdlib_module_names, *(item.package for item in imports if item in kept or item in given)}
    names = {name for item in imports if item.package in wanted for name in item.binds}
    variables = {name for item in statements if item.kind is not Kind.IMPORT for name in item.binds}
    settings = []
    for item in statements:
        if item.kind is Kind.ASSIGNMENT and item.head.tokens[-2:] == ["(", ")"]:
            if _is_imported(item.head.tokens[2], names, variables):
                names |= item.binds  # as in `context = getcontext()`
        elif _is_setting(item, names, variables):
            settings.append(item)
    return helpers.needed_by([*kept, *settings], settled) if settings else kept


def _is_imported(name: str, imported: set[str], variables: set[str]) -> bool:
    return name in imported or ("*" in imported and name not in variables)


def _is_setting(statement: Statement, imported: set[str], variables: set[str]) -> bool:
    if statement.kind is not Kind.ACTION:
        return False
    if not statement.mentions.isdisjoint(_INTERPRETER_LIMITS):
        return True
    line = statement.code[-1].tokens
    calls_setter = any(after == "(" and _SETTER.fullmatch(name) for name, after in pairwise(line))
    return _is_imported(line[0], imported, variables) and (calls_setter or fills(statement))
