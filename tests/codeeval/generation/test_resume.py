import signal
import subprocess

import pytest

from tests.outside import ROOT
from tests.running import CODEEVAL, eventually, read_rows, write_rows
from tests.scripted_server import Answer, ScriptedServer, completion

GOOD = completion("def inc(x): return x + 1")


@pytest.fixture
def server():
    with ScriptedServer(GOOD) as server:
        yield server


def keys(samples):
    return sorted((row["task_id"], row["sample_index"]) for row in read_rows(samples))


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_goes_on_where_it_was(arguments, generate, samples, number, code):
    with ScriptedServer(GOOD, Answer(delay=600), GOOD) as server:
        command = [*CODEEVAL, *arguments, "--base-url", server.base_url, "--model", "m", "--concurrency", "1"]
        process = subprocess.Popen(
            command,
            cwd=ROOT,
            stderr=subprocess.PIPE,
            text=True,
            # A test run that was started in the background passes on an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        try:
            eventually(lambda: len(server.requests) == 2)
            assert "another run is writing" in generate(server, "--resume").stderr
            process.send_signal(number)
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()
        assert (process.returncode, keys(samples)) == (code, [("a", 0)])
        assert generate(server, "--resume").exit_code == 0
    assert (keys(samples), len(server.requests)) == ([("a", 0), ("b", 0), ("c", 0)], 4)


@pytest.mark.parametrize(("lost", "requests"), [(1, 4), (20, 5)])
def test_a_torn_last_row_is_asked_for_again(generate, server, samples, lost, requests):
    generate(server, "--limit", 2)
    samples.write_bytes(samples.read_bytes()[:-lost])
    assert generate(server, "--limit", 2, "--n", 2, "--resume").exit_code == 0
    assert (keys(samples), len(server.requests)) == ([("a", 0), ("a", 1), ("b", 0), ("b", 1)], requests)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "exists already"),
        (["--resume", "--temperature", 1], "temperature was not set and is now 1.0"),
        (["--resume", "--model", "other"], 'model was "m"'),
        (["--resume", "--template", "{prompt}"], "templates was"),
        (["--resume", "--problems", "humaneval"], "prompts_sha256 was"),
    ],
)
def test_samples_are_never_overwritten_or_mixed(generate, server, samples, flags, cause):
    generate(server, "--limit", 1)
    before = {path: path.read_bytes() for path in samples.parent.iterdir()}
    done = generate(server, *flags)
    assert (done.exit_code, len(server.requests)) == (2, 1)
    assert cause in done.stderr
    assert {path: path.read_bytes() for path in samples.parent.iterdir()} == before


def test_a_set_may_gain_a_problem_but_not_reword_one(generate, server, samples, tmp_path):
    generate(server)
    problems = tmp_path / "problems.jsonl"
    first, *rest = read_rows(problems)
    added = {**first, "task_id": "d"}
    write_rows(problems, [{**first, "prompt": "def inc(y):\n"}, *rest, added])
    assert "the problems or their wording changed" in generate(server, "--resume").stderr
    write_rows(problems, [first, *rest, added])
    assert generate(server, "--resume").exit_code == 0
    assert (keys(samples), len(server.requests)) == ([(task, 0) for task in "abcd"], 4)


def test_a_file_from_elsewhere_is_left_alone(generate, server, samples):
    samples.write_text("notes")
    assert "cannot be resumed without" in generate(server, "--resume").stderr
    assert samples.read_text() == "notes"


def test_a_damaged_row_is_named(generate, server, samples):
    generate(server)
    samples.write_bytes(b"{}\n" + samples.read_bytes())
    assert "line 1: is not a row" in generate(server, "--resume").stderr


def test_a_server_may_move(generate, server):
    generate(server, "--limit", 1)
    with ScriptedServer(GOOD) as moved:
        assert "2 addresses" in generate(moved, "--resume").stdout
