import json

import pytest
from typer.testing import CliRunner

import dialeval
from dialeval._cli import app
from dialeval._runs.calibration import CalibrationInUse, Standing
from dialeval._runs.folder import RunFolder
from dialeval._scorers.judge.adjustment import Adjustment
from dialeval._tools.comparison.comparing import compare
from tests.dialeval.workbench import case


def cases(count, dimension="robustness", **fields):
    return [case(f"{dimension[0]}{n}", f"第{n}题", "8", dimension, **fields) for n in range(count)]


def opinions(count):
    return [case(f"o{n}", f"意见{n}", "先道歉，再说明退款的办法和时间", "ambiguity") for n in range(count)]


@pytest.fixture
def scored(bench):
    """A run in which every reply is right, but for the `wrong` and the `missing`."""

    def score(chosen, wrong=(), missing=(), **config):
        ids = [each["case_id"] for each in chosen if each["case_id"] not in missing]
        replies = [(name, "请稍等片刻" if name[0] == "o" else "9" if name in wrong else "8") for name in ids]
        bench.score(chosen, replies, **config)
        return bench.summary.run_dir

    return score


def ids(chosen):
    return [each["case_id"] for each in chosen]


def run(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)])


def test_a_loss_in_one_dimension_is_not_hidden_by_a_gain_in_another(scored):
    noisy, context = cases(12), cases(12, "context")
    old, new = scored(noisy + context, ids(context)), scored(noisy + context, ids(noisy))
    done = run("compare", old, new, "--fail-on-regression", "--json")
    (found,) = json.loads(done.stdout)["comparisons"]
    assert {name: (each["difference"], each["verdict"]) for name, each in found["differences"].items()} == {
        "overall": (0, "within_noise"),
        "context": (1, "better"),
        "robustness": (-1, "worse"),
    }
    assert (done.exit_code, found["verdict"], found["warnings"]) == (1, "worse", [])
    assert [change["id"] for change in found["broke"]] == ids(noisy)
    assert [change["id"] for change in found["fixed"]] == ids(context)
    assert run("compare", old, new, "--max-drop", "0").exit_code == 0
    assert run("compare", old, new, "--max-drop", "鲁棒性=50%").exit_code == 1
    assert compare(old, new, weights="context=3,robustness=1")[0].differences["overall"].difference == 0.5


@pytest.mark.parametrize(("group", "verdict"), [("", "worse"), ("one scenario", "within_noise")])
def test_the_cases_of_a_scenario_count_as_one(scored, group, verdict):
    chosen = cases(10, group=group) + cases(30)[10:]
    assert compare(scored(chosen), scored(chosen, ids(chosen[:10])))[0].verdict == verdict


def test_the_interval_of_equal_scores_is_explained(bench, scored):
    old, same, worse = scored(cases(8)), scored(cases(8)), scored(cases(8), ["r0"])
    for new in (same, worse):
        said = run("compare", old, new, "--output", "both.md", "--language", "zh").stdout
        assert ("Equal scores still have an interval" in said) == (new == same)
        assert ("得分相同时仍有置信区间" in (bench.folder / "both.md").read_text("utf-8")) == (new == same)


def test_only_like_cases_that_both_scored_are_compared(scored):
    chosen = cases(10)
    edited = [{**chosen[1], "prompt": "另一题"}, {**chosen[2], "level": 3}, *chosen[3:], case("new")]
    old, new = scored(chosen, missing=["r3", "r5"]), scored(edited, ["r1", "r3"], missing=["r4", "r5"])
    (found,) = compare(old, new)
    assert (found.differences["overall"].shared, found.differences["overall"].difference) == (5, 0)
    assert found.left_out == {
        **{f"only_in_{side}": 1 for side in ("baseline", "candidate")},
        **{f"unscored_in_{side}": 1 for side in ("baseline", "candidate", "both")},
        "case_changed": 1,
    }
    assert "case sets differ in 3" in found.warnings[0]
    assert "too little to judge" in run("compare", old, new, "--max-drop", "100%").stderr


@pytest.mark.parametrize(("shared", "code"), [(30, 0), (8, 1)])
def test_without_a_judge_a_gate_passes_only_on_enough_cases(scored, shared, code):
    old, new = (scored(cases(shared) + opinions(20)) for _ in range(2))
    assert compare(old, new)[0].left_out == {"unscorable": 20}
    assert run("compare", old, new, "--fail-on-regression").exit_code == code


def test_runs_with_nothing_in_common_are_refused(scored):
    with pytest.raises(dialeval.InputError, match="no scored case to compare"):
        compare(scored(cases(2)), scored(cases(2, "context")))


def test_a_reviewers_score_counts(scored):
    old, new = scored(cases(3)), scored(cases(3), ["r0"])
    assert len(compare(old, new)[0].broke) == 1
    assert run("review", new, "r0", "--score", "1").exit_code == 0
    (found,) = compare(old, new)
    assert (found.broke, found.warnings) == ((), ("The candidate has scores that a reviewer gave: 1.",))


def test_differences_in_scoring_draw_warnings(scored, bench):
    judge = bench.bot("def reply(messages): return '{}'", "judge")
    old, new = scored(cases(2)), scored(cases(2), judge=judge, weights="customer_service")
    RunFolder(new).amend(calibration=CalibrationInUse(file="c.json", threshold=0.7))
    assert len(compare(old, new)[0].warnings) == 2
    fit = Standing(
        status="reliable",
        rows=20,
        spearman=0.8,
        adjustment=Adjustment(weights={}, mapping=(0.1, 0.3, 0.5, 0.7, 0.9)),
    )
    RunFolder(new).amend(
        calibration=CalibrationInUse(file="c.json", threshold=0.7, dimensions={"context": fit})
    )
    judges, calibration, weights = compare(old, new)[0].warnings
    assert "settings differ: judge" in judges
    assert "calibration differs" in calibration
    assert "weights differ" in weights
    bench.bot("def reply(messages): return '[]'", "judge")
    assert "judges' code" in compare(new, scored(cases(2), judge=judge))[0].warnings[0]


def test_a_run_is_found_by_any_of_its_names(scored, bench):
    runs = scored(cases(2)), scored(cases(2))
    (bench.folder / "reports" / "runs").mkdir(parents=True)
    old, new = (path.rename(bench.folder / "reports" / "runs" / path.name) for path in runs)
    dialeval.report(old, output="reports/r.md")
    for name in (old.name, old / "results.jsonl", "reports/r.md", "reports/r.csv"):
        (found,) = compare(name, "latest", output="elsewhere/c.md")
        assert (found.baseline, found.candidate) == (str(old), str(new))
    with pytest.raises(dialeval.InputError, match="not the report of a run"):
        compare("elsewhere/c.md", "latest")


@pytest.mark.parametrize(("language", "words"), [("en", "Broke (1)"), ("zh", "由对变错 (1)")])
def test_the_document_keeps_text_as_text_and_spares_other_files(scored, bench, language, words):
    chosen = [case("r0", "<script>|多少？")]
    old, new, path = scored(chosen), scored(chosen, ["r0"]), bench.folder / "c.md"
    compare(old, new, old, output=path, language=language)
    text = path.read_text("utf-8")
    assert words in text
    assert "&lt;script&gt;\\|多少？ | 8 | 9 |" in text
    assert ("同一次评测" in text) == (language == "zh")
    with pytest.raises(dialeval.InputError, match="something other than a comparison"):
        compare(old, new, output=bench.output)
