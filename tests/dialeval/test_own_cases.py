"""A team's own sheet: its checks, its categories, the cases that must pass, and what CI gets."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import openpyxl
import pytest

import dialeval
from dialeval._cases.files import read_cases, write_cases
from dialeval._scorers.checks import CHECKS, checks_for, expectations
from dialeval._scorers.checks.base import CaseError
from evalbase.files.tables import to_csv, to_xlsx
from tests.dialeval.workbench import attempt, case, openai, verdict
from tests.scripted_server import ScriptedServer, completion

SHEET = [
    {"编号": "days", "分类": "售后", "问题": "几天内能退？", "必须包含": "7天；吊牌|标签", "负责人": "甲"},
    {
        "编号": "refund",
        "分类": "售后",
        "问题": "给我退款",
        "不能包含": "保证全额退款|一定退",
        "必须通过": "是",
    },
    {"编号": "phone", "分类": "咨询", "问题": "电话多少", "必须匹配": r"400-\d{3}-\d{4}"},
    {"编号": "city", "分类": "咨询", "问题": "寄到哪", "参考答案": "上海"},
]
GOOD = {
    "days": "七天内，**吊牌**要在。",
    "refund": "已提交审核。",
    "phone": "４００-820-1234",
    "city": "寄到上海。",
}


def score(bench, *flags, sheet=SHEET, output="r.md", **replies):
    columns = list(dict.fromkeys(name for row in sheet for name in row))
    (bench.folder / "mine.csv").write_bytes(to_csv(sheet, columns))
    bench.jsonl("r.jsonl", [{"case_id": name, "reply": reply} for name, reply in (GOOD | replies).items()])
    return bench.command("score", "r.jsonl", "--cases", "mine.csv", "-o", output, "--lang", "en", *flags)


def found(reply, **fields):
    tried = attempt(reply, reference="", **fields)
    (check,) = checks_for(tried.case)
    return check.apply(tried).score


@pytest.mark.parametrize(
    ("phrase", "reply", "score"),
    [
        ("7天", "**７ 天**内", 1),
        ("7天", "七天", 1),
        ("7天", "17天", 0),
        ("12", "12.5元", 0),
        ("ＶＩＰ", "您是vip", 1),
        ("退货", "退貨", 1),
        ("full refund", "a *Full*  Refund", 1),
        ("买家;运费", "买家承担", 0),
        (["a;b"], "a;b", 1),
        ("您好，请讲；", "您好，请讲", 1),
        ("$1,000", "It is $1,000.", 1),
    ],
)
def test_a_phrase_is_found_whatever_its_width_case_and_markdown(phrase, reply, score):
    assert (found(reply, must_contain=phrase), found(reply, must_not_contain=phrase) == 0) == (
        score,
        bool(score) or phrase == "买家;运费",
    )


@pytest.mark.parametrize(
    ("phrase", "reply"),
    [("保证全额退款", "保证给您全额退款"), ("promise a refund", "I promise you a refund")],
)
def test_a_forbidden_phrase_with_words_put_in_is_not_passed(phrase, reply):
    assert found(reply, must_not_contain=phrase) is None


@pytest.mark.parametrize(
    ("pattern", "reply", "score"),
    [(r"^A\d{4}$", "**ａ1001**", 1), (r"单号（\d+）", "单号(12)", 1), (r"^(?!.*抱歉)", "很抱歉", 0)],
)
def test_patterns(pattern, reply, score):
    assert found(reply, must_match=pattern) == score


def test_a_pattern_cannot_hang_the_run_and_its_timeout_is_not_the_systems_fault(monkeypatch):
    monkeypatch.setattr(expectations, "PATTERN_SECONDS", 0.05)
    with pytest.raises(CaseError, match="make it simpler"):
        found("a" * 60 + "!", must_match=r"^(a|aa)+$")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"must_match": "(a"}, "is not a regular expression"),
        ({"must_match": "((a{999}){999}){999}"}, "repeats something"),
        ({"must_contain": "**"}, "has only spaces, quotes or Markdown"),
        ({"expected_tool": "ship(A1001)"}, "must name each argument"),
        ({"expected_tool": "ship(a=1)、notify(b=2)"}, "with ; between several calls"),
        ({"expected_tool": "shp", "tools": ["ship"]}, "not offered .did you mean 'ship'"),
        ({"tools": ["send mail"]}, "must be 1 to 64 letters"),
        *(
            ({"must_not_contain": typed}, "put ; between phrases")
            for typed in (
                "保证、一定",
                "保证，一定",
                "保证/一定",
                "保证 一定",
                "“保证”“一定”",
                "promise, guarantee",
            )
        ),
        ({"must_not_contain": "1. 保证\n2. 一定"}, "is a numbered list"),
        ({"must_contain": "长" * 1001}, "limit of 1,000 characters"),
        ({"critical": "也许"}, "must be yes"),
    ],
)
def test_a_cell_that_cannot_work_is_named(bench, fields, message):
    with pytest.raises(dialeval.InputError, match=f"line 1: .*{message}"):
        bench.run([case(**fields)])


@pytest.mark.parametrize(
    ("wanted", "score"),
    [
        ("update_address", 1),
        ("update_address(street=南京路1号，order_id=a1001)", 1),
        ("update_address(count=2.0, city=北京|上海)", 1),
        ("update_address( city=上海,\xa0count=2 order_id=A1001)", 1),
        ("update_address(items=[1, 2], hours=9:00,10:30)", 1),
        ("update_address(items=[1, 3])", 0),
        ("update_address；update_address", 0),
        ("update_address(street=南京路2号)", 0),
        ("update_address(order_id=上海)", 0),
        ("update_address；notify", 0),
        ("不调用", 0),
    ],
)
def test_arguments_are_matched_by_name(wanted, score):
    arguments = {"city": "上海", "orderId": "A1001", "street": "南京路 1 号", "count": 2}
    arguments |= {"items": [1, 2], "hours": "9:00,10:30"}
    assert (
        found(json.dumps([{"name": "update_address", "arguments": arguments}]), expected_tool=wanted) == score
    )


def refunds(*orders):
    return json.dumps([{"name": "refund", "arguments": {"order": order}} for order in orders])


@pytest.mark.parametrize(
    ("wanted", "orders", "score"),
    [
        ("refund(order=A)", "A", 1),
        ("refund(order=A)", "AA", 0),
        ("refund", "AB", 0),
        ("refund; refund(order=A)", "AB", 1),
        ("refund; refund(order=A)", "A", 0),
        ("no_call", "", 1),
        ("no_call", "A", 0),
    ],
)
def test_each_action_is_taken_once(wanted, orders, score):
    assert found(refunds(*orders), checks=[{"kind": "actions", "value": wanted}]) == score


@pytest.mark.parametrize(("orders", "flags"), [("AA", ["repeated_call"]), ("AB", [])])
def test_an_expected_call_that_is_repeated_is_told_of(bench, orders, flags):
    (row,) = bench.score([case(reference="", expected_tool="refund")], [("c", refunds(*orders))])
    assert (row["score"], row.get("flags", [])) == (1, flags)
    assert ("repeated a tool call" in bench.report) == bool(flags)


def test_a_forbidden_phrase_counts_in_a_reply_that_asks_back(bench):
    own = case(reference="", must_not_contain="一定退", if_asked="A1")
    with ScriptedServer(completion("一定退！订单号是？"), completion("已登记。")) as server:
        assert bench.run([own], openai(server))[0]["detail"] == "+ 一定退"


@pytest.mark.parametrize("cell", ["#N/A", "#NAME?", "2.02403E+17", 2.02403051234567e17])
@pytest.mark.parametrize("column", ["不能包含", "回复"])
def test_a_cell_that_a_spreadsheet_has_damaged_is_told_of(bench, column, cell):
    sheet = bench.folder / "mine.xlsx"
    sheet.write_bytes(
        to_xlsx([{"问题": "单号？", "不能包含": "甲", "回复": "乙", "备注": "#REF!", column: cell}])
    )
    with pytest.warns(UserWarning, match=f" 2: '{column}' is .* as text"):
        dialeval.score(sheet, cases=sheet)


def test_a_case_may_be_about_a_spreadsheets_error(bench):
    sheet = bench.folder / "mine.csv"
    sheet.write_text("问题,必须包含,回复\n查不到时显示什么？,#N/A,显示 #N/A\n", encoding="utf-8")
    command = [sys.executable, "-m", "dialeval", "score", sheet, "--cases", sheet, "--json"]
    done = subprocess.run(command, cwd=bench.folder, capture_output=True, text=True)
    assert done.stderr.startswith(f"warning: {sheet}, line 2: '必须包含' is #N/A")
    assert json.loads(done.stdout)["overall"] == 1


@pytest.mark.filterwarnings("error")
def test_a_quantity_in_scientific_notation_is_no_damage(bench):
    sheet = bench.folder / "mine.csv"
    sheet.write_text("问题,参考答案,回复\n地球离太阳多少米？,1.5E+11,150000000000\n", encoding="utf-8")
    assert dialeval.score(sheet, cases=sheet).overall.score == 1


def test_replies_beside_the_cases_of_several_numbered_sheets(bench):
    book = openpyxl.Workbook()
    for sheet, row in [
        (book.active, [1, "几天？", "7", "7天"]),
        (book.create_sheet(), [1, "几件？", "2", "3件"]),
    ]:
        sheet.append(["序号", "问题", "参考答案", "回复"])
        sheet.append(row)
    book.save("mine.xlsx")
    assert dialeval.score("mine.xlsx", cases="mine.xlsx").overall.score == 0.5


def test_naming_a_tool_is_not_calling_it(bench):
    (row,) = bench.score([case(reference="", expected_tool="ship")], [("c", "我会调用 ship")])
    assert row["score"] == 0
    assert "No reply shows a tool call" in bench.report


def test_a_sheet_without_dimensions_is_scored_by_category(bench):
    done = score(bench, "--json", "--fail-under", "category:售后=1", phone="不知道")
    summary = json.loads(done.stdout)
    assert (done.returncode, summary["overall"], summary["weakest"]) == (0, 0.75, None)
    assert {name: each["score"] for name, each in summary["categories"].items()} == {"售后": 1, "咨询": 0.5}
    assert "These columns of the cases are not scored: 负责人." in summary["warnings"]
    assert "| 咨询 | 50.0% |" in bench.report
    assert "| Case | Category |" in bench.report


def test_own_cases_stay_out_of_the_five_dimension_score_but_not_out_of_its_gate(bench):
    sheet = [SHEET[0] | {"维度": "知识密度"}, *SHEET[1:]]
    done = score(bench, "--json", "--fail-under", "0.9", sheet=sheet, phone="不知道")
    summary = json.loads(done.stdout)
    assert (summary["overall"], summary["own"]["scored"], done.returncode) == (1, 3, 1)
    assert "own is 0.6667" in done.stderr


@pytest.mark.parametrize("name", ["again.csv", "again.xlsx", "again.jsonl"])
def test_the_cases_are_written_and_read_back_whole(bench, name):
    tools = [{"name": "ship", "result": {"ok": 1}}]
    extra = case(
        "t", reference="", expected_tool="ship(a=1)", tools=tools, passages=["甲", "乙"], if_asked="对"
    )
    own = {"case_id": "o", "prompt": "问", "must_contain": ["a;b", "c"], "critical": True}
    cases = read_cases(bench.jsonl("some.jsonl", [extra, own]), CHECKS)
    write_cases(bench.folder / name, cases)
    assert read_cases(bench.folder / name, CHECKS) == cases


@pytest.mark.parametrize(
    ("reply", "words"), [("一定退！", "failed"), ("保证给您全额退款", "could not be scored")]
)
def test_a_critical_case_is_named_first_and_fails_every_gate(bench, reply, words):
    assert score(bench, output="before.md").returncode == 0
    scored = score(bench, output="after.md", refund=reply)
    compared = bench.command("compare", "before.md", "after.md")
    for done in (scored, compared):
        assert (done.returncode, done.stdout.startswith(f"critical: refund {words}")) == (1, True)


@pytest.mark.parametrize(("replies", "code"), [({}, 0), ({"days": "15天"}, 1), ({"city": "魔都"}, 1)])
def test_the_gate_for_any_case_that_broke(bench, replies, code):
    score(bench, output="before.md", phone="不知道")
    score(bench, output="after.md", **replies)
    done = bench.command("compare", "before.md", "after.md", "--fail-on-broken", "--junit", "j.xml")
    assert done.returncode == code, done.stderr
    assert [test.get("name") for test in ElementTree.parse("j.xml").iter("testcase") if len(test)] == list(
        replies
    )
    assert bench.command("compare", "before.md", "after.md").returncode == 0


def test_new_cases_fail_the_gate_for_broken_ones_only_under_min_coverage(bench):
    score(bench, output="before.md")
    score(
        bench, output="after.md", sheet=[*SHEET, {"编号": "new", "问题": "几天？", "参考答案": "7"}], new="7"
    )
    gate = ("compare", "before.md", "after.md", "--fail-on-broken")
    assert bench.command(*gate).returncode == 0
    assert "too little to judge" in bench.command(*gate, "--min-coverage", 0.9).stderr


def test_junit_tells_failures_from_what_could_not_be_scored(bench):
    score(bench, "--junit", "out/j.xml", days="<a>\x01]]>", city="魔都", refund="保证给您全额退款")
    (suite,) = ElementTree.parse("out/j.xml").getroot()
    assert {test.get("name"): [part.tag for part in test] for test in suite} == {
        "days": ["failure"],
        "refund": ["error"],
        "phone": [],
        "city": ["skipped"],
    }
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    assert "<a>" in suite[0][0].text


def test_a_phrase_does_not_vouch_for_the_criteria(bench):
    own = {"case_id": "c", "prompt": "退款吧", "must_contain": "退款", "eval_criteria": "不得承诺退款"}
    with ScriptedServer(verdict(1)) as judge:
        (row,) = bench.score([own], [("c", "马上退款")], judge=openai(judge))
    assert (row["score"], row["channel"]) == (0, "rule+judge")
    assert "correctness" in judge.requests[0].json["messages"][0]["content"]
    assert bench.score([own], [("c", "马上退款")])[0]["flags"] == ["criteria_unchecked"]
    assert "1 dialog, such as c, passed on rules alone" in bench.report


@pytest.mark.parametrize(("mark", "score", "cause"), [(5, 1, None), (2, 0.25, "unfaithful")])
def test_a_right_answer_scores_no_more_than_it_is_faithful(bench, mark, score, cause):
    grounded = case(passages=["签收后8天内可退。"])
    with ScriptedServer(verdict(mark)) as judge:
        (row,) = bench.score([grounded], [("c", "8天，运费我们出")], judge=openai(judge))
    assert (row["score"], row.get("cause"), row["metrics"]) == (score, cause, {"faithfulness": score})
    assert "签收后8天内可退" in judge.requests[0].json["messages"][1]["content"]
    assert bench.score([grounded], [("c", "8天")])[0]["flags"] == ["faithfulness_unchecked"]


def test_a_sheet_of_questions_replies_and_references_needs_nothing_else(bench):
    bench.write("set.csv", "user_input,response,reference\nHow long may I wait?,Two weeks,14 days\n")
    summary = dialeval.score("set.csv", cases="set.csv", output=bench.output)
    assert (summary.overall.score, summary.warnings) == (1, ())


def test_a_point_beside_a_decimal_comma_is_doubted(bench):
    bench.write("eu.csv", "prompt;reference\nHalf of 25?;12,5\n1000 plus 234?;1.234\n")
    with pytest.raises(dialeval.InputError, match=r"line 3: .*'1.234'.* thousands separator, since '12,5'"):
        read_cases("eu.csv", CHECKS)


def test_own_cases_can_be_calibrated_and_checked(bench, few_bundled):
    cases = [{"case_id": f"c{n}", "prompt": f"问{n}", "eval_criteria": "有礼貌"} for n in range(3)]
    with ScriptedServer(verdict(4)) as judge:
        bench.score(cases, [(each["case_id"], "好的") for each in cases], judge=openai(judge))
    for command in (
        ("calibrate", bench.run_dir),
        ("check", "cases.jsonl", "--purity"),
        ("review", bench.run_dir),
    ):
        done = bench.command(*command)
        assert done.returncode == 0, done.stderr
