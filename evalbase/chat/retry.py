"""Deadlines and retries, for any kind of endpoint."""

from __future__ import annotations

import asyncio
import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from evalbase.chat.errors import EndpointError, ErrorKind

T = TypeVar("T")

_PAUSE = 0.25  # A timer that is later than so many seconds shows that we were not running.
_MOST_PAUSES = 20  # So that a wait ends even in a process that is always late.

# Its own generator, so that retries do not disturb a caller who seeded the global one.
_jitter = random.Random()


@dataclass(frozen=True)
class RetryPolicy:
    """How often to try again, and how many seconds to wait."""

    retries: int = 2
    first_wait: float = 0.5
    longest_wait: float = 8.0
    longest_retry_after: float = 120.0  # give up on a server that asks for more
    retry_timeouts: bool = False
    throttled_retries: int = 0  # in place of `retries` after HTTP 429, if it is more

    def wait(self, error: EndpointError, retries_made: int) -> float | None:
        """Seconds until the next attempt, or None to give up."""
        retryable = self.retry_timeouts if error.kind is ErrorKind.TIMEOUT else error.retryable
        most = max(self.retries, self.throttled_retries if error.status == 429 else 0)
        if not retryable or retries_made >= most:
            return None
        if error.retry_after:
            return error.retry_after if error.retry_after <= self.longest_retry_after else None
        backoff = min(self.first_wait * 2.0 ** min(retries_made, 64), self.longest_wait)
        return backoff * _jitter.uniform(0.75, 1)


async def with_retries(attempt: Callable[[], Awaitable[T]], policy: RetryPolicy) -> T:
    """Call `attempt` until it succeeds or the policy gives up, and then raise its last `EndpointError`."""
    retries = 0
    while True:
        try:
            return await attempt()
        except EndpointError as error:
            error.retries = retries
            wait = policy.wait(error, retries)
            if wait is None:
                raise
        retries += 1
        await asyncio.sleep(wait)


async def within(seconds: float, work: Awaitable[T]) -> T:
    """Await `work`, or cancel it after `seconds` and raise an `EndpointError` of the kind `TIMEOUT`.

    Time in which this process stood still, as after Ctrl-Z, does not count: the reply may have been waiting.
    """
    task, loop = asyncio.ensure_future(work), asyncio.get_running_loop()
    left, pauses = seconds, 0
    try:
        while left > 0:
            tick, started = min(left, max(seconds / 10, _PAUSE)), loop.time()
            if (await asyncio.wait([task], timeout=tick))[0]:
                return task.result()
            if loop.time() - started > tick + _PAUSE and pauses < _MOST_PAUSES:
                pauses += 1
            else:
                left -= tick
    finally:
        if not task.done():
            task.cancel()
        await asyncio.gather(task, return_exceptions=True)
    raise EndpointError(ErrorKind.TIMEOUT, f"no complete reply within {seconds:g} s")
