"""The process in which a user's Python function lives, so that a hung call can be killed.

Run as a script, with the standard library only. Requests and answers are JSON lines on the standard streams,
which are taken over before the user's code is imported. Its own printing goes to standard error.
"""

from __future__ import annotations

import asyncio
import contextlib
import ctypes
import functools
import importlib
import inspect
import json
import os
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

_PR_SET_PDEATHSIG = 1


class Host:
    def __init__(self) -> None:
        self._requests, self._answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._sending = threading.Lock()
        self._functions: dict[str, Callable[..., Any]] = {}
        self._loop = asyncio.new_event_loop()
        self._main_is_free = threading.Semaphore()
        self._for_main: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()

    def serve(self) -> None:
        start = json.loads(self._requests.readline())
        sys.path[:] = start["path"]
        _prefer_own_folders(sys.path[0])
        try:
            self._functions = {role: _load(target) for role, target in start["targets"].items()}
        except BaseException as error:
            self._send({"id": 0, "error": _describe(error)})
            return
        self._send({"id": 0, "value": {role: _parameters(it) for role, it in self._functions.items()}})
        for background in (self._loop.run_forever, self._listen):
            threading.Thread(target=background, daemon=True).start()
        while request := self._for_main.get():
            answer = self._call(request)
            self._main_is_free.release()
            self._send(answer)

    def _listen(self) -> None:
        for line in self._requests:
            request = json.loads(line)
            # At a concurrency of 1 all calls run in the main thread, for code that is not thread-safe.
            if self._main_is_free.acquire(blocking=False):
                self._for_main.put(request)
            else:
                threading.Thread(
                    target=lambda it: self._send(self._call(it)), args=[request], daemon=True
                ).start()
        self._for_main.put(None)
        time.sleep(2)
        os._exit(1)

    def _call(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            value = self._functions[request["role"]](*request["arguments"], **request["keywords"])
            if inspect.isawaitable(value) or inspect.isasyncgen(value):
                value, error = asyncio.run_coroutine_threadsafe(_settled(value), self._loop).result()
                if error:
                    raise error
            return {"id": request["id"], "value": _message(value) if request["role"] == "reply" else None}
        except BaseException as error:
            return {"id": request["id"], "error": _describe(error)}

    def _send(self, answer: dict[str, Any]) -> None:
        with self._sending, contextlib.suppress(BrokenPipeError):
            self._answers.write(json.dumps(answer).encode() + b"\n")
            self._answers.flush()


def _prefer_own_folders(folder: str) -> None:
    """Without an __init__.py, a user's `problems` or `sandbox` folder would be shadowed by our package."""
    for name in ("problems", "sandbox"):
        spec = PathFinder.find_spec(name, [folder])
        if spec and not spec.origin and any(Path(folder, name).rglob("*.py")):
            sys.modules[name] = module_from_spec(spec)


def _load(target: str) -> Callable[..., Any]:
    module, _, name = target.rpartition(":")
    function: Any = functools.reduce(getattr, name.split("."), importlib.import_module(module))
    if not callable(function):
        raise TypeError(f"{name!r} is not a function")
    return function  # type: ignore[no-any-return]


def _parameters(function: Callable[..., Any]) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)
    except ValueError:
        return []


async def _settled(value: Any) -> tuple[Any, BaseException | None]:
    """The error comes back as a value, since a SystemExit that escaped would end the loop."""
    try:
        if inspect.isawaitable(value):
            value = await value
        if inspect.isasyncgen(value):
            value = "".join([str(piece) async for piece in value])
        return value, None
    except BaseException as error:
        return None, error


def _message(value: Any) -> dict[str, Any]:
    if hasattr(value, "tool_calls") and hasattr(value, "model_dump"):
        value = value.model_dump()  # A message of OpenAI's or LangChain's client.
    if not (isinstance(value, dict) and value.get("tool_calls")):
        return {"text": _text(value), "calls": []}
    return {"text": _text(value.get("content") or ""), "calls": list(map(_tool_call, value["tool_calls"]))}


def _tool_call(call: dict[str, Any]) -> list[str]:
    function = call.get("function", call)
    arguments = function.get("arguments", function.get("args", {}))
    return [
        str(call.get("id") or ""),
        str(function["name"]),
        arguments if isinstance(arguments, str) else json.dumps(arguments),
    ]


def _text(value: Any) -> str:
    if inspect.isgenerator(value):
        return "".join(map(str, value))
    if isinstance(value, dict) and "content" in value:
        value = value["content"]
    if isinstance(value, (dict, list, int, float)):
        return json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        raise TypeError(f"the function returned {type(value).__name__}, not text")
    return value


def _describe(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename != __file__ and "importlib" not in frame.filename]
    place = f" ({os.path.basename(own[-1].filename)}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


if __name__ == "__main__":
    if sys.platform == "linux":
        # Have the kernel kill this process with its parent: a call that holds the GIL would not notice.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    Host().serve()
