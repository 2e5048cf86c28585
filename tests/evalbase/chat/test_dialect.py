import asyncio

import pytest

from evalbase.chat import EndpointError, ErrorKind, Options
from evalbase.chat.dialect import Adjustment
from tests.evalbase.chat.calls import HELLO, ask, error_of, with_client
from tests.scripted_server import Answer, ScriptedServer, completion, failure

SCHEMA = {"type": "object"}


def refusing(*names, text="ok"):
    def step(request):
        for name in names:
            if name in request.json:
                return failure(400, "no", param=name, code="unsupported_parameter")
        return completion(text)

    return step


def test_max_tokens_is_resent_under_its_other_name_and_that_is_remembered():
    async def twice(client):
        return [await client.chat(HELLO, Options(max_tokens=7)) for _ in range(2)], client.adjustments

    with ScriptedServer(refusing("max_tokens")) as server:
        replies, adjustments = with_client(server, twice)
    assert [request.json.get("max_completion_tokens") for request in server.requests] == [None, 7, 7]
    assert adjustments == (Adjustment("max_tokens", "max_completion_tokens"),)
    assert [reply.adjustments for reply in replies] == [adjustments] * 2


def test_concurrent_calls_all_get_past_several_refusals():
    async def together(client):
        options = Options(temperature=0, max_tokens=7, top_p=0.5)
        return await asyncio.gather(*[client.chat(HELLO, options) for _ in range(8)]), client.adjustments

    with ScriptedServer(refusing("temperature", "max_tokens", "max_completion_tokens")) as server:
        replies, adjustments = with_client(server, together)
    assert [change.parameter for change in adjustments] == [
        "temperature",
        "max_tokens",
        "max_completion_tokens",
    ]
    assert {reply.adjustments for reply in replies} == {adjustments}
    assert server.requests[-1].json == {"model": "m", "messages": HELLO, "top_p": 0.5}


@pytest.mark.parametrize(
    ("refusal", "gone"),
    [
        (failure(400, "0 won't do", param="temperature", code="unsupported_value"), {"temperature"}),
        (failure(400, "Unrecognized request argument supplied: seed"), {"seed"}),
        (failure(400, "该模型不支持temperature参数"), {"temperature"}),
        (failure(400, "logprobs is not supported with tools + stream"), {"logprobs", "top_logprobs"}),
        (failure(400, "top_logprobs must be between 0 and 5"), {"top_logprobs"}),
        (failure(400, "'n' must be 1"), {"n"}),
        (failure(500, "Only one completion choice is allowed"), {"n"}),
        (Answer({"detail": [{"type": "extra_forbidden", "loc": ["body", "top_k"]}]}, 422), {"top_k"}),
        (failure(400, "Unknown field stream_options"), {"stream_options"}),
        (failure(400, "no", param="stream", code="unsupported_value"), {"stream", "stream_options"}),
    ],
)
def test_only_the_refused_parameter_is_dropped(refusal, gone):
    options = Options(temperature=0, seed=1, n=2, top_logprobs=9, max_tokens=5, extra={"top_k": 3})
    with ScriptedServer(refusal, completion("ok")) as server:
        reply = ask(server, options, stream=True)
    assert server.requests[0].json.keys() - server.requests[1].json.keys() == gone
    assert len(reply.adjustments) == 1


@pytest.mark.parametrize(
    "refusal",
    [
        failure(400, "max_tokens is too large: this model supports 4096", param="max_tokens"),
        failure(400, "max_tokens outside the range [1, 8192] is not supported"),
        failure(400, "temperature must be at most 2", param="temperature"),
        failure(400, "too long", param="messages", code="context_length_exceeded"),
        failure(400, "this model does not support tools"),
    ],
)
def test_a_wrong_value_or_an_essential_parameter_is_an_error(refusal):
    options = Options(temperature=5, max_tokens=10**6, extra={"tools": [{"type": "function"}]})
    with ScriptedServer(refusal, completion("ok")) as server:
        assert error_of(server, options).kind is ErrorKind.REJECTED


@pytest.mark.parametrize("taken", ["json_schema", "json_object", None])
def test_the_response_format_falls_back_no_further_than_it_must(taken):
    def format_of(request):
        return request.json.get("response_format", {}).get("type")

    def step(request):
        return completion("{}") if format_of(request) == taken else failure(400, "bad response_format")

    with ScriptedServer(step) as server:
        reply = ask(server, Options(json_schema=SCHEMA))
    ladder = ["json_schema", "json_object", None]
    assert list(map(format_of, server.requests)) == ladder[: ladder.index(taken) + 1]
    assert [change.parameter for change in reply.adjustments] == ladder[: ladder.index(taken)]


def test_an_adjustment_that_did_not_help_is_forgotten():
    async def fail(client):
        with pytest.raises(EndpointError):
            await client.chat(HELLO, Options(json_schema=SCHEMA))
        return client.adjustments

    with ScriptedServer(failure(400, "bad response_format")) as server:
        assert with_client(server, fail) == ()
    assert len(server.requests) == 3


def test_refused_stop_strings_are_applied_by_the_client():
    with ScriptedServer(refusing("stop", text="one\nSTOP two END")) as server:
        assert ask(server, Options(stop=["END", "STOP"])).choice.text == "one\n"


def test_a_shortfall_is_made_up_with_fresh_seeds():
    def two_at_most(request):
        answer = completion("ok", usage={"prompt_tokens": 3, "completion_tokens": 2})
        answer.body["choices"] *= 2
        return answer

    with ScriptedServer(two_at_most) as server:
        reply = ask(server, Options(n=5, seed=10))
    assert [(sent.json.get("n"), sent.json["seed"]) for sent in server.requests] == [
        (5, 10),
        (3, 12),
        (None, 14),
    ]
    assert (len(reply.choices), reply.usage.prompt_tokens, reply.usage.completion_tokens) == (5, 9, 6)
