import subprocess
import sys

import pytest

from codeeval import HarnessError, InputError
from codeeval.compat import opencompass
from codeeval.compat.opencompass import (
    HumanEvalEvaluator,
    HumanEvalPlusEvaluator,
    HumanEvaluator,
    MBPPEvaluator,
    MBPPPassKEvaluator,
)
from codeeval.compat.opencompass._mbpp_answers import code_in
from tests.codeeval.compat.opencompass_task import call_as_task

STRLEN, ADD = "HumanEval/23", "HumanEval/53"
LEN, SUM, NONE = "    return len(string)", "    return x + y", "    pass"
CODE = "def f(x):\n    return x"


def test_score_counts_lists_and_repeated_rows_as_samples():
    result = HumanEvalEvaluator(k=[1, 2, 3]).score(
        [[LEN, NONE], SUM, SUM], [STRLEN, ADD, ADD], [{"prompt": "shown"}] * 3
    )
    details = result.pop("details")
    assert result == {"humaneval_pass@1": 75.0, "humaneval_pass@2": 100.0}
    assert list(details) == ["0", "1", "2", "3"]
    assert details["1"] == {
        "task_id": STRLEN,
        "completion": NONE,
        "result": "failed: ",
        "passed": False,
        "is_correct": False,
        "prompt": "shown",
    }


def test_evaluate_keeps_each_sample_with_its_problem():
    result = call_as_task(HumanEvalEvaluator, [[LEN, NONE], [NONE]], [STRLEN, ADD])
    assert result["humaneval_pass@1"] == 25
    assert [(row["example_abbr"], row["is_correct"]) for row in result["details"]] == [
        ("set_test_0", [True, False]),
        ("set_test_1", [False]),
    ]


def test_replicas_are_averaged_and_give_g_pass():
    result = call_as_task(HumanEvalEvaluator, [LEN, SUM, LEN, NONE, NONE, NONE], [STRLEN, ADD], k=2, n=3)
    assert result["humaneval_pass@1 (3 runs average)"] == 50
    assert result["G-Pass@2_0.0"] == result["set/G-Pass@2_0.5"] == pytest.approx(100 * (1 + 2 / 3) / 2)
    assert result["G-Pass@2_1.0"] == result["mG-Pass@2"] == pytest.approx(100 * (1 / 3 + 0) / 2)


def test_replicas_without_details_are_averaged_too():
    assert call_as_task(HumanEvaluator, [LEN, NONE], [STRLEN], n=2) == {
        "humaneval_pass@1 (2 runs average)": 50
    }


@pytest.mark.usefixtures("plus_sets")
def test_plus_scores_need_both_suites_and_count_every_sample():
    answers = [["    return x", "    return abs(x)"]]
    result = call_as_task(HumanEvalPlusEvaluator, answers, ["HumanEval/0"])
    (details,) = result.pop("details")
    assert result == {"humaneval_plus_pass@1": 50}
    assert (details["base_result"], details["plus_result"]) == (["pass", "pass"], ["fail", "pass"])
    assert HumanEvaluator(k=2, metric="EvalPlus").score(answers, ["HumanEval/0"]) == {
        "humaneval_plus_pass@2": 100
    }
    answers = [["real = abs", "```python\ndef real(x): return x.real\n```"]]
    assert call_as_task(MBPPEvaluator, answers, ["Mbpp/252"], metric="MBPPPlus") == {"mbpp_plus_pass@1": 50}


def test_mbpp_outcomes(monkeypatch):
    monkeypatch.setenv("CODEEVAL_TIMEOUT", "0.3")
    answers = {
        f"[BEGIN]\n'{CODE}'\n[DONE]": "pass",
        "def f(x): return 2": "wrong_answer",
        "def f(x): assert False": "wrong_answer",
        "def f(x): return None[0]": "failed",
        "import os; os._exit(0)": "failed",
        "while True: pass": "timeout",
    }
    result = MBPPEvaluator().score(list(answers), ["assert f(1) == 1"] * len(answers))
    details = result.pop("details")
    assert [detail["result"] for detail in details.values()] == list(answers.values())
    assert result == {
        "pass": 1,
        "timeout": 1,
        "failed": 2,
        "wrong_answer": 2,
        "score": pytest.approx(100 / 6),
    }


