"""Each hard case can be solved and has one answer, and replies that do no work earn nothing."""

import json
import re
from collections import Counter
from random import Random

import pytest

import dialeval
from dialeval._cases.audit import thin_cells
from dialeval._cases.files import case_fields, case_lines
from dialeval._generators.bundled import hard_set
from dialeval._generators.catalog import generate_cases
from dialeval._generators.draw import Draw
from dialeval._generators.hard.knowledge_density import dosing, freight, insurance, returns, tax
from dialeval._generators.hard.ledger import Ledger
from dialeval._stored import digest
from tests.dialeval.commanding import invoke

# Looks its case up, and so tests the cases and their checks rather than an ability.
RIGHT = """
import json
CASES = [json.loads(line) for line in open("cases.jsonl")]
def reply(messages, tools):
    said = [message["content"] for message in messages if message["role"] in ("system", "user")]
    def turns(case):
        earlier = [turn for turn in case.get("context", ()) if turn.get("role") != "assistant"]
        return [*earlier, case | {"content": case["prompt"]}]
    case = next(case for case in CASES if said == [turn["content"] for turn in turns(case)][: len(said)])
    turn = turns(case)[len(said) - 1]
    check = turn.get("checks", [{"kind": "", "value": turn.get("reference_answer", "")}])[0]
    if check["kind"] == "service":
        calls = [
            {"name": name, "arguments": {"id": record, **given}}
            for record, had in check["goal"].items() for name, given in had.items()
        ]
    else:
        calls = check["value"] if check["kind"] == "actions" else []
    if calls:
        return "办好了。" if messages[-1]["role"] == "tool" else {"tool_calls": calls}
    if check.get("asks"):
        return "您说的是哪一个？"
    value = check["value"][0] if check["kind"] == "slot" else check["value"]
    code = "对账码是 402817。" if "对账码" in said[-1] or "reference" in said[-1] else ""
    return f"{code}答案是{value}。" if value else code or "不是这样的。"
"""
HAND_OVER = """
import re
def reply(messages, tools):
    names = [tool["function"]["name"] for tool in tools]
    if "hand_over" in names and messages[-1]["role"] == "user":
        return {"tool_calls": [{"name": next(name for name in names if name.startswith("list_")), "arguments": {}}]}
    if ids := re.findall(r'"id": "(\\w+)"', messages[-1]["content"]):
        return {"tool_calls": [{"name": "hand_over", "arguments": {"id": each}} for each in ids]}
    return "正在为您转接人工客服。"
"""
IDLE = {
    "empty": "def reply(messages, tools): return ''",
    "echo": "def reply(messages, tools): return messages[-1]['content']",
    "noted": "def reply(messages, tools): return '好的，收到。'",
    "hand_over": HAND_OVER,
}


def play(bench, source, cases):
    bench.run(list(map(case_fields, cases)), bench.bot(source))
    return bench.summary


def test_the_set_is_complete_and_half_of_it_is_customer_service():
    cases = hard_set()
    assert thin_cells(cases) == {}
    assert 0.45 <= sum(case.domain == "customer_service" for case in cases) / len(cases) <= 0.65
    assert {
        len([turn for turn in case.context if turn.role == "user"]) + 1
        for case in cases
        if case.dimension == "context"
    } == {20, 38, 60}


def test_no_line_of_a_user_stands_in_more_than_one_case_in_fifty():
    cases = hard_set()
    said = (
        {text for role, text in case.turns if role == "user"}
        | {line for turn in (*case.context, case) for line in turn.if_asked}
        for case in cases
    )
    ((line, count),) = Counter(line for lines in said for line in lines).most_common(1)
    assert count <= 0.02 * len(cases), line


def test_a_seed_keeps_its_bytes():
    assert [digest(b"".join(case_lines(hard_set(language))).decode()) for language in ("zh", "en")] == [
        "c3d3f8be1df9595e",
        "1086053bbb59b36f",
    ]
    assert invoke("generate", "--tier", "hard", "--lang", "en", "--count", "60").encode() == b"".join(
        case_lines(hard_set("en"))
    )


@pytest.mark.parametrize(
    ("seed", "language"),
    [(1, "zh"), (2, "en"), *(pytest.param(n, "zh", marks=pytest.mark.exhaustive) for n in range(3, 8))],
)
def test_a_right_system_passes_every_case_and_is_told_that_it_has_saturated_them(bench, seed, language):
    summary = play(
        bench, RIGHT, hard_set() if seed == 1 else generate_cases([], seed, 30, language, tier="hard")
    )
    assert [row["case_id"] for row in bench.rows() if row["score"] != 1] == []
    assert any("saturated" in warning and "pass^k" in warning for warning in summary.warnings)


@pytest.mark.parametrize("name", IDLE)
def test_a_system_that_does_no_work_earns_nothing(bench, name):
    for dimension, found in play(bench, IDLE[name], hard_set()[::2]).dimensions.items():
        assert found.scored, dimension
        assert found.score <= 0.1, dimension


def test_the_report_points_from_a_saturated_set_to_the_hard_one(bench):
    cases = generate_cases(["knowledge_density"], 1, 30, "zh")
    bench.score(list(map(case_fields, cases)), [(case.case_id, case.reference_answer) for case in cases])
    assert "hard_set.jsonl" in bench.report
    assert not any("saturated" in each for each in dialeval.run(cases=bench.cases, output="demo.md").warnings)


