import pytest

from tests.running import write_rows


def _task(task_id, name, base, plus, body):
    return {
        "task_id": task_id,
        "prompt": f"def {name}(x):\n",
        "entry_point": name,
        "canonical_solution": f"    return {body}\n",
        "contract": "",
        "base_input": [[x] for x in base],
        "plus_input": [[x] for x in plus],
        "atol": 0,
    }


@pytest.fixture
def plus_sets(tmp_path, monkeypatch):
    """Tiny sets in place of HumanEval+ and MBPP+, and a cache of their own."""
    humaneval = [
        _task("HumanEval/0", "size", [1, 2], [-1, 0, -2], "abs(x)"),
        _task("HumanEval/1", "twice", [1], [2], "2 * x"),
    ]
    mbpp = [_task("Mbpp/252", "real", ["1+2j"], ["3+0j"], "x.real")]
    paths = write_rows(tmp_path / "he.jsonl", humaneval), write_rows(tmp_path / "mbpp.jsonl", mbpp)
    monkeypatch.setenv("HUMANEVAL_OVERRIDE_PATH", str(paths[0]))
    monkeypatch.setenv("MBPP_OVERRIDE_PATH", str(paths[1]))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return paths
