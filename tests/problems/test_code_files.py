"""Samples and problems as pandas, PowerShell and spreadsheets save them."""

import csv
import gzip
import io
import json

import openpyxl
import pytest

from evalbase.errors import InputError
from problems.catalog import load_problems
from problems.samples import read_samples

PROBLEMS = [
    {"task_id": n, "prompt": "def f():\n", "entry_point": "f", "test": f"\n# 测试 {n}\n"} for n in (11, 12)
]
TEXTS = ["    return 1", "\treturn '\"a\", b; 你好'\n\n", "'''-'''", ""]
SAMPLES = [{"task_id": 11 + n % 2, "completion": text} for n, text in enumerate(TEXTS)]


def cells(rows):
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def delimited(table, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(table)
    return text.getvalue()


def workbook(rows):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in cells(rows):
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


def floats(rows):
    return [{**row, "task_id": float(row["task_id"])} for row in rows]


FORMS = {
    "capitals.json": lambda rows: [{key.upper(): value for key, value in row.items()} for row in rows],
    "floats.json": floats,
    "columns.json": lambda rows: {key: dict(enumerate(row[key] for row in rows)) for key in rows[0]},
    "lists.json": lambda rows: {key: [row[key] for row in rows] for key in rows[0]},
    "index.json": lambda rows: dict(enumerate(rows)),
    "split.json": lambda rows: {"columns": cells(rows)[0], "index": [], "data": cells(rows)[1:]},
    "table.json": lambda rows: {"schema": {}, "data": rows},
    "powershell.json": lambda rows: {"value": rows, "Count": len(rows)},
    "pandas.csv": lambda rows: delimited(cells([{"": n, **row} for n, row in enumerate(rows)])).encode(),
    "excel.csv": lambda rows: delimited(cells(rows), delimiter=";").encode("gb18030"),
    "unicode.txt": lambda rows: delimited(cells(rows), delimiter="\t").encode("utf-16"),
    "powershell.csv": lambda rows: b"#TYPE Row\r\n" + delimited(cells(rows), quoting=csv.QUOTE_ALL).encode(),
    "spaced.csv.gz": lambda rows: gzip.compress(
        delimited(cells(rows)).replace("task_id", "Task ID").encode()
    ),
    "book.xlsx": workbook,
}


def saved(path, content):
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content, indent=1).encode())
    return path


@pytest.fixture
def problems(tmp_path):
    return load_problems(saved(tmp_path / "clean.json", PROBLEMS))


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_code(tmp_path, problems, name):
    assert load_problems(saved(tmp_path / name, FORMS[name](PROBLEMS))).sha256() == problems.sha256()
    samples = read_samples(saved(tmp_path / name, FORMS[name](SAMPLES)), problems)
    assert [(item.problem.task_id, item.text) for item in samples] == [
        (str(row["task_id"]), row["completion"]) for row in SAMPLES
    ]


def test_a_fault_in_a_workbook_names_its_row(tmp_path, problems):
    with pytest.raises(InputError, match=r"s\.xlsx, row 2: task_id '7'"):
        list(read_samples(saved(tmp_path / "s.xlsx", workbook([{"id": 7, "solution": "x"}])), problems))


def test_an_id_printed_as_a_float_finds_its_problem(tmp_path, problems):
    (sample,) = read_samples(saved(tmp_path / "s.csv", b"task_id,completion\n12.0,x"), problems)
    assert sample.problem.task_id == "12"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"task_id, completion\n11, return 1", "line 1: has a space after each separator"),
        (b"task_id,completion\n11,\"['a', 'b']\"", "printed lists"),
        (b"task_id,completion\n11,System.Object[]", "printed lists"),
        (b"task_id,completion\n11,#NAME?", "line 2: .* took its text for a formula"),
        (b"task_id,completion\n11," + b"x" * 32_767, "was cut"),
        (b"task_id,completion\n11,return a, b", "put quotes"),
        (b"task_id,answer\n11,x", "no 'completion' field"),
        (b'{"task_id": [11, 12], "completion": ["a"]}', "columns differ in length"),
        (b'{"task_id": 11.5, "completion": "a"}', "text or a whole number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_may_have_been_damaged_is_refused(tmp_path, problems, content, cause):
    with pytest.raises(InputError, match=cause):
        list(read_samples(saved(tmp_path / "s.csv", content), problems))
