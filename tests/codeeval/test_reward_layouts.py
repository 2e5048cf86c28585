"""Rows as the public training sets publish them, and what becomes of one that is broken."""

import base64
import json
import random
import zlib
from contextlib import suppress

import numpy
import pytest

from codeeval import HarnessError, InputError
from codeeval._rewards.layouts import problem_in
from codeeval._rewards.rows import COLUMNS, NotCode, fields_of
from codeeval._rewards.solutions import solutions_in
from codeeval.rewards import CodeReward
from evalbase.files.jsonl import read_records
from tests.codeeval.test_rewards import ASSERTS, RIGHT, STDIO, WRONG, trl, verl
from tests.outside import data_file

pytestmark = pytest.mark.filterwarnings("error")

SCRIPT = "print(int(input()) + 1)\n"
METHOD = "class Solution:\n    def inc(self, x):\n        return x + 1\n"
CASES = [{"input": "1\n", "output": "2\n"}, {"input": "5\n", "output": "6\n"}]
FUNCTIONAL = [{"input": "1", "output": "2", "testtype": "functional"}]
CALLED = [{"type": "function_call", "fn_name": "inc", "input": [1], "output": [2]}]
PACKED = base64.b64encode(zlib.compress(b'{"inputs": ["1"], "outputs": ["2"]}')).decode()
SUM_CHECKER = """\
import sys
def main(given, expected, printed):
    lines = open(printed).readlines()
    if len(lines) != 1:
        print(0)
        sys.exit(0)
    a, b = map(int, lines[0].split())
    print(100 if a + b == int(open(given).read()) else 0)
if __name__ == "__main__":
    main(*sys.argv[1:])
"""
LAYOUTS = {
    "DeepCoder's calls": (METHOD, {"tests": json.dumps(FUNCTIONAL), "metadata": {"func_name": "inc"}}),
    "DeepCoder's calls for verl": (
        METHOD,
        {"ground_truth": json.dumps([{**FUNCTIONAL[0], "metadata": {"func_name": "inc"}}])},
    ),
    "DeepCoder's LeetCode": (
        "class Solution:\n    def inc(self, x: List[int]):\n        return bisect.bisect(deepcopy(x), 9)\n",
        {"tests": {"functional": "def check(f):\n    assert f(x = [1, 2]) == 2\n\ncheck(Solution().inc)"}},
    ),
    "LeetCodeDataset without its prompt": (
        "class Solution:\n    def inc(self, x):\n        return SortedList([9, x + 1])[0]\n",
        {"test": "def check(f):\n    assert f(x = 1) == 2\n", "entry_point": "Solution().inc"},
    ),
    "PrimeIntellect's scripts": (
        SCRIPT,
        {"verification_info": repr({"test_cases": [{**case, "fn_name": None} for case in CASES]})},
    ),
    "PrimeIntellect's calls": (RIGHT, {"verification_info": repr({"test_cases": CALLED})}),
    "codeforces": (SCRIPT, {"official_tests": CASES, "generated_checker": None, "generated_tests": 3}),
    "NeMo Gym's scripts": (SCRIPT, {"verifier_metadata": {"unit_tests": {**STDIO, "fn_name": None}}}),
    "NeMo Gym's packed calls": (
        RIGHT,
        {"verifier_metadata": {"unit_tests": {"packed": PACKED, "fn_name": "inc"}}},
    ),
    "Eurus": (SCRIPT, {"ability": "code", "reward_model": {"ground_truth": json.dumps(STDIO)}}),
    "AceCode": (RIGHT, {"test_cases": ASSERTS, "inferences": [{"completion": WRONG, "pass_rate": 0.25}]}),
    "TACO": (SCRIPT, {"input_output": json.dumps(STDIO), "solutions": "[]", "time_limit": "1 second"}),
}


