"""The responses are model-written after each platform's API reference or source. No real platform was run."""

import json

import pytest

import dialeval
from tests.dialeval.workbench import case
from tests.scripted_server import Answer, ScriptedServer, delta, events


def named(*pairs):
    chunks = [
        f"event: {name}\ndata: {data if isinstance(data, str) else json.dumps(data)}\n\n".encode()
        for name, data in pairs
    ]
    return Answer(headers={"Content-Type": "text/event-stream"}, chunks=chunks)


def dify(*payloads):
    return events(*({"conversation_id": "s1", **payload} for payload in payloads))


def coze_message(kind, content):
    return "conversation.message.completed", {"conversation_id": "s1", "type": kind, "content": content}


END = {"event": "message_end", "metadata": {"usage": {"prompt_tokens": 9, "completion_tokens": 4}}}
THOUGHT = {"event": "agent_thought", "id": "t", "tool": "track", "tool_input": '{"track": {"id": "A1"}}'}
ANSWERS = {
    "dify": dify(
        {"event": "workflow_started"},
        THOUGHT,
        THOUGHT | {"observation": '{"track": "ok"}', "thought": "是9"},
        {"event": "agent_message", "answer": "稍等\n是"},
        {"event": "message", "answer": "8"},
        END,
    ),
    "coze": named(
        ("conversation.chat.created", {"conversation_id": "s1"}),
        coze_message("answer", "稍等"),
        coze_message(
            "function_call",
            json.dumps({"name": "shop-track", "api_name": "track", "arguments": {"id": "A1"}}),
        ),
        coze_message("tool_response", "ok"),
        ("conversation.message.delta", {"type": "answer", "content": "是8"}),
        coze_message("answer", "是8"),
        coze_message("verbose", "{}"),
        coze_message("follow_up", "是9吗？"),
        ("done", '"[DONE]"'),
    ),
    "fastgpt": named(
        ("flowNodeStatus", {"status": "running"}),
        ("fastAnswer", delta(content="稍等\n")),
        ("toolCall", {"tool": {"id": "t", "toolName": "track", "functionName": "x7", "params": '{"id":'}}),
        ("toolParams", {"tool": {"id": "t", "params": '"A1"}'}}),
        ("toolResponse", {"tool": {"id": "t", "response": "ok"}}),
        ("answer", delta(reasoning_content="是9")),
        ("answer", delta(content="是8")),
        ("answer", "[DONE]"),
        ("flowResponses", [{"moduleName": "AI"}]),
    ),
    "rasa": Answer(
        [{"recipient_id": "u", "text": "稍等"}, {"image": "x.png"}, {"recipient_id": "u", "text": "是8"}]
    ),
}
ROUTES = {
    "dify": "/v1/chat-messages",
    "coze": "/v3/chat",
    "fastgpt": "/api/v1/chat/completions",
    "rasa": "/webhooks/rest/webhook",
}
VARIABLES = {"dify": "inputs", "coze": "custom_variables", "fastgpt": "variables", "rasa": "metadata"}


def system(name, server, base="", **settings):
    return {
        "type": name,
        "base_url": server.url + base,
        **({"bot_id": 7} if name == "coze" else {}),
        **settings,
    }


@pytest.mark.parametrize("name", ANSWERS)
def test_every_bubble_is_read_and_nothing_else(bench, name, monkeypatch):
    monkeypatch.setenv("BOT_KEY", "a-long-secret-key")
    asked = case(context=["你好"], metadata={"vip": "gold", "wrong_answer": "9"})
    with ScriptedServer(ANSWERS[name]) as server:
        (row,) = bench.run(
            [asked], system(name, server, api_key_env="BOT_KEY", variables={"vip": "{{metadata.vip}}"})
        )
    first, second = server.requests
    assert (row["reply"], row["score"]) == ("稍等\n是8", 1)
    assert (first.path, first.json[VARIABLES[name]]) == (ROUTES[name], {"vip": "gold"})
    assert first.headers["authorization"] == "Bearer a-long-secret-key"
    assert "a-long-secret-key" not in bench.everything_written()
    session = {"dify": "conversation_id", "fastgpt": "chatId", "rasa": "sender"}.get(name)
    assert (
        second.json[session] == (first.json[session] or "s1")
        if session
        else second.path.endswith("?conversation_id=s1")
    )
    if name != "rasa":
        (step,) = row["dialog"]["messages"][-1]["steps"]
        assert step["calls"] == [{"name": "track", "arguments": {"id": "A1"}, "result": "ok"}]


