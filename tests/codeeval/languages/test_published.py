"""The published sets: HumanEvalPack's references and bugs, and the verdicts that other harnesses recorded."""

import gzip
import json

import pytest

from codeeval import evaluate
from evalbase.files.jsonl import read_records
from tests.outside import data_file
from tests.toolchains import in_language, installed

whole_or_slice = pytest.mark.parametrize("step", [pytest.param(1, marks=pytest.mark.exhaustive), 55])

# Their bugs pass their tests, or their references fail them. docs/languages.md says why.
UNSOUND_IN_THE_PACK = set()
# Where the recording harness is not MultiPL-E's own. docs/languages.md says how.
BY_ANOTHER_HARNESS = {}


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
    pairs = list(zip(rows, recorded, strict=True))
    found = {
        row["task_id"]: row["result"][:200] for row, passed in pairs if row["passed"] not in (None, passed)
    }
    print(
        f"{len(found)} of {sum(passed is not None for _, passed in pairs)} differ: {json.dumps(found, indent=1)}"
    )
    return found.keys()


@whole_or_slice
@pytest.mark.parametrize("language", [*map(in_language, ("cpp", "go", "java", "js", "rust")), "python"])
def test_the_packs_references_pass_and_its_bugs_fail(language, step, sandbox):
    tasks = rows_of(f"problems/humanevalpack-{language}.jsonl.gz")[::-step]
    samples = [
        {"task_id": task["task_id"], "completion": task[field]}
        for field in ("canonical_solution", "buggy_solution")
        for task in tasks
    ]
    rows, _ = verdicts(samples, f"humanevalpack-{language}", sandbox, variant="fix", timeout=3)
    assert differing(rows, [True] * len(tasks) + [False] * len(tasks)) <= UNSOUND_IN_THE_PACK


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
    assert differing(rows, [True] * len(tasks)) <= UNSOUND_IN_THE_PACK


@whole_or_slice
@pytest.mark.parametrize("language", list(map(in_language, ("cpp", "cs", "java", "js", "php", "sh", "ts"))))
def test_qwens_recorded_verdicts_agree(language, step, sandbox):
    stem = f"multiple-{language}-qwen25coder-1.5b"
    samples = rows_of(f"samples/{stem}.jsonl.gz")[::step]
    details = json.loads(gzip.decompress(data_file(f"code/samples/{stem}.details.json.gz").read_bytes()))
    rows, _ = verdicts(samples, f"multiple-{language}-qwen", sandbox, timeout=3)
    found = differing(rows, [details[row["task_id"]][0][1]["passed"] for row in samples])
    assert len(found - BY_ANOTHER_HARNESS.get(language, set())) <= 0.01 * len(samples)


@whole_or_slice
@pytest.mark.parametrize(
    ("language", "file"),
    [
        in_language(name, f"multiple-{name}-gpt4-n5.results.jsonl{gz}")
        for name, gz in (("cpp", ".gz"), ("go", ".gz"), ("rb", ""))
    ],
)
def test_the_verdicts_of_bigcodes_harness_agree(language, file, step, sandbox):
    samples = [row for row in rows_of(f"samples/{file}") if row["passed"] is not None][:: 2 * step - 1]
    rows, _ = verdicts(samples, f"multiple-{language}", sandbox, timeout=3)
    assert len(differing(rows, [row["passed"] for row in samples])) <= 0.01 * len(samples)


@whole_or_slice
@pytest.mark.parametrize("name", ["multiple-rs", "multiple-mbpp-rs"])
def test_gpt_4s_whole_rust_functions_get_their_recorded_verdicts(name, step, sandbox):
    recorded = rows_of(f"samples/{name}-gpt4.results.jsonl.gz")[::step]
    samples = [{"task_id": row["name"], "solution": row["solution"]} for row in recorded]
    rows, _ = verdicts(samples, name, sandbox, extract="chat", timeout=3)
    found = differing(rows, [row["is_solved"] for row in recorded])
    assert len(found - BY_ANOTHER_HARNESS.get(name, set())) <= 0.01 * len(samples)


@pytest.mark.exhaustive
def test_a_list_of_lists_in_java_gets_its_published_score(sandbox):
    samples = data_file("code/samples/multiple-java-codegeex2-n20.generations.json.gz")
    _, score = verdicts(samples, "multiple-java-qwen", sandbox, timeout=3)
    print(score.pass_at_k[1])
    assert score.pass_at_k[1].value == pytest.approx(0.31646, abs=0.005)
