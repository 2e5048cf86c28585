"""Both HTML reports, in a real browser."""

import itertools
import json
import re

import pytest

import codeeval
import dialeval
from codeeval._report.page import report
from dialeval._reports import files
from dialeval._reports.blocks import Heading, Paragraph
from dialeval._tools.reviews import review
from tests.browser import browser, visit
from tests.codeeval.conftest import INC, sandbox
from tests.dialeval.conftest import bench
from tests.dialeval.workbench import case, openai, verdict
from tests.running import read_rows, write_rows
from tests.scripted_server import ScriptedServer

__all__ = ["bench", "browser", "sandbox", "visit"]

MARKUP = """</script><!--<script>"'><img src=x onerror=alert(1)>&amp;"""
HOSTILE = f"{MARKUP}\u2028\u202e\ud83d\0end"
PHONE = {"viewport": {"width": 360, "height": 700}}

DOUBLE = {**INC, "task_id": "t/2", "prompt": "def inc(x):\n    'Doubles.'\n"}
BODIES = {"t/1": ["x + 1", "x + 1 + 0", "x - 1", "1 / 0"], "t/2": ["x - 1", "0", "0", "'好'"]}


@pytest.fixture
def scored(sandbox, tmp_path):
    def scored(problems, samples, **options):
        results = tmp_path / "s.jsonl_results.jsonl"
        problem_file = write_rows(tmp_path / "p.jsonl", problems)
        codeeval.evaluate(samples, problems=problem_file, sandbox=sandbox, output=results, **options)
        return results

    return scored


@pytest.fixture
def results(scored):
    samples = [
        {"task_id": task, "completion": f"    return {body}"} for task in BODIES for body in BODIES[task]
    ]
    return scored([{**INC, "task_id": "t/1"}, DOUBLE, {**INC, "task_id": "t/3"}], samples)


def assert_stays_text(tab, *selectors):
    for selector in selectors:
        assert MARKUP in tab.text(selector), selector
    assert (tab.count("img"), tab.count("script")) == (0, 2)
    assert not re.search("[\u202e\ud800-\udfff]", tab.text("main"))


def test_the_code_page_gives_the_score_and_leads_to_each_failing_call(results, visit):
    tab = visit(report(results))
    assert tab.text(".answer strong") == "pass@1 25.0%"
    assert re.search(r"pass@4\s*50\.0%", tab.text("#estimates"))
    assert "Only 2 of the set's 3 tasks" in tab.text(".notice")
    assert (tab.count(".curve circle"), tab.count(".curve polygon")) == (3, 1)
    assert (tab.text(".grid .shade-2"), tab.text(".grid .shade-0")) == ("1", "2")

    tab.choose("status", "wrong_answer")
    assert tab.text("#count") == "5 of 8"
    tab.search("Ｘ - 1")
    assert tab.listed()[:2] == ["t/1", "t/2"]
    assert "def inc(x):\n    return x - 1" in tab.open()
    assert "Failing callinc(1)It returned0The testassert candidate(1) == 2" in tab.open()
    tab.search("好")
    assert tab.listed() == ["t/2"]
    tab.page.click("#clear")
    assert tab.text("#count") == "8 of 8"
    tab.page.click("#statuses >> text=Runtime error")
    assert "ZeroDivisionError: division by zero" in tab.open()
    tab.page.click("#statuses >> text=AssertionError: it returned a wrong number")
    assert tab.text("#count") == "4 of 8"
    tab.page.click("#statuses >> text=AssertionError: it returned a wrong text")
    assert tab.text("#count") == "1 of 8"


def test_the_code_page_works_by_keyboard(results, visit):
    tab = visit(report(results))
    tab.page.focus(".grid a")
    for key in ("ArrowRight", "Enter"):
        tab.page.keyboard.press(key)
    assert tab.listed() == ["t/2"] * 4
    tab.page.wait_for_selector(".item[open] > summary:focus")
    tab.page.keyboard.press("/")
    tab.page.keyboard.type("'好'")
    assert tab.text("#count") == "1 of 8"


def test_a_large_result_builds_only_the_rows_in_view(results, visit):
    rows = itertools.islice(itertools.cycle(read_rows(results)), 16_400)
    write_rows(results, [{**row, "completion": f"{row['completion']} # n{n}n"} for n, row in enumerate(rows)])
    tab = visit(report(results))
    assert (tab.text("#count"), tab.count(".item"), tab.count(".body")) == ("16,400 of 16,400", 25, 0)
    tab.page.click("#more")
    assert tab.count(".item") == 50
    tab.search("n16399n")
    assert "return '好' # n16399n" in tab.open()


