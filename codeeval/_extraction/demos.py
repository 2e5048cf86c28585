"""Tells a demonstration, or an answer's own tests, from the code that is the answer."""

from __future__ import annotations

from itertools import pairwise

from codeeval._extraction.statements import Kind, Statement

_DEMO_WORDS = frozenset(
    {"argv", "assert", "doctest", "exit", "input", "print", "pytest", "quit", "stdin", "unittest"}
)


def shows_or_reads(statement: Statement) -> bool:
    """Whether it prints, reads, asserts or exits, is a main block, or is a stray piece of a function's body."""
    words = statement.mentions
    if statement.head.tokens[0] == "try" and not words.isdisjoint({"ImportError", "ModuleNotFoundError"}):
        return False  # an optional import, which may print a notice
    is_part_of_a_body = "def" not in words and not words.isdisjoint({"return", "yield"})
    is_main_block = statement.head.tokens[0] == "if" and "__name__" in statement.head.tokens
    return is_part_of_a_body or is_main_block or not words.isdisjoint(_DEMO_WORDS)


def called_names(statement: Statement) -> set[str]:
    """What it calls by name when it runs. The rest of a line after `lambda` is taken to run later."""
    lines = (line.tokens for line in statement.code)
    eager = (tokens[: tokens.index("lambda")] if "lambda" in tokens else tokens for tokens in lines)
    return {name for tokens in eager for name, after in pairwise(tokens) if after == "("}


def is_own_test(statement: Statement) -> bool:
    """A definition that pytest or unittest would take for a test or a fixture."""
    name = "".join(statement.binds).lower()
    if statement.kind is Kind.CLASS:
        has_tests = any(method.startswith("test") for method in statement.methods)
        return "TestCase" in statement.head.tokens or (name.startswith("test") and has_tests)
    # A function such as `test_prime(n)` may be the very answer, and then it returns something.
    is_check = name.startswith("test") and "return" not in statement.mentions
    return statement.kind is Kind.FUNCTION and (is_check or "pytest" in statement.uses)
