"""Small files that would cost much, and records of every format with their parts swapped about."""

import base64
import gzip
import io
import json
import pickle
import random
import zipfile
import zlib

import openpyxl
import pytest

from evalbase.errors import InputError
from evalbase.files import json_values, jsonl, text
from evalbase.files.jsonl import Record, read_records
from evalbase.files.tables import read_table, workbook
from problems.catalog import problems_from
from problems.formats import FORMATS, packed_cases
from problems.samples import read_samples

CASES = [{"input": "1", "output": "2"}]
PACKED = base64.b64encode(zlib.compress(pickle.dumps(json.dumps(CASES * 50)))).decode()
FUNCTION = {"prompt": "def f(x):\n", "canonical_solution": " pass", "entry_point": "f"}
RECORDS = [
    {
        "task_id": "BigCodeBench/0",
        "complete_prompt": "def f():\n",
        "code_prompt": "def f():\n",
        "instruct_prompt": "Write f.",
        "canonical_solution": " pass",
        "entry_point": "f",
        "test": "import unittest",
    },
    {"task_id": "Mbpp/124", **FUNCTION, "base_input": [[1, "2j"]], "plus_input": [[1, 2]], "atol": 0},
    {"task_id": "Go/0", **FUNCTION, "declaration": "", "test": "x", "buggy_solution": "}", "test_setup": ""},
    {"task_id": "Python/0", **FUNCTION, "declaration": "", "test": "check(f)"},
    {"task_id": "a", **FUNCTION, "query": "q", "completion": "x", "test": "def check(f): pass", "meta": {}},
    {"task_id": "T/0", **FUNCTION, "test": "def check(f): pass"},
    {"name": "a", "language": "py", "prompt": "def f():", "tests": "check(f)"},
    {
        "question_id": "a",
        "public_test_cases": CASES,
        "private_test_cases": PACKED,
        "metadata": {"func_name": "f"},
    },
    {"id": 1, "input_output": {"inputs": [[{"1": 2}]], "outputs": [[1]], "fn_name": "f"}, "solutions": ["x"]},
    {"id": 1, "test_list": [{"input": "[1]", "output": ["2"]}], "description": "", "starter_code": "def f"},
    {
        "name": "a",
        "public_tests": {"input": ["1"], "output": ["2"]},
        "solutions": {"language": [3], "solution": ["x"]},
        "tolerance": 0.1,
    },
    {"id": 1, "content": "", "test": [{"input": {"stdin": "1"}, "output": {"stdout": "2"}}]},
    {"task_id": 1, "text": "", "code": "def f(): 1", "test_list": ["assert f()"], "test_imports": []},
    {"task_id": "a", "skeleton": "", "test": "x", "test_classes": ["T"], "import_statement": ["import os"]},
    {
        "prompt": "",
        "code_context": "def test_execution(code): 1",
        "metadata": {"problem_id": 0, "library": "a"},
    },
    {"question_id": "a", "question": "", "test": "x", "test_info": [{"function_declaration": "def f():"}]},
    {"question_id": "a", "question": "", "test_code": "x", "solution": "x"},
    {"id": 0, "raw_problem": "def f():", "new_problem": "def g():", "test_code": "assert g()"},
    {"task_id": "a", "prompt": "", "test": "def test_f(): pass", "reference": "x"},
    {"id": "sample_0", "code": "def f(x):\n return x", "input": "1", "output": "1"},
]
SAMPLES = [
    {"task_id": "T/0", "completion": ["a", "b"]},
    {"0": {"prediction": "a", "gold": {"task_id": "T/0"}}},
    {"T/0": ["a"]},
    {"generations": ["def f(x):\n 1"], "prompt": None},
    {"task_id": {"0": "T/0"}, "solution": {"0": "a"}},
    {"columns": ["task_id", "completion"], "data": [["T/0", "a"]]},
]
ODD = [
    *(None, True, 0, -1, 1.5, float("nan"), float("inf"), 10**400, 10**5000, [], [[]], [None], {}, {"a": {}}),
    *("", " ", "\0", "\ud800", "é", "[", "[]", "{}", "null", "[" * 200, "9" * 5000, "0x" + "f" * 5000, "²"),
]


