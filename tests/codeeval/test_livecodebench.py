"""LiveCodeBench's own files, and the ways in which its grader differs."""

import json

import pytest

from codeeval import Evaluator, InputError, Status, compare, report
from tests.codeeval.test_examples import livecodebench
from tests.running import write_rows

# Its order is that of the ids as text: 10, 9, abc.
PROBLEMS = [
    livecodebench([""], [printed], question_id=task, question_content=f"打印 {printed}\n😀", **fields)
    for task, printed, fields in [
        ("abc", "1", {"difficulty": "easy", "platform": "atcoder", "contest_date": "2024-01-01T00:00:00"}),
        ("9", "2", {"difficulty": "easy", "platform": "leetcode", "contest_date": "2024-02-01T19:30:00"}),
        ("10", "3", {"difficulty": "hard", "platform": "leetcode", "contest_date": "2024-03-01T00:00:00"}),
    ]
]
SAMPLES = [
    {"question_id": "abc", "code_list": ["print(1)", "print(0)"], "output_list": ["One.", "None."]},
    {"question_id": "9", "code_list": ["1 / 0", "print(2)"]},
    {"question_id": "10", "code_list": ["print(3)", "print(3)"]},
]


@pytest.fixture
def evaluator(sandbox, tmp_path):
    return lambda rows=PROBLEMS: Evaluator(write_rows(tmp_path / "p.jsonl", rows), sandbox=sandbox)


def test_scores_come_by_difficulty_and_platform(evaluator):
    groups = evaluator().evaluate(SAMPLES).groups
    assert {name: {key: row["pass@1"] for key, row in rows.items()} for name, rows in groups.items()} == {
        "difficulty": {"easy": 0.5, "hard": 1},
        "platform": {"atcoder": 0.5, "leetcode": 0.75},
    }


def test_bare_lists_follow_the_sorted_ids_of_the_chosen_problems(evaluator, tmp_path):
    def score(numbers, **filters):
        (tmp_path / "s.json").write_text(json.dumps([[f"print({number})"] for number in numbers]))
        found = evaluator().evaluate(tmp_path / "s.json", **filters)
        return found.pass_at_k[1].value, found.samples

    assert score("321") == (1, 3)
    assert score("21", until="2024-02-02") == score("321", until="2024-02-02") == (1, 2)
    with pytest.raises(InputError, match="holds 2 lists without ids, and needs one for each of the 3"):
        score("32")


def test_eval_all_is_written_and_read_back(evaluator, tmp_path):
    output, plain = tmp_path / "m_eval_all.json", tmp_path / "plain.jsonl"
    for path in (output, output, plain):
        evaluator().evaluate(SAMPLES, output=path)
    entries = json.loads(output.read_text("ascii"))
    assert [(entry["question_id"], entry["graded_list"], entry["pass@1"]) for entry in entries] == [
        ("10", [True, True], 1),
        ("9", [False, True], 0.5),
        ("abc", [True, False], 0.5),
    ]
    assert all(
        entries[2][name] == PROBLEMS[0][name] for name in ("question_content", "contest_date", "platform")
    )
    assert all(entries[2][name] == SAMPLES[0][name] for name in ("code_list", "output_list"))
    codes = [json.loads(text).get("error_code") for entry in entries for text in entry["metadata"]]
    assert codes == [None, None, -4, None, None, -2]
    [found] = compare(plain, output)
    assert (found.fixed, found.broke, found.warnings) == ((), (), ())
    assert "ZeroDivisionError" in report(output).read_text("utf-8")
    assert evaluator().evaluate(output).pass_at_k[1].value == pytest.approx(2 / 3)


def test_their_eval_all_is_a_baseline_and_is_never_overwritten(evaluator, tmp_path):
    theirs, ours = tmp_path / "theirs_eval_all.json", tmp_path / "ours.jsonl"
    theirs.write_text(
        json.dumps([{**row, "graded_list": [row["question_id"] != "10"] * 2} for row in SAMPLES])
    )
    evaluator().evaluate(theirs, output=ours)
    assert [change.id for change in compare(theirs, ours)[0].fixed] == ["10"]
    with pytest.raises(InputError, match="holds samples or problems"):
        evaluator().evaluate(SAMPLES, output=theirs)


def test_a_problem_that_cannot_judge_is_no_failure_in_eval_all(evaluator, tmp_path):
    rows = [PROBLEMS[0], {**PROBLEMS[1], "checker": "def check(:"}, livecodebench([], [], question_id="10")]
    evaluator(rows).evaluate(SAMPLES, output=tmp_path / "eval_all.json")
    entries = json.loads((tmp_path / "eval_all.json").read_bytes())
    assert [(entry["graded_list"], entry["pass@1"]) for entry in entries] == [
        ([None, None], None),
        ([True, False], 0.5),
    ]


@pytest.mark.parametrize(
    ("program", "status"),
    [
        ("print(open(0).read(), end='')", Status.PASSED),
        ("print(open('/dev/stdin').read(), end='')", Status.PASSED),
        ("for line in sys.stdin: print(int(line))", Status.PASSED),
        ("for _ in range(2): sys.stdout.buffer.write(sys.stdin.buffer.readline())", Status.PASSED),
        ("n = 0\ndef up():\n    global n\n    n += 1\n    print(n)\nup(); up()", Status.PASSED),
        ("from __future__ import annotations\nprint(1); print(2)", Status.PASSED),
        ("print(int('0' * 5000 + '1')); print(2)", Status.PASSED),
        ("from sys import stdin\nprint(len(stdin.readline())); print(2)", Status.WRONG_ANSWER),
        ("print('0_1'); print(2)", Status.WRONG_ANSWER),
        ("print(1); print(2)\nreturn", Status.SYNTAX_ERROR),
        ("n = 0\ndef up():\n    nonlocal n\nprint(1); print(2)", Status.SYNTAX_ERROR),
    ],
)
def test_a_script_gets_the_verdict_of_plain_python(evaluator, program, status):
    assert evaluator([livecodebench(["1\n2\n"], ["1\n2\n"])]).check(1, program).status is status
