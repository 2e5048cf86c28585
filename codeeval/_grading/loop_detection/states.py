"""Watches a loop's variables. If they are plain data and repeat at its head, the loop never ends.

It is sent to the sandbox as text, so it stands alone and suits Python 3.8.
"""

from __future__ import annotations

import itertools
import math
from typing import Any, Callable, Hashable, Iterator, Sequence

Variable = Callable[[], Any]

# Most loops are over before the watch begins, and so cost next to nothing.
_UNWATCHED_TURNS, _WATCHED_TURNS = 100, 200
_MATH = dict(vars(math))
# What these do depends on their arguments alone.
_PURE = frozenset(map(id, [
    abs, all, any, bin, bool, bytes, chr, dict, divmod, enumerate, filter, float, format, frozenset, hex, int,
    isinstance, len, list, map, max, min, oct, ord, pow, range, reversed, round, set, sorted, str, sum, tuple, type,
    zip, ArithmeticError, AssertionError, Exception, IndexError, KeyError, TypeError, ValueError,
    *(value for name, value in _MATH.items() if name[0] != "_" and callable(value)),
]))  # fmt: skip


class EndlessLoop(SystemExit):
    """An exit, so that no test can catch it."""


class _NotPlain(Exception):
    pass


def watch(header: str, variables: Sequence[Variable], tallies: Sequence[Variable]) -> Callable[[], bool]:
    """A function to call at the head of each turn. It returns True, or raises EndlessLoop."""
    unwatched = itertools.repeat(True, _UNWATCHED_TURNS)
    return itertools.chain(unwatched, _compare(header, variables, tallies), itertools.repeat(True)).__next__


def _compare(header: str, variables: Sequence[Variable], tallies: Sequence[Variable]) -> Iterator[bool]:
    seen = set()
    for _ in range(_WATCHED_TURNS):
        places: dict[int, int] = {}
        try:
            state = (*(_variable(each, places) for each in variables), *map(_tally, tallies))
        except (_NotPlain, RecursionError):
            return
        if state in seen:
            raise EndlessLoop(header)
        seen.add(state)
        yield True


def _variable(variable: Variable, places: dict[int, int]) -> Hashable:
    try:
        return _frozen(variable(), places)
    except NameError:
        return None


def _tally(tally: Variable) -> Hashable:
    """Whether adding to a number fails does not depend on its value, as long as its type stays."""
    try:
        kind = type(tally())
    except NameError:
        return None
    if kind is not int and kind is not float:
        raise _NotPlain
    return id(kind)


def _frozen(value: Any, places: dict[int, int]) -> Hashable:
    """Equal only for values that behave alike. A set's behaviour depends on its history, a NaN's on its identity."""
    kind = type(value)
    if kind is int or kind is str or kind is bool or kind is bytes or value is None:
        return id(kind), value
    if kind is float and not math.isnan(value):
        return float.hex(value)
    if kind is list or kind is dict:
        if id(value) in places:
            return places[id(value)]
        places[id(value)] = len(places)
    if kind is list or kind is tuple or kind is dict:
        parts = itertools.chain.from_iterable(value.items()) if kind is dict else value
        return id(kind), *[_frozen(part, places) for part in parts]
    if id(value) in _PURE or (value is math and vars(math) == _MATH):
        return "pure", id(value)
    raise _NotPlain
