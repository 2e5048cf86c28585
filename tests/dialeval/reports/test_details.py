"""What a check found, in the report's language."""

from typing import get_args

import dialeval
from dialeval._reports.labels import DETAILS
from dialeval._scorers.numbers.comparison import Reason, conclude
from tests.dialeval.workbench import case

WORDED = {
    "是北京。": "答成了别的，应为：上海",
    "不是上海。": "否定了正确答案，应为：上海",
    "可能是上海，也可能是北京。": "在几个答案之间含糊其辞，应为：上海",
    "我不知道。": "没有给出答案",
    "是那座靠海的大城市。": "没有提到任何候选答案",
}


def test_a_report_words_the_details_and_the_results_keep_them(bench):
    check = {"kind": "slot", "value": "上海", "rivals": ["北京"]}
    asked = case("c", "寄到哪里？", "上海", "context", checks=[check])
    rows = bench.score([asked], [("c", reply) for reply in WORDED], language="zh")
    page = bench.output.with_suffix(".html").read_text("utf-8")
    for row, words in zip(rows, WORDED.values(), strict=True):
        assert words in page
        assert row["findings"][0]["detail"] not in page + bench.report
    assert "应为：上海" in bench.report
    dialeval.report(bench.run_dir, output=bench.output, language="en")
    assert "; expected 上海" in bench.report


def test_each_doubt_of_the_numeric_rule_has_words():
    assert {reason for reason in get_args(Reason) if conclude(reason).correct is None} <= DETAILS.keys()