@pytest.mark.parametrize(
    ("name", "base"),
    [("dify", "/v1/"), ("dify", "/v1/chat-messages"), ("fastgpt", "/api"), ("fastgpt", "/api/v1")],
)
def test_the_base_may_hold_part_of_the_route(bench, name, base):
    with ScriptedServer(ANSWERS[name]) as server:
        bench.run([case()], system(name, server, base))
    assert server.requests[0].path == ROUTES[name]


HALF = {"event": "message", "answer": "是4"}


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        (
            "dify",
            dify(
                HALF, {"event": "error", "status": 400, "code": "completion_request_error", "message": "busy"}
            ),
        ),
        ("dify", dify(HALF, {"event": "workflow_finished", "data": {"status": "failed", "error": "x"}}, END)),
        ("dify", dify(HALF)),
        (
            "coze",
            named(
                coze_message("answer", "是4"),
                ("conversation.chat.failed", {"last_error": {"code": 5000}}),
                ("done", "[DONE]"),
            ),
        ),
        ("coze", Answer({"code": 4009, "msg": "busy"})),
        ("coze", named(coze_message("answer", "是4"))),
        (
            "fastgpt",
            named(("answer", delta(content="是4")), ("error", {"message": "x"}), ("answer", "[DONE]")),
        ),
        ("fastgpt", named(("answer", delta(content="是4")))),
        ("rasa", Answer({"status": "failure"})),
    ],
)
def test_half_a_reply_is_tried_again_and_not_scored(bench, name, fault):
    with ScriptedServer(fault, ANSWERS[name]) as server:
        assert bench.run([case()], system(name, server))[0]["score"] == 1


@pytest.mark.parametrize(
    ("name", "refusal", "words"),
    [
        ("coze", Answer({"code": 4100, "msg": "bad token"}), "check its settings"),
        ("dify", Answer({"code": "provider_quota_exceeded", "message": "spent"}, 400), "quota"),
    ],
)
def test_a_wrong_key_or_a_spent_quota_stops_the_run(bench, name, refusal, words):
    with ScriptedServer(refusal) as server, pytest.raises(dialeval.OutageError, match=words):
        bench.run([case()], system(name, server))


@pytest.mark.parametrize(
    ("settings", "answers", "reply"),
    [
        (
            {"reply_path": "answer"},
            [dify(HALF, {"event": "message_replace", "answer": "无可奉告"}, END)],
            "无可奉告",
        ),
        (
            {"reply_path": "answer"},
            [dify(HALF, {"event": "error", "status": 429}), ANSWERS["dify"]],
            "稍等\n是8",
        ),
        ({"reply_path": "content"}, [ANSWERS["coze"]], "稍等\n是8"),
        ({"reply_path": "[0].text"}, [ANSWERS["rasa"]], "稍等\n是8"),
        ({"reply_path": "data[*].text"}, [Answer({"data": [{"text": "甲"}, {}, {"text": "乙"}]})], "甲\n乙"),
    ],
)
def test_a_plain_http_config_reads_them_rightly_too(bench, settings, answers, reply):
    with ScriptedServer(*answers) as server:
        (row,) = bench.run([case()], {"type": "http", "url": server.url, **settings})
    assert row["reply"] == reply


def test_a_cases_variables_keep_their_type_and_reach_our_own_probes(bench):
    request = {"q": "{{message}}", "vip": "{{metadata.vip}}", "note": "级别{{metadata.会员 等级}}"}
    cases = [case("a"), case("b", "几？", metadata={"vip": True, "会员 等级": 3})]
    with ScriptedServer(Answer({"reply": "8"})) as server:
        bench.run(
            cases, {"type": "http", "url": server.url, "request": request}, leak_probe=True, concurrency=1
        )
    assert [(each.json.get("vip"), each.json["note"]) for each in server.requests] == [
        (True, "级别3")
    ] * 2 + [(None, "级别"), (True, "级别3")]
    with pytest.raises(dialeval.InputError, match=r"metadata.vip.*which no case has"):
        bench.run(
            cases[:1], {"type": "http", "url": server.url, "request": {"q": "{{message}}{{metadata.vip}}"}}
        )
