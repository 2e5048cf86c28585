"""The statistics of two systems' scores on the same items, for both commands."""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from evalbase.stats.estimates import Z_95, Estimate

FLIPS = 19_999

_CLUSTERS_AT_ONCE = 128


class Pair(NamedTuple):
    """One item's two scores, from 0 to 1. The items of a cluster may rise and fall together."""

    cluster: str
    baseline: float
    candidate: float


class Stratum(NamedTuple):
    """A measure is the weighted mean of its strata's means. None is empty; a cluster may reach into several."""

    pairs: Sequence[Pair]
    weight: float = 1.0


def paired_difference(strata: Sequence[Stratum]) -> Estimate:
    """Candidate minus baseline, from -1 to 1, with a 95% interval.

    With each cluster's jackknife shift as in `clustered_mean`:

        variance = sum(shift^2) + largest^2
        lean = z^2 / 4 * sum(shift^3) / variance
        interval = difference + lean ± sqrt(z^2 * variance + lean^2)

    Often only a few clusters change, all one way. So `largest`, the greatest part of the difference that one
    cluster makes, allows for another like it, and `lean` corrects for skew. The correction is half of Wilson's,
    since the skew is itself an estimate.
    """
    shifts: dict[str, float] = defaultdict(float)
    squared_sizes = 0.0
    total_weight = math.fsum(stratum.weight for stratum in strata)
    for pairs, weight in strata:
        share, clusters = weight / total_weight, _changes_by_cluster(pairs)
        mean, count = math.fsum(map(math.fsum, clusters.values())) / len(pairs), len(clusters)
        for cluster, own in clusters.items():
            squared_sizes += (share * len(own) / len(pairs)) ** 2
            if count > 1:
                residual = (math.fsum(own) - mean * len(own)) / (len(pairs) - len(own))
                shifts[cluster] += share * math.sqrt((count - 1) / count) * residual
    parts = _contributions(strata).values()
    value, largest = math.fsum(parts), max(map(abs, parts))
    if not largest:
        # No cluster changed. This is Wilson's upper bound on the share that could.
        reach = Z_95**2 / (1 / squared_sizes + Z_95**2)
        return Estimate(0.0, -reach, reach)
    variance = math.fsum(shift**2 for shift in shifts.values()) + largest**2
    lean = Z_95**2 / 4 * math.fsum(shift**3 for shift in shifts.values()) / variance
    half = math.sqrt(Z_95**2 * variance + lean**2)
    return Estimate(
        value, max(-1.0, min(value, value + lean - half)), min(1.0, max(value, value + lean + half))
    )


def paired_means(strata: Sequence[Stratum]) -> tuple[float, float]:
    """The baseline's score and the candidate's."""
    total_weight = math.fsum(stratum.weight for stratum in strata)
    return (
        math.fsum(weight * fmean(pair.baseline for pair in pairs) for pairs, weight in strata) / total_weight,
        math.fsum(weight * fmean(pair.candidate for pair in pairs) for pairs, weight in strata)
        / total_weight,
    )


def p_values(measures: Mapping[str, Sequence[Stratum]], flips: int = FLIPS) -> dict[str, float]:
    """For each measure, how often two equal systems differ so much, either way, in any of the measures.

    Between equal systems, each cluster's two sides might as well be swapped. So this swaps them, in every way
    or in `flips` seeded ways, and takes the largest standardised difference each time (Westfall and Young's
    max-T). For one measure of passes and failures it is McNemar's exact test.
    """
    import numpy as np

    columns = [_contributions(strata) for strata in measures.values()]
    changed = sorted({cluster for column in columns for cluster, part in column.items() if part})
    if not changed:
        return dict.fromkeys(measures, 1.0)
    parts = np.array([[column.get(cluster, 0.0) for column in columns] for cluster in changed])
    norms = np.linalg.norm(parts, axis=0)
    parts /= np.where(norms > 0, norms, 1)
    observed = parts.sum(axis=0)
    if 2 ** len(changed) <= flips:
        swaps = (np.arange(2 ** len(changed))[:, None] >> np.arange(len(changed))) & 1
        swapped = swaps @ parts
    else:
        # Seeded by the data, so that it is repeatable without every comparison sharing one set of swaps.
        rng = random.Random(f"{np.abs(observed).sum():.6f}")
        # The first row stays unswapped: a sampled p-value is valid only if it counts the observed data.
        swapped = np.zeros((flips + 1, len(columns)))
        for start in range(0, len(changed), _CLUSTERS_AT_ONCE):
            some = parts[start : start + _CLUSTERS_AT_ONCE]
            bits = np.unpackbits(np.frombuffer(rng.randbytes(flips * len(some) // 8 + 1), np.uint8))
            swapped[1:] += bits[: flips * len(some)].reshape(flips, -1).astype(float) @ some
    extremes = np.abs(observed - 2 * swapped).max(axis=1)
    return {
        name: float(np.mean(extremes >= abs(seen) - 1e-9))
        for name, seen in zip(measures, observed, strict=True)
    }


def _contributions(strata: Sequence[Stratum]) -> dict[str, float]:
    """Each cluster's part of the difference."""
    parts: dict[str, float] = defaultdict(float)
    total_weight = math.fsum(stratum.weight for stratum in strata)
    for pairs, weight in strata:
        for cluster, own in _changes_by_cluster(pairs).items():
            # Rounded, so that changes which cancel leave nothing.
            parts[cluster] += weight / total_weight * round(math.fsum(own), 10) / len(pairs)
    return parts


def _changes_by_cluster(pairs: Sequence[Pair]) -> dict[str, list[float]]:
    clusters = defaultdict(list)
    for cluster, baseline, candidate in pairs:
        clusters[cluster].append(candidate - baseline)
    return clusters
