import random
from pathlib import Path

import pytest

from dialeval._cases.case import Case
from dialeval._cases.dimensions import DIMENSIONS
from dialeval._cases.files import read_cases
from dialeval._generators.bundled import bundled_set
from dialeval._scorers.checks import CHECKS
from dialeval._tools.purity import classifier
from dialeval._tools.purity.classifier import find_mismatches, predict_dimensions, suggest_dimensions

# Model-written, and used neither for training nor for choosing the classifier's settings.
EVERYDAY = Path(__file__).with_name("everyday_cases.jsonl")


def relabelled(case, dimension):
    return case.model_copy(update={"dimension": dimension})


def planted(cases, seed, count=20):
    """How many wrong labels are found, and how many right ones are listed with them."""
    rng = random.Random(seed)
    wrong = {
        case.case_id: rng.choice([name for name in DIMENSIONS if name != case.dimension])
        for case in rng.sample(list(cases), count)
    }
    spoilt = [relabelled(case, wrong.get(case.case_id, case.dimension)) for case in cases]
    listed = {mismatch.case_id for mismatch in find_mismatches(spoilt).found}
    return len(listed & set(wrong)), len(listed - set(wrong))


def test_it_finds_18_of_20_planted_labels_without_listing_everything():
    found, false_alarms = planted(bundled_set(), seed=1)
    assert found >= 18
    assert false_alarms < 0.05 * len(bundled_set())


def test_it_is_of_use_on_text_that_no_generator_wrote():
    cases = read_cases(EVERYDAY, CHECKS)
    dialogs = [
        [turn.content for turn in case.context if turn.role == "user"] + [case.prompt] for case in cases
    ]
    suggested = suggest_dimensions(dialogs)
    assert sum(each.dimension == case.dimension for each, case in zip(suggested, cases, strict=True)) >= 45
    assert all(0.2 <= each.confidence <= 1 for each in suggested)


def gibberish(seed, length):
    rng = random.Random(seed)
    return "".join(chr(rng.randrange(0x7000, 0x9000)) for _ in range(length))


def kin(dimension, shared=10, **fields):
    """Six cases of 40 characters, of which the first `shared` are the same."""
    prompts = [gibberish("kin", shared) + gibberish(index, 40 - shared) for index in range(6)]
    return [
        Case(case_id=f"k{n}", dimension=dimension, prompt=text, **fields) for n, text in enumerate(prompts)
    ]


@pytest.mark.parametrize(
    ("bond", "is_family"),
    [
        ({"group": "g"}, True),
        ({"metadata": {"template": "t"}}, True),
        ({"metadata": {"scenario": "s"}}, True),
        ({"shared": 36}, True),
        ({}, False),
    ],
)
def test_no_label_in_a_family_sways_a_prediction_in_it_while_others_do(few_bundled, bond, is_family):
    one, other = (predict_dimensions(kin(dimension, **bond)) for dimension in ("context", "instruction"))
    assert (one == other) == is_family


def test_a_case_s_own_label_never_sways_its_prediction(few_bundled):
    cases = kin("context")
    before, after = (
        predict_dimensions(cases),
        predict_dimensions([relabelled(cases[0], "robustness"), *cases[1:]]),
    )
    assert before[0] == after[0]
    assert before[1:] != after[1:]


@pytest.mark.parametrize("predict", [predict_dimensions, suggest_dimensions])
@pytest.mark.parametrize(("kept", "is_copy"), [(38, True), (10, False)])
def test_a_bare_copy_of_a_bundled_case_learns_nothing_from_that_case_s_template(
    few_bundled, predict, kept, is_copy
):
    mine = Case(dimension="ambiguity", prompt=kin("context")[0].prompt[:kept] + gibberish("mine", 40 - kept))
    predictions = []
    for dimension in ("context", "instruction"):
        few_bundled[25:] = map(classifier._labelled, kin(dimension, group="bundled template"))
        predictions.append(predict([mine]))
    assert (predictions[0] == predictions[1]) == is_copy


def test_nothing_but_the_dialog_is_seen(few_bundled):
    cases = read_cases(EVERYDAY, CHECKS)[::3]
    telling = ("reference_answer", "eval_criteria", "plan_request", "domain")
    marked = [
        case.model_copy(
            update=dict.fromkeys(telling, case.dimension)
            | {"case_id": f"{case.dimension}{n}", "level": 3, "metadata": {"request": case.dimension}}
        )
        for n, case in enumerate(cases)
    ]
    assert predict_dimensions(marked) == predict_dimensions(cases)


def test_any_text_gets_a_suggestion(few_bundled):
    assert suggest_dimensions([]) == []
    assert len(suggest_dimensions(["", "？", "\ud83d", "长" * 200_000, ["甲", "乙"]])) == 5
