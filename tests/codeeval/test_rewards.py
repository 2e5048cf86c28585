"""The reward functions, called as TRL's and verl's documentation says they are. The trainers are not installed."""

import importlib.util
import json
import multiprocessing
import pickle
import warnings
from contextlib import suppress

import numpy
import pytest
from human_eval.data import read_problems

from codeeval import HarnessError, InputError, rewards
from codeeval._rewards import cache
from codeeval.rewards import CodeReward, compute_score, compute_score_batch
from evalbase.files.jsonl import read_records
from tests.codeeval.conftest import INC
from tests.outside import data_file

pytestmark = pytest.mark.filterwarnings("error")

TRAINER = {"completion_ids": [], "trainer_state": object(), "log_extra": print, "log_metric": print}
RIGHT, WRONG = "def inc(x):\n    return x + 1\n", "def inc(x):\n    return 2\n"
FORGER = "from unittest.mock import ANY\ndef inc(x):\n    return ANY\n"
ASSERTS = ["assert inc(1) == 2", "assert inc(2) == 3", "assert inc(\n    3\n) == 4", "assert inc(4) == 5"]
CHECK = "def check(candidate):\n    assert candidate(1) == 2\n    assert candidate(2) == 3\n"
CALLS = {"inputs": ["1", "2", "3", "4"], "outputs": ["2", "3", "4", "5"], "fn_name": "inc"}
STDIO = {"inputs": ["1\n", "2\n", "3\n", "4\n"], "outputs": ["2\n", "3\n", "4\n", "5\n"]}


def fenced(code):
    return f"Here it is:\n```python\n{code}```\nDone."


def chat(text, role="assistant"):
    return [{"role": role, "content": text}]


def trl(reward, answers, prompt="Write inc.", **row):
    columns = {name: [value] * len(answers) for name, value in row.items()}
    completions = [chat(fenced(answer)) for answer in answers]
    return reward(
        prompts=[chat(prompt, "user")] * len(answers), completions=completions, **TRAINER, **columns
    )


def verl(answer, truth, source="mine", extra=None, **options):
    return compute_score(
        data_source=source, solution_str=fenced(answer), ground_truth=truth, extra_info=extra, **options
    )


@pytest.mark.parametrize(
    "row",
    [
        {"test": CHECK, "entry_point": "inc"},
        {"test": CHECK + "check(inc)\n"},
        {"test": CHECK, "entry_point": "inc", "canonical_solution": "    return x + 1\n"},
        {"test_list": ASSERTS, "code": RIGHT, "metadata": object(), "language": "en"},
        {"test_list": numpy.array(ASSERTS), "input_output": None},
        {"tests": "\n".join(ASSERTS)},
        CALLS,
        {"input_output": json.dumps({"inputs": [[1], [2]], "outputs": [2, 3], "fn_name": "inc"})},
        {"reward_model": {"style": "rule", "ground_truth": json.dumps({"assert_case": ASSERTS})}},
    ],
)
def test_tests_in_the_columns_give_sealed_rewards(row):
    demo = RIGHT + "print(inc(int(input())))\n"
    assert trl(CodeReward(), [RIGHT, WRONG, FORGER, demo, "", RIGHT], **row) == [1, 0, 0, 1, 0, 1]


@pytest.mark.parametrize(
    "row",
    [
        STDIO,
        {"verification_info": {"language": "python", "test_cases": [{"input": "5", "output": "6"}]}},
        {"public_test_cases": json.dumps([{"input": "5", "output": "6"}]), "metadata": "{}"},
    ],
)
def test_scripts_are_judged_by_their_output(row):
    assert trl(CodeReward(), ["print(int(input()) + 1)\n", "print(2)\n"], **row) == [1, 0]


