"""Runs inside the sandbox. It is given what `read` would show, and returns the actions that were called."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


def _plain(argument: Any) -> Any:
    if isinstance(argument, (list, tuple, set)):
        return list(map(str, argument))
    return argument if isinstance(argument, (int, float)) else str(argument)


def run(source: str, actions: list[str], readings: dict[str, Any]) -> list[list[Any]]:
    steps: list[list[Any]] = []

    def act(action: str, /, *given: Any, **named: Any) -> bool:
        steps.append([action, list(map(_plain, given)), {key: _plain(value) for key, value in named.items()}])
        return True

    def bound(action: str) -> Callable[..., bool]:
        return lambda *given, **named: act(action, *given, **named)

    def read(name: str, target: str | None = None) -> Any:
        found = readings[name]
        if not isinstance(found, dict):
            return found
        if target is None:
            return found
        meant = [thing for thing in found if thing.casefold() in target.casefold()]
        return found[meant[0] if len(meant) == 1 else target]

    names = {**readings, "true": True, "false": False, "read": read, "_act": act, "__name__": "__main__"}
    try:
        exec(source, names | {action: bound(action) for action in actions})
    except SystemExit as stop:
        if stop.code:
            raise
    return steps
