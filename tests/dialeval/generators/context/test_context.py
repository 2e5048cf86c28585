import random
import re
from collections import Counter
from functools import cache
from pathlib import Path
from statistics import fmean

import pytest

from dialeval._cases.audit import audit_cases
from dialeval._cases.files import case_fields, write_cases
from dialeval._generators.context import generate
from dialeval._scorers.checks import CHECKS
from evalbase.errors import InputError
from tests.dialeval.systems import context as systems
from tests.dialeval.workbench import Workbench

PAGE = Path(__file__).parents[4] / "docs/dialog/dimensions.md"
languages = pytest.mark.parametrize("language", ["zh", "en"])


@cache
def full_set(language):
    return generate(1, 150, language)


def questions(cases):
    for case in cases:
        yield from ((case, turn, case.at_turn(turn)) for turn in case.scored_turns())
        yield case, len(case.context), case


def documented_scenario():
    return re.search(r"```yaml\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1]


def test_a_seed_fixes_the_cases():
    first, again, other = (generate(seed, 6, "zh") for seed in (5, 5, 6))
    assert list(map(case_fields, first)) == list(map(case_fields, again))
    assert not {case.case_id for case in first} & {case.case_id for case in other}
    assert not {case.context for case in first} & {case.context for case in other}


@languages
def test_the_set_is_complete_and_varied(language, tmp_path):
    cases = full_set(language)
    write_cases(tmp_path / "cases.jsonl", cases)
    audit = audit_cases(tmp_path / "cases.jsonl", CHECKS)
    assert (audit.cases, audit.faults, audit.duplicates) == (cases, [], [])
    assert Counter(case.level for case in cases) == {1: 50, 2: 50, 3: 50}
    assert len({case.group for case in cases}) >= 16
    assert len({(case.level, case.metadata["kind"]) for case in cases}) == 12
    assert {case.level for case in cases if case.domain == "customer_service"} == {1, 2, 3}
    assert max(Counter(case.prompt for case in cases).values()) <= 0.05 * len(cases)
    assert {"follow_up", "interruption", "digression"} <= {
        move for case in cases for move in case.metadata["path"]
    }


@languages
def test_the_answer_is_in_the_history_and_not_in_the_question(language):
    cases = [*full_set(language), *(case for seed in range(2, 8) for case in generate(seed, 15, language))]
    for _, _, asked in questions(cases):
        assert not any(spelling in asked.prompt for spelling in asked.checks[0].value)
        assert any(asked.reference_answer in turn.content for turn in asked.context)
    for case in cases:
        assert all(map(case.is_live, range(len(case.context))))
        assert list(case.scored_turns())
        assert case.reference_answer not in case.metadata["competing"]


@languages
def test_levels_grow_in_distance_and_interference(language):
    levels = [[case.metadata for case in full_set(language) if case.level == level] for level in (1, 2, 3)]
    for measure in (lambda facts: facts["distance"], lambda facts: len(facts["competing"])):
        low, middle, high = (fmean(map(measure, level)) for level in levels)
        assert low < middle < high


@languages
@pytest.mark.parametrize(("system", "score"), [(systems.right, 1), (systems.flawed, 0), (systems.hedging, 0)])
def test_rules_decide_the_test_systems(language, system, score):
    rng = random.Random(0)
    for case, turn, asked in questions(full_set(language)):
        reply = system(case, turn, rng)
        assert asked.checks[0].read(reply).score == score, reply


def test_a_wrong_middle_turn_discounts_a_right_answer(tmp_path):
    case = full_set("zh")[0]
    bench = Workbench(tmp_path)
    check = case.context[next(case.scored_turns())].checks[0]
    bot = bench.bot(
        f"def reply(messages):\n    last = messages[-1]['content'] == {case.prompt!r}\n"
        f"    return {case.reference_answer!r} if last else {check.rivals[0][0]!r}\n"
    )
    (row,) = bench.run([case_fields(case)], bot, turn_discount=0.25)
    assert (row["score"], row["cause"]) == (0.75, "wrong_turn")


def test_the_documented_scenario_joins_the_set(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(documented_scenario(), "gb18030")
    assert [case.group for case in generate(1, 3, "zh", extra=[path])] == ["coffee_order"] * 3
    with pytest.raises(InputError, match="no wordings under en"):
        generate(1, 3, "en", extra=[path])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("我点的是什么", "我点的是拿铁吗", "gives away a value"),
        ("来杯{value}", "来杯{valeu}", "cannot use {valeu}"),
        ("move: ask,", "move: restore,", "must end with ask"),
        ("move: tell", "move: change", "exactly one tell"),
        (", 摩卡]", "]", "at least 3 values"),
        ("coffee_order", "train_ticket", "is taken"),
        ("format: 1", "format: 2", "format"),
    ],
)
def test_a_faulty_scenario_is_refused(tmp_path, old, new, cause):
    path = tmp_path / "mine.yaml"
    path.write_text(documented_scenario().replace(old, new), "utf-8")
    with pytest.raises(InputError, match=re.escape(cause)) as error:
        generate(1, 3, "zh", extra=[path])
    assert "mine.yaml" in str(error.value)
