import csv
import json

import pytest

from dialeval._tools.reviews import parse_override
from tests.dialeval.commanding import invoke, invoke_json
from tests.dialeval.workbench import case, numbered

CASES = [*numbered(3), case("open", "他是谁？", "老王")]


@pytest.fixture
def run(bench):
    bench.score(CASES, [("c1", "1"), ("c2", "9"), ("open", "是王先生")])
    return bench.run_dir


def test_an_override_counts_and_the_original_stays(bench, run):
    results = (run / "results.jsonl").read_bytes()
    said = invoke("review", run, "c2", "--score", "80%", "--note", "=<b>|对", "--reviewer", "李")
    assert "c2: 0.0% -> 80.0% (李" in said
    assert (run / "results.jsonl").read_bytes() == results
    assert "80.0% (was 0.0%)" in bench.report
    assert "before review is 50.0%" in bench.report
    assert "<b>" not in bench.report
    with bench.output.with_suffix(".csv").open(encoding="utf-8-sig") as stream:
        row = list(csv.DictReader(stream))[1]
    assert (row["score"], row["original_score"], row["review_note"]) == ("0.8", "0.0", "'=<b>|对")
    summary = invoke_json("report", run)
    assert (summary["overall"], summary["reviews"]["overall_before_review"]) == (0.9, 0.5)
    assert summary["reviews"]["applied"][0]["original_score"] == 0


def test_a_mark_changes_no_score_and_undo_only_appends(bench, run):
    assert invoke_json("review", run, "open", "--rubric-needs-fixing")["overall"] == 0.5
    assert "Rubric needs fixing" in bench.report
    invoke("review", run, "open", "--score", 1)
    invoke("review", run, "open", "--score", 0)
    (result,) = invoke_json("review", run)["results"]
    assert (result["score"], result["status"], result["review"]["original_status"]) == (
        0,
        "scored",
        "unscored",
    )
    assert result["review"]["rubric_needs_fixing"]
    log = (run / "reviews.jsonl").read_text()
    assert invoke_json("review", run, "open", "--undo")["overall"] == 0.5
    assert (run / "reviews.jsonl").read_text().startswith(log)
    assert "No reviews" in invoke("review", run)
    assert "Rubric needs fixing" not in bench.report


def test_a_review_is_not_applied_to_another_reply(bench):
    bot = bench.bot("def reply(messages): return open('answer.txt').read()")
    bench.write("answer.txt", "7")
    bench.run(numbered(1), bot)
    invoke("review", bench.run_dir, "c1", "--score", 1)
    for answer, overall in (("7", 1), ("8", 0)):
        bench.write("answer.txt", answer)
        for name in ("replies.jsonl", "results.jsonl"):
            (bench.run_dir / name).write_text("")
        bench.resume()
        assert bench.summary.overall.score == overall
        assert ("since the reply has changed: c1" in bench.report) == (not overall)
    assert invoke_json("review", bench.run_dir)["stale"] == [{"case_id": "c1", "repeat": 0}]


def test_repeats_with_different_replies_are_overridden_one_by_one(bench):
    bench.score(numbered(2), [("c1", "5"), ("c1", "6"), ("c2", "5"), ("c2", "5")])
    assert "--repeat" in invoke("review", bench.run_dir, "c1", "--score", 1, code=2)
    assert invoke_json("review", bench.run_dir, "c1", "--score", 1, "--repeat", 1)["overall"] == 0.25
    assert invoke_json("review", bench.run_dir, "c2", "--score", 1)["overall"] == 0.75


def test_a_later_run_keeps_its_report(bench, run):
    bench.score(CASES, [("c1", "1")])
    later = bench.report
    assert invoke_json("review", run, "c2", "--score", 1)["report"] == str(run / "report.md")
    assert bench.report == later


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["opem", "--score", 1], "did you mean 'open'"),
        (["c1", "--score", 4], "from 0 (wrong) to 1"),
        (["c1", "--score", "nan"], "from 0 (wrong) to 1"),
        (["c3", "--score", 1], "nothing to review"),
        (["c1", "--undo"], "no review"),
        (["c1", "--undo", "--score", 1], "no new one"),
        (["c1", "--note", "x"], "--note needs"),
        (["c1", "--score", 1, "--repeat", 1], "from 0 to 0"),
        (["--score", 1], "name the case"),
    ],
)
def test_bad_usage_records_nothing(run, arguments, message):
    assert message in invoke("review", run, *arguments, code=2)
    assert not (run / "reviews.jsonl").exists()


@pytest.mark.parametrize(("change", "message"), [({"format": 2}, "format 2"), ({"score": 7}, "'score'")])
def test_a_log_that_cannot_be_trusted_is_an_error(run, change, message):
    invoke("review", run, "c1", "--score", 0)
    log = run / "reviews.jsonl"
    log.write_text(json.dumps(json.loads(log.read_text()) | change))
    said = invoke("report", run, code=2)
    assert "reviews.jsonl, line 1" in said
    assert message in said


def test_a_mark_out_of_five_means_what_it_does_on_a_sheet():
    assert [parse_override(typed) for typed in ("1/5", "4/5", "1", "80%")] == [0, 0.75, 1, 0.8]
