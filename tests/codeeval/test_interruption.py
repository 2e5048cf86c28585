"""However a run is stopped, it leaves its verdicts so far and nothing else."""

import os
import signal
import subprocess

import psutil
import pytest

from tests.running import CODEEVAL, eventually, is_alive, named, read_rows, waits, write_rows

QUICK = [{"task_id": "inc", "completion": f"    return {n}"} for n in range(5)]
HELD = {"task_id": "inc", "completion": f"    {waits('held')}\n    return 2"}


@pytest.fixture
def stopped_run(tmp_path, problem_file):
    def stop(number):
        (tmp_path / "temporary").mkdir()
        samples = write_rows(tmp_path / "s.jsonl", [*QUICK, HELD])
        arguments = ["evaluate", samples, "--problems", problem_file(), "--workers", "1", "--timeout", "600"]
        (tmp_path / "s.jsonl_results.jsonl").write_text("earlier results")
        environment = {**os.environ, "TMPDIR": str(tmp_path / "temporary")}
        with subprocess.Popen(
            [*CODEEVAL, *arguments],
            env=environment,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as run:
            eventually(lambda: named("held", run.pid))
            family = psutil.Process(run.pid).children(recursive=True)
            run.send_signal(number)
            message = run.communicate()[1]
        eventually(lambda: not any(map(is_alive, family)) and not os.listdir(tmp_path / "temporary"))
        return arguments, run.returncode, message

    return stop


def run_to_the_end(*arguments):
    with subprocess.Popen([*CODEEVAL, *arguments]) as run:
        eventually(lambda: named("held", run.pid))[0].send_signal(signal.SIGUSR1)
    assert run.returncode == 0


def mark_journal(tmp_path):
    """Makes the verdicts that were kept recognisable, and tears the last line as a crash might."""
    journal = tmp_path / "s.jsonl_results.jsonl.journal"
    write_rows(journal, [{**row, "cpu_seconds": 99} for row in read_rows(journal)])
    with journal.open("a") as file:
        file.write('{"key": "00')


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_resume_repeats_no_finished_sample(tmp_path, stopped_run, number):
    arguments, code, message = stopped_run(number)
    if number != signal.SIGKILL:
        assert (code, message.count("\n"), "--resume" in message) == (130, 1, True)
    assert (tmp_path / "s.jsonl_results.jsonl").read_text() == "earlier results"
    mark_journal(tmp_path)
    run_to_the_end(*arguments, "--resume")
    rows = read_rows(tmp_path / "s.jsonl_results.jsonl")
    assert [row["passed"] for row in rows] == [False, False, True, False, False, True]
    assert [row["cpu_seconds"] == 99 for row in rows] == [True] * 5 + [False]
    assert not list(tmp_path.glob("*.journal"))


@pytest.mark.parametrize("change", ["limits", "problem", "no flag"])
def test_verdicts_are_not_reused_once_something_has_changed(tmp_path, stopped_run, problem_file, change):
    arguments, _, _ = stopped_run(signal.SIGKILL)
    mark_journal(tmp_path)
    if change == "problem":
        problem_file(test="def check(candidate):\n    assert candidate(1) == 3\n")
    run_to_the_end(
        *arguments,
        *{"limits": ["--resume", "--memory", "1G"], "problem": ["--resume"], "no flag": []}[change],
    )
    assert not any(row["cpu_seconds"] == 99 for row in read_rows(tmp_path / "s.jsonl_results.jsonl"))