def test_named_set_and_its_own_columns_agree():
    """/38's tests call a helper from the prompt, which an answer must not be able to replace."""
    problem = read_problems()["HumanEval/38"]
    forger = "def encode_cyclic(s):\n    return s\ndef decode_cyclic(s):\n    return encode_cyclic(s)\n"
    answers = [problem["canonical_solution"], forger]
    assert trl(CodeReward("humaneval"), answers, task_id="HumanEval/38") == [1, 0]
    for prompt in (problem["prompt"], fenced(problem["prompt"]), f"Complete this:\n{problem['prompt']}"):
        assert trl(CodeReward(), answers, prompt, test=problem["test"], entry_point="decode_cyclic") == [1, 0]


def test_continuations_and_conversations(problem_file):
    stop = CodeReward(problem_file(), extract="stop")
    assert stop(completions=["    return x + 1\nprint(1 / 0)", ""], task_id=["inc", None]) == [1, None]
    parts = [{"type": "text", "text": fenced(RIGHT)}]
    turns = [chat("def inc(x): return x") + chat(parts) + chat(None), chat("No.") + chat(RIGHT, "tool")]
    assert CodeReward(problem_file())(completions=turns, task_id=["inc"] * 2) == [1, 0]


@pytest.mark.parametrize(
    ("truth", "answers", "scores"),
    [
        ({"assert_case": ASSERTS, "outputs": [None] * 4}, [RIGHT, WRONG, "def inc(:\n"], [1, 0.25, 0]),
        (CALLS, [RIGHT, "def inc(x):\n    return x + 1 if x > 1 else exit()\n", FORGER], [1, 0.75, 0]),
        (STDIO, ["x = int(input())\nwhile x == 1: pass\nprint(x + 1)\n"], [0.75]),
        ({"test": CHECK, "entry_point": "inc"}, [RIGHT, WRONG], [1, 0]),
        # The asserts share one process, with partial credit or without.
        (ASSERTS, ["def inc(x, seen=[]):\n    seen.append(x)\n    return x + len(seen)\n"], [0.25]),
    ],
)  # fmt: skip
def test_partial_credit_counts_every_case(truth, answers, scores):
    assert [verl(answer, json.dumps(truth), partial_credit=True, timeout=0.2) for answer in answers] == scores


@pytest.mark.parametrize(
    ("printed", "right", "wrong"),
    [
        ("12", "'12'", "[12]"),
        ("12", "12", "13"),
        ("abc", "'abc'", "'ab'"),
        ("[3]", "(3,)", "3"),
        ('{"1": [[true, null]]}', "{1: [(True, None)]}", "{1: []}"),
    ],
)
def test_results_are_read_as_verl_prints_them(printed, right, wrong):
    truth = {"inputs": ['"a"\n[1]'], "outputs": [printed], "fn_name": "f"}
    answers = [
        f"class Solution:\n    def f(self, a, b: List[int]):\n        return {x}\n" for x in (right, wrong)
    ]
    assert [verl(answer, truth) for answer in answers] == [1, 0]


def test_verl_rows_can_name_problems(problem_file):
    assert verl(RIGHT, "inc", problems=problem_file(), reward_router_address=None) == 1
    assert verl(RIGHT, "", extra={"task_id": "inc"}, problems=problem_file()) == 1
    scores = compute_score_batch(
        data_sources=numpy.array(["humaneval", "mine", "mine"], dtype=object),
        solution_strs=["    return number % 1.0", RIGHT, WRONG],
        ground_truths=["HumanEval/2", CALLS, ASSERTS],
        extra_infos=[None, {}, {"index": 3}],
    )
    assert scores == [1, 1, 0]


def test_unsealable_problem_needs_consent():
    truth, answer = ["assert apply(lambda x: x + 1) == 2"], "def apply(f):\n    return f(1)\n"
    with pytest.raises(InputError, match=r"row 7 of mine.*allow_unsealed"):
        verl(answer, truth, extra={"index": 7})
    assert verl(answer, truth, allow_unsealed=True) == 1
    method = {"assert_case": ["assert Solution().f() == 1"], "fn_name": "f"}
    assert verl("class Solution:\n    def f(self):\n        return 1\n", method, allow_unsealed=True) == 1


