"""Holds dialogs with a system, and tells the system's failures from its outages.

A failure counts against the system only if the system answers a greeting right afterwards, and fails the same
turn again with no other request in flight. If it stays down, the run stops with nothing held against it.
"""

from __future__ import annotations

import asyncio
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from codeeval import HarnessError
from dialeval._engine.adapters.base import Adapter, Answer
from dialeval._engine.dialog import Dialog, Ending, Message
from dialeval._engine.play import Play, Script
from dialeval._engine.throttle import Throttle
from evalbase.chat import EndpointError, ErrorKind, RetryPolicy, Secrets

BUSY_TRIES = 6
_SUSPICIOUS_STREAK = 3
BACKOFF = RetryPolicy(retries=10**6, retry_timeouts=True)
GREETING = (Message(role="user", content="你好"),)


class OutageError(HarnessError):
    """The system or a judge cannot be used now. What is finished is kept, and the rest can be resumed."""


@dataclass(frozen=True)
class RequestPolicy:
    concurrency: int
    timeout: float
    retries: int
    outage_wait: float


class Driver:
    def __init__(
        self, adapter: Adapter, policy: RequestPolicy, secrets: Secrets, name: str = "the system"
    ) -> None:
        self._adapter, self._policy, self._secrets, self._name = adapter, policy, secrets, name
        self._throttle = Throttle(1 if adapter.one_at_a_time else policy.concurrency)
        # For our own greetings and probes, since a system may refuse a request that lacks its variables.
        self.usual_metadata: Mapping[str, Any] = {}
        self._checking = asyncio.Lock()
        self._outage: str | None = None
        self._known_good: Script | None = None
        self._failing: set[str] = set()  # The prompts that have failed since the last success.
        self._up_at = self._down_at = 0.0

    async def converse(self, script: Script) -> Dialog:
        return (await self.converse_in_full(script))[0]

    async def converse_in_full(self, script: Script) -> tuple[Dialog, Answer | None]:
        """Play the script, in a new session at each try. Also gives the last answer as it came."""
        if script.toolbox and not self._adapter.takes_tools:
            return Dialog(ending="no_tools"), None
        failures: Counter[int] = Counter()  # by how far the dialog had come
        busy, tries, alone, forgiven = 0, 0, False, False
        while True:
            tries += 1
            play = Play(script, self._adapter, self._policy.timeout, self._secrets)
            async with self._throttle.slot(exclusive=alone) as slot:
                self._stop_if_down()
                started = time.monotonic()
                try:
                    ending = await play.to_the_end()
                except EndpointError as caught:
                    error = caught
                else:
                    self._throttle.succeeded()
                    self._known_good = script.opening
                    self._failing.clear()
                    return self._dialog(script, play, ending, tries - busy), play.last_answer
                self._failing.add(script.turns[-1].content)
                self._stop_if_fatal(error)
                self._throttle.back_off(slot, error.retry_after or 0)
                busy += error.kind is ErrorKind.BUSY
                # The first few rate limits need no health check. The slot is kept to hold new dialogs back.
                if error.kind is not ErrorKind.BUSY or busy >= BUSY_TRIES // 2:
                    await self._wait_until_up()
            if error.kind is ErrorKind.BUSY:
                if busy == BUSY_TRIES:
                    return self._dialog(script, play, "unavailable", tries, error), None
            elif self._down_at > started and not forgiven:
                # An outage excuses a failure only once, or a case that causes outages would never count.
                forgiven = True
            else:
                failures[len(play.said)] += 1
                spare = self._retries_for(error) - failures[len(play.said)]
                if spare < 0 and not slot.overlapped:
                    ending = "timeout" if error.kind is ErrorKind.TIMEOUT else "error"
                    return self._dialog(script, play, ending, tries, error), None
                alone = spare <= 0
            if not error.retry_after:
                await asyncio.sleep(_backoff(tries - 1))

    async def _wait_until_up(self) -> None:
        failed_at = time.monotonic()
        async with self._checking:
            self._stop_if_down()
            if self._up_at > failed_at:
                return
            for round_number in count():
                asked_at = time.monotonic()
                error = await self._check_health()
                if error is None:
                    self._up_at = asked_at
                    return
                self._down_at = time.monotonic()
                self._stop_if_fatal(error)
                never_up = not self._known_good and error.kind is not ErrorKind.BUSY and round_number >= 2
                out_of_time = self._down_at - failed_at >= self._policy.outage_wait
                if error.kind is ErrorKind.CONFIG or never_up or out_of_time:
                    self._stop(self._state(error), error)
                await asyncio.sleep(error.retry_after or _backoff(round_number))

    def _state(self, error: EndpointError) -> str:
        """A system that responds but has never answered is more likely misconfigured than down."""
        if self._known_good or error.kind not in (ErrorKind.CONFIG, ErrorKind.MALFORMED, ErrorKind.REJECTED):
            return "is down"
        return "did not answer a greeting, so check its settings in the config"

    async def _check_health(self) -> EndpointError | None:
        """Also tries a known-good prompt: some systems fail a greeting, and some greet while down."""
        greeting = Script(GREETING, self.usual_metadata)
        if not self._known_good:
            return await self._try(greeting)
        if len(self._failing) < _SUSPICIOUS_STREAK and await self._try(greeting) is None:
            return None
        return await self._try(self._known_good)

    async def _try(self, script: Script) -> EndpointError | None:
        try:
            await Play(script, self._adapter, self._policy.timeout, self._secrets).to_the_end()
        except EndpointError as error:
            return error
        return None

    def _retries_for(self, error: EndpointError) -> int:
        if error.kind is ErrorKind.TIMEOUT:
            return min(1, self._policy.retries)
        return self._policy.retries if error.retryable else 0

    def _stop_if_fatal(self, error: EndpointError) -> None:
        if error.kind is ErrorKind.QUOTA:
            self._stop("has used up its quota", error)
        if (error.retry_after or 0) > BACKOFF.longest_retry_after:
            self._stop(f"asks for a pause of {error.retry_after:.0f} s", error)

    def _stop(self, state: str, error: EndpointError) -> None:
        self._outage = self._outage or f"{self._name} {state}: {self._secrets.hide(error.message)}"
        self._stop_if_down()

    def _stop_if_down(self) -> None:
        if self._outage:
            raise OutageError(self._outage)

    def _dialog(
        self, script: Script, play: Play, ending: Ending, tries: int, error: EndpointError | None = None
    ) -> Dialog:
        is_scripted = any(turn.role == "assistant" for turn in script.turns)
        return Dialog(
            ending=ending,
            messages=tuple(play.said),
            error=play.storable(self._secrets.hide(error.message))[:1000] if error else "",
            tries=tries,
            replayed=is_scripted and not self._adapter.takes_history,
            restated=play.restated,
        )


def _backoff(retries_made: int) -> float:
    return BACKOFF.wait(EndpointError(ErrorKind.SERVER, ""), retries_made) or 0
