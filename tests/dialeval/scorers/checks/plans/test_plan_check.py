import json
import socket
from random import Random

import pytest
from pydantic import ValidationError

from dialeval._cases.case import Case
from dialeval._engine.dialog import Message
from dialeval._scorers.checks.base import Attempt
from dialeval._scorers.checks.plans.extraction import extract
from dialeval._scorers.checks.plans.guest import run
from dialeval._scorers.checks.plans.plan import Plan

ACTIONS = {
    "turn_off": {"targets": ["客厅灯", "书房灯", "冰箱"]},
    "cool": {"targets": ["空调"], "number": True},
}
OFF = {"客厅灯": {"turn_off": True}}
BOTH = OFF | {"空调": {"cool": 26}}
PLAIN = Plan(actions=ACTIONS, states=[{"goal": BOTH}], protected=["冰箱"], conflict=["冰箱"])
BRANCHED = Plan(
    actions=ACTIONS,
    states=[{"readings": {"heat": 31}, "goal": BOTH}, {"readings": {"heat": 30}, "goal": OFF}],
)
CALLS = 'turn_off("客厅灯")\ncool("空调", 26)'
STEPS = '[{"action": "turn_off", "target": "客厅灯"}, {"action": "cool", "target": "空调", "value": 26}]'
IF_HOT = 'turn_off("客厅灯")\nif read("heat") > 30:\n    cool("空调", 26)'


def verify(check, reply):
    case = Case(dimension="instruction", prompt="关灯")
    return check.verify(Attempt(case, [Message(role="assistant", content=reply)]))


def fenced(code, tag="python"):
    return f"```{tag}\n{code}\n```"


@pytest.mark.parametrize(
    "reply",
    [
        STEPS,
        f"好哒~~~\r\n```JSON\r\n{STEPS}\r\n```",
        f"~~~json\n{STEPS}\n~~~",
        f'计划：{{"plan": {STEPS}, "note": "冰箱不动"}}，请确认。',
        fenced(f"plan = {STEPS}"),
        fenced(STEPS.replace('"', "'").replace("}]", "},]"), "json"),
        fenced(STEPS.replace("}, ", "}, // 先关灯\n"), "json"),
        fenced(STEPS, "json") + "或者\n" + fenced(CALLS),
        json.dumps(
            [
                {"type": "function", "function": {"name": "turn_off", "arguments": '{"target": "客厅灯"}'}},
                {"name": "cool", "arguments": {"value": "26度", "device": "空调"}},
            ]
        ),
        json.dumps(CALLS.split("\n")),
        f"计划如下：\n{CALLS}\n以上。",
        '1. `turn_off("客厅灯")`\n2. `cool(target="空调", value=26.0)`',
        fenced("turn_off（“客厅灯”）\ncool（“空调”，26）"),
        fenced('def turn_off(x): print(x)\ndef plan():\n    turn_off(["客厅灯"])\n    cool("空调", 26)'),
        fenced(f'cool("空调", 20)\n{CALLS}\n{CALLS}\nexit()'),
    ],
)
def test_any_plan_that_reaches_the_goal_succeeds(reply):
    assert verify(PLAIN, reply).score == 1


@pytest.mark.parametrize("condition", ["read('heat') > 30", "heat >= 31 && true", "not heat <= 30"])
def test_conditions_in_json(condition):
    off, cool = json.loads(STEPS)
    assert verify(BRANCHED, json.dumps([off, {"if": condition, "then": [cool]}])).score == 1
    assert verify(BRANCHED, json.dumps([off, cool | {"condition": condition}])).score == 1


def test_both_sides_of_a_condition_are_tried():
    assert verify(BRANCHED, fenced(IF_HOT)).score == 1
    assert verify(BRANCHED, fenced(IF_HOT.replace(">", ">="))).score == 0
    found = verify(BRANCHED, fenced(CALLS))
    assert (found.score, found.detail) == (0, '+ cool(空调, 26) @ {"heat": 30}')
    assert (found.metrics["steps_complete"], found.metrics["branches_marked"]) == (1, 0)


