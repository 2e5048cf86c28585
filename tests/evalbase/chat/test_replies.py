import asyncio
import copy
import math
import random

import pytest

from evalbase.chat import ChatClient, Endpoint, EndpointError, ErrorKind, Options, Secrets, Usage
from evalbase.chat.parse import parse_reply
from evalbase.chat.reply import ToolCall
from tests.evalbase.chat.calls import HELLO, ask, error_of, with_client
from tests.scripted_server import Answer, ScriptedServer, completion, delta, events


def choice_of(answer, **settings):
    with ScriptedServer(answer) as server:
        return ask(server, **settings).choice


def logprobs(*pieces):
    entries = [
        {"token": piece.decode(errors="replace"), "bytes": list(piece), "logprob": -place}
        for place, piece in enumerate(pieces)
    ]
    return {
        "content": [
            {**entry, "top_logprobs": [entry, {"token": "5", "logprob": -9999.0}]} for entry in entries
        ]
    }


def test_a_request_holds_only_what_was_asked_for_in_readable_text():
    with ScriptedServer(completion("您好")) as server:
        assert ask(server).choice.text == "您好"
    assert server.requests[0].json == {"model": "m", "messages": HELLO}
    assert "你好".encode() in server.requests[0].body


@pytest.mark.parametrize("suffix", ["", "/", "/chat/completions"])
def test_the_base_address_may_be_written_in_several_ways(suffix):
    with ScriptedServer(completion("ok")) as server:
        ask(server, base_url=f"{server.base_url}{suffix}?api-version=1")
    assert server.requests[0].path == "/v1/chat/completions?api-version=1"


@pytest.mark.parametrize("stream", [False, True])
def test_repeats_are_separate_calls_that_share_no_cookies(stream):
    async def thrice(client):
        return [await client.chat(HELLO) for _ in range(3)]

    answer = events(delta("stop", content="ok"), "[DONE]") if stream else completion("ok")
    answer.headers["Set-Cookie"] = "session=1"
    with ScriptedServer(answer) as server:
        with_client(server, thrice, stream=stream)
    assert [request.headers["Cookie"] for request in server.requests] == [None] * 3


def test_concurrent_calls_get_their_own_replies_on_reused_connections():
    async def waves(client):
        async def echo(text):
            return (await client.chat([{"role": "user", "content": text}])).choice.text

        return [await asyncio.gather(*map(echo, "abcdefgh")) for _ in range(3)]

    with ScriptedServer(lambda request: completion(request.json["messages"][0]["content"])) as server:
        assert with_client(server, waves) == [list("abcdefgh")] * 3
    assert len({request.port for request in server.requests}) <= 8


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (completion(""), {"text": ""}),
        (completion("    return 1\n"), {"text": "    return 1\n"}),
        (completion("a\ud83d"), {"text": "a\ufffd"}),
        (completion([{"type": "text", "text": "a"}, {"type": "image"}, {"text": "b"}]), {"text": "ab"}),
        (completion("b", reasoning="a"), {"text": "b", "reasoning": "a"}),
        (completion("b </think>", reasoning_content="a"), {"text": "b </think>", "reasoning": "a"}),
        (completion("<think>a</think>b"), {"text": "b", "reasoning": "a", "raw_text": "<think>a</think>b"}),
        (completion(None, reasoning="a"), {"text": "", "reasoning": "a", "cut_off": False}),
        (completion(None, "length"), {"text": "", "cut_off": True, "filtered": False}),
        (completion(None, "content_filter"), {"text": "", "cut_off": False, "filtered": True}),
        (completion(None, refusal="No."), {"text": "", "refusal": "No."}),
        (completion("a", "eos"), {"finish_reason": "eos", "cut_off": False}),
        (completion("a", None), {"text": "a", "finish_reason": None}),
        (
            completion(None, tool_calls=[{"id": "1", "function": {"name": "f", "arguments": "{oops"}}]),
            {"tool_calls": (ToolCall("1", "f", "{oops"),)},
        ),
        (
            completion(None, function_call={"name": "f", "arguments": {"城": 1}}),
            {"tool_calls": (ToolCall("", "f", '{"城": 1}'),)},
        ),
    ],
)
def test_forms_of_a_message(answer, expected):
    choice = choice_of(answer)
    assert {name: getattr(choice, name) for name in expected} == expected


def test_tokens_are_found_through_their_bytes_and_after_the_reasoning():
    good = "好".encode()
    pieces = [b"<think>", good, b" 4", b"</think>", good[:2], good[2:], b" 4"]
    choice = choice_of(completion("<think>好 4</think>好 4", logprobs=logprobs(*pieces)))
    assert [choice.token_at(index).logprob for index in range(3)] == [-4, -6, -6]
    assert choice.token_at(2).alternatives[1].logprob == -math.inf
    assert choice.token_at(3) is None


