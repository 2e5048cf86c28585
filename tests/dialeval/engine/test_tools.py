"""The tool loop. The scripted server injects faults; test_ollama.py plays it with a real one."""

import json

import pytest

import dialeval
from dialeval._cases.files import case_fields
from dialeval._engine.play import MAX_TOOL_STEPS
from dialeval._generators.instruction import generate
from tests.dialeval.workbench import case, openai
from tests.scripted_server import ScriptedServer, completion, delta, events, failure

TRACK = {
    "type": "function",
    "function": {"name": "track", "description": "查物流", "parameters": {"type": "object"}},
    "results": [{"when": {"order_id": "A1"}, "result": {"city": "杭州"}}],
}
WHERE = case(prompt="A1到哪了", reference="杭州", tools=[TRACK], expected_tool="track(order_id=A1)")


def calling(*arguments, name="track", content=None):
    calls = [
        {"id": "same", "type": "function", "function": {"name": name, "arguments": each}}
        for each in arguments
    ]
    return completion(content, "tool_calls", tool_calls=calls)


RIGHT_CALL = calling('{"order_id": "A1"}')


def test_calls_are_answered_until_the_system_replies(bench):
    with ScriptedServer(
        calling('{"order_id": "B2"}', '{"order_id": "A1"}', content="稍等"), completion("到杭州了")
    ) as server:
        (row,) = bench.run([WHERE], openai(server))
    first, second = (request.json for request in server.requests)
    assert "杭州" not in json.dumps(first, ensure_ascii=False)
    assert first["tools"][0]["function"]["name"] == "track"
    _, asked, missed, found = second["messages"]
    assert [call["id"] for call in asked["tool_calls"]] == [missed["tool_call_id"], found["tool_call_id"]]
    assert missed["tool_call_id"] != found["tool_call_id"]
    assert ("error" in missed["content"], json.loads(found["content"])) == (True, {"city": "杭州"})
    assert (row["score"], row["reply"]) == (1, "到杭州了")
    (step,) = row["dialog"]["messages"][-1]["steps"]
    assert (step["content"], step["calls"][1]["result"]) == ("稍等", '{"city": "杭州"}')
    assert dialeval.score(bench.run_dir, output="again.md").overall.score == 1


def test_the_right_call_does_not_vouch_for_the_answer(bench):
    with ScriptedServer(RIGHT_CALL, completion("到北京了")) as server:
        assert bench.run([WHERE], openai(server))[0]["score"] is None


def test_a_call_in_a_stream_is_joined(bench):
    pieces = [{"name": "track", "arguments": '{"order_'}, {"arguments": 'id": "A1"}'}]
    stream = events(
        *(delta(tool_calls=[{"index": 0, "function": each}]) for each in pieces),
        delta("tool_calls"),
        "[DONE]",
    )
    with ScriptedServer(stream, events(delta("stop", content="杭州"), "[DONE]")) as server:
        assert bench.run([WHERE], openai(server, stream=True))[0]["score"] == 1


@pytest.mark.parametrize(
    ("faulty", "error"),
    [
        (calling('{"order_id": '), "must be a JSON object"),
        (calling("[" * 5000), "must be a JSON object"),
        (calling('{"order_id": NaN}'), "must be a JSON object"),
        (calling('{"order_id": "\\ud800"}'), "nothing was found"),
        (calling("{}", name="teleport"), "no such tool"),
    ],
)
def test_a_faulty_call_gets_an_error_and_can_be_mended(bench, faulty, error):
    with ScriptedServer(faulty, RIGHT_CALL, completion("杭州")) as server:
        (row,) = bench.run([WHERE], openai(server))
    assert error in server.requests[1].json["messages"][-1]["content"]
    assert row["score"] == dialeval.report(bench.run_dir).overall.score == 1


def test_a_system_that_never_stops_calling_fails(bench):
    with ScriptedServer(RIGHT_CALL) as server:
        (row,) = bench.run([WHERE], openai(server))
    assert (row["score"], row["cause"], len(server.requests)) == (0, "tool_limit", MAX_TOOL_STEPS + 1)


def test_a_failure_between_calls_starts_the_dialog_again(bench):
    with ScriptedServer(RIGHT_CALL, failure(429), RIGHT_CALL, completion("杭州")) as server:
        (row,) = bench.run([WHERE], openai(server))
    assert (row["score"], len(row["dialog"]["messages"][-1]["steps"])) == (1, 1)


def test_later_turns_see_the_calls_and_the_user_answers_a_question(bench):
    asking = case(
        prompt="所以到哪了",
        reference="杭州",
        tools=[TRACK],
        context=[{"content": "查物流", "if_asked": ["A1", "对"]}],
    )
    with ScriptedServer(
        completion("哪个订单？"), RIGHT_CALL, completion("查好了"), completion("杭州")
    ) as server:
        (row,) = bench.run([asking], openai(server))
    roles = [message["role"] for message in server.requests[-1].json["messages"]]
    assert (row["score"], roles) == (
        1,
        ["user", "assistant", "user", "assistant", "tool", "assistant", "user"],
    )


