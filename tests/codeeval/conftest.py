import pytest

from codeeval import Evaluator, Sandbox
from tests.running import write_rows

INC = {
    "task_id": "inc",
    "prompt": "def inc(x):\n",
    "entry_point": "inc",
    "test": "def check(candidate):\n    assert candidate(1) == 2\n",
    "canonical_solution": "    return x + 1\n",
}


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox(workers=2) as sandbox:
        yield sandbox


@pytest.fixture
def problem_file(tmp_path):
    """Writes a set that holds `inc`, with any of its fields changed."""
    return lambda **changes: write_rows(tmp_path / "problems.jsonl", [{**INC, **changes}])


@pytest.fixture
def judge(sandbox, problem_file):
    def judge(completion, timeout=None, memory=None, **changes):
        evaluator = Evaluator(problem_file(**changes), timeout=timeout, memory=memory, sandbox=sandbox)
        return evaluator.check("inc", completion)

    return judge
