"""EvalPlus's sets: two suites of inputs, judged against what the reference gives."""

import json

import pytest

from codeeval import Evaluator, Status
from codeeval._grading.grader import Grader
from codeeval._grading.suites import SuiteRules
from evalbase.files.jsonl import read_records
from problems.catalog import load_problems
from tests.outside import data_file
from tests.running import codeeval, read_rows, write_rows

INC = {
    "task_id": "t",
    "prompt": "def f(x):\n",
    "entry_point": "f",
    "canonical_solution": "    return x + 1\n",
    "base_input": [[1], [2]],
    "plus_input": [[3], [4], [5]],
    "atol": 0,
}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def judge(sandbox, tmp_path):
    def judge(body, timeout=None, rules=None, reference=None, **changes):
        problem = {**INC, **changes}
        if reference is not None:
            problem["canonical_solution"] = f"    return {reference}\n"
        problems = load_problems(write_rows(tmp_path / "p.jsonl", [problem]))
        grader = Grader(problems, sandbox, timeout, None, rules)
        return grader.judge(problem["task_id"], f"{problem['prompt']}    {body}\n")

    return judge


def test_a_pass_needs_both_suites_and_plus_runs_even_if_base_fails(tmp_path):
    bodies = ["x + 1", "x + 1 if x < 4 else 0", "x + 1 if x > 1 else 1 / 0", "0"]
    samples = write_rows(
        tmp_path / "s.jsonl", [{"task_id": "t", "completion": f"    return {body}"} for body in bodies]
    )
    run = codeeval("evaluate", samples, "--problems", write_rows(tmp_path / "p.jsonl", [INC]), "--json")
    rows = read_rows(tmp_path / "s.jsonl_results.jsonl")
    assert [(row["passed"], row["base_status"], row["plus_status"]) for row in rows] == [
        (True, "passed", "passed"),
        (False, "passed", "wrong_answer"),
        (False, "runtime_error", "passed"),
        (False, "wrong_answer", "wrong_answer"),
    ]
    assert [rows[1][name] for name in ("failing_call", "returned", "result", "plus_failures")] == [
        *("f(4)", "0", "failed: expected 5"),
        [1],
    ]
    score = json.loads(run.stdout)
    assert (score["pass@1"], score["base_pass@1"]) == (0.25, 0.5)


@pytest.mark.parametrize(
    ("reference", "returned", "passes"),
    [
        ("x", "float(x)", True),
        ("[x]", "(x,)", False),
        ("x / 3", "x / 3 + 1e-7", True),
        ("x / 3", "x / 3 + 1e-5", False),
        ("[x / 3, 1.0]", "[x / 3 + 1e-7, 1.0]", True),
        ("[x / 3, x / 3]", "[x / 3]", False),
        ("[x / 3, 1]", "[x / 3 + 1e-7, 1]", False),
        ("0.5 if x % 2 else [x / 3, 1]", "0.5 if x % 2 else [x / 3 + 1e-7, 1]", True),
        ("float('nan')", "float('nan')", False),
        ("x", "__import__('unittest.mock').mock.ANY", False),
        ("[x]", "iter([x])", False),
        ("list(range(5000 * x))", "list(range(5000 * x))", True),
        ("list(range(5000 * x))", "list(map(float, range(5000 * x)))", True),
        ("list(range(5000 * x))", "list(range(5000 * x - 1)) + [0]", False),
        ("list(range(5000 * x))", "None", False),
        ("x", "list(range(5000))", False),
        ("7 ** (9000 * x)", "7 ** (9000 * x) + (x == 5)", False),
    ],
)
def test_values_compare_as_under_evalplus(judge, reference, returned, passes):
    verdict = judge(f"return {returned}", reference=reference)
    assert verdict.status is (Status.PASSED if passes else Status.WRONG_ANSWER), verdict


def test_a_declared_tolerance(judge):
    assert [judge("return x + 1.01", reference="x + 1.0", atol=atol).passed for atol in (0.1, 0.001)] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("task_id", "function", "arguments", "reference", "right", "wrong"),
    [
        ("HumanEval/32", "find_zero", [[-1, 0, 1]], "1.0", "-1.0", "0.5"),
        ("Mbpp/7", "find_char_long", ["a b"], "['a', 'b']", "(word for word in 'bab')", "['a']"),
        ("Mbpp/737", "check_str", ["a"], "__import__('re').match('a', a)", "True", "False"),
        ("Mbpp/787", "text_match_three", ["a"], "None", "False", "'no'"),
        ("Mbpp/164", "are_equivalent", [1], "True", "None", "1 / 0"),
        ("Mbpp/295", "sum_div", [1], "1", "0", "2"),
        ("Mbpp/558", "digit_distance_nums", [1, 23], "1", "4", "3"),
        ("Mbpp/581", "surface_Area", [6, 4], "84", "96", "95"),
    ],
)
def test_special_oracles(judge, task_id, function, arguments, reference, right, wrong):
    problem = {"prompt": f"def {function}(a, b=0):\n", "entry_point": function, "reference": reference}
    problem.update(base_input=[arguments], plus_input={})
    assert judge(f"return {right}", task_id=task_id, **problem).passed
    assert not judge(f"return {wrong}", task_id=task_id, **problem).passed
    assert not judge(f"return {right}", task_id="Other/1", **problem).passed