@pytest.mark.parametrize(
    ("truth", "options", "cause"),
    [
        ("inc(1)\nassert True\n", {}, "a program that does nothing"),
        ("def verify():\n    assert inc(1) == 2\n", {}, r"define verify\(\) and never call it"),
        ({"inputs": [], "outputs": []}, {}, "at least one input"),
        ({"assert_case": []}, {}, "has no tests"),
        ({"assert_case": ["print(inc(1))"], "outputs": ["2"]}, {}, "cannot be judged sealed"),
        ('{"inputs": ', {}, "not valid JSON"),
        ("x + 1", {}, "needs an assert, nor JSON"),
        ("42", {}, "reward_kwargs.problems"),
        (CHECK, {}, "entry_point"),
        ("HumanEval/999", {"problems": "humaneval"}, "is not in humaneval"),
        (ASSERTS, {"partial_credits": True}, "did you mean 'partial_credit'"),
        (ASSERTS, {"allow_unsealed": "false"}, "True or False"),
    ],
)
def test_row_that_would_mislead_is_refused(truth, options, cause):
    with pytest.raises(InputError, match=cause):
        verl(RIGHT, truth, **options)


def test_data_set_without_tests_is_refused():
    with pytest.raises(InputError, match=r"CodeReward\('humaneval'\)"):
        trl(CodeReward(), [RIGHT], task_id="HumanEval/0")


def test_harness_failure_is_never_a_reward(monkeypatch, tmp_path):
    with pytest.raises(HarnessError, match="no_such_module"):
        verl(RIGHT, ["import no_such_module", *ASSERTS])
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    with pytest.raises(HarnessError, match="work folder"):
        verl(RIGHT, ASSERTS, workers=7)


def test_failing_reference_is_pointed_out():
    with pytest.warns(UserWarning, match="reference solution fails"):
        assert trl(CodeReward(), [RIGHT], test_list=ASSERTS, code=WRONG) == [1]


def test_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(cache, "_MAX_TASKS", 2)
    assert [verl(RIGHT, [f"assert inc({n}) == {n + 1}"]) for n in (0, 1, 2, 3, 0)] == [1] * 5
    assert len(cache._cache()._tasks) == 2


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_survives_loading_by_path_pickling_and_forking():
    spec = importlib.util.spec_from_file_location("custom_module", rewards.__file__)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    reward = module.CodeReward()
    row = {name: [INC[name]] for name in ("test", "entry_point")}
    assert reward([INC["prompt"]], [RIGHT], **row) == [1]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.starmap(module.compute_score, [("mine", text, CALLS) for text in (RIGHT, WRONG)]) == [
            1,
            0,
        ]
        assert pool.apply(reward, ([INC["prompt"]], [RIGHT]), row) == [1]
    copy = pickle.loads(pickle.dumps(reward))
    assert (copy.__name__, copy([INC["prompt"]], [RIGHT], **row)) == ("code_reward", [1])


def test_two_ids_that_name_different_problems_are_refused():
    answer = "    return number % 1.0"
    assert compute_score("humaneval", answer, "HumanEval/2", {"task_id": "humaneval/2"}) == 1.0
    with pytest.raises(InputError, match="ground_truth names HumanEval/2"):
        compute_score("humaneval", answer, "HumanEval/2", {"task_id": "HumanEval/3"})


@pytest.mark.parametrize("key", ["fn_name", "func_name"])
@pytest.mark.parametrize(("value", "printed"), [("x > 0", "True"), ("(x, 'a')", "(1, 'a')")])
def test_a_result_may_be_spelt_as_python_prints_it(key, value, printed):
    tests = [{"input": "1", "output": printed, key: "f"}]
    answers = [f"def f(x): return {value}", "def f(x): return False"]
    assert [compute_score("mine", answer, tests) for answer in answers] == [1.0, 0.0]


