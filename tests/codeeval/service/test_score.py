import json

import pytest
from human_eval.data import read_problems

from tests.codeeval.bigcodebench_tasks import TASK, WHOLE
from tests.codeeval.service.conftest import serving
from tests.codeeval.test_broken_problems import PROBLEMS, SAMPLES
from tests.running import write_rows


def score(service, samples, **fields):
    return service.http.post("/v1/score", json={"samples": samples, "problems": "own", **fields})


def test_verdicts_are_sealed_and_in_order(service):
    bodies = ["return x + 1", "from unittest.mock import ANY; return ANY", "return x + 1", "exit(0)"]
    reply = score(
        service, [{"task_id": "inc", "completion": f"    {body}"} for body in bodies], k=[1, 4, 5]
    ).json()
    assert [row["status"] for row in reply["results"]] == ["passed", "wrong_answer", "passed", "early_exit"]
    assert all(row["sealed"] for row in reply["results"])
    assert (reply["pass@1"], reply["pass@4"], list(reply["left_out"])) == (0.5, 1.0, ["pass@5"])
    assert str(service.problem_file.parent) not in str(reply)


def test_chat_answers_to_a_named_set(service):
    problem = read_problems()["HumanEval/2"]
    answer = f"Sure:\n```python\n{problem['prompt']}{problem['canonical_solution']}```"
    samples = [{"task_id": "HumanEval/2", "completion": answer}]
    rates = [
        score(service, samples, problems="HumanEval", extract=mode).json()["pass@1"]
        for mode in ("none", "chat")
    ]
    assert rates == [0.0, 1.0]


def test_broken_tests_give_no_score(service):
    reply = score(service, [{"task_id": "broken", "completion": "    return x + 1"}]).json()
    assert (reply["results"][0]["status"], reply["results"][0]["passed"]) == ("harness_error", None)
    assert "pass@1" not in reply


def test_request_cannot_name_a_file(service):
    samples = [{"task_id": "inc", "completion": "    return x + 1"}]
    assert score(service, samples).status_code == 200
    assert score(service, samples, problems=str(service.problem_file)).status_code == 422
    assert score(service, str(service.problem_file)).status_code == 422


@pytest.mark.parametrize(
    ("sample", "fields", "cause"),
    [
        ({"task_id": "other"}, {}, "samples.0: task_id 'other' is not in own"),
        ({"completion": None}, {}, "'completion' must be text"),
        ({}, {"problems": None}, "one of humaneval, own"),
        ({}, {"extract": "all"}, "extract must be"),
        ({}, {"k": 0}, "k must be"),
        ({}, {"timeout": 1}, "timeout"),
    ],
)
def test_bad_request_is_refused_with_its_cause(service, sample, fields, cause):
    response = score(service, [{"task_id": "inc", "completion": "", **sample}], **fields)
    assert response.status_code == 422
    assert cause in response.json()["detail"]


ODD_VALUES = [
    "null",
    "true",
    "-1",
    "1e-300",
    "1e999",
    "NaN",
    "9" * 5000,
    '""',
    '"\\u0000\\ud800"',
    f'"{"x" * 300_000}"',
]
ODD_VALUES += [
    "[]",
    '["../\\ud800"]',
    f"[{'9' * 5000}]",
    '{"\\ud800": "eA=="}',
    "[" * 5000,
    str([0] * 100_001),
]
BODIES = {
    "/run_code": {
        "code": "",
        "language": "python",
        "run_timeout": 5,
        "memory_limit_MB": 0,
        "stdin": "",
        "files": {},
        "fetch_files": [],
    },
    "/v1/score": {
        "samples": [{"task_id": "inc", "completion": ""}],
        "problems": "own",
        "extract": "none",
        "k": 1,
    },
}


@pytest.mark.parametrize("route", BODIES)
def test_an_odd_value_in_any_field_is_served_or_briefly_refused(service, route):
    usual = BODIES[route]
    shapes = [{**usual, name: "HOLE"} for name in usual]
    if "samples" in usual:
        shapes += [
            {**usual, "samples": [{**usual["samples"][0], name: "HOLE"}]}
            for name in ("task_id", "completion")
        ]
    wrong = []
    for shape in shapes:
        for value in ODD_VALUES:
            body = json.dumps(shape).replace('"HOLE"', value)
            reply = service.http.post(route, content=body, headers={"content-type": "application/json"})
            is_brief_refusal = reply.status_code == 422 and len(reply.content) < 5000
            if not (reply.status_code == 200 or is_brief_refusal) or "a bug" in reply.text:
                wrong.append((shape, value[:20], reply.status_code, reply.text[:200]))
    assert wrong == []


def test_the_service_describes_itself_at_the_start_and_on_both_health_routes(service):
    assert service.about["serve_format"] == 1
    assert {
        "url",
        "workers",
        "problems",
        "python",
        "packages",
        "isolation",
        "backend",
    } <= service.about.keys()
    for route in ("/health", "/v1/health"):
        health = service.http.get(route).json()
        assert {"status", "error", "workers", "busy", "waiting", "requests", "version"} <= health.keys()


def test_a_variant_and_broken_problems_are_the_operators_choice_and_a_request_may_differ(tmp_path):
    sets = [write_rows(tmp_path / "own.jsonl", PROBLEMS), write_rows(tmp_path / "bcb.jsonl", [TASK])]
    flags = ["--problems", sets[0], "--problems", sets[1], "--variant", "instruct", "--skip-broken"]
    with serving(tmp_path, "--workers", 1, *flags) as service:
        skipped, strict = (
            score(service, SAMPLES, **fields).json() for fields in ({}, {"skip_broken": False})
        )
        answer = score(service, [{"task_id": TASK["task_id"], "completion": WHOLE}], problems="bcb").json()
    assert (skipped["pass@1"], skipped["results"][2]["problem_status"]) == (0.5, "set_aside")
    assert (strict["withheld"], list(strict["broken_problems"])) == (True, ["broken"])
    assert (answer["pass@1"], answer["settings"]["variant"]) == (1, "instruct")
