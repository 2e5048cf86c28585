"""`dialeval score` on a spreadsheet."""

import pytest

from evalbase.files.tables import write_table
from tests.dialeval.commanding import invoke, invoke_json
from tests.dialeval.workbench import case, numbered


def figures(name, cases="cases.jsonl"):
    found = invoke_json("score", name, "--cases", cases)
    return found["overall"], found["scored"], found["unscored"]


@pytest.mark.parametrize("name", ["mine.csv", "mine.xlsx"])
def test_the_sheet_of_cases_may_hold_the_replies(bench, name):
    rows = [
        {"序号": n, "维度": "知识密度", "问题": f"第{n}题", "答案": n, "机器人回复": reply}
        for n, reply in enumerate(["是1。", 7, None], 1)
    ]
    write_table(bench.folder / name, rows)
    assert figures(name, name) == (0.5, 2, 1)


def test_without_ids_a_reply_finds_its_case_by_the_question(bench):
    bench.jsonl("cases.jsonl", numbered(2))
    (bench.folder / "replies.csv").write_bytes(
        "回复记录\r\n问题;回答\r\n第2题;2\r\n第1题;1\r\n".encode("gbk")
    )
    assert figures("replies.csv") == (1, 2, 0)
    said = bench.command("score", "replies.csv", "--cases", "cases.jsonl").stderr
    assert said.startswith("Scoring stored replies to 2 cases;")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"case_id": "c1", "answer": 1}, "line 1: has no 'reply'"),
        ({"case_id": "c1", "回复（参考）": 1}, "line 1: has no 'reply'"),
        ({"case_id": "c1", "reply": 1, "output": 2}, "both 'reply' and 'output'"),
        ({"note": "c1", "reply": 1}, "has no 'case_id'"),
        ({"case_id": "c9", "reply": 1}, "line 2: the case file has no case 'c9'"),
        ({"case_id": "c2", "prompt": "第1题", "reply": 1}, "the question of case 'c1'"),
        ({"prompt": "第2题", "reply": 1}, "several cases ask"),
        ({"prompt": "第9题", "reply": 1}, "no case asks"),
    ],
)
def test_a_sheet_that_could_be_misread_is_refused(bench, row, message):
    bench.jsonl("cases.jsonl", [*numbered(2), case("again", "第2题")])
    write_table(bench.folder / "replies.csv", [row])
    assert message in invoke("score", "replies.csv", "--cases", "cases.jsonl", code=2)
