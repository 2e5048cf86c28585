"""However a run ends, it leaves no process behind and prints no traceback. A pause of ours costs the system nothing."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.dialeval.workbench import DIALEVAL, case, numbered

# Leaves a daemon behind, and notes both process ids.
BOT = """
import os, subprocess, sys, time
quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
daemon = subprocess.Popen(["sleep", "600"], start_new_session=True, **quiet)
with open("pids", "a") as pids:
    print(os.getpid(), daemon.pid, file=pids)
while not os.path.exists("go"):
    time.sleep(0.01)
print(8)
"""


def start(bench, cases, **config):
    bench.write("bot.py", BOT)
    bench.prepare(cases, {"type": "command", "command": [sys.executable, "bot.py"]}, **config)
    run = subprocess.Popen(
        [*DIALEVAL, "run", "--cases", "cases.jsonl", "-o", "r.md"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        # A shell ignores Ctrl-C in its background jobs, and that is inherited.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    pids = bench.folder / "pids"
    while not (pids.exists() and pids.read_text().endswith("\n")):
        assert run.poll() is None, run.stderr.read()
        time.sleep(0.01)
    return run, [psutil.Process(int(pid)) for pid in pids.read_text().split()]


def survivors(processes):
    return [each for each in psutil.wait_procs(processes, 3)[1] if each.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize(
    ("number", "code"), [(None, 0), (signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)]
)
def test_a_command_never_outlives_the_run(bench, number, code):
    run, processes = start(bench, numbered(8))
    if number:
        run.send_signal(number)
    else:
        bench.write("go", "")
    errors = run.communicate(timeout=60)[1]
    assert (run.returncode, survivors(processes)) == (code, [])
    assert "Traceback" not in errors
    assert "Warning" not in errors


def test_a_pause_of_ours_is_not_the_systems_timeout(bench):
    run, _ = start(bench, [case()], timeout=3, retries=0)
    run.send_signal(signal.SIGSTOP)
    time.sleep(3.5)
    run.send_signal(signal.SIGCONT)
    time.sleep(0.2)
    bench.write("go", "")
    run.communicate(timeout=60)
    assert [(row["score"], row.get("flags")) for row in bench.rows()] == [(1, None)]
