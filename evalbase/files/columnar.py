"""Streams the rows of Parquet and Arrow files, and finds those of a data set on the Hugging Face hub."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Any

from evalbase.errors import InputError, unreadable
from evalbase.files.jsonl import Record
from evalbase.files.text import check_unpacked
from sandbox.errors import missing_extra

HUB = "hf://"

_ENDINGS = (".parquet", ".arrow", ".feather")
_ADDRESS = re.compile(r"hf://datasets/([\w.-]+/[\w.-]+)(?:@([\w.%-]+))?/(.+)")
# One row's tests may take many megabytes.
_ROWS_AT_ONCE = 16
_BUFFER_BYTES = 2**20
_VALUE_BYTES = 8


def is_columnar(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() in _ENDINGS


def columnar_files(folder: Path) -> list[Path]:
    """The shards of one split, as the hub keeps them or as `save_to_disk` writes them."""
    files = [
        path
        for path in sorted(folder.iterdir())
        if is_columnar(path) and not path.name.startswith(("cache-", "."))
    ]
    if len(splits := {re.sub(r"-\d+-of-\d+.*", "", path.name) for path in files}) > 1:
        raise InputError(
            f"holds several splits ({', '.join(sorted(splits)[:5])}); name a file, or move one", folder
        )
    return files


def read_columnar(path: str | os.PathLike[str]) -> Iterator[Record]:
    """A record's line is the number of its row."""
    rows = (row for batch in batches_of(Path(path).expanduser()) for row in _rows(batch, path))
    return (Record(path, number, _as_json(row)) for number, row in enumerate(rows, 1))


def batches_of(path: Path, *, is_parquet: bool = False) -> Iterator[Any]:
    is_parquet = is_parquet or path.suffix.lower() == ".parquet"
    size = 0
    for batch in _parquet_batches(path) if is_parquet else _arrow_batches(path):
        # Every batch of a categorical column refers to the same dictionary.
        size += sum(getattr(column, "indices", column).nbytes for column in batch.columns)
        check_unpacked(size, path.stat().st_size, path)
        yield from (batch.slice(start, _ROWS_AT_ONCE) for start in range(0, len(batch), _ROWS_AT_ONCE))


def _parquet_batches(path: Path) -> Iterator[Any]:
    with parquet_file(path) as file:
        # Across row groups, pyarrow cannot make one batch of a large nested column.
        for group in range(file.num_row_groups):
            # One row may be too large to decode, so the sizes that the file declares come first.
            declared = file.metadata.row_group(group)
            values = (declared.column(place).num_values for place in range(declared.num_columns))
            size = max(declared.total_byte_size, _VALUE_BYTES * max(values, default=0))
            check_unpacked(size, path.stat().st_size, path)
            yield from file.iter_batches(_ROWS_AT_ONCE, [group], use_threads=False)


def _arrow_batches(path: Path) -> Iterator[Any]:
    with _reading(path, "Arrow") as arrow, arrow.memory_map(str(path)) as source:
        is_file = source.read(6) == b"ARROW1"
        source.seek(0)
        if is_file:
            file = arrow.ipc.open_file(source)
            yield from map(file.get_batch, range(file.num_record_batches))
        else:
            yield from arrow.ipc.open_stream(source)


def _rows(batch: Any, path: str | os.PathLike[str]) -> Any:
    try:
        return batch.to_pylist()
    except (ValueError, OverflowError) as error:
        raise InputError(f"holds a text or a time that cannot be read: {error}", path) from None


@contextmanager
def parquet_file(path: Path) -> Iterator[Any]:
    with (
        _reading(path, "Parquet") as arrow,
        arrow.parquet.ParquetFile(path, buffer_size=_BUFFER_BYTES, pre_buffer=False) as file,
    ):
        yield file


def from_hub(address: str) -> list[Path]:
    """Downloads, once, the files that `hf://datasets/OWNER/NAME[@REVISION]/PATTERN` matches."""
    parts = _ADDRESS.fullmatch(address)
    if parts is None or ".." in parts[3].split("/") or parts[3].startswith("/"):
        raise InputError("must have the form hf://datasets/OWNER/NAME/FILE, where FILE may hold a *", address)
    try:
        from huggingface_hub import snapshot_download
    except ImportError:
        raise missing_extra("hub", f"reading {address}") from None
    name, revision, pattern = parts.groups()
    try:
        folder = snapshot_download(
            name,
            repo_type="dataset",
            revision=revision and revision.replace("%2F", "/"),
            allow_patterns=pattern,
        )
    except Exception as error:  # its errors have no common base
        raise InputError(f"cannot be downloaded: {str(error).strip().splitlines()[0]}", address) from None
    if files := [path for path in sorted(Path(folder).glob(pattern)) if path.is_file()]:
        return files
    raise InputError("matches no file of that data set", address)


@contextmanager
def _reading(path: Path, kind: str) -> Iterator[Any]:
    try:
        import pyarrow.ipc
        import pyarrow.parquet
    except ImportError:
        raise missing_extra("parquet", f"reading {path}") from None
    try:
        yield pyarrow
    except FileNotFoundError:
        raise unreadable(path, FileNotFoundError(2, os.strerror(2))) from None
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"cannot be read as {kind}: {error}", path) from None


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return list(map(_as_json, value))
    if isinstance(value, (date, time)):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Decimal):
        return float(value)
    return value if isinstance(value, (str, int, float, type(None))) else str(value)
