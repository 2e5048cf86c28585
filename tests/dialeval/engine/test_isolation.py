from collections import defaultdict

import pytest

from dialeval import OutageError
from tests.dialeval.workbench import case, numbered
from tests.scripted_server import Answer, ScriptedServer, failure

LEAK = "leaks between dialogs"


def remembering(*, honours_sessions=True, honours_reset=True):
    """A stateful bot that answers with all that it has heard."""
    heard = defaultdict(list)

    def step(request):
        if request.path == "/reset":
            if honours_reset:
                heard.clear()
            return Answer("")
        memory = heard[request.json.get("sid") if honours_sessions else None]
        memory.append(request.json["q"])
        return Answer({"reply": "记得：" + "|".join(memory)})

    return step


def system(server, *, sessions=False, reset=False):
    request = {"q": "{{message}}", "sid": "{{session_id}}" if sessions else None}
    return {
        "type": "http",
        "url": server.url + "/chat",
        "request": request,
        "reset": "/reset" if reset else None,
    }


@pytest.mark.parametrize(
    ("isolation", "flaws", "leaks"),
    [
        ({}, {}, True),
        ({"sessions": True}, {}, False),
        ({"reset": True}, {}, False),
        ({"sessions": True, "reset": True}, {}, False),
        ({"sessions": True}, {"honours_sessions": False}, True),
        ({"reset": True}, {"honours_reset": False}, True),
    ],
)
def test_a_leak_is_caught_and_working_isolation_is_not_flagged(bench, isolation, flaws, leaks):
    cases = [case(name, f"{name}2", context=[f"{name}1"]) for name in "abcdef"]
    with ScriptedServer(remembering(**flaws)) as server:
        rows = bench.run(cases, system(server, **isolation), leak_probe=True)
    assert (LEAK in bench.report) == leaks
    assert ([row["reply"] for row in rows] == [f"记得：{name}1|{name}2" for name in "abcdef"]) != leaks


def test_without_either_isolation_the_report_warns_even_if_no_leak_shows(bench):
    with ScriptedServer(Answer({"reply": "8"})) as server:
        bench.run([case()], system(server), leak_probe=True)
    assert "Dialogs are not isolated" in bench.report


@pytest.mark.parametrize(
    ("parameters", "reset", "leaks"),
    [("", None, True), ("", "bot:forget", False), (", session_id", None, False)],
)
def test_the_same_holds_for_a_function(bench, parameters, reset, leaks):
    source = f"""
        heard, session_id = {{}}, None
        def forget(): heard.clear()
        def reply(messages{parameters}):
            heard[session_id] = heard.get(session_id, "") + messages[-1]["content"]
            return heard[session_id]
    """
    bench.run([case()], bench.bot(source, reset=reset), leak_probe=True)
    assert any(LEAK in warning for warning in bench.summary.warnings) == leaks


def test_a_broken_reset_stops_the_run_and_costs_no_points(bench):
    with ScriptedServer(failure(500)) as server, pytest.raises(OutageError, match="the reset failed"):
        bench.run(numbered(2), system(server, reset=True))
    assert bench.rows() == []


def test_headers_do_not_follow_a_reset_to_another_server(bench):
    with ScriptedServer(Answer({"reply": "8"})) as server, ScriptedServer(Answer("")) as other:
        for reset, receiver in (("/reset", server), (other.url, other)):
            bench.run([case()], system(server) | {"reset": reset, "headers": {"X-Token": "t"}})
            assert receiver.requests[0].headers.get("X-Token") == ("t" if receiver is server else None)
