import pytest

from tests.dialeval.workbench import case

TOPICS = ["苹果", "书桌", "车票", "雨伞"]


def cluster(bench, wrong, right, **fields):
    """The row of the report on the cases that were answered wrongly."""
    cases = [case(f"w{index}", prompt, **fields) for index, prompt in enumerate(wrong)]
    cases += [case(f"r{index}", prompt) for index, prompt in enumerate(right)]
    bench.score(cases, [(each["case_id"], "9" if each["case_id"][0] == "w" else "8") for each in cases])
    return next(line for line in bench.report.splitlines() if "| Wrong or missing number | 4 |" in line)


@pytest.mark.parametrize(
    ("wrong", "right", "phrase"),
    [
        ("{}，打完折以后，多少钱？", "{}，多少钱？", "打完折以后"),
        ("After the discount, how much is {}?", "How much is {}?", "after the discount"),
    ],
)
def test_a_cluster_names_what_its_cases_share(bench, wrong, right, phrase):
    row = cluster(
        bench,
        map(wrong.format, TOPICS),
        map(right.format, TOPICS),
        level=2,
        domain="shop",
        metadata={"kind": "sale"},
    )
    assert f"L2 × 4; kind: sale × 4; 4 in shop; 4 prompts say “{phrase}”; 4 replies like “9”" in row


def test_wording_is_not_typical_if_right_answers_share_it_or_one_scenario_holds_it(bench):
    prompts = [f"{topic}，打完折以后，多少钱？" for topic in TOPICS]
    assert "prompts say" not in cluster(bench, prompts, prompts)
    assert "prompts say" not in cluster(bench, prompts, TOPICS, group="one")
