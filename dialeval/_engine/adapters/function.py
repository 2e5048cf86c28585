"""A Python function, plain or async, kept in a process of its own.

All dialogs share one process, so a model is loaded once. After a timeout that process gets no new dialogs,
and is killed when those it holds have ended: a thread cannot be stopped in any other way.
"""

from __future__ import annotations

import asyncio
import json
import re
import sys
import uuid
from asyncio.subprocess import Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from dialeval._engine.adapters.base import (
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
from dialeval._engine.secrets import ConfigSecrets
from evalbase.chat import EndpointError, ErrorKind, within
from evalbase.chat.reply import ToolCall
from evalbase.config.validation import PathText, Seconds
from evalbase.errors import InputError


def _target(typed: str) -> str:
    found = re.fullmatch(r"(?:\./)?([\w./-]+?)(?:\.py)?:([\w.]+)", typed.strip().replace("：", ":"))
    if not found or found[1][0] in "./":
        raise ValueError("must be MODULE:FUNCTION, such as my_bot:reply, with the module beside the config")
    return f"{found[1].replace('/', '.')}:{found[2]}"


Target = Annotated[PathText, AfterValidator(_target)]


class FunctionSettings(SystemSettings):
    target: Target
    takes: Takes = "messages"
    reset: Target | None = None
    import_timeout: Seconds = Field(default=300, gt=0)

    @property
    def default_name(self) -> str:
        return self.target

    def source_files(self, folder: Path) -> list[Path]:
        module = self.target.partition(":")[0].replace(".", "/")
        return [folder / f"{module}.py", folder / module / "__init__.py"]

    @asynccontextmanager
    async def connect(self, setup: Setup) -> AsyncIterator[Adapter]:
        async with process_family(setup.folder) as spawn:
            adapter = _Function(self, setup, spawn)
            try:
                try:
                    await adapter.current_host()
                except EndpointError as error:
                    cause = ConfigSecrets(None).hide(error.message)
                    raise InputError(f"cannot load {self.target!r} from {setup.folder}: {cause}") from None
                yield adapter
            finally:
                await adapter.close()


class _Function(Adapter):
    def __init__(self, settings: FunctionSettings, setup: Setup, spawn: Spawn) -> None:
        self._settings, self._setup, self._spawn = settings, setup, spawn
        self._hosts: list[_Host] = []
        self._starting = asyncio.Lock()
        self._parameters: dict[str, list[str]] = {}  # Of the reply function, and of the reset.
        self.takes_history = settings.takes == "messages"

    async def current_host(self) -> _Host:
        async with self._starting:
            if not self._hosts or self._hosts[-1].is_retired:
                await self._start_host()
            return self._hosts[-1]

    async def _start_host(self) -> None:
        settings, folder = self._settings, self._setup.folder
        script = Path(__file__).with_name("function_host.py")
        host = _Host(await self._spawn([sys.executable, "-u", str(script)], None))
        self._hosts.append(host)
        targets = {"reply": settings.target} | ({"reset": settings.reset} if settings.reset else {})
        start = {"path": [str(folder), *map(str, sys.path)], "targets": targets}
        try:
            self._parameters = await within(settings.import_timeout, host.request(start))
        except EndpointError:
            await self._end(host)
            raise
        self.declare_isolation(
            sessions="session_id" in self._parameters["reply"],
            resets=settings.reset is not None,
            reset_names_session="session_id" in self._parameters.get("reset", ()),
        )
        self.takes_tools = self.takes_history and "tools" in self._parameters["reply"]

    @asynccontextmanager
    async def conversation(self, brief: Brief) -> AsyncIterator[Ask]:
        with preparing("loading the function again"):
            host = await self.current_host()
        offered = {"session_id": str(uuid.uuid4()), "tools": brief.tools}

        async def call(role: str, *arguments: object) -> Any:
            keywords = {name: value for name, value in offered.items() if name in self._parameters[role]}
            return await host.request({"role": role, "arguments": arguments, "keywords": keywords})

        async def ask(messages: list[dict[str, Any]]) -> Answer:
            said = await call("reply", messages if self.takes_history else messages[-1]["content"])
            choice = Answer.from_text(said["text"]).choice
            return Answer(replace(choice, tool_calls=tuple(ToolCall(*each) for each in said["calls"])))

        host.dialogs += 1
        try:
            if self._settings.reset:
                with preparing("the reset"):
                    await within(self._setup.timeout, call("reset"))
            yield ask
        finally:
            host.dialogs -= 1
            if host.is_retired and not host.dialogs:
                await self._end(host)

    async def close(self) -> None:
        for host in list(self._hosts):
            await self._end(host)

    async def _end(self, host: _Host) -> None:
        await host.close()
        with suppress(ValueError):
            self._hosts.remove(host)


class _Host:
    """Our end of one `function_host` process."""

    def __init__(self, process: Process) -> None:
        self.dialogs = 0
        self.is_retired = False  # It gets no new dialogs.
        self._process = process
        self._ids = count()
        self._pending: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._exit_message = "the function's process ended"
        self._listener = asyncio.ensure_future(self._listen())

    async def request(self, fields: dict[str, Any]) -> Any:
        assert self._process.stdin
        if self._listener.done():
            raise EndpointError(ErrorKind.SERVER, self._exit_message)
        number = next(self._ids)
        self._pending[number] = asyncio.get_running_loop().create_future()
        self._process.stdin.write(json.dumps({"id": number, **fields}).encode() + b"\n")
        try:
            answer = await self._pending[number]
        except asyncio.CancelledError:
            self.is_retired = True
            raise
        finally:
            del self._pending[number]
        if "error" in answer:
            raise EndpointError(ErrorKind.SERVER, answer["error"])
        return answer["value"]

    async def close(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        if not self.is_retired:
            # A healthy process gets the time to flush its files.
            await asyncio.wait([self._listener], timeout=2)
        self.is_retired = True
        self._listener.cancel()
        await kill(self._process)

    async def _listen(self) -> None:
        assert self._process.stdout
        try:
            async for line in self._process.stdout:
                answer = json.loads(line)
                if (waiter := self._pending.get(answer["id"])) and not waiter.done():
                    waiter.set_result(answer)
        except ValueError:
            self._exit_message = "the function's reply is too large, or was cut short"
        self.is_retired = True
        for waiter in self._pending.values():
            if not waiter.done():
                waiter.set_result({"error": self._exit_message})
