"""BigCodeBench's format, variants and files, and the tasks whose reference fails here."""

import json
import re

import pytest

from codeeval import Evaluator, InputError, compare, evaluate, report
from codeeval._grading import unit
from codeeval._scoring.journal import VerdictJournal
from sandbox.sandbox import run_job
from tests.codeeval.bigcodebench_tasks import BODY, TASK, TESTS, WHOLE, task
from tests.outside import data_file
from tests.running import codeeval, read_rows, write_rows

MIXED = [
    task(0),
    task(1),
    task(2, test=f"import not_installed_here\n{TESTS}"),
    task(3, canonical_solution="    open('/no/such/file')\n"),
]
ANSWERS = [BODY, "    return 0\n", BODY, "    return 0\n"]


@pytest.fixture(autouse=True)
def no_built_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def one_task(tmp_path):
    return write_rows(tmp_path / "one.jsonl", [TASK])


@pytest.fixture
def mixed(tmp_path):
    """One right sample and one wrong, and then the same on two tasks that cannot run."""
    rows = [{"task_id": row["task_id"], "completion": text} for row, text in zip(MIXED, ANSWERS, strict=True)]
    return write_rows(tmp_path / "m--bigcodebench-x.jsonl", rows), write_rows(tmp_path / "p.jsonl", MIXED)


@pytest.mark.parametrize(
    ("variant", "sample", "extract", "passed"),
    [
        (None, {"completion": BODY}, "none", True),
        (None, {"solution": WHOLE}, "none", True),
        (None, {"solution": WHOLE, "completion": "    return 0\n"}, "none", True),
        (None, {"solution": ""}, "none", False),
        (None, {"completion": f"{BODY}\nprint(task_func(None))\n"}, "stop", True),
        (None, {"solution": f"Sure:\n```python\n{WHOLE}\nprint(task_func(None))\n```\nDone."}, "chat", True),
        ("instruct", {"completion": WHOLE}, "none", True),
        ("Instruct", {"completion": f"Sure:\n```python\n{WHOLE}```"}, "chat", True),
        ("instruct", {"completion": f"Sure:\n```python\n{WHOLE}```"}, "none", False),
        ("complete-uncalibrated", {"completion": BODY}, "none", True),
        ("complete-uncalibrated", {"solution": WHOLE}, "none", False),
        ("instruct-uncalibrated", {"completion": WHOLE}, "none", False),
        ("instruct-uncalibrated", {"completion": f"import math\nSCALE = 2\n{WHOLE}"}, "none", True),
    ],
)
def test_how_a_sample_joins_its_task(one_task, sandbox, variant, sample, extract, passed):
    rows = [{"task_id": TASK["task_id"], **sample}]
    score = evaluate(rows, problems=one_task, variant=variant, extract=extract, sandbox=sandbox, k=1)
    assert score.pass_at_k[1].value == passed
    assert score.settings["variant"] == (variant or "complete").lower()


def test_a_variant_that_the_set_lacks_is_refused(one_task, sandbox):
    with pytest.raises(InputError, match=r"--variant must be one of complete, instruct.*not 'hard'"):
        Evaluator(one_task, variant="hard", sandbox=sandbox)
    done = codeeval("verify", "--variant", "instruct")
    assert done.returncode == 2
    assert "HumanEval format has no variants" in done.stderr


def test_the_variant_decides_what_the_model_is_asked(one_task, tmp_path):
    (tmp_path / "echo.py").write_text("def ask(prompt):\n    return prompt\n")
    for variant in ("complete", "instruct"):
        flags = ["--problems", one_task, "--variant", variant, "--function", "echo:ask"]
        done = codeeval("generate", f"{variant}.jsonl", *flags, cwd=tmp_path)
        assert f"--variant {variant}" in done.stdout, done.stderr
        assert read_rows(tmp_path / f"{variant}.jsonl")[0]["completion"] == TASK[f"{variant}_prompt"]


def test_the_score_is_given_over_all_tasks_and_over_the_runnable_ones(mixed):
    done = codeeval("evaluate", mixed[0], "--problems", mixed[1], "--variant", "instruct")
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"^pass@1 +0.2500.*\nrunnable_pass@1 +0.5000", done.stdout, re.MULTILINE)
    assert re.search(r"not_installed_here.*BigCodeBench/2", done.stdout)
    assert re.search(r"FileNotFoundError.*BigCodeBench/3", done.stdout)
    assert "this machine's fault, not the model's" in done.stdout
    assert "`codeeval setup bigcodebench`" in done.stdout
    page = report(mixed[0]).read_text(encoding="utf-8")
    assert "pass@1 25.0%" in page
    assert "Over the 2 runnable tasks: pass@1 50.0%" in page
    assert "Start with:" in page


def test_tests_that_prove_nothing_stay_in_the_official_figure_and_are_named(tmp_path, sandbox):
    idle = task(7, test="import unittest\nclass TestCases(unittest.TestCase):\n    def test_it(self): pass\n")
    rows = [{"task_id": idle["task_id"], "solution": ""}]
    score = evaluate(rows, problems=write_rows(tmp_path / "p.jsonl", [idle]), sandbox=sandbox, k=1)
    assert (score.pass_at_k[1].value, score.broken_problems) == (1, {})
    assert any("does nothing passes the tests of BigCodeBench/7" in note for note in score.warnings)


