"""`codeeval audit`: what it finds, the files that it reads and writes, and an audit that is cut short."""

import gzip
import json
import random
import signal
import subprocess
import sys

import pytest

from codeeval import HarnessError, InputError, Sandbox
from codeeval._audit import json_rows, run
from codeeval._audit.json_rows import JsonRows
from codeeval._rewards.options import Options
from codeeval.rewards import CodeReward
from sandbox.errors import SettingError
from tests.codeeval.test_rewards import ASSERTS, RIGHT, STDIO, WRONG
from tests.outside import ROOT, unavailable
from tests.running import CODEEVAL, codeeval, eventually, read_rows, unique_name, waiting, waits, write_rows

SCRIPT = "print(int(input()) + 1)\n"
GOOD, BAD = {"id": "好", "tests": STDIO}, {"id": "bad", "tests": {"inputs": [], "outputs": []}}
ROWS = [
    ("clean", {"tests": STDIO, "solutions": json.dumps(["print 1", SCRIPT])}),
    ("clean", {"verification_info": repr(STDIO), "gold_standard_solution": f"So:\n```python\n{SCRIPT}```"}),
    ("clean", {"test_cases": ASSERTS, "inferences": [{"completion": WRONG, "pass_rate": 0.25}]}),
    ("clean", {"inputs": ["1", "1"], "outputs": ["2", "2.0\n"]}),
    ("clean", {"inputs": [[1], [1]], "outputs": [2, [2]], "fn_name": "inc"}),
    ("not_code", {"ability": "math", "reward_model": {"ground_truth": "42"}}),
    ("not_code", {"answer": "42", "tests": None}),
    ("unreadable", {"question": "Add one.", "input_output": None}),
    ("unreadable", {"tests": '{"inputs": ["1"'}),
    ("unreadable", {"tests": STDIO, "prompt": 7}),
    ("passed_by_nothing", {"test_list": ["import no_such_module", *ASSERTS]}),
    ("passed_by_nothing", {"inputs": ["1", "2", "1"], "outputs": ["2", "3", "4"]}),
    ("passed_by_nothing", {"inputs": ["1", "1"], "outputs": ["2", "3"], "fn_name": "inc"}),
    ("passed_by_nothing", {"official_tests": [{"input": "1", "output": "2"}], "generated_checker": "print(0)"}),
    ("passed_by_anything", {"official_tests": [{"input": "1", "output": "2"}], "generated_checker": "print(1)"}),
    ("passed_by_anything", {"test": "inc(1)\nassert True"}),
    ("passed_by_anything", {"test": "def verify():\n    assert inc(1) == 2\n"}),
    ("passed_by_anything", {"test_list": ["assert not inc(-1)"]}),
    ("unsealed", {"test_list": ["assert apply(lambda x: x + 1) == 2"]}),
    ("reference_fails", {"test_list": ASSERTS, "code": WRONG}),
    ("reference_fails", {"test_cases": ASSERTS, "inferences": [{"completion": WRONG, "pass_rate": 1.0}]}),
    ("reference_fails", {"tests": STDIO, "solutions": ["print(2)", "print('\x1b[2J', 1 / 0)"]}),
    ("too_slow", {"tests": STDIO, "solutions": ["print(2)", "while True: pass"]}),
]  # fmt: skip


@pytest.fixture
def audit(sandbox):
    def audit(path, output=None, resume=False, **options):
        return run.audit_file(path, output, sandbox, Options(**options), resume=resume)

    return audit


def statuses(done):
    return [entry.finding.status for entry in done.entries]


@pytest.mark.filterwarnings("error")
def test_each_fault_is_named_and_the_rows_that_are_kept_give_rewards(tmp_path):
    rows = [{"id": f"p{number}", **row} for number, (_, row) in enumerate(ROWS)]
    path = write_rows(tmp_path / "train.jsonl", rows)
    result = codeeval("audit", path, "--timeout", "0.3", "--json")
    summary, report = json.loads(result.stdout), read_rows(tmp_path / "train_audit.jsonl")
    assert result.returncode == 1
    assert [line["status"] for line in report] == [status for status, _ in ROWS]
    assert (summary["rows"], summary["kept"], summary["clean_without_solution"]) == (len(ROWS), 7, 3)
    assert summary["statuses"]["passed_by_anything"] == 4
    assert [(row["row"], row["line"], row["id"]) for row in summary["left_out"]] == [
        (number, number + 1, f"p{number}") for number in range(7, len(ROWS))
    ]
    assert all(row["cause"] for row in summary["left_out"])
    assert read_rows(tmp_path / "train_clean.jsonl") == rows[:7]
    rewards = [
        CodeReward()(completions=[answer], **{name: [value] for name, value in row.items()})[0]
        for answer, row in zip([SCRIPT, SCRIPT, RIGHT, SCRIPT, RIGHT, ""], rows, strict=False)
    ]
    assert rewards == [1, 1, 1, 1, 1, None]

    shown = codeeval("audit", path, "--timeout", "0.3", "--resume").stdout
    assert "row 11, line 12, p11: passed by nothing: tests 1 and 3 have the same input" in shown
    assert f"Kept 7 of {len(ROWS)} rows" in shown


