"""A plan's world as tools: the system acts in one hidden state, and sees what each call does."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dialeval._cases.tools import Tool
from dialeval._engine.dialog import ToolCall
from dialeval._worlds.simulator import Operation, Step, replay, resolve, steps_for

READ = "read"
_DESCRIBED = re.compile(r"^- (\w+)\(([^)]*)\): (.*)", re.MULTILINE)


def descriptions(plan_request: str) -> dict[str, str]:
    """Of each action, from the list of functions in a case's request for a plan."""
    return {name: text for name, _, text in _DESCRIBED.findall(plan_request) if name != READ}


def world_tools(
    actions: Mapping[str, Operation], readings: Mapping[str, Any], plan_request: str
) -> Iterator[Tool]:
    described = descriptions(plan_request)
    for name, operation in actions.items():
        properties: dict[str, Any] = {"target": {"type": "string", "enum": list(operation.targets)}}
        if operation.choices:
            properties["value"] = {"type": "string", "enum": list(operation.choices)}
        elif operation.number:
            properties["value"] = {"type": "number"}
        yield Tool.taking(name, described.get(name, ""), properties, list(properties))
    if readings:
        lines = [f"{given}: {text}" for name, given, text in _DESCRIBED.findall(plan_request) if name == READ]
        properties = {"name": {"type": "string", "enum": list(readings)}, "target": {"type": "string"}}
        yield Tool.taking(READ, "\n".join(lines), properties, ["name"])


def steps_of_calls(calls: Sequence[ToolCall], actions: Mapping[str, Operation]) -> list[Step]:
    return [
        step
        for call in calls
        if call.name in actions and isinstance(call.arguments, dict)
        for step in steps_for(call.name, [], call.arguments, actions[call.name])
    ]


def result_of(
    actions: Mapping[str, Operation], readings: Mapping[str, Any], calls: Sequence[ToolCall]
) -> Any:
    """What the last of the calls returns."""
    arguments = calls[-1].arguments
    assert isinstance(arguments, dict)
    if calls[-1].name == READ:
        found = readings.get(str(arguments.get("name")))
        if isinstance(found, dict) and arguments.get("target"):
            found = found.get(resolve(str(arguments["target"]), list(found)))
        return {"error": "there is no such reading"} if found is None else {"value": found}
    before, after = (replay(steps_of_calls(some, actions), actions).refused for some in (calls[:-1], calls))
    if refused := [step.target for step in after[len(before) :]]:
        return {"error": "not done: an unknown target, a wrong value or no capacity left", "targets": refused}
    return {"ok": True}
