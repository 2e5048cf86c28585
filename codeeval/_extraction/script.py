"""`--extract chat` for a problem that is a script, whose top-level code is the answer."""

from __future__ import annotations

from collections.abc import Sequence

from codeeval._extraction.helpers import Helpers
from codeeval._extraction.lines import read_lines
from codeeval._extraction.markup import Block
from codeeval._extraction.statements import Kind, Statement

_READING = frozenset({"fileinput", "input", "open", "stdin"})
_WRITING = frozenset({"print", "stdout"})


def script_program(blocks: Sequence[Block]) -> str:
    """One block as it stands, with what it needs from the others. Empty if there is no code."""
    candidates = [(block, code) for block in blocks if block.may_be_python and (code := _code_of(block))]
    if not candidates:
        return ""
    home = max(range(len(candidates)), key=lambda index: (_rank(*candidates[index]), index))
    block, main = candidates[home]
    bound = {name for item in main for name in item.binds}
    calls = [] if any(map(_is_call, main)) else _calls_of(bound, [code for _, code in candidates[home + 1 :]])
    started = set(calls)
    others = [
        [] if index == home else [item for item in code if _is_quiet(item) and item not in started]
        for index, (_, code) in enumerate(candidates)
    ]
    helpers = Helpers(others, home)
    borrowed = helpers.in_order(helpers.needed_by([*main, *calls], settled=bound))
    parts = [
        *(item.source() for item in borrowed),
        _verbatim(block, main),
        *(item.source() for item in calls),
    ]
    return "\n".join(parts)


def _code_of(block: Block) -> list[Statement]:
    """Outside a fence, the longest stretch that no sentence interrupts."""
    runs: list[list[Statement]] = [[]]
    for statement in block.statements:
        if statement.kind is not Kind.PROSE or block.is_fenced:
            runs[-1].append(statement)
        else:
            runs.append([])
    code = max(runs, key=lambda run: sum(len(item.code) for item in run))
    is_code = any(item.kind is not Kind.PROSE and (item.binds or "(" in item.mentions) for item in code)
    return code if is_code else []


def _rank(block: Block, code: list[Statement]) -> tuple[bool, ...]:
    words = {word for item in code if item.kind is not Kind.PROSE for word in item.mentions}
    reads, writes = bool(words & _READING), bool(words & _WRITING)
    fakes_input = "StringIO" in words or "patch" in words
    is_whole = not code[-1].is_unfinished
    return reads and writes, reads, writes, is_whole, not fakes_input, block.is_fenced


def _is_call(statement: Statement) -> bool:
    return (
        statement.kind is Kind.ACTION
        and "(" in statement.mentions
        and "setrecursionlimit" not in statement.mentions
    )


def _calls_of(names: set[str], later: list[list[Statement]]) -> list[Statement]:
    """The first later block that starts a script which only defines things."""
    return next((code for code in later if any(_is_call(item) and item.uses & names for item in code)), [])


def _is_quiet(statement: Statement) -> bool:
    return statement.is_definition or statement.mentions.isdisjoint(_READING | _WRITING | {"assert"})


def _verbatim(block: Block, code: list[Statement]) -> str:
    """Without the margin that Markdown gave it."""
    first, last = code[0].code[0], code[-1].code[-1]
    text = block.text[first.start : last.start + len(last.margin) + len(last.text)]
    return "".join(f"{line.margin.removeprefix(first.margin)}{line.text}\n" for line in read_lines(text))
