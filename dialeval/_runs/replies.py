"""Reads replies that were collected elsewhere: JSON Lines, or a spreadsheet such as the cases with one more column."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from dialeval._cases.case import Case
from dialeval._cases.sheets import headers_of, numbers_rows
from dialeval._engine.dialog import Dialog, Message, script_for
from dialeval._runs.folder import Key
from evalbase.chat import split_reasoning
from evalbase.errors import InputError, suggestion
from evalbase.files.jsonl import Record, read_records
from evalbase.files.tables import Table, column_key, is_table, read_tables, scored_cell
from evalbase.text import counted, encodable

_REPLY_KEYS = ("reply", "response", "output", "prediction", "completion", "回复")
_MAY_BE_A_REPLY = re.compile(
    "repl|respon|output|predict|complet|generat|.answer|回复|回答|输出", re.IGNORECASE
)
_IDS, _QUESTIONS = headers_of("case_id"), headers_of("prompt")
# Not `answer` or 答案, which in a sheet of cases is the right answer.
_REPLY = re.compile(
    r"(?:bot|model|system|actual|ai)?(?:reply|response|output|prediction|completion)"
    r"|(?:bot|model|system|actual|ai)answer"
    r"|(?:机器人|模型|系统|客服|实际|bot|ai)?的?(?:回复|回覆|回答|输出)(?:内容)?|实际结果"
)
_REFERENCE = re.compile("reference|expected|gold|参考|期望|预期|标准", re.IGNORECASE)


def read_replies(path: str | os.PathLike[str], cases: Sequence[Case]) -> dict[Key, Dialog]:
    """Several rows for one case are its repeats. A null reply is no reply, not an empty one."""
    by_id = {case.case_id: case for case in cases}
    seen: Counter[str] = Counter()
    dialogs = {}
    for record in _sheet_records(path, cases) if is_table(path) else read_records(path):
        case_id = encodable(str(record.require("case_id"))).strip()
        if case_id not in by_id:
            raise record.error(
                f"the case file has no case {case_id!r}{suggestion(case_id, by_id)}; "
                "give --cases the file that these replies answer"
            )
        reply = record.require(_reply_key(record))
        if reply is not None:
            dialogs[case_id, seen[case_id]] = _dialog(by_id[case_id], reply, record)
            seen[case_id] += 1
    if not dialogs:
        raise InputError("holds no replies", path)
    return dialogs


def _reply_key(record: Record) -> str:
    """`answer` comes last, since data sets often keep the reference there, which would score full marks."""
    if name := next((name for name in _REPLY_KEYS if record.key(name)), None):
        return name
    if not record.key("answer"):
        return "reply"
    for other, value in record.fields.items():
        is_reference = re.search("reference|expected|gold", other, re.IGNORECASE)
        if isinstance(value, (str, list)) and _MAY_BE_A_REPLY.search(other) and not is_reference:
            raise record.error(f"has both 'answer' and {other!r}; call the system's reply 'reply'")
    return "answer"


def _dialog(case: Case, reply: object, record: Record) -> Dialog:
    last = len(case.context)
    live = [*filter(case.is_live, range(last)), last]
    texts = reply if isinstance(reply, list) else [reply]
    if not all(type(text) in (str, int, float) for text in texts):
        raise record.error("'reply' must be text, or a list of texts")
    if len(texts) not in (1, len(live)):
        raise record.error(
            f"has {counted(len(texts), 'reply', 'replies')}, "
            f"but case {case.case_id!r} has {counted(len(live), 'turn')} to answer"
        )
    replies = dict(zip(live[-len(texts) :], texts, strict=True))
    messages = []
    for index, turn in enumerate(script_for(case, ask_for_plan=False)):
        messages.append(turn)
        if index in replies:
            reasoning, answer = split_reasoning(encodable(str(replies[index])))
            messages.append(Message(role="assistant", content=answer, reasoning=reasoning, answers=index))
    return Dialog(ending="answered", messages=tuple(messages))


def _sheet_records(path: str | os.PathLike[str], cases: Sequence[Case]) -> Iterator[Record]:
    """Each row that has a reply, as a line of JSON Lines would state it."""
    ids, askers = {case.case_id for case in cases}, defaultdict(list)
    for case in cases:
        askers[case.prompt.strip()].append(case.case_id)
    tables = read_tables(path, [*_IDS, *_QUESTIONS, "reply", "回复"])
    # Beside the replies there may be a legend, or the cases.
    for table in [table for table in tables if _reply_columns(table)] or tables:
        reply, case_id, question = _columns(table)
        # The cases of a workbook with several sheets do not take their row numbers as ids.
        if case_id and question and numbers_rows(case_id):
            case_id = case_id if any(row.fields[case_id] in ids for row in table.records) else None
        for row in table.records:
            if (text := scored_cell(row, reply)) is not None:
                fields = {"case_id": _case_id(row, case_id, question, askers), "reply": text}
                yield Record(row.path, row.line, fields)


def is_reply_column(name: str) -> bool:
    return bool(_REPLY.fullmatch(column_key(name))) and not _REFERENCE.search(name)


def _reply_columns(table: Table) -> list[str]:
    return list(filter(is_reply_column, table.columns))


def _columns(table: Table) -> tuple[str, str | None, str | None]:
    """Those of the reply, the case's id and its question."""
    replies, case_id, question = _reply_columns(table), table.column(*_IDS), table.column(*_QUESTIONS)
    present = ", ".join(name[:30] for name in table.columns[:12])
    if not replies:
        raise table.header.error(f"has no 'reply' or '回复' column; it has: {present}")
    if replies[1:]:
        raise table.header.error(
            f"both {replies[0]!r} and {replies[1]!r} could be the reply; rename or delete one"
        )
    if not (case_id or question):
        raise table.header.error(f"has no 'case_id' or '编号' column, nor the questions; it has: {present}")
    return replies[0], case_id, question


def _case_id(
    row: Record, id_column: str | None, question_column: str | None, askers: Mapping[str, Sequence[str]]
) -> str:
    typed, question = (row.fields[column] if column else None for column in (id_column, question_column))
    asking = askers.get(question or "", ())
    if typed is None and len(asking) != 1:
        cause = "several cases ask its question" if asking else "no case asks its question"
        raise row.error(f"has a reply but no case id, and {cause}; see --cases")
    # Rows that were numbered afresh would give each reply to the wrong case.
    if typed is not None and asking and typed not in asking:
        raise row.error(
            f"has the id {typed!r}, but the question of case {asking[0]!r}; mend or delete the id"
        )
    return str(typed or asking[0])
