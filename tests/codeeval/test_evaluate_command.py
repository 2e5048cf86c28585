import gzip
import json
import re

import pytest

from codeeval import InputError, evaluate
from codeeval._cli import app
from tests import running
from tests.codeeval.conftest import INC
from tests.codeeval.in_process import codeeval
from tests.outside import ROOT
from tests.running import read_rows, write_rows

RIGHT = {"task_id": "HumanEval/23", "completion": "    return len(string)\n"}
WRONG = {"task_id": "HumanEval/2", "completion": "    return number\n"}


def test_the_example_has_its_known_score(tmp_path):
    output = tmp_path / "new folder" / "results.jsonl"
    run = codeeval(
        "evaluate", ROOT / "examples/samples.jsonl", "--k", "1,2", "--timeout", "auto", "--output", output
    )
    assert run.returncode == 0, run.stderr
    assert "pass@1           0.3750" in run.stdout
    assert "pass@2           0.6667" in run.stdout
    assert "timeout auto" in run.stdout
    assert [row["status"] for row in read_rows(output)] == [
        *("passed", "wrong_answer", "timeout", "wrong_answer"),
        *("passed", "passed", "wrong_answer", "early_exit"),
    ]


def test_rows_keep_their_order_and_fields_and_lose_stale_verdicts(tmp_path):
    rows = [{**WRONG, "note": "你好", "passed": True}, RIGHT, {**WRONG, "n": [1, {"a": None}]}]
    samples = write_rows(tmp_path / "s.jsonl", rows)
    run = codeeval("evaluate", samples, "--json")
    results = read_rows(tmp_path / "s.jsonl_results.jsonl")
    assert [row["passed"] for row in results] == [False, True, False]
    assert (results[0]["note"], results[2]["n"]) == ("你好", [1, {"a": None}])
    assert {"result", "status", "sealed", "cpu_seconds", "exception", "failing_call"} <= results[1].keys()
    score = json.loads(run.stdout)
    assert (score["pass@1"], score["samples"], score["distinct_programs"]) == (0.5, 3, 2)
    assert score["intervals"]["pass@1"][0] < 0.5 < score["intervals"]["pass@1"][1]
    assert {"problems_sha256", "limits", "python", "isolation", "version"} <= score["settings"].keys()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["s.jsonl", "s.jsonl_results.jsonl"]


def test_part_of_a_set_is_labelled_so(tmp_path):
    assert "2 of 164" in codeeval("evaluate", write_rows(tmp_path / "s.jsonl", [RIGHT, WRONG])).stdout


@pytest.mark.parametrize(("flag", "given"), [("1", [1]), ("1,2", [1, 2]), ("[2, 1, 3]", [1, 2])])
def test_k_above_a_tasks_count_is_left_out_with_the_reason(tmp_path, flag, given):
    samples = write_rows(tmp_path / "s.jsonl", [RIGHT] * 3 + [WRONG] * 2)
    score = json.loads(codeeval("evaluate", samples, f"--k={flag}", "--json").stdout)
    assert [key for key in score if key.startswith("pass@")] == [f"pass@{k}" for k in given]
    assert score["left_out"] == (
        {"pass@3": "it needs 3 samples of every problem, and HumanEval/2 has 2"} if "3" in flag else {}
    )


def test_several_files_give_one_table_and_a_results_file_each(tmp_path):
    files = [write_rows(tmp_path / "a.jsonl", [RIGHT]), write_rows(tmp_path / "b.jsonl", [RIGHT, WRONG])]
    table = codeeval("evaluate", *files).stdout
    assert [line.split()[1::5] for line in table.splitlines() if line.startswith("pass@1 ")] == [
        ["1.0000", "0.5000"]
    ]
    assert [len(read_rows(tmp_path / f"{name}.jsonl_results.jsonl")) for name in "ab"] == [1, 2]
    assert [
        json.loads(line)["pass@1"] for line in codeeval("evaluate", *files, "--json").stdout.splitlines()
    ] == [1, 0.5]


def test_human_evals_spellings_with_gzipped_problems_and_piped_samples(tmp_path):
    problems = tmp_path / "problems.jsonl.gz"
    problems.write_bytes(gzip.compress(json.dumps(INC).encode()))
    flags = [f"--problem_file={problems}", "--n_workers", 1, "--json"]
    run = running.codeeval(
        "evaluate",
        "/dev/stdin",
        *flags,
        input='{"task_id": "inc", "completion": "    return 2"}',
        cwd=tmp_path,
    )
    assert json.loads(run.stdout)["pass@1"] == 1
    assert read_rows(tmp_path / "stdin_results.jsonl")[0]["passed"]


