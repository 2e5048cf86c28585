"""Samples and problems as other tools leave them: logs, named fields, Parquet, the hub, and reasoning."""

import datetime
import json
import sys

import pyarrow
import pyarrow.feather
import pyarrow.parquet
import pytest

from codeeval import Evaluator, InputError, evaluate
from evalbase.files import text as text_files
from problems.catalog import load_problems
from problems.named_sets import NAMED_SETS, licence_of
from problems.samples import read_samples
from tests.codeeval.conftest import INC
from tests.codeeval.in_process import codeeval
from tests.running import codeeval as command
from tests.running import write_rows

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

TASK = "HumanEval/23"
BODY = "    return len(string)\n"
RIGHT, WRONG = (f"def strlen(string):\n    return len(string{more})\n" for more in ("", ".split()"))
FENCED = f"```python\n{RIGHT}```"
REPLY = {"choices": [{"message": {"role": "assistant", "content": FENCED}, "finish_reason": "stop"}]}
PARTS = [{"type": "reasoning", "reasoning": WRONG}, {"type": "text", "text": "attachment://abc"}]
INSPECTED = {
    "id": TASK,
    "epoch": 1,
    "output": {"choices": [{"message": {"content": PARTS}}]},
    "attachments": {"abc": FENCED},
}


@pytest.fixture
def score(sandbox):
    return lambda samples, **options: evaluate(
        samples, k=1, sandbox=sandbox, **{"extract": "chat", **options}
    )


def passes(score):
    return score.samples, score.pass_at_k[1].value


@pytest.mark.parametrize(
    "row",
    [
        {"doc_id": 0, "doc": {"task_id": TASK}, "resps": [[BODY]], "filtered_resps": [BODY]},
        {"doc": {"task_id": TASK}, "resps": [["?"]], "filtered_resps": [[RIGHT]]},
        {"version": 2, "eval": {"task": "humaneval"}, "samples": [INSPECTED]},
        {"id": "chat-1", **REPLY, "raw_input": {"task_id": TASK}},
        {"index": 0, "model_output": REPLY, "metadata": {"task_id": TASK}},
        {"id": "batch_1", "custom_id": TASK, "response": {"status_code": 200, "body": REPLY}, "error": None},
        {"id": "vllm-1", "custom_id": f"{TASK}#3", "response": REPLY},
    ],
    ids=[
        "lm-eval",
        "lm-eval filtered",
        "inspect",
        "evalscope 0",
        "evalscope 1",
        "openai batch",
        "vllm batch",
    ],
)
def test_a_log_is_scored_as_it_comes(score, tmp_path, row):
    assert passes(score(write_rows(tmp_path / "log.json", [row]))) == (1, 1)


@pytest.mark.parametrize("method", ["ZIP_DEFLATED", "ZIP_ZSTANDARD"])
def test_inspects_archive(score, tmp_path, method):
    with zipfile.ZipFile(tmp_path / "log.eval", "w", getattr(zipfile, method)) as archive:
        archive.writestr("header.json", "{}")
        for epoch in (1, 2):
            archive.writestr(f"samples/{TASK}_epoch_{epoch}.json", json.dumps({**INSPECTED, "epoch": epoch}))
    assert passes(score(tmp_path / "log.eval")) == (2, 1)
    (tmp_path / "log.eval").write_bytes((tmp_path / "log.eval").read_bytes()[:-30])
    with pytest.raises(InputError, match="cannot be read as Inspect's log"):
        score(tmp_path / "log.eval")


@pytest.mark.parametrize(
    "row",
    [
        {"custom_id": TASK, "response": None, "error": {"message": "overloaded"}},
        {"custom_id": TASK, "response": {"status_code": 500, "body": {"error": {"message": "overloaded"}}}},
        {**INSPECTED, "error": {"message": "overloaded"}},
    ],
)
def test_a_request_that_failed_is_not_the_models_failure(score, row):
    with pytest.raises(InputError, match=r"line 1: the request for HumanEval/23 failed \(overloaded\)"):
        score([row])


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"message": {"content": None}, "finish_reason": "content_filter"}, "content filter"),
        ({"message": {"content": ""}, "stop_reason": "content_filter"}, "content filter"),
        ({"message": {"content": "def"}, "finish_reason": "abort"}, "gave up"),
        ({"delta": {"content": FENCED}}, "no content"),
    ],
)
def test_nor_is_an_answer_that_the_server_withheld(score, choice, cause):
    with pytest.raises(InputError, match=f"the request for HumanEval/23 failed .*{cause}"):
        score([{"custom_id": TASK, "response": {"choices": [choice]}}])


