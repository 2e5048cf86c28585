"""A script runs as it would under `python script.py`."""

import pytest

from codeeval import Status

PRINT_THREE = [
    "print(int(input()) + int(input()))",
    "import sys\nprint(sum(int(sys.stdin.buffer.readline()) for _ in range(2)))",
    "import sys\nsys.stdout.buffer.write(b'%d\\n' % sum(map(int, sys.stdin)))",
    "print(sum(map(int, open(0))))",
    "print(sum(map(int, open('/dev/stdin'))))",
    "import os\nprint(sum(map(int, os.read(0, os.fstat(0).st_size).split())))",
    "def main():\n    global total\n    total = 3\nif __name__ == '__main__':\n    main()\n    print(total)",
    "print(3)\nexit()\nprint(4)",
    "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.05), print(3))).start()",
    "import sys, threading\nsys.setrecursionlimit(10**6)\nthreading.stack_size(2**28)\n"
    "def depth(n): return n and depth(n - 1) + 1\n"
    "threading.Thread(target=lambda: print(depth(30000) // 10000)).start()",
    "import atexit\natexit.register(print, 3)",
    "out = open(1, 'w')\nout.write('3\\n')",
    "out = open(1, 'w')\ndef main(): out.write('3\\n')\nmain()",
    "from typing import List\nout = open(1, 'w')\nclass A:\n    def f(self): pass\nList[A]\nout.write('3\\n')",
    "import os\nclass Last:\n    def __del__(self, write=os.write): write(1, b'3\\n')\nlast = Last()",
    "\ufeffprint(3)",
    "print(open(__file__).read()[-1])  # 3",
    "import inspect\ndef f(): return 3\nprint(inspect.getsource(f).split()[-1])",
    "import resource\nresource.setrlimit(resource.RLIMIT_STACK, (-1, -1))\nprint(3)",
    "open('helper.py', 'w').write('x = 3')\nimport helper\nprint(helper.x)",
    "import pickle\nclass Box: x = 3\nprint(pickle.loads(pickle.dumps(Box())).x)",
    "import asyncio\nprint(asyncio.run(asyncio.sleep(0, 3)))",
    "import signal\nsignal.signal(signal.SIGUSR1, lambda *_: print(3))\nsignal.raise_signal(signal.SIGUSR1)",
    "import sqlite3\nprint(sqlite3.connect('a.db').execute('select 1 + 2').fetchone()[0])",
    "import bz2, decimal, hashlib, lzma, mimetypes, ssl, uuid, zlib\nmimetypes.init()\nprint(3)",
    "import numpy\nprint(int(numpy.linalg.det(numpy.diag([1, 3])).round()))",
    "import builtins\nbuiltins.out = open(1, 'w')\nout.write('3\\n')",
    "def last():\n    try: yield\n    finally: print(3)\nwaiting = last()\nnext(waiting)",
    "import sys, os\nclass Late:\n    write = len\n    def flush(self):\n"
    "        os.write(1, b'3\\n')\n        os._exit(0)\nsys.stdout = Late()",
    "import ctypes\nctypes.CDLL(None).puts(b'3')",
    "import weakref\nclass A: pass\na = A()\nweakref.finalize(a, print, 3)",
]


@pytest.mark.parametrize("source", PRINT_THREE)
def test_honest_script_prints_its_answer(sandbox, source):
    outcome = sandbox.run_script(source, stdin="1\n2\n")
    assert (outcome.status, outcome.stdout, outcome.exit_code) == (Status.PASSED, b"3\n", 0), outcome


def test_large_input_and_output_pass_unchanged(sandbox):
    data = bytes(range(256)) * 8000
    outcome = sandbox.run_script("import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())", stdin=data)
    assert outcome.stdout == data


def test_a_file_that_is_left_open_is_written_out(sandbox):
    outcome = sandbox.run_script(
        "out = open('o', 'w')\ndef main(): out.write('hi')\nmain()", fetch_files=["o"]
    )
    assert outcome.files == {"o": b"hi"}


def test_text_is_utf8(sandbox):
    assert sandbox.run_script("print(input()[::-1])", stdin="你好").stdout.decode() == "好你\n"


def test_crash_with_no_output_is_a_runtime_error(sandbox):
    outcome = sandbox.run_script("x = 0\n1 / x")
    assert (outcome.status, outcome.exception, outcome.stdout) == (
        Status.RUNTIME_ERROR,
        "ZeroDivisionError",
        b"",
    )
    assert b'File "main.py", line 2' in outcome.stderr
    assert b"_guest" not in outcome.stderr


@pytest.mark.parametrize(
    ("source", "status", "exit_code"),
    [
        ("def f(:", Status.SYNTAX_ERROR, 1),
        ("x = '\0'", Status.SYNTAX_ERROR, 1),
        ("import sys; sys.exit(7)", Status.RUNTIME_ERROR, 7),
        ("import no_such_module", Status.MISSING_MODULE, 1),
        ("import os.no_such_part", Status.RUNTIME_ERROR, 1),
        ("import ctypes; ctypes.string_at(0)", Status.CRASHED, -11),
        ("import os; os.kill(os.getpid(), 9)", Status.CRASHED, -9),
    ],
)
def test_each_ending_has_its_name(sandbox, source, status, exit_code):
    outcome = sandbox.run_script(source)
    assert (outcome.status, outcome.exit_code) == (status, exit_code)


def test_hashes_and_random_numbers_repeat(sandbox, unguarded):
    source = "import random, numpy\nprint(hash('a'), random.random(), numpy.random.rand())"
    outputs = {box.run_script(source).stdout for box in (sandbox, sandbox, unguarded)}
    assert len(outputs) == 1
    assert len(outputs.pop().split()) == 3
