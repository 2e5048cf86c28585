import asyncio
import gzip
import itertools
import socket
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from evalbase.chat import EndpointError, ErrorKind, RetryPolicy, within
from evalbase.chat.classify import status_error
from evalbase.chat.retry import with_retries
from tests.evalbase.chat.calls import HELLO, ask, error_of, with_client
from tests.scripted_server import Answer, ScriptedServer, completion, failure


@pytest.mark.parametrize(
    ("answer", "kind", "requests"),
    [
        (Answer({"error": {"message": "upstream fell over"}}), "server", 3),
        (Answer({"error": "upstream fell over"}), "server", 3),
        (Answer({"error": {"message": "slow down", "code": 429}}), "busy", 3),
        (Answer({"error": {"code": "insufficient_quota"}}), "quota", 1),
        (completion(None), "malformed", 3),
        (completion(5), "malformed", 3),
        (completion("half", "error"), "server", 3),
        (Answer({"choices": []}), "malformed", 3),
        (Answer([1]), "malformed", 3),
        (Answer("<html>Sign in</html>"), "malformed", 3),
        (Answer("[" * 100_000), "malformed", 3),
        (Answer(b"not gzip", headers={"Content-Encoding": "gzip"}), "malformed", 3),
        (Answer(hang_up=True), "unreachable", 3),
        (Answer(chunks=['{"choices":'], hang_up=True), "unreachable", 3),
        (failure(429), "busy", 3),
        (failure(503), "busy", 3),
        (failure(429, code="insufficient_quota"), "quota", 1),
        (failure(429, "余额不足，请充值"), "quota", 1),
        (failure(402), "quota", 1),
        (failure(429, headers={"Retry-After": "121"}), "busy", 1),
        (failure(401), "config", 1),
        (failure(404), "config", 1),
        (failure(400), "rejected", 1),
        (failure(408), "server", 3),
        (failure(409), "server", 3),
        (Answer("Bad gateway", 502), "server", 3),
        (failure(500, headers={"x-should-retry": "false"}), "server", 1),
        (failure(400, headers={"x-should-retry": "true"}), "rejected", 3),
    ],
)
def test_each_failure_has_its_kind_and_is_retried_only_if_it_may_pass(answer, kind, requests):
    with ScriptedServer(answer) as server:
        error = error_of(server)
    assert (error.kind, len(server.requests), error.retries) == (ErrorKind(kind), requests, requests - 1)
    assert str(error).startswith(f"{server.base_url}/chat/completions: ")
    assert len(str(error)) < 800


def test_a_failure_is_not_remembered():
    async def twice(client):
        with pytest.raises(EndpointError):
            await client.chat(HELLO)
        return await client.chat(HELLO)

    with ScriptedServer(*[completion(None)] * 3, completion("ok")) as server:
        assert with_client(server, twice).choice.text == "ok"


def test_a_port_that_is_not_listening_is_unreachable():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        error = error_of(SimpleNamespace(base_url=f"http://127.0.0.1:{unused.getsockname()[1]}"))
    assert (error.kind, error.retries) == (ErrorKind.UNREACHABLE, 2)


def test_retry_after_is_waited_for():
    with ScriptedServer(failure(429, headers={"Retry-After": "1"}), completion("ok")) as server:
        started = time.perf_counter()
        assert ask(server).choice.text == "ok"
    assert time.perf_counter() - started >= 0.99


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "1.5"}, 1.5),
        ({"Retry-After": "9", "retry-after-ms": "250"}, 0.25),
        ({"Retry-After": "Mon, 01 Jan 2001 00:00:00 GMT"}, 0),
        *[({"Retry-After": junk}, None) for junk in ("soon", "nan", "inf", "-1", "")],
    ],
)
def test_forms_of_retry_after(headers, seconds):
    assert status_error(429, headers, "").retry_after == seconds


def test_retry_after_as_a_date():
    date = formatdate(time.time() + 1000, usegmt=True)
    assert 900 < status_error(503, {"Retry-After": date}, "").retry_after <= 1000


def test_waits_double_up_to_a_ceiling_less_jitter():
    policy, busy = RetryPolicy(retries=5000), EndpointError(ErrorKind.BUSY, "")
    for made, longest in [(0, 0.5), (1, 1), (3, 4), (4, 8), (4999, 8)]:
        assert 0.75 * longest <= policy.wait(busy, made) <= longest
    assert policy.wait(busy, 5000) is None


@pytest.mark.parametrize("answer", [Answer(delay=600), Answer(chunks=itertools.repeat(" "), pause=0.01)])
def test_a_silent_or_dripping_server_is_cut_off_and_not_retried(answer):
    with ScriptedServer(answer) as server:
        error = error_of(server, timeout=1)
    assert (error.kind, error.retries) == (ErrorKind.TIMEOUT, 0)


def test_the_client_works_on_after_a_call_is_cancelled():
    async def cancel_then_ask(client):
        call = asyncio.create_task(client.chat(HELLO))
        while not server.requests:
            await asyncio.sleep(0.005)
        call.cancel()
        with pytest.raises(asyncio.CancelledError):
            await call
        return await client.chat(HELLO)

    with ScriptedServer(Answer(delay=600), completion("ok")) as server:
        assert with_client(server, cancel_then_ask).choice.text == "ok"


def test_the_size_cap_is_what_stops_a_large_reply():
    with ScriptedServer(completion("a" * 5000)) as server:
        assert len(ask(server).choice.text) == 5000
        error = error_of(server, max_response_bytes=4000)
    assert (error.kind, error.retries) == (ErrorKind.MALFORMED, 0)


@pytest.mark.parametrize(
    "answer",
    [
        Answer(chunks=itertools.repeat("a" * 1000)),
        Answer(status=500, chunks=itertools.repeat("a" * 1000)),
        Answer(headers={"Content-Type": "text/event-stream"}, chunks=itertools.repeat(": ping\n" * 100)),
        Answer(gzip.compress(b" " * 10**6), headers={"Content-Encoding": "gzip"}),
    ],
)
def test_endless_and_compressed_replies_meet_the_cap(answer):
    with ScriptedServer(answer) as server:
        assert "limit of 50,000 bytes" in str(error_of(server, max_response_bytes=50_000))


def test_retries_and_deadlines_serve_any_awaitable():
    sleeps = iter([600, 0])

    async def attempt():
        seconds = next(sleeps)
        return await within(0.01 if seconds else 600, asyncio.sleep(seconds, "done"))

    done = asyncio.run(with_retries(attempt, RetryPolicy(first_wait=0, retry_timeouts=True)))
    assert done == "done"
