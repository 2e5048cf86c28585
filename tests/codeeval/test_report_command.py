"""What `codeeval report` reads and writes. tests/test_pages.py looks at the page itself."""

import json
import random
import re

import pytest

from codeeval import InputError, compare, evaluate
from codeeval._report.page import report
from evalbase.text import MAX_TEXT_CHARS
from evalbase.web import charts
from tests.codeeval.in_process import codeeval
from tests.running import read_rows, write_rows

PROMPT = "def inc(x):\n"


@pytest.fixture
def samples(tmp_path, sandbox, problem_file):
    path = write_rows(tmp_path / "s.jsonl", [{"task_id": "inc", "completion": "    return 2"}])
    evaluate(path, problems=problem_file(), sandbox=sandbox, output=results_of(path))
    return path


def results_of(samples):
    return samples.with_name("s.jsonl_results.jsonl")


def data_in(page):
    return json.loads(re.search('id="data">(.*?)</script>', page.read_text("utf-8"))[1])


def test_the_samples_name_their_results_and_the_page_goes_beside_them(samples):
    run = codeeval("report", samples, "--language", "zh-CN")
    page = samples.with_name("s.jsonl_results.html")
    assert (run.returncode, run.stdout, run.stderr) == (0, f"{page}\n", "")
    assert "<title>代码评测报告：s.jsonl</title>" in page.read_text("utf-8")
    assert report(samples, output=f"{samples.parent}/new/") == samples.parent / "new" / page.name


def test_prompts_come_only_from_the_set_that_was_scored(samples, problem_file):
    assert data_in(report(samples))["tasks"][0]["prompt"] == PROMPT
    moved = problem_file().rename(samples.with_name("moved.jsonl"))
    assert data_in(report(samples))["tasks"] == [{"id": "inc"}]
    assert data_in(report(samples, problems=moved))["tasks"][0]["prompt"] == PROMPT
    changed = problem_file(prompt="def inc(y):\n")
    assert data_in(report(samples))["tasks"] == [{"id": "inc"}]
    with pytest.raises(InputError, match="not the set that these results were scored on"):
        report(samples, problems=changed)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"output": "s.jsonl"}, "must name an HTML file"),
        ({"output": "s.jsonl/page.html"}, "cannot be written"),
        ({"language": "fr"}, "must be en or zh"),
        ({"problems": "humanevl"}, "did you mean"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_lost(samples, monkeypatch, options, cause):
    monkeypatch.chdir(samples.parent)
    before = {path: path.read_bytes() for path in samples.parent.iterdir()}
    with pytest.raises(InputError, match=cause):
        report(samples, **options)
    assert {path: path.read_bytes() for path in samples.parent.iterdir()} == before


def test_samples_that_were_never_scored_are_bad_input(samples):
    results_of(samples).unlink()
    run = codeeval("report", samples)
    assert (run.returncode, "codeeval evaluate" in run.stderr) == (2, True)


def test_joined_runs_and_missing_isolation_are_warned_of(samples):
    (row,) = read_rows(results_of(samples))
    assert "Before you rely" not in report(samples).read_text("utf-8")
    write_rows(
        results_of(samples), [row, {**row, "scored_with": {**row["scored_with"], "isolation": "none"}}]
    )
    page = report(samples).read_text("utf-8")
    assert "under different settings" in page
    assert "without isolation" in page


def test_a_text_is_embedded_once_and_a_huge_one_loses_its_middle(samples):
    (row,) = read_rows(results_of(samples))
    write_rows(results_of(samples), [{**row, "completion": "a" + "x" * 10**6 + "z"}] * 3)
    (text,) = data_in(report(samples))["texts"]
    assert (text[0], text[-1], len(text) < MAX_TEXT_CHARS + 50) == ("a", "z", True)


def test_the_ticks_of_a_curve_rise_from_1_to_the_largest_k():
    rng = random.Random(3)
    for largest in (*range(1, 30), *(rng.randrange(30, 10**6) for _ in range(200))):
        ticks = charts.ticks(largest)
        assert (ticks[0], ticks[-1], ticks) == (1, largest, sorted(set(ticks)))


CASES = 30
ODD_VALUES = [None, True, -1, 10**400, float("nan"), "", "\0\ud800", "passed", [], [[1]], {"a": float("inf")}]


def test_a_damaged_row_is_read_or_refused_by_name(samples):
    (row,) = read_rows(results_of(samples))
    rng, damaged = random.Random(5), samples.with_name("damaged.jsonl")
    inner = ["problems", "problems_total", "isolation"]
    names = [*row, "base_status", "base_failures", "extracted_program", "scored_as", *inner]
    blamed = []
    for name, value in rng.sample([(name, value) for name in names for value in ODD_VALUES], CASES):
        change = {"scored_with": {**row["scored_with"], name: value}} if name in inner else {name: value}
        write_rows(damaged, [{**row, **change}])
        for read in (report, lambda path: compare(path, path)):
            try:
                read(damaged)
            except InputError as error:
                blamed.append(error.path)
    assert (set(blamed), len(blamed) < 2 * CASES) == ({damaged}, True)
