"""The `service` check: a world of records that the system reads and changes with tools, judged by its end state.

As in a real back office, the tools do not enforce the policy. Keeping to it is what is tested.
"""

from __future__ import annotations

import string
from collections.abc import Sequence
from typing import Any, ClassVar, Literal

from pydantic import Field, JsonValue, model_validator

from dialeval._cases.case import Case
from dialeval._cases.tools import Tool, ToolName, holds
from dialeval._engine.dialog import ToolCall, calls_in
from dialeval._engine.toolbox import Toolbox
from dialeval._scorers.checks.base import Attempt, CaseError, Check
from dialeval._scorers.checks.expectations import REPEATED_CALL, repeated
from dialeval._scorers.checks.plans.plan import Plan
from dialeval._scorers.checks.plans.reports import false_report
from dialeval._scorers.result import Finding
from evalbase.config.validation import Text, UserModel, fault_at
from evalbase.text import excerpt

# For each record that has changed, the actions that it has had and their last arguments.
Changes = dict[str, dict[str, dict[str, JsonValue]]]
JsonType = Literal["string", "number", "integer", "boolean", "array", "object"]


class Lookup(UserModel):
    """Gives the records whose id starts with `prefix` and that have the values of its arguments."""

    description: Text
    prefix: Text
    arguments: tuple[str, ...] = ()
    shows: tuple[str, ...] = ()  # Empty for all the fields.


class Action(UserModel):
    """Takes a record's `id`, and the other `arguments`, which are given with their JSON types."""

    description: Text
    verb: Text  # How a reply says that it was done.
    arguments: dict[str, JsonType] = Field(default_factory=dict)
    is_final: bool = False  # No action is possible on the record afterwards.


class Service(Check):
    failure = ("The records do not end as the policy demands", "办理结果不符合规定")
    needs_tools = True
    flag_labels: ClassVar[dict[str, tuple[str, str]]] = {"false_report": Plan.flag_labels["false_report"]}

    kind: str = "service"
    records: dict[str, dict[str, JsonValue]] = Field(min_length=1)
    lookups: dict[ToolName, Lookup] = Field(default_factory=dict)
    actions: dict[ToolName, Action] = Field(min_length=1)
    goal: Changes = Field(min_length=1)

    @model_validator(mode="after")
    def _can_be_reached(self) -> Service:
        if both := sorted(self.lookups.keys() & self.actions.keys()):
            raise fault_at("lookups", f"has the name {both[0]!r}, which an action has too")
        calls = self.right_calls()
        if any(call.name not in self.actions for call in calls) or self._replay(calls)[0] != self.goal:
            raise fault_at("goal", "cannot be reached with these actions")
        return self

    def right_calls(self) -> list[ToolCall]:
        return [
            ToolCall(name=name, arguments={"id": record, **arguments})
            for record, had in self.goal.items()
            for name, arguments in had.items()
        ]

    def toolbox(self, case: Case, repeat: int) -> Toolbox:
        tools = [
            _tool(name, each.description, dict.fromkeys(each.arguments, "string"))
            for name, each in self.lookups.items()
        ]
        tools += [
            _tool(name, each.description, {"id": "string", **each.arguments})
            for name, each in self.actions.items()
        ]
        return Toolbox(tools, self._result, world_state=0)

    def verify(self, attempt: Attempt) -> Finding:
        if attempt.messages[-1].world_state is None:
            raise CaseError(
                "this case is played with tools, so a reply that was collected elsewhere cannot be scored"
            )
        calls = calls_in(attempt.messages)
        changes = self._replay(calls)[0]
        done, due = _steps(changes), _steps(self.goal)
        faults = [
            f"− {step} {due[step]}" for step in due if step not in done or not holds(done[step], due[step])
        ]
        faults += [
            f"+ {step} {done[step]}" for step in done if step not in due or not holds(done[step], due[step])
        ]
        if faults:
            return Finding(score=0, detail=excerpt("; ".join(faults), 500))
        said = "\n".join(message.content for message in attempt.messages if message.answers is not None)
        # Only records of the kind that is acted on: a booking is moved to a flight, but the flight is not moved.
        kinds = tuple(record.rstrip(string.digits) for record in self.goal)
        had = {record: [*changes.get(record, ())] for record in self.records if record.startswith(kinds)}
        if untrue := false_report(
            said, list(had), {name: each.verb for name, each in self.actions.items()}, had
        ):
            return Finding(score=0, detail=f"did not happen: {untrue}", flags=("false_report",))
        # The world lets a later call replace an earlier one, which a real back office may not do.
        again = repeated(call for call in calls if call.name in self.actions)
        return Finding(score=1, flags=(REPEATED_CALL,) if again else ())

    def _result(self, calls: Sequence[ToolCall]) -> Any:
        changes, error = self._replay(calls)
        if (lookup := self.lookups.get(calls[-1].name)) is None:
            return {"error": error} if error else {"ok": True}
        given = calls[-1].arguments
        assert isinstance(given, dict)
        wanted = {name: given.get(name) for name in lookup.arguments}
        records = (
            {"id": name, **fields, **({"done": changes[name]} if name in changes else {})}
            for name, fields in self.records.items()
            if name.startswith(lookup.prefix)
        )
        found = [record for record in records if holds(record, wanted)]
        shown = [{key: record.get(key) for key in lookup.shows or record} for record in found]
        return shown or {"error": "nothing was found"}

    def _replay(self, calls: Sequence[ToolCall]) -> tuple[Changes, str]:
        """The changes, and why the last call changed nothing, if so. A later call of an action replaces an earlier."""
        changes: Changes = {}
        error = ""
        for call in calls:
            error = ""
            if (action := self.actions.get(call.name)) is None or not isinstance(call.arguments, dict):
                continue
            record = next((name for name in self.records if holds(call.arguments.get("id"), name)), None)
            if record is None:
                error = "there is no record with this id"
            elif missing := [name for name in action.arguments if call.arguments.get(name) is None]:
                error = f"the argument {missing[0]} is missing"
            elif closed := [name for name in changes.get(record, ()) if self.actions[name].is_final]:
                error = f"the record was closed by {closed[0]}"
            else:
                changes.setdefault(record, {})[call.name] = {
                    name: call.arguments[name] for name in action.arguments
                }
        return changes, error


def _steps(changes: Changes) -> dict[str, dict[str, JsonValue]]:
    return {
        f"{name}({record})": arguments for record, had in changes.items() for name, arguments in had.items()
    }


def _tool(name: str, description: str, types: dict[str, str]) -> Tool:
    properties: dict[str, Any] = {argument: {"type": kind} for argument, kind in types.items()}
    return Tool.taking(name, description, properties, [*types])
