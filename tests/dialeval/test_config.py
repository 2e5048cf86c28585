import pytest

import dialeval
from dialeval._runs.config import load_config
from tests.dialeval.workbench import case, openai, verdict
from tests.scripted_server import ScriptedServer, completion, failure

HTTP = "system:\n  type: http\n  url: http://127.0.0.1:1/\n"


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("system: demo\nconcurency: 2", 2, "'concurency' is not a known key (did you mean 'concurrency'?)"),
        ("system:\n  type: opnai", 2, "'system.type' cannot be 'opnai' (did you mean 'openai'?)"),
        ("\nsystem:\n  type: openai\n  model: m", 2, "'system.base_url' is missing"),
        ("system: demo\njudge:\n  type: python\n  targt: a:b", 4, "did you mean 'target'"),
        ("judge:\n- type: demo\n- type: python\n  target: nope", 4, "'judge[1].target' must be MODULE:"),
        ("timeout: 0", 1, "'timeout' must be greater than 0"),
        ("timeout: nan", 1, "'timeout' must be a finite number"),
        ("timeout: 1\ntimeout: 2", 2, "given twice; the first is on line 1"),
        ("weights: customer", 1, "did you mean 'customer_service'"),
        ("weights:\n  context: 1\n  robustnes: 2", 3, "did you mean 'robustness'"),
        ("weights: {context: -1}", 1, "'weights.context' must be greater"),
        ("weights: {context: 0}", 1, "must give some dimension more than 0"),
        ("a: [\n\tb", 2, "is not valid YAML"),
        ("- a", 1, "must be a mapping"),
        (HTTP + "  request: {q: '{{mesage}}'}", 4, "did you mean 'message'"),
        (HTTP + "  request: {q: hello}", 4, "must hold"),
        (HTTP + "  request:\n    q: {{message}}", 5, "put quotes around"),
        (HTTP + "  session_path: id", 4, "needs"),
    ],
)
def test_an_error_names_the_line_and_the_field(bench, text, line, message):
    with pytest.raises(dialeval.InputError) as caught:
        load_config(bench.write("config.yaml", text))
    assert caught.value.line == line
    assert message in caught.value.cause


@pytest.mark.parametrize("text", ["a: &a [*a]", "", "# nothing"])
def test_an_endless_or_empty_file_is_an_error(bench, text):
    with pytest.raises(dialeval.InputError):
        load_config(bench.write("config.yaml", text))


def test_presets_stress_their_dimensions_and_a_dimension_left_out_weighs_nothing(bench):
    def heaviest(text):
        weights = load_config(bench.write("config.yaml", f"weights: {text}")).weights
        return {name for name, weight in weights.items() if weight > min(weights.values())}

    assert heaviest("customer_service") == {"robustness", "context"}
    assert heaviest("Knowledge_Assistant") == {"knowledge_density"}
    assert heaviest("tool_assistant") == {"instruction"}
    assert heaviest("{ambiguity: 0.1}") == {"ambiguity"}


@pytest.mark.parametrize(
    "fault",
    [
        {"cases": [case(), case("b", level=0)]},
        {"judge": {"type": "python", "target": "nowhere:reply"}},
        {"judge": {"type": "command", "command": "./nowhere"}},
        {
            "judge": {
                "type": "openai",
                "base_url": "http://127.0.0.1:1",
                "model": "m",
                "api_key_env": "UNSET_X",
            }
        },
        {"judge": {"type": "http", "url": "http://127.0.0.1:1", "headers": {"a": "${UNSET_X}"}}},
        {"rubrics": "nowhere"},
    ],
)
def test_bad_input_is_found_before_any_request_and_leaves_no_run(bench, fault):
    with ScriptedServer(completion("8")) as server, pytest.raises(dialeval.InputError):
        bench.run(**{"cases": [case()], "system": openai(server), "leak_probe": True, **fault})
    assert not server.requests
    assert not list(bench.folder.glob("runs/*"))


def test_secrets_reach_the_server_and_no_file(bench, monkeypatch):
    secrets = ["from-env-0123456789", "literal-0123456789", "in-query-0123456789", "in-body-0123456789"]
    monkeypatch.setenv("PASS_PHRASE", secrets[0])
    said = " ".join(secrets)

    def step(request):
        return failure(400, f"bad {said}") if "fail" in request.body.decode() else completion(f"got {said}")

    with ScriptedServer(step) as server, ScriptedServer(verdict(5, note=said)) as judge:
        system = {
            "type": "http",
            "url": f"{server.url}/chat?api_key={secrets[2]}",
            "headers": {"Authorization": "Bearer ${PASS_PHRASE}", "X-Api-Key": secrets[1]},
            "request": {"q": "{{messages}}", "app_secret": secrets[3]},
            "reply_path": "choices.0.message.content",
        }
        cases = [case("a", "${PASS_PHRASE} {{messages}}", "好"), case("b", "fail")]
        rows = bench.run(cases, system, judge=openai(judge), concurrency=1)
    assert [row["status"] for row in rows] == ["scored", "error"]
    assert server.requests[0].headers["Authorization"] == f"Bearer {secrets[0]}"
    assert server.requests[0].json["q"][0]["content"] == "${PASS_PHRASE} {{messages}}"
    seen = bench.everything_written() + judge.requests[0].body.decode()
    assert "${PASS_PHRASE}" in seen
    assert [secret for secret in secrets if secret in seen] == []


def test_a_key_in_a_function_s_exception_is_hidden(bench, monkeypatch):
    monkeypatch.setenv("BACKEND_API_KEY", "sk-0123456789abcdef")
    bot = bench.bot("""
        import os
        def reply(messages):
            if messages[-1]["content"] == "你好":
                return "好"
            raise RuntimeError("refused " + os.environ["BACKEND_API_KEY"])
    """)
    (row,) = bench.run([case()], bot)
    assert "RuntimeError: refused [hidden] (bot.py, line 6)" in row["detail"]
    assert "sk-0123" not in bench.everything_written()
