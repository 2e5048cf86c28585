"""Each grant works where it was asked for and nowhere else, and opens nothing outside the worker."""

import os
import socket
import uuid
from pathlib import Path

import pytest

from codeeval import Limits, Status
from sandbox.job import Job, Tests
from sandbox.needs import Needs
from sandbox.probes import probes
from sandbox.sandbox import equipped, run_job

NEEDS = Needs(packages=("psutil",), processes=64, file_modes=True, loopback=True)
LIMITS = Limits(cpu_seconds=20, processes=NEEDS.processes)
PRELUDE = "import multiprocessing, os, shutil, socket, subprocess, sys\nopen('a', 'w').write('text')\n"
GRANTED = {
    "chmod": "os.chmod('a', 0o400); assert os.stat('a').st_mode & 0o777 == 0o400",
    "fchmod": "os.fchmod(os.open('a', 0), 0o700); assert os.stat('a').st_mode & 0o777 == 0o700",
    "chmod from a folder": """
os.mkdir('d'); os.rename('a', 'd/a')
os.chmod('a', 0o600, dir_fd=os.open('d', 0)); assert os.stat('d/a').st_mode & 0o777 == 0o600
os.chdir('d'); os.chmod('a', 0o640); assert os.stat('a').st_mode & 0o777 == 0o640
try: os.chmod('missing', 0)
except FileNotFoundError: pass
else: sys.exit(1)""",
    "utime": """
os.utime('a', (5, 7)); assert os.stat('a').st_mtime == 7
os.utime('a'); assert os.stat('a').st_mtime > 7""",
    "copies": """
os.mkdir('d'); shutil.copy('a', 'd'); os.symlink('a', 'd/link'); shutil.copy2('a', 'd/b')
shutil.copytree('d', 'e', symlinks=True)
assert os.stat('e/b').st_mtime_ns == os.stat('a').st_mtime_ns""",
    "archives": """
os.mkdir('d'); os.rename('a', 'd/a'); os.utime('d/a', (0, 9))
shutil.unpack_archive(shutil.make_archive('x', 'gztar', 'd'), 'e')
assert os.stat('e/a').st_mtime == 9""",
    "tools": """
command = 'cp -p a b && touch c && tar cf t b && rm b && tar xf t && cat b | tr t T && ls -l > /dev/null'
done = subprocess.run(command, shell=True, capture_output=True)
assert (done.returncode, done.stdout, done.stderr) == (0, b'TexT', b''), done""",
    "own script": """
open('s', 'w').write('#!/bin/sh\\npython -c "import psutil; print(1)"'); os.chmod('s', 0o755)
assert subprocess.check_output('./s', start_new_session=True) == b'1\\n'""",
    "pipelines": "subprocess.run('for i in 1 2 3 4 5 6 7; do :|:|:|:|:|:|:|:|:; done', shell=True, check=True)",
    "pool": "with multiprocessing.Pool() as pool: assert pool.map(abs, [-1, -2]) == [1, 2]",
    "queue": """
queue, lock = multiprocessing.Queue(), multiprocessing.Lock()
with lock: multiprocessing.Process(target=queue.put, args=[3]).start()
assert queue.get() == 3""",
    "manager": "with multiprocessing.Manager() as manager: assert manager.list([1])[0] == 1",
    "tcp": """
server = socket.create_server(('localhost', 8000))
socket.create_connection((socket.gethostname(), 8000)).send(b'x')
assert server.accept()[0].recv(1) == b'x'""",
    "udp": """
end = socket.socket(type=socket.SOCK_DGRAM); end.bind(('127.0.0.1', 0)); end.sendto(b'x', end.getsockname())
assert end.recv(1) == b'x'""",
    "facts": """
import getpass, platform, psutil, pwd
assert getpass.getuser() == pwd.getpwuid(os.getuid()).pw_name
assert psutil.Process().memory_info().rss < psutil.virtual_memory().total
assert platform.platform() and 'libc' in open('/proc/self/maps').read()
child = subprocess.Popen(['sleep', '9']); assert psutil.Process(child.pid).ppid() == os.getpid()""",
}


@pytest.fixture(scope="module")
def granted(sandbox):
    return equipped(sandbox, NEEDS)


def run(sandbox, source, limits=LIMITS):
    return sandbox.run_script(PRELUDE + source, limits=limits)


def test_the_settings_record_what_was_granted(sandbox, granted):
    assert granted.settings["needs"] == {"file_modes": True, "loopback": True, "semaphores": True}
    assert "needs" not in sandbox.settings


@pytest.mark.parametrize("name", GRANTED)
def test_it_works_only_with_the_need(sandbox, granted, name):
    outcome = run(granted, GRANTED[name])
    assert outcome.passed, outcome.stderr.decode()
    assert not run(sandbox, GRANTED[name]).passed


def test_one_need_brings_no_other(sandbox):
    with_modes = equipped(sandbox, Needs(file_modes=True))
    passed = [name for name in ("chmod", "tools", "pool", "udp") if run(with_modes, GRANTED[name]).passed]
    assert passed == ["chmod"]


def test_sealed_tests_can_copy_files_and_stay_out_of_reach(granted):
    source = "import os, shutil\nopen('a', 'w').close()\nshutil.copy2('a', 'b')\nos.fchmod(os.open('b', 0), 0o600)\n"
    source += "assert reached(os.getpid(), os.pipe()[0]) == []"
    program = """
import os
def reached(tester, pipe):
    paths = [f'/proc/{pid}/{name}' for pid in (tester, os.getppid(), 1) for name in ('mem', 'environ', f'fd/{pipe}')]
    return [path for path in paths if opens(path)]
def opens(path):
    try: return os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError: return False
"""
    outcome = run_job(granted, Job(program, LIMITS, Tests(source=source, entry_point="reached")))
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
