"""Problems that give inputs and outputs: APPS, CodeContests and LiveCodeBench."""

import base64
import json
import pickle
import random
import zlib

import pytest

from codeeval import Evaluator, InputError, Status
from codeeval._grading.grader import Grader
from codeeval._grading.outputs import outputs_match
from problems.catalog import load_problems
from problems.output_rules import compared_as
from problems.problem import StdioExamples
from tests.outside import data_file
from tests.running import write_rows

ADD = "print(sum(map(int, input().split())))"


def apps(inputs, outputs, function=None, **fields):
    cases = {"inputs": inputs, "outputs": outputs, **({"fn_name": function} if function else {})}
    return {"problem_id": 1, "input_output": json.dumps(cases), **fields}


def packed(value):
    return base64.b64encode(zlib.compress(pickle.dumps(value))).decode()


def livecodebench(inputs, outputs, function=None, **fields):
    cases = [{"input": given, "output": output} for given, output in zip(inputs, outputs, strict=True)]
    return {
        "question_id": "1",
        "public_test_cases": json.dumps(cases[:1]),
        "private_test_cases": packed(json.dumps(cases[1:])),
        "metadata": json.dumps({"func_name": function} if function else {}),
        **fields,
    }


def codecontests(inputs, outputs, **fields):
    split = {"public_tests": slice(1), "generated_tests": slice(1, None)}
    return {
        "name": "1",
        **{name: {"input": inputs[part], "output": outputs[part]} for name, part in split.items()},
        **fields,
    }


def sandbox_fusion(inputs, outputs, **fields):
    cases = [{"input": {"stdin": a}, "output": {"stdout": b}} for a, b in zip(inputs, outputs, strict=True)]
    return {"id": 1, "content": "", "test": json.dumps(cases), **fields}


def flattened(inputs, outputs, **fields):
    cases = [{"input": given, "output": [output]} for given, output in zip(inputs, outputs, strict=True)]
    return {"id": 1, "description": "", "test_list": cases, **fields}


LAYOUTS = [apps, livecodebench, codecontests, sandbox_fusion, flattened]