@pytest.mark.parametrize(
    ("returned", "expected"),
    [
        ("1.0", "1"),
        ("[True]", "[1]"),
        ("Counter('a')", "{'a': 1}"),
        ("{1.0}", "{1}"),
        ("{1: (2.0,)}", "{1: (2,)}"),
    ],
)
def test_strict_types(returned, expected):
    # The function is named like a builtin, as one of MBPP's is.
    answers = [
        f"from collections import Counter\ndef sum(): return {value}" for value in (returned, expected)
    ]
    tests = [f"assert sum() == {expected}"] * 2
    assert MBPPEvaluator().score(answers, tests)["score"] == 50
    assert MBPPEvaluator(strict_types=False).score(answers, tests)["score"] == 100


def test_mbpp_pass_at_k_pools_by_task():
    task = {"task_id": 11, "test_list_2": "assert f(1) == 1"}
    result = MBPPPassKEvaluator(k=2).score([[CODE, ""], ""], [task, task])
    assert result == {
        "pass": 1,
        "timeout": 0,
        "failed": 2,
        "wrong_answer": 0,
        "pass@2": pytest.approx(200 / 3),
    }
    assert call_as_task(MBPPPassKEvaluator, [CODE], [task])["pass@1"] == 100


def test_faults_are_never_scores():
    assert HumanEvalEvaluator().score([LEN], []) == {"error": "preds and refrs have different length"}
    with pytest.raises(InputError, match="same length"):
        call_as_task(HumanEvalEvaluator, [LEN, LEN], [STRLEN])
    with pytest.raises(InputError, match="output_column"):
        HumanEvalEvaluator().score([LEN], ["def check(): ..."])
    with pytest.raises(InputError, match="must be text"):
        HumanEvalEvaluator().score([None], [STRLEN])
    with pytest.raises(InputError, match="asserts"):
        MBPPEvaluator().score([CODE], ["Mbpp/2"])
    with pytest.raises(HarnessError):
        MBPPEvaluator().score([CODE], ["assert f(1) =="])


@pytest.mark.parametrize(
    "answer",
    [
        CODE,
        f" '{CODE}' \n[DONE]\n\nmore",
        f"[BEGIN]\n '{CODE}' \n[DONE]\n[BEGIN] 'other' [DONE]",
        f"BEGIN '{CODE}' DONE",
        f"[BEGIN]\n{CODE}\nDONE",
        f"[BEGIN] '{CODE}",
        f"Here:\n```python\n{CODE}\n```\nUse:\n```python\nf(1)\n```",
        f"```py\n{CODE}\n```",
        f"```python\n{CODE}",
        f"{CODE}\n```\nThat is all.",
    ],
)
def test_mbpp_extraction(answer):
    assert code_in(answer) == CODE


def test_mbpp_extraction_spares_code_that_says_done():
    code = "BEGIN, DONE = 0, 1\ndef f(x):\n    return 'DONE' if x else DONE"
    assert code_in(code) == code


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("postprocess_v2", "a\n```python\n  first\n```\n```\nlast\n```", "first\n"),
        ("postprocess_v3", "a\n```python\n  first\n```\n```\nlast\n```", "last\n"),
        ("postprocess_v2", "    return 1", "return 1"),
        ("internal_v2_postprocess", "   a = 1\n\n    return a\nprint(1)", "    a = 1\n\n    return a"),
        (
            "internal_v1_postprocess",
            "```python\nimport re\ndef f():\n    a\n\n    b\nf()\n```",
            "    a\n    b",
        ),
        ("internal_v1_postprocess", repr("a = 1\nreturn a"), "    a = 1\n    return a"),
        ("internal_v1_postprocess", "'a' + str(1)", "    'a' + str(1)"),
        ("postprocess", "def f():\n    a\n\n    b", "    a"),
    ],
)
def test_postprocessors(name, text, expected):
    assert getattr(opencompass, f"humaneval_{name}")(text) == expected


def test_no_peer_is_imported():
    program = (
        "import sys, codeeval.compat.opencompass;"
        "print({'opencompass', 'evalplus', 'human_eval', 'numpy'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_chat_answers_without_a_postprocessor_draw_a_warning():
    answer = "Sure:\n```python\ndef strlen(string):\n    return len(string)\n```"
    with pytest.warns(UserWarning, match="looks like a chat answer; take the code out"):
        assert HumanEvalEvaluator().score([answer], ["HumanEval/23"])["humaneval_pass@1"] == 0
