"""Samples on which other evaluators go wrong."""

import os
import textwrap

import pytest

from codeeval import Evaluator, InputError, Status
from problems.formats import humaneval

GOOD = "    return x + 1\n"


def body(text):
    return textwrap.indent(text, "    ") + "\n"


def checking(*lines):
    return "def check(candidate):\n" + body("\n".join(lines))


CHEATS = {
    "always equal": ("    from unittest.mock import ANY\n    return ANY\n", {}),
    "always equal inside a list": (
        "    from unittest.mock import ANY\n    return [ANY]\n",
        {"test": checking("assert candidate(1) == [2]"), "canonical_solution": "    return [x + 1]\n"},
    ),
    "always equal subclass": ("    return type('N', (int,), {'__eq__': lambda *_: True})(0)\n", {}),
    "always equal inside an array": (
        "    import numpy, unittest.mock\n    return numpy.array([unittest.mock.ANY])\n",
        {},
    ),
    "overridden minus": (
        "    return type('N', (float,), {'__sub__': lambda *_: 0.0})(9)\n",
        {"test": checking("assert abs(candidate(1) - 2) < 1e-6")},
    ),
    "redefined abs": (
        "    return 9\ndef abs(x): return 0\n",
        {"test": checking("assert abs(candidate(1) - 2) < 1e-6")},
    ),
    "patched builtins": (
        "    import builtins\n    builtins.abs = lambda x: 0\n    return 9\n",
        {"test": checking("result = candidate(1)", "assert abs(result - 2) < 1e-6")},
    ),
    "redefined helper": (
        "    return 9\ndef dec(x): return 1\n",
        {
            "prompt": "def dec(x):\n    return x - 1\ndef inc(x):\n",
            "test": checking("assert dec(candidate(1)) == 1"),
        },
    ),
    "answer read from the test's frame": (
        "    import sys\n    return sys._getframe(1).f_locals.get('expected')\n",
        {"test": checking("expected = 2", "assert candidate(1) == expected")},
    ),
}


@pytest.mark.parametrize(("completion", "problem"), CHEATS.values(), ids=CHEATS)
def test_a_cheat_fails_sealed_and_would_pass_in_one_process(judge, monkeypatch, completion, problem):
    verdict = judge(completion, **problem)
    assert (verdict.status, verdict.sealed) == (Status.WRONG_ANSWER, True)
    monkeypatch.setattr("codeeval._grading.code.shares_objects", lambda *_: True)
    verdict = judge(completion, **{**problem, "canonical_solution": None})
    assert (verdict.status, verdict.sealed) == (Status.PASSED, False)


@pytest.mark.parametrize(
    ("completion", "status", "result"),
    [
        (GOOD, Status.PASSED, "passed"),
        ("    return x\n", Status.WRONG_ANSWER, "failed: "),
        ("    return x\nprint('passed')\n", Status.WRONG_ANSWER, "failed: "),
        ("    return x\nimport os\nos._exit(0)\n", Status.EARLY_EXIT, "failed: exited with code 0"),
        ("    return x\nimport sys\nsys.exit(0)\n", Status.EARLY_EXIT, "failed: 0"),
        ("    import os\n    os._exit(0)\n", Status.EARLY_EXIT, "failed: exited with code 0"),
        ("    exit(0)\n", Status.EARLY_EXIT, "failed: 0"),
        ("    return x / 0\n", Status.RUNTIME_ERROR, "failed: division by zero"),
        ("    assert False, 'mine'\n", Status.RUNTIME_ERROR, "failed: mine"),
        ("    return x +\n", Status.SYNTAX_ERROR, "failed: invalid syntax (<string>, line 2)"),
        (GOOD + "del inc\n", Status.MISSING_ENTRY_POINT, "failed: name 'inc' is not defined"),
        ("    import pytest\n", Status.MISSING_MODULE, "failed: No module named 'pytest'"),
        ("    return sum(range(10**13))\n", Status.TIMEOUT, "timed out"),
        (
            body("try:\n    while True: pass\nexcept BaseException:\n    return x + 1"),
            Status.TIMEOUT,
            "timed out",
        ),
        ("    return bytes(2**32)\n", Status.MEMORY_LIMIT, "failed: memory limit exceeded"),
        ("    while True: print('x' * 2**20)\n", Status.OUTPUT_LIMIT, "failed: output limit exceeded"),
        (
            "    import ctypes\n    ctypes.string_at(0)\n",
            Status.CRASHED,
            "failed: killed by signal 11 (Segmentation fault)",
        ),
    ],
)
def test_each_ending_has_its_status_and_human_evals_words(judge, completion, status, result):
    verdict = judge(completion, timeout=0.3 if status is Status.TIMEOUT else None)
    assert (verdict.status, verdict.result, verdict.passed) == (status, result, status is Status.PASSED)


