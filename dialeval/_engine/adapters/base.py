"""What every kind of system has to offer the engine."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator

from evalbase.chat import Choice, EndpointError, ErrorKind, Usage, split_reasoning
from evalbase.chat.parse import json_or_text
from evalbase.config.validation import Text, UserModel, fold

MAX_REPLY_BYTES = 16 * 2**20

# `stateless`: the protocol keeps no state. `history`: it is sent the whole dialog, but may keep state too.
Isolation = Literal["session", "reset", "stateless", "history", "none"]
Schema = dict[str, Any]
Takes = Annotated[Literal["messages", "message"], BeforeValidator(fold)]


@dataclass(frozen=True)
class Brief:
    """What holds for all the requests of one dialog."""

    schema: Schema | None  # Of the verdict, for a judge.
    tools: Sequence[dict[str, Any]]
    metadata: Mapping[str, Any]


class OwnCall(NamedTuple):
    """A tool that the system ran by itself, and told of."""

    name: str
    arguments: str
    result: str | None


@dataclass(frozen=True)
class Answer:
    choice: Choice
    usage: Usage = field(default_factory=Usage)
    request_changes: tuple[str, ...] = ()
    own_calls: tuple[OwnCall, ...] = ()

    @classmethod
    def from_text(cls, text: str, usage: Usage | None = None) -> Answer:
        reasoning, answer = split_reasoning(text)
        return cls(Choice(answer, text, reasoning), usage or Usage())

    @property
    def text(self) -> str:
        """What gets scored: the answer, then any tool calls as JSON. Never the reasoning."""
        calls = [
            {"name": call.name, "arguments": json_or_text(call.arguments)} for call in self.choice.tool_calls
        ]
        as_json = json.dumps(calls, ensure_ascii=False) if calls else ""
        return "\n".join(filter(None, [self.choice.text or self.choice.refusal, as_json]))


# Takes the dialog so far, which ends in a user turn or a tool's result.
# Raises EndpointError; is cancelled at the timeout.
Ask = Callable[[list[dict[str, Any]]], Awaitable[Answer]]


class Adapter(ABC):
    takes_history = True
    takes_tools = False
    isolation: Isolation = "stateless"
    resets_everything = False

    @property
    def one_at_a_time(self) -> bool:
        """Whether dialogs side by side would mix, or wipe each other's state."""
        return self.resets_everything or self.isolation == "none"

    def declare_isolation(self, *, sessions: bool, resets: bool, reset_names_session: bool) -> None:
        self.resets_everything = resets and not (sessions and reset_names_session)
        if sessions or resets:
            self.isolation = "session" if sessions else "reset"
        else:
            self.isolation = "history" if self.takes_history else "none"

    @abstractmethod
    def conversation(self, brief: Brief) -> AbstractAsyncContextManager[Ask]:
        """A new dialog, after any reset and in a session of its own."""


@dataclass(frozen=True)
class Setup:
    folder: Path  # The config's, against which modules and commands are found.
    timeout: float


class SystemSettings(UserModel):
    """The `system` of a config, or one `judge`."""

    type: str
    name: Text = ""

    @property
    @abstractmethod
    def default_name(self) -> str: ...

    @abstractmethod
    def connect(self, setup: Setup) -> AbstractAsyncContextManager[Adapter]:
        """Raises InputError, before any request, if the settings cannot work."""

    def source_files(self, folder: Path) -> list[Path]:
        """Files that may hold the system's code, where we can tell."""
        return []


@contextmanager
def preparing(step: str) -> Iterator[None]:
    """Makes a failure before the first question, such as a reset's, an outage and not a wrong answer."""
    try:
        yield
    except EndpointError as error:
        kind = error.kind if error.kind in (ErrorKind.QUOTA, ErrorKind.CONFIG) else ErrorKind.BUSY
        raise EndpointError(kind, f"{step} failed: {error}", retry_after=error.retry_after) from None
