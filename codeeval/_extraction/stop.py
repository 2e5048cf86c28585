"""`--extract stop`: cuts a base model's continuation where the answer ends."""

from __future__ import annotations

from codeeval._extraction.lines import read_lines
from codeeval._extraction.markup import before_end_mark
from codeeval._extraction.statements import Kind, Statement, read_statements

_CLOSING_LINES = ("```", "[DONE]")


def cut_continuation(prefix: str, text: str, function: str | None) -> str:
    program = prefix + before_end_mark(text)
    for line in read_lines(program):
        if line.start >= len(prefix) and line.text.startswith(_CLOSING_LINES):
            program = program[: line.start]
            break
    if function is None:
        return program
    statements = [item for item in read_statements(program) if not item.code[0].margin]
    following = [item for item in statements if item.start >= len(prefix)]
    end = following[0].start if following else len(program)
    has_body = any(line.tokens for line in read_lines(program[len(prefix) : end]))
    if not (prefix and has_body):
        end = _end_of_own_definition(following, function) or len(program)
    return program[:end]


def _end_of_own_definition(statements: list[Statement], function: str) -> int | None:
    """Where the model wrote the signature too, its helpers may come before the function or after it."""
    is_defined = False
    for statement in statements:
        if not is_defined:
            is_defined = function in statement.binds | statement.methods and not statement.is_stub
        elif (
            statement.kind in (Kind.PROSE, Kind.ACTION)
            or function in statement.binds
            or (statement.kind is Kind.ASSIGNMENT and statement.mentions & {function, "input", "stdin"})
        ):
            return statement.start
    return None
