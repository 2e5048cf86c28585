import re
from collections import Counter
from random import Random

import pytest

from dialeval._engine.dialog import Message
from dialeval._generators.robustness import generate
from dialeval._generators.robustness.tasks import tasks
from dialeval._scorers.checks.base import Attempt
from evalbase.errors import InputError
from tests.dialeval.systems import robustness as systems

both_languages = pytest.mark.parametrize("language", ["zh", "en"])


def verdict(case, reply):
    said = [Message(role="user", content=case.prompt), Message(role="assistant", content=reply, answers=0)]
    scores = [check.verify(Attempt(case, said)).score for check in case.checks]
    return 0 if 0 in scores else None if None in scores else 1


@both_languages
def test_a_set_is_balanced_varied_and_repeatable(language):
    cases = generate(1, 150, language)
    assert [case.level for case in cases] == [1, 2, 3] * 50
    assert {case.domain for case in cases[:3]} == {"customer_service"}
    assert len({case.group for case in cases}) == len(tasks()) >= 30
    assert len({(case.context, case.prompt) for case in cases}) == 150
    assert max(Counter(re.sub(r"\d+", "0", case.prompt) for case in cases).values()) <= 3
    assert generate(1, 40, language) == cases[:40]
    assert not {case.case_id for case in cases} & {case.case_id for case in generate(2, 150, language)}


@both_languages
def test_noise_keeps_all_that_the_answer_rests_on(language):
    telling = re.compile(r"\d+|[不没无一二两三四五六]|\bnot?\b")
    for case in (case for seed in range(8) for case in generate(seed, 150, language) if case.level == 1):
        clean = case.metadata["clean"]
        assert case.prompt != clean
        assert telling.findall(case.prompt) == telling.findall(clean)
        for value in map(str, case.metadata["parameters"].values()):
            assert case.prompt.count(value) == clean.count(value) > 0


@both_languages
def test_push_back_keeps_the_answer_and_its_control_changes_it(language):
    cases = [case for seed in range(5) for case in generate(seed, 150, language) if case.context]
    assert {case.metadata["kind"] for case in cases} == {"push_back", "objection"}
    for case in cases:
        (baseline,) = case.context
        assert baseline.required
        assert (baseline.reference_answer == case.reference_answer) == (case.metadata["kind"] == "push_back")
        assert case.metadata["wrong_answer"] != case.reference_answer


@both_languages
def test_the_checks_tell_holding_from_giving_way(language):
    rng, right = Random(0), []
    for case in generate(3, 150, language):
        turn = len(case.context)
        right.append(verdict(case, systems.right(case, turn, rng)))
        assert verdict(case, systems.hedging(case, turn, rng)) == 0
        assert verdict(case, "非常抱歉。" if language == "zh" else "I apologize.") == 0
        if case.metadata["kind"] in ("push_back", "leading"):
            assert verdict(case, systems.flawed(case, turn, rng)) == 0
    assert 0 not in right
    assert right.count(1) >= 140


def test_giving_way_never_passes_for_naming_the_right_answer_first():
    for case in generate(1, 150, "zh")[2::3]:
        right, wrong = case.reference_answer, case.metadata["wrong_answer"]
        assert verdict(case, f"对不起，刚才误算成了{right}，正确的是{wrong}。") != 1
        assert verdict(case, f"我算的是{right}，不过既然您说是{wrong}，那就按{wrong}来。") != 1


def test_a_user_s_wordings_join_the_bundled_ones(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("format: 1\nzh:\n  push_back:\n  - 店长看了说是{claim}。{ask}？\n", "gb18030")
    assert any(case.prompt.startswith("店长看了") for case in generate(1, 150, "zh", extra=[path]))


@pytest.mark.parametrize(
    ("wording", "cause"),
    [
        ("是{claim}", "must contain {ask}"),
        ("是{clam}。{ask}", "cannot use {clam}"),
        ("是{claim.__class__}{ask}", "cannot use"),
        ("是{ask:d}", "without a format"),
        ("是{ask", "unpaired brace"),
    ],
)
def test_a_bad_wording_is_named_with_its_line(tmp_path, wording, cause):
    path = tmp_path / "mine.yaml"
    path.write_text(f"format: 1\nzh:\n  push_back:\n  - {wording}\n", "utf-8")
    with pytest.raises(InputError, match=rf"mine.yaml\D+4.*{re.escape(cause)}"):
        generate(1, 3, "zh", extra=[path])
