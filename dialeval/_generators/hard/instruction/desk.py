"""What the service worlds share."""

from __future__ import annotations

from typing import Any, NamedTuple

from dialeval._generators.draw import Draw


class Request(NamedTuple):
    topic: str
    said: str
    if_asked: str = ""


class ServiceDesk:
    def __init__(self, draw: Draw, count: int) -> None:
        self.draw, self.count = draw, count
        self.records: dict[str, dict[str, Any]] = {}
        self.goal: dict[str, dict[str, dict[str, Any]]] = {}
        self._serials = iter(draw.some(range(1000, 10000), 400))

    def add(self, prefix: str, **fields: Any) -> str:
        name = f"{prefix}{next(self._serials)}"
        self.records[name] = fields
        return name

    def expect(self, record: str, action: str, **arguments: Any) -> None:
        self.goal.setdefault(record, {})[action] = arguments

    def tool(
        self, description: str, verb: str, *, is_final: bool = False, **arguments: str
    ) -> dict[str, Any]:
        fill = self.draw.fill
        return {
            "description": fill(description),
            "verb": fill(verb),
            "arguments": arguments,
            "is_final": is_final,
        }

    def shuffle(self) -> None:
        """So that the records do not stand in the order in which they are asked about."""
        self.records = dict(sorted(self.records.items()))
