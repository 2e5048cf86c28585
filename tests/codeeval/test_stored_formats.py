"""stored/ holds files that release 0.1.0 wrote. Every later release must read them: add files, and change none."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from codeeval import InputError, Status, compare, evaluate, report
from codeeval._scoring.journal import VerdictJournal
from codeeval._scoring.results import open_results
from tests.codeeval.in_process import codeeval
from tests.running import read_rows, write_rows

STATUSES = [Status.PASSED, Status.PASSED, Status.WRONG_ANSWER, Status.TIMEOUT]


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("stored"), tmp_path / "stored"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("model", None)


def loaded(name):
    return json.loads(Path(name).read_text())


def fields(value, path=""):
    """The path of everything in it."""
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return {path}.union(*(fields(item, f"{path}/{key}") for key, item in inner))


def resume_generating():
    Path("model.py").write_text("def complete(prompt, seed):\n    return f'    return {seed}'")
    flags = [
        "--function",
        "model:complete",
        "--problems",
        "problems.jsonl",
        "--seed",
        0,
        "--n",
        5,
        "--resume",
    ]
    return codeeval("generate", "samples.jsonl", *flags)


def test_results_are_read_and_reported():
    assert [row.verdict.status for row in open_results("results.jsonl")] == STATUSES
    assert [row.verdict.plus_failures for row in open_results("results_plus.jsonl")] == [(), *[(0,)] * 3]
    assert "50.0%" in report("results.jsonl", problems="problems.jsonl").read_text()
    assert "25.0%" in report("results_plus.jsonl", problems="plus_problems.jsonl").read_text()


@pytest.mark.parametrize(("old", "problems"), [("results", "problems"), ("results_plus", "plus_problems")])
def test_old_results_are_a_baseline_for_new_ones_which_keep_their_fields(sandbox, old, problems):
    samples = read_rows(Path("samples.jsonl"))[:1]
    evaluate(samples, problems=f"{problems}.jsonl", extract="stop", output="new.jsonl", sandbox=sandbox)
    assert fields(read_rows(Path(f"{old}.jsonl"))[0]) <= fields(read_rows(Path("new.jsonl"))[0])
    assert compare(f"{old}.jsonl", "new.jsonl")[0].changed_problems == ()


def test_a_score_keeps_its_fields(sandbox):
    score = evaluate(
        "samples.jsonl", problems="problems.jsonl", k=(1, 2, 10), timeout="auto", sandbox=sandbox
    ).to_dict()
    assert fields(loaded("score.json")) <= fields(score)
    assert (score["score_format"], score["pass@2"]) == (1, loaded("score.json")["pass@2"])


def test_a_comparison_keeps_its_fields():
    printed = json.loads(codeeval("compare", "results.jsonl", "results_plus.jsonl", "--json").stdout)
    assert fields(loaded("comparison.json")) <= fields(printed)
    assert printed["comparisons"][0]["differences"]["pass@1"]["difference"] == -0.25
    assert printed["comparison_format"] == 1


@pytest.mark.parametrize(("version", "kept"), [(1, 4), (2, 0)])
def test_a_journal_is_resumed_unless_it_is_newer(version, kept):
    rows = read_rows(Path("journal.jsonl"))
    write_rows(Path("out.journal"), [{**row, "results_format": version} for row in rows])
    journal = VerdictJournal(Path("out"), resume=True)
    keys = [bytes.fromhex(row["key"]) for row in rows]
    statuses = [journal[key].status for key in keys if key in journal]
    journal.close(keep=False)
    assert statuses == [row["status"] for row in rows[:kept]]


def test_generating_goes_on_from_stored_samples():
    before = read_rows(Path("samples.jsonl"))
    assert resume_generating().returncode == 0
    *old, new = read_rows(Path("samples.jsonl"))
    assert (old, new["completion"]) == (before, "    return 4")
    assert fields(old[0]) <= fields(new)


def test_newer_files_ask_for_an_upgrade():
    settings = Path("samples.jsonl.settings.json")
    settings.write_text(json.dumps({"generation_format": 2}))
    done = resume_generating()
    assert done.returncode == 2
    assert "has generation format 2, and this version reads format 1; upgrade codeeval" in done.stderr
    with pytest.raises(InputError, match=r"line 1: has results format 2.*upgrade codeeval"):
        report(write_rows(Path("newer.jsonl"), [{"results_format": 2}]))
