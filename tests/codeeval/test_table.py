"""`codeeval table`, in each of its forms."""

import csv
import json

import pytest
from markdown_it import MarkdownIt

from codeeval import evaluate
from tests.browser import browser, visit  # noqa: F401
from tests.codeeval.conftest import INC
from tests.codeeval.in_process import codeeval
from tests.running import write_rows

ODD = "=a|b_<i>&\\x{"
# Of 20 tasks on each benchmark.
PASSES = {"strong": (19, 18), ODD: (17, 19), "weak": (2, 3)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, sandbox):
    folder = tmp_path_factory.mktemp("table")
    problems = write_rows(folder / "set.jsonl", [{**INC, "task_id": f"t{number}"} for number in range(20)])
    for place, (model, counts) in enumerate(PASSES.items()):
        for benchmark, count in zip(("one", "two"), counts, strict=True):
            rows = [
                {"task_id": f"t{n}", "completion": f"    return {'x + 1' if n < count else None}"}
                for n in range(20)
            ]
            output = folder / "runs" / f"{place}-{benchmark}_results.jsonl"
            evaluate(
                rows, problems=problems, sandbox=sandbox, output=output, model=model, benchmark=benchmark
            )
    endings = [word for ending in ("md", "tex", "csv", "html") for word in ("-o", folder / f"table.{ending}")]
    (folder / "table.txt").write_text(codeeval("table", folder / "runs", *endings).stdout)
    return folder


def test_scores_averages_and_gaps(folder):
    cells = json.loads(codeeval("table", folder / "runs", "--json").stdout)["cells"]
    found = {(cell["model"], cell["benchmark"]): (round(cell["value"], 3), cell["rank"]) for cell in cells}
    assert found == {
        ("strong", "one"): (0.95, "best"),
        ("strong", "two"): (0.9, "within_noise"),
        (ODD, "one"): (0.85, "within_noise"),
        (ODD, "two"): (0.95, "best"),
        ("weak", "one"): (0.1, "worse"),
        ("weak", "two"): (0.15, "worse"),
        ("strong", "Average"): (0.925, "best"),
        (ODD, "Average"): (0.9, "within_noise"),
        ("weak", "Average"): (0.125, "worse"),
    }
    assert all(cell["low"] < cell["value"] < cell["high"] for cell in cells)


def test_a_name_stays_text_in_every_form(folder):
    assert ODD in (folder / "table.txt").read_text()
    page = MarkdownIt().enable("table").render((folder / "table.md").read_text())
    assert "<td>=a|b_&lt;i&gt;&amp;\\x{</td>" in page
    assert "<strong>95.0</strong>" in page
    latex = (folder / "table.tex").read_text()
    assert r"=a\textbar{}b\_\textless{}i\textgreater{}\&\textbackslash{}x\{ & \underline{85.0}" in latex
    rows = list(csv.DictReader((folder / "table.csv").read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[1]["model"]) == (9, f"'{ODD}")


def test_the_page_leads_from_a_score_to_its_samples(folder, visit):  # noqa: F811
    tab = visit(folder / "table.html", viewport={"width": 420, "height": 800})
    assert (tab.text("#count"), tab.fits_its_window(), ODD in tab.text("#scores")) == (
        "120 of 120",
        True,
        True,
    )
    whisker = tab.page.locator("#scores .bar line").first
    cells = json.loads(codeeval("table", folder / "runs", "--json").stdout)["cells"]
    drawn = [float(whisker.get_attribute(end).rstrip("%")) / 100 for end in ("x1", "x2")]
    assert drawn == pytest.approx([cells[0]["low"], cells[0]["high"]], abs=1e-3)
    tab.page.click("#scores a:has-text('85.0%')")
    assert tab.text("#count") == "20 of 120"
    assert "return None" in tab.open()
    tab.choose("cause", "AssertionError: it returned None")
    assert tab.listed() == ["t17", "t18", "t19"]


def test_a_model_that_lacks_a_benchmark_has_no_average(folder):
    files = [folder / "runs" / f"{name}_results.jsonl" for name in ("0-one", "0-two", "2-one")]
    assert codeeval("table", *files).stdout.splitlines()[2].split()[-2:] == ["-", "-"]


def test_files_of_one_name_go_by_their_folders(tmp_path):
    for model, body in (("a", "len(string)"), ("b", "0")):
        (tmp_path / model).mkdir()
        write_rows(
            tmp_path / model / "samples.jsonl",
            [{"task_id": "HumanEval/23", "completion": f"    return {body}"}],
        )
    files = sorted(tmp_path.glob("*/samples.jsonl"))
    assert codeeval("evaluate", *files, "--output", f"{tmp_path}/out/").returncode == 0
    printed = codeeval("table", tmp_path / "out").stdout
    assert [line.split()[:2] for line in printed.splitlines()[:3]] == [
        ["Model", "humaneval"],
        ["a", "100.0"],
        ["b", "0.0"],
    ]
    assert "a on humaneval covers 1 of the set's 164 problems" in printed
    codeeval("evaluate", files[1], "--model", "a")
    assert "is a on humaneval, and so is" in codeeval("table", tmp_path / "out", files[1]).stderr


def test_what_cannot_be_shown_is_named(folder):
    assert "has no score: it needs 2 samples" in codeeval("table", folder / "runs", "--k", 2).stdout
    assert "must end in one of" in codeeval("table", folder / "runs", "-o", folder / "table.pdf").stderr


def test_joined_results_are_not_taken_for_one_models(folder, tmp_path):
    parts = [(folder / "runs" / f"{place}-one_results.jsonl").read_text() for place in (0, 2)]
    (tmp_path / "all.jsonl").write_text("".join(parts))
    run = codeeval("table", tmp_path / "all.jsonl")
    assert (run.returncode, "several models or benchmarks" in run.stderr) == (2, True)


@pytest.mark.parametrize(
    ("task", "column"),
    [("HumanEval/0", "humaneval"), ("BigCodeBench/0", "bigcodebench"), ("abc350_c", "unknown set")],
)
def test_another_tools_results_are_placed_by_their_ids(tmp_path, task, column):
    file = write_rows(tmp_path / "theirs.jsonl", [{"task_id": task, "passed": True}])
    assert json.loads(codeeval("table", file, "--json").stdout)["cells"][0]["benchmark"] == column