@pytest.mark.parametrize(("right", "row"), LAYOUTS.values(), ids=LAYOUTS)
def test_only_the_right_program_is_rewarded(right, row):
    of_the_other_kind = RIGHT if right == SCRIPT else SCRIPT
    wrong = right.replace("+ 1", "+ 2").replace(", 9)", ", 0)")
    assert trl(CodeReward(), [right, wrong, of_the_other_kind], **row) == [1, 0, 0]


class NAType:
    """As pandas has it."""

    def __repr__(self):
        return "<NA>"


@pytest.mark.parametrize("filler", [float("nan"), numpy.float32("nan"), NAType(), "", "null", []], ids=repr)
def test_what_fills_the_columns_of_other_sets_changes_nothing(filler):
    filled = dict.fromkeys(COLUMNS - {"prompt", "outputs", "inputs"}, filler)
    for _, row in LAYOUTS.values():
        joined = {**filled, "inputs": filler, "outputs": filler, **row}
        assert problem_in(fields_of(joined)) == problem_in(fields_of(row))
    with pytest.raises(InputError, match="not valid JSON") as raised:
        problem_in(fields_of({**filled, "tests": '{"inputs": ['}))
    assert not isinstance(raised.value, NotCode)


@pytest.mark.parametrize(
    "row",
    [
        {"tests": CASES, "metadata": repr({"func_name": "inc"})},
        {"tests": CASES, "metadata": [("func_name", "inc")]},
        {"tests": CASES, "Fn_Name": "inc"},
        {"tests": {**STDIO, "Fn_Name": "inc"}},
        {"tests": CASES, "fn_name": float("nan"), "extra_info": {"fn_name": "inc"}},
        {"inputs": "[[1], [5]]", "outputs": "[2, 6]", "fn_name": "inc"},
        {"tests": json.dumps(json.dumps(CALLED))},
        {"test_list": ["assert inc(floor(1.5)) == 2"], "test_imports": '["from math import floor"]'},
    ],
)
def test_a_call_is_not_taken_for_a_script_however_its_row_was_stored(row):
    assert trl(CodeReward(), [RIGHT, SCRIPT], **row) == [1, 0]


@pytest.mark.parametrize("stored", [dict, json.dumps, repr])
@pytest.mark.parametrize("extra", [{"fn_name": "inc"}, {"metadata": {"func_name": "inc"}}])
def test_verls_extra_info_may_name_the_function(extra, stored):
    assert [verl(answer, CASES, extra=stored(extra)) for answer in (RIGHT, SCRIPT)] == [1, 0]


def test_a_function_name_that_cannot_be_read_is_a_bad_row():
    damaged = '{"func_name": "inc", '
    with pytest.raises(InputError, match="holds 'func_name' is not valid JSON"):
        verl(RIGHT, CASES, extra=damaged)
    with pytest.warns(UserWarning, match="skipped row 0"):
        assert trl(CodeReward(skip_broken=True), [RIGHT], tests=CASES, metadata=damaged) == [None]


def test_columns_as_pandas_hands_them_over():
    class Shuffled(list):
        def __getitem__(self, label):
            return super().__getitem__(-1 - label)

    parts = numpy.array([{"type": "text", "text": text} for text in ("", SCRIPT)])
    answers = [numpy.array([{"role": "assistant", "content": parts}]), SCRIPT]
    assert CodeReward()(completions=answers, tests=Shuffled([STDIO, float("nan")])) == [1, None]


@pytest.mark.parametrize(
    "row", [STDIO, {"public_tests": {"input": ["3"], "output": ["4"]}}, {"tests": CASES}]
)
def test_a_script_gets_the_imports_and_the_stack_of_verls_grader(row):
    named = "print(bisect_left(range(9), int(stdin.readline())) + reduce(mul, [1]))\n"
    deep = "def down(n):\n    return n and 1 + down(n - 1)\nprint(int(input()) + down(5000) - 4999)\n"
    assert trl(CodeReward(), [named, deep], **row) == [1, 1]


