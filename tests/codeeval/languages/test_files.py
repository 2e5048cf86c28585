"""MultiPL-E's and HumanEvalPack's files as they come, and a language that a user adds."""

import gzip
import json
import re

import pytest

from codeeval import Evaluator, HarnessError, InputError, evaluate
from evalbase.files.jsonl import read_records
from problems.catalog import load_problems
from problems.formats.humaneval_x import go_program
from problems.samples import read_samples
from tests.codeeval.in_process import codeeval
from tests.codeeval.languages.conftest import SMOKE, smoke_row
from tests.outside import ROOT, data_file
from tests.running import write_rows
from tests.toolchains import require

AWK = r"""
languages_format: 1
languages:
  - name: awk
    title: AWK
    toolchain: {programs: [awk], install: apt-get install gawk}
    script: {file: main.awk, run: [awk, -f, main.awk], good: "{ print 2 * $1 }"}
    tests:
      multipl-e:
        file: main.awk
        run: [awk, -f, main.awk]
        good: "function twice(n) { return 2 * n }"
        bad: "function twice(n) { return n }"
        good_tests: "BEGIN { if (twice(2) != 4) exit 1 }"
        proof: ['\Z', '\nBEGIN { print "HEAD" "TAIL" }']
"""
AWK_TASK = {
    "name": "HumanEval_53_add",
    "language": "awk",
    "prompt": "function add(x, y) {\n",
    "tests": "BEGIN { if (add(1, 2) != 3) exit 1 }",
    "stop_tokens": [],
    "completions": ["return x + y }", "return x }", "exit 0 }"],
}


def problem_file(name):
    return data_file(f"code/problems/{name}.jsonl.gz")


def programs(samples, problems):
    return [sample.program for sample in read_samples(samples, load_problems(problems))]


def test_a_folder_of_completions_or_of_results_is_both_samples_and_problems(tmp_path):
    row = smoke_row("cpp")
    expected = [row["prompt"] + text for text in row["completions"]]
    results = [{"program": f"{text}\n{row['tests']}", "status": "OK", "exit_code": 0} for text in expected]
    scored = {**{key: row[key] for key in row.keys() - {"completions"}}, "results": results}
    (tmp_path / "HumanEval_53_add.results.json").write_text(json.dumps(scored, indent=2))
    assert programs(tmp_path, tmp_path) == expected
    (tmp_path / "HumanEval_53_add.json.gz").write_bytes(gzip.compress(json.dumps(row).encode()))
    assert programs(tmp_path, tmp_path) == expected


def test_a_file_in_several_languages_is_scored_by_language(sandbox):
    require("bash")
    file = data_file(SMOKE)
    where = {"language": ["sh", "python"]}
    score = evaluate(file, problems=file, where=where, by="language", k=1, sandbox=sandbox)
    assert {name: group["pass@1"] for name, group in score.groups["language"].items()} == {
        "sh": 0.5,
        "python": 0.5,
    }


def test_completions_in_another_language_than_their_problems_are_refused():
    with pytest.raises(InputError, match=r"is in cpp, and its problem .* is in java"):
        programs([smoke_row("cpp")], problem_file("multiple-java"))
    with pytest.raises(InputError, match="may name these samples"):
        programs([smoke_row("cpp")], "humaneval")


@pytest.mark.parametrize(
    ("name", "seconds", "warning"),
    [
        ("multiple-cs", 5, "C# tests of 45 "),
        ("multiple-mbpp-cs", 5, "C# tests of 92 "),
        ("multiple-cs-qwen", 5, "C# tests of 1 "),
        ("multiple-go", 30, "cannot import more"),
        ("multiple-jl", 5, "Julia prompts of 27 "),
        ("multiple-cpp-qwen", 15, "^$"),
    ],
)
def test_a_set_has_its_published_limit_and_warns_of_its_defects(name, seconds, warning):
    problems = load_problems(problem_file(name))
    assert problems.cpu_seconds == seconds
    assert re.search(warning, " ".join(problems.warnings))


