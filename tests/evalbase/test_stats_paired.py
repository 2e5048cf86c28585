import random

import numpy as np
import pytest
from scipy.stats import binomtest, ttest_rel

from evalbase.stats.paired import Pair, Stratum, p_values, paired_difference
from tests.evalbase.simulation import WORLDS, Dialogs, judged, shares, simulate

FLIPS = 199


def changes(*values):
    return [Stratum([Pair(str(index), max(0, -value), max(0, value)) for index, value in enumerate(values)])]


@pytest.mark.parametrize(("fixed", "broke"), [(0, 1), (0, 6), (2, 9), (7, 7), (18, 30), (200, 170)])
def test_passes_and_failures_get_mcnemars_exact_test(fixed, broke):
    (found,) = p_values({"": changes(*[1] * fixed, *[-1] * broke, *[0] * 50)}).values()
    assert found == pytest.approx(
        binomtest(fixed, fixed + broke).pvalue, abs=1e-12 if fixed + broke < 15 else 0.01
    )


def test_many_smooth_changes_get_about_the_paired_t_interval():
    rng = random.Random(1)
    values = [rng.gauss(0.02, 0.1) for _ in range(500)]
    expected = ttest_rel(values, [0] * 500).confidence_interval()
    assert paired_difference(changes(*values))[1:] == pytest.approx(expected, abs=3e-4)


@pytest.mark.parametrize("change", [-1, -0.25, 0, 1])
@pytest.mark.parametrize("count", [1, 5, 40])
def test_equal_changes_claim_no_certainty(change, count):
    value, low, high = paired_difference(changes(*[change] * count))
    assert -1 <= low <= value == pytest.approx(change)
    assert value <= high <= 1
    assert high - low > 0.5 / count


def test_order_changes_nothing_and_swapping_sides_only_the_sign():
    rng = random.Random(2)
    for _ in range(30):
        pairs = [Pair(str(rng.randrange(25)), rng.random(), rng.random()) for _ in range(rng.randint(1, 60))]
        swapped = [Pair(name, new, old) for name, old, new in rng.sample(pairs, len(pairs))]
        one, other = (judged({"": [Stratum(side)]}, FLIPS)[""] for side in (pairs, swapped))
        assert (one.p_value, -one.difference, -one.interval[0]) == pytest.approx(
            (other.p_value, other.difference, other.interval[1])
        )


def test_more_candidates_ask_for_more_evidence():
    drawn = {"": changes(*[-1] * 6, *[0] * 50)}
    assert [judged(drawn, FLIPS, count)[""].verdict for count in (1, 2)] == ["worse", "within_noise"]


@pytest.mark.parametrize("title", [title for title in WORLDS if "pass@1 0.22" in title or "0.4 to" in title])
def test_intervals_cover_the_truth_and_alarms_are_seldom_false(title):
    """Pooled over the measures, since so few trials pin down no single one."""
    world = WORLDS[title]
    same, worse = simulate(world, 0, 600, FLIPS), simulate(world, world.loss, 200, FLIPS)
    for kind in ("score", "difference"):
        assert (
            0.93
            <= np.average([np.mean(shares(kind, each)) for each in (same, worse)], weights=[3, 1])
            <= 0.97
        )
    assert same["alarm", "any"] <= 0.06
    assert worse["alarm", "worse"] >= 0.7


def test_so_it_is_with_one_sample_a_task():
    world = WORLDS["164 tasks, 1 sample, pass@1 0.6"]
    same, worse = (simulate(world, loss, 1000, FLIPS) for loss in (0, world.loss))
    assert all(
        0.93 <= share <= 0.97 for kind in ("score", "difference") for share in shares(kind, same, worse)
    )
    assert same["alarm", "any"] <= 0.06
    assert worse["alarm", "worse"] >= 0.7


def test_judging_each_dimension_by_itself_would_raise_more():
    world, rng = (
        next(world for world in WORLDS.values() if isinstance(world, Dialogs)),
        np.random.default_rng(3),
    )
    draws = (world.draw(rng, 0) for _ in range(150))
    alarms = sum(any(p_values({"": each}, FLIPS)[""] <= 0.05 for each in drawn.values()) for drawn in draws)
    assert alarms / 150 > 0.1
