"""Nothing of the user's is replaced, dropped or taken for something else."""

import os

import pytest

import dialeval
from dialeval._cases.files import read_cases, write_cases
from dialeval._reports.gate import Gate
from dialeval._scorers.checks import CHECKS
from evalbase.files.tables import write_table
from tests.dialeval.commanding import invoke, invoke_json
from tests.dialeval.upkeep.runs import add_run
from tests.dialeval.workbench import case, numbered


@pytest.fixture
def cases(bench):
    return read_cases(bench.jsonl("cases.jsonl", numbered(4)), CHECKS)


@pytest.mark.parametrize("name", ["mine.csv", "mine.md", "mine.html"])
def test_a_report_replaces_only_a_report(bench, cases, name):
    write_table(bench.folder / name, numbered(2))
    before = (bench.folder / name).read_bytes()
    assert name in invoke("run", "--cases", "cases.jsonl", "--output", "mine.md", code=2)
    assert (bench.folder / name).read_bytes() == before
    assert not (bench.folder / "runs").exists()


def test_a_column_added_to_the_csv_survives_a_review_and_a_second_report(bench):
    bench.score(numbered(1), [("c1", "1")])
    for language in ("zh", "en"):
        invoke("report", "r.md", "--output", "r.md", "--language", language)
    sheet = bench.folder / "r.csv"
    sheet.write_bytes(annotated := sheet.read_bytes().replace(b"\r\n", b",my_notes\r\n"))
    assert invoke_json("review", "r.html", "c1", "--score", 0)["report"] == str(bench.run_dir / "report.md")
    invoke("report", "r.md", "--output", "r.md", code=2)
    assert sheet.read_bytes() == annotated


def test_several_case_files_are_joined_or_refused(bench, cases):
    bench.jsonl("more.jsonl", [case()])
    both = ("--cases", "cases.jsonl", "--cases", "more.jsonl")
    found = invoke_json("run", *both)
    assert found["scored"] + found["unscored"] == 5
    assert "case id 'c'" in invoke("run", *both, "--cases", "more.jsonl", code=2)
    for command in ("check", "retire"):
        assert "takes one file" in invoke(command, *both, code=2)


def test_latest_goes_by_the_start_of_a_run_and_not_by_its_files_dates(bench, cases):
    old, new = (add_run(bench.folder / "reports/runs", "x", cases) for _ in range(2))
    os.utime(new.path / "run.json", (0, 0))
    assert dialeval.report("latest", output="elsewhere/r.md").run_dir == new.path != old.path


def test_the_right_answer_in_a_file_of_replies_is_not_scored_as_the_reply(bench, cases):
    flags = ("score", "replies.jsonl", "--cases", "cases.jsonl")
    bench.jsonl("replies.jsonl", [{"case_id": "c1", "answer": "1", "output": "7"}])
    assert invoke_json(*flags)["overall"] == 0
    bench.jsonl("replies.jsonl", [{"case_id": "c1", "answer": "1", "model_answer": "7"}])
    assert "has both 'answer' and 'model_answer'" in invoke(*flags, code=2)
    bench.jsonl("replies.jsonl", [{"case_id": "c1", "answer": "1", "reference_answer": "1"}])
    assert invoke_json(*flags)["overall"] == 1


def test_of_two_floors_the_higher_holds():
    assert Gate.parse(["90%", "Overall=0.2"], "50%") == Gate({"overall": 0.9}, 0.5)


def test_a_run_that_an_outage_cut_short_takes_no_score_from_the_history(bench, cases):
    runs = bench.folder / "reports/runs"
    for _ in range(3):
        add_run(runs, "x", cases, {"c1": 0})
    down = add_run(runs, "x", cases, dict.fromkeys(("c1", "c2", "c3", "c4")))
    assert invoke_json("analyze")["systems"]["x"]["overall"] == 0.75
    (down.path / "replies.jsonl").write_bytes(b"")
    assert len(invoke_json("retire", "--no-refill")["retire"]) == 3


def test_retiring_leaves_a_spreadsheet_alone_and_an_array_an_array(bench, cases):
    for _ in range(3):
        add_run(bench.folder / "reports/runs", "x", cases, {"c1": 0})
    for name in ("set.xlsx", "set.json"):
        write_cases(bench.folder / name, cases)
    assert "takes no spreadsheet" in invoke("retire", "--no-refill", "--cases", "set.xlsx")
    assert "is a spreadsheet" in invoke("retire", "--cases", "set.xlsx", "--apply", code=2)
    invoke("retire", "--no-refill", "--cases", "set.json", "--apply")
    assert read_cases("set.json", CHECKS) == cases[:1]
    assert (bench.folder / "set.json").read_bytes().startswith(b"[")


def test_drafts_are_named_by_check_and_by_a_run(bench):
    bench.prepare(
        [case(reference="", metadata={"draft": {}}), case("done", "几个？", metadata={"draft": {}})]
    )
    assert invoke_json("check", "cases.jsonl")["drafts"] == ["c"]
    assert "Unreviewed drafts: 1" in invoke("run", "--cases", "cases.jsonl")
