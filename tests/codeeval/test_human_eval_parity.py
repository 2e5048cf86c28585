"""Verdicts on real model output, beside human-eval's."""

import subprocess

import pytest

import codeeval
from benchmarks.beside_human_eval import copy_samples, human_eval_command
from evalbase.files.jsonl import read_records
from sandbox import bubblewrap
from tests.outside import data_file, unavailable
from tests.running import read_rows


def compare(samples, theirs, sandbox):
    """The score, and each row on which the two disagree."""
    ours = []
    score = codeeval.evaluate(samples, timeout="auto", sandbox=sandbox, on_row=ours.append)
    assert score.unsealed == 0
    return score, [row for row, their in zip(ours, theirs, strict=True) if row["passed"] != their["passed"]]


@pytest.mark.parametrize(
    ("name", "published", "unexposed"),
    [
        ("he-cushman001-n10", {1: 0.28110, 10: 0.56707}, []),
        pytest.param(
            "he-codegen16b-n100",
            {1: 0.22128, 10: 0.50440, 100: 0.74390},
            ["pandas", "httplib2"],
            marks=pytest.mark.exhaustive,
        ),
    ],
)
def test_recorded_verdicts(sandbox, name, published, unexposed):
    samples = data_file(f"code/samples/{name}.results.jsonl.gz")
    score, differing = compare(samples, [row.fields for row in read_records(samples)], sandbox)
    assert [row["missing_module"] for row in differing] == unexposed
    for k, value in published.items():
        # One sample moves pass@k by at most k over the number of samples.
        assert score.pass_at_k[k].value == pytest.approx(value, abs=1e-5 + k * len(differing) / score.samples)


@pytest.mark.parametrize(
    "name",
    [
        "he-stray-fences",
        pytest.param("he-gpt4-0613", marks=pytest.mark.exhaustive),
        pytest.param("he-uneven-n", marks=pytest.mark.exhaustive),
    ],
)
def test_beside_a_live_run(sandbox, tmp_path, name):
    if not bubblewrap.works():
        unavailable("needs bubblewrap to confine human-eval")
    recorded = data_file(f"code/samples/{name}.results.jsonl")
    samples = copy_samples(recorded, tmp_path)
    subprocess.run(human_eval_command(samples), check=True, capture_output=True)
    live = read_rows(tmp_path / "samples.jsonl_results.jsonl")
    # human-eval's limit is on the wall clock, so on a busy machine a right sample may run out of it.
    theirs = [
        earlier if row["result"] == "timed out" else row
        for row, earlier in zip(live, read_rows(recorded), strict=True)
    ]
    assert any(row["passed"] for row in live)
    assert compare(samples, theirs, sandbox)[1] == []
