"""Partial credit, and how often the rewards run a program."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from codeeval import InputError
from codeeval._grading.asserts import split_asserts
from codeeval._rewards import task
from codeeval.rewards import CodeReward
from sandbox.pool import Pool
from tests.codeeval.test_rewards import ASSERTS, CALLS, FORGER, RIGHT, WRONG, trl, verl

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def jobs(monkeypatch):
    """The source of each job that the sandbox is given."""
    sources, run = [], Pool.run
    monkeypatch.setattr(Pool, "run", lambda pool, job: sources.append(job.source) or run(pool, job))
    return sources


@pytest.mark.parametrize("truth", [ASSERTS, CALLS, [*ASSERTS[:3], "assert [inc(x) for x in [4]] == [5]"]])
def test_a_wrong_answer_is_counted_in_one_job(truth, jobs):
    answer = "def inc(x):\n    return 8 // (x - 2) * 0 + x + 1  # counted\n"
    assert verl(answer, json.dumps(truth), partial_credit=True) == 0.75
    assert sum("# counted" in source for source in jobs) == 1


@pytest.mark.parametrize("ending", ["exit()", "os._exit(0)", "raise KeyboardInterrupt", "while x: pass"])
@pytest.mark.parametrize("first", ["", "assert inc(len) is None"], ids=["sealed", "unsealed"])
def test_an_assert_that_ends_the_program_fails_alone(ending, first):
    answer = (
        f"import os\ndef inc(x):\n    if x == 2:\n        {ending}\n    return None if x is len else x + 1\n"
    )
    options = {"partial_credit": True, "allow_unsealed": bool(first), "timeout": 0.3}
    assert verl(answer, [first, *ASSERTS], **options) == (0.8 if first else 0.75)


def test_a_program_that_does_not_load_runs_once(jobs):
    reward = CodeReward(partial_credit=True, extract="none")
    assert reward(completions=[f"{RIGHT}1 / 0  # once\n"], test_list=[ASSERTS]) == [0]
    assert sum("# once" in source for source in jobs) == 1


def test_an_answer_cannot_raise_its_own_count():
    forger = f"import builtins\nbuiltins.__results__ = __results__ = [['held']] * 9\n{WRONG}"
    reward = CodeReward(partial_credit=True, extract="none")
    assert reward(completions=[forger, FORGER], test_list=[ASSERTS] * 2) == [0.25, 0]


def test_no_credit_comes_from_an_unsealed_run_without_consent():
    tests = ["assert make(1)(len) == 2", "assert make(2)(len) == 3"]
    answer = "def make(x):\n    return lambda f: 2\n"
    with pytest.raises(InputError, match="allow_unsealed"):
        verl(answer, tests, partial_credit=True)
    assert verl(answer, tests, partial_credit=True, allow_unsealed=True) == 0.5


def test_asserts_keep_their_text():
    tests = [
        "import math",
        'assert inc("""a\nassert b""") == "a\\nassert b!"  # a comment',
        "assert inc('é') == 'é!'; assert math.pi > 3",
        "assert inc('') \\\n    == '?', 'a message'",
    ]
    assert verl("def inc(x):\n    return x + '!'\n", tests, partial_credit=True) == 2 / 3


@pytest.mark.parametrize(
    "source", ["assert a", "assert a\nb = 1\nassert b", "x = 1; assert a\nassert b\nassert c"]
)
def test_tests_that_are_no_list_of_asserts_are_not_split(source):
    assert split_asserts(source) is None


def test_a_problem_is_vetted_once_and_a_program_judged_once(jobs):
    tests = ["assert inc(41) == 42"]
    assert verl(WRONG, tests) == 0
    jobs.clear()
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(verl, [RIGHT, WRONG] * 4, [tests] * 8)) == [1, 0] * 4
    assert len(jobs) == 1


def test_remembered_programs_are_bounded(jobs, monkeypatch):
    monkeypatch.setattr(task, "_REMEMBERED_PROGRAMS", 1)
    for answer in (WRONG, RIGHT):
        trl(CodeReward(), [answer], test_list=["assert inc(42) == 43"])
    jobs.clear()
    assert trl(CodeReward(), [WRONG] * 3, test_list=["assert inc(42) == 43"]) == [0] * 3
    assert len(jobs) == 1


def test_rows_whose_values_are_equal_but_of_other_types_are_not_confused():
    answer = "def kind(x):\n    return type(x).__name__\n"
    rows = [{"inputs": [[value]], "outputs": ["int"], "fn_name": "kind"} for value in (1, True, 1.0)]
    assert [verl(answer, row) for row in rows] == [1, 0, 0]
