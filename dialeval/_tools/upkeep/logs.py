"""Reads the dialogs in a log, whichever of the usual layouts it has."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from dialeval._cases.transcript import SPEAKER_NAMES
from dialeval._tools.upkeep.masking.details import Kind
from evalbase.files.jsonl import Record, read_records
from evalbase.files.tables import column_key, is_table, read_tables
from evalbase.text import encodable

Role = Literal["user", "assistant", "system", "other"]


def _keys(words: str) -> tuple[str, ...]:
    return tuple(map(column_key, words.split()))


_MESSAGES = _keys(
    "messages turns conversations conversation dialog dialogue utterances history chat log 对话 消息列表"
)
_SESSION = _keys(
    "session_id conversation_id dialog_id dialogue_id chat_id thread_id conv_id session conversation dialog sid "
    "ticket_id 会话id 会话编号 会话号 会话 对话id 对话编号 user_id uid 用户id"
)
_ROLE = _keys(
    "role from speaker sender author sender_type who direction 角色 发送方 发送者 说话人 发言人 发送人 type"
)
_TEXT = _keys("content text value utterance message msg body parts 内容 消息内容 消息 文本 聊天内容 对话内容")
_QUESTION = _keys(
    "user human question query prompt input q user_message user_input 用户 问题 用户问题 提问 用户输入 客户"
)
_REPLY = _keys(
    "assistant bot answer response reply output a bot_reply bot_response 客服 回答 回复 答案 机器人回复 客服回复"
)
_ORDER = _keys(
    "turn turn_id turn_index seq sequence 轮次 timestamp time created_at ts datetime 时间 发送时间"
)
# Logs have more names for the two sides than people use in a transcript.
_ROLES: dict[Role, tuple[str, ...]] = {
    "user": _keys(SPEAKER_NAMES["user"] + " usr visitor guest caller buyer q in inbound"),
    "assistant": _keys(
        SPEAKER_NAMES["assistant"]
        + " sys gpt model robot operator staff support service seller a out outbound 人工客服"
    ),
    "system": _keys(SPEAKER_NAMES["system"] + " 系统"),
    "other": _keys("developer tool function observation function_call event note"),
}
_PERSONAL: dict[Kind, tuple[str, ...]] = {
    "NAME": _keys(
        "user_name customer_name full_name real_name nickname agent_name 姓名 客户姓名 用户名 用户姓名 昵称"
    ),
    "ADDRESS": _keys("address 地址 收货地址"),
    "PHONE": _keys("phone mobile tel 电话 手机 手机号"),
}
_LABELLED = re.compile(r"\s{0,4}([^\s:：]{1,12})[:：](.*)", re.DOTALL)


class Said(NamedTuple):
    role: Role
    text: str


@dataclass
class LoggedDialog:
    line: int
    messages: list[Said] = field(default_factory=list)
    personal: dict[str, Kind] = field(default_factory=dict)  # What the log's own fields say of the people.


@dataclass(frozen=True)
class LogReader:
    """The roles are names that a log uses beside the usual ones."""

    user_roles: Sequence[str] = ()
    assistant_roles: Sequence[str] = ()

    def dialogs(self, path: Path) -> Iterator[LoggedDialog]:
        sessions: dict[str, list[Record]] = {}
        session = ""
        for record in _records(path):
            fields = _by_key(record.fields)
            if (listed := _listed(record, fields)) is not None:
                # A row may hold the earlier turns as a list, and the latest exchange beside it.
                latest = [fields.get(_first(fields, names) or "") for names in (_QUESTION, _REPLY)]
                items = [*listed, latest] if all(isinstance(text, str) for text in latest) else listed
                yield self._dialog([record], [(record, item) for item in items])
            elif key := _first(fields, _SESSION):
                session = str(fields[key])
                sessions.setdefault(session, []).append(record)
            elif _first(fields, _ROLE) and _first(fields, _TEXT):
                # A merged cell is empty below its first row.
                sessions.setdefault(session, []).append(record)
            else:
                yield self._dialog([record], [(record, record.fields)])
        for records in sessions.values():
            yield self._dialog(records, [(record, record.fields) for record in _in_order(records)])

    def _dialog(self, records: Sequence[Record], items: Sequence[tuple[Record, Any]]) -> LoggedDialog:
        dialog = LoggedDialog(records[0].line)
        for place, (record, item) in enumerate(items):
            dialog.messages += self._said(record, item, place)
        for record in records:
            dialog.personal.update(_personal(record.fields))
        # MultiWOZ and its like call the bot `system`.
        if not any(said.role == "assistant" for said in dialog.messages):
            first = next((place for place, said in enumerate(dialog.messages) if said.role == "user"), 0)
            dialog.messages[first:] = [
                Said("assistant", said.text) if said.role == "system" else said
                for said in dialog.messages[first:]
            ]
        dialog.messages = [
            said for said in dialog.messages if said.text and said.role in ("user", "assistant")
        ]
        return dialog

    def _said(self, record: Record, item: Any, place: int) -> list[Said]:
        in_turn: Role = "assistant" if place % 2 else "user"
        if isinstance(item, str):
            labelled = _LABELLED.match(item)
            if labelled and (role := self._role(labelled[1])):
                return [Said(role, _text(labelled[2]))]
            return [Said(in_turn, _text(item))]
        if isinstance(item, list) and len(item) == 2:
            if isinstance(item[0], str) and len(item[0]) > 1 and (role := self._role(item[0])):
                return [Said(role, _text(item[1]))]
            return [Said("user", _text(item[0])), Said("assistant", _text(item[1]))]
        if not isinstance(item, dict):
            raise record.error("has a message that is neither text, an object nor a question with its answer")
        fields = _by_key(item)
        text = next((key for key in _TEXT if key in fields), None)
        speakers = [_speaker(fields[key]) for key in _ROLE if fields.get(key) is not None]
        if role := next(filter(None, map(self._role, speakers)), None):
            if text or "toolcalls" in fields:
                return [Said(role, _text(fields.get(_first(fields, _TEXT) or "")))]
        elif speakers and text and not _first(fields, _REPLY):
            raise record.error(
                f"has the role {speakers[0][:40]!r}; say who that is with --user-role or --assistant-role"
            )
        if any(key in fields for key in _REPLY) or (not text and _first(fields, _QUESTION)):
            question = fields.get(_first(fields, (*_QUESTION, *_TEXT)) or "")
            return [
                Said("user", _text(question)),
                Said("assistant", _text(fields.get(_first(fields, _REPLY) or ""))),
            ]
        if text:
            return [Said(in_turn, _text(fields[text]))]
        raise record.error(
            "has no list of `messages`, no `role` with `content`, and no `question` with `answer`; "
            f"it has: {', '.join(map(str, list(item)[:12])) or 'nothing'}"
        )

    def _role(self, name: str) -> Role | None:
        key = column_key(name)
        if key in map(column_key, self.user_roles):
            return "user"
        if key in map(column_key, self.assistant_roles):
            return "assistant"
        return next((role for role, names in _ROLES.items() if key in names), None)


def _records(path: Path) -> Iterator[Record]:
    if is_table(path):
        for table in read_tables(path, (*_SESSION, *_ROLE, *_TEXT, *_QUESTION, *_REPLY, *_MESSAGES)):
            yield from table.records
        return
    for record in read_records(path, lists_as="messages"):
        yield from _unwrapped(record)


def _unwrapped(record: Record) -> list[Record]:
    """An export may be one object, with its dialogs under a key such as `data`."""
    for value in record.fields.values():
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            inner = _by_key(value[0])
            if any(isinstance(inner.get(key), list) for key in _MESSAGES):
                return [Record(record.path, record.line, item) for item in value]
    return [record]


def _listed(record: Record, fields: dict[str, Any]) -> list[Any] | None:
    for key in _MESSAGES:
        value = fields.get(key)
        if isinstance(value, str) and re.match(r'\s*\[\s*[{\["]', value):
            value = record.parse(value, repr(key))
        if isinstance(value, list):
            return value
        if isinstance(value, str) and "\n" in value and _LABELLED.match(value):
            return re.split(r"\n(?=[^\s:：]{1,12}[:：])", value)
    return None


def _in_order(records: list[Record]) -> list[Record]:
    """By a turn number or a time that every row has, and otherwise as in the file."""
    rows = [_by_key(record.fields) for record in records]
    for key in _ORDER:
        stamps = [str(row.get(key, "")).strip() for row in rows]
        if all(re.fullmatch(r"\d{1,20}(\.\d{1,9})?", stamp) for stamp in stamps):
            places = [[float(stamp)] for stamp in stamps]
        elif all(re.fullmatch(r"\d{4}[-/年][\d\sTZ/:.+月日-]{3,40}", stamp) for stamp in stamps):
            places = [[float(part) for part in re.findall(r"(?<=:)\d\d\.\d+|\d+", stamp)] for stamp in stamps]
        else:
            continue
        return [records[index] for index in sorted(range(len(records)), key=places.__getitem__)]
    return records


def _personal(fields: dict[str, Any]) -> Iterator[tuple[str, Kind]]:
    for key, value in _by_key(fields).items():
        if isinstance(value, dict):
            yield from _personal(value)
            if key in ("user", "customer") and isinstance(name := value.get("name"), str):
                yield name.strip(), "NAME"
        elif isinstance(value, str):
            yield from ((value.strip(), kind) for kind, names in _PERSONAL.items() if key in names)


def _by_key(fields: dict[str, Any]) -> dict[str, Any]:
    return {column_key(key): value for key, value in fields.items()}


def _first(fields: dict[str, Any], keys: Sequence[str]) -> str | None:
    return next((key for key in keys if fields.get(key) is not None), None)


def _speaker(value: Any) -> str:
    return str(value.get("role", value.get("type", "")) if isinstance(value, dict) else value)


def _text(value: Any) -> str:
    """Of a message in parts, the text; pictures and tool calls are left out."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text, value)))
    if isinstance(value, dict):
        fields = _by_key(value)
        return _text(fields.get(_first(fields, _TEXT) or ""))
    return "" if value is None else encodable(str(value)).strip()