def test_a_harness_error_is_no_failure_and_withholds_the_score(scored, visit):
    broken = {**INC, "task_id": "broken", "test": "import nowhere\n" + INC["test"]}
    samples = [{"task_id": task, "completion": "    return x + 1"} for task in ("inc", "broken")]
    tab = visit(report(scored([INC, broken], samples)))
    assert (tab.text(".answer strong"), tab.count(".curve, #estimates")) == ("No score", 0)
    assert (tab.text(".grid .shade-odd"), tab.count(".shade-0:is(a), .badge.bad")) == ("broken", 0)
    assert "This says nothing of the sample" in tab.open()
    assert "nsealed" not in tab.text("header")


def test_unsealed_samples_are_marked(scored, visit):
    callback = {
        **INC,
        "task_id": "apply",
        "test": "def check(candidate):\n    assert candidate(lambda: 2) == 2\n",
        "canonical_solution": "    return x()\n",
    }
    samples = [{"task_id": task, "completion": "    return 2"} for task in ("inc", "apply")]
    tab = visit(report(scored([INC, callback], samples)))
    tab.page.click("text=Unsealed samples: 1.")
    assert tab.listed() == ["apply"]
    assert "could have forged a pass" in tab.open()


def test_base_and_plus_are_told_apart(scored, visit, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    problem = {**INC, "base_input": [[1]], "plus_input": [[5]], "atol": 0}
    samples = [{"task_id": "inc", "completion": f"    return {body}"} for body in ("x + 1", "2", "0", "0")]
    tab = visit(report(scored([problem], samples), language="zh"), **PHONE)
    assert re.search(r"pass@1\s*25\.0%.*50\.0%", tab.text("#estimates"))
    assert (tab.count(".curve polyline"), tab.count(".grid .marked")) == (2, 1)
    tab.choose("suites", "plus")
    assert "失败的调用inc(5)" in tab.open()
    assert "base 输入通过plus 输入答案错误" in tab.open()
    assert tab.fits_its_window()


def test_an_extracted_program_is_shown_with_the_answer_that_held_it(scored, visit):
    answer = "Sure:\n```python\ndef inc(x):\n    return x + 2\n```"
    tab = visit(report(scored([INC], [{"task_id": "inc", "completion": answer}], extract="chat")))
    assert f"Before extraction{answer}" in tab.open()
    assert tab.text(".program").endswith("def inc(x):\n    return x + 2")
    assert "Sure" not in tab.text(".program")


def test_unextracted_chat_answers_and_uneven_samples_are_explained(scored, visit):
    answer = {"task_id": "inc", "completion": "Sure:\n```python\ndef inc(x):\n    return x + 1\n```"}
    tab = visit(report(scored([INC, DOUBLE], [answer, answer, {"task_id": "t/2", "completion": "    pass"}])))
    assert "look like chat answers: 2. Try --extract chat" in tab.text("header")
    assert "Tasks have from 1 to 2 samples" in tab.text("header")


def test_another_tools_failures_are_not_called_wrong_answers_or_unsealed(tmp_path, visit):
    rows = [
        {"task_id": "HumanEval/0", "completion": "    oops", "passed": False, "result": "failed: no oops"}
    ]
    tab = visit(report(write_rows(tmp_path / "theirs.jsonl", rows)))
    assert "def has_close_elements" in tab.open()
    assert "scored by another tool: 1" in tab.text("header")
    assert (tab.text(".item > summary .badge"), "nsealed" in tab.text("header")) == ("Failed", False)


def test_hostile_text_stays_text_in_the_code_page(results, visit):
    texts = ("task_id", "completion", "result", "exception", "missing_module", "failing_call", "returned")
    row = read_rows(results)[2]
    row.update(
        dict.fromkeys((*texts, "failing_test", "extracted_program"), HOSTILE), completion=f"A{HOSTILE}"
    )
    row["scored_with"].update({HOSTILE: {HOSTILE: HOSTILE}, "problems": HOSTILE})
    tab = visit(report(write_rows(results.with_name("<img src=x>.jsonl"), [row])), **PHONE)
    tab.page.click(".grid a")
    assert tab.open().count(MARKUP) == 7
    assert_stays_text(tab, "header", "#statuses", "#filters", ".item > summary", "#settings")
    assert tab.page.title() == "Code evaluation: <img src=x>.jsonl"
    assert tab.fits_its_window()


@pytest.mark.parametrize("has_policy", [True, False])
def test_the_policy_stops_markup_that_got_past_escaping(results, visit, has_policy):
    path = report(results)
    page = path.read_text("utf-8").replace("<h1>", "<script>document.title = 'ran'</script><h1>")
    path.write_text(page if has_policy else page.replace("Content-Security-Policy", "x"), "utf-8")
    tab = visit(path)
    assert (tab.page.title() != "ran", bool(tab.complaints)) == (has_policy, has_policy)
    tab.complaints.clear()


@pytest.fixture
def dialogs(bench):
    turn = {"content": "我有3个箱子，记住了吗？", "reference_answer": "3"}
    cases = [
        case("k1", "一共几个？", metadata={"constraints": 2}),
        case("k10", "一共几台？", level=2, metadata={"constraints": 3}),
        case("c1", "又来了5个，现在呢？", dimension="context", context=[turn]),
        case("a1", "他是谁？", "李师傅", dimension="ambiguity", eval_criteria="指代正确"),
        case("r1", dimension="robustness"),
    ]
    replies = [("k1", "8"), ("k10", "9"), ("c1", ["4个", "8个"]), ("a1", "<think>想一想</think>王师傅")]
    with ScriptedServer(verdict(2, reason="认错了人")) as judge:
        bench.score(cases, replies, judge=openai(judge))
    return bench.output.with_suffix(".html")


def test_the_dialog_page_has_the_sections_of_the_markdown(bench, dialogs, visit):
    tab = visit(dialogs)
    assert tab.text("h2").splitlines() == re.findall("^## (.*)", bench.report, re.MULTILINE)
    assert f"**{tab.text('.answer p:first-child strong')}**" in bench.report
    # Two dimensions have no score, and are not drawn as 0.
    assert (tab.count(".radar circle"), tab.count(".radar .area")) == (3, 0)
    assert "1 of 5 dialogs is unscored" in tab.text("header .notice")


def test_a_new_section_appears_in_both_reports(bench, dialogs, visit, monkeypatch):
    monkeypatch.setattr(files, "SECTIONS", [*files.SECTIONS, lambda _: [Heading("New"), Paragraph("Words.")]])
    dialeval.report(bench.run_dir, output=bench.output)
    assert bench.report.endswith("## New\n\nWords.\n")
    assert visit(dialogs).text("section:last-of-type").split() == ["New", "Words."]


def test_the_dialog_page_leads_to_each_transcript_and_its_reasons(dialogs, visit):
    tab = visit(dialogs)
    assert (tab.listed()[0], tab.listed()[-1]) == ("k10", "r1")
    tab.choose("outcome", "unscored")
    assert "No reply was supplied" in tab.open()
    tab.page.click("#clear")
    tab.search("认错了人")
    assert tab.listed() == ["a1"]
    for words in ("他是谁？", "想一想", "王师傅", "李师傅", "指代正确", "25.0% Judge", "认错了人"):
        assert words in tab.open()
    tab.search("K1")
    assert tab.listed() == ["k1", "k10"]
    tab.page.click("section:has-text('constraints by depth') .shade-0 a")
    assert tab.listed() == ["k10"]
    assert "0.0% Check number" in tab.open()
    tab.page.click("section:has-text('Scores by dimension') >> text=Context")
    assert "4个This turn: 0.0% Wrong or missing number" in tab.open()


def test_a_reviewed_dialog_shows_both_scores(bench, dialogs, visit):
    review(bench.run_dir, "a1", score=1, rubric_needs_fixing=True, note="两人都对")
    dialeval.report(bench.run_dir, output=bench.output, language="zh")
    tab = visit(dialogs, color_scheme="dark", **PHONE)
    tab.choose("review", "overridden")
    assert tab.text(".item > summary .badge").splitlines() == ["100.0%", "原 25.0%", "评分标准待修正"]
    assert re.search(r"原始得分 25\.0%.*现为 100\.0%两人都对", tab.open())
    assert tab.fits_its_window()


def test_hostile_text_stays_text_in_the_dialog_page(bench, visit):
    fields = {
        "context": [{"role": role, "content": HOSTILE} for role in ("system", "user", "assistant")],
        "metadata": {"kind": HOSTILE},
        **dict.fromkeys(("eval_criteria", "domain"), HOSTILE),
    }
    cases = [case(HOSTILE, HOSTILE, HOSTILE, **fields), case("other")]
    with ScriptedServer(verdict(1, reason=MARKUP)) as judge:
        replies = [(HOSTILE, f"<think>{HOSTILE}</think>不是{HOSTILE}不是"), ("other", "8")]
        rows = bench.score(cases, replies, judge=openai(judge, model=MARKUP))
    review(bench.run_dir, rows[0]["case_id"], score=0, note=MARKUP, reviewer=MARKUP)
    manifest = bench.run_dir / "run.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_bytes()), "system": MARKUP}))
    dialeval.report(bench.run_dir, output=bench.output)
    tab = visit(bench.output.with_suffix(".html"), **PHONE)
    tab.page.click("td.links a")
    assert tab.text("#count") == "1 of 2"
    assert tab.open().count(MARKUP) == 15
    assert_stays_text(tab, "h1", "title", "h3", "td", "pre", "#filters", ".item > summary")
    assert tab.fits_its_window()
