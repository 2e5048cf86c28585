"""Cases in a spreadsheet, under the headers that a product team would give them."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from dialeval._cases.case import EXPECTATIONS
from dialeval._cases.dimensions import parse_dimension
from dialeval._cases.transcript import is_transcript
from evalbase.config.validation import fold
from evalbase.files.jsonl import Record
from evalbase.files.tables import Table, column_key, read_tables, scored_cell

# For each field: the headers that mean it, and those that mean it only where no column has one of the first.
_HEADERS = {
    "case_id": ("id 编号 用例编号 用例id 案例编号 题目编号 测试编号 題號 編號", "题号 序号 no no. #"),
    "dimension": ("维度 測試維度 維度 测试维度 评测维度 评估维度 能力维度", ""),
    "category": ("", "分类 分類 业务分类 用例分类 问题分类 类别 type 类型 能力"),
    "level": ("difficulty 难度 難度 难度等级 难度级别", "等级 级别 层级"),
    "prompt": (
        "question userinput 问题 問題 用户问题 用户输入 用户提问 测试问题 提问 题目",
        "input query 输入 问句 提示词",
    ),
    "reference_answer": (
        "reference expectedanswer 参考答案 參考答案 标准答案 正确答案 期望答案 预期答案 参考回复 期望回复 预期回复 "
        "期望回答 预期回答 标准回复 标准回答 参考回答",
        "answer expected expectedoutput expectedresult 答案 预期结果 期望结果 预期输出 期望输出",
    ),
    "eval_criteria": (
        "criteria rubric evaluationcriteria 评分标准 評分標準 评估标准 评判标准 评测标准 评价标准",
        "评分要点 考察点 得分点",
    ),
    "context": ("history 上下文 对话历史 历史对话 历史消息 前文 上文", ""),
    "domain": ("领域 業務領域 业务领域", ""),
    "group": ("分组", ""),
    "checks": ("", ""),
    "must_contain": ("mustinclude 必须包含 必須包含 应包含 必含", ""),
    "must_not_contain": ("mustnotinclude 不能包含 不得包含 不可包含 不应包含 禁止包含", ""),
    "must_match": ("必须匹配 必須匹配 正则 正则表达式", ""),
    "expected_tool": ("expectedtools 期望工具 预期工具 期望调用 预期调用", ""),
    "critical": ("mustpass 必须通过 必須通過 是否必须通过", ""),
    "tools": ("可用工具", ""),
    "passages": ("referencecontexts 依据 参考资料 参考文档 参考段落", ""),
    "if_asked": ("", ""),
    "plan_request": ("", ""),
    "metadata": ("元数据", ""),
}
_SURE = {column_key(name): field for field, (sure, _) in _HEADERS.items() for name in (field, *sure.split())}
_FALLBACK = {column_key(name): field for field, (_, names) in _HEADERS.items() for name in names.split()}
# The fields that decide a score, with words that suggest each one in an unknown header.
_HEADER_CUES = {
    "dimension": "维度|dimension",
    "level": "难度|difficulty",
    "reference_answer": "答案|标答|期望|预期|expected|gold|groundtruth",
    "eval_criteria": "(评|判|打分).*(标准|规则|要点)|criteri|rubric",
    "context": "上文|上下文|历史|history",
    "checks": "^checks$",
    "critical": "^critical$",
}
_DECIDING = ("prompt", "reference_answer", "eval_criteria", "passages", *EXPECTATIONS)
_KEPT_PREFIX = "metadata."
_NOTHING = frozenset(
    {"无", "無", "暂无", "空", "-", "--", "—", "——", "/", "n/a", "na", "none", "null", "nan"}
)
_JSON_START = re.compile(r'\{|\[\s*[\[\]{"\'“]')
_JSON_FIELDS = ("checks", "metadata", "tools")
# These hold plain text, or else a JSON list of texts.
_LISTS = ("eval_criteria", "must_contain", "must_not_contain", "must_match", "passages", "if_asked")
_DECIMAL_COMMA = re.compile(r"\D{0,3}\d+(?:\.\d{3})*,(?:\d{1,2}|\d{4,})\D{0,12}")
_POINT_OR_THOUSANDS = re.compile(r"\D{0,3}[1-9]\d{0,2}[.,]\d{3}\D{0,12}")


@dataclass(frozen=True)
class CaseSheet:
    table: Table
    columns: Mapping[str, str]
    """The column that gives each field."""

    @property
    def extra_columns(self) -> list[str]:
        return [name for name in self.table.columns if name not in self.columns.values()]

    @property
    def unmarked_columns(self) -> list[str]:
        """The extra columns whose headers do not say that they are notes."""
        return [name for name in self.extra_columns if not name.startswith(_KEPT_PREFIX)]

    def rows(self) -> Iterator[Record]:
        """Skips rows that hold only an id, as the unused rows of a template do."""
        for record in self.table.records:
            filled = [name for name, text in record.fields.items() if text]
            if any(_field(name, _SURE | _FALLBACK) != "case_id" for name in filled):
                yield record

    def fields(self, record: Record) -> dict[str, Any]:
        """A row as a line of JSON Lines would state it."""
        fields: dict[str, Any] = {
            field: scored_cell(record, column) if field in _DECIDING else record.fields[column]
            for field, column in self.columns.items()
        }
        if "dimension" not in fields and _is_dimension(self.table.sheet):
            fields["dimension"] = self.table.sheet
        if fields.get("dimension", "") is None and not fields.get("category"):
            advice = "fill it in on every row (merged cells count in xlsx, and are lost in CSV)"
            raise record.error(
                f"{self.columns['dimension']!r} is empty; {advice}, or give the row a category"
            )
        for field in ("context", "category", "expected_tool", *_JSON_FIELDS, *_LISTS):
            if text := fields.get(field):
                fields[field] = self._structured(record, field, text)
        extra = {
            name.removeprefix(_KEPT_PREFIX): record.fields[name]
            for name in self.extra_columns
            if record.fields[name]
        }
        metadata = fields.get("metadata") or {}
        return fields | {"metadata": metadata | extra if isinstance(metadata, dict) else metadata}

    def _structured(self, record: Record, field: str, text: str) -> Any:
        column = repr(self.columns[field])
        if fold(text) in _NOTHING:
            return None
        if field == "category":
            return text
        if field in _LISTS:
            return record.parse(text, column) if text.startswith('["') and text.endswith('"]') else text
        if field in _JSON_FIELDS or _JSON_START.match(text):
            return record.parse(text, column)
        if field == "context" and "\n" in text and not is_transcript(text):
            advice = "start each turn with 用户：/客服： or user:/assistant:"
            raise record.error(f"{column} has several lines and does not say who speaks first; {advice}")
        return text


def read_sheets(path: str | os.PathLike[str]) -> list[CaseSheet]:
    tables = read_tables(path, [*_SURE, *_FALLBACK])
    sheets = [CaseSheet(table, _columns(table, alone=len(tables) == 1)) for table in tables]
    # Beside the cases there may be a legend or a tally, with some of the same headers.
    asking = [sheet for sheet in sheets if "prompt" in sheet.columns or "reference_answer" in sheet.columns]
    for sheet in asking or sheets:
        _check_columns(sheet)
        _check_decimal_marks(sheet)
    return asking


def headers_of(field: str) -> list[str]:
    """The headers that may mean a field of a case, the surest first."""
    return [field, *" ".join(_HEADERS[field]).split()]


def numbers_rows(column: str) -> bool:
    """Whether a header, such as 序号, may stand over row numbers that are no ids."""
    return _field(column, _FALLBACK) == "case_id"


def as_row(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The cells that `CaseSheet.fields` reads back as `fields`."""
    return {
        name: value if isinstance(value, (str, int)) else json.dumps(value, ensure_ascii=False)
        for name, value in fields.items()
    }