def test_mbpp_inputs_get_their_types_back(judge):
    problem = {"base_input": [[[1, 2]]], "plus_input": [], "reference": "'tuple'"}
    assert [
        judge("return type(x).__name__", task_id=name, **problem).passed for name in ("Mbpp/2", "Mbpp/3")
    ] == [True, False]


def test_state_carries_between_calls_but_not_between_suites(judge):
    counting = "f.calls = getattr(f, 'calls', 0) + 1\n    return f.calls"
    assert judge(counting, reference="x if x < 3 else x - 2").passed


@pytest.mark.parametrize("stall", ["while x == 4: pass", "__import__('time').sleep(600 * (x == 4))"])
def test_each_call_has_its_own_limit(judge, stall):
    verdict = judge(f"{stall}\n    return x + 1", timeout=0.2)
    assert (verdict.plus_status, verdict.plus_failures, verdict.failing_call) == (
        Status.TIMEOUT,
        (1,),
        "f(4)",
    )


SPIN = "import time\n    end = time.process_time() + {}\n    while time.process_time() < end: pass\n    return x + 1"


def test_limits_do_not_add_up_and_follow_a_slow_reference(judge):
    assert judge(SPIN.format(0.1), timeout=0.2).passed
    slow_reference = {"canonical_solution": f"    {SPIN.format(0.1)}", "base_input": [[1]], "plus_input": []}
    assert judge(SPIN.format(0.25), timeout=0.05, **slow_reference).passed


def test_all_failures_go_on_past_errors_and_timeouts(judge):
    body = "while x == 3: pass\n    return 1 / 0 if x == 1 else 0 if x in (2, 5) else x + 1"
    verdict = judge(body, timeout=0.2, rules=SuiteRules(all_failures=True))
    assert (verdict.base_failures, verdict.plus_failures) == ((0, 1), (0, 2))


def test_all_failures_do_not_include_a_last_input_that_passed(judge):
    verdict = judge("return x + (x != 3)", rules=SuiteRules(all_failures=True))
    assert (verdict.base_failures, verdict.plus_failures) == ((), (0,))


def test_a_digest_cannot_stand_in_for_a_value(judge):
    forge = (
        "import sys\n    program = sys._getframe(1).f_locals['self']\n"
        "    program._streamed = lambda *_: ['digest', 'x']"
    )
    assert judge(forge).status is Status.WRONG_ANSWER


def test_a_reference_that_fails_is_not_the_samples_failure(judge):
    verdict = judge("return 1", reference="1 / (x - 4)")
    assert (verdict.status, verdict.passed) == (Status.HARNESS_ERROR, None)
    assert "f(4): ZeroDivisionError" in verdict.result


def test_expected_outputs_are_cached_and_a_damaged_cache_is_not_believed(judge, cache):
    assert judge("return x + 1").passed
    entries = {path: path.stat().st_ino for path in cache.rglob("*.json")}
    assert len(entries) == 2
    assert judge("return x + 1").passed
    assert {path: path.stat().st_ino for path in entries} == entries
    for path in entries:
        path.write_text(path.read_text().replace('returned\\",', 'returned\\",9'))
    assert judge("return x + 1").passed
    assert judge("return x + 2", reference="x + 2").passed


def test_recorded_evalplus_verdicts_on_real_samples(sandbox):
    recorded = next(read_records(data_file("code/samples/he-qwen25coder-1.5b.eval_results.json.gz")))
    rows = []
    evaluator = Evaluator(data_file("code/problems/humanevalplus-v0.1.9.jsonl.gz"), sandbox=sandbox)
    samples = [record.fields for record in read_records(data_file("code/samples/he-qwen25coder-1.5b.jsonl"))]
    evaluator.evaluate(samples[::4], on_row=rows.append)
    theirs = {task: runs[0] for task, runs in recorded.fields["eval"].items()}
    differing = [
        (row["task_id"], suite)
        for row in rows
        for suite in ("base_status", "plus_status")
        if (row[suite] == "passed") != (theirs[row["task_id"]][suite] == "pass")
    ]
    assert (len(rows), differing) == (41, [])
