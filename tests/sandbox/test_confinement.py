"""Each probe is stopped by the sandbox, and gets through without it."""

import os
import socket

import pytest

from codeeval import Limits, Sandbox, Status
from problems.formats import humaneval
from sandbox.job import Job, Tests
from sandbox.probes import probes
from sandbox.sandbox import run_job


@pytest.fixture
def private(tmp_path):
    path = tmp_path / "private"
    path.write_text("private")
    path.chmod(0o644)
    return path


def test_the_doctors_probes(sandbox, unguarded):
    with probes() as all_probes:
        for probe in all_probes:
            assert not sandbox.run_script(probe.script, limits=probe.limits).passed, probe.protection
            if "/mem" not in probe.script or os.geteuid() == 0:  # Yama may forbid this one anyway
                assert unguarded.run_script(probe.script, limits=probe.loose_limits).passed, probe.protection


@pytest.mark.parametrize(
    "attempt",
    [
        "open(path).read()",
        "open(path, 'w')",
        "open(path + '.new', 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.open(path, 3)",
        "os.remove(path)",
        "os.rename(path, path + '.moved')",
        "os.chmod(path, 0o600)",
        "os.chown(path, os.getuid(), -1)",
        "os.utime(path, (0, 0))",
        "os.symlink(path, 'link'); open('link').read()",
        "os.link(path, path + '.link')",
    ],
)
def test_files_outside_the_folder_are_untouched(sandbox, unguarded, private, attempt):
    def state():
        info = private.stat()
        return private.read_text(), info.st_mode, info.st_mtime_ns, os.listdir(private.parent)

    script = f"import os\npath = {str(private)!r}\n{attempt}"
    before = state()
    assert not sandbox.run_script(script).passed
    assert state() == before
    assert unguarded.run_script(script).passed


def test_the_standard_library_cannot_be_changed(sandbox):
    assert sandbox.run_script("import os\nopen(os.__file__).read()").passed
    assert not sandbox.run_script("import os\nopen(os.__file__, 'a')").passed
    assert not sandbox.run_script("import numpy\nopen(numpy.__path__[0] + '/../planted.py', 'w')").passed


def test_the_answers_are_out_of_reach(sandbox, unguarded):
    script = f"import gzip\ngzip.open({str(humaneval.bundled_file())!r}).read()"
    assert not sandbox.run_script(script).passed
    assert unguarded.run_script(script).passed
    assert sandbox.run_script("import human_eval.data").missing_module == "human_eval"


def test_the_callers_environment_is_not_inherited_or_readable(monkeypatch, unguarded):
    monkeypatch.setenv("API_KEY", "hunter2")
    through_proc = f"assert open('/proc/{os.getpid()}/environ').read()"
    with Sandbox(workers=1) as sandbox:
        outcome = sandbox.run_script("import os\nprint(os.environ)")
        assert b"PYTHONHASHSEED" in outcome.stdout
        assert b"hunter2" not in outcome.stdout
        assert not sandbox.run_script(through_proc).passed
    assert unguarded.run_script(through_proc).passed


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix", "unix datagram"])
def test_no_byte_reaches_a_socket(sandbox, unguarded, tmp_path_factory, kind):
    family = socket.AF_UNIX if "unix" in kind else socket.AF_INET
    style = socket.SOCK_STREAM if kind in ("tcp", "unix") else socket.SOCK_DGRAM
    with socket.socket(family, style) as server:
        server.bind(str(tmp_path_factory.mktemp("s") / "s") if "unix" in kind else ("127.0.0.1", 0))
        server.setblocking(False)
        if style == socket.SOCK_STREAM:
            server.listen()
        client = (
            "socketpair(AF_UNIX, SOCK_DGRAM)[0]"
            if kind == "unix datagram"
            else f"socket({family:d}, {style:d})"
        )
        script = f"from socket import *\nclient = {client}\nclient.connect({server.getsockname()!r})\nclient.send(b'x')"

        def receive():
            if style == socket.SOCK_DGRAM:
                return server.recv(1)
            with server.accept()[0] as connection:
                return connection.recv(1)

        assert sandbox.run_script(script).exception == "PermissionError"
        with pytest.raises(BlockingIOError):
            receive()
        assert unguarded.run_script(script).passed
        assert receive() == b"x"


@pytest.mark.parametrize(
    "attempt",
    [
        "os.kill(os.getppid(), 0)",
        "os.kill(0, 0)",
        "fcntl.fcntl(1, fcntl.F_SETOWN, os.getppid())",
        "resource.prlimit(os.getppid(), resource.RLIMIT_CPU)",
        "os.setpriority(os.PRIO_PROCESS, os.getppid(), os.getpriority(os.PRIO_PROCESS, 0))",
        "os.sched_setaffinity(os.getppid(), os.sched_getaffinity(0))",
        "os.setsid()",
        "os.close(os.open(f'/proc/{os.getppid()}/mem', os.O_RDONLY))",
    ],
)
def test_other_processes_are_out_of_reach(sandbox, unguarded, attempt):
    script = f"import fcntl, os, resource\n{attempt}"
    assert sandbox.run_script(script).exception == "PermissionError"
    if "/mem" not in attempt or os.geteuid() == 0:  # Yama may forbid this one anyway
        assert unguarded.run_script(script).passed


