"""A model that is the user's own Python function."""

from __future__ import annotations

import asyncio
import importlib
import inspect
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial, reduce
from pathlib import Path
from typing import Any

from codeeval._generation.model import Completion, Request
from codeeval._generation.recipe import Recipe
from codeeval._shadowing import LentNames
from evalbase.chat import Choice, EndpointError, ErrorKind
from evalbase.errors import InputError
from evalbase.text import before_stop


class FunctionModel:
    """`function(prompt, **settings)`, plain or async. It gets each setting that the user has set."""

    address: str | None = None
    default_concurrency = 1  # a model in this process is seldom thread-safe

    def __init__(self, recipe: Recipe, function: Callable[..., object]) -> None:
        self._recipe = recipe
        self._function = function
        names = ("temperature", "top_p", "max_tokens", "seed", "system")
        self._settings = {name: value for name in names if (value := getattr(recipe, name)) is not None}
        self._settings.update(recipe.extra)
        # A setting that is recorded but never applied would misdescribe the samples.
        if reason := self._refusal(self._settings):
            raise InputError(f"{recipe.model} cannot be called with a prompt and these settings: {reason}")
        if recipe.stop and not self._refusal({**self._settings, "stop": []}):
            self._settings["stop"] = list(recipe.stop)

    async def complete(self, request: Request) -> Completion:
        seed = {} if self._recipe.seed is None else {"seed": self._recipe.seed_of(request.index)}
        try:
            result = await _in_thread(partial(self._function, request.prompt, **{**self._settings, **seed}))
            if inspect.isawaitable(result):
                result = await result
        except (Exception, SystemExit) as error:
            raise EndpointError(ErrorKind.SERVER, f"the function raised {_described(error)}") from None
        return Completion(self._choice(result))

    async def aclose(self) -> None:
        pass

    def _refusal(self, settings: Mapping[str, Any]) -> str | None:
        try:
            inspect.signature(self._function).bind("", **settings)
        except TypeError as error:
            return str(error)
        except ValueError:
            pass  # it has no signature to read, so the first call will tell
        return None

    def _choice(self, result: object) -> Choice:
        fields = result if isinstance(result, Mapping) else {"completion": result}
        text, reason = fields.get("completion"), fields.get("finish_reason")
        if not isinstance(text, str) or not isinstance(reason, str | None):
            raise EndpointError(
                ErrorKind.MALFORMED,
                f"the function returned {type(result).__name__}, not text or a dict with a text 'completion'",
            )
        kept = before_stop(text, self._recipe.stop)
        return Choice(kept, finish_reason=reason if kept == text else "stop")


@contextmanager
def open_function(recipe: Recipe) -> Iterator[FunctionModel]:
    target = recipe.model
    place, _, name = target.rpartition(":")
    if not place or not name:
        raise InputError(f"--function must look like module:function or file.py:function, not {target!r}")
    path = Path(place).expanduser()
    folder, module = (path.parent, path.stem) if path.suffix == ".py" else (Path(), place)
    sys.path.insert(0, str(folder.resolve()))
    with LentNames():
        yield FunctionModel(recipe, _load(target, module, name))


def _load(target: str, module: str, name: str) -> Callable[..., object]:
    try:
        function: object = reduce(getattr, name.split("."), importlib.import_module(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"--function {target} cannot be loaded: {_described(error)}") from None
    if not callable(function):
        raise InputError(f"--function {target} is not a function")
    return function


def _described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


async def _in_thread(call: Callable[[], object]) -> object:
    """A daemon thread, because an executor's would make Ctrl-C wait for the call."""
    future: Future[object] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(call())
        except StopIteration:
            future.set_exception(RuntimeError("StopIteration"))  # which asyncio cannot carry
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="codeeval", daemon=True).start()
    return await asyncio.wrap_future(future)
