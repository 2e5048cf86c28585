"""`codeeval run`: a suite of models by benchmarks."""

import json
import os
import signal
import subprocess

import pytest
import yaml

from codeeval._suite.config import Suite
from evalbase.config.validation import read_yaml
from problems.named_sets import canonical_name
from tests.codeeval.conftest import INC
from tests.codeeval.in_process import codeeval
from tests.outside import ROOT
from tests.running import CODEEVAL, closed_port, eventually, read_rows, write_rows
from tests.scripted_server import ScriptedServer, completion
from tests.toolchains import require

CRUX = [
    {"id": f"s{n}", "code": "def f(n):\n    return n", "input": str(n), "output": str(n)} for n in range(2)
]
SHELL = [
    {
        "name": f"HumanEval_{n}_say",
        "language": "sh",
        "prompt": f"# Print {n}\nsay() {{\n",
        "tests": f"}}\n[[ $(say) = {n} ]]",
    }
    for n in range(2)
]


def write_suite(folder, **suite):
    write_rows(folder / "inc.jsonl", [INC])
    (folder / "suite.yaml").write_text(yaml.safe_dump(suite))
    return folder / "suite.yaml"


def values(run):
    return {(cell["model"], cell["benchmark"]): cell["value"] for cell in json.loads(run.stdout)["cells"]}


