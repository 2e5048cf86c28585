"""Reads and writes a calibration file."""

from __future__ import annotations

from pathlib import Path

from dialeval._runs.folder import parsed
from dialeval._tools.calibration.record import FORMAT, Calibration
from evalbase.errors import InputError
from evalbase.files.atomic import replacing
from evalbase.files.jsonl import Record, read_records
from evalbase.files.tables import is_table


def read_calibration(path: Path) -> Calibration:
    return parsed(Calibration, _record(path), FORMAT)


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
