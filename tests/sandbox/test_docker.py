"""What the Docker backend adds to the conformance suite."""

import json
import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest

from codeeval import HarnessError, Limits, Sandbox, SettingError, Status
from sandbox.job import Job, Tests
from sandbox.sandbox import run_job
from tests.containers import BARE_IMAGE, container_of, containers_like, engine
from tests.outside import ROOT
from tests.running import closed_port, codeeval, eventually, unique_name, waiting, waits

EXAMPLE = ["evaluate", ROOT / "examples/samples.jsonl", "--timeout", "auto", "--json", "--output", os.devnull]
ANSWERS = (
    "import glob\nopen(glob.glob('/opt/codeeval/lib/*/site-packages/human_eval/data/*.gz')[0], 'rb').read()"
)
# A Python that finds no Landlock, as under gVisor or an engine whose filter refuses it.
WITHOUT_LANDLOCK = """#!/usr/bin/python3
import ctypes, os, struct, sys
steps = (0x20, 0, 0, 0), (0x15, 0, 1, 444), (6, 0, 0, 0x50026), (6, 0, 0, 0x7FFF0000)
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
assert ctypes.CDLL(None).prctl(22, 2, struct.pack("HP", 4, ctypes.addressof(code)), 0, 0) == 0
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
"""


@pytest.fixture(scope="module")
def odd_image(image):
    """It has a secret, a volume, an entry point of its own, and a Python that finds no Landlock."""
    script = 'printf %s "$0" >/odd; chmod 755 /odd; mkdir -m 777 /data'
    container = engine().create_container(BARE_IMAGE, ["sh", "-c", script, WITHOUT_LANDLOCK])
    engine().start(container)
    engine().wait(container)
    changes = ["ENV API_KEY=hunter2", "VOLUME /data", 'ENTRYPOINT ["false"]', "CMD []"]
    name = engine().commit(container, changes=changes)["Id"]
    engine().remove_container(container)
    yield name
    engine().remove_image(name)


@pytest.fixture(scope="module")
def per_sample(odd_image):
    with Sandbox(workers=1, image=odd_image, python="/odd") as sandbox:
        yield sandbox


@contextmanager
def running(sandbox):
    """Yields the container of a program that waits until the block ends."""
    name = unique_name()
    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(sandbox.run_script, waits(name), limits=Limits(cpu_seconds=60))
        program = waiting(name)
        try:
            yield container_of(program)
        finally:
            program.send_signal(10)
        assert outcome.result().passed


def test_a_container_is_locked_down_and_long_lived(image):
    with Sandbox(workers=1, backend="docker", image=image) as sandbox:
        with running(sandbox) as container:
            status = open(f"/proc/{container['State']['Pid']}/status").read()  # noqa: SIM115
            interfaces = open(f"/proc/{container['State']['Pid']}/net/dev").read()  # noqa: SIM115
        with running(sandbox) as second:
            assert second["Id"] == container["Id"]
    host = container["HostConfig"]
    assert "Uid:\t65534" in status
    assert "CapBnd:\t0000000000000000" in status
    assert "eth" not in interfaces
    assert (host["NetworkMode"], host["ReadonlyRootfs"], container["Mounts"]) == ("none", True, [])
    assert host["Memory"] > 0
    assert host["PidsLimit"] > 0
    assert containers_like(container) == []


def test_a_container_grows_with_the_limits_and_keeps_its_tests(image):
    tests = Tests(source="assert f() == 1", entry_point="f")
    with Sandbox(workers=1, image=image) as sandbox:
        for gibibytes in (1, 16):
            assert run_job(
                sandbox, Job("def f(): return 1", Limits(memory_bytes=gibibytes << 30), tests)
            ).passed
        with running(sandbox) as container:
            assert container["HostConfig"]["Memory"] > 32 << 30
            assert len(containers_like(container)) == 1


