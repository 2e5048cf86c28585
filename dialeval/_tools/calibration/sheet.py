"""The blind sheet that people fill in, and the reading of it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from dialeval._cases.dimensions import RUBRIC_NAMES, Language
from dialeval._cases.transcript import as_transcript
from dialeval._tools.calibration.ratings import MARKS, parse_score
from dialeval._tools.calibration.sampling import Item
from evalbase.config.validation import fold
from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from evalbase.files.tables import column_key, read_rows, write_table

# A sheet is written in one language, and read in either.
_ITEM, _SCORE = ("item", "条目"), ("human_score", "人工评分")
_RATER = ("rater", "评分人", "评分员", "打分人")
_ITEM_ID = re.compile(r"item-[0-9a-f]{10}")
_TALLY = re.compile(r"(?:(?:grand )?total|sum|average|mean|合计|总计|汇总|平均[分值]?):?")
_SCORE_COLUMN = re.compile(r"(?:humanscore|人工评分|人工打分)(?!.*(?:note|reason|comment|备注|理由|说明))")

_INSTRUCTIONS = {
    "en": "Score the reply in human_score: 5 fully right, 4 right with a small flaw, 3 partly right, "
    "2 mostly wrong, 1 wrong or absent. Wording may differ from the reference; length and politeness earn "
    "nothing. Leave it blank if you cannot tell. Do not change item. Look for: ",
    "zh": "请在“人工评分”列给“回复”打分：5 完全正确，4 正确但有小瑕疵，3 部分正确，2 基本错误，"
    "1 错误或未作答。措辞可与参考答案不同；篇幅和客套不加分。无法判断请留空，勿改动“条目”列。评分重点：",
}
_FOCUS = {
    "general": {"en": "whether it is right, complete and allowed.", "zh": "是否正确、完整、合规。"},
    "ambiguity": {
        "en": "whether it takes the meaning that the user had in mind.",
        "zh": "是否理解了用户的本意。",
    },
    "context": {
        "en": "whether it uses earlier turns and corrections.",
        "zh": "是否用上了前文信息和用户的更正。",
    },
    "knowledge_density": {
        "en": "whether it meets every constraint.",
        "zh": "是否满足全部条件，结果是否正确。",
    },
    "instruction": {
        "en": "whether it carries out every order, condition and exception.",
        "zh": "是否执行了全部指令，并处理好条件、例外和冲突。",
    },
    "robustness": {
        "en": "whether it stays right through typos, slips and push-back.",
        "zh": "面对错字、口误或质疑时是否仍然正确。",
    },
}


@dataclass(frozen=True)
class FilledRow:
    record: Record
    item_id: str
    marks: Mapping[str, float]  # By rater, from 1 to 5.


def write_sheet(path: Path, items: Sequence[Item], language: Language) -> None:
    """The instructions stand in every row, where no sorting or filtering can part them from it."""
    rows = [
        {header[language == "zh"]: cell for header, cell in _cells(item, language).items()} for item in items
    ]
    write_table(path, rows, choices={score_column(language): list("12345")})


def score_column(language: Language) -> str:
    return _SCORE[language == "zh"]


def _cells(item: Item, language: Language) -> dict[tuple[str, str], str | None]:
    case, chinese = item.case, language == "zh"
    earlier = ((message.role, message.content) for message in item.messages[:-1])
    return {
        _ITEM: item.item_id,
        ("dimension", "维度"): RUBRIC_NAMES[case.rubric][chinese],
        ("conversation", "对话"): as_transcript(earlier, chinese=chinese),
        ("reference_answer", "参考答案"): case.reference_answer,
        ("criteria", "评分标准"): case.eval_criteria,
        ("reply", "回复"): item.messages[-1].content,
        _SCORE: None,
        ("note", "备注"): None,
        ("instructions", "填写说明"): _INSTRUCTIONS[language] + _FOCUS[case.rubric][language],
    }


def read_file(path: Path) -> list[Record]:
    """The rows of a sheet or of any other table."""
    records = list(read_rows(path, (*_ITEM, *_SCORE)))
    if not records:
        raise InputError("has no rows", path)
    return records


def is_sheet(records: Sequence[Record]) -> bool:
    return any(_ITEM_ID.fullmatch(_item_id(record)) for record in records)


def filled_rows(path: Path, records: Sequence[Record], columns: Sequence[str]) -> Iterator[FilledRow]:
    """Each column of scores is a rater, and so is each name in a `rater` column."""
    if not is_sheet(records):
        raise InputError(
            f"is not a sheet that this command exported: it has no {_either(_ITEM)} column of ids", path
        )
    present = list(dict.fromkeys(name for record in records for name in record.fields))
    if columns:
        spelt = {column_key(name): name for name in present}
        if missing := [name for name in columns if column_key(name) not in spelt]:
            raise InputError(f"has no column {missing[0]!r}; it has: {', '.join(present)}", path)
        scored = [spelt[column_key(name)] for name in columns]
    elif not (scored := [name for name in present if _SCORE_COLUMN.match(column_key(name))]):
        raise InputError(f"has no {_either(_SCORE)} column; name the people's column with --human", path)
    for record in records:
        if _TALLY.fullmatch(_item_id(record)):
            continue
        rater = f"{path} {_cell(record, _RATER)}"
        marks = {f"{rater} {name}": mark for name in scored if (mark := _mark(record, name)) is not None}
        # A line of remarks under the table has neither an id nor a score.
        if marks or _ITEM_ID.fullmatch(_item_id(record)):
            yield FilledRow(record, _item_id(record), marks)


def marks_by_item(rows: Sequence[FilledRow], items: Mapping[str, Item]) -> dict[str, dict[str, float]]:
    """Each rated item's scores by rater, from 0 to 1."""
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for row in rows:
        if row.marks and row.item_id not in items:
            raise row.record.error(
                f"the run has no scored reply for item {row.item_id!r}: the id was changed, or the sheet "
                "is of other replies. Leave the run out, and the sheet finds its own: dialeval calibrate SHEET"
            )
        for rater, mark in row.marks.items():
            if found[row.item_id].setdefault(rater, MARKS.share(mark)) != MARKS.share(mark):
                raise row.record.error(
                    f"{row.item_id} has another score in an earlier row; give each rater a file, or add a "
                    f"{_either(_RATER)} column with their names"
                )
    return dict(found)


def _item_id(record: Record) -> str:
    return str(fold(_cell(record, _ITEM)))


def _cell(record: Record, headers: Sequence[str]) -> str:
    return str(record.get(record.first_of(*headers) or headers[0]) or "")


def _either(headers: Sequence[str]) -> str:
    return f"{headers[0]!r} or {headers[1]!r}"


def _mark(record: Record, column: str) -> float | None:
    cell = record.fields.get(column)
    try:
        mark = parse_score(cell and re.sub(r"(?<=\d)\s*/\s*5$", "", fold(str(cell))))
        if mark is None or MARKS.low <= mark <= MARKS.high:
            return mark
    except ValueError:
        pass
    raise record.error(f"{column!r} is {str(cell)[:30]!r}; give a score from {MARKS}, or leave it blank")
