"""A run, its sheet, its calibration and the runs that use it."""

import csv
import json
import shutil
from collections import Counter
from random import Random

import pytest
import yaml

import dialeval
from dialeval._cases.case import Case
from dialeval._scorers.result import Verdict
from dialeval._tools.calibration.sampling import Item, draw
from evalbase.files.tables import read_rows, write_table
from tests.dialeval.commanding import invoke, invoke_json
from tests.dialeval.workbench import Workbench, case, numbered

# A reply spells out its marks. People go by the first, and the judge's other two are noise.
JUDGE = """
import json, re

def reply(messages):
    marks = map(int, re.search(r"marks (\\d) (\\d) (\\d)", messages[-1]["content"]).groups())
    return json.dumps({"reason": "secret reason", **dict(zip(["sufficiency", "reference", "fidelity"], marks))})
"""


@pytest.fixture(scope="module")
def judged_run(tmp_path_factory):
    bench, rng = Workbench(tmp_path_factory.mktemp("judged")), Random(0)
    cases = [case(f"a{n}", f"他是谁{n}", "老王", "ambiguity", level=n % 3 + 1) for n in range(60)]
    replies = [(own["case_id"], "=老王 marks " + " ".join(rng.choices("12345", k=3))) for own in cases]
    replies += [(f"c{n}", "999" if n % 2 else str(n)) for n in range(1, 9)]
    bench.score([*cases, *numbered(8)], replies, judge=bench.bot(JUDGE, "judge"), language="zh")
    return bench


@pytest.fixture
def bench(bench, judged_run):
    shutil.copytree(judged_run.folder, bench.folder, dirs_exist_ok=True)
    return bench


def filled(bench):
    invoke("calibrate", bench.run_dir, "--output", "blank.csv", "--share", "100%", "--language", "en")
    rows = [dict(record.fields) for record in read_rows("blank.csv")]
    for row in rows:
        words = row["reply"].split()
        row["human_score"] = int(words[2]) if "marks" in words else 1 if row["reply"] == "999" else 5
    write_table(bench.folder / "filled.csv", rows)
    return rows


def figures(*arguments):
    found = invoke_json("calibrate", *arguments)
    return found["dimensions"], found["rule_audit"]


def rescore(bench, **changes):
    bench.config.write_text(yaml.safe_dump(yaml.safe_load(bench.config.read_text()) | changes))
    return invoke_json("score", "latest", "--output", bench.output, "--language", "en")


def test_the_sheet_is_blind_and_is_never_overwritten(bench):
    drawn = invoke_json("calibrate", bench.run_dir)
    assert (drawn["judged"], drawn["ruled"]) == ({"ambiguity": 20}, {"knowledge_density": 4})
    path = bench.run_dir / "calibration-sheet.csv"
    text = path.read_text("utf-8")
    assert text.startswith("\ufeff条目,维度,对话,参考答案,评分标准,回复,人工评分,备注,填写说明\n")
    assert ("'=老王" in text, "完全正确" in text, "secret reason" in text) == (True, True, False)
    assert "no scores yet" in invoke("calibrate", path, code=2)
    assert "may hold people's scores" in invoke("calibrate", bench.run_dir, code=2)
    assert path.read_text("utf-8") == text


def test_ids_and_order_are_the_same_whatever_the_judge_said(bench):
    invoke("calibrate", bench.run_dir, "--output", "one.csv", "--share", 1)
    rescore(bench, judge=bench.bot("def reply(messages): return '{\"score\": 3}'", "other"))
    invoke("calibrate", bench.run_dir, "--output", "other.csv", "--share", 1, "--language", "zh")
    assert (bench.folder / "one.csv").read_bytes() == (bench.folder / "other.csv").read_bytes()
    filled(bench)
    assert "scored it differently" in invoke("calibrate", "filled.csv", code=2)


