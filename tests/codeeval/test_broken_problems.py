"""A problem that cannot judge leaves no score, unless the user sets it aside."""

import json

import pytest

from codeeval import compare, evaluate, report
from tests.running import codeeval, read_rows, write_rows

SOUND = {"prompt": "def f(x):\n", "entry_point": "f", "base_input": [[1]], "plus_input": [[2]], "atol": 0}
PROBLEMS = [
    {"task_id": "right", **SOUND, "canonical_solution": "    return x\n"},
    {"task_id": "wrong", **SOUND, "canonical_solution": "    return -x\n"},
    {"task_id": "broken", **SOUND, "canonical_solution": "    return x / 0\n"},
]
SAMPLES = [{"task_id": problem["task_id"], "completion": "    return x\n"} for problem in PROBLEMS]


@pytest.fixture
def files(tmp_path):
    return write_rows(tmp_path / "s.jsonl", SAMPLES), write_rows(tmp_path / "p.jsonl", PROBLEMS)


def test_by_default_there_is_no_score_and_the_flag_is_named(files):
    samples, problems = files
    done = codeeval("evaluate", samples, "--problems", problems, "--json")
    score = json.loads(done.stdout)
    assert done.returncode == 3
    assert "pass@1" not in score
    assert score["withheld"]
    assert "ZeroDivisionError" in score["broken_problems"]["broken"]
    assert "--skip-broken" in done.stderr
    page = report(samples).read_text(encoding="utf-8")
    assert "No score" in page
    assert "score the rest with --skip-broken" in page


def test_with_the_flag_the_rest_is_scored_in_the_summary_and_the_report(files):
    samples, problems = files
    done = codeeval("evaluate", samples, "--problems", problems, "--skip-broken")
    assert done.returncode == 0, done.stderr
    assert "0.5000" in done.stdout
    assert "2 of 3" in done.stdout
    assert "set aside because they cannot judge a sample: 1." in done.stdout
    row = read_rows(samples.with_name("s.jsonl_results.jsonl"))[2]
    assert (row["passed"], row["status"], row["problem_status"]) == (None, "harness_error", "set_aside")
    page = report(samples).read_text(encoding="utf-8")
    assert "pass@1 50.0%" in page
    assert "were set aside: 1" in page


@pytest.mark.parametrize(
    ("skips", "reason", "coverage"),
    [((True, True), "set_aside", 1), ((True, False), "harness_error", 2 / 3)],
)
def test_only_what_both_sides_set_aside_costs_no_coverage(files, sandbox, tmp_path, skips, reason, coverage):
    outputs = [tmp_path / "old.jsonl", tmp_path / "new.jsonl"]
    for output, skip in zip(outputs, skips, strict=True):
        evaluate(files[0], problems=files[1], sandbox=sandbox, skip_broken=skip, output=output)
    [comparison] = compare(*outputs)
    assert comparison.left_out == {reason: 1}
    assert comparison.differences["pass@1"].coverage == pytest.approx(coverage)


def test_with_nothing_left_there_is_no_score(files, sandbox):
    score = evaluate(SAMPLES[2:], problems=files[1], sandbox=sandbox, skip_broken=True, k=1)
    assert (score.withheld, score.pass_at_k) == (True, {})
    assert score.left_out == {1: "none of the problems can judge a sample here"}


def test_another_harness_error_still_withholds_the_score(files, sandbox, monkeypatch):
    from codeeval._grading.suites import PreparedSuites
    from codeeval._grading.verdict import harness_error

    monkeypatch.setattr(PreparedSuites, "judge", lambda self, program: harness_error("the disk is full"))
    score = evaluate(files[0], problems=files[1], sandbox=sandbox, skip_broken=True, k=1)
    assert (score.withheld, score.left_out) == (True, {1: "the harness failed on 2 samples"})


def test_rows_that_are_scored_again_lose_their_old_standing(files, sandbox, tmp_path):
    evaluate(files[0], problems=files[1], sandbox=sandbox, skip_broken=True, output=tmp_path / "old.jsonl")
    write_rows(files[1], [{**problem, "canonical_solution": "    return x\n"} for problem in PROBLEMS])
    rows = []
    evaluate(tmp_path / "old.jsonl", problems=files[1], sandbox=sandbox, on_row=rows.append)
    assert [(row["passed"], "problem_status" in row) for row in rows] == [(True, False)] * 3
