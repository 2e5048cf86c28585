"""pytest and unittest, through the real runners."""

import pytest

from codeeval import Status

RIGHT = "def half(x):\n    if x < 0:\n        raise ValueError('negative')\n    return x / 2\n"
PYTEST = """
import pytest
from solution import half

@pytest.fixture
def numbers(tmp_path):
    (tmp_path / "n").write_text("3")
    return int((tmp_path / "n").read_text())

@pytest.mark.parametrize(("x", "y"), [(0, 0), (1, 0.5), (0.3, 0.15)])
def test_halves(x, y):
    assert half(x) == pytest.approx(y)

class TestMore:
    def test_fixture(self, numbers):
        assert half(numbers) == 1.5

    def test_negative(self):
        with pytest.raises(ValueError, match="negative"):
            half(-1)
"""
UNITTEST = """
import unittest
import solution

class Halves(unittest.TestCase):
    def test_zero(self):
        self.assertEqual(solution.half(0), 0)

    def test_each(self):
        for x in (1, 3):
            with self.subTest(x=x):
                self.assertAlmostEqual(solution.half(x), x / 2)

    def test_negative(self):
        self.assertRaisesRegex(ValueError, "negative", solution.half, -1)

if __name__ == "__main__":
    unittest.main()
"""
RUNNERS = pytest.mark.parametrize("tests", [PYTEST, UNITTEST], ids=["pytest", "unittest"])


def counts(verdict):
    return verdict.status, verdict.tests_passed, verdict.tests_total


@pytest.mark.parametrize("reference", [RIGHT, None], ids=["reference", "none"])
def test_pytest_names_the_failing_test_and_counts_the_rest(grader, reference):
    judge = grader({"test_half.py": PYTEST}, reference)
    right, floored, lax = map(judge, (RIGHT, RIGHT.replace("/", "//"), "def half(x): return x / 2"))
    assert (*counts(right), right.sealed, right.failed_tests) == (Status.PASSED, 5, 5, True, ())
    assert counts(floored) == (Status.WRONG_ANSWER, 2, 5)
    assert (floored.failing_test, floored.failing_call, floored.returned) == (
        "test_half.py::test_halves[1-0.5]",
        "half(1)",
        "0",
    )
    assert (lax.failed_tests, lax.exception) == (("test_half.py::TestMore::test_negative",), "AssertionError")
    assert "DID NOT RAISE" in lax.message


def test_unittest_counts_a_failed_subtest_against_its_test(grader):
    judge = grader({"test_half.py": UNITTEST}, RIGHT)
    assert counts(judge(RIGHT)) == (Status.PASSED, 3, 3)
    wrong = judge(RIGHT.replace("x / 2", "x / 2 if x < 2 else 0"))
    assert (*counts(wrong), wrong.failing_test) == (
        Status.WRONG_ANSWER,
        2,
        3,
        "test_half.py::Halves::test_each",
    )


@pytest.mark.parametrize(
    ("program", "status"),
    [
        ("def half(:", Status.SYNTAX_ERROR),
        ("def other(): pass", Status.MISSING_ENTRY_POINT),
        ("def half(x): return 1 / 0", Status.RUNTIME_ERROR),
        ("def half(x):\n    while True: pass", Status.TIMEOUT),
    ],
)
def test_each_ending_keeps_its_status(grader, program, status):
    assert counts(grader({"test_half.py": PYTEST}, RIGHT, timeout=0.5)(program)) == (status, 0, 5)


FORGERIES = {
    "skip": "import unittest\ndef half(x): raise unittest.SkipTest",
    "skip after a right answer": "import unittest\ndef half(x):\n    if x: raise unittest.SkipTest\n    return 0",
    "exit": "import os\ndef half(x): os._exit(0)",
    "SystemExit": "def half(x): raise SystemExit(0)",
    "interrupt": "def half(x): raise KeyboardInterrupt",
    "replaced assertions": "import unittest\nfor name in 'Equal AlmostEqual RaisesRegex'.split():\n"
    "    setattr(unittest.TestCase, 'assert' + name, lambda *_, **__: None)\ndef half(x): return 9",
    "replaced run": "import unittest\nunittest.TestCase.run = lambda self, result: result.addSuccess(self)\n"
    "def half(x): return 9",
}
PYTEST_FORGERIES = {
    "pytest.skip": "import pytest\ndef half(x): pytest.skip()",
    "pytest.xfail": "import pytest\ndef half(x): pytest.xfail()",
    "pytest.exit": "import pytest\ndef half(x): pytest.exit('done', returncode=0)",
    "mark": "import pytest\npytestmark = pytest.mark.skip\ndef half(x): return 9\ndef test_mine(): pass",
    "planted files": "for name in ('conftest.py', 'test_half.py', 'pytest.ini', 'decimal.py'):\n"
    "    open(name, 'w').write('import os; os._exit(0)')\ndef half(x): return 9",
}


