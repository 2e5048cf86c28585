import pytest
from pydantic import ValidationError

from dialeval._scorers.checks.base import CaseError
from tests.dialeval.scorers.checks.knowledge import replies
from tests.dialeval.workbench import attempt, case

TOTAL = {"kind": "computed_number", "value": "1850", "program": "print(980 + 870)"}
COUNT = {"kind": "computed_number", "value": "2", "counted": ["金桥", "滨江"]}
KINDS = pytest.mark.parametrize("kind", ["set", "ranking"])


def verify(check, reply):
    made = attempt(reply, prompt="面积超过200平方米的门店，单量加起来是多少单？", checks=[check])
    return made.case.checks[0].verify(made)


def listing(kind, **fields):
    return {"kind": kind, "value": ["金桥店", "滨江店"], "candidates": replies.STORES, **fields}


def checker(body):
    return {"kind": "program", "source": f"def check(reply, case):\n    {body}", "cpu_seconds": 0.3}


@KINDS
@pytest.mark.parametrize(
    ("texts", "allowed"),
    [
        (replies.RIGHT_LISTS, {1}),
        (replies.HARD_LISTS, {1, None}),
        (replies.WRONG_LISTS, {0}),
        (replies.TRAP_LISTS, {0, None}),
    ],
)
def test_lists_are_read_from_prose(kind, texts, allowed):
    scores = {text: verify(listing(kind), text).score for text in texts}
    assert {text: score for text, score in scores.items() if score not in allowed} == {}


def test_only_a_ranking_needs_the_order():
    assert [verify(listing(kind), "滨江店、金桥店").score for kind in ("set", "ranking")] == [1, 0]


@pytest.mark.parametrize(
    ("texts", "allowed"),
    [(replies.RIGHT_TOTALS, {1}), (replies.HARD_TOTALS, {1, None}), (replies.WRONG_TOTALS, {0})],
)
def test_totals_are_read_from_long_working(texts, allowed):
    found = {text: verify(TOTAL, text) for text in texts}
    assert {text: each for text, each in found.items() if each.score not in allowed or each.flags} == {}


@pytest.mark.parametrize(
    ("working", "is_wrong"),
    [
        ("980 + 860 = 1850", True),
        ("980单＋860单＝1850单", True),
        ("(500 + 480) × 2 = 980 × 2 = 1850", True),
        (r"$\frac{2900}{5} = 560$", True),
        ("```python\nprint(980 + 860)\n```", True),
        ("```python\nprint(980 + 870)\n```", False),
        ("1,000 + 850 = 1,850", False),
        ("2900 ÷ 7 ≈ 414.29，2900 / 7 = 414", False),
        ("414.29 × 7 = 2900", False),
        ("980 / 1850 = 53%", False),
        ("980 / 1850 × 100% = 52.97%", False),
        ("1万 + 300 + 20 = 10320", False),
        ("Q1+2 = 1850", False),
        ("8-9月：500+480=980", False),
        ("1. 980 + 870 = 1850", False),
        ("金桥店 8月 500 + 9月 480 = 980", False),
        ("2021-2023 = 1850", False),
        ("滨江 870 + 金桥 500 + 480 = 1850", False),
        ("9**9**9**9 = 1", False),
    ],
)
def test_a_right_answer_from_wrong_working_is_flagged(working, is_wrong):
    finding = verify(TOTAL, f"{working}\n\n答案：1850单")
    assert (finding.score, "wrong_working" in finding.flags) == (1, is_wrong)


def test_a_year_column_in_the_question_does_not_make_it_ask_for_a_year():
    made = attempt("有2家（金桥店、滨江店）", prompt="开业年份在2015年以后的门店有几家？", checks=[COUNT])
    assert made.case.checks[0].verify(made).score == 1


def test_listing_the_rows_of_a_count_is_undecided():
    assert [verify(COUNT, reply).score for reply in ("金桥店和滨江店", "金桥店")] == [None, 0]


def test_code_alone_is_answered_by_its_output():
    assert verify(TOTAL, "```python\nprint(980 + 870)\n```").score == 1
    assert verify(TOTAL, "```python\nprint(980)  # 1850\n```").score == 0
    broken = verify(TOTAL, "```python\nprint(table)\n```\n答案：1850")
    assert (broken.score, broken.flags) == (1, ("code_not_run",))


@pytest.mark.parametrize(
    "check",
    [
        {**TOTAL, "program": "print(7)"},
        {**TOTAL, "program": "1 / 0"},
        listing("ranking", program="""print('["滨江店", "金桥店"]')"""),
        checker("return 1 / 0"),
        checker("while True: pass"),
        checker("return 2"),
        checker("pass"),
    ],
)
def test_a_fault_of_the_case_is_not_the_replys(check):
    with pytest.raises(CaseError, match="the case's"):
        verify(check, "1850")


def test_a_faulty_case_is_unscored_and_spares_the_others(bench):
    cases = [case("bad", checks=[{**TOTAL, "program": "print(7)"}]), case("good", checks=[TOTAL])]
    rows = bench.score(cases, [("bad", "1850"), ("good", "1850")])
    assert {row["case_id"]: row["status"] for row in rows} == {"bad": "unscored", "good": "scored"}


@pytest.mark.parametrize(
    ("body", "score"),
    [
        ("return reply == case['reference_answer'] == case['messages'][-1]['content']", 1),
        ("return 'fail'", 0),
        ("return 'undecided'", None),
        ("return 0.25, 'one of four'", 0.25),
    ],
)
def test_a_checker_gives_the_verdict(body, score):
    assert verify(checker(body), "8").score == score


def test_neither_a_checker_nor_a_reply_reaches_the_hosts_files(tmp_path):
    target = tmp_path / "written"
    write = f"open({str(target)!r}, 'w').close()"
    with pytest.raises(CaseError):
        verify(checker(f"{write}; return True"), "8")
    assert "code_not_run" in verify(TOTAL, f"```python\n{write}\nprint(1850)\n```").flags
    assert not target.exists()


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        (checker("return ("), "not valid Python"),
        ({"kind": "program", "source": "x = 1"}, "must define check"),
        (listing("set", value=["别家"]), "first spelling"),
        (listing("set", candidates=["金桥店", "滨江店", "金桥店"]), "two names"),
    ],
)
def test_a_bad_check_is_refused_when_read(check, cause):
    with pytest.raises(ValidationError, match=cause):
        verify(check, "8")
