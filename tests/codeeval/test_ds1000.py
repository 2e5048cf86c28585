"""DS-1000: tests that are handed the answer as text, and scores by library."""

import json
import re

import pytest

from codeeval import evaluate
from evalbase.files.jsonl import read_records
from evalbase.files.text import read_text
from problems.formats import ds1000
from sandbox.limits import Limits
from tests.outside import data_file, unavailable
from tests.running import codeeval, read_rows, write_rows

CONTEXT = """
def test_execution(solution):
    found = {"a": 1}
    exec("def f():\\n[insert]\\nresult = f()".replace("[insert]", solution), found)
    assert found["result"] == 2

def test_string(solution):
    assert "while" not in solution
"""
RIGHT = "    return a + 1"


def task(number, library, context=CONTEXT):
    metadata = {"problem_id": number, "library": library}
    return {"prompt": "Add one.", "reference_code": RIGHT, "code_context": context, "metadata": metadata}


@pytest.fixture
def no_built_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


@pytest.mark.usefixtures("no_built_environment")
def test_statuses(tmp_path, sandbox):
    wanted = {
        f"<code>\n{RIGHT}\n</code>": "passed",
        "    return a": "wrong_answer",
        f"    while a: {RIGHT}": "wrong_answer",
        "    return b": "runtime_error",
        "return a + 1": "syntax_error",
        "    raise SystemExit(0)": "early_exit",
    }
    problems, rows = write_rows(tmp_path / "p.jsonl", [task(0, "A")]), []
    samples = [{"id": 0, "code": code} for code in wanted]
    evaluate(samples, problems=problems, k=1, sandbox=sandbox, on_row=rows.append)
    assert {row["code"]: row["status"] for row in rows} == wanted
    assert rows[0]["extracted_program"] == f"\n{RIGHT}\n"
    assert not any(row["sealed"] for row in rows)


@pytest.mark.usefixtures("no_built_environment")
def test_a_library_that_is_missing_has_no_score(tmp_path):
    tasks = [task(0, "A"), task(1, "A"), task(2, "B", f"import not_installed_here\n{CONTEXT}")]
    samples = write_rows(tmp_path / "s.jsonl", [{"code": [code]} for code in (RIGHT, "    return 0", RIGHT)])
    command = ("evaluate", samples, "--problems", write_rows(tmp_path / "p.jsonl", tasks), "--k", "1")
    assert json.loads(codeeval(*command, "--json").stdout)["groups"] == {
        "library": {"A": {"pass@1": 0.5, "problems": 2, "runnable": 2}, "B": {"problems": 1, "runnable": 0}}
    }
    shown = codeeval(*command).stdout
    assert re.search(r"By library +pass@1 +problems +runnable\n +A +0.5000 +2 +2\n +B +- +1 +0\n", shown)
    assert "codeeval setup ds1000" in shown


@pytest.mark.usefixtures("no_built_environment")
def test_a_slice_gets_the_verdicts_of_one_plain_program(sandbox):
    """That program is what the set's harness runs. These tasks need only numpy."""
    path = data_file("code/problems/ds1000.jsonl.gz")
    contexts = [record.text("code_context") for record in read_records(path)]
    answers = [record.fields for record in read_records(data_file("code/samples/ds1000-gpt4-0613.jsonl.gz"))]
    heavy = re.compile("pandas|scipy|sklearn|matplotlib|torch|tensorflow")
    chosen = [row for row in answers if not heavy.search(contexts[row["id"]] + row["code"][0])][:12]
    rows = []
    evaluate(chosen, problems=path, k=1, sandbox=sandbox, on_row=rows.append)
    for row in rows:
        context = contexts[row["id"]]
        calls = "test_execution(code)\n" + "test_string(code)\n" * ("test_string(" in context)
        program = f"{context}\ncode = {ds1000.clean(row['code'][0])!r}\n{calls}"
        assert row["passed"] == sandbox.run_script(program, limits=Limits(cpu_seconds=20)).passed, row["id"]
    assert {row["passed"] for row in rows} == {True, False}


@pytest.mark.exhaustive
def test_gpt4_gets_its_published_score_for_each_library(tmp_path):
    if ds1000.ENVIRONMENT.built_python() is None:
        unavailable(f"needs `{ds1000.ENVIRONMENT.command}`")
    samples, output = data_file("code/samples/ds1000-gpt4-0613.jsonl.gz"), tmp_path / "results.jsonl"
    score = evaluate(samples, problems=data_file("code/problems/ds1000.jsonl.gz"), k=1, output=output)
    table = read_text(data_file("code/samples/ds1000-gpt4-0613.result.txt"))
    published = {
        name: float(mean) for name, mean in re.findall(r"^(\w+) +\d+ +([\d.]+)$", table, re.MULTILINE)
    }
    installed = {name: row for name, row in score.groups["library"].items() if row["runnable"]}
    assert len(read_rows(output)) == 1000
    assert len(installed) >= 5
    for name, row in installed.items():
        assert row["pass@1"] == pytest.approx(published[name], abs=0.02), name
