"""`--extract chat` for a problem whose tests import a module, any part of which they may use."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence

from codeeval._extraction.demos import called_names, is_own_test, shows_or_reads
from codeeval._extraction.helpers import Helpers, assembled
from codeeval._extraction.markup import Block
from codeeval._extraction.settings import fills, with_settings
from codeeval._extraction.statements import Kind, Statement, read_statements

_DEMO_HEADING = re.compile(
    r"^[ \t]*#.{0,40}?(?:example|usage|demo|\btest|示例|测试)", re.IGNORECASE | re.MULTILINE
)


def module_program(prefix: str, blocks: Sequence[Block]) -> str:
    """Every definition and constant, with what they need. Empty if there is no code."""
    blocks = [block for block in blocks if block.may_be_python]
    if any(block.is_fenced and any(map(_is_definition, block.statements)) for block in blocks):
        blocks = [block for block in blocks if block.is_fenced]
    definitions = _final_definitions(blocks)
    defined = {name for found in definitions for item in found for name in item.binds}
    usable: list[list[Statement]] = []
    roots: list[Statement] = []
    for block, found in zip(blocks, definitions, strict=True):
        code = [item for item in block.statements if _is_usable(item, defined)]
        demos = _demos(block, code, defined) if found or not defined else set(code)
        usable.append([item for item in code if item in found or _may_be_needed(item, demos)])
        roots += [*found, *(item for item in code if item not in demos and _stands_alone(item))]
    if not roots:
        return ""
    helpers = Helpers(usable, max((index for index, found in enumerate(definitions) if found), default=0))
    given = read_statements(prefix)
    kept = with_settings(helpers, usable, given, roots, settled=[])
    # A prompt may end with a bare signature, which does not compile.
    context = prefix[: given[-1].start] if given and given[-1].is_unfinished else prefix
    return assembled(context, helpers.in_order(kept))


def _is_definition(statement: Statement) -> bool:
    return statement.is_definition and not is_own_test(statement)


def _final_definitions(blocks: Sequence[Block]) -> list[list[Statement]]:
    """For each block. A draft has none, if later blocks define all of it again, and nor has a quotation."""
    definitions: list[list[Statement]] = []
    known: set[str] = set()
    for block in blocks:
        found = [item for item in block.statements if _is_definition(item)]
        definitions.append([item for item in found if _is_whole(item, block) or not item.binds <= known])
        known.update(name for item in found if not item.is_stub for name in item.binds)
    later: set[str] = set()
    for found in reversed(definitions):
        names = {name for item in found for name in item.binds}
        if names <= later and "_" not in names:
            found.clear()
        later |= names
    return definitions


def _is_whole(statement: Statement, block: Block) -> bool:
    return not (statement.is_stub or statement.is_unfinished or block.outlines(statement))


def _is_usable(statement: Statement, defined: set[str]) -> bool:
    if statement.kind is Kind.IMPORT:
        # An example imports the answer from a file that it names as it likes.
        is_own = statement.package == "solution" or not statement.binds.isdisjoint(defined)
        return not is_own or statement.package in sys.stdlib_module_names
    return statement.kind is not Kind.PROSE and (statement.is_definition or not statement.is_unfinished)


def _demos(block: Block, code: Sequence[Statement], defined: set[str]) -> set[Statement]:
    """What shows or reads, the variables that feed it, and all under a last heading such as "# Example"."""
    definitions = [item for item in code if _is_definition(item)]
    demos = {*_under_heading(block, code, definitions), *filter(is_own_test, code)}
    state = {name for item in definitions for name in item.uses}
    loud = {
        name for item in definitions if item.mentions & {"input", "print", "stdin"} for name in item.binds
    }
    tainted: set[str] = set()
    top_level = [item for item in code if not item.is_definition and item.kind is not Kind.IMPORT]
    for item in top_level:
        calls_loud = item.kind is Kind.ACTION and not fills(item) and called_names(item) & loud
        if shows_or_reads(item) or calls_loud or item.uses & tainted:
            demos.add(item)
            tainted |= item.binds - state
    shown: set[str] = set()
    for item in reversed(top_level):
        changed = item.binds if item.kind is Kind.ASSIGNMENT else item.uses
        if any(name in shown and not name.isupper() for name in changed):
            demos.add(item)
        if item in demos:
            shown |= item.uses - state - defined
    return demos | set(_idle_calls(top_level, definitions))


def _under_heading(
    block: Block, code: Sequence[Statement], definitions: Sequence[Statement]
) -> list[Statement]:
    last = definitions[-1].code[-1] if definitions else None
    heading = last and _DEMO_HEADING.search(block.text, last.start + len(last.margin) + len(last.text))
    return [item for item in code if heading and item.start > heading.start()]


def _idle_calls(top_level: Sequence[Statement], definitions: Sequence[Statement]) -> Iterator[Statement]:
    """Calls of a function that has no variable of the module to fill."""
    variables = {name for item in top_level for name in item.binds}
    defined = {name for item in definitions for name in item.binds}
    stateful = {
        name
        for item in definitions
        if "global" in item.mentions or item.uses & variables
        for name in item.binds
    }
    for item in top_level:
        called = called_names(item) & defined
        if item.kind is Kind.ACTION and called and not (called & stateful or item.binds or fills(item)):
            yield item


def _may_be_needed(statement: Statement, demos: set[Statement]) -> bool:
    """A definition may use a variable or an import that was written for a demonstration."""
    if statement.is_definition:
        return False
    is_quiet = statement.kind is not Kind.ACTION and not shows_or_reads(statement)
    return statement not in demos or is_quiet


def _stands_alone(statement: Statement) -> bool:
    """What tests may use although no definition does."""
    if statement.kind is Kind.IMPORT:
        return statement.package in sys.stdlib_module_names or "*" in statement.binds
    return not statement.is_definition and bool(statement.binds)
