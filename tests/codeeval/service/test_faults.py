"""Overload, clients that leave, workers that die, and the end."""

import asyncio
import json
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from codeeval import Limits
from codeeval._service.dispatch import Dispatcher
from codeeval._service.health import Health
from tests.codeeval.service.conftest import serving
from tests.running import eventually, is_alive, named, take_name

SLEEPER = f"{take_name('sleeper')}\nimport time; time.sleep(600)"


def send_without_waiting(service, code, held_back=0, **fields):
    body = json.dumps({"code": code, "language": "python", "run_timeout": 200, **fields}).encode()
    head = "POST /run_code HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: "
    connection = socket.create_connection(("127.0.0.1", service.port))
    connection.sendall(f"{head}{len(body) + held_back}\r\n\r\n".encode() + body)
    return connection


def test_full_service_says_504_and_drops_the_work_of_clients_that_left(tmp_path):
    with serving(tmp_path, "--workers", 1, "--max-requests", 3) as service:
        waker = "import signal; signal.signal(signal.SIGUSR1, lambda *_: exit())\n"
        with send_without_waiting(service, waker + SLEEPER):
            [sleeper] = eventually(lambda: named("sleeper", service.process.pid))
            with send_without_waiting(service, SLEEPER), send_without_waiting(service, SLEEPER):
                eventually(lambda: service.health()["waiting"] == 2)
                assert service.post("pass").status_code == 504
                assert service.health().items() >= {"status": "ok", "busy": 1, "requests": 3}.items()
            eventually(lambda: service.health().items() >= {"waiting": 0, "requests": 1}.items())
            sleeper.send_signal(signal.SIGUSR1)
            assert service.run("pass")["status"] == "Success"


def test_broken_host_is_a_sandbox_error_until_it_mends(tmp_path):
    def kill_workers():
        for worker in psutil.Process(service.process.pid).children():
            worker.kill()

    with serving(tmp_path, "--workers", 1, "--max-timeout", 0.1, "--problems", "humaneval") as service:
        late = service.run("while True: pass", run_timeout=5)
        assert (late["status"], "--max-timeout" in late["message"]) == ("SandboxError", True)
        kill_workers()
        assert service.run("pass")["status"] == "Success"

        (tmp_path / "tmp").rename(tmp_path / "gone")
        kill_workers()
        health = service.http.get("/v1/health")
        assert (health.status_code, health.json()["status"]) == (503, "failing")
        reply = service.run("pass")
        assert (reply["status"], reply["run_result"], bool(reply["message"])) == ("SandboxError", None, True)
        scored = service.http.post(
            "/v1/score", json={"samples": [{"task_id": f"HumanEval/{n}", "completion": ""} for n in range(9)]}
        )
        assert [row["passed"] for row in scored.json()["results"]] == [None] * 9

        (tmp_path / "tmp").mkdir()
        assert service.health()["status"] == "ok"


@pytest.mark.parametrize(("overdue_after", "status"), [(600, "ok"), (0, "failing")])
def test_worker_that_hangs_is_not_taken_for_a_busy_one(sandbox, overdue_after, status):
    async def report():
        dispatcher, release = Dispatcher(1), threading.Event()
        job = asyncio.ensure_future(dispatcher.call(release.wait, overdue_after))
        await asyncio.to_thread(eventually, lambda: dispatcher.busy)
        try:
            return await Health(sandbox, dispatcher, Limits()).report()
        finally:
            release.set()
            await job

    assert asyncio.run(report())["status"] == status


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_stop_answers_every_request_and_leaves_nothing(tmp_path, number):
    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", service.port)) == 0

    with serving(tmp_path, "--workers", 1) as service, ThreadPoolExecutor() as pool:
        replies = [pool.submit(service.run, SLEEPER, run_timeout=200) for _ in range(2)]
        eventually(lambda: named("sleeper", service.process.pid) and service.health()["waiting"])
        family = psutil.Process(service.process.pid).children(recursive=True)
        service.process.send_signal(number)
        if number == signal.SIGINT:
            eventually(lambda: not is_listening())
            service.process.send_signal(number)  # the second cuts the grace short
        assert [reply.result()["status"] for reply in replies] == ["SandboxError"] * 2
        assert {reply.result()["message"] for reply in replies} == {"the service was stopped"}
        assert service.process.wait(60) == 0
    assert not any(map(is_alive, family))
    assert list((tmp_path / "tmp").iterdir()) == []
    assert service.log.read_text() == ""


def test_stop_does_not_wait_for_clients_that_are_stuck(tmp_path):
    large = "open('large', 'wb').write(bytes(7_000_000))"
    with (
        serving(tmp_path, "--workers", 1) as service,
        send_without_waiting(service, "", held_back=1),
        send_without_waiting(service, large, fetch_files=["large"]) as not_reading,
    ):
        eventually(lambda: b'"status"' in not_reading.recv(4096, socket.MSG_PEEK))
        assert service.health()["requests"] == 2
        service.process.terminate()
        assert service.process.wait(60) == 0
    # uvicorn logs each request that it has to cancel.
    assert service.log.read_text() == ""
