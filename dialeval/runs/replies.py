"""Reads replies that were collected elsewhere."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence

from codeeval._chat import split_reasoning
from dialeval._validation import encodable
from dialeval.cases.case import Case
from dialeval.engine.dialog import Dialog, Message, script_for
from dialeval.runs.folder import Key
from problems.errors import InputError, suggestion
from problems.jsonl import Record, read_records

_REPLY_KEYS = ("reply", "response", "answer", "output")


def read_replies(path: str | os.PathLike[str], cases: Sequence[Case]) -> dict[Key, Dialog]:
    """Several rows for one case are its repeats. A null reply is no reply, not an empty one."""
    by_id = {case.case_id: case for case in cases}
    seen: Counter[str] = Counter()
    dialogs = {}
    for record in read_records(path):
        case_id = encodable(str(record.require("case_id"))).strip()
        if case_id not in by_id:
            raise record.error(
                f"the case file has no case {case_id!r}{suggestion(case_id, by_id)}; see --cases"
            )
        reply = record.require(next((name for name in _REPLY_KEYS if record.key(name)), "reply"))
        if reply is not None:
            dialogs[case_id, seen[case_id]] = _dialog(by_id[case_id], reply, record)
            seen[case_id] += 1
    if not dialogs:
        raise InputError("holds no replies", path)
    return dialogs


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
