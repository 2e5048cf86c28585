"""Reads the sheets of an xlsx file as rows of text."""

from __future__ import annotations

import io
import os
import warnings
import zipfile
from typing import Any
from xml.etree.ElementTree import Element, iterparse

from evalbase.errors import InputError
from evalbase.files.tables.cells import MAX_CELLS, MAX_CHARS, TOO_MANY_CELLS, Row
from evalbase.files.tables.display import displayed

MAX_UNPACKED_BYTES = 64 * 2**20

_MAX_FORMAT_CHARS = 255  # as in Excel
# Chinese Excel and WPS store these formats by number alone, and openpyxl takes them for plain numbers.
_CHINESE_DATES = {
    **dict.fromkeys((27, 36, 50, 52, 57), "yyyy年m月"),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), "m月d日"),
    **dict.fromkeys((32, 34, 55), "h时mm分"),
    **dict.fromkeys((33, 35, 56), "h时mm分ss秒"),
    30: "m-d-yy",
    31: "yyyy年m月d日",
}


def read_sheets(path: str | os.PathLike[str], packed: bytes) -> dict[str, list[Row]]:
    """The rows of each visible sheet, by its name."""
    import openpyxl

    try:
        _check_archive(path, packed)
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions, which are not read.
            warnings.simplefilter("ignore")
            book = openpyxl.load_workbook(
                io.BytesIO(packed), read_only=True, data_only=True, keep_links=False
            )
            reader = _SheetReader(path)
            return {
                each.title: reader.rows(each) for each in book.worksheets if each.sheet_state == "visible"
            }
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file.
        cause = (
            f"is a damaged workbook ({str(error)[:80] or type(error).__name__}); open it and save it again"
        )
        raise InputError(cause, path) from None


def _check_archive(path: str | os.PathLike[str], packed: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("is not an xlsx workbook; save it as .xlsx or as CSV", path)
        # zipfile gives no more of a member than the size that it declares.
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MiB", path)
        for member in archive.infolist():
            # No spreadsheet declares XML entities, which can expand without bound. UTF-16 puts NULs between letters.
            if b"<!ENTITY" in archive.read(member).replace(b"\0", b""):
                raise InputError("defines XML entities; open it in a spreadsheet and save it again", path)


class _SheetReader:
    """Counts cells over all sheets, since a few bytes can name a cell that is very far away, or a long text."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = path
        self._cells = self._chars = 0

    def rows(self, sheet: Any) -> list[Row]:
        # Many programs state a sheet's size wrongly.
        sheet.reset_dimensions()
        grid = []
        for cells in sheet.iter_rows():
            self._count(len(cells) + 1)
            grid.append(
                ["" if cell.value is None else self._shown(cell, sheet.parent.epoch) for cell in cells]
            )
        merged = self._merged_ranges(sheet)
        rows = {line: cells for line, cells in enumerate(grid, 1) if any(map(str.strip, cells))}
        for left, top, _, bottom in merged:
            # A cell merged downwards belongs to each of its rows. One merged sideways is only wider.
            below = range(top + 1, min(bottom, len(grid)) + 1)
            value = rows.get(top, [])[left - 1 : left]
            self._count(len(below) * left, len(below) * len("".join(value)))
            for cells in (rows[line] for line in below if value and line in rows):
                cells += [""] * (left - len(cells))
                cells[left - 1] = value[0]
        width = max(map(len, rows.values()), default=0)
        self._count(sum(width - len(cells) for cells in rows.values()))
        return [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows.items()]

    def _shown(self, cell: Any, epoch: Any) -> str:
        text = _text(cell, epoch)
        self._count(0, len(text))
        return text

    def _count(self, cells: int, chars: int = 0) -> None:
        self._cells += cells
        self._chars += chars
        if self._chars > MAX_CHARS:
            raise InputError(f"holds more than the limit of {MAX_CHARS:,} characters", self._path)
        if self._cells > MAX_CELLS:
            raise InputError(TOO_MANY_CELLS, self._path)

    def _merged_ranges(self, sheet: Any) -> list[Any]:
        """openpyxl gives these only with the whole workbook in memory, and an object for each merged cell.

        The same pass refuses a formula that was never calculated, which would read as an empty cell.
        """
        from openpyxl.utils import range_boundaries

        merged = []
        with sheet._get_source() as source:
            for _, element in iterparse(source):
                tag = element.tag.rpartition("}")[2]
                if tag == "mergeCell":
                    merged.append(range_boundaries(element.attrib["ref"]))
                elif tag == "row":
                    element.clear()
                elif tag == "c" and _is_uncalculated(element):
                    place = f"cell {element.get('r')} of sheet {sheet.title!r}"
                    advice = "open the file in a spreadsheet and save it"
                    raise InputError(f"{place} is a formula with no result; {advice}", self._path)
        return merged


def _is_uncalculated(cell: Element) -> bool:
    return cell.find("{*}f") is not None and cell.get("t") != "str" and not cell.findtext("{*}v")


def _text(cell: Any, epoch: Any) -> str:
    code = _CHINESE_DATES.get(cell.style_array.numFmtId) if cell.data_type == "n" else None
    if code is None:
        return displayed(cell.value, (cell.number_format or "General")[:_MAX_FORMAT_CHARS])
    from openpyxl.utils.datetime import from_excel

    return displayed(from_excel(cell.value, epoch), code)
