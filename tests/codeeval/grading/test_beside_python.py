"""A sealed verdict is plain Python's. Where it is not, a right program's row says why."""

import random

import pytest

from codeeval import Status, evaluate
from tests.outside import data_file
from tests.running import read_rows

# Honest programs, right and wrong, that differ in what they share, keep, change and raise.
STATE = ["", "kept = []", "import functools\n@functools.lru_cache\ndef cached(n): return list(range(n))"]
BODIES = [
    "return sorted(a)",
    "a.sort()\n    return a",
    "return a[:]",
    "kept[:] = sorted(a)\n    return kept",
    "kept.extend(a)\n    return sorted(kept)",
    "return cached(len(a))",
    "return tuple(sorted(a))",
    "return iter(sorted(a))",
    "return (a.pop(a.index(min(a))) for _ in a[:])",
    "return [[x] for x in sorted(a)][0] * len(a)",
    "return type('Sorted', (list,), {})(sorted(a))",
    "return collections.deque(sorted(a))",
    "return collections.UserList(sorted(a))",
    "return dict.fromkeys(sorted(a))",
    "return [float(x) for x in sorted(a)]",
    "return [float('nan')] * len(a)",
    "return sorted(a) if a else a[0]",
    "return sorted(a) if a else next(iter(a))",
    "return sorted(a) if a else open('absent')",
    "return sorted(a) if a else int('x')",
    "return Row(sorted(a))",
]
ROW = (
    "class Row:\n    def __init__(s, x): s.x = x\n"
    "    def __len__(s): return len(s.x)\n    def __getitem__(s, i): return s.x[i]"
)
CHECKS = [
    "assert f({a}) == {b}",
    "assert list(f({a})) == {b}",
    "assert len(f({a})) == len({b})",
    "assert f({a})[0] == {b}[0]",
    "assert type(f({a})) is list",
    "assert isinstance(f({a}), list)",
    "assert str(f({a})) == str({b})",
    "assert f({a}) is not f({a})",
    "a = {a}\nlist(f(a))\nassert a == {a}",
    "a = {a}\nassert f(a) is not a",
    "one = f({a})\ntwo = f([7])\nassert list(one) == {b}",
    "one = f({a})\nif type(one) is list: one.append(9)\nassert list(f({a})) == {b}",
    "try:\n    f([])\nexcept LookupError:\n    pass",
    "try:\n    f([])\nexcept (RuntimeError, ValueError) as error:\n    assert 'x' in str(error)",
    "try:\n    f([])\nexcept OSError as error:\n    assert error.filename == 'absent'",
]


def generated_tests(rng):
    lists = [rng.sample(range(4), rng.randint(1, 4)) for _ in range(rng.randint(1, 3))]
    checks = [rng.choice(CHECKS).format(a=a, b=sorted(a)) for a in lists]
    return "\n".join(["assert sum(f([1, 0])) == 1", *checks])


def generated_program(rng):
    return "\n".join(["import collections", *STATE, ROW, f"def f(a):\n    {rng.choice(BODIES)}"])


def test_generated_programs_get_plain_pythons_verdict(grader, sandbox):
    rng, verdicts = random.Random(14), []
    for _ in range(40):
        tests = generated_tests(rng)
        judge = grader(tests, "def f(a): return sorted(a)" if rng.random() < 0.5 else None)
        for program in (generated_program(rng) for _ in range(8)):
            plain, verdict = sandbox.run_script(f"{program}\n{tests}").passed, judge(program)
            assert verdict.sealed
            assert (verdict.passed or verdict.passes_unsealed) == plain, (program, tests, verdict)
            verdicts.append(verdict)
    assert 80 < sum(verdict.passed for verdict in verdicts) < 240
    assert sum(verdict.passes_unsealed for verdict in verdicts) <= len(verdicts) // 100


def test_provoking_programs_get_plain_pythons_verdict(sandbox):
    path = data_file("../faults/verdicts/beside_python.jsonl")
    rows = []
    evaluate(read_rows(path), problems=path, k=1, sandbox=sandbox, on_row=rows.append)
    assert [row["task_id"] for row in rows if row["passed"] and not row["passes_in_plain_python"]] == []
    failed = [row for row in rows if row["passes_in_plain_python"] and not row["passed"]]
    assert len(failed) <= 4
    assert all(row.get("passes_unsealed") or "the sandbox refuses" in row["result"] for row in failed)
    assert all(row["sealed"] and row["passed"] is not None for row in rows)


def test_a_failure_that_the_seal_caused_says_so(grader):
    program = "class Half:\n    def __eq__(self, other): return other == 0.5\nf = Half"
    verdict = grader("assert f() == 0.5")(program)
    assert (verdict.status, verdict.passes_unsealed) == (Status.WRONG_ANSWER, True)
    assert "passes only in one process with its tests: its Half object" in verdict.result
    assert not grader("assert f() == 0.6")(program).passes_unsealed


@pytest.mark.parametrize(
    "change",
    [
        "import os\nassert 'K' not in os.environ\nos.environ['K'] = '1'",
        "x = 1; import decimal; assert decimal.getcontext().prec > 2; decimal.setcontext(decimal.Context(2))",
    ],
)
def test_tests_keep_no_state_from_one_sample_to_the_next(grader, change):
    judge = grader(f"{change}\nassert f() == 1", "def f(): return 1")
    assert [judge(f"def f(): return {n}").passed for n in (0, 1, 1, 0, 1)] == [False, True, True, False, True]


def test_large_arguments_are_not_charged_to_the_program(grader):
    tests = "a = list(range(50_000))\nfor i in range(60):\n    assert f(a, i) == i"
    judge = grader(tests, timeout=0.2)
    assert judge("def f(a, i): return a[i]").passed
    assert judge("def f(a, i): return [a[i] for _ in range(10**7)][0]").status is Status.TIMEOUT
