"""The published sets: HumanEvalPack's references and bugs, and the verdicts that other harnesses recorded."""

import gzip
import json
import re

import pytest

from benchmarks.beside_multipl_e import run_commands
from codeeval import evaluate
from codeeval._extraction.other_languages import extract
from codeeval._languages import find_language
from evalbase.files.jsonl import read_records
from problems.catalog import load_problems
from problems.samples import read_samples
from sandbox import bubblewrap
from tests.outside import data_file, unavailable
from tests.toolchains import in_language, installed

whole_or_slice = pytest.mark.parametrize("step", [pytest.param(1, marks=pytest.mark.exhaustive), 55])

# The set's own defects, which docs/code/languages.md explains.
UNSOUND = {"synthesize": {"CPP/23", "Go/95", "Rust/32"}}
UNSOUND["fix"] = UNSOUND["synthesize"] | {"CPP/38", "Go/10", "Go/32", "Go/38", "Go/50"}
# GPT-4's answer depends on the order of a HashMap, so two runs of it need not agree.
BY_CHANCE = {"multiple-mbpp-rs": {"mbpp_130_max_occurrences"}}


def rows_of(name):
    return [record.fields for record in read_records(data_file(f"code/{name}"))]


def verdicts(samples, problems, sandbox, **options):
    rows, problems = [], data_file(f"code/problems/{problems}.jsonl.gz")
    with installed():
        score = evaluate(
            samples, problems=problems, k=1, sandbox=sandbox, skip_broken=True, on_row=rows.append, **options
        )
    assert not score.withheld
    return rows, score


def differing(rows, recorded):
    pairs = zip(rows, recorded, strict=True)
    return {row["task_id"] for row, passed in pairs if row["passed"] not in (None, passed)}


def assert_agreement(name, samples, recorded, sandbox, folder, whole_programs=None, **options):
    """Where a recorded verdict is not ours, MultiPL-E's own commands must side with ours."""
    rows, _ = verdicts(samples, name, sandbox, timeout=3, **options)
    problems = load_problems(data_file(f"code/problems/{name}.jsonl.gz"))
    programs = whole_programs or [
        f"{sample.program}\n{sample.problem.tests.source}" for sample in read_samples(samples, problems)
    ]
    disputed = [place for place, row in enumerate(rows) if row["passed"] != recorded[place]]
    print(f"{name}: {len(disputed)} of {len(rows)} differ from the record")
    if disputed:
        if not bubblewrap.works():
            unavailable("needs bubblewrap")
        language = problems.problems[rows[0]["task_id"]].language
        _, theirs = run_commands(language, [programs[place] for place in disputed], folder)
        assert differing([rows[place] for place in disputed], theirs) <= BY_CHANCE.get(name, set())


@whole_or_slice
@pytest.mark.parametrize("language", [*map(in_language, ("cpp", "go", "java", "js", "rust")), "python"])
def test_the_packs_references_pass_and_its_bugs_fail(language, step, sandbox):
    tasks = rows_of(f"problems/humanevalpack-{language}.jsonl.gz")[::-step]
    # The variants differ in what stands before a solution, which is where those faults are.
    doubtful = [task for task in tasks if task["task_id"] in UNSOUND["fix"]] + tasks[:1]
    for variant, chosen in (("fix", tasks), ("synthesize", doubtful)):
        samples = [
            {"task_id": task["task_id"], "completion": task[field]}
            for field in ("canonical_solution", "buggy_solution")
            for task in chosen
        ]
        rows, _ = verdicts(samples, f"humanevalpack-{language}", sandbox, variant=variant, timeout=3)
        assert differing(rows, [True] * len(chosen) + [False] * len(chosen)) <= UNSOUND[variant]


