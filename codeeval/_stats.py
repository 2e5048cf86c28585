"""The one statistics module, for both commands."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

_Z_95 = 1.959963984540054


class Estimate(NamedTuple):
    """A score from 0 to 1 with its 95% interval."""

    value: float
    low: float
    high: float


def pass_at_k(samples: int, correct: int, k: int) -> float:
    """The chance that at least one of `k` samples, drawn without replacement, is correct.

    This is the unbiased estimator 1 - C(n-c, k) / C(n, k) for one problem.
    """
    if not 0 <= correct <= samples or not 1 <= k <= samples:
        raise ValueError(f"pass@{k} is undefined for {correct} correct of {samples} samples")
    # In whole numbers, so that the only rounding is the last division.
    draws = math.comb(samples, k)
    return (draws - math.comb(samples - correct, k)) / draws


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
    spread = _Z_95**2 / effective
    centre = (mean + spread / 2) / (1 + spread)
    half = math.sqrt(coin_variance * spread + spread**2 / 4) / (1 + spread)
    return Estimate(mean, max(0.0, min(mean, centre - half)), min(1.0, max(mean, centre + half)))