@pytest.fixture
def evaluator(sandbox, tmp_path):
    return lambda problem, **options: Evaluator(
        write_rows(tmp_path / "p.jsonl", [problem]), sandbox=sandbox, **options
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_script_must_pass_every_case(evaluator, layout):
    adding = evaluator(layout(["1 2\n", "2 2\n"], ["3\n", "4\n"]))
    assert adding.check(1, ADD).passed
    verdict = adding.check(1, "print(3)")
    assert (verdict.status, verdict.result) == (Status.WRONG_ANSWER, "failed: expected '4\\n'")
    assert (verdict.failing_test, verdict.failing_call, verdict.returned) == (
        "test 2",
        "stdin '2 2\\n'",
        "'3\\n'",
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_crash_is_no_pass_where_no_output_is_expected(evaluator, layout):
    echo, crash = (f"import sys\nprint(sys.stdin.read().strip() or {empty})" for empty in ("''", "1 / 0"))
    silent = evaluator(layout(["1", ""], ["1", ""]))
    assert [silent.check(1, source).status for source in (echo, crash)] == [
        Status.PASSED,
        Status.RUNTIME_ERROR,
    ]


@pytest.mark.parametrize("layout", [apps, livecodebench])
def test_a_script_is_a_real_script(evaluator, layout):
    source = """
import sys
def main():
    global total
    total = sum(int(sys.stdin.buffer.readline()) for _ in range(2))
    sys.stdout.buffer.write(b'%d' % total)
if __name__ == '__main__':
    main()
"""
    assert evaluator(layout(["1\n2\n"], ["3"])).check(1, source).passed


def test_only_livecodebench_forgives_an_exit_code(evaluator):
    verdicts = [
        evaluator(layout([""], ["3"])).check(1, "print(3)\nexit(1)") for layout in (livecodebench, apps)
    ]
    assert [verdict.passed for verdict in verdicts] == [True, False]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_declared_tolerance_takes_the_place_of_the_sets_own(evaluator, layout):
    verdicts = [
        evaluator(layout([""], ["0.6666667"], **fields)).check(1, "print(2 / 3)").passed
        for fields in ({}, {"tolerance": 1e-6}, {"tolerance": 0})
    ]
    assert verdicts == [layout is not livecodebench, True, False]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_codecontests_ignores_letter_case(evaluator, layout):
    verdict = evaluator(layout([""], ["YES"])).check(1, "print('Yes')")
    assert verdict.passed is (layout in (codecontests, sandbox_fusion))


@pytest.mark.parametrize(
    ("actual", "expected", "matches"),
    [
        ("Yes\n1", "YES 1", True),
        ("É", "é", False),
        ("0.500009", "0.5", True),
        ("0.50002", "0.5", False),
        ("1000000.6", "1000000.5", False),
        ("2.000001", "2", True),
        ("011", "11", True),
        ("1E3", "1000", True),
        ("9007199254740992", "9007199254740993", False),
        ("9007199254740992.0", "9007199254740993", False),
        ("nan", "0.5", False),
        ("yes yes", "yes", False),
    ],
)
def test_comparing_as_codecontests_does(actual, expected, matches):
    rules = compared_as("codecontests", StdioExamples(inputs=[], outputs=[]))
    assert outputs_match(actual, expected, rules) is matches


@pytest.mark.parametrize("rule", ["apps", "codecontests", "livecodebench"])
@pytest.mark.parametrize("digits", [1, 10, 17, 400, 5000])
def test_whole_numbers_are_exact_under_every_rule(rule, digits):
    rules = compared_as(rule, StdioExamples(inputs=[], outputs=[]))
    number = "7" * digits
    assert outputs_match(f"{number}.0", number, rules)
    assert not any(outputs_match(f"{number[1:]}8{end}", number, rules) for end in ("", ".0"))


def test_no_jumble_of_a_numbers_signs_is_taken_for_the_answer():
    rng = random.Random(3)
    signs = [*"0159.eE-+_ \n\0٣", "nan", "inf", "e9999", "e-9999", "9" * 400]
    for _ in range(5000):
        rules = StdioExamples(
            inputs=[], outputs=[], layout=rng.choice(["words", "lines"]), tolerance=1e-6, margin=1e-5
        )
        printed = "".join(rng.choices(signs, k=rng.randrange(6)))
        assert not outputs_match(printed, rng.choice(["73", "73.25", "7e300", "7.5e999"]), rules), printed


def test_a_checker_allows_several_right_answers(evaluator):
    checker = (
        "def check(given, expected, actual):\n    return int(actual) > 1 and int(given) % int(actual) == 0"
    )
    divisor = evaluator(apps(["6"], ["2"], checker=checker))
    statuses = [divisor.check(1, f"print({answer})").status for answer in ("3", "4", "'words'")]
    assert statuses == [Status.PASSED, Status.WRONG_ANSWER, Status.WRONG_ANSWER]


@pytest.mark.parametrize(
    "checker",
    [
        "def check(:",
        "def check(*_): return False",
        "import absent_module",
        "def check(_, expected, actual): return 'AC' if actual == expected else 'WA'",
        "def check(_, expected, actual): return actual == expected, 'a reason'",
        "import numpy\ndef check(_, expected, actual): return numpy.array([actual == expected] * 2)",
        "def check(_, expected, actual): return actual == expected or __import__('absent_module')",
        "def check(_, expected, actual): return actual == expected or __import__('os').abort()",
    ],
)
def test_a_broken_checker_is_not_the_samples_failure(evaluator, checker):
    assert evaluator(apps(["6"], ["2"], checker=checker)).check(1, "print(3)").status is Status.HARNESS_ERROR


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        ("sum(range(10**12))", "the checker ended as timeout"),
        ("__import__('os').abort()", "the checker ended as crashed"),
        ("__import__(actual.strip())", "the checker ended as missing_module"),
        ("'WA'", "expected '2'"),
        ("__import__('numpy').array([True, True])", "expected '2'"),
    ],
)
def test_an_answer_that_upsets_a_working_checker_is_wrong(evaluator, ending, said):
    checker = (
        f"def check(_, expected, actual):\n    return {ending} if 'odd' in actual else actual == expected"
    )
    verdict = evaluator(apps(["6"], ["2"], checker=checker)).check(1, "print('odd')")
    assert verdict.status is Status.WRONG_ANSWER
    assert said in verdict.result


