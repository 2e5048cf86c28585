"""Turns Python values into trees that JSON can hold, and back. Never pickle.

A tree is a JSON scalar, or a list of a tag and parts. Mutable values are numbered as they are met, so that
one that is met again crosses as a reference. A reply is encoded with its call's numbering, which is how
`f(x) is x`, and changes made to `x`, reach the caller.
"""

from __future__ import annotations

import operator
from typing import Any, Callable, Sequence

from .value_types import VALUE_TYPES, tag_of

MAX_DEPTH = 200

_SAME, _FOREIGN = "same", "foreign"
_SCALARS = frozenset({type(None), bool, float, str})
_NUMBERS = frozenset({bool, float, int})
_PLAIN_CONTAINERS: dict[type, str] = {list: "list", tuple: "tuple", dict: "dict"}
_LONG = 2**64
_BYTES_PER_CONTAINER, _BYTES_PER_ITEM = 64, 16
# These exist before their contents do, so they can hold themselves.
_CYCLIC = frozenset({"list", "dict"})


class Opaque:
    """Stands for an object that is not plain data. It equals nothing, not even itself."""

    def __init__(self, type_name: str, truth: bool) -> None:
        self.type_name = type_name
        self._truth = truth

    def __eq__(self, other: object) -> bool:
        return False

    def __hash__(self) -> int:
        return 0

    def __bool__(self) -> bool:
        return self._truth

    def __repr__(self) -> str:
        return f"<{self.type_name} object>"


class Encoder:
    """Encodes the values of one message. `foreign` describes, as JSON scalars, what is not plain data."""

    def __init__(self, foreign: Callable[[Any], list[Any]], known: Sequence[Any] = ()) -> None:
        self.mutables = list(known)
        self._numbers = {id(value): number for number, value in enumerate(known)}
        self._foreign = foreign

    def encode(self, value: Any, depth: int = 0) -> Any:
        kind = type(value)
        if kind in _SCALARS or (kind is int and -_LONG < value < _LONG):
            return value
        if id(value) in self._numbers:
            return [_SAME, self._numbers[id(value)]]
        tag = _PLAIN_CONTAINERS.get(kind) or tag_of(value)
        if tag is None or depth >= MAX_DEPTH:
            return [_FOREIGN, *self._foreign(value)]
        value_type = VALUE_TYPES[tag]
        if value_type.refill is None:
            return self._tree(tag, value_type.parts(value), depth)
        if tag in _CYCLIC:
            self._number(value)
            return self._tree(tag, value_type.parts(value), depth)
        tree = self._tree(tag, value_type.parts(value), depth)
        self._number(value)
        return tree

    def encode_changes(self, before: Sequence[list[Any]]) -> list[Any]:
        """Number and new contents of each known value that may differ from its `snapshot`."""
        changes = []
        for number, old in enumerate(before):
            new = _parts(self.mutables[number])
            if len(new) != len(old) or not all(map(operator.is_, new, old)):
                changes.append([number, self._tree("tuple", new, 0)])
        return changes

    def _number(self, value: object) -> None:
        self._numbers[id(value)] = len(self.mutables)
        self.mutables.append(value)

    def _tree(self, tag: str, parts: Any, depth: int) -> list[Any]:
        kinds = set(map(type, parts))
        if kinds <= _SCALARS or (kinds <= _NUMBERS and min(parts) > -_LONG and max(parts) < _LONG):
            return [tag, *parts]
        return [tag, *[self.encode(part, depth + 1) for part in parts]]


class Decoder:
    """Decodes the values of one message. A malformed tree raises some Exception, and nothing worse."""

    def __init__(self, foreign: Callable[..., Any], known: Sequence[Any] = ()) -> None:
        self.mutables = list(known)
        self._known = len(known)
        self._heights: dict[int, int] = {}
        self._deepest = 0
        self._foreign = foreign

    def decode(self, tree: Any, depth: int = 0) -> Any:
        if type(tree) is not list:
            return tree
        tag, *parts = tree
        if tag == _SAME:
            value = self.mutables[parts[0]]
            if self._heights:
                self._reach(depth + self._heights.get(id(value), 0))
            return value
        if tag == _FOREIGN:
            return self._foreign(*parts)
        if depth >= MAX_DEPTH:
            raise ValueError("the value is nested too deeply")
        _, build, refill = VALUE_TYPES[tag]
        if refill is not None:
            if tag not in _CYCLIC:
                return self._decode_measured(build, parts, depth)
            shell = build([])
            self.mutables.append(shell)
        if list in map(type, parts):
            parts = [self.decode(part, depth + 1) for part in parts]
        if refill is None:
            return build(parts)
        refill(shell, build(parts))
        return shell

    def apply_changes(self, changes: list[Any]) -> None:
        for number, tree in changes:
            if not 0 <= number < self._known:
                raise ValueError("a change to a value that was not an argument")
            target = self.mutables[number]
            _, build, refill = VALUE_TYPES[str(tag_of(target))]
            assert refill is not None
            if tree[0] != "tuple":
                raise ValueError("not the parts of a value")
            refill(target, build(list(self.decode(tree))))

    def _decode_measured(self, build: Callable[[Any], Any], parts: list[Any], depth: int) -> Any:
        """References can chain values to any depth, and freeing a long chain of arrays overflows C's stack.

        Lists and dicts are freed without that danger, so their depth is not followed through references.
        """
        around, self._deepest = self._deepest, depth + 1
        if list in map(type, parts):
            parts = [self.decode(part, depth + 1) for part in parts]
        value = build(parts)
        self.mutables.append(value)
        self._heights[id(value)] = self._deepest - depth
        self._reach(around)
        return value

    def _reach(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise ValueError("the value is nested too deeply")
        self._deepest = max(self._deepest, depth)


def snapshot(mutables: Sequence[Any]) -> list[list[Any]]:
    """What each value holds now, one level deep."""
    return [_parts(value) for value in mutables]


def is_larger(value: Any, most_bytes: int) -> bool:
    """Whether it is too large when written out as `repr` does, with a shared part at each of its places."""
    room, inside = most_bytes, set()
    pending = [(0, iter([value]))]
    while pending and room >= 0:
        for part in pending[-1][1]:
            if type(part) is str:
                room -= len(part)
            elif type(part) is int:
                room -= part.bit_length() // 8
            elif type(part) in _SCALARS or id(part) in inside:
                continue
            elif type(part) in _PLAIN_CONTAINERS or tag_of(part):
                parts = _parts(part)
                room -= _BYTES_PER_CONTAINER + _BYTES_PER_ITEM * len(parts)
                inside.add(id(part))
                pending.append((id(part), iter(parts)))
                break
        else:
            inside.discard(pending.pop()[0])
    return room < 0


def _parts(value: Any) -> list[Any]:
    return list(VALUE_TYPES[_PLAIN_CONTAINERS.get(type(value)) or str(tag_of(value))].parts(value))