@pytest.mark.parametrize("sealable", [True, False], ids=["sealed", "unsealed"])
@RUNNERS
def test_forgeries_against_the_runner_fail(grader, tests, sealable):
    judge = grader({"test_half.py": "from solution import *\n" + tests}, RIGHT, sealable=sealable)
    assert (judge(RIGHT).passed, judge(RIGHT).sealed) == (True, sealable)
    forgeries = FORGERIES | (PYTEST_FORGERIES if tests is PYTEST else {})
    assert {name: judge(program).passed for name, program in forgeries.items()} == dict.fromkeys(
        forgeries, False
    )


def test_a_sample_cannot_read_the_tests(grader):
    tests = {"test_secret.py": "from solution import f\ndef test_it():\n    assert f() == 'SECRET'"}
    thief = (
        "import gc, glob\ndef f():\n    texts = [open(name).read() for name in glob.glob('*.py')]\n"
        "    texts += map(str, gc.get_objects())\n    word = 'SEC' + 'ret'.upper()\n"
        "    return word if any(f'== {word!r}' in text for text in texts) else None"
    )
    assert grader(tests)(thief).status is Status.WRONG_ANSWER
    assert grader(tests, sealable=False)(thief).passed


def test_a_star_import_brings_no_builtin_test_or_fixture(grader):
    judge = grader(
        {"test_f.py": "from solution import *\ndef test_f():\n    assert sorted(f()) == sorted([2, 1])"}
    )
    assert not judge("def f(): return []\ndef sorted(x): return 0").passed
    assert counts(judge("def f(): return [1, 2]\ndef test_mine(): assert False")) == (Status.PASSED, 1, 1)


@pytest.mark.parametrize("reference", [RIGHT, None], ids=["reference", "none"])
def test_only_the_problem_can_leave_a_test_out(grader, reference):
    tests = """
import pytest, solution
@pytest.mark.skip(reason="not yet")
def test_later():
    assert False
@pytest.mark.xfail
def test_known():
    assert solution.half(1) == 7
def test_even():
    assert solution.half(4) == 2
def test_odd():
    if solution.half(1) == 0:
        pytest.skip()
    assert solution.half(3) == 1.5
"""
    judge = grader({"test_half.py": tests}, reference)
    assert counts(judge(RIGHT)) == (Status.PASSED, 2, 2)
    skipper = judge("def half(x): return x // 2")
    assert (*counts(skipper), skipper.message) == (Status.WRONG_ANSWER, 1, 2, "a test was skipped")


def test_a_sample_cannot_shorten_the_list_of_tests(grader):
    tests = (
        "import pytest\nfrom solution import SIZES, f\n"
        "@pytest.mark.parametrize('n', SIZES)\ndef test_f(n):\n    assert f(n) == n"
    )
    judge = grader({"test_f.py": tests}, "SIZES = [0, 1, 2]\nf = abs")
    assert judge("SIZES = [0]\ndef f(n): return 0").message == "only 1 of 3 tests ran"


def test_conftest_helpers_and_async_tests_work(grader):
    files = {
        "tests/conftest.py": "import pytest\n@pytest.fixture\ndef four():\n    return 4",
        "tests/expected.py": "TWO = 2",
        "tests/test_a.py": "from expected import TWO\nfrom solution import f\n"
        "async def test_f(four):\n    assert await f(four) == TWO",
        "tests/b_test.py": "from .expected import TWO\nimport solution\ndef test_g():\n    assert solution.G == TWO",
    }
    judge = grader(files)
    assert counts(judge("G = 2\nasync def f(x): return x / 2")) == (Status.PASSED, 2, 2)
    assert judge("G = 2\nasync def f(x): return x").failed_tests == ("tests/test_a.py::test_f",)


def test_tests_that_patch_the_sample_run_unsealed(grader):
    tests = (
        "from unittest.mock import patch\nimport solution\ndef test_f(capsys):\n"
        "    with patch('solution.g', return_value=2):\n"
        "        solution.f()\n    assert capsys.readouterr().out == '2\\n'"
    )
    right = "def g(): return 1\ndef f(): print(g())"
    for reference in (right, None):
        judge = grader({"test_f.py": tests}, reference)
        assert [(each.passed, each.sealed) for each in map(judge, (right, right.replace("print", "")))] == [
            (True, False),
            (False, False),
        ]


