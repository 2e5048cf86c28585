"""No reply crashes a check, or gets out of the score by breaking one."""

import json
import random

import pytest

from codeeval import Outcome
from dialeval._engine.dialog import MAX_REPLY_CHARS
from dialeval._scorers.checks.knowledge.amounts import read_amount
from dialeval._scorers.checks.knowledge.names import NameReader
from dialeval._scorers.checks.plans.execution import steps_of
from dialeval._scorers.checks.plans.extraction import extract
from dialeval._scorers.checks.slots import Slot
from dialeval._scorers.judge.reading import read_verdict
from dialeval._scorers.judge.rubric import load_rubrics
from dialeval._scorers.numbers import parse_reference
from evalbase.chat import Choice
from sandbox.errors import HarnessError
from sandbox.guest.status import Status
from tests.dialeval.workbench import attempt, case

RUBRIC = load_rubrics().dimensions["context"]
PIECES = [
    *" \n,.，。:()[]{}\"'`*\\$|=/%-120十万半点٣²\0\u0301",
    *(
        "答案是",
        "不是",
        "或",
        "分之",
        "1e60",
        "9" * 70,
        "上海",
        "乙店",
        "```json\n",
        '"score":',
        '"action":"set"',
    ),
]


def test_random_text_is_never_right_and_never_crashes_a_reader():
    chance = random.Random(0)
    slot, names = Slot(value=["北京"], rivals=["上海"]), NameReader([["甲店"], ["乙店"]])
    for _ in range(150):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 14)))
        assert not read_amount(text, parse_reference("787元"), "多少钱？", None).correct
        assert not slot.read(text).score
        assert not names.read(text, ["甲店"], ordered=True).correct
        assert "turn_on" not in "".join(extract(text, ["set", "turn_on"], []).blocks)
        assert not read_verdict(Choice(text), RUBRIC, "").sub_scores.get("history_use")


def test_padding_and_broken_programs(bench):
    checker = [{"kind": "program", "source": "def check(reply, case):\n    return int(reply) == 8"}]
    computed = [{"kind": "computed_number", "value": "8"}]
    trials = [
        (case("at_limit"), "8".ljust(MAX_REPLY_CHARS), 1, ""),
        (case("padded"), "9".ljust(MAX_REPLY_CHARS + 1), 0, "too_long"),
        (case("breaks_checker", checks=checker), "不告诉你", 0, "check:program"),
        (case("broken_checker", reference="八", checks=checker), "8.0", None, "case_error"),
        (case("crashes", checks=computed), "```python\nraise KeyError\n```", 0, "check:computed_number"),
        (case("lacks_library", checks=computed), "```python\nimport pandas\n```", None, "no_judge"),
        (
            case("floods", checks=computed),
            "```python\nprint(' ' * 10**6, 9)\n```",
            0,
            "check:computed_number",
        ),
    ]
    rows = bench.score([each[0] for each in trials], [(each[0]["case_id"], each[1]) for each in trials])
    assert {row["case_id"]: (row["score"], row.get("cause", "")) for row in rows} == {
        fields["case_id"]: (score, cause) for fields, _, score, cause in trials
    }


def test_a_runaway_reply_is_stored_in_part(bench):
    (row,) = bench.run([case()], bench.bot("def reply(messages): return '8' + ' ' * 10**6 + '。'"))
    assert (row["score"], row.get("cause", "")) == (0, "too_long")
    assert len(row["reply"]) < 2 * MAX_REPLY_CHARS + 100


@pytest.mark.parametrize(
    "steps",
    [
        '[{"action":"set",' + '{"a":' * 3000,
        '[{"action":"set","if":"0x' + "f" * 5000 + '"}]',
        "[" * 9000 + '"set"',
    ],
    ids=len,
)
def test_a_plan_that_defeats_its_parser_is_not_run(steps):
    assert not extract(f"```json\n{steps}\n```", ["set"], []).blocks


def test_a_failure_of_the_sandbox_is_not_the_plans():
    class Broken:
        def run_calls(self, *_, **__):
            return Outcome(status=Status.HARNESS_ERROR)

    with pytest.raises(HarnessError):
        steps_of("", [], {}, Broken())


@pytest.mark.parametrize(
    ("verdict", "reply", "score"),
    [
        ('{"score": 1}', '{"score": 1} {"score": 5}', 0),
        ('{"score": 5}', '{"score": 1} {"score": 5}', None),
        ('{"same_meaning": "否", "score": 5}', "", 0.4),
        ('{"reason": "\ud83d", "score": 5}', "", 1),
        ('{"score":' + " " * 40_000 + "x y}", "", None),
        ('{"score": 5, "reason":' + "{" * 40_000 + "}", "", 1),
    ],
    ids=range(6),
)
def test_a_verdict_is_read_or_refused(verdict, reply, score):
    assert read_verdict(Choice(verdict), RUBRIC, reply).score == score


def test_a_reason_may_quote_braces_from_the_reply():
    verdict = json.dumps({"reason": "It says {{7*7}}.", "score": 2})
    assert read_verdict(Choice(verdict), RUBRIC, "{{7*7}}").reason == "It says {{7*7}}."


@pytest.mark.parametrize(
    ("reply", "score"),
    [
        ("关于“家里有个光猫，还有个我自”，建议您查看帮助中心哦。", None),
        ("您的问题是家里有个光猫，还有个我自，建议您查看帮助中心哦。", None),
        ("关于“家里有个光猫，还有个我自”：请带光猫。", 1),
        ("请带“光猫”。", 1),
    ],
)
def test_quoting_the_question_is_no_answer(reply, score):
    slot = {"kind": "slot", "value": "光猫", "rivals": ["路由器"]}
    made = attempt(reply, prompt="家里有个光猫，还有个我自己买的路由器。要还哪个？", checks=[slot])
    assert made.case.checks[0].apply(made).score == score
