"""What was said in one dialog, and how it ended."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import JsonValue

from dialeval._cases.case import Case
from dialeval._stored import Stored

# No rule reads a longer reply. Up to twice this much is stored.
MAX_REPLY_CHARS = 50_000
# Where a call that is written as JSON may keep its arguments.
ARGUMENT_KEYS = ("arguments", "parameters", "args", "input")

Role = Literal["system", "user", "assistant"]
Finish = Literal["complete", "cut_off", "filtered", "refused", "tool_limit"]
# `timeout` and `error` are the system's failures. `unavailable` is not: it was busy or out of reach.
# Nor is `no_tools`: the case offers tools, which the connection to this system cannot carry.
Ending = Literal["answered", "stopped", "timeout", "error", "unavailable", "no_tools"]


class ToolCall(Stored):
    name: str
    arguments: JsonValue  # Text, if the system wrote something that is no JSON.
    id: str = ""
    result: str | None = None

    def __str__(self) -> str:
        made = f"{self.name}({json.dumps(self.arguments, ensure_ascii=False)})"
        return made if self.result is None else f"{made} → {self.result}"


class ToolStep(Stored):
    """Calls that a system made at once on its way to a reply, and what it said beside them."""

    calls: tuple[ToolCall, ...]
    content: str = ""


class Message(Stored):
    """One turn. The fields after `content` are set only on the system's own replies."""

    role: Role
    content: str
    answers: int | None = None  # The index, in the script, of the turn that this replies to.
    reasoning: str = ""
    finish: Finish = "complete"
    seconds: float | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    request_changes: tuple[str, ...] = ()
    steps: tuple[ToolStep, ...] = ()
    world_state: int | None = None  # Which of a world's hidden states answered the calls.

    @property
    def calls(self) -> list[ToolCall]:
        return [call for step in self.steps for call in step.calls]


class Dialog(Stored):
    ending: Ending
    messages: tuple[Message, ...] = ()
    error: str = ""
    tries: int = 1
    replayed: bool = False
    restated: str | None = None  # The system's bare answer, if it was asked for one after its last reply.

    @property
    def replies(self) -> list[Message]:
        return [message for message in self.messages if message.answers is not None]

    def through(self, turn: int) -> tuple[Message, ...] | None:
        """The messages up to and including the last reply to a turn of the script, if it got one."""
        ends = [index + 1 for index, message in enumerate(self.messages) if message.answers == turn]
        return self.messages[: ends[-1]] if ends else None


def script_for(case: Case, *, ask_for_plan: bool) -> list[Message]:
    """All that a system may see of a case: never the reference, the criteria or the checks."""
    prompt = f"{case.prompt}\n\n{case.plan_request}" if ask_for_plan and case.plan_request else case.prompt
    earlier = [Message(role=turn.role, content=turn.content) for turn in case.context]
    return [*earlier, Message(role="user", content=prompt)]


def calls_in(messages: Sequence[Message]) -> list[ToolCall]:
    return [call for message in messages for call in message.calls]


def wire_form(messages: Sequence[Message]) -> list[dict[str, Any]]:
    """As OpenAI's API takes a dialog."""
    return [
        part
        for message in messages
        for part in (*wire_steps(message.steps), {"role": message.role, "content": message.content})
    ]


def wire_steps(steps: Sequence[ToolStep]) -> Iterator[dict[str, Any]]:
    for step in steps:
        yield {"role": "assistant", "content": step.content, "tool_calls": list(map(_wire_call, step.calls))}
        for call in step.calls:
            yield {"role": "tool", "tool_call_id": call.id, "content": call.result or ""}


def _wire_call(call: ToolCall) -> dict[str, Any]:
    # Servers refuse a history with arguments that are no object. The call's result says what was wrong.
    arguments = json.dumps(call.arguments if isinstance(call.arguments, dict) else {}, ensure_ascii=False)
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}
