"""The published BigCodeBench: its references, and the verdicts that its own harness gave Qwen2.5-Coder-1.5B."""

import ast
import gzip
import json
import sys

import pytest

from codeeval import evaluate
from evalbase.files.download import cache_folder
from evalbase.files.jsonl import read_records
from problems.formats.bigcodebench import ENVIRONMENT
from tests.outside import data_file, unavailable
from tests.running import write_rows

pytestmark = pytest.mark.filterwarnings("ignore:.*invalid escape sequence")

# What .ci/install-bigcodebench installs.
IN_CI = {
    "dateutil",
    "matplotlib",
    "numpy",
    "openpyxl",
    "pandas",
    "pytz",
    "requests",
    *sys.stdlib_module_names,
}
# Their tests fetch pages or look up hosts.
NEED_THE_NETWORK = {f"BigCodeBench/{number}" for number in (101, 176, 314, 590, 1005, 1006, 1012)}


def rows_of(name):
    return [record.fields for record in read_records(data_file(f"code/{name}.jsonl.gz"))]


def imports_of(row):
    nodes = list(ast.walk(ast.parse(f"{row['complete_prompt']}{row['canonical_solution']}\n{row['test']}")))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in names}


def scored(tasks, stem, folder):
    """The score, and the tasks on which a verdict is not the recorded one."""
    ids = {row["task_id"] for row in tasks}
    recorded = json.loads(
        gzip.decompress(data_file(f"code/samples/{stem}.eval_results.json.gz").read_bytes())
    )
    samples, rows = [row for row in rows_of(f"samples/{stem}") if row["task_id"] in ids], []
    score = evaluate(samples, problems=write_rows(folder / "tasks.jsonl", tasks), k=1, on_row=rows.append)
    assert (score.samples, score.withheld) == (len(tasks), False)
    passed = {task_id for task_id, [entry] in recorded["eval"].items() if entry["status"] == "pass"}
    return score, [row["task_id"] for row in rows if bool(row["passed"]) != (row["task_id"] in passed)]


def test_a_slice_gets_the_recorded_verdicts(tmp_path, monkeypatch):
    if not ENVIRONMENT.built_python():
        monkeypatch.setenv("XDG_CACHE_HOME", str(cache_folder("codeeval-tests")))
    if not ENVIRONMENT.built_python():
        unavailable("needs the environment that .ci/install-bigcodebench builds")
    tasks = [row for row in rows_of("problems/bigcodebench-v0.1.0")[1::30] if imports_of(row) <= IN_CI]
    tasks = [row for row in tasks if row["task_id"] not in NEED_THE_NETWORK]
    score, differing = scored(tasks, "bigcodebench-qwen25coder-1.5b", tmp_path)
    assert (score.unrunnable_problems, differing) == ({}, [])
    assert len(tasks) >= 20
    assert 0 < score.pass_at_k[1].value < 1


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["bigcodebench", "bigcodebench-hard"])
def test_the_references_pass_and_the_recorded_verdicts_agree(name, tmp_path):
    if not ENVIRONMENT.built_python():
        unavailable(f"needs `{ENVIRONMENT.command}`")
    tasks = [row for row in rows_of(f"problems/{name}-v0.1.0") if row["task_id"] not in NEED_THE_NETWORK]
    score, differing = scored(tasks, f"{name}-qwen25coder-1.5b", tmp_path)
    assert len(score.unrunnable_problems) <= 0.03 * len(tasks), score.unrunnable_problems
    assert len(differing) <= 0.03 * len(tasks), differing
