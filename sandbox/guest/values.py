"""Turns Python values into trees that JSON can hold, and back. Never pickle.

A tree is a JSON scalar, or a list of a tag and parts. Mutable values are numbered as they are met, so that
one that is met again crosses as a reference. A reply is encoded with its call's numbering, which is how
`f(x) is x`, and changes made to `x`, reach the caller. A NaN is numbered too, since containers compare it by identity.

An instance of a shared class crosses as its class's name and its fields. A long chain of them, such as a linked
list, is cut into pieces that follow the tree, so that its length is not bounded by `MAX_DEPTH`.
"""

from __future__ import annotations

import functools
import math
import operator
from typing import Any, Callable, Container, Sequence

from .value_types import INSTANCE, VALUE_TYPES, ValueType, tag_of

MAX_DEPTH = 200
HANDLES_MODULE = "<handles>"

_PIECE_DEPTH = 50
_SAME, _FOREIGN, _NAN, _INSTANCE, _IN_PIECES = "same", "foreign", "NaN", "instance", "in pieces"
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

    __hash__ = object.__hash__  # with one hash for all, a set of many would take hours to build

    def __bool__(self) -> bool:
        return self._truth

    def __repr__(self) -> str:
        return f"<{self.type_name} object>"


class Encoder:
    """Encodes the values of one message. `foreign` describes, as JSON scalars, what is not plain data."""

    def __init__(
        self, foreign: Callable[[Any], list[Any]], known: Sequence[Any] = (), shared: Container[str] = ()
    ) -> None:
        self.mutables = list(known)
        self.flattened: str | None = None
        """The name of a subclass whose instance crossed as its base type, if one did."""
        self._numbers = {id(value): number for number, value in enumerate(known)}
        self._foreign = foreign
        self._shared = shared
        self._unfilled: list[Any] = []

    def encode(self, value: Any) -> Any:
        tree = self._encode(value, 0)
        if not self._unfilled:
            return tree
        pieces = []
        while self._unfilled:
            instance = self._unfilled.pop()
            pieces.append([self._numbers[id(instance)], self._tree("tuple", _parts(instance), 0)])
        return [_IN_PIECES, tree, pieces]

    def encode_changes(self, before: Sequence[list[Any]]) -> list[Any]:
        """Number and new contents of each known value that may differ from its `snapshot`."""
        changes = []
        for number, old in enumerate(before):
            new = _parts(self.mutables[number])
            if len(new) != len(old) or not all(map(operator.is_, new, old)):
                changes.append([number, self.encode(tuple(new))])
        return changes

    def _encode(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if (kind in _SCALARS and value == value) or (kind is int and -_LONG < value < _LONG):
            return value
        if id(value) in self._numbers:
            return [_SAME, self._numbers[id(value)]]
        if kind is float:
            self._number(value)
            return [_NAN, value is math.nan]
        tag = _PLAIN_CONTAINERS.get(kind) or self._tag_of(value)
        if tag is None or depth >= MAX_DEPTH:
            return [_FOREIGN, *self._foreign(value)]
        if tag == _INSTANCE:
            self._number(value)
            if depth < _PIECE_DEPTH:
                return self._tree(tag, [kind.__name__, *_parts(value)], depth)
            self._unfilled.append(value)
            return [tag, kind.__name__]
        value_type = VALUE_TYPES[tag]
        if value_type.refill is None:
            return self._tree(tag, value_type.parts(value), depth)
        if tag in _CYCLIC:
            self._number(value)
            return self._tree(tag, value_type.parts(value), depth)
        tree = self._tree(tag, value_type.parts(value), depth)
        self._number(value)
        return tree

    def _tag_of(self, value: Any) -> str | None:
        tag, kind = tag_of(value), type(value)
        if tag is None:
            is_shared = kind.__name__ in self._shared and kind.__module__ != HANDLES_MODULE
            return _INSTANCE if is_shared else None
        if not tag.endswith(kind.__name__):
            self.flattened = kind.__name__
        return tag

    def _number(self, value: object) -> None:
        self._numbers[id(value)] = len(self.mutables)
        self.mutables.append(value)

    def _tree(self, tag: str, parts: Any, depth: int) -> list[Any]:
        kinds = set(map(type, parts))
        is_flat = kinds <= _SCALARS or (kinds <= _NUMBERS and min(parts) > -_LONG and max(parts) < _LONG)
        if is_flat and not (float in kinds and any(map(operator.ne, parts, parts))):
            return [tag, *parts]
        return [tag, *[self._encode(part, depth + 1) for part in parts]]


class Decoder:
    """Decodes the values of one message. A malformed tree raises some Exception, and nothing worse."""

    def __init__(
        self,
        foreign: Callable[..., Any],
        known: Sequence[Any] = (),
        class_of: Callable[[str], type] | None = None,
    ) -> None:
        """`class_of` gives a shared class by its name."""
        self.mutables = list(known)
        self._class_of = class_of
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
        if tag not in VALUE_TYPES:
            return self._decode_special(tag, parts, depth)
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
            self._refill(self.mutables[number], self.decode(tree))

    def _refill(self, target: Any, parts: Any) -> None:
        _, build, refill = _type_of(target)
        if refill is None or type(parts) is not tuple:
            raise ValueError("not the parts of a value")
        refill(target, build(list(parts)))

    def _decode_special(self, tag: str, parts: list[Any], depth: int) -> Any:
        value: Any
        if tag == _NAN:
            value = math.nan if parts[0] else float("nan")
            self.mutables.append(value)
        elif tag == _INSTANCE and self._class_of is not None:
            value = object.__new__(self._class_of(parts[0]))
            self.mutables.append(value)
            self._refill(value, tuple([self.decode(part, depth + 1) for part in parts[1:]]))
        elif tag == _IN_PIECES and depth == 0:
            value = self.decode(parts[0], 1)
            for number, tree in parts[1]:
                if _type_of(self.mutables[number]) is not INSTANCE:
                    raise ValueError("only an instance comes in pieces")
                self._refill(self.mutables[number], self.decode(tree, 1))
        else:
            raise ValueError("not a known type")
        return value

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


def _type_of(value: Any) -> ValueType:
    tag = _PLAIN_CONTAINERS.get(type(value)) or tag_of(value)
    return INSTANCE if tag is None else VALUE_TYPES[tag]


def _parts(value: Any) -> list[Any]:
    return list(_type_of(value).parts(value))


@functools.lru_cache(maxsize=64)
def bare_class(name: str) -> type:
    """Stands in for a shared class that this side does not define."""
    return type(name, (), {})
