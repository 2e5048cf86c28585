"""The tools that a case offers, with their stored results, and how arguments are matched."""

from __future__ import annotations

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, Field, JsonValue

from dialeval._cases.expectations import alternatives
from evalbase.config.validation import Text, UserModel
from evalbase.text import folded

# Not with a leading zero, since 007 is a code and not 7.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,30})(?:\.\d{1,30})?")


def _tool_name(name: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,64}", name):
        raise ValueError(f"must be 1 to 64 letters, digits, dots, dashes or underscores, not {name[:70]!r}")
    return name


ToolName = Annotated[str, AfterValidator(_tool_name)]


class StoredResult(UserModel):
    when: dict[str, JsonValue]
    result: JsonValue


class Tool(UserModel):
    """As OpenAI's API describes a function, in either of its forms, and what a call of it returns."""

    name: ToolName
    description: Text = ""
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    results: tuple[StoredResult, ...] = ()
    result: JsonValue = None

    @classmethod
    def from_shorthand(cls, typed: Any) -> Any:
        if not isinstance(typed, dict):
            return {"name": typed} if isinstance(typed, str) else typed
        inner = typed.get("function")
        fields = typed | inner if isinstance(inner, dict) else typed
        return {key: value for key, value in fields.items() if key not in ("type", "function", "strict")}

    @classmethod
    def taking(cls, name: str, description: str, properties: dict[str, Any], required: list[Any]) -> Tool:
        parameters = {"type": "object", "properties": properties, "required": required}
        return cls.model_validate({"name": name, "description": description, "parameters": parameters})

    @property
    def offer(self) -> dict[str, Any]:
        """All that the system sees of it."""
        parameters = self.parameters or {"type": "object", "properties": {}}
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": function}

    def result_for(self, arguments: Mapping[str, Any]) -> JsonValue:
        for stored in self.results:
            if holds(arguments, stored.when):
                return stored.result
        if self.result is not None:
            return self.result
        return {"error": "nothing was found for these arguments"} if self.results else {"ok": True}


def holds(given: Any, wanted: Any) -> bool:
    """Whether a call's arguments, or one of them, are as wanted. Keys match by name, in any order."""
    if isinstance(wanted, Mapping):
        named = {_key(name): value for name, value in given.items()} if isinstance(given, Mapping) else None
        return named is not None and all(
            holds(named.get(_key(name)), value) for name, value in wanted.items()
        )
    if isinstance(wanted, list):
        return isinstance(given, list) and len(given) == len(wanted) and all(map(holds, given, wanted))
    if wanted is None or given is None or isinstance(given, (Mapping, list)):
        return given is wanted
    return _value(given) in map(_value, alternatives(str(wanted)) or [""])


def _key(name: str) -> str:
    return folded(name).replace("_", "")


def _value(value: object) -> str | Decimal:
    text = "".join(folded(str(value)).split())
    return Decimal(text) if _NUMBER.fullmatch(text) else text
