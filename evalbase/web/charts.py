"""The geometry of the charts that parts.html draws. Every share runs from 0 to 1."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

SHADE_RANGES = ("0-24%", "25-49%", "50-74%", "75-100%")

_RADAR_RADIUS = 100
# In percent of a chart's width: labels any closer would touch on a phone.
_TICK_GAP = 8


def shade(share: float) -> int:
    """Which quarter of the scale a share is in, from 0."""
    return min(int(share * len(SHADE_RANGES)), len(SHADE_RANGES) - 1)


def length(share: float) -> str:
    return f"{100 * share:.2f}%"


def points(pairs: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in pairs)


def on_spoke(index: int, spokes: int, share: float) -> tuple[float, float]:
    """The first spoke points up."""
    angle = 2 * math.pi * index / spokes
    reach = _RADAR_RADIUS * share
    return round(reach * math.sin(angle), 2), round(-reach * math.cos(angle), 2)


def ring(shares: Sequence[float]) -> str:
    return points(on_spoke(index, len(shares), share) for index, share in enumerate(shares))


def log_position(k: int, largest: int) -> float:
    return math.log(k) / math.log(largest)


def curve(ks: Sequence[int], shares: Sequence[float]) -> list[tuple[float, float]]:
    """In a square of 100, with k on a logarithmic axis."""
    return [(100 * log_position(k, ks[-1]), 100 * (1 - share)) for k, share in zip(ks, shares, strict=True)]


def ticks(largest: int) -> list[int]:
    """Round values of k, then the largest."""
    if largest == 1:
        return [1]
    steps = (1, 2, 5) if largest <= 1000 else (1,)
    round_ks = (step * 10**power for power in range(len(str(largest))) for step in steps)
    return [*(k for k in round_ks if 100 * log_position(k, largest) <= 100 - _TICK_GAP), largest]
