import gzip
import json
import re
import unicodedata

import pytest

from dialeval._cases.files import read_cases
from dialeval._scorers.checks import CHECKS
from dialeval._tools.purity.classifier import Suggestion
from dialeval._tools.upkeep import drafts
from dialeval._tools.upkeep.drafts import import_logs
from dialeval._tools.upkeep.logs import LogReader
from evalbase.errors import InputError
from evalbase.files.tables import to_csv, to_xlsx
from tests.outside import data_file

SAID = [("user", "有去成都的票吗"), ("assistant", "有，500元"), ("user", "那后天呢"), ("assistant", "450元")]
TEXTS = [text for _, text in SAID]


def messages(role="role", text="content", user="user", bot="assistant", said=SAID):
    return [{role: user if who == "user" else bot, text: words} for who, words in said]


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


ROWS = [
    {"会话ID": "s1", "时间": f"2024/3/5 {8 + place}:00", **row}
    for place, row in enumerate(messages("角色", "内容", "客户", "客服"))
]
PAIRS = [{"question": TEXTS[0], "answer": TEXTS[1]}, {"question": TEXTS[2], "answer": TEXTS[3]}]
LAYOUTS = {
    "openai.jsonl": jsonl(
        {"messages": [{"role": "system", "content": "秘密"}, *messages(), {"role": "tool", "content": "{}"}]}
    ),
    "parts.jsonl": jsonl(
        {"messages": messages(said=[(who, [{"type": "text", "text": t}]) for who, t in SAID])}
    ),
    "sharegpt.json": json.dumps(
        [{"conversations": messages("from", "value", "human", "gpt")}], indent=1
    ).encode(),
    "wrapped.json": json.dumps(
        {"data": [{"Turns": messages("Speaker", "utterance", "USER", "SYSTEM")}]}
    ).encode(),
    "lists.jsonl": jsonl(messages(), []),
    "strings.jsonl.gz": gzip.compress(jsonl({"dialog": TEXTS})),
    "history.jsonl": jsonl({"history": [TEXTS[:2]], "query": TEXTS[2], "response": TEXTS[3]}),
    "turns.jsonl": jsonl({"history": [{"user": pair["question"], "bot": pair["answer"]} for pair in PAIRS]}),
    "pairs.jsonl": jsonl(*({"session_id": 0, **pair} for pair in PAIRS)),
    "rows.jsonl": jsonl(*reversed(ROWS)),
    "rows.csv": to_csv(ROWS).decode("utf-8-sig").encode("gb18030"),
    "merged.xlsx": to_xlsx([ROWS[0], *(row | {"会话ID": None} for row in ROWS[1:])]),
    "headers.csv": to_csv(
        [{"session_id": 1, "user_question": a, "bot_response": b} for a, b in (TEXTS[:2], TEXTS[2:])]
    ),
    "thinking.jsonl": jsonl(
        {
            "messages": messages(
                said=[
                    (who, [{"type": "reasoning", "value": "想"}, {"type": "text", "value": t}])
                    for who, t in SAID
                ]
            )
        }
    ),
    "dify.json": jsonl(
        {
            "has_more": False,
            "data": [
                {"conversation_id": "c", "inputs": {}, "query": p["question"], "answer": p["answer"]}
                for p in PAIRS
            ],
        }
    ),
    "coze.json": jsonl(
        {
            "code": 0,
            "data": [
                {
                    "conversation_id": "c",
                    "role": "assistant",
                    "type": "follow_up",
                    "content": "还有呢？",
                    "created_at": 9,
                },
                *(
                    {"conversation_id": "c", "created_at": 2 - n // 2, **row}
                    for n, row in enumerate(messages()[::-1])
                ),
            ],
        }
    ),
    "fastgpt.json": jsonl(
        {
            "code": 200,
            "data": {
                "list": messages(
                    "obj",
                    "value",
                    "Human",
                    "AI",
                    [(who, [{"type": "text", "text": {"content": t}}]) for who, t in SAID],
                )
            },
        }
    ),
    "rasa.jsonl": jsonl(
        {
            "sender_id": "u",
            "events": [
                {"event": "action", "name": "action_listen"},
                *messages("event", "text", bot="bot"),
                {"event": "slot", "name": "a", "value": "b"},
            ],
        }
    ),
    "transcript.csv": to_csv(
        [{"id": 1, "dialog": "\n".join(f"{row['角色']}：{row['内容']}" for row in ROWS)}]
    ),
}


@pytest.fixture
def log(tmp_path, monkeypatch):
    """Writes a log. The classifier, which takes seconds to train, is left to the last test."""
    monkeypatch.setattr(
        drafts, "suggest_dimensions", lambda cases: [Suggestion("robustness", 1)] * len(cases)
    )

    def write(*rows, name="log.jsonl"):
        (tmp_path / name).write_bytes(jsonl(*rows))
        return tmp_path / name

    return write


def spoken(dialog):
    return [(said.role, said.text) for said in dialog.messages]


def test_instructions_and_references_are_kept(log):
    rows = [
        {"instruction": "Name a river.", "input": "", "output": "The Amur."},
        {"instruction": "Sort these.", "input": "9, 4", "output": "4, 9", "system": "Be brief."},
        {"user_input": "How long may I wait?", "response": "Two weeks", "reference": "14 days"},
        {"question_id": 1, "turns": ["Add 2 and 3.", "Now double it."], "reference": ["5", "10"]},
    ]
    assert [(case.turns, case.reference_answer) for case in import_logs([log(*rows)]).cases] == [
        ([("user", "Name a river.")], ""),
        ([("system", "Be brief."), ("user", "Sort these.\n\n9, 4")], ""),
        ([("user", "How long may I wait?")], "14 days"),
        ([("user", "Add 2 and 3.")], "5"),
        ([("user", "Add 2 and 3."), ("user", "Now double it.")], "10"),
    ]


def test_every_row_is_accounted_for(log):
    rows = [
        {"messages": messages()},
        {"messages": messages()[1:2]},
        PAIRS[1],
        {"question": "几点开门", "answer": "九点"},
    ]
    found = import_logs([log(*rows)], turns="first", limit=2)
    assert (found.rows, len(found.cases)) == (4, 2)
    assert found.skipped == {"other_turns": 1, "no_user_turn": 1, "over_limit": 1}


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_dialog(tmp_path, name):
    (tmp_path / name).write_bytes(LAYOUTS[name])
    dialogs = LogReader().dialogs(tmp_path / name)
    assert [spoken(dialog) for dialog in dialogs if dialog.messages] == [SAID]


def test_interleaved_sessions_stay_apart(log):
    path = log(*({"session_id": name, **row} for row in messages() for name in "ab"))
    assert list(map(spoken, LogReader().dialogs(path))) == [SAID, SAID]


def test_a_logged_reply_is_no_reference(log):
    thanks = [{"role": "user", "content": "好的，非常感谢！"}]
    found = import_logs([log({"messages": messages() + thanks}, {"messages": messages()})])
    assert [(case.prompt, case.reference_answer, case.checks) for case in found.cases] == [
        (TEXTS[0], "", ()),
        (TEXTS[2], "", ()),
    ]
    assert [(turn.role, turn.content) for turn in found.cases[1].context] == SAID[:2]
    assert found.cases[1].metadata["draft"]["logged_reply"] == "450元"
    assert found.skipped == {"duplicate": 2, "small_talk": 1}


def test_nothing_personal_is_written_in_any_field(log, tmp_path):
    said = [("user", "阿宝要退蓝鲸计划"), ("assistant", "阿宝，已发到 a.b@example.com")]
    row = {"id": "zhangsan-13812345678", "user": {"nickname": "阿宝"}, "messages": messages(said=said)}
    (tmp_path / "terms").write_text("蓝鲸计划\n", "utf-8")
    import_logs([log(row, name="13812345678.jsonl")], tmp_path / "out", mask=tmp_path / "terms")
    written = (tmp_path / "out").read_text("utf-8")
    assert "[NAME_1]要退[PRIVATE_1]" in written
    assert not re.search("阿宝|蓝鲸|zhangsan|13812345678|example", written)


def test_edited_drafts_are_neither_overwritten_nor_drafted_again(log, tmp_path):
    path, output = log({"messages": messages()}), tmp_path / "drafts.jsonl"
    import_logs([path], output, turns="first")
    with pytest.raises(InputError, match="exists already"):
        import_logs([path], output)
    assert [case.prompt for case in import_logs([path], known=[output]).cases] == [TEXTS[2]]


def test_an_unknown_role_or_layout_is_named(log):
    path = log({"messages": messages()}, {"messages": messages(user=1, bot=2)})
    with pytest.raises(InputError, match=r"line 2: has the role '1'.*--user-role"):
        import_logs([path])
    assert import_logs([path], user_roles=["1"], assistant_roles=["2"]).dialogs == 2
    with pytest.raises(InputError, match=r"line 1: has no list of `messages`.*it has: foo"):
        import_logs([log({"foo": 1})])
    with pytest.raises(InputError, match="gives no drafts"):
        import_logs([log()])


def long_numbers(text):
    """Broader than the masker, and no part of it: any six digits close together, but for dates and prices."""
    text = unicodedata.normalize("NFKC", text)
    text = re.sub(
        r"\d?\d:\d\d|20\d\d[-.]\d\d?[-.]\d\d?(-\d\.\d\d)?|(?<!\d)\d\d0-\d{2,3}0(?!\d)|\d+(\W{1,3}\d+)?(?= ?元)",
        "时",
        text,
    )
    return re.findall(r"(?:[\d零〇幺一二三四五六七八九][\W_]{0,3}){6,}", text)


def test_crosswoz_imports_with_no_phone_number_left(bench, tmp_path, few_bundled):
    source = data_file("dialog/logs_crosswoz_zh.jsonl.gz")
    logged = [
        said
        for line in gzip.decompress(source.read_bytes()).splitlines()
        for said in json.loads(line)["messages"]
    ]
    labelled = [value for said in logged for _, _, slot, value in said["dialog_act"] if slot == "电话"]
    phones = {number for value in labelled for number in re.findall(r"\d{7,}", value)}
    assert len(phones) > 200
    assert sum(bool(long_numbers(said["content"])) for said in logged) > 350

    # A dialog's last draft holds its earlier turns.
    done = bench.command("import", source, "--turns", "last", "--output", "drafts.jsonl", "--json")
    found = json.loads(done.stdout)
    assert "can miss" in found["warnings"][0]
    cases = read_cases(tmp_path / "drafts.jsonl", CHECKS)
    texts = [
        text
        for case in cases
        for text in (
            case.prompt,
            case.metadata["draft"]["logged_reply"],
            *(turn.content for turn in case.context),
        )
    ]
    assert found["dialogs"] == len(cases) == 500
    assert [number for text in texts for number in long_numbers(text)] == []
    written = (tmp_path / "drafts.jsonl").read_text("utf-8")
    assert [phone for phone in phones if phone in written] == []
    price_or_time = re.compile(r"\d+元|\d:\d\d|\d\.\d分")
    before = sum(len(price_or_time.findall(said["content"])) for said in logged)
    assert sum(len(price_or_time.findall(text)) for text in texts) == before


def test_sessions_whose_ids_a_spreadsheet_has_rounded_are_not_joined(tmp_path):
    log = tmp_path / "log.csv"
    log.write_bytes(to_csv([row | {"会话ID": "2.02403E+17"} for row in ROWS]))
    with pytest.raises(InputError, match=r"line 2: '会话ID' is 2\.02403E\+17"):
        list(LogReader().dialogs(log))
