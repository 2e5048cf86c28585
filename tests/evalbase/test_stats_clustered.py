import random

import pytest

from evalbase.stats.estimates import clustered_mean, mean_with_interval


def draw(rng, truth, clusters, sizes, *, binary, name=""):
    """Scores whose clusters each have a difficulty of their own."""
    stratum = []
    for cluster in range(clusters):
        rate = rng.betavariate(3 * truth, 3 * (1 - truth))
        for _ in range(rng.choice(sizes)):
            score = rng.random() < rate if binary else sum(rng.random() < rate for _ in range(4)) / 4
            stratum.append((f"{name}{cluster}", float(score)))
    return stratum


def coverage(trial, runs=1500):
    rng = random.Random(7)
    return sum(low <= truth <= high for truth, (_, low, high) in (trial(rng) for _ in range(runs))) / runs


@pytest.mark.parametrize(
    ("clusters", "sizes", "binary"),
    [(15, [10], True), (15, [2, 6, 16], True), (30, [4], False), (50, [1], True), (10, [5], False)],
)
def test_the_interval_covers_the_truth_95_times_in_100(clusters, sizes, binary):
    def trial(rng):
        truth = rng.uniform(0.15, 0.9)
        return truth, clustered_mean([draw(rng, truth, clusters, sizes, binary=binary)])

    assert 0.93 <= coverage(trial) <= 0.97


def test_so_does_the_interval_of_weighted_strata():
    truths, weights = [0.3, 0.6, 0.85], [3, 1, 2]

    def trial(rng):
        strata = [draw(rng, truth, 15, [2, 5], binary=True, name=truth) for truth in truths]
        return (0.9 + 0.6 + 1.7) / 6, clustered_mean(strata, weights)

    assert 0.93 <= coverage(trial) <= 0.97


def test_ignoring_the_clusters_would_not():
    def trial(rng):
        return 0.6, mean_with_interval([score for _, score in draw(rng, 0.6, 15, [10], binary=True)])

    assert coverage(trial, runs=300) < 0.85


@pytest.mark.parametrize("score", [0.0, 0.75, 1.0])
@pytest.mark.parametrize("count", [1, 3, 20])
def test_equal_scores_claim_no_certainty(score, count):
    value, low, high = clustered_mean([[(index, score) for index in range(count)]])
    assert low <= value == score <= high
    assert high - low > 0.5 / count


def test_one_cluster_is_one_observation_however_large():
    assert clustered_mean([[("a", 1.0)] * 100]) == pytest.approx(clustered_mean([[("a", 1.0)]]))


def test_a_cluster_shared_by_strata_widens_the_interval():
    scores = [(index, 0.2 + 0.6 * (index % 2)) for index in range(30)]
    shared = clustered_mean([scores, scores])
    apart = clustered_mean([scores, [(-1 - cluster, score) for cluster, score in scores]])
    assert shared.high - shared.low > 1.25 * (apart.high - apart.low)