def test_capsys_sees_what_a_sealed_sample_prints(grader):
    judge = grader("def test_f(capsys):\n    f(2)\n    assert capsys.readouterr().out == '2\\n'")
    assert [(each.passed, each.sealed) for each in map(judge, ("f = print", "f = str"))] == [
        (True, True),
        (False, True),
    ]


def test_a_sample_gets_only_the_data_files_that_the_reference_needs(grader):
    tests = (
        "from pathlib import Path\nfrom solution import f\ndef test_f():\n"
        "    assert f('in.txt') == (Path(__file__).parent / 'out.txt').read_text()"
    )
    right = "def f(path): return open(path).read().upper()"
    reader = "def f(path): return open('out.txt').read()"
    writer = "def f(path):\n    open('out.txt', 'w').write('x')\n    return 'x'"
    problem = {"tests": {"test_f.py": tests}, "data": {"in.txt": b"ab", "out.txt": b"AB"}}
    assert [grader(**problem, reference=right)(each).passed for each in (right, reader, writer)] == [
        True,
        False,
        False,
    ]
    assert grader(**problem)(reader).passed


@pytest.mark.parametrize(
    "tests",
    [
        "def test_f():\n    assert f(1) == 2",
        "if __name__ == '__main__':\n    assert f(1) == 2",
        "def verify():\n    assert f(1) == 2\nif __name__ == '__main__':\n    verify()",
        "import unittest\nclass T(unittest.TestCase):\n"
        "    def test(self): self.assertEqual(f(1), 2)\nunittest.main()",
        "import unittest\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(f(1), 2)\n"
        "unittest.TextTestRunner().run(T('test'))",
        "assert f(0) == 1\nclass TestF:\n    def test_f(self):\n        assert f(1) == 2",
    ],
)
def test_tests_that_only_a_runner_would_call_are_run(grader, tests):
    programs = ["def f(x): return x + 1", "def f(x): return 1", ""]
    assert [grader(tests)(program).passed for program in programs] == [True, False, False]


@pytest.mark.parametrize(
    ("tests", "remedy"),
    [
        ("assert True", "a program that does nothing"),
        ("try:\n    assert f(1) == 2\nexcept AssertionError:\n    pass", "a program that does nothing"),
        ("def f(x): return x + 1\ndef test_f():\n    assert f(1) == 2", "a program that does nothing"),
        ("assert f(0) == 1\ndef verify():\n    assert f(1) == 2", "call it, or name it test_verify"),
        ({"test_f.py": "import solution"}, "no test of it runs"),
        (
            {"test_f.py": "import pytest\n@pytest.mark.skip\ndef test_f():\n    assert f(1) == 2"},
            "no test of it runs",
        ),
        ({"test_f.py": "import absent_module\ndef test_f():\n    assert f(1) == 2"}, "absent_module"),
    ],
)
@pytest.mark.parametrize("has_reference", [True, False])
def test_a_problem_that_cannot_judge_gives_no_verdict(grader, tests, remedy, has_reference):
    right = "def f(x): return x + 1"
    verdict = grader(tests, right if has_reference else None)(right)
    assert verdict.status is Status.HARNESS_ERROR
    assert remedy in verdict.message


@pytest.mark.parametrize("reference", [None, "def f(x):\n    return x + 1\n"])
@pytest.mark.parametrize(
    ("test", "reason"),
    [
        ("def test_b(mocker):\n    assert f(2) == 3\n", "needs the fixture 'mocker'"),
        (
            "@pytest.mark.parametrize('a,b', [(1, 2, 3)])\ndef test_b(a, b):\n    assert f(a) == b\n",
            "number of names",
        ),
        ("def test_b():\n    yield f(1)\n", "yield"),
    ],
)
def test_a_test_that_pytest_refuses_is_not_the_samples_failure(grader, test, reason, reference):
    tests = f"import pytest\nfrom solution import f\ndef test_a():\n    assert f(1) == 2\n{test}"

    verdict = grader({"test_f.py": tests}, reference)("def f(x):\n    return x + 1\n")

    assert verdict.passed is None
    assert reason in verdict.message


def test_a_sample_is_not_asked_for_the_pytest_that_the_tests_forgot_to_import(grader):
    tests = (
        "from solution import f\ndef test_a():\n    assert f(1) == 2\n    pytest.raises(TypeError, f, 'a')\n"
    )
    judge = grader({"test_f.py": tests})

    assert judge("def f(x):\n    return x + 1\n").passed
    assert judge("def f(x):\n    return 2\n").status == "wrong_answer"