@whole_or_slice
@pytest.mark.parametrize("language", list(map(in_language, ("cpp", "go", "java", "js", "rust"))))
def test_humaneval_xs_references_pass_as_chat_answers(language, step, sandbox):
    tasks = rows_of(f"problems/humanevalx-{language}.jsonl.gz")[1 :: 4 if step == 1 else 2 * step]
    answers = [
        {
            "task_id": task["task_id"],
            "completion": f"Here:\n```\n{task['declaration']}{task['canonical_solution']}\n```",
        }
        for task in tasks
    ]
    rows, _ = verdicts(answers, f"humanevalx-{language}", sandbox, extract="chat")
    assert differing(rows, [True] * len(tasks)) == set()


@whole_or_slice
@pytest.mark.parametrize("language", list(map(in_language, ("cpp", "cs", "java", "js", "php", "sh", "ts"))))
def test_qwens_recorded_verdicts_agree(language, step, sandbox, tmp_path):
    stem = f"multiple-{language}-qwen25coder-1.5b"
    samples = rows_of(f"samples/{stem}.jsonl.gz")[::step]
    details = json.loads(gzip.decompress(data_file(f"code/samples/{stem}.details.json.gz").read_bytes()))
    recorded = [details[row["task_id"]][0][1]["passed"] for row in samples]
    assert_agreement(f"multiple-{language}-qwen", samples, recorded, sandbox, tmp_path)


@whole_or_slice
@pytest.mark.parametrize(
    ("language", "file"),
    [
        in_language(name, f"multiple-{name}-gpt4-n5.results.jsonl{gz}")
        for name, gz in (("cpp", ".gz"), ("go", ".gz"), ("rb", ""))
    ],
)
def test_the_verdicts_inferred_from_bigcodes_harness_agree(language, file, step, sandbox, tmp_path):
    samples = [row for row in rows_of(f"samples/{file}") if row["passed"] is not None][:: 2 * step - 1]
    assert_agreement(f"multiple-{language}", samples, [row["passed"] for row in samples], sandbox, tmp_path)


@whole_or_slice
@pytest.mark.parametrize("name", ["multiple-rs", "multiple-mbpp-rs"])
def test_gpt_4s_whole_rust_functions_get_their_recorded_verdicts(name, step, sandbox, tmp_path):
    rows = rows_of(f"samples/{name}-gpt4.results.jsonl.gz")[::step]
    samples = [{"task_id": row["name"], "solution": row["solution"]} for row in rows]
    # MultiPL-E's own tests would supply the closing brace that some lack.
    closed = (text + "}" * (text.count("{") > text.count("}")) for text in (row["solution"] for row in rows))
    programs = [text + row["test"] for text, row in zip(closed, rows, strict=True)]
    recorded = [row["is_solved"] for row in rows]
    assert_agreement(name, samples, recorded, sandbox, tmp_path, programs, extract="chat")


def test_chat_answers_in_cpp_qualify_for_the_precompiled_header():
    problems = load_problems(data_file("code/problems/multiple-cpp.jsonl.gz")).problems
    when = find_language("cpp").tests["multipl-e"].shortcut.when
    for row in rows_of("problems/multiple-cpp.jsonl.gz"):
        assert re.match(when, extract("chat", row["gpt_solution"], problems[row["name"]], is_whole=False))


@pytest.mark.exhaustive
def test_a_list_of_lists_in_java_gets_its_published_score_but_for_javatuples(sandbox):
    """bigcode's harness runs programs without that library, so the tasks that use it never pass there."""
    samples = data_file("code/samples/multiple-java-codegeex2-n20.generations.json.gz")
    rows, score = verdicts(samples, "multiple-java-qwen", sandbox, timeout=3)
    tasks = rows_of("problems/multiple-java-qwen.jsonl.gz")
    with_pairs = {task["task_id"] for task in tasks if "Pair.with" in task["tests"]}
    gained = sum(row["passed"] for row in rows if row["task_id"] in with_pairs) / len(rows)
    assert score.pass_at_k[1].value - gained == pytest.approx(0.31646, abs=0.005)