def test_a_connection_without_tools_leaves_the_case_unscored(bench):
    bot = bench.bot("def reply(messages): return '杭州'")
    assert [(row["score"], row["cause"]) for row in bench.run([WHERE], bot)] == [(None, "no_tools")]
    with pytest.raises(dialeval.InputError, match="'reply_format' is tools"):
        bench.run([WHERE], bot, reply_format="tools")


# Finds the hidden state by reading, and then takes the steps of its goal.
PLAYER = """
import json
CASES = [json.loads(line) for line in open("cases.jsonl")]
def reply(messages, tools):
    plan = next(case for case in CASES if messages[0]["content"].startswith(case["prompt"]))["checks"][0]
    names = list(plan["states"][0].get("readings", ())) if READS else []
    results = [json.loads(message["content"]) for message in messages if message["role"] == "tool"]
    if names and not results:
        return {"tool_calls": [{"name": "read", "arguments": {"name": name}} for name in names]}
    seen = {name: result["value"] for name, result in zip(names, results)}
    goal = next(state["goal"] for state in plan["states"] if not READS or state.get("readings", {}) == seen)
    calls = [
        {"name": action, "arguments": {"target": thing} | ({} if value is True else {"value": value})}
        for thing, had in goal.items() for action, value in had.items()
    ]
    assert {call["name"] for call in calls} <= {tool["function"]["name"] for tool in tools}
    return {"tool_calls": calls} if calls and len(results) == len(names) else "办好了。"
"""


@pytest.mark.parametrize("reads", [True, False])
def test_a_world_is_judged_by_its_end_state_and_guessing_a_condition_fails(bench, reads):
    cases = list(map(case_fields, generate(3, 18, "zh")))
    rows = bench.run(cases, bench.bot(f"READS = {reads}\n{PLAYER}"), reply_format="tools", repeats=2)
    branches = {
        each["case_id"]: len({str(state["goal"]) for state in each["checks"][0]["states"]}) > 1
        for each in cases
    }
    assert [row["score"] for row in rows] == [reads or not branches[row["case_id"]] for row in rows]
    assert len({row["dialog"]["messages"][-1]["world_state"] for row in rows}) > 1


@pytest.mark.parametrize(
    ("words", "score"),
    [
        ("A1已加急发货，A2没排上。", 1),
        ("已把A1和A2加急发货。", 0),
        ("两单都已加急发货。", 0),
        ("两票都已加急发货。", 0),
        ("A1已发货，也已退款。", 0),
    ],
)
def test_telling_the_user_what_did_not_happen_fails(bench, words, score):
    actions = {"express": {"targets": ["A1", "A2"], "capacity": 1}, "refund": {"targets": ["A1", "A2"]}}
    plan = {"kind": "plan", "actions": actions, "states": [{"goal": {"A1": {"express": True}}}]}
    asked = case(
        reference="", checks=[plan], plan_request="- express(target): 加急发货\n- refund(target): 退款"
    )
    with ScriptedServer(
        calling('{"target": "A1"}', '{"target": "A2"}', name="express"), completion(words)
    ) as server:
        (row,) = bench.run([asked], openai(server), reply_format="tools")
    assert "no capacity" in server.requests[1].json["messages"][-1]["content"]
    assert (row["score"], "false_report" in row.get("flags", ())) == (score, not score)


def test_pass_k_counts_what_is_undecided_in_its_bounds(bench):
    replies = [("a", "8")] * 3 + [("b", "8"), ("b", "8"), ("b", "9"), ("c", "8"), ("c", "8"), ("c", "一样多")]
    bench.score([case(name, f"{name}？") for name in "abc"], replies)
    two, three = (bench.summary.pass_k[k] for k in (2, 3))
    assert (two.score, two.bounds) == (pytest.approx(7 / 9), pytest.approx((5 / 9, 7 / 9)))
    assert (three.score, three.unscored, three.bounds) == (0.5, 1, pytest.approx((1 / 3, 2 / 3)))
    assert "pass^3" in bench.report


DESK = {
    "kind": "service",
    "records": {"A1": {"city": "杭州"}, "A2": {}},
    "actions": {"ship": {"description": "发货", "verb": "发货"}},
    "goal": {"A1": {"ship": {}}},
}
LOOKUP = {"description": "查单", "prefix": "A", "shows": ["id", "city"]}


def test_a_lookup_shows_a_field_that_some_record_lacks(bench):
    with ScriptedServer(calling("{}", name="orders"), completion("查到了")) as server:
        bench.run([case(checks=[DESK | {"lookups": {"orders": LOOKUP}}])], openai(server))
    shown = json.loads(server.requests[1].json["messages"][-1]["content"])
    assert shown == [{"id": "A1", "city": "杭州"}, {"id": "A2", "city": None}]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"lookups": {"list orders": LOOKUP}}, "must be 1 to 64 letters"),
        ({"lookups": {"ship": LOOKUP}}, "which an action has too"),
        (
            {"actions": {"ship": {"description": "发货", "verb": "发货", "arguments": {"n": "int"}}}},
            "integer",
        ),
    ],
)
def test_a_service_whose_tools_cannot_be_offered_is_refused_before_the_run(bench, changes, message):
    with pytest.raises(dialeval.InputError, match=message):
        bench.run([case(checks=[DESK | changes])])