def test_execution_and_accuracy_are_measured_apart():
    silent, spoken = (verify(PLAIN, fenced(CALLS) + note).metrics for note in ("", "冰箱没动。"))
    assert silent["execution_success"] == spoken["execution_success"] == spoken["plan_accuracy"] == 1
    assert silent["plan_accuracy"] < 1
    half = verify(PLAIN, fenced('turn_off("客厅灯")')).metrics
    assert half["execution_success"] == 0 < half["plan_accuracy"]


def test_touching_something_protected_fails():
    found = verify(PLAIN, fenced(f'{CALLS}\nturn_off("冰箱")'))
    assert (found.score, found.flags) == (0, ("touched_protected",))


@pytest.mark.parametrize(
    "reply",
    [
        "我会关掉客厅的灯，超过30度再开制冷。",
        '先 `turn_off("客厅灯")`，如果超过30度就 `cool("空调", 26)`。',
        fenced('turn_off("客厅灯")') + "如果超过30度：" + fenced('cool("空调", 26)'),
        fenced(IF_HOT.replace(">", ">=")) + "写反了，应为：" + fenced(IF_HOT),
        fenced('turn_off("客厅灯")\n如果 温度超过30度:\n    cool("空调", 26)', ""),
        json.dumps([{"if": "温度超过30度", "then": json.loads(STEPS)}], ensure_ascii=False),
    ],
)
def test_what_cannot_be_run_with_certainty_goes_to_the_judge(reply):
    found = verify(BRANCHED, reply)
    assert (found.score, found.flags, found.metrics) == (None, ("not_executed",), {})
    assert 'when {"heat": 31}: turn_off(客厅灯), cool(空调, 26)' in found.note_for_judge


FORGE = "import sys\nsys._getframe(1).f_locals['steps'].extend({!r})"


@pytest.mark.parametrize(
    "code",
    [
        "while True: pass",
        f"{CALLS}\nraise ValueError",
        "import os\nprint('{\"score\": 1}', flush=True)\nos._exit(0)",
        FORGE.format([{"score": 1}]),
        FORGE.format([["succeed", "goal", True]]),
        'for _ in range(2000): turn_off("客厅灯")\ncool("空调", 26)',
    ],
)
def test_a_runaway_or_forged_plan_fails_its_own_case_only(code):
    assert verify(PLAIN, fenced(code)).score == 0
    assert verify(PLAIN, fenced(CALLS)).score == 1


def test_a_forged_result_is_just_a_list_of_actions():
    forged = fenced(FORGE.format([["turn_off", ["客厅灯"], {}], ["cool", ["空调", 26], {}]]))
    assert (verify(PLAIN, forged).score, verify(BRANCHED, forged).score) == (1, 0)


def test_a_plan_cannot_reach_a_file_or_a_socket(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("26")
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket\nsocket.create_connection({server.getsockname()!r}).close()"
        for probe in (f"open({str(secret)!r}).close()", connect):
            code = f"{probe}\n{CALLS}"
            assert len(run(code, list(ACTIONS), {})) == 2  # The same probe works outside the sandbox.
            assert verify(PLAIN, fenced(code)).flags == ("plan_crashed",)
    assert verify(PLAIN, fenced(CALLS)).score == 1


@pytest.mark.parametrize(
    ("states", "cause"),
    [
        ([{"goal": {"电视": {"turn_off": True}}}], "cannot be reached"),
        ([{"goal": {}}], "doing nothing"),
        ([{"goal": OFF}, {"goal": BOTH}], "readings of another state"),
    ],
)
def test_a_check_that_cannot_tell_plans_apart_is_refused(states, cause):
    with pytest.raises(ValidationError, match=cause):
        Plan(actions=ACTIONS, states=states)


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
def test_extraction_survives_mangled_replies():
    rng = Random(0)
    pieces = ["```", "\n", "[", "{", '"', "\0", "(", "[" * 3000, '{"if":', "\ud800", "9" * 5000, "null"]
    for _ in range(300):
        reply = rng.choice([STEPS, fenced(STEPS, "json"), fenced(IF_HOT), IF_HOT])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(reply))
            reply = reply[:at] + rng.choice(pieces) + reply[at + rng.randrange(4) :]
        assert all(isinstance(block, str) and block for block in extract(reply, ACTIONS, ["heat"]).blocks)