def mutated(rng, value, chance=0.0):
    if rng.random() < chance:
        return rng.choice([*ODD, [value], json_values.dumps(value)])
    if isinstance(value, dict):
        return {key: mutated(rng, item, 0.12) for key, item in value.items() if rng.random() < 0.97}
    return [mutated(rng, item, 0.12) for item in value] if isinstance(value, list) else value


def problem_set(fields):
    is_cruxeval = isinstance(fields, dict) and {"code", "input", "output", "id"} <= fields.keys()
    return problems_from("set", [Record("set", 1, fields)], "output" if is_cruxeval else None)


def record_of(name):
    return RECORDS[[layout.name for layout in FORMATS].index(name)]


def test_there_is_a_record_of_each_format():
    for layout, fields in zip(FORMATS, RECORDS, strict=True):
        assert list(problem_set(fields).problems.values()) == [layout.parse(Record("set", 1, fields))]


def test_a_mutated_problem_is_read_or_refused():
    rng, refused = random.Random(4), 0
    for _ in range(3000):
        try:
            problem_set(mutated(rng, rng.choice(RECORDS))).sha256()
        except InputError:
            refused += 1
    assert 500 < refused < 2500


def test_a_mutated_sample_is_read_or_refused(tmp_path):
    rng, refused, problems = random.Random(5), 0, problem_set(record_of("HumanEval"))
    for _ in range(600):
        (tmp_path / "s.json").write_bytes(jsonl.to_line(mutated(rng, rng.choice(SAMPLES))))
        try:
            assert all(isinstance(item.program, str) for item in read_samples(tmp_path / "s.json", problems))
        except InputError:
            refused += 1
    assert 100 < refused < 500


@pytest.mark.parametrize(
    ("module", "limit", "content", "cause"),
    [
        (text, "_FREELY_UNPACKED_BYTES", gzip.compress(b"{}" + b" " * 10**6), "200 times its size"),
        (text, "MAX_DOCUMENT_CHARS", b"{}" + b" " * 2000, "longer than the limit"),
        (jsonl, "MAX_BLANK_LINES", b"{}" + b"\n" * 2000, "1,000 blank lines"),
        (json_values, "MAX_VALUES", json.dumps({"a": [[]] * 600}).encode(), "1,000 values"),
    ],
    ids=["gzip", "line", "blank lines", "values"],
)
def test_a_limit_is_named(tmp_path, monkeypatch, module, limit, content, cause):
    (tmp_path / "file").write_bytes(content)
    assert len(list(read_records(tmp_path / "file"))) == 1
    monkeypatch.setattr(module, limit, 1000)
    with pytest.raises(InputError, match=cause):
        list(read_records(tmp_path / "file"))


def test_marks_within_text_are_not_values(monkeypatch):
    monkeypatch.setattr(json_values, "MAX_VALUES", 10)
    monkeypatch.setattr(json_values, "_CHUNK", 7)
    value = ['\\",[' * 50 + "\\", "{:" * 50]
    assert json_values.loads(json.dumps(value)) == value


def test_packed_cases_are_measured_before_they_are_unpacked(monkeypatch):
    monkeypatch.setattr(packed_cases, "_MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        problem_set(record_of("LiveCodeBench"))


def book_bytes():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in (["a", "b"], ["x" * 600, 1.5], ["x" * 600, 2]):
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


def test_a_workbooks_text_is_counted_in_each_cell(tmp_path, monkeypatch):
    (tmp_path / "b.xlsx").write_bytes(book_bytes())
    assert len(read_table(tmp_path / "b.xlsx").records) == 2
    monkeypatch.setattr(workbook, "MAX_CHARS", 1000)
    with pytest.raises(InputError, match="1,000 characters"):
        read_table(tmp_path / "b.xlsx")


def test_a_workbook_may_not_define_entities(tmp_path):
    with (
        zipfile.ZipFile(io.BytesIO(book_bytes())) as clean,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as book,
    ):
        for name in clean.namelist():
            book.writestr(name, b'<!DOCTYPE w [<!ENTITY a "b">]>' * ("sheet1" in name) + clean.read(name))
    with pytest.raises(InputError, match="XML entities"):
        read_table(tmp_path / "b.xlsx")