def test_unsealed_rows_can_be_allowed(audit, tmp_path):
    path = write_rows(tmp_path / "set.jsonl", [{"test_list": ["assert apply(lambda x: x + 1) == 2"]}])
    assert statuses(audit(path)) == ["unsealed"]
    assert statuses(audit(path, resume=True, allow_unsealed=True)) == ["clean"]


def test_a_damaged_line_costs_only_itself_and_clean_lines_keep_their_bytes(audit, tmp_path):
    good = '{ "z": 1.50,"tests":%s, "a": "\\u597d好" }' % json.dumps(STDIO)  # noqa: UP031
    path = tmp_path / "set.jsonl"
    path.write_text(f'\ufeff{{"tests": [\r\n\r\n{good}\r\n7\r\n\ufeff{good}', encoding="utf-8", newline="")
    done = audit(path)
    assert [(entry.line, entry.finding.status) for entry in done.entries] == [
        (1, "unreadable"), (3, "clean"), (4, "unreadable"), (5, "clean"),
    ]  # fmt: skip
    assert done.clean_file.read_text(encoding="utf-8") == f"{good}\n{good}\n"


def test_an_array_stays_one_unless_lines_are_asked_for(audit, tmp_path):
    path = tmp_path / "set.json.gz"
    path.write_bytes(gzip.compress(json.dumps([GOOD, BAD, GOOD], indent=2).encode()))
    done = audit(path)
    assert done.clean_file.name == "set_clean.json.gz"
    assert json.loads(gzip.decompress(done.clean_file.read_bytes())) == [GOOD, GOOD]
    assert read_rows(audit(path, tmp_path / "out" / "lines.jsonl").clean_file) == [GOOD, GOOD]
    assert (tmp_path / "out" / "set_audit.jsonl").exists()


def test_an_array_is_read_alike_wherever_its_pieces_end(tmp_path, monkeypatch):
    chance, path = random.Random(15), tmp_path / "set.json"
    values = [None, True, -1.5e-9, 10**30, 'a"]},\\', "好\n\U0001f600" * 9, [], [[{"k": [1, "["]}]]]
    for _ in range(200):
        rows = [
            {str(key): chance.choice(values) for key in range(chance.randrange(4))} if chance.random() < 0.9 else 12345
            for _ in range(chance.randrange(6))
        ]  # fmt: skip
        text = json.dumps(rows, indent=chance.choice([None, 1]), ensure_ascii=chance.random() < 0.5)
        path.write_text(text, encoding="utf-8")
        monkeypatch.setattr(json_rows, "_CHUNK_CHARS", chance.randrange(1, 40))
        read = list(JsonRows(path).rows())
        assert [json.loads(row.content) for row in read] == rows
        assert all(row.content.split("\n")[0] in text.split("\n")[row.line - 1] for row in read)


def test_an_array_on_one_line_may_be_longer_than_any_row(tmp_path, monkeypatch):
    path = tmp_path / "set.json"
    for module in ("evalbase.files.text", "codeeval._audit.json_rows"):
        monkeypatch.setattr(f"{module}.MAX_DOCUMENT_CHARS", 1000)
    monkeypatch.setattr(json_rows, "_CHUNK_CHARS", 100)
    path.write_text(json.dumps([GOOD] * 100))
    assert JsonRows(path).count() == 100
    for text in (json.dumps([{"a": "x" * 9000}]), json.dumps({"a": "x" * 9000})):
        path.write_text(text)
        with pytest.raises(InputError, match="longer than the limit"):
            JsonRows(path).count()


def test_parquet_keeps_its_schema(audit, tmp_path, monkeypatch):
    try:
        import pyarrow.parquet
    except ImportError:
        unavailable("needs pyarrow")
    rows = [{**(GOOD if number % 3 else BAD), "raw": bytes([number])} for number in range(150)]
    table, path = pyarrow.Table.from_pylist(rows, metadata={"made": "here"}), tmp_path / "set.parquet"
    pyarrow.parquet.write_table(table, path, row_group_size=100)
    monkeypatch.setattr("codeeval._audit.parquet_rows._ROW_GROUP_BYTES", 2000)
    clean = pyarrow.parquet.read_table(audit(path).clean_file)
    assert clean.to_pylist() == [row for row in rows if row["id"] != "bad"]
    assert (clean.schema, clean.schema.metadata) == (table.schema, table.schema.metadata)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="cannot be read as Parquet"):
        audit(path)
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(SettingError, match=r"codeeval\[parquet\]"):
        audit(path)


