import json
import os
import shutil

import pytest
from typer.testing import CliRunner

from codeeval import Evaluator, InputError, Status
from codeeval._cli import app
from codeeval._comparison import compare
from codeeval._grading.verdict import Verdict, verdict_to_fields
from codeeval._scoring.results import open_results
from tests.codeeval.conftest import INC
from tests.codeeval.in_process import codeeval
from tests.outside import data_file
from tests.running import read_rows, write_rows

SETTINGS = {"problems": "set", "problems_sha256": "aa", "limits": {"cpu_seconds": 3}}
STATUSES = {"1": Status.PASSED, "0": Status.WRONG_ANSWER, "h": Status.HARNESS_ERROR, "b": Status.WRONG_ANSWER}


@pytest.fixture
def results(tmp_path):
    """Writes a file from a string for each task: 1 passed, 0 failed, h a harness error, b passed base only."""

    def row(task, mark, plus, tests, settings):
        base = Status.PASSED if mark == "b" else STATUSES[mark]
        suites = {"base_status": base, "plus_status": STATUSES[mark]} if plus else {}
        verdict = Verdict(status=STATUSES[mark], result="", sealed=True, cpu_seconds=0, **suites)
        about = {"problem_fingerprint": f"{task}{tests}", "scored_with": SETTINGS | settings}
        return {"task_id": f"t{task}", **verdict_to_fields(verdict), **about}

    def write(name, tasks, plus=False, tests="a", **settings):
        rows = [row(task, mark, plus, tests, settings) for task, marks in enumerate(tasks) for mark in marks]
        return write_rows(tmp_path / name, rows)

    return write


def run(*arguments):
    return CliRunner().invoke(app, ["compare", *map(str, arguments)])


def test_scored_samples_are_compared_by_their_own_names(sandbox, problem_file, tmp_path):
    for name, task, body, timeout in [("a", "inc", "x + 1", 3), ("b", "INC", "x", 2)]:
        samples = write_rows(tmp_path / name, [{"task_id": task, "completion": f"    return {body}"}])
        Evaluator(problem_file(), timeout=timeout, sandbox=sandbox).evaluate(
            samples, output=f"{samples}_results.jsonl"
        )
    done = codeeval("compare", "a", "b", "--max-drop", "5%", cwd=tmp_path)
    assert done.returncode == 1
    assert "Broke 1: inc" in done.stdout
    assert "timeout is 3.0 in the baseline and 2.0 in the candidate" in done.stdout
    assert "pass@1 fell from 1.0000 to 0.0000, by more than 0.05" in done.stderr


def test_scoring_a_results_file_again_replaces_its_settings(sandbox, problem_file, tmp_path):
    evaluator, first, second = Evaluator(problem_file(), sandbox=sandbox), tmp_path / "1", tmp_path / "2"
    evaluator.evaluate([{"task_id": "inc", "completion": "    return x + 1"}], extract="stop", output=first)
    assert next(iter(open_results(first))).code.startswith("def inc")
    rows = []
    score = evaluator.evaluate(first, output=second, on_row=rows.append)
    assert read_rows(second) == rows
    assert second.read_text().count("scored_with") == 1
    names = {"model": "1", "benchmark": "problems"}
    assert open_results(second).settings == {**score.settings, "problems_total": 1, **names}
    assert [row.code for row in open_results(second)] == ["    return x + 1"]


def test_human_evals_files_give_their_published_scores():
    names = ("he-gpt35-0613.results.jsonl", "he-gpt4-0613.results.jsonl")
    (found,) = compare(*(data_file(f"code/samples/{name}") for name in names))
    first = found.differences["pass@1"]
    assert (first.baseline, first.candidate) == pytest.approx((117 / 164, 142 / 164))
    assert (found.verdict, len(found.fixed) - len(found.broke)) == ("better", 25)
    assert sum("does not say how it was scored" in warning for warning in found.warnings) == 2


