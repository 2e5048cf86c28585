"""Holds dialogs with a system, and tells the system's failures from its outages.

A failure counts against the system only if the system answers a greeting right afterwards, and fails the same
turn again with no other request in flight. If it stays down, the run stops with nothing held against it.
"""

from __future__ import annotations

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from itertools import count

from codeeval import HarnessError
from dialeval._engine.adapters.base import Adapter, Answer, Schema
from dialeval._engine.dialog import MAX_REPLY_CHARS, Dialog, Ending, Finish, Message, wire_form
from dialeval._engine.throttle import Throttle
from evalbase.chat import Choice, EndpointError, ErrorKind, RetryPolicy, Secrets, within
from evalbase.text import encodable, shortened

BUSY_TRIES = 6
_SUSPICIOUS_STREAK = 3
BACKOFF = RetryPolicy(retries=10**6, retry_timeouts=True)
GREETING = (Message(role="user", content="你好"),)

MayGoOn = Callable[[int, Sequence[Message]], Awaitable[bool]]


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
        self._checking = asyncio.Lock()
        self._outage: str | None = None
        self._known_good: Sequence[Message] = ()
        self._failing: set[str] = set()  # The prompts that have failed since the last success.
        self._up_at = self._down_at = 0.0

    async def converse(self, script: Sequence[Message], may_go_on: MayGoOn | None = None) -> Dialog:
        return (await self.converse_in_full(script, may_go_on))[0]

    async def converse_in_full(
        self, script: Sequence[Message], may_go_on: MayGoOn | None = None, schema: Schema | None = None
    ) -> tuple[Dialog, Answer | None]:
        """Play the script, in a new session at each try. Also gives the last answer as it came."""
        failures: Counter[int] = Counter()  # by how far the dialog had come
        busy, tries, alone, forgiven = 0, 0, False, False
        while True:
            tries += 1
            said: list[Message] = []
            async with self._throttle.slot(exclusive=alone) as slot:
                self._stop_if_down()
                started = time.monotonic()
                try:
                    ending, answer = await self._play(script, said, may_go_on, schema)
                except EndpointError as caught:
                    error = caught
                else:
                    self._throttle.succeeded()
                    self._known_good = _opening(script)
                    self._failing.clear()
                    return self._dialog(script, said, ending, tries - busy), answer
                self._failing.add(script[-1].content)
                self._stop_if_fatal(error)
                self._throttle.back_off(slot, error.retry_after or 0)
                busy += error.kind is ErrorKind.BUSY
                # The first few rate limits need no health check. The slot is kept to hold new dialogs back.
                if error.kind is not ErrorKind.BUSY or busy >= BUSY_TRIES // 2:
                    await self._wait_until_up()
            if error.kind is ErrorKind.BUSY:
                if busy == BUSY_TRIES:
                    return self._dialog(script, said, "unavailable", tries, error), None
            elif self._down_at > started and not forgiven:
                # An outage excuses a failure only once, or a case that causes outages would never count.
                forgiven = True
            else:
                failures[len(said)] += 1
                spare = self._retries_for(error) - failures[len(said)]
                if spare < 0 and not slot.overlapped:
                    ending = "timeout" if error.kind is ErrorKind.TIMEOUT else "error"
                    return self._dialog(script, said, ending, tries, error), None
                alone = spare <= 0
            if not error.retry_after:
                await asyncio.sleep(_backoff(tries - 1))

    async def _play(
        self, script: Sequence[Message], said: list[Message], may_go_on: MayGoOn | None, schema: Schema | None
    ) -> tuple[Ending, Answer | None]:
        takes_history = self._adapter.takes_history
        answer, preamble = None, ""
        async with self._adapter.conversation(schema) as ask:
            for index, turn in enumerate(script):
                if takes_history or turn.role == "user":
                    said.append(Message(role=turn.role, content=preamble + turn.content))
                    preamble = ""
                elif turn.role == "system":
                    preamble += f"{turn.content}\n\n"
                is_last = index == len(script) - 1
                is_scripted = takes_history and not is_last and script[index + 1].role == "assistant"
                if turn.role != "user" or is_scripted:
                    continue
                started = time.perf_counter()
                answer = await within(self._policy.timeout, ask(wire_form(said)))
                said.append(self._message(answer, index, time.perf_counter() - started))
                if may_go_on and not is_last and not await may_go_on(index, tuple(said)):
                    return "stopped", answer
        return "answered", answer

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
        if not self._known_good:
            return await self._try(GREETING)
        if len(self._failing) < _SUSPICIOUS_STREAK and await self._try(GREETING) is None:
            return None
        return await self._try(self._known_good)

    async def _try(self, script: Sequence[Message]) -> EndpointError | None:
        try:
            await self._play(script, [], None, None)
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

    def _message(self, answer: Answer, turn: int, seconds: float) -> Message:
        choice = answer.choice
        return Message(
            role="assistant",
            content=self._storable(answer.text),
            answers=turn,
            reasoning=self._storable(choice.reasoning),
            finish=_finish(choice),
            seconds=round(seconds, 4),
            prompt_tokens=answer.usage.prompt_tokens,
            completion_tokens=answer.usage.completion_tokens,
            request_changes=answer.request_changes,
        )

    def _storable(self, text: str) -> str:
        return shortened(self._secrets.hide_in_answer(encodable(text)), 2 * MAX_REPLY_CHARS)

    def _dialog(
        self,
        script: Sequence[Message],
        said: Sequence[Message],
        ending: Ending,
        tries: int,
        error: EndpointError | None = None,
    ) -> Dialog:
        return Dialog(
            ending=ending,
            messages=tuple(said),
            error=self._storable(self._secrets.hide(error.message))[:1000] if error else "",
            tries=tries,
            replayed=not self._adapter.takes_history and any(turn.role == "assistant" for turn in script),
        )


def _finish(choice: Choice) -> Finish:
    if choice.cut_off:
        return "cut_off"
    if choice.filtered:
        return "filtered"
    return "refused" if choice.refusal and not choice.text else "complete"


def _opening(script: Sequence[Message]) -> Sequence[Message]:
    return script[: [turn.role for turn in script].index("user") + 1]


def _backoff(retries_made: int) -> float:
    return BACKOFF.wait(EndpointError(ErrorKind.SERVER, ""), retries_made) or 0