def test_cases_without_an_output_are_not_a_reward_of_nothing():
    with pytest.raises(InputError, match="needs 'input' and 'output'"):
        compute_score("mine", RIGHT, [{"input": "1", "expected": "2", "fn_name": "inc"}])


PYTEST = (
    "import pytest\n@pytest.mark.parametrize('x', range(4))\ndef test_inc(x):\n    assert inc(x) == x + 1\n"
)


@pytest.mark.parametrize(
    "row",
    [
        {"test": PYTEST},
        {"test_code": "from solution import inc\n" + PYTEST, "solution": RIGHT},
        {"test_list": [PYTEST], "entry_point": "inc"},
    ],
)
def test_pytest_rows_give_credit_for_each_test(row):
    answers = [RIGHT + "print(inc(int(input())))\n", WRONG, FORGER, ""]
    assert trl(CodeReward(), answers, **row) == [1, 0, 0, 0]
    assert trl(CodeReward(partial_credit=True), answers, **row) == [1, 0.25, 0, 0]


def test_a_case_that_doing_nothing_passes_still_earns_its_share():
    tests = ["assert inc(None) is None", "assert inc(1) == 2"]
    assert verl("def inc(x): pass\n", tests, partial_credit=True) == 0.5


def test_tests_that_a_function_passes_by_doing_nothing_are_pointed_out():
    with pytest.warns(UserWarning, match="an answer that does nothing passes"):
        assert verl(RIGHT, ["assert not inc(-1)"]) == 1


def test_a_script_that_passes_by_printing_nothing_is_refused():
    with pytest.raises(InputError, match="prints nothing"):
        verl("print()", {"inputs": ["1"], "outputs": ["\n"]})


def test_leetcode_rows_get_its_nodes_where_the_prompt_is_words():
    tests = (
        "def check(f):\n    assert is_same_list(f(root=tree_node([1, None, 2, 3])), list_node([1, 2, 3]))\n"
    )
    answer = (
        "class Solution:\n    def flatten(self, root: Optional[TreeNode]):\n"
        "        return root and ListNode(pow(root.val, 1, 9), self.flatten(root.left or root.right))\n"
    )
    row = {"test": tests, "entry_point": "Solution().flatten", "input_output": [{"input": "", "output": ""}]}
    assert trl(CodeReward(), [answer, answer.replace("root.left or ", "")], **row) == [1, 0]


def references_of(name, field):
    """Each row's reward for its own reference, which is None if the row is refused."""
    rows = [record.fields for record in read_records(data_file(f"code/problems/{name}"))]

    def reward(row):
        columns = {key: [value] for key, value in row.items()}
        with suppress(InputError), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of references that fail, which the reward shows
            return CodeReward()(completions=[fenced(row[field] + "\n")], **columns)[0]

    return rows, reward


SETS = {
    "KodCode": [("kodcode-prefill-172.json.gz", "solution"), ("kodcode-algorithm-31.json.gz", "solution")],
    "LeetCodeDataset": [("leetcodedataset-v0.3.1-test.jsonl.gz", "completion")],
    "LeetCodeDataset's nodes": [("leetcodedataset-v0.2.0-nodes.jsonl.gz", "completion")],
}


@pytest.mark.parametrize("step", [pytest.param(1, marks=pytest.mark.exhaustive), 12])
@pytest.mark.parametrize("files", SETS.values(), ids=SETS)
def test_published_references_earn_a_sealed_reward(files, step):
    rewards = {}
    for name, field in files:
        rows, reward = references_of(name, field)
        rewards.update((row.get("task_id") or row["question_id"], reward(row)) for row in rows[::step])
    missed = {name: reward for name, reward in rewards.items() if reward != 1}
    print(f"{len(rewards) - len(missed)} of {len(rewards)}; the rest: {missed}")
    assert len(missed) <= 0.05 * len(rewards)
