import json
from urllib.parse import parse_qs, urlsplit

import pytest

from dialeval import InputError, OutageError
from tests.dialeval.workbench import case, numbered, openai, saying
from tests.scripted_server import Answer, ScriptedServer, completion, delta, events

HISTORY = ["第一句", {"role": "assistant", "content": "写好的回答"}, "第二句"]


def http(server, **settings):
    return {"type": "http", "url": f"{server.url}/chat", **settings}


def test_written_turns_are_given_as_history_and_the_others_are_answered_live(bench):
    with ScriptedServer(completion("现答"), completion("8", usage={"prompt_tokens": 9})) as server:
        (row,) = bench.run(
            [case(context=HISTORY, eval_criteria="保密")], openai(server, system_prompt="你是客服")
        )
    said = [message["content"] for message in server.requests[-1].json["messages"]]
    assert said == ["你是客服", "第一句", "写好的回答", "第二句", "现答", "多少？"]
    assert (len(server.requests), row["score"]) == (2, 1)
    assert row["dialog"]["messages"][-1]["prompt_tokens"] == 9


def test_a_system_that_takes_one_message_gets_the_user_turns_replayed(bench):
    with ScriptedServer(Answer({"data": [{"text": "8"}]})) as server:
        request = {"q": "问：{{message}}", "sid": "{{session_id}}"}
        rows = bench.run(
            [case(context=HISTORY)],
            http(server, request=request, reply_path="data[0].text"),
            repeats=2,
            concurrency=1,
        )
    assert [sent.json["q"] for sent in server.requests] == ["问：第一句", "问：第二句", "问：多少？"] * 2
    assert len({sent.json["sid"] for sent in server.requests}) == 2
    assert [row["flags"] for row in rows] == [["replayed"]] * 2


@pytest.mark.parametrize("path", ["conversation.id", "header:X-Session"])
def test_a_session_id_that_the_server_issues_is_sent_back(bench, path):
    issuing = Answer({"reply": "好", "conversation": {"id": "s-1"}}, headers={"X-Session": "s-1; Path=/"})
    with ScriptedServer(issuing, Answer({"reply": "8"})) as server:
        system = http(server, request={"q": "{{message}}", "sid": "{{session_id}}"}, session_path=path)
        bench.run([case(context=["一", "二"])], system)
    assert [sent.json.get("sid", "absent") for sent in server.requests] == ["absent", "s-1", "s-1"]


def test_a_session_can_be_opened_by_its_own_endpoint_and_named_in_the_url(bench):
    with ScriptedServer(Answer({"id": "a/b"}), Answer("8")) as server:
        system = http(server, start="/new", session_path="id", reply_path="", method="get")
        system |= {"url": server.url + "/s/{{session_id}}", "request": {"q": "{{message}}"}}
        (row,) = bench.run([case(prompt="a&b=你")], system)
    opened, asked = (urlsplit(sent.path) for sent in server.requests)
    assert (opened.path, asked.path, parse_qs(asked.query)) == ("/new", "/s/a%2Fb", {"q": ["a&b=你"]})
    assert row["score"] == 1


@pytest.mark.parametrize(
    ("calls", "score"),
    [
        ([{"name": "track", "args": {"id": "A1"}, "result": "杭州"}], 1),
        ({"function": {"name": "track", "arguments": '{"id": "A1"}'}}, 1),
        (["track"], 0),
        ([], 0),
    ],
)
def test_the_calls_that_a_service_tells_of_are_checked(bench, calls, score):
    with ScriptedServer(Answer({"reply": "到了", "trace": calls})) as server:
        system = http(server, tool_calls_path="trace")
        assert bench.run([case(reference="", expected_tool="track(id=A1)")], system)[0]["score"] == score


def test_a_call_that_cannot_be_read_is_not_the_systems_failure(bench):
    with (
        ScriptedServer(Answer({"reply": "到了", "trace": [{"tool": "track"}]})) as server,
        pytest.raises(InputError, match="a call with no 'name'"),
    ):
        bench.run([case(expected_tool="track")], http(server, tool_calls_path="trace"))


def test_a_form_is_url_encoded(bench):
    with ScriptedServer(Answer({"reply": "8"})) as server:
        bench.run([case()], http(server, form=True, request={"q": "{{message}}", "n": 1}))
    assert parse_qs(server.requests[0].body.decode()) == {"q": ["多少？"], "n": ["1"]}


@pytest.mark.parametrize(
    ("answer", "settings"),
    [
        (events({"reply": "答案"}, {"other": 1}, {"reply": "是8"}, "[DONE]"), {"stream": "sse"}),
        (
            events({"reply": "答案"}, {"reply": "答案是8"}, {"reply": ""}),
            {"stream": "sse", "cumulative": True},
        ),
        (events("答案", "是8"), {"reply_path": ""}),
        (Answer(chunks=['{"reply": "答', '案"}\n{"reply": "是8"}\n']), {"stream": "lines"}),
        (Answer({"reply": "<think>是9</think>答案是8"}), {}),
    ],
)
def test_streams_are_joined_and_reasoning_is_left_out(bench, answer, settings):
    with ScriptedServer(answer) as server:
        (row,) = bench.run([case()], http(server, **settings))
    assert row["reply"] == "答案是8"


def test_an_openai_stream_and_tool_calls_become_the_reply(bench):
    call = {"index": 0, "function": {"name": "关灯", "arguments": '{"room": "客厅"}'}}
    with ScriptedServer(events(delta(content="好"), delta("tool_calls", tool_calls=[call]))) as server:
        (row,) = bench.run([case(reference="关灯")], openai(server, stream=True))
    text, calls = row["reply"].split("\n")
    assert (text, json.loads(calls)) == ("好", [{"name": "关灯", "arguments": {"room": "客厅"}}])


def test_a_wrong_reply_path_stops_the_run_and_shows_the_body(bench):
    with (
        ScriptedServer(Answer({"answer": "8"})) as server,
        pytest.raises(OutageError, match=r'greeting.*text is at: answer.*"answer": "8"'),
    ):
        bench.run(numbered(3), http(server))
    assert bench.rows() == []


@pytest.mark.parametrize(("reply_format", "sent"), [("plan", "关灯\n\n请写计划"), ("prose", "关灯")])
def test_prose_drops_the_request_for_a_plan(bench, reply_format, sent):
    with ScriptedServer(saying({sent: "8"})) as server:
        (row,) = bench.run(
            [case(prompt="关灯", plan_request="请写计划")], openai(server), reply_format=reply_format
        )
    assert row["score"] == 1


def test_cut_off_replies_and_dropped_history_are_flagged(bench):
    usage = {"prompt_tokens": 4096}
    with ScriptedServer(completion("好", usage=usage), completion("答案是", "length", usage=usage)) as server:
        (row,) = bench.run([case(context=["一"])], openai(server))
    assert row["flags"] == ["cut_off", "context_dropped"]


def test_a_session_id_that_cannot_be_sent_back_fails_that_case_alone(bench):
    def step(request):
        return Answer({"reply": "1", "id": "a\nb" if "第2题" in request.json["q"] else "a"})

    with ScriptedServer(step) as server:
        system = http(
            server, request={"q": "{{message}}"}, headers={"x-id": "{{session_id}}"}, session_path="id"
        )
        rows = bench.run(numbered(2), system, concurrency=1, retries=0)
    assert [row["status"] for row in rows] == ["scored", "error"]