def test_one_response_under_two_filters_is_not_two_samples(score):
    row = {"doc": {"task_id": TASK}, "resps": [[BODY]]}
    with pytest.raises(InputError, match="line 2: mixes the filters a and b"):
        score([{**row, "filter": name} for name in "ab"])


def test_a_refusal_names_the_flag_that_then_reads_the_file(tmp_path):
    file = write_rows(
        tmp_path / "s.jsonl", [{"meta": {"Key": [TASK]}, "Codes": [RIGHT, WRONG], "completion": ""}]
    )
    assert "--field task_id=NAME" in codeeval("evaluate", file).stderr
    flags = ("--field", "task_id=meta.Key.0", "--field", "solution=codes", "--json")
    assert json.loads(codeeval("evaluate", file, *flags).stdout)["pass@1"] == 0.5
    assert "did you mean 'completion'" in codeeval("evaluate", file, "--field", "complection=a").stderr
    assert "--field completion=NAME" in codeeval("evaluate", write_rows(file, [{"task_id": TASK}])).stderr


@pytest.mark.parametrize(
    "text",
    [
        f"<|channel|>analysis<|message|>Try:\n{WRONG}No.<|end|><|start|>assistant<|channel|>final<|message|>{FENCED}<|return|>",
        f"analysisWe could try\n```python\n{WRONG}```assistantfinal{RIGHT}",
        f"[THINK]Perhaps\n```python\n{WRONG}```\nNo.[/THINK]{RIGHT}",
        f"<details><summary>Thinking...</summary>\n```python\n{WRONG}```\n</details>\n\n{RIGHT}",
        f"{RIGHT.rstrip()}<｜end▁of▁sentence｜>",
        f" '{RIGHT.rstrip()}' \n[DONE] \n",
        f"{FENCED}\nIf you want to count words instead, you can change it:\n```python\n{WRONG}```",
        f"```python\n{WRONG}```\nThat counts words. This is right:\n{FENCED}",
    ],
)
def test_the_answer_is_found(score, text):
    assert passes(score([{"task_id": TASK, "completion": text}])) == (1, 1)


def test_answers_that_were_cut_off_fail_and_are_counted(score):
    texts = [
        f"[THINK]Perhaps\n{FENCED}\nLet me",
        "<think>\nFirst",
        f"<|channel|>analysis<|message|>{FENCED}",
        WRONG,
    ]
    rows = [{"task_id": TASK, "completion": text} for text in texts]
    result = score([*rows, {"task_id": TASK, "completion": "def strlen(", "finish_reason": "length"}])
    assert (passes(result), result.cut_off) == ((5, 0), 4)
    assert "max_tokens" in " ".join(result.warnings)


@pytest.mark.parametrize(
    ("row", "used", "better"),
    [
        ({"solution": BODY}, "none", "chat"),
        ({"completion": f"{BODY}\nprint(strlen("}, "none", "stop"),
        ({"completion": f"Here is the code for it:\n{FENCED}"}, "stop", "chat"),
    ],
)
def test_the_summary_names_an_extraction_that_does_better(score, row, used, better):
    rows = [{"task_id": TASK, **row}]
    first, second = score(rows, extract=used), score(rows, extract=better)
    assert (passes(first), passes(second), second.warnings) == ((1, 0), (1, 1), ())
    assert f"try --extract {better}" in " ".join(first.warnings)


@pytest.mark.parametrize("rows", [[{"name": "inc", **INC, "task_id": None}], [{"details": [INC]}]])
def test_problems_under_a_name_or_a_key(sandbox, tmp_path, rows):
    assert passes(Evaluator(write_rows(tmp_path / "p.json", rows), sandbox=sandbox).verify()) == (1, 1)


