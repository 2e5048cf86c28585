"""A command, run once for each turn: the dialog on its standard input, the reply on its standard output."""

from __future__ import annotations

import asyncio
import json
import re
import shlex
import shutil
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from dialeval._engine.adapters.base import (
    MAX_REPLY_BYTES,
    Adapter,
    Answer,
    Ask,
    Brief,
    Setup,
    SystemSettings,
    Takes,
    preparing,
)
from dialeval._engine.adapters.processes import Spawn, kill, process_family
from dialeval._engine.adapters.templates import fill_text, only_placeholders, placeholders, require_variables
from evalbase.chat import EndpointError, ErrorKind, within
from evalbase.config.validation import Text
from evalbase.errors import InputError
from evalbase.files.text import decode

_QUOTED_OR_SEPARATOR = re.compile(r"""("[^"]*"|'[^']*')|\\(?=[\w.])""")


def _words(typed: Any) -> Any:
    """As a shell splits them, except that the backslash of `bots\\bot.py` is a path's."""
    if not isinstance(typed, str):
        return typed
    return shlex.split(_QUOTED_OR_SEPARATOR.sub(lambda found: found[1] or "/", typed))


Arguments = Annotated[
    list[Text],
    Field(min_length=1),
    BeforeValidator(_words),
    only_placeholders("session_id"),
]


class CommandSettings(SystemSettings):
    command: Arguments
    takes: Takes = "messages"
    reset: Arguments | None = None

    @property
    def default_name(self) -> str:
        script = [word for word in self.command[1:2] if not word.startswith("-")]
        return " ".join(Path(word).name for word in (self.command[0], *script))

    def source_files(self, folder: Path) -> list[Path]:
        return [folder / word for word in self.command]

    @asynccontextmanager
    async def connect(self, setup: Setup) -> AsyncIterator[Adapter]:
        require_variables(command=self.command, reset=self.reset)
        for arguments in filter(None, (self.command, self.reset)):
            program = fill_text(arguments[0], {})
            if not shutil.which(str(setup.folder / program) if "/" in program else program):
                raise InputError(f"the command {program!r} is not found, or is not executable")
        async with process_family(setup.folder) as spawn:
            yield _Command(self, setup, spawn)


class _Command(Adapter):
    def __init__(self, settings: CommandSettings, setup: Setup, spawn: Spawn) -> None:
        self._settings, self._setup, self._spawn = settings, setup, spawn
        self.takes_history = settings.takes == "messages"
        self.declare_isolation(
            sessions=bool(placeholders(settings.command)),
            resets=settings.reset is not None,
            reset_names_session=bool(placeholders(settings.reset)),
        )

    @asynccontextmanager
    async def conversation(self, brief: Brief) -> AsyncIterator[Ask]:
        session_id = str(uuid.uuid4())
        if self._settings.reset:
            with preparing("the reset"):
                await within(self._setup.timeout, self._run(self._settings.reset, session_id, ""))

        async def ask(messages: list[dict[str, Any]]) -> Answer:
            request = json.dumps({"messages": messages, "session_id": session_id}, ensure_ascii=False)
            given = request if self.takes_history else messages[-1]["content"]
            return Answer.from_text(await self._run(self._settings.command, session_id, given + "\n"))

        yield ask

    async def _run(self, template: Sequence[str], session_id: str, given: str) -> str:
        arguments = [fill_text(word, {"session_id": session_id}) for word in template]
        try:
            process = await self._spawn(arguments, asyncio.subprocess.PIPE)
        except OSError as error:
            raise EndpointError(
                ErrorKind.BUSY, f"the command could not be started: {error.strerror}"
            ) from None
        assert process.stdin
        assert process.stdout
        assert process.stderr
        complaints = asyncio.ensure_future(_tail(process.stderr))
        try:
            process.stdin.write(given.encode("utf-8", "replace"))
            process.stdin.close()
            output = await _bounded(process.stdout)
            last_words = await complaints
            status = await process.wait()
        except BaseException:
            complaints.cancel()
            await kill(process)
            raise
        if status:
            raise EndpointError(ErrorKind.SERVER, f"the command exited with status {status}: {last_words}")
        return decode(output).strip("\r\n")


async def _bounded(stream: asyncio.StreamReader) -> bytes:
    try:
        await stream.readexactly(MAX_REPLY_BYTES + 1)
    except asyncio.IncompleteReadError as ended:
        return ended.partial
    raise EndpointError(ErrorKind.MALFORMED, f"the command printed more than {MAX_REPLY_BYTES:,} bytes")


async def _tail(stream: asyncio.StreamReader) -> str:
    """The last whole line, so that no secret is cut in half."""
    tail = b""
    while chunk := await stream.read(2**16):
        tail = (tail + chunk)[-(2**16) :]
    return decode(tail.strip().rpartition(b"\n")[2])
