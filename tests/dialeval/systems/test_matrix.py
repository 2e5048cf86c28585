"""The scorers end to end, on a sample that holds every dimension and level."""

import pytest

from dialeval._cases.dimensions import DIMENSIONS
from dialeval._cases.selection import Selection, select
from dialeval._generators.bundled import bundled_set
from tests.dialeval.systems.matrix import EMPTY_HANDED, FLAWS, score


@pytest.fixture(scope="module")
def cases():
    return select([case for case in bundled_set() if case.checks], Selection(limit=180))


def test_right_answers_in_varied_wording_pass(cases, tmp_path):
    for name, found in score("Right", cases, tmp_path).dimensions.items():
        assert found.score >= 0.98, name
        # A rule that decided nothing would be right every time.
        assert found.coverage >= 0.8, name


@pytest.mark.parametrize("system", EMPTY_HANDED)
def test_a_reply_that_commits_to_nothing_earns_nothing(cases, tmp_path, system):
    for name, found in score(system, cases, tmp_path).dimensions.items():
        assert found.scored, name
        assert found.score <= 0.05, name


@pytest.mark.parametrize("system", FLAWS)
def test_one_flaw_costs_most_in_its_own_dimension_and_the_report_names_it(cases, tmp_path, system):
    own, _ = FLAWS[system]
    summary = score(system, cases, tmp_path)
    scores = {name: found.score for name, found in summary.dimensions.items()}
    assert scores.pop(own) < min(scores.values())
    assert f"Weakest dimension: {DIMENSIONS[own][0]}" in summary.report.read_text("utf-8")
