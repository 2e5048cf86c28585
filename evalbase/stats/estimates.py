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

    Scores between the extremes vary less than coin flips, so they count as more observations. One imagined
    score of the largest possible variance keeps a few alike scores from claiming certainty.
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
    The variance comes from leaving out one whole cluster at a time (the jackknife), which needs no seed and,
    unlike the bootstrap, keeps its coverage on a dozen clusters. Two allowances for what was not seen are
    added, their sizes chosen by simulation: an imagined cluster of the largest variance, which keeps a few
    alike scores from claiming certainty and fades as clusters are added, and half the farthest cluster again.
    """
    weights = [1.0] * len(strata) if weights is None else weights
    total_weight = math.fsum(weights)
    shifts: dict[Hashable, float] = defaultdict(float)
    weighted_means, imagined_variance, coin_share = [], 0.0, 0.0
    for stratum, weight in zip(strata, weights, strict=True):
        share = weight / total_weight
        mean = math.fsum(score for _, score in stratum) / len(stratum)
        weighted_means.append(weight * mean)
        residuals: dict[Hashable, list[float]] = defaultdict(list)
        for cluster, score in stratum:
            residuals[cluster].append(score - mean)
        count = len(residuals)
        # What the clusters are worth as independent observations: less than their number if sizes differ.
        worth = len(stratum) ** 2 / sum(len(cluster) ** 2 for cluster in residuals.values())
        coin_share += share**2 / worth
        smoothed = (mean * worth + 0.5) / (worth + 1)
        fading = min(1.0, max(0.25, 5 / worth))
        imagined_variance += fading * share**2 * smoothed * (1 - smoothed) / (worth * (worth + 1))
        if count > 1:
            scale = share * math.sqrt((count - 1) / count)
            for cluster, own in residuals.items():
                shifts[cluster] += scale * math.fsum(own) / (len(stratum) - len(own))
    mean = min(1.0, math.fsum(weighted_means) / total_weight)
    squares = [shift**2 for shift in shifts.values()]
    variance = math.fsum(squares) + max(squares, default=0) / 2 + imagined_variance
    # Clusters can be no more discordant than coin flips.
    return _wilson(mean, max(mean * (1 - mean) / variance, 1 / coin_share))


def _wilson(mean: float, effective: float) -> Estimate:
    coin_variance = mean * (1 - mean)
    spread = Z_95**2 / effective
    centre = (mean + spread / 2) / (1 + spread)
    half = math.sqrt(coin_variance * spread + spread**2 / 4) / (1 + spread)
    return Estimate(mean, max(0.0, min(mean, centre - half)), min(1.0, max(mean, centre + half)))
