"""Runs coroutines so that none outlives the others' failure, or an interruption."""

from __future__ import annotations

import asyncio
import signal
import threading
from collections.abc import Awaitable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


def run_to_completion(work: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.run`, also in a notebook. Ctrl-C cancels the work, and is raised once that has cleaned up."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        # A notebook already has a loop running in this thread.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, work).result()
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [
        each
        for each in (signal.SIGINT, signal.SIGTERM)
        if is_main and signal.getsignal(each) is signal.default_int_handler
    ]
    tasks: list[asyncio.Future[T]] = []
    is_interrupted = False

    # Raised where it strikes, KeyboardInterrupt would leave processes half started and tasks unfinished.
    def interrupt(*_: object) -> None:
        nonlocal is_interrupted
        if tasks and not is_interrupted and not tasks[0].done():
            tasks[0].get_loop().call_soon_threadsafe(tasks[0].cancel)
        is_interrupted = True

    async def watched() -> T:
        tasks.append(asyncio.ensure_future(work))
        if is_interrupted:
            tasks[0].cancel()
        return await tasks[0]

    for number in numbers:
        signal.signal(number, interrupt)
    try:
        return asyncio.run(watched())
    finally:
        for number in numbers:
            signal.signal(number, signal.default_int_handler)
        if is_interrupted:
            raise KeyboardInterrupt from None


async def gather_or_cancel(work: Iterable[Awaitable[object]]) -> None:
    """The first exception cancels the rest, and is raised once they have ended. Python 3.10 has no TaskGroup."""
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
