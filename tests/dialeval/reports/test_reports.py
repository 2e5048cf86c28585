import csv
import random
import re

import pytest
from markdown_it import MarkdownIt

import dialeval
from dialeval._reports import markdown
from dialeval._reports.blocks import Bullets, Heading, Paragraph, Table
from dialeval._reports.gate import Gate
from tests.dialeval.workbench import case

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def mixed(bench, **config):
    """Context is 3 of 4 right; robustness has 1 wrong and 3 unscored; ambiguity is all unscored."""
    cases = [case(f"c{index}", dimension="context", level=1 + index % 2) for index in range(4)]
    cases += [
        case(f"r{index}", reference="好" if index else "8", dimension="robustness") for index in range(4)
    ]
    cases += [case("a", reference="好", dimension="ambiguity")]
    bench.score(
        cases, [(each["case_id"], "9" if each["case_id"][-1] == "0" else "8") for each in cases], **config
    )
    return bench.summary


def table(bench):
    with bench.output.with_suffix(".csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_unscored_cases_are_not_zeros_and_show_in_the_bounds(bench):
    summary = mixed(bench)
    overall, robustness = summary.overall, summary.dimensions["robustness"]
    assert (overall.score, overall.scored, overall.unscored) == (0.375, 5, 4)
    assert overall.bounds == pytest.approx((0.75 / 3, (0.75 + 0.75 + 1) / 3))
    assert overall.coverage == pytest.approx(1.25 / 3)
    assert (robustness.score, robustness.bounds, summary.dimensions["ambiguity"].score) == (
        0,
        (0, 0.75),
        None,
    )
    assert "from 5 of 9 cases in 2 of 5 dimensions" in bench.report
    assert "not a complete set" in bench.report
    assert [row["score"] for row in table(bench)[4:6]] == ["0.0", ""]


def test_the_weakest_dimension_is_named_with_a_wrong_reply_and_its_cluster(bench):
    cases = [
        case(f"{name}{n}", f"{name}{n}？", dimension=name)
        for name in ("context", "robustness")
        for n in range(8)
    ]
    bench.score(cases, [(each["case_id"], "8" if each["dimension"] == "context" else "9") for each in cases])
    assert bench.summary.weakest == "robustness"
    assert "**Weakest dimension: Robustness 0.0%.**" in bench.report
    assert "**System:** 9\n\n**Expected:** 8" in bench.report
    assert "| Robustness | Wrong or missing number | 8 |" in bench.report


def test_no_dimension_is_called_weakest_when_the_gap_is_noise(bench):
    assert mixed(bench).weakest is None
    assert "within noise of one another: Robustness 0.0%, Context 75.0%" in bench.report
    assert "Typical wrong replies" in bench.report


def test_weights_and_language_can_change_afterwards(bench):
    mixed(bench)
    summary = dialeval.report(
        bench.run_dir, output=bench.output, weights="context=3,robustness=1", language="zh"
    )
    assert summary.overall.score == 0.5625
    assert "鲁棒性 0.0%" in bench.report


def test_cases_of_one_scenario_widen_the_interval(bench):
    def width(grouping):
        cases = [case(f"c{index}", group=grouping(index)) for index in range(40)]
        bench.score(cases, [(f"c{index}", "8" if index < 20 else "9") for index in range(40)])
        low, high = bench.summary.overall.interval
        return high - low

    assert width(lambda index: index // 10) > 2 * width(lambda index: None)


@pytest.mark.parametrize(
    ("floors", "coverage", "failure"),
    [
        (["0.375"], 0.4, None),
        (["38%"], 0.4, "overall is 0.3750, under 0.38"),
        (["0.1"], None, "41.7% of its cases scored"),
        ([], 0.5, "41.7% of its cases scored"),
        (["context=0.75"], None, None),
        (["ambiguity=0"], 0, "ambiguity has no case scored"),
    ],
)
def test_a_gate_needs_the_score_and_the_coverage(bench, floors, coverage, failure):
    failures = list(
        Gate.parse(floors, None if coverage is None else str(coverage)).score_failures(mixed(bench))
    )
    assert [failure in each for each in failures] == ([True] if failure else [])


@pytest.mark.parametrize("typed", ["80", "nan", "high", "contxt=0.5"])
def test_a_gate_that_makes_no_sense_is_bad_input(typed):
    with pytest.raises(dialeval.InputError, match="--fail-under"):
        Gate.parse([typed], None)


@pytest.mark.parametrize(
    "reply", ["=1+1", " @SUM(9)", "-9", "<script>alert(9)</script>", 'a|b,"9"\r\n# 你好', "![9](x) **b** `c`"]
)
def test_a_hostile_reply_stays_text(bench, reply):
    bench.score([case(prompt="你好")], [("c", reply)])
    html = PARSER.render(bench.report)
    assert not re.search("<(script|img|a|strong>b<|code>c<|h1>你好)", html)
    assert MarkdownIt().utils.escapeHtml(" ".join(reply.split())) in " ".join(html.split())
    (row,) = table(bench)
    assert (row["prompt"], row["reply"]) == ("你好", "'" * (reply.strip()[0] in "=@-") + reply)
    assert bench.output.with_suffix(".csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert "你好" in (bench.run_dir / "results.jsonl").read_text("utf-8")


def test_huge_and_broken_text_fits_an_excel_cell(bench):
    broken = case("c\ud83d", "半\ud83d", "个\ud83d", domain="\ud83d", metadata={"note": "\ud83d"})
    bench.score([broken], [("c\ud83d", "头\0\ud83d" + "😀" * 20_000 + "尾")])
    (row,) = table(bench)
    assert len(row["reply"].encode("utf-16-le")) // 2 <= 32_767
    assert (row["reply"][0], row["reply"][-1], row["anomaly"]) == ("头", "尾", "1")


def test_any_text_comes_back_from_markdown_as_it_went_in():
    rng = random.Random(5)
    pieces = [*"\\`*_[]()<>|~#&!-+=.:$ a1好", "&lt;", "1.", "---"]
    for _ in range(400):
        text = " ".join("".join(rng.choices(pieces, k=rng.randint(1, 8))).split()) or "x"
        blocks = [Heading(text), Paragraph(text), Bullets([Paragraph(text)]), Table([text], [[text]])]
        inlines = [
            token.children for token in PARSER.parse(markdown.render(blocks)) if token.type == "inline"
        ]
        assert [[(part.type, part.content) for part in parts] for parts in inlines] == [[("text", text)]] * 5


@pytest.mark.parametrize("output", ["cases.jsonl", "r.csv", "cases.jsonl/r.md"])
def test_a_report_with_nowhere_to_go_is_refused_before_the_run(bench, output):
    bench.prepare([case()])
    with pytest.raises(dialeval.InputError):
        dialeval.run(bench.config, bench.cases, output=output)
    assert not list(bench.folder.glob("runs/*"))
