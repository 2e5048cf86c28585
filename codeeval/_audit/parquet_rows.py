"""Streams the rows of a Parquet file, and writes some of them again with its schema."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path
from typing import BinaryIO

from codeeval._audit.row import Row
from evalbase.errors import InputError
from evalbase.files.columnar import batches_of, parquet_file
from sandbox.errors import missing_extra

_ROW_GROUP_BYTES = 32 * 2**20


class ParquetRows:
    def __init__(self, path: Path) -> None:
        try:
            import pyarrow.parquet
        except ImportError:
            raise missing_extra("parquet", f"reading {path}") from None
        self._path, self._arrow = path, pyarrow

    def count(self) -> int:
        with parquet_file(self._path) as file:
            return int(file.metadata.num_rows)

    def rows(self) -> Iterator[Row]:
        for batch in batches_of(self._path, is_parquet=True):
            try:
                rows = batch.to_pylist()
            except (OverflowError, ValueError) as error:  # such as a date out of range, or text not in UTF-8
                raise InputError(f"holds a value that cannot be read: {error}", self._path) from None
            yield from map(Row, rows)

    def copy(self, kept: Sequence[bool], target: BinaryIO, name: str) -> None:
        with parquet_file(self._path) as file:
            schema, marks = file.schema_arrow, iter(kept)
        with self._arrow.parquet.ParquetWriter(target, schema) as writer:
            group, size = [], 0
            for batch in batches_of(self._path, is_parquet=True):
                # Slices, since pyarrow cannot filter columns of every type.
                places = list(compress(range(batch.num_rows), marks))
                group += [batch] if len(places) == batch.num_rows else [batch.slice(at, 1) for at in places]
                if (size := size + batch.get_total_buffer_size()) >= _ROW_GROUP_BYTES:
                    writer.write_table(self._arrow.Table.from_batches(group, schema))
                    group, size = [], 0
            writer.write_table(self._arrow.Table.from_batches(group, schema))