@pytest.mark.parametrize("isolation", ["landlock", "container"])
def test_the_images_answers_are_out_of_reach(image, isolation):
    assert docker_run(image, "python", "-c", ANSWERS).returncode == 0
    with Sandbox(workers=1, image=image, isolation=isolation) as sandbox:
        assert not sandbox.run_script(ANSWERS).passed


def test_without_landlock_each_sample_gets_a_container(per_sample):
    assert per_sample.settings["isolation"] == "container"
    with running(per_sample) as first:
        pass
    with running(per_sample) as second:
        assert [found["Id"] for found in containers_like(first)] == [second["Id"]] != [first["Id"]]
    tests = Tests(source="assert f(1) == 2", entry_point="f")
    sources = ["def f(x): return 2", "from unittest.mock import ANY\ndef f(x): return ANY"]
    # Each new container must be sent the tests that an earlier one held.
    statuses = [run_job(per_sample, Job(source, Limits(), tests)).status for source in sources * 2]
    assert statuses == ["passed", "wrong_answer"] * 2


def test_a_sample_in_its_own_container_cannot_reach_its_judges(odd_image, per_sample):
    script = """
import os
def works(attempt):
    try: attempt()
    except OSError: return False
    return True
print(works(lambda: open('/data/file', 'w')), 'API_KEY' in os.environ)
print(works(lambda: open('/proc/1/mem', 'rb')), works(lambda: open('/proc/1/fd/1', 'wb')))
print(works(lambda: open('../lib/planted.py', 'w')), works(lambda: os.rename('../lib', '../moved')))
"""
    assert per_sample.run_script(script).stdout.split() == [b"False"] * 6
    plain = docker_run("--user=65534", "--workdir=/tmp", "--entrypoint=python3", odd_image, "-c", script)
    assert plain.stdout.split()[:4] == ["True"] * 4
    with Sandbox(workers=1, image=odd_image, isolation="none") as unguarded:
        assert unguarded.run_script(script).stdout.split()[4:] == [b"True"] * 2


def test_no_process_holds_the_hosts_pipes_while_a_sample_runs_without_landlock(per_sample, image):
    """gVisor would let the sample open them, and write its own verdict."""

    def output_of(sandbox):
        with running(sandbox) as container:
            return os.readlink(f"/proc/{container['State']['Pid']}/fd/1").partition(":")[0]

    with Sandbox(workers=1, image=image) as pooled:
        assert (output_of(per_sample), output_of(pooled)) == ("socket", "pipe")


def test_any_image_with_python_serves_and_a_lack_of_numpy_is_said(image):
    run = codeeval(*EXAMPLE, "--backend", "docker", "--image", BARE_IMAGE)
    assert json.loads(run.stdout)["statuses"]["missing_module"] == 1
    assert "has no numpy" in run.stderr


def test_wrong_settings_are_named(image):
    for settings, message in [
        ({"image": f"127.0.0.1:{closed_port()}/none"}, "cannot be pulled"),
        ({"image": image, "runtime": "none"}, "it has .*runc"),
        ({"image": image, "python": "/none"}, "has no Python"),
        ({"image": image, "packages": ["nothing_such"]}, f"is not installed in {image}"),
        ({"image": image, "backend": "process"}, "is for --backend docker"),
    ]:
        with pytest.raises(SettingError, match=message):
            Sandbox(**settings)
    with pytest.raises(HarnessError, match="no Docker engine answers"):
        Sandbox(backend="docker", address=f"tcp://127.0.0.1:{closed_port()}")


@contextmanager
def remote_engine():
    """This machine's engine behind a TCP port. Yields its address, and a function that cuts it off."""
    server = socket.create_server(("127.0.0.1", 0))
    opened = [server]

    def copy(source, target):
        with suppress(OSError):
            while data := source.recv(2**16):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    def accept():
        with suppress(OSError):
            while True:
                ends = [server.accept()[0], socket.socket(socket.AF_UNIX)]
                opened.extend(ends)
                ends[1].connect("/var/run/docker.sock")
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=copy, args=pair, daemon=True).start()

    def cut():
        while opened:
            with suppress(OSError), opened.pop(0) as end:
                end.shutdown(socket.SHUT_RDWR)

    threading.Thread(target=accept, daemon=True).start()
    try:
        yield f"tcp://127.0.0.1:{server.getsockname()[1]}", cut
    finally:
        cut()