def test_a_tenth_is_drawn_from_each_level_and_score():
    cases = {level: Case(dimension="context", prompt="?", level=level) for level in (1, 2, 3)}
    items = [Item(f"{n:03}", cases[n % 3 + 1], 0, (), [Verdict()], n % 5 / 4) for n in range(450)]
    samples = [draw(items, 0.1, seed) for seed in range(3)]
    for drawn in samples:
        assert list(Counter((item.case.level, item.score) for item in drawn).values()) == [3] * 15
    assert samples[0] == draw(items, 0.1, 0) != samples[1]


def test_a_sheet_reads_the_same_however_excel_saved_it(bench):
    rows = filled(bench)
    clean = figures(bench.run_dir, "filled.csv")
    assert clean[1] == {"rows": 8, "agreement": 1, "kappa": 1, "disagreements": []}
    rng, forms = Random(0), ["{}.0", " {} ", "{},0", "{}分", "{}/5"]
    rng.shuffle(rows)
    for row in rows:
        row["human_score"] = rng.choice([*forms, chr(0xFF10 + row["human_score"])]).format(row["human_score"])
        row["序号"] = 7
    with (bench.folder / "saved.csv").open("w", encoding="gb18030", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0])[::-1], delimiter=";")
        writer.writeheader()
        writer.writerows([*rows, {}])
    write_table(bench.folder / "saved.xlsx", rows)
    assert figures("saved.csv") == figures("saved.xlsx", bench.run_dir) == clean


def test_a_chinese_sheet_reads_as_the_english_one(bench):
    marks = {row["item"]: row["human_score"] for row in filled(bench)}
    assert "人工评分" in invoke("calibrate", bench.run_dir, "--output", "blank.xlsx", "--share", 1)
    rows = [{**row.fields, "人工评分": marks[row.fields["条目"]]} for row in read_rows("blank.xlsx")]
    write_table(bench.folder / "chinese.xlsx", rows)
    write_table(bench.folder / "stacked.csv", [{**row, "评分人": name} for name in "甲乙" for row in rows])
    assert figures("chinese.xlsx") == figures("filled.csv")
    assert figures("stacked.csv") == figures("chinese.xlsx", "filled.csv")


def test_several_raters_blanks_and_a_disputed_rule(bench):
    rows = filled(bench)
    judged = next(row for row in rows if "marks" in row["reply"])
    judged["human_score"] = None
    next(row for row in rows if row["reply"] == "2")["human_score"] = 1
    for name in ("one.csv", "two.xlsx"):
        write_table(bench.folder / name, rows)
    write_table(bench.folder / "stacked.csv", [{**row, "rater": name} for name in "甲乙" for row in rows])
    write_table(bench.folder / "tally.csv", [*rows, {"item": "平均", "human_score": 3.2}])
    assert figures("tally.csv") == figures("one.csv")
    write_table(bench.folder / "wide.csv", [{**row, "human_score_2": row["human_score"]} for row in rows])
    dimensions, audit = both = figures("one.csv", "two.xlsx")
    assert both == figures("stacked.csv") == figures("wide.csv")
    assert (dimensions["ambiguity"]["rows"], dimensions["ambiguity"]["rater_spearman"]) == (59, 1)
    assert audit["disagreements"] == [{"case_id": "c2", "repeat": 0, "rule": 1, "human": 0}]
    assert "1 of the rows had no score" in invoke("calibrate", "one.csv")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"human_score": 45}, "'45'; give a score from 1 to 5"),
        ({"human_score": 0}, "'0'; give a score from 1 to 5"),
        ({"human_score": "好"}, "'好'"),
        ({"item": "item-0000000000"}, "no scored reply"),
        ({"human_score": 2.5}, "another score in an earlier row"),
    ],
)
def test_a_bad_row_is_named(bench, change, message):
    rows = filled(bench)
    write_table(bench.folder / "bad.csv", [rows[0], rows[0] | change])
    said = invoke("calibrate", bench.run_dir, "bad.csv", code=2)
    assert "bad.csv, line 3" in said
    assert message in said


