"""One job runs a script on many inputs: compiled once, and forked afresh for each."""

import pytest

from codeeval import Limits, Status
from sandbox.job import Case, Cases, Held, Job, Tests, to_request
from sandbox.sandbox import run_job
from tests.sandbox.test_confinement import SEARCH_MEMORY
from tests.sandbox.test_scripts import PRINT_THREE

PREAMBLE = "from sys import *\nfrom statistics import *\nimport sys\nsys.setrecursionlimit(50000)"


def cases_of(*pairs):
    return [Case(given.encode(), [output.encode()]) for given, output in pairs]


def run(sandbox, source, cases, start=0, preamble=PREAMBLE, **limits):
    return run_job(sandbox, Job(source, Limits(**limits), Cases(cases, start), preamble=preamble))


def test_a_job_runs_up_to_the_first_output_that_it_does_not_know(sandbox):
    cases = cases_of(("1", "2\n"), ("2", "4"), ("3", "6.0"), ("4", "8"))
    first, rest = (run(sandbox, "print(2 * int(input()))", cases, start) for start in (0, 3))
    assert (first.status, first.results, first.stdout) == (Status.PASSED, (2, False), b"6\n")
    assert (rest.status, rest.results) == (Status.PASSED, (3, True))


@pytest.mark.parametrize("source", PRINT_THREE)
def test_each_case_runs_as_a_script_does(sandbox, source):
    outcome = run(sandbox, source, cases_of(("1\n2\n", "3"), ("2\n1\n", "3")))
    assert outcome.results == (1, True), outcome


def test_the_preambles_streams_are_the_cases_own(sandbox):
    source = "stdout.write(str(mean(map(int, stdin)) + getrecursionlimit()))"
    assert run(sandbox, source, cases_of(("1\n3", "50002"), ("5", "50005"))).results == (1, True)


def test_a_case_meets_nothing_of_the_one_before(sandbox):
    source = """
import builtins, os, random, statistics
print('seen' in globals(), hasattr(builtins, 'seen'), hasattr(statistics, 'seen'), os.listdir(), random.random() > 0.8)
seen = builtins.seen = statistics.seen = open('seen', 'w')
"""
    assert run(sandbox, source, cases_of(*[("", "False False False [] True")] * 3)).results == (2, True)


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("while True: pass", Status.TIMEOUT),
        ("bytearray(2**30)", Status.MEMORY_LIMIT),
        ("while True: print('x' * 9999)", Status.OUTPUT_LIMIT),
        ("open('big', 'w').write('x' * 2**21)", Status.FILE_LIMIT),
        ("__import__('os').fork()", Status.PROCESS_LIMIT),
        ("__import__('os').abort()", Status.CRASHED),
        ("exit(3)", Status.RUNTIME_ERROR),
        ("import absent_module", Status.MISSING_MODULE),
    ],
)
def test_each_case_has_the_limits_to_itself(sandbox, ending, status):
    source = f"if input() == 'fail':\n    {ending}\nprint(1)"
    cases = cases_of(("pass", "1"), ("fail", "1"), ("pass", "1"))
    limits = {"cpu_seconds": 0.5, "memory_bytes": 2**28, "output_bytes": 2**20, "file_bytes": 2**20}
    outcome = run(sandbox, source, cases, **limits)
    assert (outcome.status, outcome.results) == (status, (1, False))
    assert run(sandbox, source, cases, 2, **limits).results == (2, True)


@pytest.mark.parametrize(
    ("source", "preamble", "status"),
    [
        ("print(", "", Status.SYNTAX_ERROR),
        ("print(1)", "import absent_module", Status.MISSING_MODULE),
        ("x = [" + "(1, 2)," * 400_000 + "]", "", Status.TIMEOUT),
    ],
    ids=["syntax", "preamble", "slow to compile"],
)
def test_a_script_that_cannot_be_loaded_ahead_fails_as_any_script_does(sandbox, source, preamble, status):
    outcome = run(
        sandbox, source, cases_of(("", "1")), preamble=preamble, cpu_seconds=0.05, wall_seconds=0.05
    )
    assert (outcome.status, outcome.results) == (status, (0, False))


def test_a_case_cannot_harm_the_server_that_forks_the_next(sandbox, unguarded):
    source = "import os\ntry:\n    os.kill(os.getppid(), 0)\nexcept OSError:\n    print('refused')"
    reached = [run(box, source, cases_of(("", "refused"))).results for box in (sandbox, unguarded)]
    assert reached == [(0, True), (0, False)]


def test_no_expected_output_or_other_input_is_in_a_cases_memory(sandbox):
    source = (
        f"{SEARCH_MEMORY}\ngiven = input()\nprint(search(*(half.encode() for half in given.split()[:2])))"
    )
    secrets = Case(b"another-input", [b"expected-output"])
    for asked, is_found in (
        ("expected- output", False),
        ("another- input", False),
        ("own- input own-input", True),
    ):
        cases = [*cases_of((asked, str(is_found))), secrets]
        assert run(sandbox, source, cases, cpu_seconds=20).results == (1, False)


def test_cases_travel_once_without_their_outputs_and_large_ones_only_when_they_are_reached():
    held, cases = Held(), cases_of(*[("x" * 3 * 2**20, "expected-output")] * 3)
    requests = [to_request(Job("", Limits(), Cases(cases, start)), held, None) for start in (0, 0, 0, 2)]
    assert [[number for number, _ in each["cases"]["sent"]] for each in requests] == [[0, 1], [2], [], []]
    assert "expected-output" not in str(requests)


def test_tests_that_take_turns_travel_once(sandbox):
    held, turns = Held(), [Tests(source=f"assert f() == {n}", entry_point="f", data=n) for n in range(4)]
    jobs = [Job("def f(): return 1", Limits(), turns[n]) for n in (0, 1, 0, 1, 2, 3, 1, 0)]
    sent = [to_request(job, held, None)["tests"][1] is not None for job in jobs]
    assert sent == [True, True, False, False, True, True, False, True]
    assert [run_job(sandbox, job).passed for job in jobs] == [job.against is turns[1] for job in jobs]


def test_cases_outlive_a_change_of_container(sandbox):
    """A job with more memory makes Docker's worker start a larger container, which holds nothing."""
    cases = cases_of(("1", "1"), ("2", "2"))
    for gibibytes in (1, 7):
        assert run(sandbox, "print(input())", cases, memory_bytes=gibibytes << 30).results == (1, True)
