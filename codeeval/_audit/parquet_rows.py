"""Streams the rows of a Parquet file, and writes some of them again with its schema."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from codeeval._audit.row import Row
from evalbase.errors import InputError
from sandbox.errors import missing_extra

# One row's tests may take many megabytes.
_ROWS_AT_ONCE = 16
_ROW_GROUP_BYTES = 32 * 2**20
_BUFFER_BYTES = 2**20


class ParquetRows:
    def __init__(self, path: Path) -> None:
        try:
            import pyarrow.parquet
        except ImportError:
            raise missing_extra("parquet", f"reading {path}") from None
        self._path, self._arrow = path, pyarrow

    def count(self) -> int:
        with self._opened() as file:
            return int(file.metadata.num_rows)

    def rows(self) -> Iterator[Row]:
        for batch in self._batches():
            yield from map(Row, batch.to_pylist())

    def copy(self, kept: Sequence[bool], target: BinaryIO, name: str) -> None:
        with self._opened() as file:
            schema, marks = file.schema_arrow, iter(kept)
        with self._arrow.parquet.ParquetWriter(target, schema) as writer:
            group, size = [], 0
            for batch in self._batches():
                group.append(batch.filter(list(islice(marks, batch.num_rows))))
                if (size := size + group[-1].nbytes) >= _ROW_GROUP_BYTES:
                    writer.write_table(self._arrow.Table.from_batches(group, schema))
                    group, size = [], 0
            writer.write_table(self._arrow.Table.from_batches(group, schema))

    def _batches(self) -> Iterator[Any]:
        with self._opened() as file:
            # Across row groups, pyarrow cannot make one batch of a large nested column.
            for group in range(file.num_row_groups):
                yield from file.iter_batches(_ROWS_AT_ONCE, [group], use_threads=False)

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        try:
            with self._arrow.parquet.ParquetFile(
                self._path, buffer_size=_BUFFER_BYTES, pre_buffer=False
            ) as file:
                yield file
        except (self._arrow.ArrowException, OSError) as error:
            raise InputError(f"cannot be read as Parquet: {error}", self._path) from None
