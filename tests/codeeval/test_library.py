import multiprocessing
import subprocess
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

import codeeval
from codeeval._grading.grader import Grader
from tests.running import CODEEVAL, read_rows, write_rows

RIGHT = {"task_id": "inc", "completion": "    return x + 1\n"}
WRONG = {"task_id": "inc", "completion": "    return x\n"}


def score_of(problems, right, wrong):
    return codeeval.evaluate([RIGHT] * right + [WRONG] * wrong, problems=problems, k=1).pass_at_k[1].value


def test_eight_threads_score_while_another_holds_a_lock(problem_file):
    problems, lock = problem_file(), threading.Lock()
    with lock, ThreadPoolExecutor(8) as threads:
        scores = threads.map(lambda right: score_of(problems, right, 8 - right), range(8))
        assert list(scores) == [right / 8 for right in range(8)]


def test_threads_share_one_evaluator(problem_file, sandbox):
    evaluator = codeeval.Evaluator(problem_file(), sandbox=sandbox)
    with ThreadPoolExecutor(8) as threads:
        verdicts = threads.map(lambda n: evaluator.check("inc", f"    return {n}"), range(40))
        assert [verdict.returned for verdict in verdicts] == [None if n == 2 else str(n) for n in range(40)]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_daemon_process_can_score(problem_file):
    with multiprocessing.get_context("fork").Pool(1) as daemons:
        assert daemons.apply(score_of, (problem_file(), 1, 3)) == 0.25


def test_two_runs_share_a_home_folder_and_even_an_output(tmp_path, problem_file):
    rows = [{"task_id": "inc", "completion": f"    return {n}"} for n in range(200)]
    command = [*CODEEVAL, "evaluate", write_rows(tmp_path / "s.jsonl", rows), "--problems", problem_file()]
    runs = [
        subprocess.Popen(command, env={"HOME": str(tmp_path)}, stdout=subprocess.DEVNULL) for _ in range(2)
    ]
    assert [run.wait() for run in runs] == [0, 0]
    assert [row["passed"] for row in read_rows(tmp_path / "s.jsonl_results.jsonl")] == [
        n == 2 for n in range(200)
    ]
    assert len(list(tmp_path.iterdir())) == 3


def test_each_distinct_program_runs_once(problem_file, sandbox, monkeypatch):
    judged, judge = [], Grader.judge
    monkeypatch.setattr(Grader, "judge", lambda *arguments: judged.append(arguments) or judge(*arguments))
    rows = []
    score = codeeval.evaluate(
        [RIGHT, WRONG] * 5, problems=problem_file(), sandbox=sandbox, on_row=rows.append
    )
    assert (len(judged), score.samples, score.pass_at_k[10].value) == (2, 10, 1)
    assert [row["passed"] for row in rows] == [True, False] * 5


def test_memory_does_not_grow_with_the_samples_text(tmp_path, problem_file, sandbox):
    rows = ({"task_id": "inc", "completion": f"    return 2 # {n} {'x' * 200_000}"} for n in range(100))
    samples, problems = write_rows(tmp_path / "s.jsonl", rows), problem_file()
    tracemalloc.start()
    try:
        score = codeeval.evaluate(samples, problems=problems, sandbox=sandbox, output=tmp_path / "out")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert score.statuses == {codeeval.Status.PASSED: 100}
    assert peak < samples.stat().st_size / 3


def test_a_reference_that_fails_or_is_too_slow_is_pointed_out(problem_file, sandbox):
    slow = "    import time\n    while time.process_time() < 0.2: pass\n    return x + 1"
    for reference, warning in (("    return x", "fails its own tests"), (slow, "too short")):
        problems = problem_file(canonical_solution=reference)
        assert (
            warning in codeeval.evaluate([RIGHT], problems=problems, timeout=0.1, sandbox=sandbox).warnings[0]
        )


def test_ids_and_field_names_may_differ_in_case(sandbox):
    row = {"Task_ID": "humaneval/23", "Completion": "    return len(string)"}
    assert codeeval.evaluate([row], sandbox=sandbox).pass_at_k[1].value == 1


def test_no_samples_is_an_error(sandbox):
    with pytest.raises(codeeval.InputError, match="holds no samples"):
        codeeval.evaluate([], sandbox=sandbox)


def test_one_row_or_a_mapping_of_ids_is_read_as_from_a_file(problem_file, sandbox):
    evaluator = codeeval.Evaluator(problem_file(), sandbox=sandbox)
    assert evaluator.evaluate(RIGHT).pass_at_k[1].value == 1
    score = evaluator.evaluate({"inc": [RIGHT["completion"], WRONG["completion"]]})
    assert score.pass_at_k[1].value == 0.5
    with pytest.raises(codeeval.InputError, match=r"not by a Score; give evaluate\(\) an output="):
        codeeval.report(score)
