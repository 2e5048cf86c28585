"""The blind review sheet: written without the labels, and read back once a reviewer has filled it in."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from dialeval._cases.case import Case
from dialeval._cases.dimensions import DIMENSIONS, has_chinese, parse_dimension
from dialeval._cases.transcript import as_transcript
from dialeval._tools.purity.blind import ITEM_PREFIX, BlindCase
from evalbase.config.validation import fold
from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from evalbase.files.tables import column_key, read_rows, write_table

UNCLEAR = "unclear"

# In English and in Chinese, as are the names of the dimensions.
_COLUMNS = (("item", "context", "prompt", "dimension", "comment"), ("条目", "上下文", "问题", "维度", "备注"))
_UNCLEAR_NAMES = (UNCLEAR, "不确定")
_UNCLEAR_SPELLINGS = {
    *_UNCLEAR_NAMES,
    "none",
    "other",
    "mixed",
    "several",
    "?",
    "无",
    "其他",
    "多个",
    "混合",
    "无法判断",
}
_KEY_COLUMNS = ("item", "条目", "case_id", "id", "编号", "用例编号")
_ANSWER_COLUMNS = ("dimension", "维度")


def export_sheet(path: Path, cases: Sequence[Case]) -> int:
    """Write a row for each distinct dialog, in the language of most, and say how many there are."""
    if os.path.isfile(path.expanduser()):
        raise InputError("exists, and may hold a review; delete it or name another file", path)
    dialogs = {seen.item: seen for seen in map(BlindCase.of, cases)}
    is_chinese = 2 * sum(has_chinese(seen.text) for seen in dialogs.values()) > len(dialogs)
    columns = _COLUMNS[is_chinese]
    rows = []
    # Sorted by hash, since the order of a case file would give the dimension away.
    for item, seen in sorted(dialogs.items()):
        earlier = as_transcript(seen.earlier, chinese=is_chinese)
        rows.append(dict(zip(columns, (item, earlier or None, seen.prompt, None, None), strict=True)))
    answers = [names[is_chinese] for names in (*DIMENSIONS.values(), _UNCLEAR_NAMES)]
    write_table(path, rows, columns, choices={columns[3]: answers})
    return len(rows)


def read_sheet(
    path: str | os.PathLike[str], cases: Sequence[Case]
) -> tuple[dict[str, str], list[InputError]]:
    """The dimension that the reviewer gave each case, by its id, and the answers that fit no case."""
    ids: dict[str, list[str]] = {case.case_id: [case.case_id] for case in cases}
    for case in cases:
        ids.setdefault(BlindCase.of(case).item, []).append(case.case_id)
    answers: dict[str, tuple[str, int]] = {}
    stale = []
    for record in read_rows(path, _KEY_COLUMNS + _ANSWER_COLUMNS):
        key, typed = _cell(record, _KEY_COLUMNS), _cell(record, _ANSWER_COLUMNS)
        if not typed:
            continue
        if not key:
            raise record.error("has a dimension but no item; restore the first column")
        if key not in ids:
            if re.fullmatch(r"v\d+-[0-9a-f]+", key) and not key.startswith(ITEM_PREFIX):
                raise record.error("is a review sheet of a newer format; upgrade codeeval")
            stale.append(record.error(f"{key!r} is of a case that has changed or gone"))
        answer = _answer(record, typed)
        for case_id in ids.get(key, ()):
            first, line = answers.setdefault(case_id, (answer, record.line))
            if first != answer:
                raise record.error(f"{key!r} has another dimension on line {line}")
    if not answers:
        cause = "reviews none of these cases; name the case file that it was exported from"
        raise InputError(cause if stale else "has no dimension filled in", path)
    return {case_id: answer for case_id, (answer, _) in answers.items()}, stale


def _cell(record: Record, names: Sequence[str]) -> str:
    for name in names:
        found = [column for column in record.fields if column_key(column) == column_key(name)]
        if found[1:]:
            raise record.error(
                f"has both {found[0]!r} and {found[1]!r}; give each reviewer a sheet of their own"
            )
        if found:
            return "" if (value := record.fields[found[0]]) is None else str(value).strip()
    raise record.error(
        f"has no {names[0]!r} or {names[1]!r} column; it has: {', '.join(list(record.fields)[:12])}"
    )


def _answer(record: Record, typed: str) -> str:
    """To name several dimensions is to say that the case is not pure."""
    if fold(typed) in _UNCLEAR_SPELLINGS:
        return UNCLEAR
    try:
        named = {parse_dimension(part) for part in re.split(r"[,;/+、，；]", typed) if part.strip()}
    except ValueError as error:
        raise record.error(f"the dimension {error}") from None
    return named.pop() if len(named) == 1 else UNCLEAR
