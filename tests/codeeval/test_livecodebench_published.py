"""Against the verdicts that LiveCodeBench's grader recorded for three models. Only the public tests are here."""

import gzip
import json
from collections import Counter

import pytest

from codeeval import Evaluator
from tests.outside import data_file

# docs/code/livecodebench.md lists each one's kind: this one calls readlines(), which there ends in an empty line.
PASS_ONLY_HERE = {"qwen25-7b": {("abc344_b", 0)}, "qwen25coder-7b-n10": set()}
TIMED_OUT = -3
WITHOUT_PUBLIC_TESTS = "abc350_c"


def recorded(name):
    return json.loads(gzip.decompress(data_file(f"code/samples/livecodebench-{name}.json.gz").read_bytes()))


@pytest.fixture(scope="module")
def problems():
    return data_file("code/problems/livecodebench-v6-public.jsonl.gz")


@pytest.fixture(scope="module")
def evaluator(sandbox, problems):
    return Evaluator(problems, sandbox=sandbox)


def verdicts(evaluator, entries):
    """By task and sample."""
    found, seen = {}, Counter()

    def note(row):
        task = row["question_id"]
        found[task, seen[task]] = row["passed"]
        seen[task] += 1

    samples = [{name: entry[name] for name in ("question_id", "code_list")} for entry in entries]
    assert list(evaluator.evaluate(samples, on_row=note).broken_problems) == [WITHOUT_PUBLIC_TESTS]
    return {key: passed for key, passed in found.items() if key[0] != WITHOUT_PUBLIC_TESTS}


@pytest.mark.parametrize("step", [15, pytest.param(1, marks=pytest.mark.exhaustive)])
def test_no_sample_that_o1_mini_has_graded_true_fails(evaluator, step):
    """Its file has no verdict for each test, so nothing is known of the samples that are graded false."""
    entries = [entry for entry in recorded("o1-mini.eval_all") if entry["graded_list"] == [True]]
    found = verdicts(evaluator, entries[::step])
    assert len(entries) == 602
    assert [key for key, passed in found.items() if not passed] == []


@pytest.mark.parametrize("is_whole", [False, pytest.param(True, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("model", PASS_ONLY_HERE)
def test_the_public_tests_give_the_recorded_verdicts(evaluator, problems, model, is_whole):
    rows = map(json.loads, gzip.decompress(problems.read_bytes()).splitlines())
    public = {row["question_id"]: len(json.loads(row["public_test_cases"])) for row in rows}
    entries, by_test = recorded(f"{model}.eval_all"), recorded(f"{model}.eval")[1]
    named = {task for task, _ in PASS_ONLY_HERE[model]}
    chosen = {
        place: entry
        for place, entry in enumerate(entries)
        if is_whole
        or entry["question_id"] in named
        or (place % 20 == 0 and not any(TIMED_OUT in results for results in by_test[str(place)]))
    }
    theirs, graded_true = {}, set()
    for place, entry in chosen.items():
        task = entry["question_id"]
        for sample, results in enumerate(by_test[str(place)]):
            theirs[task, sample] = results[: public[task]] == [True] * public[task]
            graded_true |= {(task, sample)} if entry["graded_list"][sample] else set()
    ours = verdicts(evaluator, chosen.values())
    assert set(ours.values()) == {True, False}
    assert [key for key, passed in ours.items() if key in graded_true and not passed] == []
    assert {key for key, passed in ours.items() if passed != theirs[key]} == PASS_ONLY_HERE[model]