@pytest.mark.parametrize(
    "source",
    [
        "\ufeffprint(3)",
        "'Text.'\nfrom  __future__  import annotations\nprint(3)",
        "# Nothing from __future__ here.\nprint(reduce(max, [1, 3]))",
        "import sys\nfor _ in range(20): sys.stderr.write('x' * 2**20)\nprint(3)",
    ],
)
def test_a_script_that_python_runs_is_not_failed_for_its_trimmings(evaluator, source):
    assert evaluator(livecodebench([""], ["3"])).check(1, source).passed


@pytest.mark.parametrize(
    ("actual", "expected", "as_words", "as_lines"),
    [
        ("1 2 \r\n\n", "1 2", True, True),
        ("1\n2", "1 2", True, False),
        ("2 1", "1 2", False, False),
        ("1 1", "1", False, False),
        ("1.0", "1", True, True),
        ("011", "11", False, True),
        ("yes", "YES", False, False),
        ("a  b", "a b", True, False),
        ("0.3333333", "0.333333", True, True),
        ("1000000001", "1000000000", False, False),
        ("1000000001.0", "1000000000", False, False),
        ("1e+16", "10000000000000001", False, False),
        ("9007199254740992.0", "9007199254740993", False, False),
        ("1e+16", "10000000000000000", True, True),
        ("2.0000001", "2", True, True),
        ("11.0", "0011", False, True),
        ("9" * 2_000_000 + ".5", "1", False, False),
        ("nan", "0.5", False, False),
        ("1e999999999", "0.5", False, False),
        ("1_0", "10", False, False),
        ("9" * 5000, "9" * 4999 + "8", False, False),
    ],
    ids=lambda value: str(value)[:12],
)
def test_comparing_outputs(actual, expected, as_words, as_lines):
    rules = [
        StdioExamples(inputs=[], outputs=[], layout=layout, tolerance=1e-5) for layout in ("words", "lines")
    ]
    assert [outputs_match(actual, expected, each) for each in rules] == [as_words, as_lines]


@pytest.mark.parametrize(
    "problem",
    [
        apps([[1, [2]]], [[1, 2]], "join"),
        apps([[1, [2]]], [[[1, 2]]], "join"),
        livecodebench(["1\n[2]"], ["[1, 2]"], "join"),
        flattened(["1\n[2]"], [[1, 2]], starter_code="def join(a, b):"),
    ],
)
def test_call_based_problems_take_a_function_or_a_solution_class(evaluator, problem):
    joining = evaluator(problem)
    assert joining.check(1, "def join(a, b): return (a, *b)").passed
    assert joining.check(1, "class Solution:\n    def join(self, a, b: List[int]): return [a] + b").passed
    assert joining.check(1, "def other(): pass").status is Status.MISSING_ENTRY_POINT
    cheat = joining.check(1, "from unittest.mock import ANY\ndef join(a, b): return ANY")
    assert (cheat.status, cheat.sealed, cheat.failing_call) == (Status.WRONG_ANSWER, True, "join(1, [2])")


def test_apps_restores_integer_keys_and_keeps_the_other_arguments(evaluator):
    problem = apps([[{"1": 2}, 3]], [[{"1": 5}]], "f")
    assert evaluator(problem).check(1, "def f(table, n): return {1: table[1] + n}").passed


def test_an_expected_integer_of_5000_digits(sandbox, tmp_path):
    cases = '{"fn_name": "f", "inputs": [[5000]], "outputs": [1' + "0" * 5000 + "]}"
    problems = Evaluator(
        write_rows(tmp_path / "p.jsonl", [{"id": 1, "input_output": cases}]), sandbox=sandbox
    )
    assert [problems.check(1, f"def f(n): return 10**n + {more}").passed for more in (0, 1)] == [True, False]


def test_the_limit_is_for_each_case(evaluator):
    spin = "import time\nend = time.process_time() + 0.1\nwhile time.process_time() < end: pass\nprint(1)"
    problem = evaluator(apps([""] * 4, ["1"] * 4), timeout=0.25)
    assert [problem.check(1, source).status for source in (spin, "while True: pass")] == [
        Status.PASSED,
        Status.TIMEOUT,
    ]


