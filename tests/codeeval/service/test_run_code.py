"""SandboxFusion's protocol, as its published client and verl use it."""

import asyncio
import base64

import pytest
import requests
import sandbox_fusion
from sandbox_fusion import CommandRunStatus, RunCodeRequest, RunStatus

from benchmarks import service_load
from codeeval._service.replies import HEARTBEAT_SECONDS


def encoded(data):
    return base64.b64encode(data).decode()


@pytest.fixture(params=["sync", "async"])
def client(request, service):
    def run(code, **fields):
        asked = RunCodeRequest(code=code, language="python", **fields)
        if request.param == "sync":
            return sandbox_fusion.run_code(asked, service.url, max_attempts=1)
        return asyncio.run(sandbox_fusion.run_code_async(asked, service.url, max_attempts=1))

    return run


def test_published_client_runs_a_script_with_input_and_files(client):
    reply = client(
        "import helper\nprint(input() * helper.N)\nopen('out/b', 'wb').write(open('out/a', 'rb').read()[::-1])",
        stdin="好\n",
        files={"helper.py": encoded(b"N = 2"), "out/a": encoded(b"\x00\xff"), "skipped": None},
        fetch_files=["./out/b", "skipped"],
    )
    assert (reply.status, reply.compile_result, reply.message) == (RunStatus.Success, None, "")
    assert (reply.run_result.stdout, reply.run_result.return_code) == ("好好\n", 0)
    assert reply.files == {"./out/b": encoded(b"\xff\x00")}


def test_published_client_sees_a_sleeper_time_out_with_its_output_so_far(client):
    reply = client("import time\nprint('begun', flush=True)\ntime.sleep(0.9)", run_timeout=0.1)
    run = reply.run_result
    assert (reply.status, run.status) == (RunStatus.Failed, CommandRunStatus.TimeLimitExceeded)
    assert (run.return_code, run.stdout) == (None, "begun\n")


@pytest.mark.parametrize(
    ("code", "return_code", "in_stderr"),
    [
        ("def f(:", 1, "SyntaxError"),
        ("exit(7)", 7, ""),
        ("input()", 1, "EOFError"),
        ("import ctypes; ctypes.string_at(0)", -11, ""),
        ("bytearray(2**29)", 1, "MemoryError"),
        ("while True: print('x' * 9999)", -9, "output_limit"),
    ],
)
def test_failing_script_is_failed_and_finished(service, code, return_code, in_stderr):
    reply = service.run(code, stdin=None, memory_limit_MB=None, compile_timeout=10, unknown_field=1)
    run = reply["run_result"]
    assert (reply["status"], run["status"], run["return_code"]) == ("Failed", "Finished", return_code)
    assert in_stderr in run["stderr"]


def test_memory_limit_is_the_requests_up_to_the_services(service):
    sizes = [(2**26, 32), (2**26, 128), (2**26, -1), (2**26, 4096), (2**29, 4096)]
    replies = [service.run(f"bytearray({size})", memory_limit_MB=limit) for size, limit in sizes]
    assert [reply["status"] for reply in replies] == ["Failed", *["Success"] * 3, "SandboxError"]
    assert "--max-memory" in replies[-1]["message"]


def test_large_and_undecodable_output_arrives(service):
    reply = service.run("import sys; sys.stdout.buffer.write(b'a' * 3_000_000 + b'\\xff')")
    assert reply["run_result"]["stdout"] == "a" * 3_000_000 + "\ufffd"


def test_client_that_gives_up_on_silence_is_kept_waiting(service):
    """verl posts like this, with a timeout that a long line for the workers would pass."""
    body = {"code": f"import time; time.sleep({HEARTBEAT_SECONDS + 0.5}); print(1)", "language": "python"}
    response = requests.post(f"{service.url}/run_code", json=body, timeout=60)
    assert response.content.startswith(b" ")
    assert response.json()["run_result"]["stdout"] == "1\n"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"language": "verilog"}, "language"),
        ({"run_timeout": 0}, "run_timeout"),
        ({"stdin": 1}, "stdin"),
        ({"files": {"a": "not base64!"}}, "base64"),
        ({"files": {"../a": ""}}, "relative path"),
        ({"fetch_files": ["/a"]}, "relative path"),
        ({"fetch_files": ["a", "./a"]}, "spellings"),
    ],
)
def test_bad_request_is_refused_with_its_cause(service, fields, cause):
    response = service.post("pass", **fields)
    assert response.status_code == 422
    assert cause in response.json()["detail"]


def test_many_clients_with_runaways_get_right_answers(service):
    work = service_load.cases(240, timeout=0.1)
    report = service_load.load(service.url, service.process.pid, work, clients=64)
    assert (report.errors, report.wrong, len(report.latencies)) == ([], [], 240)
    assert service.health()["requests"] == 0
    assert service.log.read_text() == ""