def test_missing_modules_are_named_and_can_be_added(tmp_path):
    samples = write_rows(
        tmp_path / "s.jsonl", [{**RIGHT, "completion": RIGHT["completion"] + "import yaml\n"}]
    )
    assert "Missing modules: yaml (1)" in (summary := codeeval("evaluate", samples).stdout)
    assert "--packages yaml" in summary
    score = json.loads(codeeval("evaluate", samples, "--packages", "yaml", "--json").stdout)
    assert score["pass@1"] == 1
    assert score["settings"]["packages"].keys() == {"numpy", "pyyaml"}


def test_a_samples_message_cannot_drive_the_terminal(tmp_path):
    samples = write_rows(
        tmp_path / "s.jsonl", [{**RIGHT, "completion": "    raise OSError('\\x1b[2J\\npass@1 \\ud800')"}]
    )
    assert "OSError: \\x1b[2J\\npass@1 \\ud800" in codeeval("evaluate", samples).stdout
    assert read_rows(tmp_path / "s.jsonl_results.jsonl")[0]["result"].endswith("\ud800")


def test_a_harness_error_withholds_the_score(tmp_path, problem_file):
    samples = write_rows(tmp_path / "s.jsonl", [{"task_id": "inc", "completion": "    return 2"}])
    run = codeeval(
        "evaluate", samples, "--problems", problem_file(test="import pytest\n" + INC["test"]), "--json"
    )
    assert run.returncode == 3
    assert "pass@1" not in json.loads(run.stdout)
    assert "--packages pytest" in run.stderr
    assert read_rows(tmp_path / "s.jsonl_results.jsonl")[0]["passed"] is None


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"task_id": "Mbpp/2", "completion": ""}', ["line 3", "'Mbpp/2'", "--problems"]),
        ('{"task_id": "HumanEval/0"}', ["line 3", "'completion'"]),
        ('{"task_id": "HumanEval/0", "completion": null}', ["line 3", "null"]),
        ('{"task_id": "HumanEval/0", "comple', ["line 3", "not valid JSON"]),
    ],
)
def test_a_bad_row_stops_the_run_before_it_starts_and_nothing_is_lost(tmp_path, line, words):
    samples, results = tmp_path / "s.jsonl", tmp_path / "s.jsonl_results.jsonl"
    samples.write_text(f"{json.dumps(RIGHT)}\n\n{line}\n")
    results.write_text("earlier results")
    run = codeeval("evaluate", samples)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert all(word in run.stderr for word in [str(samples), *words])
    assert results.read_text() == "earlier results"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--k", "0"], "--k must be"),
        (["--timeout", "soon"], "--timeout must be"),
        (["--memory", "512"], "--memory must be"),
        (["--workers", "0"], "--workers must be"),
        (["--problems", "humanevl"], "did you mean 'humaneval'"),
        (["--python", "/bin/true"], "not a working Python"),
        (["--packages", "absent"], "pip install absent"),
        (["--packages", "human-eval"], "holds answers"),
        (["--isolation", "some"], "--isolation must be"),
        (["--output", "s.jsonl"], "choose another --output"),
        (["--output", "s.jsonl/below"], "cannot be written here"),
        (["--output", "r.html"], "`codeeval report` then makes a page"),
        (["--output", "r.csv"], "ends in .jsonl"),
        (["--output", "r.jsonl.gz"], "ends in .jsonl"),
        (["absent.jsonl"], "absent.jsonl: cannot be read"),
        (["S.json"], "did you mean 's.jsonl'"),
        (["--k", "1", "10"], "join them with commas"),
    ],
)
def test_a_bad_setting_is_one_line_and_exit_code_2(tmp_path, flags, cause):
    write_rows(tmp_path / "s.jsonl", [RIGHT])
    run = codeeval("evaluate", "s.jsonl", *flags, cwd=tmp_path)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert cause in run.stderr


