"""The sets whose harnesses have their own field for an answer, and their own cleaning."""

import gzip
import hashlib

import pytest

from codeeval._extraction import extracted
from codeeval._generation.prompts import make_prompts
from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from problems.catalog import load_problems, problems_from
from problems.formats import classeval, ds1000
from problems.named_sets import NAMED_SETS, canonical_name
from problems.samples import read_samples
from tests.outside import data_file

CLASS = "class A:\n    def f(self):\n        return 1"
SOLUTION = "class Solution:\n    def f(self): return 1\n"
LEETCODE = {
    "task_id": "one",
    "prompt": "import math",
    "query": "Return one.",
    "completion": SOLUTION,
    "entry_point": "Solution().f",
    "test": "def check(f): assert f()",
}
CLASSEVAL = {
    "task_id": "A",
    "skeleton": "",
    "test": "",
    "test_classes": ["T"],
    "import_statement": ["import os"],
}
DS1000 = [
    {"prompt": "", "code_context": "def test_execution(code): 1", "metadata": {"problem_id": number}}
    for number in range(2)
]


def problem_set(*rows):
    return problems_from("set", [Record("set", 1, row) for row in rows])


def programs(rows, problems, mode="none"):
    return [(item.problem.task_id, item.program) for item in extracted(read_samples(rows, problems), mode)]


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (f"```\nprose\n```\n```python\n{CLASS}\n```\n```python\nB\n```", f"\n{CLASS}\n"),
        (f"```python\nB\n```### Response:```\n{CLASS}```", f"\n{CLASS}"),
        (f"[PYTHON]{CLASS}[/PYTHON]", CLASS),
        (f"```python\n{CLASS}", ""),
        (f"Here it is:\nimport re\n{CLASS}\n", f"import re\n{CLASS}"),
        ("Sure.\n  class A:\n      x = 1", "class A:\n    x = 1"),
        ("    def f(self):\n        return 1", ""),
        (CLASS.replace("    def", "    @staticmethod\n    def"), CLASS),
        ("class A:\n    def f(x): pass", "class A:\n    @staticmethod\n    def f(x): pass"),
    ],
)
def test_classeval_cleans_as_its_harness_does(answer, code):
    assert classeval.clean(answer) == code


def test_classeval_has_a_list_of_raw_answers():
    rows = [{**CLASSEVAL, "predict": [f"```python\n{CLASS}```", f"```python\n{CLASS}"]}]
    assert programs(rows, problem_set(CLASSEVAL)) == [("A", f"import os\n\n{CLASS}"), ("A", "import os\n")]
    assert programs(rows, problem_set(CLASSEVAL), "chat") == [("A", f"import os\n\n{CLASS}\n")] * 2


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ("<code>\n    return a\n</code>\nSo.", "\n    return a\n"),
        ("```python\na = 1\n```\n```python\nb = 2\n```", "\na = 1\n"),
        ("a = 1\nEND SOLUTION\nb = 2", "a = 1"),
        ("Use this:\n```python\na = 1\n```", "Use this:\n\na = 1\n"),
    ],
)
def test_ds1000_cleans_as_its_harness_does(answer, code):
    assert ds1000.clean(answer) == code


@pytest.mark.parametrize(
    "rows",
    [
        [{"code": "a</code>"}, {"code": ["b", "c"]}],
        [{"id": 1, "code": "b"}, {"id": 0, "code": "a"}],
        [{"metadata": {"problem_id": 1}, "code": "b"}, {"task_id": 0, "completion": "a"}],
    ],
)
def test_ds1000_answers_find_their_problems(rows):
    assert sorted(programs(rows, problem_set(*DS1000))) == [("0", "a"), ("1", "b")]


@pytest.mark.parametrize(
    "rows",
    [[{"code": "a"}], [{"code": "a"}] * 3, [{"code": "a"}, {"id": 0, "code": "a"}]],
    ids=["few", "many", "mixed"],
)
def test_order_is_trusted_only_for_the_whole_set(rows):
    with pytest.raises(InputError, match="one line for each of the 2 problems"):
        programs(rows, problem_set(*DS1000))


@pytest.mark.parametrize(
    ("row", "answer"),
    [
        ({"response": "a"}, "a"),
        ({**LEETCODE, "response": "a"}, "a"),
        ({"response": "a", "completion": "b"}, "b"),
        ({"response": "a", "completion": ""}, ""),
    ],
)
def test_a_leetcode_reference_is_never_scored_in_place_of_a_response(row, answer):
    assert programs([{"task_id": "one", **row}], problem_set(LEETCODE)) == [("one", f"import math\n{answer}")]


def test_what_a_chat_model_is_asked():
    def asked(row):
        return next(iter(make_prompts(problem_set(row), "chat", None).by_task.values()))

    heads = [{"function_declaration": "def f(x):"}, {"function_declaration": "def g():"}]
    kodcode = {"question_id": "a", "question": "def g() -> int: ...", "test": "", "test_info": heads}
    assert asked(LEETCODE) == "Return one."
    assert "whole module" in asked(CLASSEVAL)
    assert "only the missing code" in asked(DS1000[0])
    assert asked(kodcode).startswith("def g() -> int: ...\n\nThe tests use:\ndef f(x):\n\n")


@pytest.mark.parametrize(
    ("name", "file", "size"),
    [
        ("ClassEval", "classeval.json.gz", 100),
        ("DS-1000", "ds1000.jsonl.gz", 1000),
        ("LeetCodeDataset", "leetcodedataset-v0.3.1-test.jsonl.gz", 228),
    ],
)
def test_a_name_stands_for_the_published_file(name, file, size):
    path = data_file(f"code/problems/{file}")
    digest = hashlib.sha256(gzip.decompress(path.read_bytes())).hexdigest()
    assert NAMED_SETS[canonical_name(name)].download.sha256 == digest
    problems = load_problems(path)
    assert (problems.format_name, len(problems.problems)) == (name, size)


def test_ds1000_ids_are_found_in_metadata_that_a_table_holds_as_text():
    rows = [{"code": f"a = {number}", "metadata": f'{{"problem_id": {number}}}'} for number in (1, 0)]
    assert programs(rows, problem_set(*DS1000)) == [("1", "a = 1"), ("0", "a = 0")]


def test_a_group_is_found_in_any_letter_case():
    assert problem_set({**LEETCODE, "Difficulty": "Easy"}).problems["one"].groups == (("difficulty", "Easy"),)
