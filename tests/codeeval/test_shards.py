"""A run in shards gives what one process gives. What happens when they die is in test_faults.py."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from codeeval import Evaluator, HarnessError, InputError, Sandbox, SettingError
from sandbox.shards import shard_sizes
from tests.codeeval.conftest import INC
from tests.codeeval.test_examples import ADD, apps
from tests.outside import ROOT
from tests.running import is_alive, read_rows, unique_name, waiting, waits, write_rows

PROBLEMS = [
    INC,
    {**INC, "task_id": "wrong reference", "canonical_solution": "    return x\n"},
    {**INC, "task_id": "no check", "test": "def check(candidate):\n    pass\n"},
    {
        **INC,
        "task_id": "pytest",
        "test": "from solution import inc\ndef test_inc():\n    assert inc(1) == 2\n",
    },
]
# The first task has enough programs to be dealt out in pieces.
SAMPLES = [
    *({"task_id": "inc", "completion": f"    return {n % 70}"} for n in range(80)),
    *({"task_id": row["task_id"], "completion": f"    return {n}"} for row in PROBLEMS[1:] for n in (1, 2)),
]


def scored(problems, samples, **settings):
    rows = []
    with Sandbox(workers=2, **settings) as sandbox:
        score = Evaluator(problems, sandbox=sandbox).evaluate(
            samples, k=1, skip_broken=True, on_row=rows.append
        )
    varying = {"cpu_seconds": None, "scored_with": None}
    return replace(score, settings={}), [row | varying for row in rows]


def test_rows_scores_and_warnings_are_those_of_one_process(tmp_path, backend):
    problems = write_rows(tmp_path / "problems.jsonl", PROBLEMS)
    score, rows = scored(problems, SAMPLES, shards=2, **backend)
    assert (score, rows) == scored(problems, SAMPLES, shards=0)
    assert (list(score.broken_problems), score.statuses["passed"]) == (["no check"], 4)
    assert any("reference solution fails" in warning for warning in score.warnings)


def test_scripts_and_calls_are_judged_in_shards(tmp_path):
    sets = [apps(["1 2", "3 4"], ["3", "7"]), apps([[1], [2]], [[2], [3]], "inc", problem_id=2)]
    answers = {1: (ADD, "print(3)"), 2: ("def inc(x): return x + 1", "def inc(x): return 2")}
    samples = [{"task_id": task, "solution": text} for task, texts in answers.items() for text in texts]
    _, rows = scored(write_rows(tmp_path / "problems.jsonl", sets), samples, shards=2)
    assert [row["passed"] for row in rows] == [True, False, True, False]


def test_a_shard_keeps_the_limits_of_its_run(problem_file):
    completions = [
        "    return len(bytearray(2**28)) and 2",
        "    while True:\n        x += 1",
        "    return 2",
    ]
    samples, rows = [{"task_id": "inc", "completion": text} for text in completions], []
    with Sandbox(shards=1) as sandbox:
        Evaluator(problem_file(), timeout=0.2, memory="200M", sandbox=sandbox).evaluate(
            samples, on_row=rows.append
        )
        with pytest.raises(InputError, match="too low"):
            Evaluator(problem_file(), timeout=1e-6, sandbox=sandbox).evaluate(samples)
    assert [row["status"] for row in rows] == ["memory_limit", "timeout", "passed"]
    assert rows[1]["cpu_seconds"] < 1


def test_a_run_resumes_in_another_number_of_shards(tmp_path, problem_file):
    def stop(row):
        raise KeyboardInterrupt

    def run(shards, samples, **options):
        with Sandbox(workers=3, shards=shards) as sandbox:
            Evaluator(problem_file(), sandbox=sandbox).evaluate(samples, output=output, **options)

    output, journal = tmp_path / "results.jsonl", tmp_path / "results.jsonl.journal"
    with pytest.raises(KeyboardInterrupt):
        run(2, SAMPLES[:40], on_row=stop)
    write_rows(journal, [{**row, "cpu_seconds": 99} for row in read_rows(journal)])
    run(3, SAMPLES[:70], resume=True)
    assert [row["cpu_seconds"] == 99 for row in read_rows(output)] == [True] * 40 + [False] * 30


def test_closing_the_sandbox_stops_its_shards(problem_file):
    name = unique_name()
    with ThreadPoolExecutor() as threads, Sandbox(shards=1) as sandbox:
        evaluator = Evaluator(problem_file(), timeout=600, sandbox=sandbox)
        run = threads.submit(evaluator.evaluate, [{"task_id": "inc", "completion": f"    {waits(name)}"}])
        program = waiting(name)
    with pytest.raises(HarnessError, match="closed"):
        run.result()
    assert not is_alive(program)


def test_a_shard_whose_sandbox_differs_stops_the_run(problem_file):
    with Sandbox(shards=1) as sandbox:
        sandbox._settings["python"] = "cpython 2.7"
        with pytest.raises(HarnessError, match="the shards differ in python"):
            Evaluator(problem_file(), sandbox=sandbox).evaluate(SAMPLES[:1])


def test_a_shard_needs_no_library_on_its_node():
    program = "import codeeval._scoring.shards"
    subprocess.run([sys.executable, "-S", "-E", "-c", program], cwd=ROOT, check=True)


@pytest.mark.parametrize(
    ("workers", "shards", "nodes", "jobs", "sizes"),
    [
        (8, None, (), 10**6, []),
        (9, None, (), 10**6, [3, 3, 3]),
        (128, None, (), 10**6, [4] * 32),
        (128, None, (), 164, []),
        (128, 0, (), 10**6, []),
        (5, 2, (), 1, [3, 2]),
        (2, 9, (), 1, [1, 1]),
        (7, None, (1, 6), 10**6, [1, 3, 3]),
        (3, None, (1, 1), 10**6, [1, 1, 1]),
    ],
)
def test_how_workers_are_shared_out(workers, shards, nodes, jobs, sizes):
    with Sandbox(workers=workers, shards=shards) as sandbox:
        sandbox._backend = replace(sandbox._backend, nodes=nodes)
        assert shard_sizes(sandbox, jobs) == sizes


def test_every_worker_has_a_shard_that_fits_a_node():
    chance = random.Random(15)
    with Sandbox() as sandbox:
        for _ in range(300):
            nodes = [chance.randint(1, 70) for _ in range(chance.randint(1, 5))]
            sandbox._workers, sandbox._backend = (
                chance.randint(1, 400),
                replace(sandbox._backend, nodes=nodes),
            )
            sizes = shard_sizes(sandbox, 10**6)
            assert (sum(sizes), min(sizes) > 0, max(sizes) <= min(4, max(nodes))) == (
                sandbox.workers,
                True,
                True,
            )


def test_the_variable_sets_the_shards(monkeypatch):
    monkeypatch.setenv("CODEEVAL_SHARDS", "-1")
    with pytest.raises(SettingError, match="--shards must be at least 0"):
        Sandbox()
