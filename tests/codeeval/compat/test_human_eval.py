import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from human_eval import data as their_data
from human_eval import evaluation as their_evaluation

from benchmarks.timing import confined
from codeeval import HarnessError, InputError
from codeeval.compat.human_eval import data, execution
from codeeval.compat.human_eval.evaluation import estimate_pass_at_k, evaluate_functional_correctness
from codeeval.compat.human_eval.execution import check_correctness
from sandbox import bubblewrap
from tests.codeeval.conftest import INC
from tests.outside import unavailable
from tests.running import write_rows

RIGHT, WRONG = "    return x + 1\n", "    return x\n"
STRLEN = [
    "    return len(string)  # 长度\n",
    "    return 1\n",
    "    return 1 / 0\n",
    "    return len(string\n",
    "    return missing\n",
    "    raise SystemExit(0)\n",
    "    while True: pass\n",
    "    return len(string)\nif __name__ == '__main__':\n    1 / 0\n",
]
# Its limit is on the wall clock, so it needs room for a busy machine.
PEER = """
import json
from human_eval.data import read_problems
from human_eval.evaluation import evaluate_functional_correctness
from human_eval.execution import check_correctness
score = evaluate_functional_correctness("s.jsonl", [1, 2, 3], timeout=5.0, ignore_incomplete=True)
print(json.dumps([score, check_correctness(read_problems()["HumanEval/23"], "    return 1 / 0", 30, 7)]))
"""


def test_beside_human_eval(tmp_path, monkeypatch, capsys):
    if not bubblewrap.works():
        unavailable("needs bubblewrap to confine human-eval")
    monkeypatch.chdir(tmp_path)
    problems = data.read_problems()
    rows = [{"note": "注", "task_id": "HumanEval/23", "completion": text} for text in STRLEN]
    rows += [
        {"task_id": "HumanEval/38", "completion": text}
        for text in (problems["HumanEval/38"]["canonical_solution"], "    pass")
    ]
    write_rows(Path("s.jsonl"), rows)
    peer = subprocess.run(
        [*confined(tmp_path), sys.executable, "-c", PEER], check=True, capture_output=True, text=True
    )
    *their_lines, last = peer.stdout.splitlines()
    their_score, their_check = json.loads(last)
    their_file = Path("s.jsonl_results.jsonl").rename("theirs").read_bytes()

    score = evaluate_functional_correctness("s.jsonl", [1, 2, 3], timeout=1.0, ignore_incomplete=True)

    assert Path("s.jsonl_results.jsonl").read_bytes() == their_file
    assert score == pytest.approx(their_score, abs=1e-15)
    assert list(score) == ["pass@1", "pass@2"]
    assert capsys.readouterr().out.splitlines() == their_lines
    assert check_correctness(problems["HumanEval/23"], "    return 1 / 0", 30, 7) == their_check


def test_data_functions_match(tmp_path):
    assert data.read_problems() == their_data.read_problems()
    rows = [{"text": "汉\n"}, {"number": 1}]
    for name in ("a.jsonl", "a.jsonl.gz"):
        data.write_jsonl(tmp_path / name, rows)
        data.write_jsonl(tmp_path / name, rows, append=True)
        assert list(their_data.stream_jsonl(str(tmp_path / name))) == rows * 2
        assert list(data.stream_jsonl(tmp_path / name)) == rows * 2


@pytest.mark.parametrize("k", [1, 3, 7])
@pytest.mark.parametrize("totals", [6, [6, 20, 5]])
def test_estimates_match(totals, k):
    expected = their_evaluation.estimate_pass_at_k(totals, [0, 3, 5], k)
    assert estimate_pass_at_k(totals, [0, 3, 5], k).tolist() == pytest.approx(expected.tolist())


def test_check_correctness_from_threads_prepares_a_problem_once():
    problem = {**INC, "task_id": 5, "base_input": [[1]], "plus_input": []}
    assert check_correctness(problem, RIGHT, 3.0)["task_id"] == 5
    prepared = execution._grader.cache_info().misses
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda text: check_correctness(dict(problem), text, 3.0), [RIGHT, WRONG] * 4))
    assert [result["passed"] for result in results] == [True, False] * 4
    assert execution._grader.cache_info().misses == prepared
    changed = {**problem, "test": "def check(candidate):\n    assert candidate(1) == 1\n"}
    with pytest.warns(UserWarning, match="reference solution fails"):
        assert check_correctness(changed, WRONG, 3.0)["passed"]


def test_an_object_that_equals_everything_fails():
    cheat = "    return type('Any', (), {'__eq__': lambda *_: True})()\n"
    assert not check_correctness(INC, cheat, 3.0)["passed"]


def test_a_missing_module_is_warned_of():
    with pytest.warns(UserWarning, match="CODEEVAL_PACKAGES=yaml"):
        assert not check_correctness(INC, f"    import yaml\n{RIGHT}", 3.0)["passed"]


def test_broken_tests_raise_and_write_nothing(tmp_path):
    broken = {**INC, "test": "def check(:"}
    with pytest.raises(HarnessError):
        check_correctness(broken, RIGHT, 3.0)
    samples = write_rows(tmp_path / "s.jsonl", [{"task_id": "inc", "completion": RIGHT}])
    with pytest.raises(HarnessError):
        evaluate_functional_correctness(samples, problem_file=write_rows(tmp_path / "p.jsonl", [broken]))
    assert not (tmp_path / "s.jsonl_results.jsonl").exists()


def test_incomplete_and_unknown_samples_are_refused(tmp_path):
    samples = write_rows(tmp_path / "s.jsonl", [{"task_id": "HumanEval/0", "completion": ""}])
    with pytest.raises(AssertionError, match=r"Some problems are not attempted.*HumanEval/1,"):
        evaluate_functional_correctness(samples)
    with pytest.raises(InputError, match="line 1"):
        evaluate_functional_correctness(write_rows(samples, [{"task_id": "x", "completion": ""}]))


def test_the_command_takes_a_list_of_k(tmp_path, problem_file):
    samples = write_rows(
        tmp_path / "s.jsonl", [{"task_id": "inc", "completion": text} for text in (RIGHT, WRONG)]
    )
    command = ["-m", "codeeval.compat.human_eval", samples, "--k=1,2", "--problem-file", problem_file()]
    run = subprocess.run([sys.executable, *command], check=True, capture_output=True, text=True)
    assert run.stdout.splitlines()[-1] == "{'pass@1': 0.5, 'pass@2': 1.0}"


def test_the_tools_for_ones_own_process_are_importable():
    from codeeval.compat.human_eval.execution import TimeoutException, time_limit

    with pytest.raises(TimeoutException), time_limit(0.01):
        time.sleep(60)
