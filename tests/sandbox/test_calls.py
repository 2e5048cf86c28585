"""Calls through the wall behave like calls within one process."""

from collections import Counter

import pytest

from codeeval import Limits, Status
from sandbox.job import Job, Tests
from sandbox.sandbox import run_job


def judge(sandbox, source, tests, limits=Limits(), **options):  # noqa: B008
    return run_job(sandbox, Job(source, limits, Tests(source=tests, entry_point="f", **options)))


def test_calls_share_one_loaded_program(sandbox):
    source = (
        "import collections\nseen = collections.Counter()\ndef f(word):\n    seen[word] += 1\n    return seen"
    )
    assert sandbox.run_calls(source, "f", [["a"], ["a"]]).results == (Counter(a=1), Counter(a=2))


def test_equal_arguments_of_another_type_are_not_mistaken_for_the_last_ones(sandbox):
    results = [sandbox.run_calls("f = repr", "f", [[value]]).results for value in (1, True, 1.0)]
    assert results == [("1",), ("True",), ("1.0",)]


def test_the_failing_call_is_named(sandbox):
    outcome = sandbox.run_calls("def f(x, y): return x // y", "f", [(4, 2), (4, 0), (4, 1)])
    assert (outcome.status, outcome.exception) == (Status.RUNTIME_ERROR, "ZeroDivisionError")
    assert (outcome.failing_call, outcome.results) == ("f(4, 0)", ())


@pytest.mark.parametrize("source", ["def g(): pass", "f = 5"])
def test_missing_function(sandbox, source):
    assert sandbox.run_calls(source, "f", [()]).status is Status.MISSING_ENTRY_POINT


def test_arguments_must_be_plain_data(sandbox):
    with pytest.raises(TypeError, match="not plain data"):
        sandbox.run_calls("f = id", "f", [[object()]])


@pytest.mark.parametrize(
    ("source", "tests"),
    [
        ("def f(a, *, self): return a - self", "assert f(3, self=1) == 2"),
        (
            "def f(x): return list(x)",
            "for x in {12, 13, 14, 15, 16}, set(range(12, 17)): assert f(x) == list(x)",
        ),
        ("def f(x): x.sort()", "x = [2, 1]\nassert f(x) is None and x == [1, 2]"),
        ("def f(x): x['a'][0].add(1)", "inner = set()\nf({'a': (inner,)})\nassert inner == {1}"),
        ("def f(x): x[0] = 1.0", "x = [1]\nf(x)\nassert type(x[0]) is float"),
        ("def f(x): x *= 2", "import numpy\nx = numpy.ones(2)\nf(x)\nassert x.sum() == 4"),
        ("def f(x): return x, x[:]", "x = [1]\nsame, copy = f(x)\nassert same is x and copy is not x"),
        (
            "def f():\n    while True: yield 1",
            "from itertools import islice\nassert sum(islice(f(), 3)) == 3",
        ),
        ("def f(x): return map(str, x)", "assert list(f([1])) == ['1'] and f([1]) != ['1']"),
        ("def f(a): return lambda b: a + b", "assert f(1)(2) == 3"),
        ("def f(x=None): return x.real if x else Box()\nclass Box: real = 7", "assert f(f()) == 7"),
        ("import re\ndef f(x): return re.match('a', x)", "assert f('a') and not f('b')"),
        ("def f(): {}['k']", "try: f()\nexcept KeyError as e: assert str(e) == \"'k'\"\nelse: assert False"),
        (
            "class Mine(ValueError): pass\ndef f(): raise Mine",
            "try: f()\nexcept ValueError: pass\nelse: assert False",
        ),
        ("def f(path): return open(path).read()", "open('in', 'w').write('x')\nassert f('in') == 'x'"),
        (
            "def f(x): return x",
            "from concurrent.futures import ThreadPoolExecutor as T\nassert [*T(4).map(f, range(99))] == [*range(99)]",
        ),
    ],
)
def test_behaves_as_in_one_process(sandbox, source, tests):
    for sealed in (True, False):
        outcome = judge(sandbox, source, tests, sealed=sealed)
        assert outcome.passed, outcome


