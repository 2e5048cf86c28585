"""The calibration file: what it holds, how it is read and written, and what of it a run applies."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import Field

from dialeval._cases.dimensions import RUBRIC_NAMES
from dialeval._scorers.judge.adjustment import Adjustment
from dialeval._scorers.judge.rubric import Rubrics
from dialeval._stored import Stored, digest
from evalbase.errors import InputError
from evalbase.files.atomic import replacing
from evalbase.files.jsonl import Record, read_records
from evalbase.files.tables import is_table

FORMAT = 1

Reliability = Literal["reliable", "unreliable", "too_few_rows", "constant"]
Gap = Literal["not_rated", "other_judge", "other_rubric"]


class Standing(Stored):
    """How reliable the judge is in one dimension. With an adjustment, `spearman` is from held-out rows."""

    status: Reliability
    rows: int
    spearman: float | None
    adjustment: Adjustment | None = None


class Binding(Stored):
    """The judges and the rubrics that gave the scores."""

    judges: tuple[str, ...]
    judge_digests: tuple[str, ...]
    rubric_digests: dict[str, str]

    @classmethod
    def of(cls, judges: Sequence[str], judge_digests: Sequence[str], rubrics: Rubrics) -> Binding:
        digests = {}
        for name, rubric in rubrics.by_name.items():
            # `part.failure` is left out, since it only words the report.
            parts = [(key, part.question, part.weight) for key, part in rubric.sub_scores.items()]
            digests[name] = digest([rubrics.instructions, rubric.prompt, parts])
        return cls(judges=tuple(judges), judge_digests=tuple(sorted(judge_digests)), rubric_digests=digests)


class Calibration(Stored):
    format: int = FORMAT
    kind: Literal["calibration"]
    version: str
    created: str
    threshold: float
    bound_to: Binding
    dimensions: dict[str, Standing]


class CalibrationInUse(Stored):
    """Each dimension has either a standing or a gap."""

    file: str
    threshold: float
    dimensions: dict[str, Standing] = Field(default_factory=dict)
    gaps: dict[str, Gap] = Field(default_factory=dict)

    @classmethod
    def of(cls, calibration: Calibration, file: str, now: Binding) -> CalibrationInUse:
        then = calibration.bound_to
        gaps: dict[str, Gap] = {}
        for name in RUBRIC_NAMES:
            if then.judge_digests != now.judge_digests:
                gaps[name] = "other_judge"
            elif name not in calibration.dimensions:
                gaps[name] = "not_rated"
            elif then.rubric_digests.get(name) != now.rubric_digests[name]:
                gaps[name] = "other_rubric"
        fitting = {name: calibration.dimensions[name] for name in RUBRIC_NAMES if name not in gaps}
        return cls(file=file, threshold=calibration.threshold, dimensions=fitting, gaps=gaps)

    @property
    def adjustments(self) -> dict[str, Adjustment]:
        return {name: found.adjustment for name, found in self.dimensions.items() if found.adjustment}

    def mismatches(self) -> list[tuple[str, str]]:
        """What a user must be told of a file that does not fit, in English and in Chinese."""
        if "other_judge" in self.gaps.values():
            return [
                (
                    f"The calibration in {self.file} is not applied: it was made for another judge, or the "
                    "judge's settings or code have changed. Calibrate again.",
                    f"未应用 {self.file} 中的校准：它属于另一个裁判，或裁判的设置、代码已改动。请重新校准。",
                )
            ]
        return [
            (
                f"The calibration in {self.file} is not applied to {name}: its rubric has changed. "
                "Calibrate again.",
                f"“{RUBRIC_NAMES[name][1]}”的评分标准已改动，该维度未应用 {self.file} 中的校准。请重新校准。",
            )
            for name, gap in self.gaps.items()
            if gap == "other_rubric"
        ]


def read_calibration(path: Path) -> Calibration:
    return Calibration.read(_record(path), FORMAT)


def write_calibration(path: Path, calibration: Calibration) -> None:
    """Replaces an earlier calibration, and no other file."""
    if path.suffix.lower() != ".json":
        raise InputError("--output must name a JSON file for the calibration, such as calibration.json", path)
    if path.exists():
        try:
            _record(path)
        except InputError:
            raise InputError("exists and is no calibration; give --output another file", path) from None
    try:
        with replacing(path) as stream:
            stream.write(calibration.model_dump_json(indent=2).encode() + b"\n")
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None


def _record(path: Path) -> Record:
    record = None if is_table(path) else next(read_records(path), None)
    if record is None or record.fields.get("kind") != "calibration":
        raise InputError("is not a calibration file; `dialeval calibrate RUN SHEET` writes one", path)
    return record