def test_sets_that_use_livecodebenchs_grader_are_compared_by_lines():
    answers, case = ["print(1)\nprint(2)\n", "print(1, 2)\n"], {"input": "", "output": "1\n2"}
    columns = {"inputs": [""], "outputs": ["1\n2"]}
    assert trl(CodeReward(), answers, tests=[case]) == [1, 1]
    assert trl(CodeReward(), answers, tests=[{**case, "testtype": "stdin"}]) == [1, 0]
    assert trl(CodeReward(), answers, verifier_metadata={"unit_tests": columns}) == [1, 0]


def test_codeforces_folds_only_yes_and_no_and_hides_carriage_returns():
    tests = [{"input": "ab\r\n", "output": "YES\r\nab 2 0.5\r\n"}]
    answers = [
        f"s = input()\nprint('Yes', {rest})\n" for rest in ("s, len(s), .5", "'AB 2 .5'", "s, 2, .500001")
    ]
    assert trl(CodeReward(), answers, official_tests=tests) == [1, 0, 0]


def test_codeforces_checker_decides():
    row = {"official_tests": [{"input": "3\r\n", "output": "1 2\r\n"}], "generated_checker": SUM_CHECKER}
    answers = [f"print({text!r})\n" for text in ("1 2", "\n3 0\n", "2 2", "x y", "1 2\n1 2", "")]
    assert trl(CodeReward(), answers, **row) == [1, 1, 0, 0, 0, 0]
    for checker in ("print(0)", "import no_such_module", "print(1); raise SystemExit(3)"):
        with pytest.raises(HarnessError, match="the checker does not accept"):
            trl(CodeReward(), answers, **{**row, "generated_checker": checker})


def test_codeforces_rows_bring_their_time_limit():
    slow = "import time\nwhile time.process_time() < 0.6: pass\nprint(2)\n"
    row = {"official_tests": CASES[:1], "time_limit": 0.25}
    assert trl(CodeReward(), [slow], **row) == [0]
    assert trl(CodeReward(timeout=5), [slow], **row) == [1]


@pytest.mark.parametrize(
    "row",
    [
        {"reward_model": {"style": "rule", "ground_truth": "42"}},
        {"ground_truth": 42},
        {"ground_truth": ["a", "b"]},
        {"ground_truth": "to raise the check"},
        {"ability": "math", "ground_truth": '{"x": 1}'},
        {"task_type": "verifiable_math", "verification_info": repr({"ground_truth": "\\frac{1}{2}"})},
    ],
)
def test_a_row_that_is_not_about_code_gives_none(row):
    assert trl(CodeReward(), [RIGHT, WRONG], **row) == [None, None]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"ability": "code", "ground_truth": "42"}, "needs an assert, nor JSON"),
        ({"ground_truth": '{"inputs": ["1"'}, "not valid JSON"),
        ({"ground_truth": {"input": ["1"], "output": ["2"]}}, "has no tests"),
        ({"ground_truth": "[]"}, "has no tests"),
        ({"tests": FUNCTIONAL}, "names the function"),
        ({"official_tests": CASES, "interaction_format": "Ask."}, "interactive"),
        ({"official_tests": CASES, "input_mode": "file"}, "only 'stdio'"),
        ({"test": "assert f() == 1", "language": "cpp"}, "only stdin cases"),
        ({"verifier_metadata": {"unit_tests": {"packed": PACKED[:20]}}}, "cut short"),
    ],
)
def test_a_broken_row_about_code_is_refused_or_skipped(row, cause):
    with pytest.raises(InputError, match=cause):
        trl(CodeReward(), [RIGHT], **row)
    with pytest.warns(UserWarning, match=f"skipped row 0 of the batch: .*{cause}"):
        assert trl(CodeReward(skip_broken=True), [RIGHT], **row) == [None]