def test_results_replace_results_but_never_another_models_samples(tmp_path, sandbox):
    other = write_rows(tmp_path / "other.jsonl", [WRONG])
    with pytest.raises(InputError, match="holds samples or problems"):
        evaluate([RIGHT], output=other, sandbox=sandbox)
    assert read_rows(other) == [WRONG]
    evaluate([RIGHT], output=write_rows(other, [{**WRONG, "passed": False}]), sandbox=sandbox)
    assert read_rows(other)[0]["passed"]


def test_an_id_of_a_named_set_names_that_set(sandbox):
    with pytest.raises(InputError, match=r"--problems, such as mbpp\+$"):
        evaluate([{"task_id": "Mbpp/2", "completion": ""}], sandbox=sandbox)
    with pytest.raises(InputError, match=r"--problems$"):
        evaluate([{"task_id": "HumanEval/164", "completion": ""}], sandbox=sandbox)


def test_settings_come_from_the_environment(tmp_path):
    settings = {"CODEEVAL_ISOLATION": "none", "CODEEVAL_TIMEOUT": "2", "CODEEVAL_MEMORY": "1 GiB"}
    run = codeeval("evaluate", write_rows(tmp_path / "s.jsonl", [RIGHT]), "--json", env=settings)
    used = json.loads(run.stdout)["settings"]
    assert (used["isolation"], used["timeout"], used["limits"]["memory_bytes"]) == ("none", 2, 2**30)
    assert "without isolation" in run.stderr


def test_every_humaneval_reference_passes_sealed():
    run = codeeval("verify", "--json")
    score = json.loads(run.stdout)
    assert (run.returncode, score["statuses"]["passed"], score["unsealed"]) == (0, 164, 0)


def test_verify_names_a_broken_reference(problem_file):
    run = codeeval("verify", "--problems", problem_file(canonical_solution="    return x"))
    assert run.returncode == 1
    assert "inc: wrong_answer: AssertionError: assert candidate(1) == 2" in run.stderr


def test_a_run_does_not_pay_for_heavy_libraries(tmp_path):
    samples = write_rows(tmp_path / "s.jsonl", [RIGHT])
    imported = running.codeeval("evaluate", samples, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert " typer\n" in imported
    # Newer releases of typer bring in pydantic to convert arguments.
    heavy = ("numpy", "scipy", "jinja2", "fastapi", "docker", "httpx", "openpyxl", "dialeval", "rich")
    assert not [name for name in heavy if f" {name}\n" in imported]


def test_an_output_that_ends_in_a_slash_is_a_folder(tmp_path):
    codeeval("evaluate", write_rows(tmp_path / "s.jsonl", [RIGHT]), "-o", f"{tmp_path}/new/")
    assert read_rows(tmp_path / "new/s.jsonl_results.jsonl")[0]["passed"]


def test_only_a_package_that_would_help_is_advised(tmp_path):
    rows = [{**RIGHT, "completion": f"    import {name}"} for name in ("yaml", "made_up", "winreg")]
    notes = json.loads(codeeval("evaluate", write_rows(tmp_path / "s.jsonl", rows), "--json").stdout)[
        "warnings"
    ]
    assert "could not import winreg." in notes[0]
    assert notes[1].endswith("--packages yaml")


@pytest.mark.parametrize("command", [command.name for command in app.registered_commands])
def test_help_has_an_example_and_no_python_types(command):
    text = codeeval(command, "--help").stdout
    assert "Example:\n    codeeval " in text
    assert not re.search(r"<\w+|{\w+}", text.replace("{prompt}", ""))


def test_chat_answers_are_scored_as_given_with_a_hint_until_extraction_is_asked_for(tmp_path):
    answer = "Sure:\n```python\ndef strlen(string):\n    return len(string)\n```"
    samples = write_rows(tmp_path / "s.jsonl", [{**RIGHT, "completion": answer, "extracted": "theirs"}])
    as_given = codeeval("evaluate", samples, "--json")
    assert (json.loads(as_given.stdout)["pass@1"], "--extract chat" in as_given.stderr) == (0, True)
    score = json.loads(codeeval("evaluate", samples, "--extract", "chat", "--json").stdout)
    assert (score["pass@1"], score["settings"]["extract"], score["warnings"]) == (1, "chat", [])
    [row] = read_rows(tmp_path / "s.jsonl_results.jsonl")
    assert (row["completion"], row["extracted"]) == (answer, "theirs")
    assert row["extracted_program"].rstrip().endswith("return len(string)")