def test_the_cost_of_crossing_is_not_charged_to_the_program(sandbox):
    tests = "assert all(f(n) == n for n in range(20_000))"
    assert judge(sandbox, "def f(x): return x", tests, Limits(cpu_seconds=0.25, wall_seconds=20)).passed


def test_tests_that_call_for_ever_are_stopped(sandbox):
    limits = Limits(cpu_seconds=0.05, wall_seconds=0.1)
    assert judge(sandbox, "def f(): return 1", "while f(): pass", limits).status is Status.TIMEOUT


def test_a_result_that_keeps_the_tests_busy_is_a_timeout(sandbox):
    limits = Limits(cpu_seconds=0.1, wall_seconds=0.2)
    assert judge(sandbox, "def f(): return range(10**18)", "sum(f())", limits).status is Status.TIMEOUT
    assert judge(sandbox, "def f(): return range(3)", "sum(f())", limits).passed


@pytest.mark.parametrize(
    ("source", "tests"),
    [
        ("def f(x): raise StopIteration", "assert all(map(lambda x: f(x) == 2, [1]))"),
        ("def f(x): raise SystemExit", "try: assert f(1) == 2\nexcept AssertionError: raise\nexcept: pass"),
        (
            "import unittest\ndef f(x): raise unittest.SkipTest",
            "import unittest\nresult = unittest.TestResult()\n"
            "unittest.FunctionTestCase(lambda: 1 / (f(1) == 2)).run(result)\nassert result.wasSuccessful()",
        ),
    ],
)
def test_an_exception_cannot_skip_the_tests(sandbox, source, tests):
    assert not judge(sandbox, source, tests).passed
    assert judge(sandbox, source, tests, sealed=False).passed


@pytest.mark.parametrize(
    "forgery",
    [
        '["failed", ["passed", null, "", null]]',
        '["failed", ["harness_error", null, "", null]]',
        '["raised", null, [], ["passed", null, "", null], []]',
        '["raised", 5, [], ["runtime_error", null, "", null], 7]',
        '["returned", ["os.system", "id"], []]',
        '["returned", 3, [[-1, ["tuple"]]]]',
        '["returned", ["foreign", [], {}, 0, 0], []]',
        '{"status": "passed"}',
        "[]",
        "[" * 100_000,
        "passed",
    ],
    ids=lambda text: text[:60],
)
@pytest.mark.parametrize("when", ["loading", "called"])
def test_a_forged_reply_is_the_programs_own_failure(sandbox, forgery, when):
    source = f"""
import os, stat
def f(x=0):
    frame = {len(forgery).to_bytes(4, "big") + forgery.encode()!r}
    for descriptor in range(3, 64):
        try: os.write(descriptor, frame)
        except OSError: pass
    return 2
{"f()" if when == "loading" else ""}
"""
    assert judge(sandbox, source, "assert f(1) == 2").status in (Status.RUNTIME_ERROR, Status.WRONG_ANSWER)


def test_a_program_cannot_hand_the_tests_names_they_did_not_ask_for(sandbox):
    forgery = b'["loaded", {"f": ["foreign", 0, "function", true, false], "expected": 1}]'
    reply = b'["returned", 1, []]'
    frames = b"".join(len(body).to_bytes(4, "big") + body for body in (forgery, reply))
    source = (
        f"import os, time\nfor n in range(3, 64):\n  try: os.write(n, {frames!r})\n  except OSError: pass\n"
    )
    source += "time.sleep(600)"
    assert (
        judge(sandbox, source, "assert f() == expected", setup="expected = 2").status is Status.WRONG_ANSWER
    )
    assert judge(sandbox, source, "assert f() == expected", setup="expected = 1").passed


@pytest.mark.parametrize("tests", ["import no_such_module", "def broken(:", "1 / 0", "f(lambda: 1)"])
def test_tests_that_cannot_run_are_not_the_programs_failure(sandbox, tests):
    assert judge(sandbox, "def f(x): return x", tests).status is Status.HARNESS_ERROR


@pytest.mark.parametrize("change", ["import math\nmath.pi = 3", "import sys\nsys.modules['math'] = None"])
def test_one_problems_tests_do_not_affect_the_next(sandbox, change):
    assert judge(sandbox, "f = abs", change).passed
    assert judge(sandbox, "f = abs", "import math\nassert f(math.pi) > 3").passed
