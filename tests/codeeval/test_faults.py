"""On every backend, whatever breaks: no verdict is lost, doubled or wrong, and nothing is left behind."""

import os
import re
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest

from sandbox import bubblewrap
from tests.backends import flags, settings_for
from tests.containers import container_of, containers_like, engine
from tests.outside import unavailable
from tests.running import (
    CODEEVAL,
    codeeval,
    eventually,
    is_alive,
    read_rows,
    unique_name,
    waiting,
    waits,
    write_rows,
)

BEFORE, AFTER = range(-3, 4), range(4, 9)
VERDICTS = [*(n == 2 for n in BEFORE), True, *(n == 2 for n in AFTER)]
# A signal, and the number of shards of the run that gets it.
STOPS = [(signal.SIGINT, 0), (signal.SIGKILL, 1), (signal.SIGINT, 1), (signal.SIGKILL, 0)]


class Run:
    """A run of the command, in the middle of which one sample waits until it is let go."""

    def __init__(self, folder, problems, settings, shards):
        self.name = unique_name()
        completions = [
            *(f"    return {n}" for n in BEFORE),
            f"    {waits(self.name)}\n    return 2",
            *(f"    return {n}" for n in AFTER),
        ]
        rows = [{"task_id": "inc", "completion": text, "number": n} for n, text in enumerate(completions)]
        self.results = folder / "s.jsonl_results.jsonl"
        self.scratch = folder / "scratch"
        self.scratch.mkdir()
        self.arguments = ["evaluate", write_rows(folder / "s.jsonl", rows), "--problems", problems]
        self.arguments += ["--timeout", "600", "--workers", "1", "--shards", str(shards), *flags(settings)]
        self.journal = self.results.with_name(f"{self.results.name}.journal")
        self.is_docker = settings["backend"] == "docker"
        self.processes, self.containers, self.folders = set(), [], set()

    def start(self, *more):
        self.command = subprocess.Popen(
            [*CODEEVAL, *self.arguments, *more],
            env={**os.environ, "TMPDIR": str(self.scratch)},
            stderr=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        program = self.program()
        # A shard reports a few times a second.
        eventually(lambda: self.journal.read_bytes().count(b"\n") >= len(BEFORE))
        return program

    def program(self, but=None):
        """The waiting sample. Takes note of all that must be gone in the end."""
        program = waiting(self.name, but)
        supervisor = program.parent().parent()
        self.processes |= {supervisor, *supervisor.children(recursive=True)}
        self.processes |= set(psutil.Process(self.command.pid).children(recursive=True))
        if self.is_docker:
            self.containers.append(container_of(program))
        else:
            self.folders.add(os.path.dirname(program.cwd()))
        for process in self.processes:
            with suppress(psutil.Error):
                home = process.environ().get("HOME", "")
                if re.search(r"/codeeval[0-9a-f]{32}", home) and not self.is_docker:
                    self.folders.add(home)
        return program

    def finish(self, program):
        program.send_signal(signal.SIGUSR1)
        errors = self.command.communicate()[1]
        assert self.command.returncode == 0, errors
        rows = read_rows(self.results)
        assert [(row["number"], row["passed"]) for row in rows] == list(enumerate(VERDICTS))
        self.assert_nothing_is_left()
        assert sorted(path.name for path in self.results.parent.iterdir()) == [
            *("problems.jsonl", "s.jsonl", self.results.name, "scratch")
        ]
        return rows

    def assert_nothing_is_left(self):
        eventually(lambda: not any(map(is_alive, self.processes)))
        eventually(lambda: not any(map(containers_like, self.containers)))
        eventually(lambda: not any(map(os.path.exists, self.folders)))
        assert os.listdir(self.scratch) == []


@pytest.fixture(params=[0, 1], ids=["unsharded", "sharded"])
def shards(request):
    return request.param


def exhaustive(*values):
    """A slow backend meets each fault in every run, but with both kinds of run only under `-m exhaustive`."""
    return pytest.param(*values, marks=pytest.mark.exhaustive)


@pytest.fixture
def run_on(request, tmp_path, problem_file, shards):
    runs = []

    def run_on(backend):
        runs.append(Run(tmp_path, problem_file(), settings_for(request, backend), shards))
        return runs[-1]

    yield run_on
    for run in runs:
        run.command.kill()
        run.command.wait()


def ancestor(process, name):
    return next(parent for parent in process.parents() if parent.name().startswith(name))


def shard_of(program):
    return next(parent for parent in program.parents() if "sandbox.shards" in parent.cmdline())


@pytest.mark.parametrize("backend", ["process", "docker", "ray"])
def test_a_killed_worker(run_on, backend):
    run = run_on(backend)
    program = run.start()
    program.parent().parent().kill()
    run.finish(run.program(but=program))


@pytest.mark.parametrize("shards", [1])
@pytest.mark.parametrize("backend", ["process", "ray"])
def test_a_killed_shard(run_on, backend):
    run = run_on(backend)
    program = run.start()
    shard_of(program).kill()
    run.finish(run.program(but=program))


@pytest.mark.parametrize("shards", [1])
def test_a_shard_that_keeps_dying_is_the_harnesss_failure(run_on):
    run = run_on("process")
    program = run.start()
    for _ in range(2):
        shard_of(program).kill()
        program = run.program(but=program)
    shard_of(program).kill()
    message = run.command.communicate()[1]
    assert (run.command.returncode, "a shard died 3 times" in message) == (3, True)
    assert (run.results.exists(), len(read_rows(run.journal))) == (False, len(BEFORE))
    run.assert_nothing_is_left()


def test_a_killed_container(run_on):
    run = run_on("docker")
    program = run.start()
    engine().kill(container_of(program)["Id"])
    run.finish(run.program(but=program))


@pytest.mark.usefixtures("ray_cluster")
def test_a_killed_actor(run_on):
    run = run_on("ray")
    program = run.start()
    ancestor(program, "ray::").kill()
    run.finish(run.program(but=program))


@pytest.mark.parametrize("shards", [exhaustive(0), 1])
def test_a_killed_ray_node(run_on, ray_cluster):
    run = run_on("ray")
    with ray_cluster.head_taken():
        program = run.start()
    assert program.cwd().startswith(str(ray_cluster.nodes[-1].scratch))
    ancestor(program, "raylet").kill()
    again = run.program(but=program)
    assert again.cwd().startswith(str(ray_cluster.nodes[0].scratch))
    run.finish(again)
    ray_cluster.add_node()


@pytest.mark.parametrize("shards", [0, exhaustive(1)])
def test_the_loss_of_the_whole_cluster_is_the_harnesss_failure(run_on):
    run = run_on("local ray")
    ancestor(run.start(), "raylet").kill()
    message = run.command.communicate()[1]
    assert (run.command.returncode, "the Ray cluster is gone" in message, run.results.exists()) == (
        3,
        True,
        False,
    )
    run.assert_nothing_is_left()


@pytest.mark.parametrize(
    ("backend", "number", "shards"),
    [
        (backend, *stop) if backend == "process" or stop in STOPS[:2] else exhaustive(backend, *stop)
        for backend in ("process", "docker", "ray", "local ray")
        for stop in STOPS
    ],
)
def test_a_stopped_command_resumes(run_on, backend, number, shards):
    run = run_on(backend)
    run.results.write_text("earlier results")
    program = run.start()
    os.killpg(run.command.pid, number)
    message = run.command.communicate()[1]
    run.assert_nothing_is_left()
    assert number == signal.SIGKILL or (run.command.returncode, "--resume" in message) == (130, True)
    assert run.results.read_text() == "earlier results"
    if backend != "local ray":  # which differs only in what there is to clean up
        write_rows(run.journal, [{**row, "cpu_seconds": 99} for row in read_rows(run.journal)])
        program = run.start("--resume", "--shards", str(1 - shards))
        assert sum(row["cpu_seconds"] == 99 for row in run.finish(program)) == len(BEFORE)


def test_a_sample_that_keeps_killing_its_worker_fails_alone(tmp_path, problem_file, backend, shards):
    killer = "    import os\n    os.kill(os.getppid(), 9)\n    __import__('time').sleep(600)"
    completions = ["    return 2", killer, "    return 3", "    return x + 1"]
    samples = write_rows(
        tmp_path / "s.jsonl", [{"task_id": "inc", "completion": text} for text in completions]
    )
    options = ["--isolation", "none", "--shards", str(shards), *flags(backend)]
    run = codeeval("evaluate", samples, "--problems", problem_file(), *options)
    assert run.returncode == 0, run.stderr
    statuses = [row["status"] for row in read_rows(tmp_path / "s.jsonl_results.jsonl")]
    assert statuses == ["passed", "crashed", "wrong_answer", "passed"]


def on_small_disk(folder, script):
    """Runs a shell script in which "$@" is the command, and `folder` holds 2 MiB."""
    if not bubblewrap.works():
        unavailable("needs bubblewrap for a small disk")
    folder.mkdir()
    return [
        "bwrap",
        "--dev-bind",
        "/",
        "/",
        "--size",
        str(2**21),
        "--tmpfs",
        folder,
        "sh",
        "-c",
        script,
        "sh",
    ]


@pytest.mark.parametrize("free", [4096, 100_000], ids=["during the run", "at the end"])
def test_a_full_disk_under_the_results(tmp_path, problem_file, free, shards):
    rows = [{"task_id": "inc", "completion": f"    return {n}", "padding": "x" * 4000} for n in range(50)]
    disk = tmp_path / "disk"
    script = f"""
cd {disk}; echo earlier >results; head -c {2**21 - 4096 - free} /dev/zero >filler
"$@" >/dev/null; echo $? $(cat results) $(ls -A)
rm filler; "$@" --resume >/dev/null; echo $? $(ls -A); cp results {tmp_path}
"""
    arguments = [write_rows(tmp_path / "s.jsonl", rows), "--problems", problem_file(), "--output", "results"]
    run = codeeval("evaluate", *arguments, "--shards", str(shards), before=on_small_disk(disk, script))
    assert run.stdout.splitlines() == ["3 earlier filler results results.journal", "0 results"]
    assert "No space left" in run.stderr
    assert "--resume" in run.stderr
    assert [row["passed"] for row in read_rows(tmp_path / "results")] == [n == 2 for n in range(50)]


def test_a_full_disk_under_the_workers_is_not_the_samples_failure(tmp_path, problem_file, shards):
    disk = tmp_path / "disk"
    honest = {"task_id": "inc", "completion": "    open('notes', 'w').write('x' * 1_000_000)\n    return 2"}
    arguments = [
        "evaluate",
        write_rows(tmp_path / "s.jsonl", [honest]),
        "--problems",
        problem_file(),
        "--json",
        f"--shards={shards}",
    ]
    script = (
        f'head -c 1500000 /dev/zero >{disk}/filler; "$@"; echo $? $(ls -A {disk}); rm {disk}/filler; "$@"'
    )
    run = codeeval(*arguments, before=on_small_disk(disk, script), env={"TMPDIR": str(disk)})
    ending, score = run.stdout.splitlines()
    assert (ending, "is full" in run.stderr, '"pass@1": 1.0' in score) == ("3 filler", True, True)
