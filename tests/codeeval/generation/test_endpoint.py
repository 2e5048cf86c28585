import json
import threading

import pytest

from tests.running import codeeval, read_rows
from tests.scripted_server import Answer, ScriptedServer, completion, delta, events, failure

GOOD = completion("Sure:\n```python\ndef inc(x): return x + 1\n```")


@pytest.mark.parametrize(("api", "extraction"), [("chat", "chat"), ("completions", "stop")])
def test_a_real_model_is_asked_and_scored(ollama, samples, api, extraction):
    done = codeeval(
        *("generate", samples, "--base-url", ollama.base_url, "--model", ollama.model, "--api", api),
        *("--tasks", "HumanEval/53", "--n", 2, "--temperature", 0.5, "--seed", 1, "--max-tokens", 8),
        *("--evaluate", "--k", 2, "--json"),
    )
    assert done.returncode == 0, done.stderr
    score = json.loads(done.stdout)
    assert score["pass@2"] in (0, 1)
    assert score["settings"]["extract"] == extraction
    rows = read_rows(samples.with_name("samples.jsonl_results.jsonl"))
    assert sorted(row["sample_index"] for row in rows) == [0, 1]
    assert all(row["completion"] and row["completion_tokens"] <= 8 for row in rows)
    assert any(row["cut_off"] for row in rows)


def test_settings_are_sent_and_recorded_but_not_the_key(generate, samples, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-a-long-secret-key")
    with ScriptedServer(GOOD) as server:
        done = generate(
            server,
            *(
                "--tasks",
                "B",
                "--n",
                2,
                "--temperature",
                0.7,
                "--top-p",
                0.9,
                "--max-tokens",
                50,
                "--seed",
                7,
            ),
            *("--stop", r"\ndef", "--template", "{x} {function}: {prompt}", "--system", "你好"),
            *("--extra", '{"top_k": 3}', "--api-key-env", "MY_KEY"),
        )
    assert done.exit_code == 0, done.output
    bodies = [request.json for request in server.requests]
    assert sorted(body.pop("seed") for body in bodies) == [7, 8]
    shared = {"model": "m", "temperature": 0.7, "top_p": 0.9, "max_tokens": 50, "stop": ["\ndef"]}
    messages = [
        {"role": "system", "content": "你好"},
        {"role": "user", "content": "{x} inc: # {b}\ndef inc(x):\n"},
    ]
    assert bodies == [{**shared, "top_k": 3, "messages": messages}] * 2
    assert server.requests[0].headers["authorization"] == "Bearer sk-a-long-secret-key"
    text = samples.with_name("samples.jsonl.settings.json").read_text(encoding="utf-8")
    record = json.loads(text)
    assert record["generation_format"] == 1
    assert record["settings"].items() >= {**shared, "templates": ["{x} {function}: {prompt}"]}.items()
    assert "secret" not in text + done.output


def test_a_base_model_is_scored_with_its_continuation_cut(generate):
    text = Answer({"choices": [{"text": "    return x + 1\nprint(input())", "finish_reason": "stop"}]})
    with ScriptedServer(text) as server:
        done = generate(server, "--api", "completions", "--limit", 1, "--evaluate", "--json")
    assert json.loads(done.stdout)["pass@1"] == 1
    assert server.requests[0].json == {"model": "m", "prompt": "# {a}\ndef inc(x):\n", "max_tokens": 1024}


def test_requests_overlap(generate):
    together = threading.Barrier(3, timeout=60)
    with ScriptedServer(lambda _: (together.wait(), GOOD)[1]) as server:
        assert generate(server, "--concurrency", 3).exit_code == 0


@pytest.mark.parametrize(
    "fault",
    [
        failure(500),
        failure(400),
        failure(200),
        completion(None),
        completion("", "content_filter"),
        Answer(hang_up=True),
    ],
)
def test_a_failed_request_is_no_sample_and_nothing_is_scored(generate, samples, fault):
    with ScriptedServer(GOOD, fault, GOOD) as server:
        done = generate(server, "--concurrency", 1, "--evaluate", "--json")
        assert (done.exit_code, done.stdout) == (3, "")
        assert "Samples are missing: 1 of 3" in done.stderr
        assert [row["task_id"] for row in read_rows(samples)] == ["a", "c"]
        assert generate(server, "--resume").exit_code == 0
    assert [row["task_id"] for row in read_rows(samples)] == ["a", "c", "b"]


@pytest.mark.parametrize(("status", "requests"), [(401, 1), (402, 1), (500, 10), (400, 18)])
def test_it_gives_up_on_a_broken_server_but_not_on_a_refused_prompt(generate, status, requests):
    with ScriptedServer(failure(status)) as server:
        assert generate(server, "--n", 6, "--concurrency", 1).exit_code == 3
    assert len(server.requests) == requests


def test_a_server_that_only_streams(generate, samples):
    pieces = delta(reasoning_content="hm"), delta(content="def inc(x): "), delta("stop", content="return 1")
    streamed, refusal = events(*pieces, "[DONE]"), failure(400, "only for streaming calls")
    with ScriptedServer(lambda request: streamed if request.json.get("stream") else refusal) as server:
        done = generate(server, "--stream")
    assert done.exit_code == 0, done.output
    found = [(row["reasoning"], row["completion"]) for row in read_rows(samples)]
    assert found == [("hm", "def inc(x): return 1")] * 3


@pytest.mark.parametrize(("page", "arrived"), [("error-code#token-limit", 3), ("billing", 1)])
def test_a_throttle_is_waited_out_but_a_spent_quota_is_not(generate, samples, page, arrived):
    quota = failure(429, f"You exceeded your current quota. See {page}", code="insufficient_quota")
    with ScriptedServer(GOOD, quota, GOOD) as server:
        generate(server, "--concurrency", 1, "--retries", 1)
    assert len(read_rows(samples)) == arrived


def test_cut_off_samples_and_refused_settings_are_marked_and_counted(generate, samples):
    refusal = failure(
        400, "Unsupported parameter: 'temperature'", param="temperature", code="unsupported_parameter"
    )
    with ScriptedServer(refusal, completion("<think>hm", "length"), GOOD) as server:
        done = generate(server, "--concurrency", 1, "--temperature", 0.2)
    rows = read_rows(samples)
    assert [row["cut_off"] for row in rows] == [True, False, False]
    assert (rows[0]["completion"], rows[0]["reasoning"]) == ("", "hm")
    assert "1 cut off" in done.stdout
    assert "3 samples: the endpoint refused temperature" in done.stdout


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--n", 0], "--n must"),
        (["--temperature", "nan"], "--temperature must"),
        (["--top-p", 2], "--top-p must"),
        (["--concurrency", 0], "--concurrency must"),
        (["--tasks", "a,z"], "'z' is not in"),
        (["--template", "no field"], "has no {prompt}"),
        (["--template-file", "nowhere.txt"], "nowhere.txt"),
        (["--extra", "[]"], "JSON object"),
        (["--extra", '{"seed": 1}'], "use --seed"),
        (["--api", "other"], "--api must"),
        (["--api-key-env", "NO_SUCH_VARIABLE"], "NO_SUCH_VARIABLE"),
        (["--function", "a:b"], "--function alone"),
        (["--evaluate", "--timeout", "soon"], "soon"),
        (["--json"], "needs --evaluate"),
    ],
)
def test_bad_flags_are_refused_before_any_request(generate, samples, flags, cause):
    with ScriptedServer(GOOD) as server:
        done = generate(server, *flags)
    assert (done.exit_code, server.requests, samples.exists()) == (2, [], False)
    assert cause in done.stderr