def test_skipped_rows_are_counted_and_the_rest_are_judged():
    broken = [["import no_such_module", *ASSERTS], ["assert True"], ["assert inc(lambda: 1) == 2"]]
    tests = [ASSERTS, ASSERTS, *broken, broken[0], None, None]
    answers, logged = [RIGHT, WRONG] * 4, []
    reward, counts = CodeReward(skip_broken=True), []
    for _ in range(2):
        with pytest.warns(UserWarning, match="skipped") as caught:
            rewards = reward(
                completions=answers, test_list=tests, log_metric=lambda *pair: logged.append(pair)
            )
        assert rewards == [1, 0, *[None] * 6]
        texts = [str(warning.message) for warning in caught]
        assert [text[:13] for text in texts] == ["skipped row 2", "skipped row 3", "skipped row 4"]
        counts.append(int(texts[0].rpartition("(")[2].split()[0]))
    assert counts[1] - counts[0] == 4
    assert logged == [("code_reward/skipped", 0.5)] * 2


def test_under_verl_a_skipped_row_is_a_zero_that_is_warned_of_every_time():
    for truth in ('{"inputs": ', '{"inputs": ', "HumanEval/999"):
        with pytest.warns(UserWarning, match="skipped .* of humaneval"):
            assert verl(RIGHT, truth, "humaneval", skip_broken=True) == 0
    with pytest.warns(UserWarning, match="skipped a row of numina: its ground_truth holds no tests"):
        assert verl(RIGHT, "42", "numina", skip_broken=True) == 0


def test_a_wrong_option_or_a_broken_host_is_never_skipped(monkeypatch, tmp_path):
    with pytest.raises(InputError, match="timeout"):
        verl(RIGHT, ASSERTS, skip_broken=True, timeout="soon")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    with pytest.raises(HarnessError, match="work folder"):
        verl(RIGHT, ASSERTS, skip_broken=True, workers=9)


def test_any_row_is_read_or_refused_with_a_cause():
    chance = random.Random(15)
    names = sorted({*COLUMNS, "input", "output", "type", "testtype", "packed"})
    leaves = [
        None,
        "",
        "1",
        "inc",
        "[",
        "{'a': {1}}",
        1,
        0.5,
        True,
        [],
        {},
        *ASSERTS[:1],
        PACKED,
        CASES,
        CALLED,
    ]

    def value(depth):
        if depth == 0 or chance.random() < 0.5:
            return chance.choice(leaves)
        if chance.random() < 0.5:
            return [value(depth - 1) for _ in range(chance.randrange(3))]
        held = {name: value(depth - 1) for name in chance.sample(names, 3)}
        return chance.choice([dict, json.dumps, repr])(held)

    read = 0
    for _ in range(3000):
        row = {
            **chance.choice(list(LAYOUTS.values()))[1],
            **{name: value(2) for name in chance.sample(names, 2)},
        }
        list(solutions_in(row))
        with suppress(InputError):
            read += bool(problem_in(fields_of(row)))
    assert 1000 < read < 3000


def rows_of(name):
    return [record.fields for record in read_records(data_file(f"code/{name}"))]


def reward_of(row, answer):
    return CodeReward()(completions=[answer], **{name: [value] for name, value in row.items()})[0]


def test_nemo_gyms_recorded_rewards_are_ours():
    rows = {
        row["responses_create_params"]["input"][0]["content"]: row
        for row in rows_of("problems/nemogym-code-5.jsonl")
    }
    for rollout in rows_of("samples/nemogym-code-5-gpt41.jsonl"):
        row = rows[rollout["responses_create_params"]["input"][0]["content"]]
        assert reward_of(row, rollout["extracted_model_output"]) == rollout["reward"]


@pytest.mark.parametrize("step", [pytest.param(1, marks=pytest.mark.exhaustive), 40])
def test_deepcoders_leetcode_solutions_earn_their_reward(step):
    rows = rows_of("problems/deepcoder-leetcode.json.gz")[::step]
    missed = [row["solutions"] for row in rows if reward_of(row, f"```python\n{row['solutions']}\n```") != 1]
    assert not missed
