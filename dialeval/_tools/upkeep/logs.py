"""Reads the dialogs in a log, whichever of the usual layouts it has."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat, takewhile
from pathlib import Path
from typing import Any, Literal, NamedTuple

from dialeval._cases.transcript import SPEAKER_NAMES
from dialeval._tools.upkeep.masking.details import Kind
from evalbase.files.jsonl import Record, read_records
from evalbase.files.tables import column_key, damage_in, is_table, read_tables
from evalbase.text import encodable

Role = Literal["user", "assistant", "system", "other"]


def _keys(words: str) -> tuple[str, ...]:
    return tuple(map(column_key, words.split()))


_MESSAGES = _keys(
    "messages turns conversations conversation dialog dialogue utterances history chat log events 对话 消息列表"
)
_SESSION = _keys(
    "session_id conversation_id dialog_id dialogue_id chat_id thread_id conv_id session conversation dialog sid "
    "ticket_id sender_id 会话id 会话编号 会话号 会话 对话id 对话编号 user_id uid 用户id"
)
_ROLE = _keys(
    "role obj event from speaker sender author sender_type who direction 角色 发送方 发送者 说话人 发言人 发送人 type"
)
_TEXT = _keys("content text value utterance message msg body parts 内容 消息内容 消息 文本 聊天内容 对话内容")
_QUESTION = _keys(
    "user human question query prompt input q user_message user_input user_question user_query "
    "instruction 用户 问题 用户问题 提问 用户输入 客户"
)
_REPLY = _keys(
    "assistant bot answer response reply output a bot_reply bot_response bot_answer ai_response "
    "model_response 客服 回答 回复 答案 机器人回复 客服回复"
)
_REFERENCE = _keys(
    "reference reference_answer expected_answer expected_output ground_truth 参考答案 标准答案 正确答案"
)
_INSTRUCTIONS = _keys("system system_prompt 系统提示 系统提示词")
# Types of a message, or of a part of one, that the user never saw as a reply.
_UNSPOKEN = _keys(
    "reasoning thinking redacted_thinking thought tool_use tool_result function_call tool_response tool_output "
    "follow_up verbose knowledge"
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
    reference: str = ""  # For a user's turn, what the log calls the right reply.
    # The next message of the user's is another turn, though no reply stands between.
    is_whole_turn: bool = False


@dataclass
class LoggedDialog:
    line: int
    rows: int
    instructions: str = ""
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
            if _is_questions_only(fields):
                yield _questions(record, fields)
            elif (listed := _listed(record, fields)) is not None:
                # A row may hold the earlier turns as a list, and the latest exchange beside it.
                has_latest = all(isinstance(_value(fields, names), str) for names in (_QUESTION, _REPLY))
                latest = {key: fields[key] for key in (*_QUESTION, *_REPLY) if key in fields}
                items = [*listed, latest] if has_latest else listed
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
        dialog = LoggedDialog(records[0].line, len(records))
        for place, (record, item) in enumerate(items):
            dialog.messages += self._said(record, item, place)
        for record in records:
            dialog.personal.update(_personal(record.fields))
        fields = _by_key(records[0].fields)
        opening = [
            said.text
            for said in takewhile(lambda said: said.role != "user", dialog.messages)
            if said.role == "system"
        ]
        # Where the bot itself is called `system`, what it says first is a greeting.
        is_bot = all(said.role != "assistant" for said in dialog.messages) and len(opening) < sum(
            said.role == "system" for said in dialog.messages
        )
        dialog.instructions = _text(_value(fields, _INSTRUCTIONS)) or ("" if is_bot else "\n".join(opening))
        asked = [place for place, said in enumerate(dialog.messages) if said.role == "user"]
        if len(records) == 1 and asked and (reference := _text(_value(fields, _REFERENCE))):
            dialog.messages[asked[-1]] = dialog.messages[asked[-1]]._replace(reference=reference)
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
        if _is_unspoken(fields) or (
            isinstance(fields.get("event"), str)
            and not self._role(fields["event"])
            and "role" not in fields
            and not _first(fields, _REPLY)
        ):
            return []  # Such as Coze's suggested questions, and Rasa's actions.
        text = next((key for key in _TEXT if key in fields), None)
        speakers = [_speaker(fields[key]) for key in _ROLE if fields.get(key) is not None]
        if role := next(filter(None, map(self._role, speakers)), None):
            if text or "toolcalls" in fields:
                return [Said(role, _text(_value(fields, _TEXT)))]
        elif speakers and text and not _first(fields, _REPLY):
            raise record.error(
                f"has the role {speakers[0][:40]!r}; say who that is with --user-role or --assistant-role"
            )
        if any(key in fields for key in _REPLY) or (not text and _first(fields, _QUESTION)):
            # In Alpaca's layout the input is what the instruction is about.
            parts = dict.fromkeys(
                map(_text, (fields.get("instruction"), _value(fields, (*_QUESTION, *_TEXT))))
            )
            reply = _text(_value(fields, _REPLY))
            return [
                Said(
                    "user",
                    "\n\n".join(filter(None, parts)),
                    _text(_value(fields, _REFERENCE)),
                    is_whole_turn=not reply,
                ),
                Said("assistant", reply),
            ]
        if text:
            return [Said(in_turn, _text(fields[text]))]
        raise record.error(
            "has no list of `messages`, no `role` with `content`, and no `question` with `answer`; "
            f"rename its fields so, since it has: {', '.join(map(str, list(item)[:12])) or 'nothing'}"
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
            columns = {column_key(name): name for name in table.columns}
            session = _value(columns, _SESSION)
            for row in table.records:
                # Ids that have lost digits would join different people's dialogs.
                if session and (fault := damage_in(row, session)):
                    raise fault
                yield row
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
    # Dify's, Coze's and FastGPT's APIs give a page of messages.
    page = record.fields.get("data")
    page = page.get("list") if isinstance(page, dict) else page
    if isinstance(page, list) and page and all(isinstance(item, dict) for item in page):
        session = {} if _first(_by_key(page[0]), _SESSION) else {"session": f"line {record.line}"}
        return [Record(record.path, record.line, session | item) for item in page]
    return [record]


def _is_questions_only(fields: dict[str, Any]) -> bool:
    """As in MT-Bench, whose `turns` are all the user's. A logged session has both sides."""
    turns = None if _first(fields, _SESSION) else fields.get("turns")
    if not (isinstance(turns, list) and turns and all(isinstance(turn, str) for turn in turns)):
        return False
    labels = (found[1] for turn in turns if (found := _LABELLED.match(turn)))
    return not any(column_key(label) in _ROLES["user"] + _ROLES["assistant"] for label in labels)


