"""Moving the interpreter's code into memory spares each program page faults, and opens nothing up."""

import subprocess
import sys

import pytest

from sandbox.guest.syscalls import MACHINE
from tests.outside import ROOT

PROGRAM = """
import os, sys
from sandbox.guest import code_pages
if sys.argv[1] == "moved":
    code_pages.move_into_memory()
if not os.fork():
    exec("assert sorted(str(n / 3) for n in range(9))")
    os._exit(0)
_, ending, usage = os.wait3(0)
print(ending, usage.ru_minflt, open("/proc/self/maps").read().count(" rwx"))
"""


@pytest.mark.skipif(MACHINE != "x86_64", reason="the code is moved on x86-64 only")
def test_a_child_has_fewer_faults_and_no_code_is_writable():
    def run(state):
        return [*map(int, subprocess.check_output([sys.executable, "-c", PROGRAM, state], cwd=ROOT).split())]

    (_, faults_before, writable_before), (ending, faults, writable) = run("as it is"), run("moved")
    assert (ending, writable) == (0, writable_before)
    assert faults < faults_before - 20
