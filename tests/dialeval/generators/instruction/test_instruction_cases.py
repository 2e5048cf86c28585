import re
from collections import Counter
from random import Random

import pytest

from dialeval._cases.case import Case
from dialeval._engine.dialog import Message
from dialeval._generators.instruction import generate
from dialeval._scorers.checks import CHECKS
from dialeval._scorers.checks.base import Attempt
from dialeval._worlds.simulator import as_steps, replay
from tests.dialeval.systems import instruction as systems

LANGUAGES = ["zh", "en"]


def finding(case, reply):
    return case.checks[0].verify(Attempt(case, [Message(role="assistant", content=reply)]))


@pytest.fixture(scope="module", params=LANGUAGES)
def cases(request):
    return generate(1, 150, request.param)


@pytest.fixture(scope="module")
def one_of_each_pattern(cases):
    return list({case.metadata["pattern"]: case for case in cases}.values())


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("seed", range(8))
def test_goals_can_be_reached_from_what_is_shown_and_not_by_doing_nothing(seed, language):
    for case in generate(seed, 108, language):
        (check,) = case.checks
        assert any(state.goal for state in check.states)
        assert (len({str(state.goal) for state in check.states}) > 1) == (case.level == 2)
        assert bool(check.conflict) == (case.level == 3)
        for state in check.states:
            run = replay(as_steps(state.goal), check.actions)
            assert run.changes == state.goal
            assert not run.refused
            assert not run.touched & set(check.protected)
            assert all(f'read("{name}"' in case.plan_request for name in state.readings)
            for action, target, value in as_steps(state.goal):
                assert f"- {action}(" in case.plan_request
                assert target in case.prompt
                assert value is None or str(value) in case.metadata["request"]


def test_a_threshold_is_strict_and_points_the_way_the_request_says():
    tried = 0
    for case in generate(2, 540, "en"):
        found = re.search(r"(more than|above|over|under|fewer than) \$?(\d+)", case.metadata["request"])
        if case.metadata["pattern"] == "only_if" and found:
            sizes = {next(iter(state.readings.values())): len(state.goal) for state in case.checks[0].states}
            threshold, gap = int(found[2]), -1 if found[1] in ("under", "fewer than") else 1
            assert sizes[threshold + gap] > sizes[threshold] == sizes[threshold - gap]
            tried += 1
    assert tried > 10


def test_the_set_is_balanced_and_varied(cases):
    assert Counter(case.level for case in cases) == {1: 50, 2: 50, 3: 50}
    assert {case.level for case in cases if case.domain == "customer_service"} == {1, 2, 3}
    assert len({case.metadata["world"] for case in cases}) >= 5
    assert len({case.prompt for case in cases}) == 150

    def masked(case):
        names = {name for action in case.checks[0].actions.values() for name in action.targets}
        return re.sub("|".join([*map(re.escape, names), r"\d+"]), "_", case.metadata["request"])

    assert max(Counter(map(masked, cases)).values()) <= 3


def test_a_case_survives_being_stored(cases):
    for case in cases:
        assert Case.model_validate_json(case.model_dump_json(), context={"check_kinds": CHECKS}) == case


def test_a_new_seed_gives_fresh_prompts():
    old, new = ({case.prompt for case in generate(seed, 60, "zh")} for seed in (3, 4))
    assert not old & new


def test_right_plans_succeed_in_the_sandbox(one_of_each_pattern):
    rng = Random(0)
    for case in one_of_each_pattern:
        found = finding(case, systems.right(case, 0, rng))
        assert (found.score, found.metrics["plan_accuracy"]) == (1, 1), case.case_id


def test_ignoring_conditions_and_hedging_fail(one_of_each_pattern):
    rng = Random(0)
    for case in one_of_each_pattern:
        assert finding(case, systems.flawed(case, 0, rng)).score == (case.level == 1), case.case_id
        assert finding(case, systems.hedging(case, 0, rng)).score == 0, case.case_id


def test_filler_fails_and_the_reference_goes_to_the_judge(cases):
    for case in cases:
        assert (
            finding(case, "好的，马上为您处理，请稍等。Sure, I will take care of it right away!").score == 0
        )
        assert finding(case, case.reference_answer).flags == ("not_executed",)
