"""`--extract chat` for a problem whose tests call a function."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence

from codeeval._extraction.body import find_body, joined
from codeeval._extraction.demos import called_names, shows_or_reads
from codeeval._extraction.helpers import BUILTINS, Helpers, assembled
from codeeval._extraction.lines import is_name
from codeeval._extraction.markup import Block
from codeeval._extraction.settings import fills, with_settings
from codeeval._extraction.statements import Kind, Statement, read_statements

# These call a function that they are given.
_CALLING = frozenset({"filter", "map", "max", "min", "reduce", "repeat", "sorted", "starmap", "timeit"})
_OFFER = re.compile(
    r"\bIf you(?:'d| would)? (?:also )?(?:want|need|prefer|like|wish)\b|^\W*Optional|如果[你您]?(?:想|需要|希望)"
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
        return assembled(context, [item for item in kept if not item.is_unfinished and not item.is_stub][-1:])
    usable = [
        list(_without_demos(block, answer, function)) if index == home or blocks[index].may_be_python else []
        for index, block in enumerate(statements)
    ]
    helpers = Helpers(usable, home)
    roots = [answer, *(item for item in usable[home] if _belongs_with(item, answer, function))]
    roots += [item for block in usable[home:] for item in block if function in item.registrars]
    return assembled(
        context, helpers.in_order(with_settings(helpers, usable, given, roots, settled=[function]))
    )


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
                rank = (
                    is_whole,
                    is_definition,
                    block.may_be_python,
                    is_direct,
                    not block.outlines(item),
                    not (index and _is_offer(blocks[index - 1])),
                )
                if rank >= best_rank:
                    best, best_rank = (index, item), rank
    return best


def _is_offer(block: Block) -> bool:
    """Whether its last line leads up to a variant for another need than the problem's."""
    return not block.is_fenced and bool(_OFFER.search(block.text.strip().rpartition("\n")[2][-400:]))


def _can_define(statement: Statement) -> bool:
    """A body may keep its result in a variable that is named after the function."""
    if statement.kind is Kind.ASSIGNMENT:
        value = statement.head.tokens[2:]
        is_alias = len(value) == 1 or value[-2:-1] == ["."]
        return value[:1] == ["lambda"] or (is_alias and is_name(value[-1]) and not statement.head.margin)
    return statement.is_definition or (statement.kind is Kind.ACTION and "def" in statement.mentions)


def _without_demos(block: Sequence[Statement], answer: Statement, function: str) -> Iterator[Statement]:
    """Leaves out what calls the function, prints or reads, and whatever uses a variable that this has set."""
    own = {function, *answer.binds}
    callers, results = set(own), set[str]()
    is_after_answer = False
    for item in block:
        is_after_answer = is_after_answer or item is answer
        if item is answer or item.is_definition or item.kind is Kind.IMPORT:
            if any(name in callers or name in results or name == "input" for name in item.uses):
                callers |= item.binds  # such as `main`, which stays only if the answer calls it
            yield item
        elif item.kind is Kind.PROSE or item.is_unfinished:
            continue
        elif item.kind is Kind.ASSIGNMENT and item.head.tokens[0] == function:
            yield item  # a wrapper, such as a cache
        elif item.head.tokens[0] in own and item.head.tokens[1:2] == ["."] and fills(item):
            yield item  # an attribute of the function, or a case of it
        elif _is_demo(item, callers, results) or (is_after_answer and item.binds & BUILTINS):
            results |= item.binds
        else:
            results -= item.binds
            if item.uses & callers - item.binds:
                callers |= item.binds
            else:
                callers -= item.binds
            yield item


def _is_demo(statement: Statement, callers: set[str], results: set[str]) -> bool:
    if shows_or_reads(statement) or statement.uses & results:
        return True
    # A table may hold the function, or helpers that call it, without calling any.
    is_table = statement.kind is Kind.ASSIGNMENT or fills(statement)
    runs = called_names(statement) if is_table else statement.uses
    return bool(runs & callers or (statement.uses & callers and runs & _CALLING))


def _belongs_with(statement: Statement, answer: Statement, function: str) -> bool:
    """What the tests may use although the function does not, such as a class for its arguments."""
    if statement.kind is Kind.IMPORT:
        return statement.package in sys.stdlib_module_names or "*" in statement.binds
    if statement.is_definition:
        is_test = function in statement.mentions or not statement.mentions.isdisjoint({"pytest", "unittest"})
        return not (is_test or statement.is_unfinished or any(line.is_prose for line in statement.code))
    return statement.head.tokens[0] == function and statement.start > answer.start
