"""Each grant works where it was asked for and nowhere else, and opens nothing outside the worker."""

import os
import socket
import uuid
from pathlib import Path

import pytest

from codeeval import Limits, Status
from sandbox.needs import Needs
from sandbox.probes import probes
from sandbox.sandbox import equipped
from tests.sandbox.grants import GRANTED, NEEDS, run, run_sealed


@pytest.fixture(scope="module")
def granted(sandbox):
    return equipped(sandbox, NEEDS)


def test_the_settings_record_what_was_granted(sandbox, granted):
    assert granted.settings["needs"] == {"file_modes": True, "loopback": True, "semaphores": True}
    assert "needs" not in sandbox.settings


@pytest.mark.parametrize("name", GRANTED)
def test_it_works_only_with_the_need(sandbox, granted, name):
    outcome = run(granted, GRANTED[name])
    assert outcome.passed, outcome.stderr.decode()
    assert not run(sandbox, GRANTED[name]).passed


def test_a_fork_that_a_signal_interrupts_counts_once(granted):
    source = "assert os.system('for i in 1 2 3 4 5 6 7; do :|:|:|:|:|:|:|:|:; done') == 0"
    assert [run(granted, source, Limits(processes=count)).passed for count in (64, 63)] == [True, False]


def test_one_need_brings_no_other(sandbox):
    with_modes = equipped(sandbox, Needs(file_modes=True))
    passed = [name for name in ("chmod", "tools", "pool", "udp") if run(with_modes, GRANTED[name]).passed]
    assert passed == ["chmod"]


def test_sealed_tests_can_copy_files_and_stay_out_of_reach(granted):
    outcome = run_sealed(granted)
    assert outcome.passed, outcome


def test_the_doctors_probes_are_still_stopped(granted):
    with probes() as all_probes:
        # A datagram to a port of the worker's own loopback is sent, and arrives nowhere.
        for probe in (probe for probe in all_probes if "UDP" not in probe.protection):
            assert not granted.run_script(probe.script, limits=probe.limits).passed, probe.protection


@pytest.mark.parametrize(
    "attempt",
    [
        "os.chmod(path, 0o600)",
        "os.utime(path, (0, 0))",
        "os.chown(path, os.getuid(), -1)",
        "os.chmod(os.path.relpath(path), 0o600)",
        "os.symlink(path, 'link'); os.chmod('link', 0o600)",
        "os.symlink(os.path.dirname(path), 'link'); os.utime('link/private', (0, 0))",
        "os.link(path, 'link'); os.chmod('link', 0o600)",
        "os.chmod(f'/proc/self/fd/{os.open(path, os.O_PATH)}', 0o600)",
        "os.chmod('private', 0o600, dir_fd=os.open(os.path.dirname(path), os.O_PATH))",
        "subprocess.run(['chmod', '600', path], check=True)",
        "subprocess.run(['cat', path], check=True)",
        "os.chmod('..', 0o700)",
    ],
)
def test_files_outside_the_folder_are_untouched(granted, unguarded, tmp_path, attempt):
    private = tmp_path / "private"
    private.write_text("private")
    before, source = private.stat(), f"path = {str(private)!r}\n{attempt}"
    assert not run(granted, source).passed
    assert private.stat().st_ctime_ns == before.st_ctime_ns
    assert run(unguarded, source).passed


def test_a_link_that_keeps_changing_never_turns_a_change_outside(granted, tmp_path):
    private = tmp_path / "private"
    private.touch()
    before = private.stat().st_ctime_ns
    source = f"""
os.symlink({str(private)!r}, 'link'); os.utime('link', (0, 0), follow_symlinks=False)
if os.fork() == 0:
    while True:
        for target in ('a', {str(private)!r}):
            os.symlink(target, 'next'); os.rename('next', 'link')
changed = 0
while changed < 200:
    try: os.chmod('link', 0o600); changed += 1
    except OSError: pass
"""
    assert run(granted, source).passed
    assert private.stat().st_ctime_ns == before


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_UNIX])
def test_no_byte_reaches_a_server_on_the_host(granted, unguarded, tmp_path_factory, family, kind):
    with socket.socket(family, kind) as server:
        server.bind(str(tmp_path_factory.mktemp("s") / "s") if family == socket.AF_UNIX else ("127.0.0.1", 0))
        server.setblocking(False)
        if kind == socket.SOCK_STREAM:
            server.listen()
        source = f"end = socket.socket({family:d}, {kind:d}); end.connect({server.getsockname()!r}); end.send(b'x')"

        def receive():
            if kind == socket.SOCK_DGRAM:
                return server.recv(1)
            with server.accept()[0] as connection:
                return connection.recv(1)

        run(granted, source)
        with pytest.raises(BlockingIOError):
            receive()
        assert run(unguarded, source).passed
        assert receive() == b"x"


def test_the_callers_process_cannot_be_seen(granted, unguarded):
    source = f"assert open('/proc/{os.getpid()}/cmdline', 'rb').read() == {Path('/proc/self/cmdline').read_bytes()!r}"
    assert not run(granted, source).passed
    assert run(unguarded, source).passed


def test_nothing_is_left_for_the_next_program(granted):
    name = f"/dev/shm/{uuid.uuid4().hex}"
    look = """
print(os.listdir('/dev/shm'), oct(os.stat('.').st_mode), os.stat('.').st_atime > 0)
socket.socket().bind(('127.0.0.1', 8000))
"""
    leave = f"""
open({name!r}, 'w').write('x')
server = socket.create_server(('127.0.0.1', 8000))
subprocess.Popen(['sleep', '600'], pass_fds=[server.detach()], start_new_session=True)
os.utime('.', (0, 0)); os.chmod('.', 0)
"""
    before = run(granted, look)
    for source in (leave, GRANTED["tcp"]):
        assert run(granted, source).passed
        after = run(granted, look)
        assert (after.status, after.stdout) == (Status.PASSED, before.stdout), after
    assert not Path(name).exists()


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("for n in 'abc': open('/dev/shm/' + n, 'wb').write(bytes(2**19))", Status.FILE_LIMIT),
        ("os.mkdir('d', 0o300)\nfor n in 'abc': open('d/' + n, 'wb').write(bytes(2**19))", Status.FILE_LIMIT),
        ("os.mkdir('d', 0); time.sleep(0.3); assert os.stat('d').st_mode & 0o777 == 0", Status.PASSED),
    ],
)
def test_the_file_limit_counts_shared_memory_and_locked_folders(granted, source, status):
    assert run(granted, f"import time\n{source}", Limits(file_bytes=2**20)).status == status


def test_an_earlier_programs_orphan_costs_the_next_no_time(granted):
    burn = (
        "import numpy, time\nif os.fork() == 0:\n    while time.process_time() < 0.5: pass\n    os._exit(0)\n"
    )
    assert run(granted, burn + "os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)").cpu_seconds >= 0.5
    assert run(granted, "import unittest\nos.system(':')").cpu_seconds < 0.5
