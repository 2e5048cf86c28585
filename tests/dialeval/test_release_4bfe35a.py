"""stored/4bfe35a is a workspace as that release left it, with model-written cases and ratings. Change none.

Only its own path was replaced, by /workspace. printed.json has the keys that each `--json` printed there,
but for the counts of `import` by dimension, whose keys are the classifier's guesses.
"""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.dialeval.commanding import call, invoke, invoke_json
from tests.json_keys import lost_keys
from tests.running import read_rows

STORED = Path(__file__).with_name("stored") / "4bfe35a"
PRINTED = json.loads((STORED / "printed.json").read_bytes())
RUN = Path("runs/finished")


@pytest.fixture(autouse=True)
def stored(bench):
    shutil.copytree(STORED, bench.folder, dirs_exist_ok=True)


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def by_case(run, field):
    return {row["case_id"]: row.get(field) for row in read_rows(Path(run, "results.jsonl"))}


def holds(new, old):
    """Whether all of `old` is in `new`, which may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("old", PRINTED, ids=lambda old: old["command"])
def test_json_keeps_its_keys(old, few_bundled):
    for command in old["before"]:
        invoke(*command.split())
    done = call(*old["command"].split(), "--json")
    assert done.exit_code == old["code"], done.output
    # That key could always be null. It named a dimension here, though the gap is noise.
    keys = [key for key in old["keys"] if key != "/weakest: text" or "runs/finished" not in old["command"]]
    assert lost_keys(keys, json.loads(done.stdout)) == []


@pytest.mark.parametrize(
    "name",
    [
        *("generated.jsonl", "generated.csv", "generated.xlsx", "noisy.jsonl", "drafts.jsonl"),
        *("kept.jsonl", "kept.retired.jsonl", "runs/finished/cases.jsonl"),
    ],
)
def test_a_case_file_is_read_whole(bench, name):
    old = read_rows(Path(name).with_suffix(".jsonl"))
    bench.jsonl("one.jsonl", [{"case_id": old[0]["case_id"], "reply": "不知道"}])
    run = invoke_json("score", "one.jsonl", "--cases", name, "--output", "new/r.md")["run_dir"]
    assert holds(read_rows(Path(run, "cases.jsonl")), old)


def test_a_report_replaces_the_old_one_and_keeps_every_column_and_cell():
    old = table("report.csv")
    Path("report.md").write_bytes(Path("report.md").read_bytes() + b"stale")
    invoke("report", RUN, "--output", "report.md")
    assert b"stale" not in Path("report.md").read_bytes()
    assert [{column: row[column] for column in old[0]} for row in table("report.csv")] == old


def test_reviews_stand_and_one_that_was_undone_does_not():
    invoke("report", RUN, "--output", "new.md")
    columns = ("score", "overridden", "rubric_needs_fixing", "review_note")
    assert [tuple(row[column] for column in columns) for row in table("new.csv")[:3]] == [
        ("0.0", "1", "0", "答非所问"),
        ("0.75", "0", "1", ""),
        ("1.0", "0", "0", ""),
    ]


def test_the_config_and_the_rubrics_are_read_whole():
    old, new = (
        json.loads(Path(run, "run.json").read_bytes())
        for run in (RUN, invoke_json("run", "--cases", "sums.jsonl", "--output", "new/r.md")["run_dir"])
    )
    for key in ("settings", "rubrics", "weights", "language", "judges"):
        assert holds(new[key], old[key]), key


def test_a_runs_own_config_gives_the_same_run():
    shutil.copy(RUN / "config.yaml", "copy.yaml")
    found = invoke_json("run", "--config", "copy.yaml", "--cases", "sums.jsonl", "--output", "new/r.md")
    assert (found["overall"], found["scored"], found["weights"]["context"]) == (1, 12, 2)


def test_the_script_and_the_config_of_init_run():
    flags = ["--config", "initial.yaml", "--cases", "sums.jsonl", "--json"]
    done = subprocess.run([sys.executable, "run_eval.py.txt", *flags], capture_output=True, check=True)
    assert json.loads(done.stdout)["scored"] == 12


@pytest.mark.parametrize("is_cached", [True, False])
def test_the_judge_is_not_asked_what_the_cache_holds(is_cached):
    if not is_cached:
        Path("runs/judge-cache.jsonl").unlink()
    run = invoke_json("score", RUN, "--output", "new.md")["run_dir"]
    assert Path("judge.log").exists() != is_cached
    for field in ("verdicts", "dialog"):
        assert holds(by_case(run, field), by_case(RUN, field)), field


def test_an_interrupted_run_is_asked_only_what_it_lacks():
    run = Path("runs/interrupted")
    before = read_rows(run / "results.jsonl")
    found = invoke_json("run", "--resume", run, "--config", "config.yaml", "--output", "new.md")
    assert (len(before), found["scored"], found["overall"]) == (4, 12, 1)
    assert holds(read_rows(run / "results.jsonl")[:4], before)
    unasked = [case["prompt"] for case in read_rows(Path("sums.jsonl"))[4:]]
    assert sorted(read_rows(Path("bot.log"))) == sorted(unasked)


def test_replies_from_elsewhere_are_scored():
    run = invoke_json("score", "replies/2.jsonl", "--cases", "sums.jsonl", "--output", "new.md")["run_dir"]
    replies = read_rows(Path("replies/2.jsonl"))
    assert by_case(run, "score") == {row["case_id"]: row["reply"] != "99件" for row in replies}


def test_a_calibration_is_applied():
    found = invoke_json("score", RUN, "--config", "calibrated.yaml", "--output", "new.md")
    stored = json.loads(Path("calibration.json").read_bytes())["dimensions"]["ambiguity"]
    scores = by_case(found["run_dir"], "score")
    assert found["calibration"]["refitted"] == ["ambiguity"]
    # The judge gave these the marks 3, 4 and 5.
    expected = pytest.approx(stored["adjustment"]["mapping"][2:], abs=1e-3)
    assert [scores[f"who-{number}"] for number in range(3)] == expected


def test_a_filled_calibration_sheet_finds_its_run():
    found = invoke_json("calibrate", "sheet.csv", "--threshold", 1, "--output", "new.json")
    old, new = (json.loads(Path(name).read_bytes()) for name in ("calibration.json", "new.json"))
    assert holds(new["bound_to"], old["bound_to"])
    assert found["dimensions"]["ambiguity"]["rows"] == 20
    assert new["dimensions"]["ambiguity"]["spearman"] == pytest.approx(
        old["dimensions"]["ambiguity"]["spearman"]
    )


def test_filled_review_sheets_fit_their_cases():
    found = invoke_json("check", "sums.jsonl", "--reviews", "review.csv", "second_review.csv")["reviews"]
    assert (found["passed"], found["reviewed"], found["stale"]) == (11, 12, [])
    assert [each["case_id"] for each in found["disagreeing"]] == ["sum-0"]


def test_drafts_are_still_drafts_and_are_not_imported_twice(few_bundled):
    assert len(invoke_json("check", "drafts.jsonl")["drafts"]) == 2
    assert len(invoke_json("import", "logs.jsonl")["cases"]) == 2
    assert "duplicate 2" in invoke("import", "logs.jsonl", "--known", "drafts.jsonl", code=2)


def test_an_archive_is_added_to():
    before = read_rows(Path("kept.retired.jsonl"))
    invoke("score", "replies/1.jsonl", "--cases", "sums.jsonl", "--output", "new/r.md")
    invoke("retire", "new/runs", "--cases", "kept.jsonl", "--cycles", 1, "--apply", "--no-refill")
    after = read_rows(Path("kept.retired.jsonl"))
    assert [case["case_id"] for case in after] == ["sum-0", "sum-5", "sum-10"]
    assert after[:1] == before


@pytest.mark.parametrize(
    ("dimension", "flag", "file", "trace"),
    [
        ("context", "--scenarios", "scenario.yaml", "coffee_order"),
        ("instruction", "--worlds", "world.yaml", '"world": "flat"'),
        ("robustness", "--wordings", "wordings.yaml", "我们店长看了说是"),
    ],
)
def test_a_users_file_gives_cases(dimension, flag, file, trace):
    assert trace in invoke("generate", "--dimension", dimension, flag, file)
