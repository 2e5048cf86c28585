"""Mean scores with their 95% intervals."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

Z_95 = 1.959963984540054


class Estimate(NamedTuple):
    """A score from 0 to 1 with its 95% interval."""

    value: float
    low: float
    high: float


def mean_with_interval(scores: Sequence[float]) -> Estimate:
    """The mean of independent scores from 0 to 1, with a Wilson interval.

    Fractional scores vary less than passes and failures, so the interval uses an effective sample size:

        variance = (sum((score - mean)^2) + mean * (1 - mean)) / (count + 1)
        effective size = count * mean * (1 - mean) / variance

    The term mean * (1 - mean) in the variance is a prior. Without it, a few equal scores would have no interval.
    """
    count = len(scores)
    mean = math.fsum(scores) / count
    coin_variance = mean * (1 - mean)
    variance = (math.fsum((score - mean) ** 2 for score in scores) + coin_variance) / (count + 1)
    effective = count * coin_variance / variance if variance > 0 else count
    return _wilson(mean, effective)


def clustered_mean(
    strata: Sequence[Sequence[tuple[Hashable, float]]], weights: Sequence[float] | None = None
) -> Estimate:
    """The weighted mean of several strata's means, where scores of one cluster may be correlated.

    Each stratum is a non-empty list of (cluster, score from 0 to 1); a cluster may reach into several strata.
    The variance is a jackknife over clusters, which needs no seed and, unlike the bootstrap, keeps its coverage
    on a dozen clusters. The interval is Wilson's, at the sample size that this variance implies:

        variance = sum(shift^2) + max(shift^2) / 2 + prior
        shift = how far the mean moves when one cluster is left out, times sqrt((clusters - 1) / clusters)
        prior = sum over strata of clamp(5 / n, 0.25, 1) * share^2 * p * (1 - p) / (n * (n + 1))

    Here n is a stratum's effective number of clusters, and p its mean smoothed towards 0.5. The second term
    allows for an outlier that was not sampled, and the prior for a few clusters that agree by chance. Their
    constants were tuned by simulation.
    """
    weights = [1.0] * len(strata) if weights is None else weights
    total_weight = math.fsum(weights)
    shifts: dict[Hashable, float] = defaultdict(float)
    weighted_means, prior, coin_share = [], 0.0, 0.0
    for stratum, weight in zip(strata, weights, strict=True):
        share = weight / total_weight
        mean = math.fsum(score for _, score in stratum) / len(stratum)
        weighted_means.append(weight * mean)
        residuals: dict[Hashable, list[float]] = defaultdict(list)
        for cluster, score in stratum:
            residuals[cluster].append(score - mean)
        count = len(residuals)
        # Kish's effective number of clusters, which is below their count if their sizes differ.
        worth = len(stratum) ** 2 / sum(len(cluster) ** 2 for cluster in residuals.values())
        coin_share += share**2 / worth
        smoothed = (mean * worth + 0.5) / (worth + 1)
        fading = min(1.0, max(0.25, 5 / worth))
        prior += fading * share**2 * smoothed * (1 - smoothed) / (worth * (worth + 1))
        if count > 1:
            scale = share * math.sqrt((count - 1) / count)
            for cluster, own in residuals.items():
                shifts[cluster] += scale * math.fsum(own) / (len(stratum) - len(own))
    mean = min(1.0, math.fsum(weighted_means) / total_weight)
    squares = [shift**2 for shift in shifts.values()]
    variance = math.fsum(squares) + max(squares, default=0) / 2 + prior
    # No scores vary more than passes and failures do, so the effective size is at least theirs.
    return _wilson(mean, max(mean * (1 - mean) / variance, 1 / coin_share))


def _wilson(mean: float, effective: float) -> Estimate:
    coin_variance = mean * (1 - mean)
    spread = Z_95**2 / effective
    centre = (mean + spread / 2) / (1 + spread)
    half = math.sqrt(coin_variance * spread + spread**2 / 4) / (1 + spread)
    return Estimate(mean, max(0.0, min(mean, centre - half)), min(1.0, max(mean, centre + half)))
