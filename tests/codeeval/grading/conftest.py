import pytest

from codeeval._grading.grader import Grader
from problems.problem import CodeTests, Problem, ProblemSet, UnitTests


@pytest.fixture
def grader(sandbox):
    """Makes a function that judges programs by these tests: code, or test files by their paths."""

    def grader(tests, reference=None, *, timeout=10, prefix="", data=None, **unit):
        kind = (
            CodeTests(source=tests)
            if isinstance(tests, str)
            else UnitTests(files=tests, data=data or {}, **unit)
        )
        problem = Problem(task_id="t", prompt="", prefix=prefix, tests=kind, reference=reference)
        made = Grader(ProblemSet("own", {"t": problem}, 10), sandbox, timeout, None)
        return lambda program: made.judge("t", program)

    return grader
