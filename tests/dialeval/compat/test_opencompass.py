import asyncio
import math

import pytest

from codeeval import HarnessError, InputError
from dialeval._scorers.checks.number import Number
from dialeval.compat.opencompass import CaseEvaluator, case_rows
from tests.codeeval.compat.opencompass_task import call_as_task
from tests.running import write_rows

PRICE = {
    "case_id": "price",
    "dimension": "ambiguity",
    "prompt": "小碗18元，两个小的多少钱？",
    "reference_answer": "36元",
}
RIGHT, WRONG, UNDECIDED = "<think>先算18元。</think>一共36元。", "一共40元。", "是小碗的双倍价钱。"


@pytest.fixture
def price(tmp_path):
    return case_rows(write_rows(tmp_path / "cases.jsonl", [PRICE]))[0]["case"]


def test_rows_hold_single_turn_cases_that_have_a_rule(tmp_path):
    cases = [
        {**PRICE, "plan_request": "请写出计划。"},
        {**PRICE, "case_id": "turns", "context": ["你好"]},
        {**PRICE, "case_id": "prose", "reference_answer": "找老陈"},
    ]
    with pytest.warns(UserWarning, match="2 of 3 cases"):
        (row,) = case_rows(write_rows(tmp_path / "cases.jsonl", cases))
    assert row["prompt"] == f"{PRICE['prompt']}\n\n请写出计划。"
    with pytest.raises(InputError, match="no single-turn case"):
        case_rows(write_rows(tmp_path / "cases.jsonl", cases[1:]))


def test_an_undecided_reply_is_not_a_zero(price):
    result = call_as_task(CaseEvaluator, [RIGHT, WRONG, UNDECIDED], [price] * 3)
    details = result.pop("details")
    assert result == {"score": 50, "ambiguity": 50, "ambiguity_scored": 2, "scored": 2, "undecided": 1}
    assert [row["is_correct"] for row in details] == [[True], [False], [None]]


def test_a_dimension_without_a_score_says_why(price):
    with pytest.warns(UserWarning, match="ambiguity has no score"):
        result = CaseEvaluator().score([UNDECIDED], [price])
    assert math.isnan(result["score"])
    assert math.isnan(result["ambiguity"])
    assert result["ambiguity_scored"] == 0


def test_nor_is_it_among_replicas(price):
    with pytest.warns(UserWarning, match="no score"):
        result = call_as_task(CaseEvaluator, [RIGHT, UNDECIDED, RIGHT], [price], k=2, n=3)
    assert result["score (3 runs average)"] == result["G-Pass@2_1.0"] == 100


def test_it_can_be_called_inside_an_event_loop(price):
    async def score():
        return CaseEvaluator().score([RIGHT], [price])["score"]

    assert asyncio.run(score()) == 100


def test_faults_are_never_scores(price, monkeypatch):
    with pytest.raises(InputError, match="`case` column"):
        CaseEvaluator().score([RIGHT], ["36元"])
    monkeypatch.setattr(Number, "verify", lambda *_: 1 / 0)
    with pytest.raises(HarnessError, match="price: ZeroDivisionError"):
        CaseEvaluator().score([RIGHT], [price])


@pytest.fixture
def lamp(tmp_path):
    check = {
        "kind": "plan",
        "actions": {"turn_off": {"targets": ["台灯", "风扇"]}},
        "states": [{"goal": {"台灯": {"turn_off": True}}}],
    }
    case = {"dimension": "instruction", "prompt": "关掉台灯，风扇别动。", "checks": [check]}
    return case_rows(write_rows(tmp_path / "cases.jsonl", [case]))[0]["case"]


def test_plans_are_run(lamp):
    replies = [
        "```python\nturn_off('台灯')\n```",
        "```python\nturn_off('风扇')\n```",
        "好的，我这就把台灯关掉。",
    ]
    result = call_as_task(CaseEvaluator, replies, [lamp] * 3)
    assert [row["is_correct"] for row in result["details"]] == [[True], [False], [None]]
    assert (result["instruction"], result["undecided"]) == (50, 1)


def test_a_sandbox_that_cannot_start_raises(lamp, monkeypatch, tmp_path):
    monkeypatch.setenv("CODEEVAL_PYTHON", str(tmp_path / "missing"))
    with pytest.raises(HarnessError):
        CaseEvaluator().score(["```python\nturn_off('台灯')\n```"], [lamp])