def test_each_k_is_compared_for_base_and_plus(results):
    old, new = results("a", ["1" * 10] * 12, plus=True), results("b", ["1" + "b" * 9] * 12, plus=True)
    (found,) = compare(old, new)
    assert {name: (each.difference, each.verdict) for name, each in found.differences.items()} == {
        "pass@1": (-0.9, "worse"),
        **dict.fromkeys(["pass@10", "base_pass@1", "base_pass@10"], (0, "within_noise")),
    }
    assert len(found.broke) == 12
    assert "pass@20 is left out" in compare(old, new, k="1,20")[0].warnings[0]
    assert run(old, new, "--max-drop", "pass@10=0").exit_code == 0
    assert "pass@100 could not be compared" in run(old, new, "--max-drop", "pass@100=0").stderr


def test_a_rare_pass_among_more_samples_is_no_fix(results):
    few, many = results("a", ["0"]), results("b", ["1000"])
    assert not compare(few, many)[0].fixed
    assert not compare(many, few)[0].broke
    assert compare(results("c", ["0000"]), many)[0].fixed == (("t0", 0, 0.25),)


def test_a_harness_error_takes_its_task_out_of_both_sides(results):
    (found,) = compare(results("a", ["11"] * 21), results("b", ["11"] * 10 + ["h0"] * 10))
    assert (found.differences["pass@1"].difference, found.broke) == (0, ())
    assert found.left_out == {"harness_error": 10, "only_in_baseline": 1}


@pytest.mark.parametrize(
    ("old", "new", "flags", "code"),
    [
        ("1" * 100, "0" * 6 + "1" * 94, "", 0),
        ("1" * 100, "0" * 6 + "1" * 94, "--fail-on-regression", 1),
        ("1" * 100, "0" * 5 + "1" * 95, "--fail-on-regression", 0),
        ("0" * 100, "1" * 100, "--fail-on-regression --max-drop 0", 0),
        ("1" * 100, "0" * 5 + "1" * 95, "--max-drop 0.05", 0),
        ("1" * 100, "0" * 5 + "1" * 95, "--max-drop 4.9% --fail-on-regression", 1),
        ("1" * 100, "1" * 20, "--fail-on-regression", 1),
        ("1" * 20, "1" * 100, "--max-drop 0.1", 1),
        ("1" * 100, "1" * 20 + "h" * 80, "--max-drop 0.1", 1),
        ("1" * 100, "1" * 20, "--fail-on-regression --min-coverage 20%", 0),
        ("11111", "00000", "--fail-on-regression", 1),
        ("11111", "11111", "--max-drop 0", 0),
        *(("1", "1", flags, 2) for flags in ["--max-drop 5", "--max-drop nan", "--max-drop x=0", "--k 2"]),
        ("1", "h", "--fail-on-regression", 2),
    ],
)
def test_the_gate(results, old, new, flags, code):
    done = run(results("a", old), results("b", new), "--json", *flags.split())
    assert done.exit_code == code
    if code < 2:
        printed = json.loads(done.stdout)
        assert printed["gate_passed"] == (code == 0 if flags else None)
        assert bool(printed["comparisons"][0]["gate_failures"]) == bool(code)


def test_only_settings_that_matter_draw_a_warning(results):
    old = results("a", "10")
    assert compare(old, results("b", "10", problems="moved"))[0].warnings == ()
    other = results("c", "10", problems_sha256="bb", limits={"cpu_seconds": 1})
    (limit,) = compare(old, other)[0].warnings
    assert "limits.cpu_seconds is 3 in the baseline and 1" in limit
    joined = write_rows(old.with_name("joined"), read_rows(old) + read_rows(other))
    assert "not all scored with the same" in compare(old, joined)[0].warnings[0]


def test_a_set_may_grow_under_a_gate_but_a_shared_problem_may_not_change(sandbox, tmp_path):
    stricter = {**INC, "test": INC["test"] + "    assert candidate(2) == 3\n"}
    for name, problems in {"old": [INC], "grown": [INC, {**INC, "task_id": "b"}], "new": [stricter]}.items():
        evaluator = Evaluator(write_rows(tmp_path / f"{name}.jsonl", problems), sandbox=sandbox)
        evaluator.evaluate([{"task_id": "inc", "completion": "    return 2"}], output=tmp_path / name)
    assert run(tmp_path / "old", tmp_path / "grown", "--max-drop", "0").exit_code == 0
    look = run(tmp_path / "old", tmp_path / "new", "--json")
    assert (look.exit_code, json.loads(look.stdout)["comparisons"][0]["changed_problems"]) == (0, ["inc"])
    assert "1 of the 1 problems have other tests" in look.stderr


