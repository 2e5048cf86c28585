"""Splits CSV and TSV text into rows."""

from __future__ import annotations

import csv
import io
import os
import re
from collections.abc import Iterator

from evalbase.errors import InputError
from evalbase.files.tables.cells import MAX_CELLS, MAX_CHARS, TOO_MANY_CELLS, Row, unescape

_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)


def possible_delimiters(text: str) -> str:
    declared = _DECLARED.match(text)
    return declared[1] if declared else ",\t;"


def split_rows(
    text: str, delimiter: str, path: str | os.PathLike[str], verbatim: bool = False
) -> Iterator[Row]:
    if (null := text.find("\0")) >= 0:
        raise InputError(
            "holds a NUL character; save the file as CSV in UTF-8", path, text.count("\n", 0, null) + 1
        )
    if text.count(delimiter) + text.count("\n") > MAX_CELLS:
        raise InputError(TOO_MANY_CELLS, path)
    # This limit is global to the process, so never lower it.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARS))
    if declared := _DECLARED.match(text):
        text = "\n" + text[declared.end() :]
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=not verbatim, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield Row(line, cells if verbatim else [unescape(cell) for cell in cells])
            line = reader.line_num + 1
    except csv.Error:
        cause = 'has a quote that is not closed where its cell ends; write a quote inside a cell as ""'
        raise InputError(cause, path, line) from None