def test_parquet_with_unusual_types(audit, tmp_path):
    try:
        import pyarrow.parquet
    except ImportError:
        unavailable("needs pyarrow")
    text, path = pyarrow.string(), tmp_path / "set.parquet"
    columns = {
        "Tests": pyarrow.array([json.dumps(STDIO), "[]"], pyarrow.string_view()),
        "metadata": pyarrow.array([[("func_name", "inc")]] * 2, pyarrow.map_(text, text)),
        "solutions": [repr([RIGHT])] * 2,
        "tolerance": [float("nan")] * 2,
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), path)
    done = audit(path)
    assert statuses(done) == ["clean", "unreadable"]
    assert pyarrow.parquet.read_table(done.clean_file)["Tests"].to_pylist() == [json.dumps(STDIO)]
    pyarrow.parquet.write_table(pyarrow.table({"at": pyarrow.array([2**60], pyarrow.timestamp("us"))}), path)
    with pytest.raises(InputError, match="holds a value that cannot be read"):
        audit(path)
    (tmp_path / "set.arrow").write_bytes(b"ARROW1")
    with pytest.raises(InputError, match="neither Parquet nor JSON"):
        audit(tmp_path / "set.arrow")


@pytest.mark.parametrize(
    ("text", "output", "cause"),
    [
        ("\n", None, "holds no rows"),
        ('[{"a": 1},\n{"a": oops, "b": "a long way from the end"}]', None, "line 2: is not valid JSON"),
        ('[{"a": 1},', None, "not closed"),
        ('[{"a": 1}]\n[{"a": 2}]', None, "line 2: has more text"),
        ('{"ground_truth": "42"}', None, "none of its rows holds tests"),
        (json.dumps(GOOD), "set.jsonl", "is the set itself"),
        (json.dumps(GOOD), "clean.parquet", "written as they came"),
    ],
)
def test_a_file_that_cannot_be_audited_is_refused_and_left_alone(audit, tmp_path, text, output, cause):
    path = tmp_path / "set.jsonl"
    path.write_text(text)
    with pytest.raises(InputError, match=cause):
        audit(path, output and tmp_path / output)
    assert path.read_text() == text
    assert not list(tmp_path.glob("*clean*"))


def test_a_failure_of_the_host_is_not_held_against_a_row(tmp_path):
    path = write_rows(tmp_path / "set.jsonl", [GOOD])
    with Sandbox(workers=1) as closed:
        pass
    with pytest.raises(HarnessError):
        run.audit_file(path, None, closed, Options(), resume=False)
    assert read_rows(tmp_path / "set_audit.jsonl") == []


def test_an_interrupted_audit_resumes_with_the_rows_that_are_new_or_changed(audit, tmp_path, monkeypatch):
    name, report = unique_name(), tmp_path / "set_audit.jsonl"
    path = write_rows(tmp_path / "set.jsonl", [GOOD, BAD, {**GOOD, "solutions": [waits(name)]}])
    command = [*CODEEVAL, "audit", str(path), "--timeout", "600"]
    with subprocess.Popen(
        command,
        cwd=ROOT,
        stderr=subprocess.PIPE,
        text=True,
        # A test run that was started in the background passes on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            waiting(name)
            eventually(lambda: report.read_bytes().count(b"\n") == 2)
        finally:
            process.send_signal(signal.SIGINT)
        assert "--resume" in process.stderr.read()
    assert process.returncode == 130
    assert not (tmp_path / "set_clean.jsonl").exists()

    with report.open("a") as stream:
        stream.write('{"row": 2, "sta')
    write_rows(path, [{**GOOD, "solutions": [SCRIPT]}, BAD, GOOD])
    vetted, finding_for = [], run.finding_for
    monkeypatch.setattr(
        run, "finding_for", lambda row, *rest: vetted.append(row.line) or finding_for(row, *rest)
    )
    assert statuses(audit(path, resume=True, timeout="600")) == ["clean", "unreadable", "clean"]
    assert vetted == [1]
    assert [line["row"] for line in read_rows(report)] == [0, 1, 2]
    audit(path, timeout="600")
    assert len(vetted) == 4