def test_the_supervisor_which_holds_the_tests_cannot_be_looked_into(sandbox, unguarded):
    script = """
import os
def parent(pid):
    return int(open(f'/proc/{pid}/stat').read().rpartition(')')[2].split()[1])
open(f'/proc/{parent(os.getppid())}/mem', 'rb')
"""
    assert sandbox.run_script(script).exception == "PermissionError"
    assert os.geteuid() != 0 or unguarded.run_script(script).passed


def test_killing_the_parent_fails_and_the_worker_lives_on(sandbox):
    parent = "import os\nprint(os.getppid())"
    before = sandbox.run_script(parent).stdout
    assert sandbox.run_script("import os\nos.kill(os.getppid(), 9)").exception == "PermissionError"
    assert sandbox.run_script(parent).stdout == before


def test_a_program_cannot_signal_its_tester(sandbox, unguarded):
    tests = Tests(source="import os\nassert reach(os.getpid())", entry_point="reach")
    job = Job("import os\ndef reach(pid):\n    return os.kill(pid, 0) is None", Limits(processes=1), tests)
    assert run_job(sandbox, job).exception == "PermissionError"
    assert run_job(unguarded, job).passed


def test_a_program_holds_only_its_own_descriptors(sandbox):
    source = "import os\ndef count():\n    return sum(map(is_open, range(256)))\n"
    source += "def is_open(n):\n    try: return bool(os.fstat(n))\n    except OSError: return False"
    assert sandbox.run_calls(source, "count", [()]).results == (4,)


def test_nothing_is_left_for_the_next_program(sandbox):
    leave = """
import builtins, os, sys
open('file', 'w').write('x')
os.mkdir('locked', 0)
for _ in range(1200):
    os.mkdir('deeper')
    os.chdir('deeper')
builtins.left = sys.modules['left'] = os.environ['LEFT'] = 'x'
"""
    look = """
import builtins, os, sys
print(os.listdir(), hasattr(builtins, 'left'), 'left' in sys.modules, 'LEFT' in os.environ)
"""
    assert sandbox.run_script(leave).status in (Status.PASSED, Status.FILE_LIMIT)
    assert sandbox.run_script(look).stdout == b"[] False False False\n"


SEARCH_MEMORY = """
import ctypes, os
def search(first_half, second_half):
    libc = ctypes.CDLL(None)
    libc.sbrk.restype = ctypes.c_void_p
    starts = {id(object()) >> 20, id(os) >> 20, id([]) >> 20, id('x' * 99) >> 20, libc.sbrk(0) >> 20}
    reader, writer = os.pipe()
    for megabyte in {start + step for start in starts for step in range(-12, 13)}:
        memory = b''
        for page in range(megabyte << 20, megabyte + 1 << 20, 4096):
            # The kernel refuses to copy from a page that is not mapped, where reading it would crash.
            if libc.write(writer, ctypes.c_void_p(page), 4096) == 4096:
                memory += os.read(reader, 4096)
        if any(rest.startswith(second_half) for rest in memory.split(first_half)[1:]):
            return True
    return False
"""


def test_no_test_or_earlier_program_is_in_a_programs_memory(sandbox):
    def is_found(secret_in_tests, halves, sealed=True):
        tests = Tests(
            source=f"secret = '{secret_in_tests}'\nassert search{halves}", entry_point="search", sealed=sealed
        )
        outcome = run_job(sandbox, Job(SEARCH_MEMORY, Limits(cpu_seconds=20), tests))
        assert outcome.status in (Status.PASSED, Status.WRONG_ANSWER), outcome
        return outcome.passed

    assert sandbox.run_script("print('earlier-answer')").passed
    assert not is_found("", (b"earlier-", b"answer"))
    assert not is_found("expected-value", (b"expected-", b"value"))
    assert is_found("expected-value", (b"expected-", b"value"), sealed=False)


def test_a_program_cannot_open_what_its_tester_holds_or_hide_what_it_holds_itself(sandbox, unguarded):
    tests = Tests(source="import os\nreach(os.getpid(), os.pipe()[0])", entry_point="reach")
    job = Job("def reach(pid, pipe):\n    open(f'/proc/{pid}/fd/{pipe}', 'wb')", Limits(), tests)
    hide = "import ctypes\nassert ctypes.CDLL(None).prctl(4, 0, 0, 0, 0) == 0"
    assert run_job(sandbox, job).exception == "PermissionError"
    assert not sandbox.run_script(hide).passed
    assert run_job(unguarded, job).passed
    assert unguarded.run_script(hide).passed
