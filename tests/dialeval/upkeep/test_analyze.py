import numpy as np
import pytest
from scipy import stats

from dialeval._cases.case import Case
from dialeval._cases.files import read_cases
from dialeval._reports import terminal
from dialeval._scorers.checks import CHECKS
from dialeval._tools.upkeep.analysis import _interval, analyze
from dialeval._tools.upkeep.analysis_text import analysis_blocks
from dialeval._tools.upkeep.score_table import ScoreTable
from dialeval._tools.upkeep.smaller_set import smaller_set
from evalbase.errors import InputError
from tests.dialeval.commanding import invoke_json
from tests.dialeval.upkeep.runs import add_run

CASES = [
    Case(case_id=f"{name}{number}", dimension=name, level=1 + number % 2, prompt=f"{name} {number}")
    for name in ("context", "instruction", "robustness")
    for number in range(40)
]


def add_systems(runs, count):
    """Context and instruction follow ability, robustness is mastered, and one case favours the weak."""
    rng = np.random.default_rng(0)
    for number, ability in enumerate(np.linspace(0.1, 0.9, count)):
        scores = {case.case_id: float(rng.random() < ability) for case in CASES[:80]}
        add_run(runs, f"s{number}", CASES, scores | {"context0": float(ability < 0.5), "context1": 0})


def test_it_finds_what_was_planted(bench):
    add_systems(bench.folder / "reports/runs", 8)
    found = invoke_json("analyze", "--output", "small.jsonl")
    context, robustness = found["dimensions"]["context"], found["dimensions"]["robustness"]
    assert (robustness["saturated"], robustness["separated"]) == (1, 0)
    assert context["separated"] > 0.4
    assert context["failed_by_all"] == 1 / 40
    assert min(found["cases"], key=lambda case: case["discrimination"] or 0)["case_id"] == "context0"
    related, constant, _ = found["correlations"]
    columns = [[scores[name] for scores in found["systems"].values()] for name in related["dimensions"]]
    assert related["spearman"] == pytest.approx(stats.spearmanr(*columns).statistic)
    assert related["interval"][0] > 0
    assert constant["spearman"] is None
    small = read_cases(bench.folder / "small.jsonl", CHECKS)
    assert [case.case_id for case in small] == found["smaller_set"]["case_ids"]
    assert len(small) <= 60
    assert len({(case.dimension, case.level) for case in small}) == 6
    held = found["smaller_set"]["held_out"]
    assert held["clear_kept"] >= 0.9 * held["clear_pairs"] > 10
    assert "systems left out of the choice" in terminal.render(analysis_blocks(analyze(size=12)))


@pytest.mark.parametrize(
    ("count", "withheld"),
    [(1, "dimensions cases correlations smaller_set"), (4, "correlations smaller_set"), (5, "smaller_set")],
)
def test_too_few_systems_give_no_figures(tmp_path, count, withheld):
    add_systems(tmp_path / "runs", count)
    found = analyze([tmp_path])
    assert {part for part, value in found.to_dict().items() if value is None} == set(withheld.split())
    assert "Too few systems" in terminal.render(analysis_blocks(found))
    with pytest.raises(InputError, match="Too few systems"):
        analyze([tmp_path], output=tmp_path / "small.jsonl")


def test_repeated_runs_and_twins_are_no_more_evidence(tmp_path):
    for _ in range(2):
        add_systems(tmp_path, 3)
    assert len(analyze([tmp_path]).table.systems) == 3
    assert "6, which score in only 3" in analyze([tmp_path], each_run=True).withheld["correlations"]


def test_unscored_cases_and_short_runs_are_left_out_and_named(tmp_path):
    add_systems(tmp_path, 3)
    add_run(tmp_path, "unjudged", CASES, {"context5": None})
    add_run(tmp_path, "short", CASES[:5])
    found = analyze([tmp_path])
    assert found.table.scores.shape == (4, 119)
    assert "'short'" in found.warnings[0]
    assert "1 of 120 cases" in found.warnings[1]


def test_the_held_out_check_sees_through_a_set_fitted_to_noise():
    rng, fitted, held_out = np.random.default_rng(0), [], []
    for _ in range(4):
        table = ScoreTable(list("abcdefg"), CASES[:40], rng.random((7, 40)), {"context": 1})
        small = smaller_set(table, 8)
        fitted.append(small.fitted.kept / small.fitted.pairs)
        held_out.append(small.held_out.kept / small.held_out.pairs)
    assert np.mean(held_out) < np.mean(fitted) - 0.05


@pytest.mark.parametrize("count", [5, 10])
def test_unrelated_dimensions_seldom_look_related(count):
    rng = np.random.default_rng(0)
    drawn = (np.corrcoef(rng.permutation(count), range(count))[0, 1] for _ in range(600))
    assert np.mean([low > 0 or high < 0 for low, high in (_interval(rho, count) for rho in drawn)]) <= 0.06