def _field(column: str, names: Mapping[str, str]) -> str | None:
    return names.get(column_key(column))


def _columns(table: Table, *, alone: bool) -> dict[str, str]:
    found = _grouping_columns(table)
    # Row numbers start again on each sheet, so they are ids only where there is one.
    for names in (_SURE, {name: field for name, field in _FALLBACK.items() if alone or field != "case_id"}):
        earlier = set(found)
        for column in table.columns:
            field = _field(column, names)
            if field in (None, "category", *earlier):
                continue
            if (first := found.setdefault(str(field), column)) != column:
                raise table.header.error(
                    f"both {first!r} and {column!r} could be the {field!r} column; rename or delete one"
                )
    return found


def _grouping_columns(table: Table) -> dict[str, str]:
    """A column such as 分类 holds the team's own categories, unless it mostly names our dimensions."""
    has_dimension = any(_field(name, _SURE) == "dimension" for name in table.columns)
    order = [column_key(name) for name in headers_of("category")]
    found: dict[str, str] = {}
    for column in sorted(
        (name for name in table.columns if column_key(name) in order),
        key=lambda name: order.index(column_key(name)),
    ):
        cells = [record.fields[column] for record in table.records if record.fields[column]]
        is_dimension = not has_dimension and 2 * sum(map(_is_dimension, cells)) > len(cells)
        found.setdefault("dimension" if is_dimension else "category", column)
    return found


def _check_decimal_marks(sheet: CaseSheet) -> None:
    if (column := sheet.columns.get("reference_answer")) is None:
        return
    cells = [(record, record.fields[column] or "") for record in sheet.table.records]
    comma = next((text for _, text in cells if _DECIMAL_COMMA.fullmatch(text)), None)
    for record, text in cells if comma else ():
        if _POINT_OR_THOUSANDS.fullmatch(text):
            raise record.error(
                f"{column!r} is {text!r}, which may be a decimal or have a thousands separator, since {comma!r} "
                "has a decimal comma; write decimals with a point, and no thousands separator"
            )


def _check_columns(sheet: CaseSheet) -> None:
    header = sheet.table.header
    if "prompt" not in sheet.columns:
        present = ", ".join(name[:30] for name in sheet.table.columns[:12])
        raise header.error(f"has no 'prompt' or '问题' column; it has: {present}")
    # A misspelt header would be kept as metadata, and its column silently left out of scoring.
    for field in (field for field in _HEADER_CUES if field not in sheet.columns):
        for column in sheet.unmarked_columns:
            if _resembles(column_key(column), field):
                advice = f"name it {field!r} if it is, or {_KEPT_PREFIX + column!r} to keep it as a note"
                raise header.error(f"column {column!r} may be a case's {field!r}; {advice}")


def _resembles(key: str, field: str) -> bool:
    spellings = [name for name, meaning in _SURE.items() if meaning == field]
    return bool(re.search(_HEADER_CUES[field], key) or get_close_matches(key, spellings, 1, 0.75))


def _is_dimension(name: str | None) -> bool:
    try:
        return bool(parse_dimension(name))
    except ValueError:
        return False
