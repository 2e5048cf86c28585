import pytest

from evalbase.files.tables import write_table
from tests.dialeval.commanding import invoke, invoke_json

MARKS = [1, 2, 3, 4, 5, 5, 4, 2, 1, 3, 5, 2]


def table(bench, name="t.csv", **columns):
    rows = [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    if name.endswith(".jsonl"):
        return bench.jsonl(name, rows)
    write_table(bench.folder / name, rows)
    return bench.folder / name


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx", "t.jsonl"])
@pytest.mark.parametrize(
    ("judge", "human"),
    [("judge_score", "human_score"), ("裁判评分", "人工评分"), ("score", "Human"), ("qwen", "expert_rating")],
)
def test_columns_and_scales_are_guessed(bench, name, judge, human):
    columns = {"id": range(12), judge: [(mark - 1) / 4 for mark in MARKS], human: MARKS}
    found = invoke_json("calibrate", table(bench, name, **columns))
    assert (found["read"]["judge"], found["read"]["human"]) == ([judge], [human])
    assert (found["kappa"], found["dimensions"]["all"]["status"], found["file"]) == (1, "reliable", None)


def test_columns_pair_up_by_what_they_score(bench):
    path = table(bench, judge_tone=MARKS, judge_facts=MARKS[::-1], human_facts=MARKS[::-1], human_tone=MARKS)
    found = invoke_json("calibrate", path)["dimensions"]
    assert {name: own["spearman"] for name, own in found.items()} == {"facts": 1, "tone": 1}


def test_several_judges_and_raters(bench):
    opposite = [6 - mark for mark in MARKS]
    path = table(
        bench, judge_a=MARKS, judge_b=MARKS, judge_c=opposite, human_1=MARKS, human_2=[None, *MARKS[1:]]
    )
    found = invoke_json("calibrate", path)["dimensions"]["all"]
    assert [pair["spearman"] for pair in found["judges"]] == [1, 1, -1]
    assert [pair["spearman"] for pair in found["between_judges"]] == [1, -1, -1]
    assert (found["rows"], found["rater_spearman"]) == (12, 1)
    assert "judge_a with judge_c: Pearson -1.000" in invoke("calibrate", path)


def test_thin_constant_and_blank_data_are_named(bench):
    path = table(bench, dimension=["甲"] * 12 + ["乙"] * 3, judge=[*MARKS, 1, 2, 3], human=[4] * 14 + ["N/A"])
    said = invoke("calibrate", path)
    assert all(words in said for words in ("too few rows for a verdict: 2", "are constant", "is blank: 1"))
    assert "NaN" not in invoke("calibrate", path, "--json")


@pytest.mark.parametrize(
    ("human", "flags", "message"),
    [
        ([*MARKS[:-1], "good"], [], "line 13: 'human' is 'good', not a number"),
        ([*MARKS[:-1], "inf"], [], "line 13: 'human' is 'inf'"),
        (MARKS, ["--human", "humen"], "did you mean 'human'"),
        (MARKS, ["--human", "judge", "--judge", "judge"], "cannot be both"),
        (MARKS, ["--human-scale", "1-3"], "line 5: has the score 4"),
        (MARKS, ["--judge-scale", "5"], "such as 1-5"),
        (MARKS, ["--threshold", "70"], "at most 1"),
        (MARKS, ["--output", "c.json"], "--config"),
        ([None] * 12, ["--human", "human"], "no row with both"),
    ],
)
def test_bad_input(bench, human, flags, message):
    assert message in invoke("calibrate", table(bench, judge=MARKS, human=human), *flags, code=2)


def test_a_refit_is_not_stored_on_a_guessed_scale(bench):
    bench.prepare([], judge="demo")
    human = [1, 2, 3, 2, 1, 3, 2, 2] * 10
    judge = [0.7 + 0.1 * mark - 0.15 * (n % 3 == 0) for n, mark in enumerate(human)]
    path = table(bench, dimension=["context"] * 80, judge=judge, human=human)
    flags = ("calibrate", path, "--config", bench.config, "--threshold", 1)
    assert "scores from 1 to 3" in invoke(*flags, code=2)
    assert invoke_json(*flags, "--human-scale", "1-5")["dimensions"]["context"]["refit"]["outcome"] == "kept"
