"""A real server as the system and as the judge. The tiny model proves the protocol, not the verdicts."""

from unittest.mock import Mock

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
