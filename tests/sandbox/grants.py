"""Programs that each use one thing that a set can ask for."""

import json

from codeeval import Limits, Sandbox
from sandbox.job import Job, Tests
from sandbox.needs import Needs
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
    "locked folder": """
import time
os.mkdir('d'); os.chmod('d', 0); time.sleep(0.3); os.chmod('.', 0)""",
    "archives": """
os.mkdir('d'); os.rename('a', 'd/a'); os.utime('d/a', (0, 9))
shutil.unpack_archive(shutil.make_archive('x', 'gztar', 'd'), 'e')
assert os.stat('e/a').st_mtime == 9""",
    "tools": """
command = 'cp -p a b && touch c && tar cf t b && rm b && tar xf t && cat b | tr t T && ls -l > /dev/null'
done = subprocess.run(command, shell=True, capture_output=True)
assert (done.returncode, done.stdout, done.stderr) == (0, b'TexT', b''), done""",
    "process substitution": "assert subprocess.check_output(['bash', '-c', 'cat <(echo 1)']) == b'1\\n'",
    "own script": """
open('s', 'w').write('#!/bin/sh\\npython -c "import psutil; print(1)"'); os.chmod('s', 0o755)
assert subprocess.check_output('./s', start_new_session=True) == b'1\\n'""",
    "pipelines": "subprocess.run('for i in 1 2 3 4; do :|:|:|:|:|:|:|:; done', shell=True, check=True)",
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
assert platform.platform() and 'libc' in open('/proc/self/maps').read()""",
    "facts about a child": """
import psutil
child = subprocess.Popen(['sleep', '9']); assert psutil.Process(child.pid).ppid() == os.getpid()""",
}


def run(sandbox, source, limits=LIMITS):
    return sandbox.run_script(PRELUDE + source, limits=limits)


def run_sealed(sandbox):
    """The tests copy files, and the program tries to look into their process and those above it."""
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
    return run_job(sandbox, Job(program, LIMITS, Tests(source=source, entry_point="reached")))


def report(**settings):
    """For a process that stands in for another host."""
    with Sandbox(workers=1, **settings) as plain:
        sandbox = equipped(plain, NEEDS)
        outcomes = {name: run(sandbox, source) for name, source in GRANTED.items()} | {
            "sealed": run_sealed(sandbox)
        }
        print(
            json.dumps([sandbox.settings["needs"], [name for name in outcomes if not outcomes[name].passed]])
        )
