"""CRUXEval, HumanEval-Infilling and the Pro sets."""

import gzip
import hashlib
import json

import pytest

from codeeval import Evaluator, InputError
from evalbase.files.jsonl import read_records
from problems.named_sets import NAMED_SETS
from tests.outside import data_file
from tests.running import write_rows

CRUX = {
    "id": "s",
    "code": "N = 2\ndef f(a, key=len):\n    return [key(a) * N]",
    "input": "'ab'",
    "output": "[4]",
}
whole_or_slice = pytest.mark.parametrize("step", [pytest.param(1, marks=pytest.mark.exhaustive), 25])


@pytest.fixture
def crux(sandbox, tmp_path):
    file = write_rows(tmp_path / "crux.jsonl", [CRUX])
    return lambda variant, text, **options: Evaluator(file, variant=variant, sandbox=sandbox).check(
        "s", text, **options
    )


@pytest.mark.parametrize(
    ("variant", "text", "status"),
    [
        ("output", " [4.0] # as in Python", "passed"),
        ("output", "[5]", "wrong_answer"),
        ("output", "[5] or True", "syntax_error"),
        ("output", "f( 'ab')", "syntax_error"),
        ("output", "[len('ab') * 2]", "syntax_error"),
        ("input", "f((1, N))", "passed"),
        ("input", "f(1, key=lambda n: n + 1)", "passed"),
        ("input", "f('abc')", "wrong_answer"),
        ("input", "f(1)", "wrong_answer"),
        ("input", "f('abc') or True", "syntax_error"),
        ("input", "[4] # f(", "syntax_error"),
        ("input", "f(globals().update(N=4) or 'a')", "wrong_answer"),
        ("input", "f(__import__('os')._exit(0))", "early_exit"),
    ],
)
def test_a_prediction_earns_only_what_its_value_does(crux, variant, text, status):
    verdict = crux(variant, text)
    assert (verdict.status, verdict.sealed) == (status, True)


@pytest.mark.parametrize(
    "text",
    [
        "So f('x') == [2].\n[ANSWER]\nassert f('==') == [4]\n[/ANSWER] Done.",
        "It is:\n```python\nassert f(')==', len) == [6]\nassert f('ab') == [4]\n```",
    ],
)
@pytest.mark.parametrize("variant", ["input", "output"])
def test_the_prediction_is_found_in_an_answer(crux, variant, text):
    assert crux(variant, text, extract="chat").passed


def test_cruxeval_needs_its_variant():
    with pytest.raises(InputError, match="--variant input or output"):
        Evaluator(data_file("code/problems/cruxeval.jsonl"))


@whole_or_slice
@pytest.mark.parametrize("variant", ["input", "output"])
def test_code_llamas_recorded_verdicts(variant, step, sandbox):
    file, rows = data_file(f"code/samples/cruxeval-{variant}-codellama7b-n10.scored.json.gz"), []
    evaluator = Evaluator(data_file("code/problems/cruxeval.jsonl"), variant=variant, sandbox=sandbox)
    evaluator.evaluate(file, k=1, limit=800 // step, on_row=rows.append)
    recorded = json.loads(gzip.decompress(file.read_bytes()))["raw_scored_generations"]
    differing = {
        (row["task_id"], row["completion"], row["result"])
        for row in rows
        if row["passed"] != recorded[row["task_id"]].pop(0)
    }
    assert (len(rows), differing) == (8000 // step, set())
    assert evaluator.verify(limit=800 // step).pass_at_k[1].value == 1


@whole_or_slice
@pytest.mark.parametrize(("name", "ending"), [("random-span", ".gz"), ("random-span-light", "")])
def test_the_recorded_verdicts_on_gaps(name, ending, step, sandbox):
    file, rows = data_file(f"code/samples/he-infilling-{name}-gpt4o-mini.results.jsonl{ending}"), []
    recorded = [record.fields for record in read_records(file)][::step]
    evaluator = Evaluator(data_file(f"code/problems/humaneval-infilling-{name}.jsonl.gz"), sandbox=sandbox)
    evaluator.evaluate(recorded, k=1, extract="stop", on_row=rows.append)
    pairs = zip(rows, recorded, strict=True)
    assert [
        (row["task_id"], row["result"], old["result"]) for row, old in pairs if row["passed"] != old["passed"]
    ] == []


@whole_or_slice
@pytest.mark.parametrize(
    "name",
    [
        "humaneval-pro.json.gz",
        "mbpp-pro.json.gz",
        *(
            f"humaneval-infilling-{kind}.jsonl.gz"
            for kind in ("single-line", "multi-line", "random-span", "random-span-light")
        ),
    ],
)
def test_the_references_pass(name, step, sandbox):
    rows = []
    Evaluator(data_file(f"code/problems/{name}"), sandbox=sandbox).verify(
        limit=None if step == 1 else 8, on_row=rows.append
    )
    assert [(row["task_id"], row["result"]) for row in rows if not row["passed"]] == []


@pytest.mark.parametrize("name", ["humaneval-pro", "mbpp-pro"])
def test_both_functions_of_a_chat_answer_are_kept(name, sandbox):
    file = data_file(f"code/problems/{name}.json.gz")
    row = list(read_records(file))[1].fields
    parts = "{raw_problem}{raw_solution}\n{new_problem}{new_solution}".format(**row)
    answer = f"Here:\n```python\n{parts}\n# Example\nprint(1 / 0)\n```"
    assert Evaluator(file, sandbox=sandbox).check(row["id"], answer, extract="chat").result == "passed"


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("cruxeval", "cruxeval.jsonl"),
        ("mbpp-pro", "mbpp-pro.json.gz"),
        ("humaneval-x-go", "humanevalx-go.jsonl.gz"),
        ("humaneval-infilling-single-line", "humaneval-infilling-single-line.jsonl.gz"),
    ],
)
def test_a_named_sets_checksum_is_that_of_the_published_file(name, file):
    data = data_file(f"code/problems/{file}").read_bytes()
    assert (
        hashlib.sha256(gzip.decompress(data) if file.endswith(".gz") else data).hexdigest()
        == NAMED_SETS[name].download.sha256
    )
