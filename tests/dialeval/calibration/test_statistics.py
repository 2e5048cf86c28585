from random import Random

import pytest
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import cohen_kappa_score

from dialeval._scorers.judge.adjustment import Adjustment
from dialeval._scorers.result import Verdict
from dialeval._tools.calibration import refit as refitting
from dialeval._tools.calibration.agreement import agreement
from dialeval._tools.calibration.assessment import assess_dimension
from dialeval._tools.calibration.ratings import RatedDimension, Rating
from dialeval._tools.calibration.refit import fit_adjustment, refit


def rating(group, judge, human, **marks):
    return Rating(str(group), [Verdict(score=judge, sub_scores=marks)], {"": min(1, max(0, human))})


def rated(pairs):
    return RatedDimension([rating(index, *pair) for index, pair in enumerate(pairs)])


def test_figures_equal_those_of_scipy_and_scikit_learn():
    rng = Random(0)
    for _ in range(30):
        one = [1, 5, *(rng.randint(1, 5) for _ in range(rng.randint(3, 40)))]
        other = [2, 4, *(rng.choice([mark, rng.randint(1, 5)]) for mark in one[2:])]
        found = agreement(one, other)
        kappa = cohen_kappa_score(one, other, labels=range(1, 6), weights="quadratic")
        expected = (pearsonr(one, other)[0], spearmanr(one, other)[0], kappa)
        assert (found.pearson, found.spearman, found.kappa) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("pairs", "status"),
    [
        ([], "too_few_rows"),
        ([(n / 8, n / 8) for n in range(9)], "too_few_rows"),
        ([(n / 9, n / 9) for n in range(10)], "reliable"),
        ([(n / 19, 1) for n in range(20)], "constant"),
        ([(1, 1)] * 20, "constant"),
        ([(1, n / 19) for n in range(20)], "unreliable"),
        ([(n / 19, 1 - n / 19) for n in range(20)], "unreliable"),
    ],
)
def test_status(pairs, status):
    found = assess_dimension(rated(pairs), 0.7)
    assert (found.status, found.standing.adjustment) == (status, None)


def test_a_fit_is_seldom_kept_where_the_judge_is_already_right_on_average():
    rng = Random(1)

    def sample(shift):
        scores = [rng.choice([0.25, 0.5, 0.75]) for _ in range(60)]
        return rated((score, score - shift + rng.choice([-0.25, 0, 0.25])) for score in scores)

    assert sum(refit(sample(0)).outcome == "kept" for _ in range(30)) <= 1
    assert sum(refit(sample(0.25)).outcome == "kept" for _ in range(10)) >= 8


def test_a_judge_that_knows_nothing_is_not_mended_by_giving_the_mean():
    rng = Random(2)
    found = refit(rated((rng.random(), rng.random()) for _ in range(200)))
    assert found.held_out.squared_error_gain_interval[0] > 0
    assert (found.outcome, found.adjustment) == ("no_better_than_constant", None)


def test_no_fit_sees_the_group_that_it_is_tried_on(monkeypatch):
    seen = []

    def spy(ratings, prior):
        seen.append([own.group for own in ratings])
        return Adjustment(mapping=(0, 1))

    monkeypatch.setattr(refitting, "fit_adjustment", spy)
    assert refit(RatedDimension([rating(n % 10, n / 50, 0.5) for n in range(50)])).outcome == "no_gain"
    assert sorted(min(set("0123456789") - set(groups)) for groups in seen) == list("0123456789")
    assert refit(RatedDimension([rating(n % 7, n / 50, 0.5) for n in range(50)])).outcome == "too_few_groups"


def test_a_mapping_always_rises_and_leaves_unrated_scores_low():
    rng = Random(3)
    for _ in range(40):
        mapping = fit_adjustment(
            rated((rng.random(), rng.choice([0, 1, 1])) for _ in range(15)).ratings, {}
        ).mapping
        assert sorted(set(mapping)) == list(mapping)
    only_high = fit_adjustment(rated((rng.uniform(0.75, 1), 0.9) for _ in range(100)).ratings, {})
    assert only_high.mapped(0.25) == pytest.approx(0.25, abs=0.01)


def test_new_weights_keep_the_cap_on_another_meaning_and_a_lone_mark():
    adjustment = Adjustment(weights={"a": 1, "b": 0}, mapping=(0, 1))
    assert adjustment.score([Verdict(score=0.5, sub_scores={"a": 5, "b": 1})]) == 1
    assert adjustment.score([Verdict(score=0.4, sub_scores={"a": 5, "b": 1}, same_meaning=False)]) == 0.4
    assert adjustment.score([Verdict(score=0.75, sub_scores={"score": 4})]) == 0.75