def test_a_resumed_run_still_knows_which_tasks_cannot_run(mixed, sandbox, tmp_path, monkeypatch):
    close = VerdictJournal.close
    monkeypatch.setattr(VerdictJournal, "close", lambda self, keep: close(self, keep=True))
    scores = [
        evaluate(mixed[0], problems=mixed[1], sandbox=sandbox, output=tmp_path / "r.jsonl", resume=resume)
        for resume in (False, True)
    ]
    assert list(scores[1].unrunnable_problems) == ["BigCodeBench/2", "BigCodeBench/3"]
    assert scores[1].runnable_pass_at_k == scores[0].runnable_pass_at_k


def test_where_no_task_can_run_there_is_no_score(mixed, tmp_path):
    write_rows(mixed[0], read_rows(mixed[0])[2:])
    (tmp_path / "m_pass_at_k.json").write_text("{}")
    done = codeeval(
        "evaluate", mixed[0], "--problems", mixed[1], "--json", "-o", tmp_path / "m_eval_results.json"
    )
    assert done.returncode == 3
    assert "pass@1" not in json.loads(done.stdout)
    assert not (tmp_path / "m_pass_at_k.json").exists()


def test_a_run_writes_the_peers_two_files_and_reads_them_back_whole(mixed, sandbox, tmp_path):
    theirs, ours = tmp_path / "m_eval_results.json", tmp_path / "ours.jsonl"
    for output in (theirs, theirs, ours):
        evaluate(mixed[0], problems=mixed[1], sandbox=sandbox, output=output)
    results = json.loads(theirs.read_text())
    [right], [wrong], [unrunnable], _ = results["eval"].values()
    assert list(results) == ["date", "eval"]
    assert right["solution"] == f"{TASK['code_prompt']}\n    pass\n{TASK['complete_prompt']}{BODY}"
    assert (right["status"], right["details"]) == ("pass", {})
    assert (wrong["status"], list(wrong["details"])) == ("fail", ["test_scales"])
    assert "not_installed_here" in unrunnable["details"]["ALL"]
    assert json.loads((tmp_path / "m_pass_at_k.json").read_text()) == {
        "pass@1": 0.25,
        "model": "m",
        "split": "complete",
        "subset": None,
        "calibrated": True,
        "gt_pass_rate": 0.5,
        "failed_tasks": ["BigCodeBench/2", "BigCodeBench/3"],
    }
    [comparison] = compare(theirs, ours)
    assert comparison.left_out == {"unrunnable": 2}
    assert (comparison.differences["pass@1"].baseline, comparison.differences["pass@1"].coverage) == (0.5, 1)
    assert "Over the 2 runnable tasks" in report(theirs).read_text(encoding="utf-8")


def test_the_peers_own_results_give_its_published_score(tmp_path):
    full, hard = (
        data_file(f"code/samples/bigcodebench-{subset}qwen25coder-1.5b.eval_results.json.gz")
        for subset in ("", "hard-")
    )
    page = report(full, output=tmp_path / "r.html").read_text(encoding="utf-8")
    assert "pass@1 34.8%" in page
    assert "Samples scored by another tool: 1,140" in page
    [comparison] = compare(full, hard)
    assert comparison.differences["pass@1"].candidate == pytest.approx(14 / 148)
    assert comparison.left_out == {"only_in_baseline": 992}


@pytest.mark.parametrize(
    ("second", "complaint"),
    [
        ([{"status": "ok"}], "status of 'b' must be pass, fail or timeout"),
        ("pass", "results of 'b' must be a list"),
    ],
)
def test_a_damaged_results_file_is_refused(tmp_path, second, complaint):
    path = tmp_path / "x_eval_results.json"
    path.write_text(json.dumps({"eval": {"a": [{"status": "pass"}], "b": second}}, indent=2))
    with pytest.raises(InputError, match=f"x_eval_results.json, line 1: the {complaint}"):
        compare(path, path)


def test_a_second_run_repeats_only_the_samples_and_the_references_that_failed(
    mixed, sandbox, monkeypatch, tmp_path
):
    (samples, problems), jobs = mixed, []
    monkeypatch.setattr(unit, "run_job", lambda *given: jobs.append(given) or run_job(*given))

    def scored():
        jobs.clear()
        score = evaluate(samples, problems=problems, sandbox=sandbox, k=1, output=tmp_path / "out.jsonl")
        rows = [{**row, "cpu_seconds": 0} for row in read_rows(tmp_path / "out.jsonl")]
        return len(jobs), (score.pass_at_k, score.unrunnable_problems, rows)

    cold_jobs, cold = scored()
    assert scored() == (cold_jobs - 4, cold)
    for path in (tmp_path / "cache/codeeval/vetted").iterdir():
        path.write_bytes(path.read_bytes().replace(b"passed", b"failed"))
    assert scored() == (cold_jobs, cold)
