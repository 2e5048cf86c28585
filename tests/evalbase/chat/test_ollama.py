import json
import math

import pytest

from evalbase.chat import ErrorKind, Options, prompt_stopped_growing
from tests.evalbase.chat.calls import ask, error_of, with_client

QUESTION = [{"role": "user", "content": "What is the capital of France?"}]


@pytest.mark.parametrize("stream", [False, True])
def test_an_answer_with_its_usage_and_finish_reason(ollama, stream):
    reply = ask(ollama, Options(temperature=0, max_tokens=8), QUESTION, stream=stream)
    assert "Paris" in reply.choice.text
    assert reply.usage.completion_tokens == 8
    assert reply.choice.cut_off
    assert reply.adjustments == ()


@pytest.mark.parametrize("stream", [False, True])
def test_a_score_token_is_found_after_chinese_text_under_a_schema(ollama, stream):
    properties = {"reason": {"const": "好4"}, "score": {"enum": [4, 5]}}
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    options = Options(temperature=0, json_schema=schema, top_logprobs=3)
    choice = ask(ollama, options, QUESTION, stream=stream).choice
    verdict = json.loads(choice.text)
    assert verdict["reason"] == "好4"
    token = choice.token_at(choice.text.rindex(str(verdict["score"])))
    assert token is [token for token in choice.tokens if token.text.strip().isdigit()][-1]
    assert len(token.alternatives) == 3
    assert 0 < sum(math.exp(other.logprob) for other in token.alternatives) < 1.001


def test_n_is_made_up_with_different_samples(ollama):
    reply = ask(ollama, Options(n=3, seed=1, temperature=2, max_tokens=4), QUESTION)
    assert len(reply.choices) == 3
    assert len({choice.text for choice in reply.choices}) > 1


@pytest.mark.parametrize("stream", [False, True])
def test_the_completions_endpoint_with_a_stop_string(ollama, stream):
    options = Options(temperature=0, max_tokens=12, stop="Paris")
    reply = with_client(
        ollama, lambda client: client.complete(QUESTION[0]["content"], options), stream=stream
    )
    assert (reply.choice.text.strip(), reply.choice.finish_reason) == ("The capital of France is", "stop")


def test_its_refusals(ollama):
    assert error_of(ollama, model="absent").kind is ErrorKind.CONFIG
    tools = [{"type": "function", "function": {"name": "f"}}]
    assert error_of(ollama, Options(extra={"tools": tools})).kind is ErrorKind.REJECTED
    reply = ask(ollama, Options(top_logprobs=21, max_tokens=1))
    assert [change.parameter for change in reply.adjustments] == ["top_logprobs"]


def test_history_that_overflows_the_context_is_noticed(ollama):
    def prompt_tokens(*history):
        return ask(ollama, Options(max_tokens=1), [*history, *QUESTION]).usage.prompt_tokens

    first = prompt_tokens()
    short, endless = ({"role": "assistant", "content": "Paris. " * times} for times in (1, 20_000))
    assert not prompt_stopped_growing([first, None, prompt_tokens(*QUESTION, short)])
    assert prompt_stopped_growing([first, prompt_tokens(*QUESTION, endless)])
