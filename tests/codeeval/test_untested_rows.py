"""Rows without tests or without an id, and rows with tests in more than one field."""

import json

import pytest

from codeeval import Evaluator, InputError, compare, evaluate, report
from problems.catalog import load_problems
from tests.codeeval.conftest import INC
from tests.codeeval.in_process import codeeval
from tests.codeeval.test_examples import ADD, apps, codecontests, livecodebench
from tests.outside import data_file
from tests.running import read_rows, write_rows

SOUND = apps(["1 2"], ["3"], problem_id=0, question="Add.", solutions=json.dumps([ADD]))
MBPP = {
    "task_id": 0,
    "text": "Add one.",
    "code": "def inc(x): return x + 1",
    "test_list": ["assert inc(1) == 2"],
}


@pytest.mark.parametrize(
    ("sound", "right", "untested"),
    [
        *((SOUND, ADD, {"problem_id": 1, "input_output": empty}) for empty in ("", None, "{}", "null")),
        (SOUND, ADD, {"problem_id": 1}),
        (SOUND, ADD, apps([], [])),
        (SOUND, ADD, apps(["1", "2"], ["1"])),
        (SOUND, ADD, apps([[1]], [[1]])),
        (SOUND, ADD, apps([1], [1], "f")),
        (livecodebench(["1 2"], ["3"], question_id="0"), ADD, livecodebench([], [])),
        (codecontests(["1 2"], ["3"], name="0"), ADD, codecontests([], [])),
        (MBPP, MBPP["code"], {**MBPP, "task_id": 1, "test_list": []}),
        ({**INC, "task_id": 0}, " return x + 1", {**INC, "task_id": 1, "test": " \n"}),
    ],
)
def test_a_row_without_tests_is_set_aside_and_named(sandbox, tmp_path, sound, right, untested):
    problems, rows = write_rows(tmp_path / "p.jsonl", [sound, untested]), []
    samples = [{"task_id": task, "completion": right} for task in (0, 1)]
    for given in (samples[:1], samples):
        score = evaluate(given, problems=problems, k=1, sandbox=sandbox, on_row=rows.append)
        assert (score.pass_at_k[1].value, score.problems_scored, list(score.broken_problems)) == (1, 1, ["1"])
        assert any(note.startswith("1: it has no ") for note in score.warnings)
    assert (rows[-1]["passed"], rows[-1]["problem_status"]) == (None, "set_aside")


def test_every_command_goes_on_past_such_a_row(tmp_path):
    write_rows(tmp_path / "p.jsonl", [{**SOUND, "problem_id": 1, "input_output": ""}, SOUND])
    (tmp_path / "adder.py").write_text(f"def ask(prompt):\n    return {ADD!r}\n")
    for command in ("verify", "generate s.jsonl --function adder:ask --evaluate"):
        done = codeeval(*command.split(), "--problems", "p.jsonl", cwd=tmp_path)
        assert (done.returncode, "1: it has no tests" in done.stdout) == (0, True), done.stderr
    assert [row["task_id"] for row in read_rows(tmp_path / "s.jsonl")] == ["0"]
    assert report(tmp_path / "s.jsonl").is_file()
    assert compare(tmp_path / "s.jsonl", tmp_path / "s.jsonl")[0].broke == ()


def test_an_apps_folder_without_tests_is_set_aside(tmp_path):
    for name, file in (("0000/input_output.json", SOUND["input_output"]), ("0001/question.txt", "Add.")):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(file)
    assert [item.why_untested for item in load_problems(tmp_path).problems.values()] == [
        None,
        "it has no tests",
    ]


def test_taco_is_numbered_by_position_and_its_generations_are_read(sandbox, tmp_path):
    questions = [f"Print {word}. " * 20 for word in ("nothing", "one", "two")]
    cases = ["", *(json.dumps({"inputs": [""], "outputs": [text]}) for text in "12")]
    rows = [{"question": q, "input_output": io, "name": None} for q, io in zip(questions, cases, strict=True)]
    evaluator = Evaluator(write_rows(tmp_path / "p.jsonl", rows), sandbox=sandbox)
    answers = {"prompt": f"QUESTION:\n{questions[2]}\nANSWER:", "output": ["print(2)", "print(1)"]}
    assert evaluator.evaluate([{"task_id": 2, **answers}]).pass_at_k[1].value == 0.5
    with pytest.raises(InputError, match="task_id 1 has the prompt of problem 2"):
        evaluator.evaluate([{"task_id": 1, **answers}])


@pytest.mark.parametrize(
    "problem",
    [
        {**MBPP, "test": "for given, wanted in [(5, 6)]:\n    assert inc(given) == wanted\n"},
        {**MBPP, "test": "def check(candidate):\n    assert candidate(5) == 6\n"},
        {**INC, "task_id": 0, "test_case_list": ["assert inc(5) == 6"]},
        {**INC, "task_id": 0, "test_list": ["assert inc(5) == 6"]},
    ],
)
def test_tests_in_a_second_field_are_run_too(sandbox, tmp_path, problem):
    rows = []
    samples = [{"task_id": 0, "solution": f"def inc(x): return {result}"} for result in ("x + 1", "2", "6")]
    problems = write_rows(tmp_path / "p.jsonl", [problem])
    score = evaluate(samples, problems=problems, sandbox=sandbox, on_row=rows.append)
    assert ([row["passed"] for row in rows], score.warnings) == ([True, False, False], ())


def test_a_field_of_tests_that_is_not_run_is_refused(tmp_path):
    row = {**SOUND, "extra_tests": [], "n_tests": 3, "contest": "x"}
    assert load_problems(write_rows(tmp_path / "p.jsonl", [row])).warnings == ()
    for name in ("hidden_tests", "suffix", "setup_code"):
        with pytest.raises(InputError, match=f"line 1: '{name}' seems to hold tests"):
            load_problems(write_rows(tmp_path / "p.jsonl", [{**row, name: "assert False"}]))


@pytest.mark.parametrize(
    "name",
    ["mbpp", "humanevalplus-v0.1.10", "humanevalx-python", "leetcodedataset-v0.3.1-test", "codecontests-20"],
)
def test_a_published_set_has_no_such_field(name):
    assert load_problems(data_file(f"code/problems/{name}.jsonl.gz")).warnings == ()
