"""Short text for a call and its result, which a verdict quotes."""

from __future__ import annotations

import reprlib
from typing import Any, Iterable

from .handles import Handle

_MAX_SHOWN_CHARS = 300


class _Abridged(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = self.maxdict = self.maxdeque = 30
        self.maxstring = self.maxother = self.maxlong = 200
        self.maxlevel = 3

    def repr1(self, value: Any, level: int) -> str:
        # The base class goes by the name of the type, which for a handle is the program's to choose.
        return (
            f"<{type(value).__name__} object>" if isinstance(value, Handle) else super().repr1(value, level)
        )

    def repr_int(self, value: int, level: int) -> str:
        return repr(value) if value.bit_length() < 600 else f"<integer of {value.bit_length()} bits>"

    def repr_generator(self, value: object, level: int) -> str:
        return "<iterator>"


_abridged = _Abridged()


def shown_call(name: str, positional: Iterable[Any], named: Iterable[tuple[str, Any]]) -> str:
    shown = [*map(_show, positional), *(f"{key}={_show(value)}" for key, value in named)]
    return f"{name}({_cut(', '.join(shown))})"


def shown_value(value: Any) -> str:
    return _cut(_show(value))


def _show(value: Any) -> str:
    try:
        return _abridged.repr(value)
    except Exception:
        return f"<{type(value).__name__}>"


def _cut(text: str) -> str:
    return text if len(text) <= _MAX_SHOWN_CHARS else text[: _MAX_SHOWN_CHARS - 3] + "..."
