"""Hosts unlike ours: older kernels, bare containers, crowded library folders, run paths and low limits."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from codeeval import Sandbox, SettingError
from sandbox import bubblewrap
from tests.outside import unavailable

# Makes the kernel answer as an older one would, with a filter of our own, and then runs the rest of its arguments.
OLDER = """
import errno, os, sys
from sandbox.guest import kernel, seccomp
def error(number): return [(0x06, 0, 0, 0x50000 | number)]
rules = {"landlock_create_ruleset": seccomp.UNKNOWN}
if sys.argv[1] == "5.4":
    rules["ioctl"] = seccomp._when(1, [seccomp.SEND_ANSWER], error(errno.EINVAL), seccomp.ALLOW)
else:
    rules.update(unshare=seccomp.REFUSE, clone=seccomp._when(0, [0], seccomp.ALLOW, mask=0x7E020000))
kernel.prctl(38, 1)
seccomp.install(rules, seccomp.ALLOW)
os.execv(sys.executable, [sys.executable, *sys.argv[2:]])
"""
RIGHT = "    return len(string)"
CONNECTS = "    import socket\n    socket.socket()\n" + RIGHT
THREADS = "    import threading\n    threading.Thread(target=int).start()\n" + RIGHT


@pytest.fixture
def wrapped():
    if not bubblewrap.works():
        unavailable("needs bubblewrap")


def evaluate(folder, completions, *flags, before=(sys.executable,)):
    samples = folder / "samples.jsonl"
    samples.write_text(
        "".join(json.dumps({"task_id": "HumanEval/23", "completion": each}) + "\n" for each in completions)
    )
    command = [
        *before,
        "-m",
        "codeeval",
        "evaluate",
        samples,
        "--backend",
        "process",
        "--workers",
        "1",
        *flags,
    ]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    results = folder / "samples.jsonl_results.jsonl"
    return done, list(map(json.loads, results.read_text().splitlines())) if results.exists() else []


def on(host):
    return sys.executable, "-c", OLDER, host


def test_linux_5_4_scores_without_a_gate(tmp_path, wrapped):
    done, rows = evaluate(tmp_path, [RIGHT, THREADS, CONNECTS], before=on("5.4"))
    assert [row["passed"] for row in rows] == [True, True, False], done.stderr


def test_a_bare_container_is_offered_seccomp_and_told_what_that_leaves_open(tmp_path):
    refused, _ = evaluate(tmp_path, [RIGHT], before=on("pod"))
    assert (refused.returncode, "--isolation seccomp" in refused.stderr) == (3, True)
    done, rows = evaluate(tmp_path, [RIGHT, CONNECTS], "--isolation", "seccomp", before=on("pod"))
    assert [row["passed"] for row in rows] == [True, False], done.stderr
    assert "seccomp" in json.dumps(rows[0])
    assert "change your files" in done.stdout + done.stderr
    assert [row["passed"] for row in evaluate(tmp_path, [CONNECTS], "--isolation", "none")[1]] == [True]


def test_a_drop_in_names_the_variable_to_set():
    code = "import codeeval; codeeval.Sandbox.shared()"
    done = subprocess.run(
        [*on("pod"), "-c", code],
        capture_output=True,
        text=True,
        env=os.environ | {"CODEEVAL_BACKEND": "process"},
    )
    advice = done.stderr.splitlines()[-1]
    assert ("CODEEVAL_ISOLATION=seccomp" in advice, "--isolation" in advice) == (True, False)


def test_bubblewrap_takes_thousands_of_libraries_and_nothing_beside_them(tmp_path, monkeypatch, wrapped):
    (tmp_path / "notes").mkdir()
    for name in [*(f"lib{number}.so" for number in range(3200)), "key", "notes/key"]:
        (tmp_path / name).write_text("x")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    with Sandbox(workers=1, isolation="bubblewrap", backend="process") as sandbox:
        attempts = [
            "assert open('{}/lib7.so').read()",
            "assert open('{}/key').read()",
            "open('{}/notes/key')",
            "open('{}/notes/new', 'w')",
        ]
        assert [sandbox.run_script(each.format(tmp_path)).passed for each in attempts] == [
            True,
            False,
            False,
            False,
        ]


MODULE = """
#include <Python.h>
int seven(void);
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "far", 0, -1, 0};
PyMODINIT_FUNC PyInit_far(void) {
    PyObject *module = PyModule_Create(&definition);
    PyModule_AddIntConstant(module, "value", seven());
    return module;
}
"""


@pytest.fixture
def far(tmp_path, monkeypatch):
    """A module that finds a library by its run path, and that library another by its own."""
    if not shutil.which("gcc") or not os.path.exists(f"{sysconfig.get_path('include')}/Python.h"):
        unavailable("needs gcc and Python's headers")
    parts = [
        ("deep/libsix.so", "int six(void) { return 6; }", []),
        (
            "near/libseven.so",
            "int six(void); int seven(void) { return six() + 1; }",
            ["-Ldeep", "-lsix", "-Wl,-rpath,$ORIGIN/../deep"],
        ),
        (
            "site/far.so",
            MODULE,
            ["-Lnear", "-lseven", f"-Wl,-rpath,{tmp_path}/near", f"-I{sysconfig.get_path('include')}"],
        ),
    ]
    for name, source, flags in parts:
        (tmp_path / name).parent.mkdir()
        subprocess.run(
            ["gcc", "-shared", "-fPIC", "-o", name, "-x", "c", "-", *flags],
            input=source.encode(),
            cwd=tmp_path,
            check=True,
        )
    (tmp_path / "near" / "key").write_text("x")
    monkeypatch.syspath_prepend(tmp_path / "site")
    return tmp_path


@pytest.mark.parametrize("isolation", ["auto", "bubblewrap"])
def test_a_package_finds_its_libraries_by_their_run_path(far, isolation, wrapped):
    with Sandbox(workers=1, packages=["far"], isolation=isolation, backend="process") as sandbox:
        assert sandbox.run_script("import far; print(far.value)").stdout == b"7\n"
        assert not sandbox.run_script(f"open('{far}/near/key')").passed


@pytest.mark.parametrize("name", ["far", "far-away"])
def test_a_package_that_cannot_load_stops_the_run(far, name):
    (far / "deep" / "libsix.so").unlink()
    info = far / "site" / "far_away-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: far-away\nVersion: 1\n")
    (info / "RECORD").write_text("".join(f"{path.name},,\n" for path in info.parent.iterdir()))
    (info / "top_level.txt").write_text("far\n")
    with pytest.raises(SettingError, match=rf"{name} cannot be loaded in the sandbox: .*libsix.so"):
        Sandbox(workers=1, packages=[name], backend="process")


@pytest.mark.parametrize(("limit", "is_named"), [("-n 16", True), ("-v 1500000", True), ("-n 1024", False)])
def test_a_low_limit_is_named(tmp_path, limit, is_named):
    done, _ = evaluate(
        tmp_path, [RIGHT], before=("bash", "-c", f'ulimit {limit}; exec "$0" "$@"', sys.executable)
    )
    assert (f"ulimit {limit.split()[0]} is" in done.stderr, "Traceback" in done.stderr) == (is_named, False)
