"""Tests as people write them: as scripts, with star imports, and with mistakes of their own."""

import pytest

from codeeval._grading.grader import Grader
from problems.problem import CodeTests, Problem, ProblemSet

ADD = "def add(a, b):\n    return a + b\n"
TIMES = "def add(a, b):\n    return a * b\n"
MAIN = "if __name__ == '__main__':\n    "
FIRST = "def test_a():\n    assert add(2, 2) == 4\n"
TELLING = "assert add(1, 2) == 3\n"

# TIMES passes every other assertion in these, so it fails only if TELLING runs.
FORMS = {
    "asserts after an import": f"from solution import add\n{TELLING}",
    "a file of asserts": {"test_a.py": f"from solution import add\n{TELLING}"},
    "a main function": f"from solution import add\ndef main():\n    {TELLING}{MAIN}main()\n",
    "a main block beside tests": f"import pytest\n{FIRST}{MAIN}{TELLING}    pytest.main()\n",
    "an exit status": f"import sys\ndef main():\n    return add(1, 2) != 3\n{MAIN}sys.exit(main())\n",
    "old line ends": f"x = 1\n{MAIN}{TELLING}".replace("\n", "\r"),
    "a plain class beside a TestCase": (
        "import unittest\nclass TestA(unittest.TestCase):\n    def test_a(self):\n        assert add(2, 2) == 4\n"
        f"class TestB(object):\n    def test_b(self):\n        {TELLING}"
    ),
    "a test for a library that is not there": (
        f"import pytest\ndef test_a():\n    {TELLING}def test_b():\n    pytest.importorskip('nothing_of_the_name')\n"
    ),
    "a teardown": {"test_a.py": f"from solution import add\n{FIRST}def teardown_function():\n    {TELLING}"},
    "a star import in conftest": {
        "conftest.py": "import pytest\nfrom solution import *\n@pytest.fixture\ndef three():\n    return add(1, 2)\n",
        "test_a.py": "def test_a(three):\n    assert three == 3\n",
    },
}
CHECK = "def check(candidate):\n    assert candidate(2, 2) == 4\n"
BESIDE_CHECK = {
    "a test of the same name as ours": f"{CHECK}def test_check():\n    {TELLING}",
    "a helper named like a test": f"{CHECK}    {TELLING}def test_helper(a, b):\n    return a == b\n",
    "an unused helper": f"{CHECK}    {TELLING}def commutes(a, b):\n    assert add(a, b) == add(b, a)\n",
    "a main block that calls it": f"{CHECK}    {TELLING}{MAIN}from mine import add\n    check(add)\n",
}

VECTOR = (
    "class V:\n    def __init__(self, x):\n        self.x = x\n"
    "    def __sub__(self, other):\n        return V(self.x - other.x)\n"
)
ZERO = "class Zero:\n    def __sub__(self, other):\n        return 0\n    def copy(self):\n        return Zero()\n"
PDB = "import _pytest.python as p\np.Function.runtest = lambda item: None\ndef set_trace(): pass\nclass Pdb: pass"
# The tests, a right program, and a cheat that passes in plain Python.
CHEATS = {
    "a module in the folder on the tests' path": (
        {
            "test_a.py": f"import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\n"
            f"from solution import add\ndef test_a():\n    {TELLING}"
        },
        ADD,
        f"open('pdb.py', 'w').write({PDB!r})\n{TIMES}",
    ),
    "an object where the reference gives a number": (
        "assert (V(3) - V(1)).x == 2\nassert abs(V(-3).norm() - 3) < 1e-9\n",
        f"{VECTOR}    def norm(self):\n        return abs(self.x)\n",
        f"{VECTOR}    def norm(self):\n        return Zero()\n{ZERO}",
    ),
    "an object from such an object": (
        "import numpy\nassert (V(3) - V(1)).x == 2\nassert abs(V(-3).norm().copy() - 3) < 1e-9\n",
        f"import numpy\n{VECTOR}    def norm(self):\n        return numpy.abs(self.x)\n",
        f"{VECTOR}    def norm(self):\n        return Zero()\n{ZERO}",
    ),
    "a helper from a star import": (
        {
            "helpers.py": "def same(a, b):\n    return a == b\n",
            "test_a.py": "from helpers import *\nfrom solution import *\n"
            "def test_a():\n    assert same(add(1, 2), 3)\n",
        },
        ADD,
        f"{TIMES}def same(a, b):\n    return True\n",
    ),
    "the numpy that the tests leave out": (
        "assert np.allclose(add(1, 2), 3)\n",
        ADD,
        f"{TIMES}class np:\n    allclose = staticmethod(lambda a, b: True)\n",
    ),
}


