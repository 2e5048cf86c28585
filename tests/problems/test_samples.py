"""Sample files as other tools write them."""

import json

import pytest

from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from problems.catalog import problems_from
from problems.samples import read_samples


def problem_set(*rows):
    return problems_from("the set", [Record("p", line, row) for line, row in enumerate(rows, 1)])


A, B = "def a():\n", "def b():\n"
FUNCTIONS = problem_set(
    *({"task_id": f"T/{n}", "prompt": text, "entry_point": "f", "test": ""} for n, text in enumerate([A, B]))
)
PROGRAMS = [("T/0", A + "1"), ("T/0", A + "2"), ("T/1", B + "3")]


def lines(*rows):
    return "\n".join(map(json.dumps, rows))


def read(path, problems=FUNCTIONS):
    return [(sample.problem.task_id, sample.program) for sample in read_samples(path, problems)]


LAYOUTS = {
    "completions": lines(*({"task_id": task, "completion": text[-1]} for task, text in PROGRAMS)),
    "solutions": lines(*({"task_id": task, "solution": text} for task, text in PROGRAMS)),
    "a list for each task": lines(
        {"task_id": "T/0", "completion": ["1", "2"]}, {"name": "T/1", "completions": ["3"]}
    ),
    "lists by task id": json.dumps({"T/0": ["1", "2"], "T/1": ["3"]}, indent=1),
    "lists by prompt": lines({"prompt": A, "samples": ["1", "2"]}, {"prompt": B, "samples": ["3"]}),
    "bigcode": json.dumps([[A + "1", A + "2"], [B + "3"]]),
    "LiveCodeBench": json.dumps(
        [
            {"question_id": "T/0", "code_list": [A + "1", A + "2"]},
            {"question_id": "T/1", "code_list": [B + "3"]},
        ]
    ),
    "OpenCompass": json.dumps(
        {"0": {"prediction": ["1", "2"], "gold": "T/0"}, "1": {"prediction": "3", "gold": "T/1"}}, indent=4
    ),
}


@pytest.mark.parametrize("content", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_programs(tmp_path, content):
    (tmp_path / "samples").write_text(content)
    assert read(tmp_path / "samples") == PROGRAMS


def test_an_evalplus_folder_is_read_in_number_order(tmp_path):
    for name, text in {
        "T_0/10.py": A + "2",
        "T_0/9.py": A + "1",
        "T_1/0.PY": B + "3",
        "T_1/._0.py": "",
        "T_1/notes.txt": "",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert read(tmp_path) == PROGRAMS


def test_opencompass_shards_are_joined_in_number_order(tmp_path):
    for number, (task, text) in zip((2, 10, 11), PROGRAMS, strict=True):
        (tmp_path / f"set_{number}.json").write_text(
            json.dumps({"0": {"prediction": text[-1], "gold": task}})
        )
    assert read(tmp_path) == PROGRAMS


def test_opencompass_names_an_mbpp_task_by_its_asserts(tmp_path):
    mbpp = problem_set(
        *({"task_id": n, "text": "", "test_list": ["assert f()", f"assert f({n})"]} for n in (11, 12))
    )
    golds = ["assert f()\nassert f(12)", {"task_id": 11, "test_list_2": ""}]
    (tmp_path / "p.json").write_text(
        json.dumps({n: {"prediction": "x", "gold": gold} for n, gold in enumerate(golds)})
    )
    assert read(tmp_path / "p.json", mbpp) == [("12", "x"), ("11", "x")]


def test_unnamed_lists_are_matched_by_prompt_and_not_by_position(tmp_path):
    (tmp_path / "g.json").write_text(json.dumps([[B + "3"], [A + "1"], [B + A]]))
    assert [task for task, _ in read(tmp_path / "g.json")] == ["T/1", "T/0", "T/1"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps([["def c():\n"]]), "prompts of 0 problems"),
        (json.dumps([[B], [A + B]]), "entry 2 .* prompts of 2 problems"),
        (lines({"task_id": "T/0", "completion": []}), "is empty"),
        (lines({"task_id": "T/0", "completion": ["1", None]}), "must be text"),
        (lines({"task_id": "T/0", "solutions": ["a reference"]}), "no 'completion' field"),
        (json.dumps({"0": {"prediction": "1", "gold": "Other/1"}}), "fits no problem"),
    ],
)
def test_what_cannot_be_placed_is_refused(tmp_path, content, cause):
    (tmp_path / "samples").write_text(content)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "samples")


def test_a_row_with_both_fields_follows_the_sets_own_evaluator():
    suites = {
        "task_id": "T/0",
        "prompt": A,
        "entry_point": "a",
        "canonical_solution": "",
        "base_input": [[]],
        "plus_input": [],
    }
    row = {"task_id": "T/0", "completion": "1", "solution": "whole"}
    assert [read([row], problems)[0][1] for problems in (FUNCTIONS, problem_set(suites))] == [
        A + "1",
        "whole",
    ]
