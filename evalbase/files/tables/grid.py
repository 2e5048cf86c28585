"""Rows of cells, before any of them is known to be the header."""

from __future__ import annotations

from typing import NamedTuple

MAX_CELLS = 5_000_000
MAX_CHARS = 64 * 2**20
MAX_WORKBOOK_CELL_CHARS = 32_767
TOO_MANY_CELLS = f"has more than the limit of {MAX_CELLS:,} cells; delete what is unused, or split the file"


class Row(NamedTuple):
    """A row that is not blank, and the line that it starts on."""

    line: int
    cells: list[str]