@pytest.mark.parametrize("given", [None, {"content": None}, logprobs(b"other")])
def test_no_token_is_guessed_when_they_do_not_spell_the_text(given):
    assert choice_of(completion("4", logprobs=given)).token_at(0) is None


def test_a_plain_completion_is_left_untouched():
    given = {"tokens": ["\n a", "</think>"], "token_logprobs": [-1, -2], "top_logprobs": [{"b": -3}]}
    with ScriptedServer(Answer({"choices": [{"text": "\n a</think>", "logprobs": given}]})) as server:
        choice = with_client(server, lambda client: client.complete("x", Options(top_logprobs=1))).choice
    assert server.requests[0].path == "/v1/completions"
    assert server.requests[0].json == {"model": "m", "prompt": "x", "logprobs": 1}
    assert (choice.text, choice.token_at(0).alternatives[0].text) == ("\n a</think>", "b")


def test_a_stream_is_joined_by_choice_and_by_tool_call():
    def call(index, **function):
        return delta(index=1, tool_calls=[{"index": index, "function": function}])

    usage = {"prompt_tokens": 1, "completion_tokens": 5}
    answer = events(
        call(0, name="f", arguments='{"a"'),
        delta(reasoning_content="hm"),
        call(1, name="g", arguments="{}"),
        delta(content="你\ud83d"),
        call(0, arguments=":1}"),
        delta("stop", content="\ude00"),
        delta("tool_calls", index=1),
        {"choices": [], "usage": usage},
        "[DONE]",
    )
    with ScriptedServer(answer) as server:
        reply = ask(server, Options(n=2), stream=True)
    assert (reply.choice.text, reply.choice.reasoning, reply.usage) == ("你😀", "hm", Usage(1, 5))
    assert reply.choices[1].tool_calls == (ToolCall("", "f", '{"a":1}'), ToolCall("", "g", "{}"))


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (events(delta(content="half"), "[DONE]"), "malformed"),
        (events(delta(content="half")), "malformed"),
        (events(delta(content="half"), hang_up=True), "unreachable"),
        (events(delta(content="half"), {"error": {"message": "oom"}}), "server"),
        (events(delta(content="half"), "{oops", delta("stop")), "malformed"),
        (events(delta("stop", content="a"), delta(index=1, content="half")), "malformed"),
        (Answer(chunks=["event: error\ndata: oom\n\n"]), "server"),
        (Answer({"error": "oom"}), "server"),
    ],
)
def test_a_broken_stream_is_never_an_answer(answer, kind):
    with ScriptedServer(answer) as server:
        assert error_of(server, stream=True).kind is ErrorKind(kind)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    "answer",
    [
        completion("ok"),
        events(delta("stop", content="ok")),
        events(delta("stop", content="ok"), "[DONE]", hang_up=True),
        Answer(
            headers={"Content-Type": "text/event-stream"},
            chunks=[b"".join(events(delta("stop", content="ok"), "[DONE]").chunks)],
            pause=600,
        ),
    ],
)
def test_a_whole_reply_is_read_however_it_is_sent_and_ended(answer, stream):
    assert choice_of(answer, stream=stream).text == "ok"


def test_a_damaged_reply_gives_text_or_an_endpoint_error():
    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    call = {"id": "1", "function": {"name": "f", "arguments": "{}"}}
    whole = completion("a", logprobs=logprobs(b"a"), usage={"prompt_tokens": 1}, tool_calls=[call]).body
    junk = [None, True, -1, 10**400, math.nan, "", "\ud800", [], [None], [300], {}, {"text": 1}]
    chance, outcomes = random.Random(0), set()
    for _ in range(2000):
        document = copy.deepcopy(whole)
        for node, key in chance.sample(list(places(document)), 2):
            node[key] = chance.choice(junk)
        try:
            choice = parse_reply(document, Secrets()).choice
        except EndpointError as error:
            outcomes.add(error.kind)
        else:
            choice.token_at(0)
            outcomes.add(choice.text)
    assert outcomes == {"a", "", "\ufffd", ErrorKind.MALFORMED}


def test_the_client_can_be_made_before_the_loop_starts():
    async def use(client):
        async with client:
            return await client.chat(HELLO)

    with ScriptedServer(completion("ok")) as server:
        assert asyncio.run(use(ChatClient(Endpoint(server.base_url, "m")))).choice.text == "ok"