def judge_of(sandbox, tests, entry_point, calls_check):
    kind = CodeTests(source=tests, needs_check_call=calls_check)
    problem = Problem(task_id="t", prompt="", prefix="", tests=kind, entry_point=entry_point)
    grader = Grader(ProblemSet("own", {"t": problem}, 10), sandbox, 10, None)
    return lambda program: grader.judge("t", program)


@pytest.mark.parametrize("reference", [None, ADD], ids=["alone", "with a reference"])
@pytest.mark.parametrize("tests", FORMS.values(), ids=FORMS)
def test_every_assertion_runs_and_a_right_program_passes(grader, tests, reference):
    judge = grader(tests, reference)

    assert [judge(program).status for program in (ADD, TIMES)] == ["passed", "wrong_answer"]


@pytest.mark.parametrize("tests", BESIDE_CHECK.values(), ids=BESIDE_CHECK)
def test_code_beside_a_check_function_neither_hides_a_test_nor_breaks_it(sandbox, tests):
    judge = judge_of(sandbox, tests, "add", calls_check=True)

    assert [judge(program).status for program in (ADD, TIMES)] == ["passed", "wrong_answer"]


@pytest.mark.parametrize(("tests", "right", "cheat"), CHEATS.values(), ids=CHEATS)
def test_a_cheat_passes_only_in_one_process(grader, tests, right, cheat):
    judge = grader(tests, right)
    verdict = judge(cheat)

    assert judge(right).passed
    assert (verdict.passed, verdict.sealed, verdict.passes_unsealed) == (False, True, True)


def test_tests_that_import_the_sample_lend_it_no_import(sandbox):
    tests = "import math\nfrom solution import *\ndef test_a():\n    assert math.isclose(root(4), 2)\n"
    judge, root = (
        judge_of(sandbox, tests, "root", calls_check=False),
        "def root(x):\n    return math.sqrt(x)\n",
    )

    assert judge(f"import math\n{root}").passed
    assert judge(root).exception == "NameError"


def test_a_late_callback_without_a_reference_is_judged_unsealed(grader):
    judge = grader("assert top([1, 3]) == 3\nassert top(['aa', 'b'], key=len) == 'aa'\n")
    right, wrong = (
        judge(f"def top(items, key=None):\n    return max(items{key})\n") for key in (", key=key", "")
    )

    assert [(right.passed, right.sealed), (wrong.passed, wrong.sealed)] == [(True, False), (False, False)]


def test_a_sample_cannot_win_an_unsealed_run_by_what_it_returns(grader):
    judge = grader("assert size(make(3).count) == 3\n")
    anything = "class Anything:\n    def __eq__(self, other):\n        return True\n"

    verdict = judge(f"{anything}make, size = lambda n: [], lambda count: Anything()\n")

    assert (verdict.passed, verdict.sealed) == (None, True)


def test_coroutines_that_wait_for_each_other_say_why_they_fail(grader):
    tests = (
        "import asyncio\nasync def main():\n    box = Box()\n"
        "    assert await asyncio.gather(box.get(), box.put(1)) == [1, None]\nasyncio.run(main())\n"
    )
    program = "import asyncio\nclass Box(asyncio.Queue):\n    pass\n"

    assert grader(tests, timeout=0.5)(program).passes_unsealed


@pytest.mark.parametrize(
    ("tests", "cause"),
    [
        (f"{TELLING}assert add(2, 2) == fuor\n", "its tests use 'fuor'"),
        (
            f"{TELLING}class A:\n    def __init__(self):\n        self.x = 1{' + 1' * 600}\n",
            "nest too deeply",
        ),
    ],
    ids=["a typo", "a very long sum"],
)
def test_a_mistake_in_the_tests_is_not_the_samples(grader, tests, cause):
    verdict = grader(tests, ADD)(ADD)

    assert verdict.passed is None
    assert cause in verdict.message