def _questions(record: Record, fields: dict[str, Any]) -> LoggedDialog:
    turns, given = fields["turns"], _value(fields, _REFERENCE)
    references = given if isinstance(given, list) else [*[None] * (len(turns) - 1), given]
    pairs = zip(turns, chain(references, repeat(None)), strict=False)
    said = [Said("user", _text(turn), _text(reference), is_whole_turn=True) for turn, reference in pairs]
    return LoggedDialog(
        record.line, 1, _text(_value(fields, _INSTRUCTIONS)), said, dict(_personal(record.fields))
    )


def _is_unspoken(fields: dict[str, Any]) -> bool:
    return column_key(str(fields.get("type", ""))) in _UNSPOKEN or fields.get("thought") is True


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
        # Where the newest comes first, so do the later of those with one time.
        indices = range(len(records))[
            :: -1 if places[0] > places[-1] and places == sorted(places, reverse=True) else 1
        ]
        return [records[index] for index in sorted(indices, key=places.__getitem__)]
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


def _value(fields: dict[str, Any], keys: Sequence[str]) -> Any:
    return next((fields[key] for key in keys if fields.get(key) not in (None, "")), None)


def _speaker(value: Any) -> str:
    return str(value.get("role", value.get("type", "")) if isinstance(value, dict) else value)


def _text(value: Any) -> str:
    """Of a message in parts, the text; reasoning, pictures and tool calls are left out."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text, value)))
    if isinstance(value, dict):
        fields = _by_key(value)
        return "" if _is_unspoken(fields) else _text(_value(fields, _TEXT))
    return "" if value is None else encodable(str(value)).strip()
