"""`--extract chat` for a problem whose tests call a function."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence

from codeeval._extraction.body import find_body, joined
from codeeval._extraction.helpers import BUILTINS, Helpers
from codeeval._extraction.lines import is_name
from codeeval._extraction.markup import Block
from codeeval._extraction.statements import Kind, Statement, read_statements

_DEMO_WORDS = frozenset(
    {"__name__", "argv", "assert", "doctest", "exit", "input", "print", "pytest", "quit", "stdin", "unittest"}
)


def function_program(prefix: str, blocks: Sequence[Block], function: str) -> str:
    given = read_statements(prefix)
    signature = given[-1] if given and function in given[-1].binds | given[-1].methods else None
    # The prompt's imports and helpers come first: an answer seldom repeats them.
    context = prefix if signature is None else prefix[: signature.start]
    statements = [block.statements for block in blocks]
    home, answer = _best_definition(blocks, function, signature)
    if signature is not None and (answer is None or answer.is_stub) and (found := find_body(blocks)):
        home, body = found
        answer, inside = joined(signature, body), set(body)
        statements[home] = [
            answer if item is body[0] else item
            for item in statements[home]
            if item is body[0] or item not in inside
        ]
    if answer is None:
        # The function is missing. Keep the code, so that the result row shows what was defined instead.
        kept = [item for block in blocks for item in block.statements if item.kind is Kind.FUNCTION]
        return _program(context, [item for item in kept if not item.is_unfinished and not item.is_stub][-1:])
    usable = [
        list(_without_demos(block, answer, function)) if index == home or blocks[index].may_be_python else []
        for index, block in enumerate(statements)
    ]
    helpers = Helpers(usable, home)
    roots = [answer, *(item for item in usable[home] if _belongs_with(item, answer, function))]
    return _program(context, helpers.in_order(helpers.needed_by(roots, settled=[function])))


def _best_definition(
    blocks: Sequence[Block], function: str, signature: Statement | None
) -> tuple[int, Statement | None]:
    """The last one that is whole: a draft comes before the answer, and a quotation is rarely complete."""
    may_be_method = signature is None or signature.kind is Kind.CLASS
    best: tuple[int, Statement | None] = (0, None)
    best_rank: tuple[bool, ...] = ()
    for index, block in enumerate(blocks):
        for item in block.statements:
            is_method = may_be_method and function in item.methods
            if is_method or (function in item.binds and _can_define(item)):
                is_whole = not item.is_stub and not item.is_unfinished
                is_direct = not is_method or "Solution" in item.binds
                is_definition = item.is_definition or "lambda" in item.mentions
                rank = (is_whole, is_definition, block.may_be_python, is_direct, not _is_outline(item, block))
                if rank >= best_rank:
                    best, best_rank = (index, item), rank
    return best


def _can_define(statement: Statement) -> bool:
    """A body may keep its result in a variable that is named after the function."""
    if statement.kind is Kind.ASSIGNMENT:
        value = statement.head.tokens[2:]
        is_alias = len(value) == 1 or value[-2:-1] == ["."]
        return value[:1] == ["lambda"] or (is_alias and is_name(value[-1]) and not statement.head.margin)
    return statement.is_definition or (statement.kind is Kind.ACTION and "def" in statement.mentions)


def _is_outline(statement: Statement, block: Block) -> bool:
    """In a block that claims to be Python, a line that is not is a mistake, and the answer stands."""
    return any(line.tokens == ["..."] or (line.is_prose and not block.language) for line in statement.code)


def _without_demos(block: Sequence[Statement], answer: Statement, function: str) -> Iterator[Statement]:
    """Leaves out what calls the function, prints or reads, and whatever uses a variable that this has set."""
    tainted = {function, *answer.binds}
    is_after_answer = False
    for item in block:
        is_after_answer = is_after_answer or item is answer
        if item is answer or item.is_definition or item.kind is Kind.IMPORT:
            if any(name in tainted or name == "input" for name in item.uses):
                tainted |= item.binds  # such as `main`, which stays only if the answer calls it
            yield item
        elif item.kind is Kind.PROSE or item.is_unfinished:
            continue
        elif item.kind is Kind.ASSIGNMENT and item.head.tokens[0] == function:
            yield item  # a wrapper, such as a cache
        elif item.head.tokens[:2] == [function, "."] and item.head.tokens[3:4] == ["="]:
            yield item  # an attribute of the function
        elif _is_demo(item, tainted) or (is_after_answer and item.binds & BUILTINS):
            tainted |= item.binds
        else:
            tainted.difference_update(item.binds)
            yield item


def _is_demo(statement: Statement, tainted: set[str]) -> bool:
    words = statement.mentions
    is_part_of_a_body = "def" not in words and not words.isdisjoint({"return", "yield"})
    return (
        is_part_of_a_body
        or not words.isdisjoint(_DEMO_WORDS)
        or any(name in tainted for name in statement.uses)
    )


def _belongs_with(statement: Statement, answer: Statement, function: str) -> bool:
    """What the tests may use although the function does not, such as a class for its arguments."""
    if statement.kind is Kind.IMPORT:
        module = "".join(statement.head.tokens[1:2])
        return module in sys.stdlib_module_names or "*" in statement.binds
    if statement.is_definition:
        is_test = function in statement.mentions or not statement.mentions.isdisjoint({"pytest", "unittest"})
        return not (is_test or statement.is_unfinished or any(line.is_prose for line in statement.code))
    is_setting = "setrecursionlimit" in statement.mentions or "set_int_max_str_digits" in statement.mentions
    return is_setting or (statement.head.tokens[0] == function and statement.start > answer.start)


def _program(context: str, statements: Sequence[Statement]) -> str:
    future = [item.source() for item in statements if item.head.tokens[:2] == ["from", "__future__"]]
    rest = [item.source() for item in statements if item.head.tokens[:2] != ["from", "__future__"]]
    return "\n".join([*future, *([context.strip("\n") + "\n"] if context.strip() else []), *rest])