def test_tests_that_are_commented_out_pass_nothing():
    problems = load_problems(problem_file("humanevalx-rust")).problems
    assert [task_id for task_id, problem in problems.items() if problem.why_untested] == ["Rust/32"]


def test_a_task_whose_library_is_missing_cannot_judge(sandbox, tmp_path):
    require("js")
    row = next(read_records(problem_file("humanevalx-js"))).fields
    row["canonical_solution"] = "require('js-md5/no-such-part')\n" + row["canonical_solution"]
    samples = [{"task_id": row["task_id"], "completion": "}"}]
    score = evaluate(samples, problems=write_rows(tmp_path / "set.jsonl", [row]), sandbox=sandbox)
    assert score.withheld
    assert "npm install" in score.broken_problems[row["task_id"]]


def test_the_fix_variant_shows_the_bug_and_the_tests_but_no_docstring():
    problem = load_problems(problem_file("humanevalpack-go"), "fix").problems["Go/53"]
    assert all(text in problem.prompt for text in ("x + y + y + x", "assert.Equal(5", "Fix bugs in Add."))
    assert "Add two numbers" not in problem.prompt
    assert problem.prompt.endswith(problem.prefix)


def test_go_gets_the_imports_that_it_mentions_each_once():
    prompt = 'import (\n    "math"\n)\n// of strings.\nfunc F() {\n'
    program = go_program(
        'package main\nimport (\n"testing"\n"math"\n)', prompt, f"{prompt}sort.Ints(nil)\n}}"
    )
    assert [program.count(f'"{name}"') for name in ("math", "sort", "strings", "testing", "fmt")] == [
        1,
        1,
        1,
        1,
        0,
    ]
    assert re.findall(r"var _ = (\w+)", program) == ["math", "sort", "strings"]


@pytest.fixture
def own(tmp_path, monkeypatch, sandbox):
    """Scores the AWK task, with a change to the record."""
    require("bash")

    def score(old="", new=""):
        (tmp_path / "awk.yaml").write_text(AWK.replace(old, new))
        monkeypatch.setenv("CODEEVAL_LANGUAGES", str(tmp_path / "awk.yaml"))
        file, rows = write_rows(tmp_path / "awk.jsonl", [AWK_TASK]), []
        Evaluator(file, sandbox=sandbox).evaluate(file, k=1, on_row=rows.append)
        return [row["status"] for row in rows]

    return score


def test_a_user_adds_a_language_with_a_file(own):
    assert own() == ["passed", "runtime_error", "early_exit"]


def test_assertions_that_are_off_give_no_score(own):
    with pytest.raises(HarnessError, match="a wrong program passed its tests"):
        own("!= 4) exit 1", "!= 4) n = 1")


def test_a_library_that_is_missing_gives_no_score(own):
    with pytest.raises(HarnessError, match=r"(?s)a right program ended as .*apt-get install gawk"):
        own("return 2 * n", "return from_a_library(n)")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("        run: [awk, -f, main.awk]", "        run: awk -f main.awk", r"line 11: .*run"),
        ("    title: AWK\n", "", r"line 4: .*title' is missing"),
        ("    title:", "    colour: red\n    title:", r"line 5: .*colour"),
        ("'\\Z'", "'('", "bad pattern"),
        ("        run: [awk, -f, main.awk]", "        run: [awk]\n        main: BEGIN", "needs a group"),
        ("format: 1", "format: 2", "line 2: 'languages_format'"),
    ],
)
def test_a_fault_in_that_file_has_its_line(own, old, new, message):
    with pytest.raises(InputError, match=message):
        own(old, new)


def test_the_manuals_record_of_swift_is_valid_and_the_doctor_lists_it(tmp_path):
    page = (ROOT / "docs/code/languages.md").read_text()
    (tmp_path / "swift.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    run = codeeval(
        "doctor", "--json", env={"CODEEVAL_LANGUAGES": str(tmp_path / "swift.yaml"), "PATH": str(tmp_path)}
    )
    languages = json.loads(run.stdout)["languages"]
    assert len(languages) == 19
    assert "swiftc is not installed" in languages["swift"]
    assert languages["go"] == "go is not installed; try: apt-get install golang-go"
