"""An answer that is only the body of the function."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from codeeval._extraction.markup import Block
from codeeval._extraction.statements import Kind, Statement, read_statements


def find_body(blocks: Sequence[Block]) -> tuple[int, list[Statement]] | None:
    """The index of its block, and its statements."""
    found = [
        (index, run) for index, block in enumerate(blocks) if block.may_be_python for run in _runs(block)
    ]
    bodies = [(index, body) for index, run in found if (body := _body_in(run))]
    if bodies:
        # An explanation quotes a line or two of the answer.
        return max(bodies, key=lambda item: (_returns_at_all(item[1]), _length(item[1]), item[0]))
    return None


def joined(signature: Statement, body: Sequence[Statement]) -> Statement:
    last = signature.code[-1]
    margin = last.margin.removeprefix(signature.head.margin) + ("    " if last.opens_block else "")
    source = signature.source() + "".join(statement.source(margin) for statement in body)
    return read_statements(source)[0]


def _runs(block: Block) -> Iterator[list[Statement]]:
    """Stretches of code. What is not Python but is indented among them stays, to fail as it should."""
    run: list[Statement] = []
    for statement in block.statements:
        if statement.kind is not Kind.PROSE or (run and statement.head.indent >= max(run[-1].head.indent, 1)):
            run.append(statement)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _body_in(run: list[Statement]) -> list[Statement]:
    """Up to the last `return`, and on for as long as the lines are indented."""
    end = max((index + 1 for index, statement in enumerate(run) if _returns(statement)), default=0)
    while end < len(run) and run[end].head.margin:
        end += 1
    return run[:end] if any(not item.is_definition for item in run[:end]) else []


def _returns(statement: Statement) -> bool:
    is_code = statement.kind is Kind.ACTION or statement.kind is Kind.ASSIGNMENT
    return is_code and not statement.mentions.isdisjoint({"return", "yield"})


def _returns_at_all(body: list[Statement]) -> bool:
    return any(map(_returns, body))


def _length(body: list[Statement]) -> int:
    return sum(len(statement.code) for statement in body)
