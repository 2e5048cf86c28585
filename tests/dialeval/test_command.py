import asyncio
import json
import random
import re
import shlex
import socket
import subprocess
import sys

import pytest
from typer.main import get_command

import dialeval
from dialeval._cases.files import SMOKE_SET, case_fields, read_cases
from dialeval._cli import app
from dialeval._generators.bundled import FILE_NAMES, bundled_set
from dialeval._generators.catalog import generate_cases
from dialeval._scorers.checks import CHECKS
from evalbase.files.tables import read_rows, write_table
from tests.dialeval.systems.instruction import right
from tests.dialeval.workbench import case


def test_a_new_workspace_gives_a_report_and_every_example_in_the_help_runs(bench, few_bundled):
    assert bench.command("init", ".").returncode == 0
    quick_start = "run_eval.py --config config.yaml --cases cases/smoke.jsonl --output reports/smoke.md"
    subprocess.run([sys.executable, *quick_start.split()], check=True)
    assert "没有明显最弱的维度" in (bench.folder / "reports/smoke.md").read_text("utf-8")
    assert (bench.folder / "reports/smoke.csv").exists()
    for language, name in FILE_NAMES.items():
        assert tuple(read_cases(bench.folder / "cases" / name, CHECKS)) == bundled_set(language)
    bench.jsonl("replies.jsonl", [{"case_id": "smoke-context-1", "reply": "3件"}])
    bench.jsonl("logs.jsonl", [{"question": "怎么退货？", "answer": "点申请售后。"}])
    marks = [{"question_id": n, "gpt4": {"overall": n % 5}, "human": {"overall": n % 5}} for n in range(12)]
    bench.jsonl("scores.jsonl", marks)
    for command in get_command(app).commands.values():
        examples = re.findall(r"^ +dialeval (.*)", command.help, re.MULTILINE)
        assert examples, command.name
        for example in examples:
            do_what_people_would(bench, example)
            done = bench.command(*shlex.split(example))
            assert done.returncode == 0, (example, done.stderr)


def do_what_people_would(bench, example):
    if example.startswith("calibrate sheet"):
        write_table(
            bench.folder / "sheet.xlsx", [row.fields | {"人工评分": 5} for row in read_rows("sheet.xlsx")]
        )
    if "--reviews" in example:
        rows = [{"case_id": one.case_id, "dimension": one.dimension} for one in read_cases(SMOKE_SET, CHECKS)]
        for name in ("first.xlsx", "second.xlsx"):
            write_table(bench.folder / name, rows)


def test_init_overwrites_nothing(bench):
    bench.write("config.yaml", "mine")
    assert "kept  config.yaml" in bench.command("init").stdout
    assert bench.config.read_text() == "mine"


def test_with_no_arguments_the_demo_is_tested_and_json_is_all_of_stdout(bench):
    done = bench.process("run", "--json", "--fail-under", "0.99", "--limit", 60)
    printed = json.loads(done.stdout)
    assert done.returncode == 1
    assert "gate failed" in done.stderr
    assert 0.1 < printed["overall"] < 0.9
    assert all(found["scored"] and found["score"] is not None for found in printed["dimensions"].values())
    rows = (bench.folder / printed["run_dir"] / "results.jsonl").read_bytes().splitlines()
    assert len(rows) == printed["scored"] + printed["unscored"]
    assert all({"case_id", "status", "score"} <= json.loads(row).keys() for row in rows)


def test_bad_input_exits_with_2_and_a_system_that_is_down_with_3(bench):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        bench.prepare([case()], {"type": "http", "url": f"http://127.0.0.1:{closed.getsockname()[1]}"})
        down, bad = bench.command("run", "--fail-under", "0.5"), bench.command("run", "--concurrency", "0")
    assert (down.returncode, bad.returncode) == (3, 2)
    assert "--resume" in down.stderr
    assert "Traceback" not in down.stderr + bad.stderr


def test_a_sandbox_that_cannot_start_is_reported_once_and_its_cases_wait_for_a_resume(bench, monkeypatch):
    planned = generate_cases(["instruction"], 1, 3, "zh")
    cases = [case(), *map(case_fields, planned)]
    bench.prepare(cases)
    plans = [{"case_id": one.case_id, "reply": right(one, 0, random.Random(0))} for one in planned]
    bench.jsonl("replies.jsonl", [{"case_id": "c", "reply": "8"}, *plans])
    with monkeypatch.context() as broken:
        broken.setenv("CODEEVAL_PYTHON", str(bench.folder / "no-python"))
        done = bench.command("score", "replies.jsonl", "--cases", "cases.jsonl", "--output", "r.md")
    assert (done.returncode, done.stderr.count("the sandbox cannot start")) == (3, 1)
    assert "no-python" in done.stderr
    assert "The sandbox could not start" in bench.report
    assert [(row["score"], row.get("cause")) for row in bench.rows()] == [
        (1, None),
        *[(None, "no_sandbox")] * 3,
    ]
    assert [row["score"] for row in bench.resume()] == [1] * 4


def test_check_lists_every_fault_and_gates_only_when_asked(bench):
    bench.jsonl("cases.jsonl", [case(level=5), case(dimension="x")])
    faulty = bench.command("check", "cases.jsonl")
    assert (faulty.returncode, faulty.stderr.count("error: cases.jsonl, line")) == (2, 2)
    bench.jsonl("cases.jsonl", [case()])
    assert bench.command("check", "cases.jsonl", "--complete").returncode == 1


def test_the_library_works_inside_a_running_event_loop(bench):
    async def notebook():
        return dialeval.run(selection=dialeval.Selection(limit=5))

    overall = asyncio.run(notebook()).overall
    assert overall.scored + overall.unscored == 5


def test_every_public_name_exists():
    assert all(getattr(dialeval, name) for name in dialeval.__all__)
    with pytest.raises(AttributeError):
        _ = dialeval.nothing
