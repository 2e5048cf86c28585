"""The problem decides whether its tests are sealed. A sample never does."""

import pytest

from codeeval import Status
from tests.codeeval.test_verdicts import GOOD, checking

NODE = "class Node:\n    def __init__(self, value):\n        self.value = value\n"

SEALED = {
    "plain data": {},
    "calls the entry point by name": {"test": checking("assert inc(1) == 2")},
    "test named like a helper of the sample": {
        "test": "def same(a, b): return a == b\n" + checking("assert same(inc(1), 2)")
    },
    "lambda that stays in the test": {
        "test": checking("assert sorted([2, 1], key=lambda x: candidate(x)) == [1, 2]")
    },
    "standard method of the result": {
        "test": checking("result = candidate(1)", "assert result.bit_length() == 2")
    },
    "module that only the test names": {"test": checking("assert math.isclose(candidate(1), 2)")},
    "unused class in the prompt": {"prompt": NODE + "def inc(x):\n"},
    "unittest": {
        "test": "import unittest\n" + checking("unittest.TestCase().assertEqual(candidate(1), 2)"),
    },
    "method of a class": {
        "prompt": "class Solution:\n  def inc(self, x):\n",
        "entry_point": "Solution().inc",
    },
    "second function of the sample": {
        "test": checking("assert dec(candidate(1)) == 1"),
        "canonical_solution": GOOD + "def dec(x): return x - 1\n",
    },
    "exception class of the prompt": {
        "prompt": "class Odd(Exception): pass\ndef inc(x):\n",
        "test": checking("try: candidate(1)", "except Odd: return", "assert False"),
        "canonical_solution": "    raise Odd\n",
    },
    "import that the sample borrows from the test": {
        "test": "import operator as op\n" + checking("assert op.eq(candidate(1), 2)"),
        "canonical_solution": "    return op.add(x, 1)\n",
    },
    "object of the prompt's class": {
        "prompt": NODE + "def inc(x):\n",
        "test": checking("assert candidate(Node(1)) == 2"),
        "canonical_solution": "    return x.value + 1\n",
    },
    "object of the sample's class": {
        "test": checking("box = candidate(1)", "assert box.content == 2"),
        "canonical_solution": "    return type('Box', (), {'content': x + 1})\n",
    },
    "entry point that is a class": {
        "prompt": "class inc:\n",
        "test": checking("assert candidate().apply(1) == 2"),
        "canonical_solution": "    def apply(self, x): return x + 1\n",
    },
}
UNSEALED = {
    "callback": {
        "test": checking("assert candidate(lambda: 1) == 2"),
        "canonical_solution": "    return x() + 1\n",
    },
    "named callback": {
        "test": "def one(): return 1\n" + checking("assert candidate(x=one) == 2"),
        "canonical_solution": "    return x() + 1\n",
    },
    "mock": {
        "test": "from unittest.mock import patch\n"
        + checking("with patch('random.random', return_value=1):", "    assert candidate(1) == 2"),
        "canonical_solution": "    import random\n    return x + random.random()\n",
    },
}


@pytest.mark.parametrize("name", [*SEALED, *UNSEALED])
@pytest.mark.parametrize("has_reference", [True, False])
def test_right_and_wrong_samples_get_the_problems_own_sealing(judge, name, has_reference):
    problem = {**SEALED, **UNSEALED}[name]
    right = problem.get("canonical_solution", GOOD)
    problem = {**problem, "canonical_solution": right if has_reference else None}
    verdicts = [judge(completion, **problem) for completion in (right, "    pass\n")]
    assert [(verdict.passed, verdict.sealed) for verdict in verdicts] == [
        (True, name in SEALED),
        (False, name in SEALED),
    ]


def test_a_wrong_reference_does_not_unseal(judge):
    assert judge(GOOD, canonical_solution="    return x\n").sealed


def test_an_exit_is_no_pass_unsealed_either(judge):
    verdict = judge("    import os\n    os._exit(0)\n", **UNSEALED["callback"])
    assert (verdict.status, verdict.sealed) == (Status.EARLY_EXIT, False)


def test_a_missing_second_function_is_the_samples_failure(judge):
    assert judge(GOOD, **SEALED["second function of the sample"]).status is Status.MISSING_ENTRY_POINT


@pytest.mark.parametrize(
    "problem",
    [
        {"test": "import absent_module\n" + checking("assert candidate(1) == 2")},
        {"prompt": "import absent_module\ndef inc(x):\n"},
        {"test": "def check(candidate:\n"},
        {"test": "def verify(candidate):\n    assert candidate(1) == 2\n"},
    ],
)
def test_a_broken_problem_is_not_the_samples_failure(judge, problem):
    verdict = judge(GOOD, **problem)
    assert (verdict.status, verdict.passed) == (Status.HARNESS_ERROR, None)
