"""The review list: cases whose predicted dimension differs from their label."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from dialeval._cases.case import Case
from dialeval._tools.purity.classifier import predict_dimensions


class Mismatch(NamedTuple):
    case_id: str
    label: str
    predicted: str
    confidence: float


@dataclass(frozen=True)
class Mismatches:
    checked: int
    found: list[Mismatch]
    """The most confident first."""

    def lines(self) -> Iterator[str]:
        yield f"classifier: {self.checked - len(self.found)} of {self.checked} cases are predicted as labelled"
        for case_id, label, predicted, confidence in self.found:
            yield f"mismatch: {case_id!r} is labelled {label}, and reads as {predicted} ({confidence:.2f})"

    def to_dict(self) -> dict[str, Any]:
        return {"checked": self.checked, "mismatches": [each._asdict() for each in self.found]}


def find_mismatches(cases: Sequence[Case]) -> Mismatches:
    found = [
        Mismatch(case.case_id, case.dimension, predicted, round(confidence, 4))
        for case, (predicted, confidence) in zip(cases, predict_dimensions(cases), strict=True)
        if predicted != case.dimension
    ]
    return Mismatches(len(cases), sorted(found, key=lambda each: -each.confidence))
