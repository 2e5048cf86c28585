"""One try at a dialog: the user's turns, the system's replies, and its tool calls on the way to each."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from dialeval._engine.adapters.base import Adapter, Answer, Ask, Brief, Schema
from dialeval._engine.dialog import (
    MAX_REPLY_CHARS,
    Ending,
    Finish,
    Message,
    ToolCall,
    ToolStep,
    calls_in,
    wire_form,
    wire_steps,
)
from dialeval._engine.toolbox import Toolbox
from evalbase.chat import Choice, EndpointError, Secrets, within
from evalbase.chat.parse import json_or_text
from evalbase.text import encodable, shortened

# On the way to one reply.
MAX_TOOL_STEPS = 20
MAX_TOOL_CALLS = 200
_MAX_ARGUMENT_BRACKETS = 100
_ASKS = re.compile(
    r"[?？]|(?:请|麻烦|需要)[您你]?.{0,6}(?:提供|告[诉知]|确认|回复|选择?|说)|\b(?:please|let me know|confirm)\b",
    re.I,
)


@dataclass(frozen=True)
class Script:
    """The user's side of a dialog."""

    turns: Sequence[Message]
    metadata: Mapping[str, Any] = field(default_factory=dict)  # The case's, for a request's template.
    schema: Schema | None = None  # Of a judge's verdict.
    toolbox: Toolbox | None = None
    # By the index of a turn, what the user adds each time that the reply to it asks something.
    if_asked: Mapping[int, Sequence[str]] = field(default_factory=dict)
    may_go_on: Callable[[int, Sequence[Message]], Awaitable[bool]] | None = None
    # Gives the request for a bare answer, if the last reply needs one.
    ask_to_restate: Callable[[Sequence[Message]], Awaitable[str | None]] | None = None

    @property
    def opening(self) -> Script:
        end = [turn.role for turn in self.turns].index("user") + 1
        return Script(self.turns[:end], self.metadata)


class Play:
    """Keeps what was said, also when a request fails."""

    def __init__(self, script: Script, adapter: Adapter, timeout: float, secrets: Secrets) -> None:
        self.said: list[Message] = []
        self.last_answer: Answer | None = None
        self.restated: str | None = None
        self._script, self._adapter, self._timeout, self._secrets = script, adapter, timeout, secrets

    async def to_the_end(self) -> Ending:
        """Raises EndpointError."""
        script, takes_history = self._script, self._adapter.takes_history
        tools = [tool.offer for tool in script.toolbox.tools] if script.toolbox else []
        preamble, last = "", len(script.turns) - 1
        async with self._adapter.conversation(Brief(script.schema, tools, script.metadata)) as ask:
            for index, turn in enumerate(script.turns):
                if takes_history or turn.role == "user":
                    self.said.append(Message(role=turn.role, content=preamble + turn.content))
                    preamble = ""
                elif turn.role == "system":
                    preamble += f"{turn.content}\n\n"
                is_scripted = takes_history and index < last and script.turns[index + 1].role == "assistant"
                if turn.role != "user" or is_scripted:
                    continue
                await self._exchange(ask, index)
                if script.may_go_on and index < last and not await script.may_go_on(index, tuple(self.said)):
                    return "stopped"
            await self._restate(ask)
        return "answered"

    def storable(self, text: str) -> str:
        return shortened(self._secrets.hide_in_answer(encodable(text)), 2 * MAX_REPLY_CHARS)

    async def _exchange(self, ask: Ask, turn: int) -> None:
        self.said.append(await self._reply(ask, turn))
        for addition in self._script.if_asked.get(turn, ()):
            if not _ASKS.search(self.said[-1].content):
                break
            self.said.append(Message(role="user", content=addition))
            self.said.append(await self._reply(ask, turn))

    async def _reply(self, ask: Ask, turn: int) -> Message:
        toolbox, started = self._script.toolbox, time.perf_counter()
        steps: list[ToolStep] = []
        calls = calls_in(self.said)
        call_limit = len(calls) + MAX_TOOL_CALLS
        answer = await within(self._timeout, ask(wire_form(self.said)))
        usage, text, finish = answer.usage, answer.text, _finish(answer.choice)
        while toolbox and (wanted := answer.choice.tool_calls):
            if len(steps) == MAX_TOOL_STEPS or len(calls) + len(wanted) > call_limit:
                text, finish = answer.choice.text, "tool_limit"
                break
            for each in wanted:
                # Some servers give no id, or the same one each time.
                is_usable = each.id and all(each.id != call.id for call in calls)
                call = self._call(each.id if is_usable else f"call{len(calls):05}", each.name, each.arguments)
                calls.append(toolbox.answered(calls, call))
            steps.append(
                ToolStep(calls=tuple(calls[-len(wanted) :]), content=self.storable(answer.choice.text))
            )
            answer = await within(self._timeout, ask([*wire_form(self.said), *wire_steps(steps)]))
            # The last request's prompt holds all the earlier ones.
            usage = replace(usage + answer.usage, prompt_tokens=answer.usage.prompt_tokens)
            text, finish = answer.text, _finish(answer.choice)
        if own := answer.own_calls[:MAX_TOOL_CALLS]:
            steps.append(ToolStep(calls=tuple(self._call("", *each) for each in own)))
        self.last_answer = answer
        return Message(
            role="assistant",
            content=self.storable(text),
            answers=turn,
            reasoning=self.storable(answer.choice.reasoning),
            finish=finish,
            seconds=round(time.perf_counter() - started, 4),
            prompt_tokens=usage.prompt_tokens,
            completion_tokens=usage.completion_tokens,
            request_changes=answer.request_changes,
            steps=tuple(steps),
            world_state=toolbox.world_state if toolbox else None,
        )

    def _call(self, call_id: str, name: str, written: str, result: str | None = None) -> ToolCall:
        text = self.storable(written.strip() or "{}")
        arguments: Any = text
        # Only what can be stored and read back: not deep, and with no NaN or half of a surrogate pair.
        if sum(map(text.count, "[{")) <= _MAX_ARGUMENT_BRACKETS:
            with suppress(ValueError):
                written_again = json.dumps(json_or_text(text), ensure_ascii=False, allow_nan=False)
                arguments = json.loads(encodable(written_again))
        return ToolCall(
            id=self.storable(call_id),
            name=self.storable(name),
            arguments=arguments,
            result=result and self.storable(result),
        )

    async def _restate(self, ask: Ask) -> None:
        request = self._script.ask_to_restate and await self._script.ask_to_restate(tuple(self.said))
        if request:
            # The question is ours and not the case's, so a failure is not held against the system.
            with suppress(EndpointError):
                dialog = wire_form([*self.said, Message(role="user", content=request)])
                self.restated = self.storable((await within(self._timeout, ask(dialog))).choice.text)


def _finish(choice: Choice) -> Finish:
    if choice.cut_off:
        return "cut_off"
    if choice.filtered:
        return "filtered"
    return "refused" if choice.refusal and not choice.text else "complete"
