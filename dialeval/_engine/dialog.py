"""What was said in one dialog, and how it ended."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from dialeval._cases.case import Case
from dialeval._stored import Stored

# No rule reads a longer reply. Up to twice this much is stored.
MAX_REPLY_CHARS = 50_000

Role = Literal["system", "user", "assistant"]
Finish = Literal["complete", "cut_off", "filtered", "refused"]
# `timeout` and `error` are the system's failures. `unavailable` is not: it was busy or out of reach.
Ending = Literal["answered", "stopped", "timeout", "error", "unavailable"]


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


class Dialog(Stored):
    ending: Ending
    messages: tuple[Message, ...] = ()
    error: str = ""
    tries: int = 1
    replayed: bool = False

    @property
    def replies(self) -> list[Message]:
        return [message for message in self.messages if message.answers is not None]

    def through(self, turn: int) -> tuple[Message, ...] | None:
        """The messages up to and including the reply to a turn of the script, if it got one."""
        ends = (index + 1 for index, message in enumerate(self.messages) if message.answers == turn)
        return next((self.messages[:end] for end in ends), None)


def script_for(case: Case, *, ask_for_plan: bool) -> list[Message]:
    """All that a system may see of a case: never the reference, the criteria or the checks."""
    prompt = f"{case.prompt}\n\n{case.plan_request}" if ask_for_plan and case.plan_request else case.prompt
    earlier = [Message(role=turn.role, content=turn.content) for turn in case.context]
    return [*earlier, Message(role="user", content=prompt)]


def wire_form(messages: Sequence[Message]) -> list[dict[str, str]]:
    return [{"role": message.role, "content": message.content} for message in messages]