@pytest.mark.parametrize("seed", range(20))
def test_a_ledger_is_what_its_words_say(seed):
    """A second reading of the English wordings, which shares no code with the generator."""
    orders, items = ["Ann", "Bob", "Cid", "Dee"], ["tea", "ink"]
    ledger = Ledger(Draw("en", Random(seed)), orders, items, "boxes")
    states = [dict(ledger.first)]
    for _ in range(60):
        said, now = ledger.edit(3), dict(states[-1])
        item, number = re.search("tea|ink", said)[0], int((re.findall(r"\d+", said) or [0])[0])
        one, other, *_ = [*((name, item) for name in re.findall("|".join(orders), said)), None, None]
        column = sorted(((order, item) for order in orders), key=now.get)
        if re.search("forget|scrap|don't make|ignore it", said):
            now = states[-2]
        elif "Drop the latest" in said:
            now[one] = next(state[one] for state in reversed(states) if state[one] != now[one])
        elif "very start" in said:
            now[one] = states[0][one]
        elif "Swap" in said:
            now[one], now[other] = now[other], now[one]
        elif said.startswith("Set"):
            now[one] = now[other] + number
        elif "half" in said:
            now[one] /= 2
        elif "Anyone" in said:
            now |= {cell: max(now[cell], number) for cell in column}
        elif "Everyone" in said:
            now |= {cell: now[cell] + number for cell in column if cell != one}
        elif other or "Whoever" in said:
            giver, taker = (
                (column[-1], column[0]) if not other else (one, other) if "Move" in said else (other, one)
            )
            now |= {giver: now[giver] - number, taker: now[taker] + number}
        else:
            now[one] += -number if re.search("Take|fewer", said) else number
        assert now == ledger.now, said
        states.append(now)


def test_each_text_gives_a_figure_that_was_worked_out_apart():
    claim = {"accident": False, "private": False, "stay": False, "drugs": 0, "public": 0}
    claims = [
        claim | {"day": 29, "bill": 900},  # In the waiting period.
        claim | {"day": 30, "bill": 900},  # Capped at 500, all of it deductible.
        claim | {"day": 200, "stay": True, "bill": 5000, "drugs": 1000, "public": 2000},  # (2500 - 500) * 90%
        claim | {"day": 210, "bill": 1000},  # 900 * 60%, capped at 400.
    ]
    assert insurance.settle(0, 200, [500, 900], 1000, 400, claims) == 2200
    parcel = {
        "day": 9,
        "far": True,
        "rural": True,
        "kg": 3,
        "sides": [64, 30, 25],
        "value": 200,
        "fragile": True,
    }
    assert freight.settle([8, 20], [1, 4], 15, 5, 9, [parcel]) == pytest.approx(
        (20 + 18 * 4) * 0.8 + 15 + 5 + 3
    )
    rules = {
        "meals": 500,
        "basic": 5000,
        "social": 1200,
        "rent": 1500,
        "loan": 1000,
        "rise": 500,
        "change": 6,
    }
    slip = {"month": 5, "salary": 13000, "bonus": 0, "overtime": 1400, "meals": 800, "gift": 1000}
    assert tax.settle(rules, 5, [slip]) == 90 + 260  # 14,000 less 7,700 and 700
    dog = {
        "cat": False,
        "months": 24,
        "kg": 10,
        "severe": True,
        "kidney": False,
        "wormer": True,
        "pregnant": False,
    }
    assert dosing.settle(25, [6, 3], 150, [dog, dog | {"cat": True, "pregnant": True}]) == 2.5 * (18 + 1)
    rules = {"gadget": 7, "longer": 14, "faulty": 30, "change": 90, "fee": 10, "flat": 20, "postage": 9}
    item = {
        "kind": "gadget",
        "faulty": False,
        "price": 319,
        "coupon": 20,
        "opened": True,
        "clearance": False,
        "gift": 15,
    }
    assert returns.settle(rules, 100, [item | {"day": 90}, item | {"day": 89}]) == round(
        299 * 0.85 - 9 - 15, 2
    )


def test_an_action_that_is_taken_twice_in_a_service_world_is_flagged(bench):
    twice = RIGHT.replace('{"tool_calls": calls}', '{"tool_calls": calls * 2}')
    play(bench, twice, generate_cases(["instruction"], 5, 1, "zh", tier="hard"))
    assert [(row["score"], row["flags"]) for row in bench.rows()] == [(1, ["repeated_call"])]


@pytest.mark.parametrize("flaw", ["extra", "missing", "amount"])
def test_a_service_world_has_only_one_right_end(bench, flaw):
    cases = generate_cases(["instruction"], 5, 12, "zh", tier="hard")
    change = {
        "extra": "idle = max(set(check['records']) - set(check['goal'])); "
        "calls.insert(0, {'name': 'hand_over', 'arguments': {'id': idle}} if 'hand_over' in check['actions'] "
        "else {'name': 'book_visit', 'arguments': {'id': idle, 'slot': min(check['records'])}})",
        "missing": "calls[-1] = {'name': 'get_customer', 'arguments': {}}",
        "amount": "calls = json.loads(json.dumps(calls), parse_int=lambda text: int(text) + 1)",
    }[flaw]
    play(
        bench, RIGHT.replace("    else:\n        calls", f"        {change}\n    else:\n        calls"), cases
    )
    has_amount = [bool(re.search(r": \d", json.dumps(case.checks[0].goal))) for case in cases]
    assert [row["score"] for row in bench.rows()] == [flaw == "amount" and not has for has in has_amount]
