"""Finds the statements that a piece of code needs, in its own block and in the others."""

from __future__ import annotations

import builtins
from collections import defaultdict
from collections.abc import Iterable, Sequence

from codeeval._extraction.statements import Kind, Statement

BUILTINS = frozenset(vars(builtins))


class Helpers:
    """`blocks` hold the statements that may be used, and `home` is the index of the answer's own block."""

    def __init__(self, blocks: Sequence[Sequence[Statement]], home: int) -> None:
        self._blocks = blocks
        self._home = home
        self._binders: dict[str, dict[int, list[Statement]]] = defaultdict(dict)
        self._actions: dict[tuple[str, int], list[Statement]] = defaultdict(list)
        self._registered: dict[tuple[str, int], list[Statement]] = defaultdict(list)
        for index, block in enumerate(blocks):
            for statement in block:
                for name in statement.binds:
                    self._binders[name].setdefault(index, []).append(statement)
                for name in statement.uses if statement.kind is Kind.ACTION else ():
                    self._actions[name, index].append(statement)
                for name in statement.registrars:
                    self._registered[name, index].append(statement)

    def needed_by(self, roots: Iterable[Statement], settled: Iterable[str]) -> set[Statement]:
        """The roots and all that they reach. A `settled` name is not looked for."""
        kept, seen = set(roots), set(settled)
        waiting = list(kept)
        while waiting:
            names = waiting.pop().uses - seen
            seen |= names
            for name in names:
                found = {statement for statement in self._providing(name) if statement not in kept}
                kept |= found
                waiting += found
        return kept

    def in_order(self, kept: set[Statement]) -> list[Statement]:
        """As they were written, but for an import that a later block adds as an afterthought."""
        later = [item for block in self._blocks[self._home + 1 :] for item in block if item in kept]
        rest = [item for block in self._blocks[: self._home + 1] for item in block if item in kept]
        imports = [item for item in later if item.kind is Kind.IMPORT]
        return imports + rest + [item for item in later if item.kind is not Kind.IMPORT]

    def _providing(self, name: str) -> list[Statement]:
        """What binds a name in one block, and what then fills it, such as the loop that builds a table."""
        places = self._binders.get(name, {})
        if not places or (name in BUILTINS and self._home not in places):
            return []
        index = max(places)
        # A helper that is defined again later has been corrected. A variable that is set again has not.
        if name in BUILTINS or not places[index][-1].is_definition or places[index][-1].is_stub:
            index = max((place for place in places if place <= self._home), default=min(places))
        # A decorator that is imported, such as `cache`, keeps no table for the answer.
        registered = [] if places[index][-1].kind is Kind.IMPORT else self._registered.get((name, index), [])
        return places[index] + self._actions.get((name, index), []) + registered


def assembled(context: str, statements: Sequence[Statement]) -> str:
    """After `context`, but for a future import, which has to come first."""
    future = [item.source() for item in statements if item.package == "__future__"]
    rest = [item.source() for item in statements if item.package != "__future__"]
    return "\n".join([*future, *([context.strip("\n") + "\n"] if context.strip() else []), *rest])