def changes(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.jsonl")}


def test_a_killed_suite_resumes_to_the_same_table(ollama, tmp_path):
    require("bash")
    write_rows(tmp_path / "crux.jsonl", CRUX), write_rows(tmp_path / "shell.jsonl", SHELL)
    endpoint = {
        "base_url": ollama.base_url,
        "model": ollama.model,
        "max_tokens": 8,
        "temperature": 0,
        "concurrency": 1,
    }
    suite = write_suite(
        tmp_path,
        models=[
            {"name": "chat", **endpoint, "stream": True},
            {"name": "terse", **endpoint, "system": "Be brief."},
        ],
        benchmarks=[
            {"problems": "inc.jsonl", "n": 2, "template": "{prompt}"},
            {"problems": "crux.jsonl", "variant": "output", "n": 1},
            {"problems": "shell.jsonl", "n": 1},
        ],
    )
    output = tmp_path / "suite-results"
    with subprocess.Popen(
        [*CODEEVAL, "run", suite], stderr=subprocess.DEVNULL, start_new_session=True
    ) as first:
        half_way = output / "terse" / "inc.jsonl"
        eventually(lambda: first.poll() is not None or (half_way.exists() and half_way.stat().st_size), 300)
        os.killpg(first.pid, signal.SIGKILL)
    finished, begun = changes(output / "chat"), half_way.read_bytes()
    assert (len(finished), (output / "table.md").exists()) == (6, False)
    resumed = codeeval("run", suite, "--json")
    assert (resumed.returncode, len(values(resumed))) == (0, 8), resumed.stderr
    assert changes(output / "chat") == finished
    assert half_way.read_bytes().startswith(begun)
    assert [len(read_rows(path)) for path in changes(output)] == [2] * 12
    assert codeeval("run", suite, "--json", "--output", tmp_path / "whole").stdout == resumed.stdout


def test_files_are_scored_again_only_when_they_or_the_settings_change(tmp_path):
    samples = write_rows(
        tmp_path / "mine-inc.jsonl", [{"task_id": "inc", "completion": "```\nreturn x + 1\n```"}]
    )
    model = {"name": "mine/1", "samples": "mine-{benchmark}.jsonl"}
    suite = write_suite(tmp_path, output="out", models=[model], benchmarks=["inc.jsonl"])
    assert values(codeeval("run", suite, "--json")) == {("mine/1", "inc"): 0}
    before = changes(tmp_path / "out")
    assert (codeeval("run", suite).returncode, changes(tmp_path / "out")) == (0, before)
    write_suite(tmp_path, output="out", models=[{**model, "extract": "chat"}], benchmarks=["inc.jsonl"])
    assert values(codeeval("run", suite, "--json")) == {("mine/1", "inc"): 1}
    write_rows(samples, [{"task_id": "inc", "completion": "    return x"}])
    assert values(codeeval("run", suite, "--json")) == {("mine/1", "inc"): 0}


def test_a_suite_that_is_pointed_at_older_samples_scores_those(tmp_path):
    bodies = {"right": ["x + 1"], "both": ["x + 1", "x"], "wrong": ["x"]}
    for name, its in bodies.items():
        write_rows(tmp_path / name, [{"task_id": "inc", "completion": f"    return {it}"} for it in its])
    for name, value in (("both", 0.5), ("right", 1), ("wrong", 0)):
        suite = write_suite(tmp_path, models=[{"name": "m", "samples": name}], benchmarks=["inc.jsonl"])
        assert values(codeeval("run", suite, "--json")) == {("m", "inc"): value}


def test_extra_fields_are_sent_as_the_numbers_that_were_typed(tmp_path):
    suite = write_suite(tmp_path)
    with ScriptedServer(completion("def inc(x): return x + 1")) as server:
        model = f"name: m, base_url: {server.base_url}, api: Chat, extra: {{a: 1.10, b: 1e-5, c: '1.10'}}"
        suite.write_text(f"models: [{{{model}}}]\nbenchmarks: [inc.jsonl]")
        assert values(codeeval("run", suite, "--json")) == {("m", "inc"): 1}
    assert [server.requests[0].json[name] for name in "abc"] == [1.1, 1e-5, "1.10"]


def test_what_generate_would_note_is_noted(tmp_path):
    with ScriptedServer(completion("", "length")) as server:
        models = [{"name": "m", "base_url": server.base_url}]
        run = codeeval("run", write_suite(tmp_path, models=models, benchmarks=["inc.jsonl"]))
    assert "see 'max_tokens'" in run.stderr


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    assert "upgrade codeeval" in codeeval("run", write_suite(tmp_path, suite_format=2, new=1)).stderr


def test_a_server_that_is_down_costs_only_its_own_model(tmp_path):
    write_rows(tmp_path / "s.jsonl", [{"task_id": "inc", "completion": "    return x + 1"}])
    down = {"name": "down", "base_url": f"http://127.0.0.1:{closed_port()}/v1", "retries": 0}
    suite = write_suite(
        tmp_path, models=[down, {"name": "made", "samples": {"inc": "s.jsonl"}}], benchmarks=["inc.jsonl"]
    )
    run = codeeval("run", suite, "--json")
    assert (run.returncode, values(run)) == (3, {("made", "inc"): 1})
    assert "down on inc: Samples are missing: 1 of 1" in run.stderr


@pytest.mark.parametrize(
    ("models", "benchmarks", "message"),
    [
        ([{"name": "a"}], ["inc.jsonl"], "needs either 'base_url' or 'samples'"),
        ([{"name": "a", "samples": "s"}], ["inc.jsonl", "other/inc.jsonl"], "give each its own 'name'"),
        ([{"name": "a", "samples": {"imc": "s"}}], ["inc.jsonl"], "the benchmarks are inc"),
        ([{"name": "a", "samples": "s"}], [{"problems": "inc.jsonl", "limt": 1}], "did you mean 'limit'"),
        ([{"name": "a", "samples": "s"}], ["inc.jsonl"], "should hold the samples of a"),
        ([{"name": "a", "samples": "s"}], ["humanevl"], "did you mean 'humaneval'"),
        ([{"name": "a", "samples": "s"}], [{"problems": "inc.jsonl", "variant": "x"}], "leave out 'variant'"),
    ],
)
def test_a_fault_in_a_suite_shows_before_anything_runs(tmp_path, models, benchmarks, message):
    run = codeeval("run", write_suite(tmp_path, models=models, benchmarks=benchmarks))
    assert (run.returncode, message in run.stderr) == (2, True), run.stderr
    assert not (tmp_path / "suite-results").exists()


def test_the_example_names_known_sets():
    assert all(
        canonical_name(each.problems)
        for each in read_yaml(ROOT / "examples" / "suite.yaml", Suite).benchmarks
    )