def test_a_later_run_uses_the_refit_and_keeps_the_raw_scores(bench):
    assert "裁判未经校准" in bench.report
    before = {row["case_id"]: row["score"] for row in bench.rows()}
    filled(bench)
    found = invoke_json("calibrate", "filled.csv", "--output", "calibration.json")["dimensions"]["ambiguity"]
    assert found["spearman"] < 0.7 < found["refit"]["held_out"]["spearman"]
    assert found["refit"]["adjustment"]["weights"]["sufficiency"] > 0.9

    summary = rescore(bench, calibration="calibration.json")
    assert summary["calibration"]["calibrated"] is True
    assert "The judge is calibrated" in bench.report
    for row in bench.rows():
        if row["channel"] == "judge":
            assert row["score"] == pytest.approx((row["sub_scores"]["sufficiency"] - 1) / 4, abs=0.05)
            assert row["raw_score"] == before[row["case_id"]]
        else:
            assert (row["score"], "raw_score" in row) == (before[row["case_id"]], False)
    # Calibrating a calibrated run starts from the raw scores again.
    assert figures(bench.run_dir, "filled.csv")[0]["ambiguity"] == found
    assert figures("filled.csv")[0]["ambiguity"] == found

    stored = json.loads((bench.folder / "calibration.json").read_text())
    stored["dimensions"]["ambiguity"]["adjustment"]["mapping"] = [0, 0.5]
    bench.write("calibration.json", json.dumps(stored))
    with pytest.raises(dialeval.InputError, match="calibration changed"):
        bench.resume()


@pytest.mark.parametrize("gap", ["other_judge", "other_rubric"])
def test_a_calibration_of_something_else_is_said_and_not_applied(bench, gap):
    filled(bench)
    invoke("calibrate", "filled.csv", "--output", "calibration.json")
    if gap == "other_judge":
        bench.write("judge.py", JUDGE + "# changed")
    bench.write("rubrics/" + ("instructions.txt" if gap == "other_rubric" else "notes.txt"), "Be strict.")
    summary = rescore(bench, calibration="calibration.json", rubrics="rubrics")
    assert summary["calibration"]["dimensions"] == {"ambiguity": gap}
    assert summary["calibration"]["calibrated"] is False
    assert "is not applied" in " ".join(summary["warnings"])
    assert not any("raw_score" in row for row in bench.rows())


def test_a_table_calibrates_the_judge_that_its_config_names(bench):
    rng = Random(0)
    marks = rng.choices(range(1, 6), k=200)
    rows = [
        {"dimension": "歧义理解", "judge": mark, "human": max(1, mark - rng.randint(0, 4))} for mark in marks
    ]
    invoke("calibrate", bench.jsonl("t.jsonl", rows), "--config", "config.yaml")
    summary = rescore(bench, calibration="calibration.json")
    assert summary["overall"] < summary["calibration"]["raw_overall"]
    assert "The judge is unreliable in Ambiguity" in bench.report


def test_the_raw_score_goes_through_the_blend_and_the_discount(bench):
    turn = {"content": "1加1？", "reference_answer": "2"}
    cases = [case("b", "多少？", "8", "ambiguity", eval_criteria="算式", context=[turn])]
    filled(bench)
    invoke("calibrate", "filled.csv", "--output", "calibration.json")
    judge, replies = bench.bot(JUDGE, "judge"), [("b", ["3", "marks 1 5 5，答案是8"])]
    (raw,) = bench.score(cases, replies, judge=judge)
    (row,) = bench.score(cases, replies, judge=judge, calibration="calibration.json")
    assert row["raw_score"] == raw["score"] == pytest.approx(0.5 * (0.7 + 0.3 * 0.7))
    assert row["score"] == pytest.approx(0.5 * 0.7, abs=0.01)


def test_only_a_calibration_is_replaced_or_used_as_one(bench):
    filled(bench)
    other = bench.write("other.json", '{"mine": 1}')
    assert "is no calibration" in invoke("calibrate", "filled.csv", "--output", other, code=2)
    assert other.read_text() == '{"mine": 1}'
    bench.write("later.json", '{"kind": "calibration", "format": 2}')
    for name, message in [
        ("other.json", "not a calibration"),
        ("later.json", "format 2"),
        ("no.json", "no.json"),
    ]:
        with pytest.raises(dialeval.InputError, match=message):
            dialeval.score(bench.run_dir, bench.config, overrides={"calibration": name})