@pytest.mark.parametrize("gate", ["--fail-on-regression", "--max-drop 5%", "--min-coverage 0"])
def test_no_gate_judges_scores_on_other_tests(results, gate):
    old, new = results("a", "0" * 8), results("b", "1" * 8, tests="b")
    assert "better in pass@1, but on other problems" in run(old, new).stdout
    done = run(old, new, "--json", *gate.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert "reference differ for t0, t1" in done.stderr


def test_human_evals_results_are_not_on_evalplus_suites(results, tmp_path):
    theirs = write_rows(tmp_path / "theirs", [{"task_id": "t0", "passed": True}])
    assert compare(theirs, results("a", "1"))[0].changed_problems == ()
    assert compare(theirs, results("b", "1", plus=True))[0].changed_problems == ("t0",)


@pytest.mark.parametrize(("new", "is_explained"), [("10", True), ("01", True), ("11", False)])
def test_the_interval_of_equal_scores_is_explained(results, new, is_explained):
    printed = run(results("a", "10"), results("b", new)).stdout
    assert ("Equal scores still have an interval" in printed) == is_explained


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"results_format": 2}, "line 2: has results format 2.*upgrade"),
        ({"status": "fine"}, "line 2: has a damaged verdict"),
        ({"passed": False}, "line 2: 'passed' and 'status' disagree"),
        ({"scored_with": 3}, "line 2: 'scored_with' must be an object"),
    ],
)
def test_a_bad_row_is_named(results, damage, message):
    path = results("a", "11")
    first, second = read_rows(path)
    with pytest.raises(InputError, match=message):
        list(open_results(write_rows(path, [first, second | damage])))


def test_samples_need_results_that_are_newer(results, tmp_path):
    samples = write_rows(tmp_path / "s.jsonl", [{"task_id": "t0", "completion": ""}])
    with pytest.raises(InputError, match=r"holds no results.*codeeval evaluate"):
        open_results(samples)
    beside = shutil.copy(results("a", "1"), tmp_path / "s.jsonl_results.jsonl")
    assert open_results(samples).path == beside
    os.utime(beside, (0, 0))
    with pytest.raises(InputError, match="changed after it was scored"):
        open_results(samples)


def test_a_file_with_verdicts_is_read_as_it_is(results):
    first, again = results("a", "10"), results("a_results.jsonl", "11")
    (found,) = compare(first, again)
    assert (len(found.fixed), found.warnings) == (1, ())
    assert f"not those in {again}" in compare(first, results("b", "11"))[0].warnings[0]


def test_a_k_that_only_one_side_has_the_samples_for_is_named(results):
    done = run(results("a", ["1" * 10]), results("b", ["1"]), "--json")
    assert "pass@10 is left out" in done.stderr
    assert "pass@100" not in done.output


def test_a_gate_that_could_never_fail_is_refused(results):
    done = run(results("a", "11"), results("b", "00"), "--max-drop", "1")
    assert (done.exit_code, "write 1% or 0.01" in done.stderr) == (2, True)


def test_evalplus_results_are_named_for_what_they_are(tmp_path):
    theirs = write_rows(tmp_path / "eval_results.json", [{"hash": "", "eval": {"HumanEval/0": []}}])
    with pytest.raises(InputError, match="is EvalPlus's results file"):
        compare(theirs, theirs)


def test_a_page_is_not_taken_for_samples_to_score(tmp_path):
    with pytest.raises(InputError, match="is a page; name the results file"):
        open_results(write_rows(tmp_path / "a.html", []))


def test_samples_in_a_sheet_name_their_results(results, tmp_path):
    sheet = tmp_path / "a.csv"
    sheet.write_text("task_id,completion\nt0,pass\n")
    scored = results("a.csv_results.jsonl", "1")
    assert open_results(sheet).path == scored
