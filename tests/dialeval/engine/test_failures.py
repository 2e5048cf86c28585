import asyncio
import threading
import time

import pytest

from dialeval import OutageError
from dialeval._engine.throttle import Throttle
from dialeval._runs.folder import RunFolder
from tests.dialeval.workbench import case, last_said, numbered, openai, saying
from tests.scripted_server import Answer, ScriptedServer, completion, failure


def right(request):
    return completion(last_said(request).strip("第题"))


def times_asked(server, prompt):
    return sum(last_said(request) == prompt for request in server.requests)


@pytest.mark.parametrize(
    "fault", [Answer({"error": {"message": "oops"}}), completion(None), failure(500), Answer(hang_up=True)]
)
def test_a_faulty_answer_is_retried_then_an_error_and_never_the_text_none(bench, fault):
    with ScriptedServer(saying({"第1题": fault, "第2题": "2"})) as server:
        failed, fine = bench.run(numbered(2), openai(server))
    assert (failed["status"], failed["score"], failed["reply"], fine["score"]) == ("error", 0, None, 1)
    assert times_asked(server, "第1题") == 3
    assert "Scored 0: The system failed | 1" in bench.report


def test_a_passing_fault_is_retried_and_flagged(bench):
    with ScriptedServer(failure(500), right) as server:
        (row,) = bench.run(numbered(1), openai(server))
    assert (row["score"], row["flags"]) == (1, ["retried"])


def test_retry_after_is_waited_for(bench):
    moments = []

    def step(request):
        moments.append(time.monotonic())
        return failure(429, headers={"Retry-After": "1"}) if len(moments) == 1 else right(request)

    with ScriptedServer(step) as server:
        (row,) = bench.run(numbered(1), openai(server))
    assert row["score"] == 1
    assert moments[1] - moments[0] >= 1


def test_a_spent_quota_stops_the_run_resumably(bench):
    with ScriptedServer(right, failure(429, code="insufficient_quota"), right) as server:
        with pytest.raises(OutageError, match=r"(?s)quota.*--resume"):
            bench.run(numbered(3), openai(server), concurrency=1)
        assert len(server.requests) == 2
        assert [row["score"] for row in bench.resume()] == [1, 1, 1]
    assert times_asked(server, "第1题") == 1


def test_a_refused_max_tokens_is_sent_under_its_other_name(bench):
    refusal = failure(400, "Unsupported parameter", param="max_tokens", code="unsupported_parameter")
    with ScriptedServer(refusal, right) as server:
        (row,) = bench.run(numbered(1), openai(server, max_tokens=50))
    assert server.requests[1].json["max_completion_tokens"] == 50
    assert (row["score"], row["flags"]) == (1, ["request_changed"])


def test_three_repeats_are_three_calls_and_one_case(bench):
    with ScriptedServer(completion("8"), completion("9"), completion("8")) as server:
        rows = bench.run([case()], openai(server), repeats=3)
    assert (len(server.requests), [row["repeat"] for row in rows]) == (3, [0, 1, 2])
    assert (bench.summary.overall.score, bench.summary.overall.scored) == (pytest.approx(2 / 3), 1)


@pytest.mark.parametrize("outage", [failure(500), failure(401), Answer(hang_up=True), Answer(delay=60)])
def test_an_outage_stops_the_run_and_is_held_against_no_case(bench, outage):
    with (
        ScriptedServer(right, right, outage) as server,
        pytest.raises(OutageError, match="the system is down"),
    ):
        bench.run(numbered(12), openai(server), timeout=1, concurrency=2)
    assert all(row["score"] == 1 for row in bench.rows())
    assert {dialog.ending for dialog in RunFolder(bench.run_dir).dialogs().values()} == {"answered"}
    assert not bench.output.exists()


def test_a_canned_greeting_does_not_hide_a_dead_back_end(bench):
    server = ScriptedServer(right, right, saying({"你好": "您好！"}, otherwise=failure(500)))
    with server, pytest.raises(OutageError, match="the system is down"):
        bench.run(numbered(12), openai(server), concurrency=1)
    assert all(row["score"] == 1 for row in bench.rows())


def test_a_short_outage_is_sat_out_even_with_no_retries(bench):
    with ScriptedServer(right, *[failure(502)] * 6, right) as server:
        rows = bench.run(numbered(4), openai(server), retries=0, concurrency=1, outage_wait=60)
    assert [row["score"] for row in rows] == [1] * 4


def test_a_case_that_is_always_turned_away_as_busy_is_unscored(bench):
    with ScriptedServer(saying({"第1题": failure(503), "第2题": "2"})) as server:
        busy, fine = bench.run(numbered(2), openai(server))
    assert (busy["status"], busy["score"], busy["cause"], fine["score"]) == (
        "unscored",
        None,
        "unavailable",
        1,
    )


def test_a_system_that_fails_only_under_our_load_loses_nothing(bench):
    one_at_a_time = threading.Lock()

    def step(request):
        if not one_at_a_time.acquire(blocking=False):
            return failure(500, "overloaded")
        time.sleep(0.01)
        one_at_a_time.release()
        return right(request)

    with ScriptedServer(step) as server:
        rows = bench.run(numbered(20), openai(server), concurrency=8, retries=0, outage_wait=60)
    assert [row["score"] for row in rows] == [1] * 20


def test_a_dialog_that_fails_midway_starts_again_in_a_new_session(bench):
    with ScriptedServer(completion("好"), failure(500), completion("8")) as server:
        bench.run([case(context=["一"])], openai(server, headers={"X-Session": "{{session_id}}"}))
    assert [last_said(request) for request in server.requests] == ["一", "多少？", "你好", "一", "多少？"]
    sessions = [request.headers["X-Session"] for request in server.requests]
    assert sessions[0] == sessions[1] != sessions[3] == sessions[4]


def test_requests_fill_the_concurrency_and_never_exceed_it(bench):
    together, in_flight, counts = threading.Barrier(3, timeout=30), set(), []

    def step(request):
        in_flight.add(id(request))
        together.wait()
        counts.append(len(in_flight))
        in_flight.remove(id(request))
        return right(request)

    with ScriptedServer(step) as server:
        bench.run(numbered(12), openai(server), concurrency=3, timeout=60)
    assert (max(counts), len(counts)) == (3, 12)


def test_the_throttle_halves_once_for_one_burst_and_recovers():
    async def scenario():
        throttle = Throttle(8)
        async with throttle.slot() as first, throttle.slot() as second:
            throttle.back_off(first)
            throttle.back_off(second)
        limits = [throttle.limit]
        for _ in range(100):
            throttle.succeeded()
        return [*limits, throttle.limit]

    assert asyncio.run(scenario()) == [4, 8]
