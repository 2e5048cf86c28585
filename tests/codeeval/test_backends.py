"""The backend changes where samples run, and nothing else."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import codeeval
import dialeval
from evalbase.files.jsonl import read_records
from sandbox.backends import open_backend
from tests.backends import flags, settings_for
from tests.outside import data_file
from tests.running import closed_port, read_rows, write_rows
from tests.running import codeeval as command


@pytest.mark.parametrize(
    "step", [pytest.param(10, id="one a task"), pytest.param(1, id="all", marks=pytest.mark.exhaustive)]
)
def test_every_backend_gives_the_same_verdicts(request, tmp_path, step):
    records = read_records(data_file("code/samples/he-cushman001-n10.results.jsonl.gz"))
    recorded = [row.fields for row in records][::step]
    samples = write_rows(tmp_path / "samples.jsonl", recorded)
    verdicts = {}
    for name in ("process", "docker", "ray"):
        arguments = [samples, "--timeout", "1", "--output", tmp_path / name, "--json"]
        run = command("evaluate", *arguments, *flags(settings_for(request, name)))
        assert json.loads(run.stdout)["settings"]["backend"] == name
        verdicts[name] = [
            (row["passed"], row["status"], row["exception"]) for row in read_rows(tmp_path / name)
        ]
    assert verdicts["docker"] == verdicts["process"] == verdicts["ray"]
    assert [row[0] for row in verdicts["ray"]] == [row["passed"] for row in recorded]


def test_both_nodes_of_a_cluster_get_work(request, ray_cluster):
    with codeeval.Sandbox(**settings_for(request, "ray")) as sandbox, ThreadPoolExecutor(2) as threads:
        assert sandbox.workers == 2
        script = "import os, time\ntime.sleep(0.5)\nprint(os.getcwd())"
        folders = {outcome.stdout for outcome in threads.map(sandbox.run_script, [script] * 2)}
    assert len({folder.rpartition(b"/codeeval")[0] for folder in folders}) == 2


@pytest.mark.parametrize(
    ("address", "code", "message"),
    [("127.0.0.1:{port}", 3, "no Ray cluster answers"), ("head", 2, "HOST:PORT")],
)
def test_a_wrong_cluster_address_fails_at_once(address, code, message):
    run = command("verify", "--backend", "ray", "--address", address.format(port=closed_port()))
    assert (run.returncode, message in run.stderr) == (code, True)


def test_what_a_node_lacks_is_named(request):
    with pytest.raises(codeeval.SettingError, match="on a Ray node: --packages: nothing_such"):
        codeeval.Sandbox(packages=["nothing_such"], **settings_for(request, "ray"))


def test_nodes_that_would_give_different_verdicts_stop_the_run(request, tmp_path):
    python = tmp_path / "python"
    python.write_text(
        f'#!/bin/sh\ncase $TMPDIR in *node0) set -- -S "$@";; esac\nexec {sys.executable} "$@"\n'
    )
    python.chmod(0o755)
    with (
        codeeval.Sandbox(python=python, **settings_for(request, "ray")) as sandbox,
        ThreadPoolExecutor(2) as threads,
        pytest.raises(codeeval.HarnessError, match="nodes differ in packages"),
    ):
        list(threads.map(sandbox.run_script, ["import time; time.sleep(0.5)"] * 2))


def test_dialeval_takes_its_backend_from_its_config(backend, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(
        "sandbox.sandbox.open_backend", lambda choices: opened.append(choices) or open_backend(choices)
    )
    config = tmp_path / "config.yaml"
    config.write_text(json.dumps({"system": "demo", "sandbox": {**backend, "workers": 1}}))
    selection = dialeval.Selection(dimensions=["instruction"], limit=6)
    summary = dialeval.run(config, output=tmp_path / "report.md", selection=selection)
    assert [choices.backend for choices in opened] == [backend["backend"]]
    assert summary.dimensions["instruction"].scored > 0
