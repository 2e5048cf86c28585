"""Reads a reply as Dify, Coze, FastGPT and Rasa send it: in several bubbles, among events that are no answer."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from dialeval._engine.adapters.base import Answer, OwnCall
from dialeval._engine.adapters.templates import as_text, value_at
from evalbase.chat import EndpointError, ErrorKind, Response, Usage
from evalbase.chat.classify import status_error
from evalbase.chat.parse import json_or_text

_DIFY_CODES = {
    "provider_quota_exceeded": ErrorKind.QUOTA,
    "provider_not_initialize": ErrorKind.CONFIG,
    "app_unavailable": ErrorKind.CONFIG,
    "model_currently_not_support": ErrorKind.CONFIG,
    # Dify gives the model's own failures, such as an overload, the status 400.
    "completion_request_error": ErrorKind.SERVER,
}
_COZE_CODES = {
    **dict.fromkeys((4006, 4012, 4015, 4100, 4101, 4200), ErrorKind.CONFIG),
    **dict.fromkeys((4009, 4016, 4020), ErrorKind.BUSY),
    **dict.fromkeys((4008, 4011, 4019, 4022), ErrorKind.QUOTA),
}


class Event(NamedTuple):
    """A response that is no stream is one event without a name."""

    name: str
    data: Any

    def at(self, path: str) -> Any:
        return value_at(self.data, path)

    def text(self, path: str) -> str:
        found = self.at(path)
        return "" if found is None else as_text(found)


@dataclass
class Heard:
    bubbles: list[str] = field(default_factory=list)
    calls: list[OwnCall] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    session: object = None

    @property
    def answer(self) -> Answer:
        answer = Answer.from_text("\n".join(filter(None, self.bubbles)), self.usage)
        return replace(answer, own_calls=tuple(self.calls))


async def events_of(response: Response) -> list[Event]:
    if response.media_type != "text/event-stream":
        return [Event("", await response.json())]
    async with aclosing(response.events()) as events:
        return [Event(event.name or "message", json_or_text(event.data)) async for event in events]


def dify(events: Sequence[Event]) -> Heard:
    heard, pieces, replacement, thoughts = Heard(), [], None, {}
    has_ended = any(not event.name and event.at("answer") is not None for event in events)
    for event in events:
        kind = event.at("event")
        heard.session = event.at("conversation_id") or heard.session
        if kind == "error":
            status = event.at("status")
            raise dify_error(status_error(status if type(status) is int else 500, {}, event.data))
        if kind == "workflow_finished" and event.at("data.status") == "failed":
            raise EndpointError(ErrorKind.SERVER, f"the workflow failed: {event.text('data.error')}")
        if kind in ("message", "agent_message", None):
            pieces.append(event.text("answer"))
        elif kind == "message_replace":
            replacement = event.text("answer")
        elif kind == "agent_thought" and event.at("tool"):
            thoughts[event.text("id")] = event  # It comes again with its observation.
        elif kind == "node_finished" and event.at("data.node_type") == "tool":
            heard.calls.append(OwnCall(*map(event.text, ("data.title", "data.inputs", "data.outputs"))))
        if event.at("metadata.usage"):
            heard.usage = _usage(event, "metadata.usage.prompt_tokens", "metadata.usage.completion_tokens")
        has_ended = has_ended or kind == "message_end"
    _require(has_ended, "message_end", events)
    for thought in thoughts.values():
        for name in thought.text("tool").split(";"):
            heard.calls.append(
                OwnCall(name, *(_under(name, thought.text(key)) for key in ("tool_input", "observation")))
            )
    heard.bubbles.append("".join(pieces) if replacement is None else replacement)
    return heard


def dify_error(error: EndpointError) -> EndpointError:
    kind = _DIFY_CODES.get(error.code or "")
    return EndpointError(kind, error.message) if kind else error


def coze(events: Sequence[Event]) -> Heard:
    heard, has_ended = Heard(), False
    for event in events:
        heard.session = event.at("conversation_id") or heard.session
        # A refused request is a 200 with a code.
        if event.name in ("error", "conversation.chat.failed") or (not event.name and event.at("code")):
            fault = Event("", event.at("last_error") or event.data)
            kind = _COZE_CODES.get(code if type(code := fault.at("code")) is int else 0, ErrorKind.SERVER)
            raise EndpointError(kind, f"Coze reports an error: {as_text(fault.data)}")
        if event.name == "conversation.message.completed":
            _coze_message(event, heard)
        elif event.name == "conversation.chat.completed":
            heard.usage = _usage(event, "usage.input_count", "usage.output_count")
        has_ended = has_ended or event.name in ("conversation.chat.completed", "done")
    _require(has_ended, "conversation.chat.completed", events)
    return heard


def _coze_message(event: Event, heard: Heard) -> None:
    """Other types are its suggested questions and its own notes."""
    kind, content = event.at("type"), event.text("content")
    if kind == "answer" and event.at("content_type") != "audio":
        heard.bubbles.append(content)
    elif kind == "function_call":
        call = Event("", json_or_text(content))
        heard.calls.append(OwnCall(call.text("api_name") or call.text("name"), call.text("arguments"), None))
    elif kind in ("tool_response", "tool_output"):
        for index in [index for index, call in enumerate(heard.calls) if call.result is None][:1]:
            heard.calls[index] = heard.calls[index]._replace(result=content)


def fastgpt(events: Sequence[Event]) -> Heard:
    pieces, calls, has_ended = [], dict[str, OwnCall](), False
    for event in events:
        if event.name == "error" or event.at("error"):
            raise EndpointError(ErrorKind.SERVER, f"FastGPT reports an error: {as_text(event.data)}")
        key = event.text("tool.id")
        if (whole := event.at("choices.0.message.content")) is not None:
            pieces.append(whole if isinstance(whole, str) else value_at(whole, "*.text.content") or "")
            has_ended = True
        elif event.name == "toolCall":
            name = event.text("tool.toolName") or event.text("tool.functionName")
            calls[key] = OwnCall(name, event.text("tool.params"), None)
        elif event.name == "toolParams" and key in calls:
            calls[key] = calls[key]._replace(arguments=calls[key].arguments + event.text("tool.params"))
        elif event.name == "toolResponse" and key in calls:
            calls[key] = calls[key]._replace(result=event.text("tool.response"))
        elif event.name == "interactive":
            # A question with buttons or a form.
            pieces += [
                f"\n{event.text(f'interactive.params.{path}')}"
                for path in ("description", "userSelectOptions.*.value")
            ]
        else:
            pieces.append(event.text("choices.0.delta.content"))
        has_ended = has_ended or event.data == "[DONE]"
    _require(has_ended, "[DONE]", events)
    return Heard(["".join(pieces).strip()], list(calls.values()))


def rasa(events: Sequence[Event]) -> Heard:
    messages = events[0].data if events else None
    if not isinstance(messages, list):
        raise EndpointError(
            ErrorKind.MALFORMED, f"the reply is not Rasa's list of messages: {as_text(messages)}"
        )
    paths = ("text", "buttons.*.title", "custom")
    return Heard([Event("", message).text(path) for message in messages for path in paths])


def _require(has_ended: bool, last_event: str, events: Sequence[Event]) -> None:
    """Half a reply would be scored as a wrong one."""
    if not has_ended:
        last = as_text(events[-1].data) if events else "nothing"
        raise EndpointError(ErrorKind.MALFORMED, f"the reply ends without {last_event}, after {last}")


def _usage(event: Event, *paths: str) -> Usage:
    return Usage.reported(*map(event.at, paths))


def _under(name: str, text: str) -> str:
    """Dify keeps each tool's part under the tool's name."""
    parts = json_or_text(text)
    return as_text(parts[name]) if isinstance(parts, dict) and name in parts else text
