import itertools
import random
from fractions import Fraction

import pytest

from codeeval import pass_at_k
from evalbase.stats.estimates import mean_with_interval


def test_pass_at_k_is_the_share_of_draws_that_hold_a_correct_sample():
    for samples in range(1, 10):
        for correct, k in itertools.product(range(samples + 1), range(1, samples + 1)):
            draws = list(itertools.combinations(range(samples), k))
            assert pass_at_k(samples, correct, k) == sum(draw[0] < correct for draw in draws) / len(draws)


def test_pass_at_k_is_exact_for_large_counts():
    rng = random.Random(1)
    for _ in range(200):
        samples = rng.randint(1, 2000)
        correct, k = rng.randint(0, samples), rng.randint(1, min(samples, 200))
        all_wrong = Fraction(1)
        for drawn in range(k):
            all_wrong *= Fraction(max(samples - correct - drawn, 0), samples - drawn)
        assert pass_at_k(samples, correct, k) == float(1 - all_wrong)


@pytest.mark.parametrize("arguments", [(5, 6, 1), (5, -1, 1), (5, 1, 0), (5, 1, 6)])
def test_pass_at_k_is_refused_where_it_is_undefined(arguments):
    with pytest.raises(ValueError, match="undefined"):
        pass_at_k(*arguments)


def test_passes_and_failures_get_wilsons_interval():
    # The worked example of Newcombe (1998): 81 of 263.
    assert mean_with_interval([1] * 81 + [0] * 182)[1:] == pytest.approx((0.2553, 0.3662), abs=1e-4)


@pytest.mark.parametrize("score", [0, 0.5, 1])
def test_equal_scores_do_not_claim_certainty(score):
    estimate = mean_with_interval([score] * 5)
    assert 0 <= estimate.low <= score <= estimate.high <= 1
    assert estimate.high - estimate.low > 0.2


@pytest.mark.parametrize(
    ("problems", "samples", "skill"), [(164, 1, (2, 2)), (164, 10, (0.3, 0.9)), (40, 5, (1, 0.3))]
)
def test_the_interval_covers_the_truth_95_times_in_100(problems, samples, skill):
    rng = random.Random(2)
    truth, covered = skill[0] / sum(skill), 0
    for _ in range(1000):
        chances = [rng.betavariate(*skill) for _ in range(problems)]
        estimate = mean_with_interval(
            [sum(rng.random() < p for _ in range(samples)) / samples for p in chances]
        )
        covered += estimate.low <= truth <= estimate.high
    assert 930 <= covered <= 970
