import hashlib
import json
import subprocess
import sys
from argparse import Namespace

import pytest

from codeeval import HarnessError, InputError
from codeeval.compat.evalplus import data
from codeeval.compat.evalplus.evaluate import evaluate
from tests.running import read_rows, write_rows

pytestmark = pytest.mark.usefixtures("plus_sets")

TWICE = {"task_id": "HumanEval/1", "solution": "def twice(x): return x + x"}
BASE_ONLY = {"task_id": "HumanEval/0", "completion": "    return x\n"}


def run(folder, rows, dataset="humaneval", **options):
    evaluate(dataset, write_rows(folder / "s.jsonl", rows), **options)
    return json.loads((folder / "s_eval_results.json").read_text())


def test_printed_lines_and_results_file(tmp_path, plus_sets, capsys):
    results = run(tmp_path, [TWICE, BASE_ONLY])
    assert capsys.readouterr().out == (
        "Reading samples...\nhumaneval (base tests)\npass@1:\t1.000\n"
        "humaneval+ (base + extra tests)\npass@1:\t0.500\n"
    )
    assert (
        results["hash"]
        == hashlib.md5(plus_sets[0].read_bytes()).hexdigest()
        == data.get_human_eval_plus_hash()
    )
    assert results["pass_at_k"] == {"base": {"pass@1": 1.0}, "plus": {"pass@1": 0.5}}
    assert results["eval"]["HumanEval/0"] == [
        {
            "task_id": "HumanEval/0",
            "solution": "def size(x):\n    return x\n",
            "base_status": "pass",
            "plus_status": "fail",
            "base_fail_tests": [],
            "plus_fail_tests": [[-1]],
        }
    ]


def test_earlier_results_are_kept_aside_and_never_reused(tmp_path):
    first = run(tmp_path, [TWICE, BASE_ONLY], test_details=True)
    assert first["eval"]["HumanEval/0"][0]["plus_fail_tests"] == [[-1], [-2]]
    second = run(tmp_path, [TWICE, BASE_ONLY], base_only=True)
    assert second["eval"]["HumanEval/0"][0]["plus_status"] is None
    assert list(second["pass_at_k"]) == ["base"]
    assert json.loads((tmp_path / "s_eval_results.json.bak").read_text()) == first


def test_status_words(tmp_path):
    completions = {
        "    while True: pass": ("fail", [[1]]),
        "    raise SystemExit": ("fail", [[1]]),
        "    pass\nraise SystemExit": ("fail", []),
        "    return (": ("fail", []),
        "    import os; os._exit(0)": ("timeout", []),
    }
    rows = [{"task_id": "HumanEval/0", "completion": text} for text in completions]
    results = run(tmp_path, [TWICE, *rows], base_only=True, min_time_limit=0.2)["eval"]["HumanEval/0"]
    assert [(row["base_status"], row["base_fail_tests"]) for row in results] == list(completions.values())


def test_mbpp_inputs_get_their_types_and_are_stored_as_text(tmp_path):
    assert data.get_mbpp_plus()["Mbpp/252"]["base_input"] == [[1 + 2j]]
    results = run(tmp_path, [{"task_id": "Mbpp/252", "solution": "real = abs"}], "mbpp")
    (row,) = results["eval"]["Mbpp/252"]
    assert (row["base_fail_tests"], row["plus_status"]) == ([["(1+2j)"]], "pass")
    assert results["pass_at_k"]["plus"] == {"pass@1": 0.0}


def test_a_folder_and_the_old_namespace(tmp_path):
    rows = [{"task_id": "HumanEval/0", "solution": "size = abs"}, TWICE, {**TWICE, "solution": ""}]
    data.write_directory(tmp_path / "out", rows)
    data.write_jsonl(tmp_path / "again.jsonl", data.load_solutions(tmp_path / "out"))
    assert read_rows(tmp_path / "again.jsonl") == rows
    evaluate(Namespace(dataset="humaneval", samples=tmp_path / "out", base_only=None, parallel=None))
    results = json.loads((tmp_path / "out" / "eval_results.json").read_text())
    assert results["pass_at_k"]["plus"] == {"pass@1": 0.75}


def test_unknown_tasks_are_skipped_and_missing_ones_refused(tmp_path):
    with pytest.warns(UserWarning, match="Other/1"), pytest.raises(AssertionError, match="Missing problems"):
        run(tmp_path, [TWICE, {**TWICE, "task_id": "Other/1"}])


def test_a_broken_reference_raises(tmp_path, plus_sets):
    write_rows(plus_sets[0], [{**row, "canonical_solution": "    1 / 0"} for row in read_rows(plus_sets[0])])
    with pytest.raises(HarnessError, match="reference"):
        run(tmp_path, [TWICE, BASE_ONLY])
    assert not (tmp_path / "s_eval_results.json").exists()


def test_limits_come_from_evalplus_variables(tmp_path, monkeypatch):
    hungry = {**TWICE, "solution": f"bytes(2**29)\n{TWICE['solution']}"}
    monkeypatch.setenv("EVALPLUS_TIMEOUT_PER_TASK", "30")
    for cap, word in ((2**28, "fail"), (-1, "pass")):
        monkeypatch.setenv("EVALPLUS_MAX_MEMORY_BYTES", str(cap))
        assert run(tmp_path, [hungry, BASE_ONLY])["eval"]["HumanEval/1"][0]["base_status"] == word


def test_a_release_without_a_checksum_says_where_it_goes(monkeypatch):
    monkeypatch.delenv("HUMANEVAL_OVERRIDE_PATH")
    with pytest.raises(InputError, match=r"evalplus/HumanEvalPlus-NoExtreme-v0\.1\.10\.jsonl"):
        data.get_human_eval_plus(noextreme=True)


def test_the_command(tmp_path):
    samples = write_rows(tmp_path / "s.jsonl", [TWICE, BASE_ONLY])

    def command(module, *flags):
        arguments = [sys.executable, "-m", module, "--dataset", "humaneval", f"--samples={samples}", *flags]
        return subprocess.run(arguments, capture_output=True, text=True)

    done = command("codeeval.compat.evalplus.evaluate", "--base-only", "--i-just-wanna-run")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "pass@1:\t1.000")
    assert "Warning" not in done.stderr
    refused = command("codeeval.compat.evalplus", "--model", "x")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "codeeval generate" in refused.stderr