def test_a_remote_engine_serves_and_its_loss_is_not_the_samples_failure(image):
    name = unique_name()
    with (
        remote_engine() as (address, cut),
        Sandbox(workers=1, image=image, address=address) as sandbox,
        ThreadPoolExecutor(1) as thread,
    ):
        assert sandbox.run_script("while True: pass", limits=Limits(cpu_seconds=0.1)).status is Status.TIMEOUT
        outcome = thread.submit(sandbox.run_script, waits(name), limits=Limits(cpu_seconds=60))
        container = container_of(waiting(name))
        cut()
        with pytest.raises(HarnessError, match="container cannot be started"):
            outcome.result()
    eventually(lambda: not containers_like(container))


@pytest.mark.parametrize("has_janitor", [True, False])
def test_a_container_that_was_never_started_does_not_outlive_a_killed_caller(image, has_janitor):
    program = f"""
import os, docker, psutil, codeeval
def die(engine, container):
    print(container, flush=True)
    if not {has_janitor}:
        psutil.Process().children()[0].kill()
    os.kill(os.getpid(), 9)
docker.APIClient.start = die
codeeval.Sandbox(image={image!r})
"""
    container = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.strip()
    assert container
    if has_janitor:
        eventually(lambda: not engine().containers(all=True, filters={"id": container}))
    else:
        engine().remove_container(container)


def test_a_host_that_is_not_unix_builds_an_image_and_scores_in_docker(image):
    program = """
import os, sys
import docker, numpy, psutil, tqdm, typer, subprocess, tempfile, uuid, zoneinfo, concurrent.futures
for name in ("fcntl", "resource", "pwd", "grp", "termios"):
    sys.modules[name] = None
for name in ("fork", "sched_getaffinity", "killpg", "getuid", "geteuid", "getsid", "sysconf", "pread"):
    delattr(os, name)
sys.platform = "win32"
import sandbox.backends.docker.image as images
images.DEFAULT_BASE = sys.argv.pop(1)
from codeeval._cli import main
main()
"""
    # The image's numpy and ours were installed together, so pip has nothing to fetch.
    command = [sys.executable, "-c", program, image, *EXAMPLE]
    first, second = (subprocess.run(command, capture_output=True, text=True) for _ in range(2))
    assert first.returncode == 0, first.stderr
    score = json.loads(first.stdout)
    engine().remove_image(score["settings"]["image"])
    assert "so they run in Docker" in first.stderr
    assert ["Building" in run.stderr for run in (first, second)] == [True, False]
    assert (score["pass@1"], score["settings"]["backend"]) == (0.375, "docker")
    assert score["settings"]["packages"] == Sandbox().settings["packages"]


def docker_run(*arguments, **options):
    command = ["docker", "run", "--rm", "--interactive", "--network=none", *arguments]
    return subprocess.run(command, capture_output=True, text=True, **{"input": "", **options})


def test_the_image_runs_both_commands_as_a_user_with_dockers_default_security(image):
    samples = (ROOT / "examples/samples.jsonl").read_text()
    script = "id -u && cat >s.jsonl && codeeval evaluate s.jsonl --json && dialeval run --limit 20 --json"
    run = docker_run(image, "sh", "-c", script, input=samples)
    assert run.returncode == 0, run.stderr
    user, code, dialog = run.stdout.split("\n", 2)
    assert user != "0"
    assert (json.loads(code)["pass@1"], json.loads(code)["settings"]["isolation"]) == (0.375, "landlock")
    assert json.loads(dialog)["overall"] is not None
