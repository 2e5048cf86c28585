"""Runs coroutines so that none outlives the others' failure."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Iterable


async def gather_or_cancel(work: Iterable[Awaitable[object]]) -> None:
    """The first exception cancels the rest, and is raised once they have ended. Python 3.10 has no TaskGroup."""
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
