"""Starts a user's program so that it can be ended together with all that it started."""

from __future__ import annotations

import asyncio
import os
import signal
import subprocess
import sys
import uuid
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from dialeval._engine.adapters.base import MAX_REPLY_BYTES

# Takes the arguments, and where the standard error goes.
Spawn = Callable[[Sequence[str], int | None], Awaitable[Process]]


@asynccontextmanager
async def process_family(folder: Path) -> AsyncIterator[Spawn]:
    """Whatever is spawned here ends with the block, or with this process if that is killed."""
    mark = f"DIALEVAL_RUN_{uuid.uuid4().hex}"

    async def spawn(arguments: Sequence[str], errors: int | None) -> Process:
        return await asyncio.create_subprocess_exec(
            *arguments,
            stdin=PIPE,
            stdout=PIPE,
            stderr=errors,
            cwd=folder,
            env={**os.environ, "PYTHONIOENCODING": "utf-8", mark: "1"},
            start_new_session=True,
            limit=MAX_REPLY_BYTES,
        )

    reaper = [sys.executable, str(Path(__file__).with_name("reaper.py")), mark]
    with subprocess.Popen(reaper, stdin=PIPE, stdout=subprocess.DEVNULL, start_new_session=True):
        yield spawn


async def kill(process: Process) -> None:
    import psutil

    with suppress(psutil.Error):
        # A child may have left the process group.
        root = psutil.Process(process.pid)
        for member in [root, *root.children(recursive=True)] if process.returncode is None else ():
            with suppress(psutil.Error):
                member.kill()
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    # The wait ends only once the pipes are empty and closed, and a daemon could hold them open for ever.
    pipes = [pipe.read() for pipe in (process.stdout, process.stderr) if pipe]
    endings = asyncio.gather(process.wait(), *pipes, return_exceptions=True)
    # Ctrl-C may cancel this wait too, and asyncio prints an outcome that nobody has asked for.
    endings.add_done_callback(lambda done: done.cancelled() or done.exception())
    with suppress(asyncio.TimeoutError):
        await asyncio.wait_for(endings, 2)
