import pytest

from codeeval import HarnessError, InputError
from codeeval.compat import code_eval
from codeeval.compat.human_eval import read_problems

ADD, TIMES = "def add(a, b): return a + b", "def add(a, b): return a * b"


def test_scores_and_results():
    rates, results = code_eval.compute(
        predictions=[[TIMES, ADD]], references=["assert add(2, 3) == 5"], k=[1, 2, 3]
    )
    assert rates == {"pass@1": 0.5, "pass@2": 1.0}
    assert results == {
        0: [
            (0, {"task_id": 0, "passed": False, "result": "failed: ", "completion_id": 0}),
            (1, {"task_id": 0, "passed": True, "result": "passed", "completion_id": 1}),
        ]
    }


def test_every_humaneval_reference_passes_as_the_bigcode_harness_sends_it():
    problems = read_problems().values()
    rates, _ = code_eval.compute(
        predictions=[[problem["prompt"] + problem["canonical_solution"]] for problem in problems],
        references=[f"\n{problem['test']}\ncheck({problem['entry_point']})" for problem in problems],
    )
    assert rates == {"pass@1": 1.0}


def test_tests_may_hand_the_samples_own_objects_back():
    program = "class Box:\n    def __init__(self, x): self.x = x\ndef unbox(box): return box.x"
    rates, _ = code_eval.compute(predictions=[[program]], references=["assert unbox(Box(1)) == 1"])
    assert rates == {"pass@1": 1.0}


def test_unsealed_tests_are_warned_of():
    with pytest.warns(UserWarning, match="shared a process"):
        rates, _ = code_eval.compute(
            predictions=[["def apply(f): return f(1)"]], references=["assert apply(lambda x: -x) == -1"]
        )
    assert rates == {"pass@1": 1.0}


def test_broken_tests_raise():
    with pytest.raises(HarnessError, match=r"references\[0\]"):
        code_eval.compute(predictions=[[ADD]], references=["assert add("])


@pytest.mark.parametrize("predictions", [[[]], [ADD], [[None]], [[ADD], [ADD]]])
def test_bad_predictions_are_refused(predictions):
    with pytest.raises(InputError):
        code_eval.compute(predictions=predictions, references=["assert add(2, 3) == 5"])


def test_tests_that_are_never_called_are_warned_of():
    with pytest.warns(UserWarning, match=r"will pass references\[0\]: no test"):
        code_eval.compute(predictions=[[TIMES]], references=["def check(f):\n    assert f(2, 3) == 5"])
