"""A runaway hits a named limit, and the next program runs as usual."""

import os
import subprocess
import sys
import threading

import pytest

from codeeval import Limits, Sandbox, Status
from tests.running import eventually, is_alive, named, take_name

MIB = 2**20
TIGHT = Limits(cpu_seconds=0.2, wall_seconds=0.3)
SMALL = Limits(cpu_seconds=20, memory_bytes=64 * MIB, output_bytes=MIB, file_bytes=MIB)

RUNAWAYS = [
    ("while True: pass", TIGHT, Status.TIMEOUT),
    ("sum(range(10**13))", TIGHT, Status.TIMEOUT),
    ("import time; time.sleep(600)", TIGHT, Status.TIMEOUT),
    ("import signal; signal.raise_signal(signal.SIGSTOP)", TIGHT, Status.TIMEOUT),
    ("while True:\n  try:\n    while True: pass\n  except BaseException: pass", TIGHT, Status.TIMEOUT),
    (
        "import signal\nfor n in signal.valid_signals() - {9, 19}: signal.signal(n, signal.SIG_IGN)\nwhile True: pass",
        TIGHT,
        Status.TIMEOUT,
    ),
    ("import itertools; list(itertools.product(range(9), repeat=30))", SMALL, Status.MEMORY_LIMIT),
    ("global hoard\nhoard = None\nwhile True: hoard = [hoard]", SMALL, Status.MEMORY_LIMIT),
    ("import mmap; mmap.mmap(-1, 2**30)", SMALL, Status.MEMORY_LIMIT),
    ("while True: print('x' * 100)", SMALL, Status.OUTPUT_LIMIT),
    ("import os\nwhile True: os.write(2, b'x' * 100)", SMALL, Status.OUTPUT_LIMIT),
    ("with open('big', 'wb') as file:\n  while True: file.write(bytes(4096))", SMALL, Status.FILE_LIMIT),
    ("import itertools\nfor n in itertools.count(): open(str(n), 'w').close()", SMALL, Status.FILE_LIMIT),
    (
        "import tempfile, time\nfiles = [tempfile.TemporaryFile(buffering=0) for _ in range(9)]\n"
        "for file in files: file.write(bytes(2**19))\ntime.sleep(600)",
        SMALL,
        Status.FILE_LIMIT,
    ),
    ("import subprocess; subprocess.Popen(['sleep', '600'])", SMALL, Status.PROCESS_LIMIT),
    ("import os\nwhile True: os.fork()", SMALL, Status.PROCESS_LIMIT),
    (
        "import threading, time\nthreading.stack_size(2**18)\n"
        "while True: threading.Thread(target=time.sleep, args=[600], daemon=True).start()",
        SMALL,
        Status.PROCESS_LIMIT,
    ),
]


@pytest.mark.parametrize(("body", "limits", "status"), RUNAWAYS)
def test_runaway_script(sandbox, body, limits, status):
    assert sandbox.run_script(body, limits=limits).status is status
    assert sandbox.run_script("print(1)").stdout == b"1\n"


@pytest.mark.parametrize(("body", "limits", "status"), RUNAWAYS)
def test_runaway_function(sandbox, body, limits, status):
    source = "def f():\n" + "".join(f"    {line}\n" for line in body.splitlines())
    assert sandbox.run_calls(source, "f", [()], limits=limits).status is status
    assert sandbox.run_calls("def f(): return 1", "f", [()]).results == (1,)


def test_endless_generator_is_a_timeout(sandbox):
    assert (
        sandbox.run_calls("def f():\n    while True: yield 1", "f", [()], limits=TIGHT).status
        is Status.TIMEOUT
    )


def test_output_up_to_the_limit_is_kept(sandbox):
    assert sandbox.run_script("print('x' * 9)", limits=Limits(output_bytes=10)).passed
    outcome = sandbox.run_script("print('x' * 10)", limits=Limits(output_bytes=10))
    assert (outcome.status, outcome.stdout) == (Status.OUTPUT_LIMIT, b"x" * 10)


def test_limits_cannot_be_raised_from_inside(sandbox):
    script = "import resource\nresource.setrlimit(resource.RLIMIT_AS, (-1, -1))"
    assert sandbox.run_script(script).exception == "ValueError"


def test_importing_libraries_is_not_counted(sandbox):
    source = "import numpy, unittest.mock\nfrom email import message, parser\ndef f(): return 1"
    assert sandbox.run_calls(source, "f", [()], limits=Limits(cpu_seconds=0.03)).passed


def test_exactly_the_allowed_processes_start(sandbox):
    script = """
import os
started = 0
try:
    while started < 200:
        if not os.fork(): os._exit(0)
        started += 1
finally:
    print(started)
"""
    outcome = sandbox.run_script(script, limits=Limits(processes=5))
    assert (outcome.status, outcome.stdout) == (Status.PROCESS_LIMIT, b"5\n")


def test_a_child_interpreter_is_confined_too_and_can_be_signalled(sandbox):
    script = f"""
import subprocess, sys
def run(code): return subprocess.Popen([sys.executable, '-c', code])
sleeper = run('import time; time.sleep(600)')
sleeper.terminate()
print(run('import numpy').wait(), run({f"open({__file__!r})"!r}).wait(), sleeper.wait())
"""
    assert sandbox.run_script(script, limits=Limits(cpu_seconds=20, processes=3)).stdout == b"0 1 -15\n"


def test_the_cpu_time_of_children_counts(sandbox):
    script = "import os\nif os.fork(): os.wait()\nelse:\n    while True: pass"
    limits = Limits(cpu_seconds=0.2, wall_seconds=600, processes=1)
    assert sandbox.run_script(script, limits=limits).status is Status.TIMEOUT


@pytest.mark.parametrize("isolation", ["auto", "none"])
def test_nothing_outlives_a_program(isolation):
    script = f"""
import os, signal, time
signal.signal(signal.SIGUSR1, lambda *_: os._exit(0))
for _ in range(100):
    if not os.fork():
        if os.fork(): os._exit(0)
        {take_name("orphan")}
        time.sleep(600)
{take_name("founder")}
time.sleep(600)
"""
    with Sandbox(workers=1, isolation=isolation) as sandbox:
        limits = Limits(cpu_seconds=60, processes=200)
        run = threading.Thread(target=sandbox.run_script, args=[script], kwargs={"limits": limits})
        run.start()
        eventually(lambda: len(named("orphan")) == 100)
        orphans = named("orphan")
        eventually(lambda: named("founder"))[0].send_signal(10)
        run.join()
        assert not any(map(is_alive, orphans))


def test_a_busy_host_does_not_cause_timeouts(sandbox):
    source = "import time\ndef f():\n    end = time.process_time() + 0.18\n    while time.process_time() < end: pass"
    busy = [
        subprocess.Popen([sys.executable, "-S", "-c", "for _ in range(10**10): pass"])
        for _ in range(4 * len(os.sched_getaffinity(0)))
    ]
    try:
        limits = Limits(cpu_seconds=0.3, wall_seconds=0.3)
        assert [sandbox.run_calls(source, "f", [()], limits=limits).status for _ in range(3)] == [
            Status.PASSED
        ] * 3
    finally:
        for process in busy:
            process.kill()
            process.wait()


@pytest.mark.parametrize(
    "wrong", [{"cpu_seconds": 0}, {"cpu_seconds": float("nan")}, {"memory_bytes": 1.5}, {"processes": -1}]
)
def test_senseless_limits_are_refused(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Limits(**wrong)
