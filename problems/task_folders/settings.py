"""benchmark.json: what a team's tasks need, and their limits."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from evalbase.errors import InputError, suggestion
from evalbase.files.jsonl import Record, read_records
from problems.formats.format import texts
from problems.formats.own_tests import CPU_SECONDS
from problems.task_folders.listing import entries
from sandbox.needs import NO_NEEDS, Needs

FILE_NAME = "benchmark.json"
BENCHMARK_FORMAT = 1

_VERSION = "benchmark_format"
_KEYS = (_VERSION, "packages", "processes", "file_modes", "loopback", "cpu_seconds", "memory_mib")
_PACKAGE = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]*")


@dataclass(frozen=True, slots=True)
class Settings:
    cpu_seconds: float = CPU_SECONDS
    memory_bytes: int | None = None
    needs: Needs = NO_NEEDS


def read_settings(root: Path) -> Settings:
    paths = [path for path in entries(root) if path.name.lower() == FILE_NAME]
    if not paths:
        return Settings()
    if len(paths) > 1 or not paths[0].is_file() or not paths[0].resolve().is_relative_to(root.resolve()):
        raise InputError("must be one plain file inside the set's folder", paths[0])
    records = list(islice(read_records(paths[0]), 2))
    if len(records) != 1:
        raise InputError(f'must hold one JSON object, such as {{"{_VERSION}": {BENCHMARK_FORMAT}}}', paths[0])
    [record] = records
    _require_known(record)
    memory = _number(record, "memory_mib", 1, 2**30)
    return Settings(
        _number(record, "cpu_seconds", 0.01, 24 * 3600, is_whole=False) or CPU_SECONDS,
        int(memory) * 2**20 or None,
        Needs(
            packages=_packages(record),
            processes=int(_number(record, "processes", 0, 2**16)),
            file_modes=_flag(record, "file_modes"),
            loopback=_flag(record, "loopback"),
        ),
    )


def _require_known(record: Record) -> None:
    if record.get(_VERSION) is None:
        raise record.error(f'does not say which format it has; add "{_VERSION}": {BENCHMARK_FORMAT}')
    if (version := _number(record, _VERSION, 1, 2**31)) != BENCHMARK_FORMAT:
        raise record.error(
            f"has format {version:g}, and this version reads {BENCHMARK_FORMAT}; upgrade codeeval"
        )
    for key in record.fields:
        if key.strip().casefold() not in _KEYS:
            raise record.error(f"{key!r} is not a setting{suggestion(key, _KEYS)}; use {', '.join(_KEYS)}")


def _number(record: Record, name: str, least: float, most: float, *, is_whole: bool = True) -> float:
    """0 if it is not set."""
    value = record.get(name)
    if value is None:
        return 0
    if type(value) not in (int, float) or not least <= value <= most or (is_whole and value % 1):
        raise record.error(f"{name!r} must be a {'whole ' * is_whole}number from {least:,} to {most:,}")
    return float(value)


def _flag(record: Record, name: str) -> bool:
    if not isinstance(value := record.get(name), bool | None):
        raise record.error(f"{name!r} must be true or false")
    return bool(value)


def _packages(record: Record) -> tuple[str, ...]:
    names = [] if record.get("packages") is None else texts(record, "'packages'", record.get("packages"))
    for name in names:
        if not _PACKAGE.fullmatch(name):
            raise record.error(f"'packages' holds {name!r}; give each package's name alone, as pip lists it")
    return tuple(names)
