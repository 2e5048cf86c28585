"""Whatever a server sends ends in a reply or an `EndpointError`."""

import asyncio
import copy
import gzip
import json
import random
from contextlib import suppress

import pytest

from evalbase.chat import EndpointError, ErrorKind, RetryPolicy, Secrets
from evalbase.chat.parse import MAX_CONTAINERS, parse_reply
from evalbase.chat.stream import Event, join_stream
from tests.evalbase.chat.calls import ask, error_of
from tests.scripted_server import Answer, ScriptedServer, completion, delta, events

GOOD = b'{"choices": [{"message": {"content": "8"}}]}'
TOKEN = {"token": "8", "logprob": -1, "bytes": [56]}
MESSAGE = {
    "content": "8",
    "tool_calls": [{"index": 0, "id": "a", "function": {"name": "f", "arguments": "{}"}}],
}
CHOICE = {
    "index": 0,
    "finish_reason": "stop",
    "logprobs": {"content": [{**TOKEN, "top_logprobs": [{**TOKEN}]}]},
}
ODD = [
    None,
    True,
    -1,
    10**400,
    float("nan"),
    "",
    "\ud800",
    "<think>",
    [],
    [[]],
    [{}],
    [300],
    {},
    {"error": 1},
]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(b"[" * 500 + b"]" * 500), "100 levels"),
        (Answer(b"[" + b"[]," * MAX_CONTAINERS + b"[]]"), "brackets"),
        (Answer(gzip.compress(gzip.compress(GOOD)), headers={"Content-Encoding": "gzip, gzip"}), "twice"),
        (events({"choices": [delta(index=index)["choices"][0] for index in range(5000)]}), "too many parts"),
    ],
)
def test_what_would_swell_in_memory_is_refused(answer, cause):
    with ScriptedServer(answer) as server:
        error = error_of(server, retry=RetryPolicy(retries=0))
    assert error.kind is ErrorKind.MALFORMED
    assert cause in error.message


def test_an_absurd_token_count_is_dropped():
    with ScriptedServer(completion("8", usage={"prompt_tokens": 10**400, "completion_tokens": 1})) as server:
        usage = ask(server).usage
    assert (usage.prompt_tokens, usage.completion_tokens) == (None, 1)


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


async def streamed(document):
    async def one_event():
        yield Event(json.dumps(document))

    return await join_stream(one_event())


@pytest.mark.parametrize("key", ["message", "delta"])
def test_a_reply_of_any_shape_is_read_or_refused(key):
    chance = random.Random(0)
    for _ in range(400):
        document = copy.deepcopy({"choices": [{**CHOICE, key: MESSAGE}], "usage": {"prompt_tokens": 1}})
        for node, name in chance.sample(list(places(document)), 2):
            node[name] = chance.choice(ODD)
        with suppress(EndpointError):
            whole = asyncio.run(streamed(document)) if key == "delta" else document
            choice = parse_reply(whole, Secrets()).choice
            assert choice.text.encode() in (b"8", b"", "\ufffd".encode())
            assert choice.token_at(0) in (None, *choice.tokens)
