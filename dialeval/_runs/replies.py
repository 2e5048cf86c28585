"""Reads replies that were collected elsewhere."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence

from dialeval._cases.case import Case
from dialeval._engine.dialog import Dialog, Message, script_for
from dialeval._runs.folder import Key
from dialeval._runs.reply_sheets import reply_records
from evalbase.chat import split_reasoning
from evalbase.errors import InputError, suggestion
from evalbase.files.jsonl import Record, read_records
from evalbase.files.tables import is_table
from evalbase.text import encodable

_REPLY_KEYS = ("reply", "response", "output", "prediction", "completion", "回复")
_MAY_BE_A_REPLY = re.compile(
    "repl|respon|output|predict|complet|generat|.answer|回复|回答|输出", re.IGNORECASE
)


def read_replies(path: str | os.PathLike[str], cases: Sequence[Case]) -> dict[Key, Dialog]:
    """Several rows for one case are its repeats. A null reply is no reply, not an empty one."""
    by_id = {case.case_id: case for case in cases}
    seen: Counter[str] = Counter()
    dialogs = {}
    for record in reply_records(path, cases) if is_table(path) else read_records(path):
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
    """Data sets call the right answer `answer`, and to score that would give full marks."""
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
            f"has {len(texts)} replies, but case {case.case_id!r} has {len(live)} turns to answer"
        )
    replies = dict(zip(live[-len(texts) :], texts, strict=True))
    messages = []
    for index, turn in enumerate(script_for(case, ask_for_plan=False)):
        messages.append(turn)
        if index in replies:
            reasoning, answer = split_reasoning(encodable(str(replies[index])))
            messages.append(Message(role="assistant", content=answer, reasoning=reasoning, answers=index))
    return Dialog(ending="answered", messages=tuple(messages))
