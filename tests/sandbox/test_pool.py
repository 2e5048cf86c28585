"""Workers come and go; verdicts stay right and nothing is left."""

import multiprocessing
import os
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from codeeval import HarnessError, Limits, Sandbox, Status
from tests.running import eventually, is_alive, named, take_name

PATIENT = Limits(cpu_seconds=60)
WAITS = f"""
import signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
{take_name("waiting")}
signal.sigwait([signal.SIGUSR1])
def f(): return 1
"""


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def waiting_program(but=None):
    return eventually(lambda: [process for process in named("waiting") if process != but])[0]


@pytest.mark.parametrize("victim", ["program", "tester", "fork server", "supervisor"])
def test_a_killed_process_costs_no_verdict(scratch, victim):
    with Sandbox(workers=1) as sandbox, ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(sandbox.run_calls, WAITS, "f", [()], limits=PATIENT)
        program = waiting_program()
        server = program.parent()
        tester = next(child for child in server.children() if child != program and is_alive(child))
        family = {"program": program, "tester": tester, "fork server": server, "supervisor": server.parent()}
        family[victim].kill()
        waiting_program(but=program).send_signal(10)
        assert outcome.result().results == (1,)
    assert not any(map(is_alive, family.values()))
    assert list(scratch.iterdir()) == []


def test_a_program_that_always_takes_its_worker_down_fails_alone(scratch):
    with Sandbox(workers=1, isolation="none") as sandbox:
        assert sandbox.run_script("import os\nos.kill(os.getsid(0), 9)").status is Status.CRASHED
        assert sandbox.run_script("print(1)").passed
    assert list(scratch.iterdir()) == []


def test_closing_stops_a_running_program_and_gives_it_no_verdict(scratch):
    with ThreadPoolExecutor(1) as thread:
        with Sandbox(workers=1) as sandbox:
            outcome = thread.submit(sandbox.run_script, WAITS, limits=PATIENT)
            program = waiting_program()
        with pytest.raises(HarnessError, match="closed"):
            outcome.result()
    assert not is_alive(program)
    assert list(scratch.iterdir()) == []


def test_a_forgotten_sandbox_cleans_up(scratch):
    before = set(psutil.Process().children(recursive=True))
    assert Sandbox().run_script("pass").passed
    assert set(psutil.Process().children(recursive=True)) == before
    assert list(scratch.iterdir()) == []


def test_many_threads_get_their_own_answers():
    with Sandbox(workers=2) as sandbox, ThreadPoolExecutor(8) as threads:
        results = threads.map(lambda n: sandbox.run_calls("f = abs", "f", [[-n]]).results, range(64))
        assert list(results) == [(n,) for n in range(64)]


def test_a_worker_outlives_the_thread_that_started_it():
    parent = "import os\nprint(os.getppid())"
    with Sandbox(workers=1) as sandbox:
        first = []
        thread = threading.Thread(target=lambda: first.append(sandbox.run_script(parent).stdout))
        thread.start()
        thread.join()
        assert [sandbox.run_script(parent).stdout] == first


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_daemon_gets_workers_of_its_own():
    context = multiprocessing.get_context("fork")
    answers = context.SimpleQueue()
    parent = "import os\nprint(os.getppid())"
    with Sandbox(workers=1) as sandbox:
        ours = sandbox.run_script(parent).stdout
        child = context.Process(target=lambda: answers.put(sandbox.run_script(parent).stdout), daemon=True)
        child.start()
        child.join()
        assert child.exitcode == 0
        assert int(answers.get()) != int(ours)
        assert sandbox.run_script(parent).stdout == ours


def test_no_process_survives_the_supervisor_even_if_the_caller_does_nothing(scratch, monkeypatch):
    monkeypatch.setattr("os.killpg", lambda *_: None)
    script = f"import os\nos.fork()\n{WAITS}"
    with ThreadPoolExecutor(1) as thread, Sandbox(workers=1) as sandbox:
        thread.submit(sandbox.run_script, script, limits=Limits(cpu_seconds=60, processes=1))
        eventually(lambda: len(named("waiting")) == 2)
        programs = named("waiting")
        psutil.Process(os.getsid(programs[0].pid)).kill()
        eventually(lambda: not any(map(is_alive, programs)))