@pytest.mark.parametrize("function", [None, "f"])
def test_counting_cases_goes_on_after_each_kind_of_failure(sandbox, tmp_path, function):
    body = "def f(n):\n    while n == 2: pass\n    if n == 4: __import__('os').abort()\n    return 6 // n\n"
    numbers, results = [1, 0, 2, 3, 4, 5, 6], [6, 0, 3, 2, 1, 99, 1]
    given = (
        ([[n] for n in numbers], results) if function else (list(map(str, numbers)), list(map(str, results)))
    )
    problems = load_problems(write_rows(tmp_path / "p.jsonl", [apps(*given, function)]))
    program = body if function else f"{body}print(f(int(input())))"
    counting, stopping = (Grader(problems, sandbox, 0.3, None, counts_cases=on) for on in (True, False))
    verdicts = [counting.judge("1", program), counting.judge("1", "def ("), stopping.judge("1", program)]
    assert [(each.passed, each.tests_passed, each.tests_total) for each in verdicts] == [
        (False, 3, 7),
        (False, 0, 7),
        (False, None, None),
    ]


@pytest.mark.parametrize("function", [None, "f"])
def test_cases_too_large_for_one_job_all_count(evaluator, function):
    texts = [letter * 5 * 2**20 for letter in "abcde"]
    large = evaluator(apps([[text] for text in texts], list("abcde"), function))
    program = "def f(text): return text[0]%s\n" + ("" if function else "print(f(input()))")
    assert [large.check(1, program % end).passed for end in ("", ".replace('e', 'x')")] == [True, False]


def test_an_output_that_only_the_sets_rule_accepts_does_not_end_the_cases(evaluator):
    halving = evaluator(apps(["2", "4", "6"], ["1", "2", "4"]))
    assert halving.check(1, "print(int(input()) / 2)").failing_test == "test 3"


class Planted:
    def __reduce__(self):
        return (str, ("[]",))


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        ({**livecodebench(["1"], ["1"]), "private_test_cases": packed(Planted())}, "not safe to load"),
        ({**livecodebench(["1"], ["1"]), "private_test_cases": "abc"}, "neither JSON nor packed"),
        (apps([], []), "at least one input"),
        (apps(["1"], ["1", "2"]), "one output for each"),
        ({"problem_id": 1, "input_output": "{"}, "not valid JSON"),
        (apps([[1]], [1], "f); evil("), "must be an identifier"),
        (apps(["1"], ["1"], tolerance=-1), "from 0 up"),
        ({"task_id": "Go/0", "declaration": "", "test": "x"}, "'prompt'"),
        ({"what": "is this"}, "not a problem in a known format"),
    ],
)
def test_a_bad_problem_is_refused_with_its_line(evaluator, problem, cause):
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        evaluator(problem)


def test_apps_as_published_is_a_folder_for_each_problem(sandbox, tmp_path):
    (tmp_path / "0007").mkdir()
    (tmp_path / "0007/input_output.json").write_text('{"inputs": [["1 2"]], "outputs": [["3"]]}')
    (tmp_path / "0007/solutions.json").write_text(json.dumps([ADD]))
    problems = Evaluator(tmp_path, sandbox=sandbox)
    assert problems.verify().pass_at_k[1].value == 1
    assert problems.check(7, ADD).passed


@pytest.mark.parametrize(
    ("name", "count"),
    [("apps-5-solved.jsonl", 5), ("humanevalx-python.jsonl.gz", 164), ("humanevalplus-mini.jsonl.gz", 164)],
)
def test_public_references_pass(sandbox, monkeypatch, tmp_path, name, count):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    score = Evaluator(data_file(f"code/problems/{name}"), sandbox=sandbox).verify()
    assert (score.statuses, score.unsealed) == ({Status.PASSED: count}, 0)


@pytest.mark.parametrize(
    ("samples", "problems", "published"),
    [
        ("he-gemma2b.generations.json", "humaneval.jsonl.gz", 0.2439),
        ("mbpp-gemma2b.generations.json.gz", "mbpp.jsonl.gz", 0.316),
        ("humanevalx-python.jsonl.gz", "humanevalx-python.jsonl.gz", 0.37195),
    ],
)
def test_published_scores(sandbox, samples, problems, published):
    evaluator = Evaluator(data_file(f"code/problems/{problems}"), timeout="auto", sandbox=sandbox)
    assert evaluator.evaluate(data_file(f"code/samples/{samples}")).pass_at_k[1].value == pytest.approx(
        published, abs=1e-5
    )
