"""KodCode, LeetCodeDataset and ClassEval against the verdicts that their own harnesses recorded."""

import json

import pytest

from codeeval import Evaluator, evaluate
from evalbase.files.jsonl import read_records
from evalbase.files.text import read_text
from problems.formats import classeval, leetcodedataset
from tests.outside import data_file, unavailable
from tests.running import write_rows


def rows_of(*names):
    return [record.fields for name in names for record in read_records(data_file(f"code/{name}"))]


def require_built(environment):
    if environment.built_python() is None:
        unavailable(f"needs `{environment.command}`")


def scored(samples, problems, **options):
    rows = []
    score = evaluate(samples, problems=problems, k=1, on_row=rows.append, skip_broken=True, **options)
    return score, rows


def kodcode_trials():
    """Each trial has tests of its own, so it is a problem and its one sample."""
    return [
        {
            "question_id": f"{row['question_id']}/{name}",
            "question": row["question"],
            "test": trial["test_code"],
            "completion": trial["solution_code"],
            "recorded": trial["test_result"] == "Pass",
        }
        for row in rows_of("problems/kodcode-prefill-172.json.gz", "problems/kodcode-algorithm-31.json.gz")
        for name, trial in row["trials"].items()
    ]


def kodcode_differences(trials, folder, sandbox):
    """A trial whose tests do not compile is recorded as a failure. Here it is set aside, which is no pass either."""
    _, rows = scored(trials, write_rows(folder / "trials.jsonl", trials), sandbox=sandbox)
    assert len(rows) == len(trials)
    return [row for row in rows if bool(row["passed"]) is not row["recorded"]]


def test_a_slice_of_kodcodes_trials(tmp_path, sandbox):
    trials = kodcode_trials()[:320:40]
    assert {trial["recorded"] for trial in trials} == {True, False}
    assert not kodcode_differences(trials, tmp_path, sandbox)


@pytest.mark.exhaustive
def test_kodcodes_trials(tmp_path, sandbox):
    trials = kodcode_trials()
    assert len(trials) == 548
    assert len(kodcode_differences(trials, tmp_path, sandbox)) <= 0.03 * len(trials)


@pytest.mark.parametrize(
    "name",
    [
        "kodcode-algorithm-31.json.gz",
        "leetcodedataset-v0.3.1-test.jsonl.gz",
        "leetcodedataset-v0.2.0-nodes.jsonl.gz",
    ],
)
def test_a_slice_of_references_passes_sealed(name, tmp_path, sandbox):
    rows = [row for row in rows_of(f"problems/{name}") if "sortedcontainers" not in row.get("prompt", "")]
    score = Evaluator(write_rows(tmp_path / "p.jsonl", rows[:3]), sandbox=sandbox).verify()
    assert (score.pass_at_k[1].value, score.unsealed) == (1, 0)


def test_leetcodedatasets_own_responses_are_chat_answers(tmp_path, sandbox):
    path = write_rows(tmp_path / "p.jsonl", rows_of("problems/leetcodedataset-v0.2.0-nodes.jsonl.gz")[:3])
    score, _ = scored(path, path, sandbox=sandbox)
    assert score.pass_at_k[1].value == 0
    assert any("--extract chat" in warning for warning in score.warnings)
    assert scored(path, path, sandbox=sandbox, extract="chat")[0].pass_at_k[1].value == 1


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["v0.3.1-test", "v0.2.0-nodes"])
def test_leetcodedatasets_references(name, sandbox):
    require_built(leetcodedataset.FORMAT.environment)
    score = Evaluator(data_file(f"code/problems/leetcodedataset-{name}.jsonl.gz"), sandbox=sandbox).verify()
    assert score.statuses["passed"] >= 0.95 * score.samples


def classeval_records(tasks):
    """For each sample in order: whether each of its test classes succeeded."""
    recorded = json.loads(read_text(data_file("code/samples/classeval-chat-n5.class_result.json.gz")))
    return [
        [counts["testsRun"] > 0 == counts["errors"] + counts["failures"] for counts in sample.values()]
        for task in tasks
        for sample in recorded[task["task_id"]].values()
    ]


def classeval_scored(tasks, sandbox):
    score, rows = scored(tasks, data_file("code/problems/classeval.json.gz"), sandbox=sandbox)
    records = classeval_records(tasks)
    differing = [row for row, classes in zip(rows, records, strict=True) if row["passed"] is not all(classes)]
    return score, differing, sum(map(sum, records)) / sum(map(len, records))


def test_a_slice_of_classeval(sandbox):
    tasks = rows_of("samples/classeval-chat-n5.json.gz")[1:9]
    score, differing, methods = classeval_scored(tasks, sandbox)
    assert not differing
    assert 0 < score.pass_at_k[1].value < score.method_pass_at_k[1].value == pytest.approx(methods)


@pytest.mark.exhaustive
def test_classevals_recorded_verdicts(sandbox):
    require_built(classeval.ENVIRONMENT)
    score, differing, methods = classeval_scored(rows_of("samples/classeval-chat-n5.json.gz"), sandbox)
    assert score.samples == 500
    assert len(differing) <= 0.05 * score.samples
    assert score.method_pass_at_k[1].value == pytest.approx(methods, abs=0.02)