def write_stream(table, path):
    with pyarrow.ipc.new_stream(path, table.schema) as writer:
        writer.write_table(table)


@pytest.mark.parametrize(
    ("ending", "write"),
    [
        (".parquet", pyarrow.parquet.write_table),
        (".arrow", write_stream),
        (".feather", pyarrow.feather.write_feather),
    ],
)
def test_parquet_and_arrow(score, tmp_path, ending, write):
    problems, samples = tmp_path / "set" / f"test-00000-of-00001{ending}", tmp_path / f"samples{ending}"
    problems.parent.mkdir()
    write(pyarrow.Table.from_pylist([{**INC, "contest_date": datetime.datetime(2025, 1, 2)}]), problems)
    rows = [
        {"task_id": "inc", "completion": ["    return x + 1", "    return x"], "made": datetime.date.today()}
        | {"took": datetime.timedelta(seconds=2)}
    ]
    write(pyarrow.Table.from_pylist(rows), samples)
    problems.with_name(f"._{problems.name}").write_bytes(b"\0\5\26\7")
    for source in (problems, problems.parent):
        result = score(samples, problems=source, since="2025-01-01", output=tmp_path / "out.jsonl")
        assert passes(result) == (2, 0.5)
    samples.write_bytes(samples.read_bytes()[:40])
    with pytest.raises(InputError, match="cannot be read as"):
        score(samples, problems=problems)


@pytest.mark.parametrize(
    "column",
    [pyarrow.array([b"\xff"]).view(pyarrow.string()), pyarrow.array([10**18], pyarrow.timestamp("ms"))],
)
def test_a_value_that_python_cannot_hold_is_refused(tmp_path, column):
    pyarrow.parquet.write_table(pyarrow.table({"task_id": [TASK], "odd": column}), tmp_path / "s.parquet")
    with pytest.raises(InputError, match="a text or a time that cannot be read"):
        load_problems(tmp_path / "s.parquet")


@pytest.mark.parametrize("name", ["long.parquet", "repeated.parquet", "long.feather", "long.eval"])
def test_a_file_that_unpacks_hugely_is_refused(tmp_path, monkeypatch, name):
    count, path = 100 if name.startswith("repeated") else 1, tmp_path / name
    answer = " " * (2 * 10**6 // count)
    table = pyarrow.table({"task_id": [TASK] * count, "completion": [answer] * count})
    if path.suffix == ".eval":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_ZSTANDARD) as archive:
            archive.writestr("samples/a.json", json.dumps({**INSPECTED, "attachments": {"abc": answer}}))
    else:
        write = pyarrow.parquet.write_table if path.suffix == ".parquet" else pyarrow.feather.write_feather
        write(table, path, compression="zstd")
    problems = load_problems("humaneval")
    assert [sample.text for sample in read_samples(path, problems)] == [answer] * count
    monkeypatch.setattr(text_files, "_FREELY_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="200 times its size"):
        list(read_samples(path, problems))


def test_an_address_on_the_hub_is_read_from_its_librarys_cache(tmp_path):
    repository, commit = tmp_path / "datasets--team--set", "a" * 40
    (repository / "refs").mkdir(parents=True)
    (repository / "refs" / "v1").write_text(commit)
    (folder := repository / "snapshots" / commit / "data").mkdir(parents=True)
    for number in range(2):
        table = pyarrow.Table.from_pylist([{**INC, "task_id": f"inc{number}"}])
        pyarrow.parquet.write_table(table, folder / f"test-{number}.parquet")

    def verify(address):
        offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
        return command("verify", "--problems", address, "--json", env=offline)

    assert json.loads(verify("hf://datasets/team/set@v1/data/test-*.parquet").stdout)["problems_scored"] == 2
    assert "cannot be downloaded" in verify("hf://datasets/team/other/a.jsonl").stderr
    with pytest.raises(InputError, match="must have the form"):
        load_problems("hf://datasets/team/set/../../a")


def test_every_named_set_shows_its_licence():
    assert all(map(licence_of, NAMED_SETS))
    assert "not for training" in next(
        line for line in codeeval("problems").stdout.splitlines() if "multipl-e" in line
    )
