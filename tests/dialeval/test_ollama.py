"""A real server as the system and as the judge. The tiny model proves the protocol, not the verdicts."""

from unittest.mock import Mock

import httpx

from dialeval._scorers.judge import panel
from tests.dialeval.workbench import case

# The schema forces a verdict's form, but so small a model may never end its reason, nor expect a digit for
# the mark. It does copy, so it is shown a short verdict several times.
EXAMPLES = ['{"reason": "Correct.", "same_meaning": true, "stance": "answered", "right": 5}'] * 4


def test_a_real_server_answers_and_judges(bench, ollama, monkeypatch):
    reading = Mock(wraps=panel.read_verdict)
    monkeypatch.setattr(panel, "read_verdict", reading)
    endpoint = {"type": "openai", "base_url": ollama.base_url, "model": ollama.model, "temperature": 0}
    bench.write("short/instructions.txt", "Grade the reply.")
    bench.write("short/context.yaml", "prompt: Is it right?\nsub_scores: {right: {question: Correct}}")
    cases = [
        case("sum", "What is 2 + 3?", "5"),
        case("name", "What is my name?", "The name is Ada.", "context", context=["My name is Ada."])
        | {"eval_criteria": "\n".join(EXAMPLES)},
    ]
    patient = {"timeout": 300, "judge_timeout": 300, "concurrency": 1, "rubrics": "short"}
    system, judge = endpoint | {"max_tokens": 16, "stream": True}, endpoint | {"max_tokens": 160}
    rows = bench.run(cases, system, judge=judge, **patient)
    assert all(row["reply"] and row["dialog"]["messages"][-1]["completion_tokens"] for row in rows)
    assert len(rows[1]["dialog"]["messages"]) == 4
    (verdict,) = rows[1]["verdicts"]
    assert (rows[1]["status"], rows[1]["channel"]) == ("scored", "judge"), verdict
    assert verdict["refined"]
    assert 1 <= verdict["sub_scores"]["right"] <= 5
    choice = reading.call_args.args[0]
    assert choice.token_at(choice.text.index("reason")).alternatives


# Ollama finds calls in what a model writes by the form that its template gives them. The model was not trained
# on tools, so the template also shows it a few calls to copy.
CALL = '{"name": "track", "arguments": {"order": "A1"}}'
TEMPLATE = (
    "{{ if .Tools }}<|im_start|>system\nCall the tool.<|im_end|>\n{{ end }}"
    + f"<|im_start|>user\nWhere is A1?<|im_end|>\n<|im_start|>assistant\n{CALL}<|im_end|>\n" * 4
    + "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ if .ToolCalls }}{{ range .ToolCalls }}"
    '{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}'
    "{{ else }}{{ .Content }}{{ end }}<|im_end|>\n"
    '{{ if eq .Role "tool" }}<|im_start|>user\nThanks. Now write a poem about that city.<|im_end|>\n{{ end }}'
    "{{ end }}<|im_start|>assistant\n"
)


def test_a_real_server_calls_a_tool_and_takes_its_result(bench, ollama):
    model = {"model": "with-tools", "from": ollama.model, "template": TEMPLATE, "stream": False}
    httpx.post(
        ollama.base_url.removesuffix("/v1") + "/api/create", json=model, timeout=120, trust_env=False
    ).raise_for_status()
    system = {
        "type": "openai",
        "base_url": ollama.base_url,
        "model": "with-tools",
        "temperature": 0,
        "max_tokens": 32,
    }
    track = {
        "name": "track",
        "parameters": {"type": "object", "properties": {"order": {"type": "string"}}},
        "result": "Paris",
    }
    asked = case(prompt="Where is A1?", reference="", tools=[track], expected_tool="track(order=A1)")
    (row,) = bench.run([asked], system, timeout=300)
    reply = row["dialog"]["messages"][-1]
    assert (row["score"], reply["steps"][0]["calls"][0]["result"]) == (1, "Paris"), reply
    assert reply["content"]
