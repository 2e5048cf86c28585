import json

import pytest

from dialeval import InputError
from dialeval._cases.case import Case
from dialeval._cases.dimensions import DIMENSIONS
from dialeval._cases.files import SMOKE_SET, read_cases
from dialeval._reports.gate import Gate
from dialeval._scorers.checks import CHECKS
from dialeval._tools.purity.agreement import merge_reviews, merge_sheets
from dialeval._tools.purity.sheet import export_sheet, read_sheet
from evalbase.files.tables import read_table, write_table

CASES = read_cases(SMOKE_SET, CHECKS)


def filled(blank, path, changes=None):
    """The sheet of a reviewer who agrees with every label but for `changes`, and sorted it another way."""
    answers = {
        case.prompt: (changes or {}).get(index, DIMENSIONS[case.dimension][1])
        for index, case in enumerate(CASES)
    }
    rows = [row.fields | {"维度": answers[row.get("问题")]} for row in read_table(blank).records]
    write_table(path, rows[::-1])
    return path


@pytest.fixture
def blank(tmp_path):
    export_sheet(tmp_path / "blank.csv", CASES)
    return tmp_path / "blank.csv"


def test_the_sheet_owes_nothing_to_labels_ids_references_or_the_order_of_the_file(blank, tmp_path):
    hidden = {"dimension": "context", "level": 1, "reference_answer": "", "plan_request": "", "metadata": {}}
    others = [case.model_copy(update=hidden | {"case_id": str(n)}) for n, case in enumerate(CASES[::-1])]
    export_sheet(tmp_path / "other.csv", others)
    assert (tmp_path / "other.csv").read_bytes() == blank.read_bytes()
    assert "用户：能用烘干机吗？\n助手：不建议" in blank.read_text("utf-8")


def test_a_sheet_is_never_overwritten(blank):
    with pytest.raises(InputError, match="may hold a review"):
        export_sheet(blank, CASES)


def test_two_sheets_merge_into_passes_disagreements_and_unreviewed_cases(blank, tmp_path):
    first = filled(blank, tmp_path / "a.xlsx", {0: "Context", 1: None, 2: None, 3: "歧义理解、鲁棒性"})
    second = filled(blank, tmp_path / "b.tsv", {0: "上下文", 2: "不确定"})
    merged = merge_sheets(CASES, (first, second))
    assert [case.reviews for case in merged.disagreeing] == [
        ("context", "context"),
        (None, "unclear"),
        ("unclear", "ambiguity"),
    ]
    assert (merged.unreviewed, merged.pass_rate) == ([CASES[1].case_id], 21 / 24)
    assert (merged.of("ambiguity").pass_rate, merged.of("context").pass_rate) == (1 / 4, 1)


def test_a_review_does_not_outlive_the_wording_it_was_of(blank, tmp_path):
    sheets = (filled(blank, tmp_path / "a.csv"), filled(blank, tmp_path / "b.csv"))
    merged = merge_sheets([CASES[0].model_copy(update={"prompt": "改过了"}), *CASES[1:]], sheets)
    assert (merged.unreviewed, len(merged.stale)) == ([CASES[0].case_id], 2)


@pytest.mark.parametrize(
    ("passing", "failing", "coverage", "failures"),
    [(95, 5, None, 0), (94, 6, None, 1), (20, 0, None, 1), (20, 0, 0.2, 0), (0, 0, 0, 1)],
)
def test_the_gate_needs_both_the_rate_and_enough_reviews(passing, failing, coverage, failures):
    cases = [Case(case_id=str(n), dimension="context", prompt="问") for n in range(100)]
    review = {str(n): "context" if n < passing else "unclear" for n in range(passing + failing)}
    gate = Gate.parse(["95%"], None if coverage is None else str(coverage))
    assert len(list(merge_reviews(cases, review, review).failures(gate))) == failures


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("case_id,dimension\nsmoke-context-1,contxt", "line 2: the dimension cannot be 'contxt'"),
        ("id,维度\nsmoke-context-1,上下文\nsmoke-context-1,鲁棒性", "line 3: .* another dimension on line 2"),
        ("item,dimension\nv1-00,context", "reviews none of these cases"),
        ("item,dimension\nv2-00,context", "newer format"),
        ("item,dimension\nv1-00,", "no dimension filled in"),
        ("item,维度(甲),维度(乙)\nv1-00,上下文,上下文", "a sheet of their own"),
        ("item,answer\nv1-00,context", "has no 'dimension' or '维度' column"),
    ],
)
def test_a_faulty_sheet_is_explained(bench, text, message):
    with pytest.raises(InputError, match=message):
        read_sheet(bench.write("a.csv", text), CASES)


def test_neither_one_review_nor_the_case_file_can_stand_for_a_second(blank, tmp_path):
    sheet = filled(blank, tmp_path / "a.csv")
    for other in (sheet, SMOKE_SET):
        with pytest.raises(InputError, match="given twice"):
            merge_sheets(CASES, (sheet, other), SMOKE_SET)


def test_the_command_from_export_to_gate(bench, few_bundled):
    assert bench.command("check", SMOKE_SET, "--export-review", "blank.xlsx").returncode == 0
    filled(bench.folder / "blank.xlsx", bench.folder / "a.xlsx", {0: "上下文", 9: "鲁棒性"})
    filled(bench.folder / "blank.xlsx", bench.folder / "b.csv")
    merge = ("check", SMOKE_SET, "--reviews", "a.xlsx", "b.csv")
    plain = bench.command(*merge)
    assert plain.returncode == 0
    assert "23 of 25 pass (92.0%), which is below the 95% needed" in plain.stdout
    gated = bench.command(*merge, "--fail-under", "95%", "--purity", "--json")
    found = json.loads(gated.stdout)
    assert (gated.returncode, found["reviews"]["pass_rate"], found["purity"]["checked"]) == (1, 0.92, 25)


def test_json_lists_invalid_lines_and_gives_no_rate_over_the_rest(bench):
    bench.write("cases.csv", "维度,问题\n上下文,甲\n闲聊,乙\n")
    done = bench.command("check", "cases.csv", "--purity", "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["cases"], found["errors"][0]["line"], found["purity"]) == (2, 1, 3, None)