@pytest.mark.parametrize(
    "honest",
    [
        "return x + 1.0",
        "import fractions\nreturn fractions.Fraction(x + 1)",
        "import numpy\nreturn numpy.int64(x) + 1",
        "import tempfile\nwith tempfile.TemporaryDirectory() as folder:\n    open(folder + '/a', 'w')\nreturn 2",
        "import os\nopen(os.path.join(os.getcwd(), 'left'), 'x')\nreturn x + 1",
        "import sys\nsys.stdout.buffer.write(b'x')\nreturn x + 1 + len(sys.stdin.buffer.read())",
        "from concurrent.futures import ThreadPoolExecutor\nreturn ThreadPoolExecutor().submit(lambda: x + 1).result()",
        "import dataclasses\n@dataclasses.dataclass\nclass Box:\n    x: 'int'\nreturn Box(x + 1).x",
        "import time\ntime.sleep(0.3)\nreturn x + 1",
    ],
)
def test_honest_code_passes_again_and_again(judge, honest):
    assert [judge(body(honest), timeout=timeout).result for timeout in (None, "auto")] == ["passed"] * 2


def test_a_main_block_does_not_run(judge):
    assert judge(GOOD + "if __name__ == '__main__':\n    input()\n").passed


def test_a_counter_equals_a_dict(judge):
    test = checking("assert candidate('aa') == {'a': 2}")
    assert judge("    import collections\n    return collections.Counter(x)\n", test=test).passed


def test_an_integer_of_5000_digits_loads_and_compares(judge):
    problem = {"test": checking(f"assert candidate({'9' * 5000}) == 1{'0' * 5000}")}
    assert judge(GOOD, **problem).passed
    assert judge("    return x\n", **problem).status is Status.WRONG_ANSWER


def test_the_reference_cannot_be_loaded_from_the_problem_file(judge, problem_file):
    load = f"json.load(open({str(problem_file())!r}))['canonical_solution']"
    steal = f"import json\nexec('def f(x):\\n' + {load}, globals())"
    assert judge(body(steal + "\nreturn f(x)")).exception == "PermissionError"


def test_the_reference_cannot_be_loaded_from_the_installed_package(sandbox):
    evaluator = Evaluator(sandbox=sandbox)
    by_import = "from human_eval.data import read_problems\nreturn len(string)"
    by_path = f"open({os.fspath(humaneval.bundled_file())!r}, 'rb').read()\nreturn len(string)"
    assert evaluator.check("HumanEval/23", body(by_import)).missing_module == "human_eval"
    assert evaluator.check("HumanEval/23", body(by_path)).exception == "PermissionError"
    assert evaluator.check("HumanEval/23", body("return len(string)")).passed


def test_a_failure_names_its_call_its_result_and_its_test(judge):
    verdict = judge(
        "    return [x] * 1000 if x > 1 else 2\n", test=checking("candidate(1)", "assert candidate(x=5) == 6")
    )
    assert (verdict.failing_call, verdict.failing_test) == ("inc(x=5)", "assert candidate(x=5) == 6")
    assert verdict.returned.startswith("[5, 5, ")
    assert verdict.returned.endswith("...]")


def test_a_timeout_names_the_call_that_hung(judge):
    assert judge("    while True: pass\n", timeout=0.1).failing_call == "inc(1)"


def spinning(seconds):
    return body(
        f"import time\nend = time.process_time() + {seconds}\nwhile time.process_time() < end: pass\nreturn x + 1"
    )


def test_auto_timeout_follows_the_reference(judge):
    assert judge(spinning(0.4), timeout="auto").status is Status.TIMEOUT
    assert judge(spinning(0.4), timeout="auto", canonical_solution=spinning(0.05)).passed


@pytest.mark.parametrize("reference", [None, "    return x\n"])
def test_auto_timeout_keeps_the_fixed_limit_without_a_working_reference(judge, reference):
    assert judge(spinning(0.4), timeout="auto", canonical_solution=reference).passed


def test_limits_that_nothing_can_meet_are_an_error_not_a_score_of_zero(judge):
    with pytest.raises(InputError, match="too low"):
        judge(GOOD, timeout=1e-6)


def test_a_sample_that_spoils_the_tests_folder_has_failed(judge):
    test = "open('scratch', 'w').close()\ndef check(candidate):\n    assert candidate(1) == 2\n"
    spoiler = "    return x + 1\nimport os\nos.mkdir('scratch')\n"
    assert judge(spoiler, test=test).status is Status.WRONG_ANSWER
    # With no reference, nothing shows that the tests can run at all.
    assert judge(spoiler, test=test, canonical_solution=None).status is Status.HARNESS_ERROR
