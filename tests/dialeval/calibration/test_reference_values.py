"""The figures of docs/dialog/calibration.md, from public ratings."""

import pytest

from tests.dialeval.commanding import invoke, invoke_json
from tests.outside import data_file

LLMEVAL = "dialog/human_llmeval2_zh.jsonl.gz"


@pytest.fixture(scope="module")
def llmeval():
    aspects = ("Correctness", "Accuracy", "Fluency")
    return invoke_json("calibrate", data_file(LLMEVAL), "--human", ",".join(f"human.{a}" for a in aspects))


def test_topical_chat_gives_the_published_correlations():
    path = data_file("dialog/human_topicalchat_usr_en.jsonl.gz")
    found = invoke_json("calibrate", path, "--judge", "unieval.overall", "--human", "human.overall")
    figures = [found[name] for name in ("pearson", "spearman", "kendall")]
    assert figures == pytest.approx([0.632796, 0.662583, 0.487272], abs=5e-7)
    assert found["read"]["group"] == "context_id"


def test_fed_lists_are_raters():
    path = data_file("dialog/human_fed_dialogs_en.jsonl.gz")
    assert "--judge and --human" in invoke("calibrate", path, code=2)
    found = invoke_json("calibrate", path, "--judge", "gpt4.ovr", "--human", "human.Overall")["dimensions"]
    assert (found["all"]["spearman"], found["all"]["rater_spearman"]) == pytest.approx(
        (0.725, 0.468), abs=5e-4
    )


@pytest.mark.parametrize(
    ("name", "by_answer", "by_system"),
    [("Correctness", 0.720, 0.963), ("Accuracy", 0.569, 0.895), ("Fluency", 0.175, 0.499)],
)
def test_llmeval_correlations(llmeval, name, by_answer, by_system):
    found = llmeval["dimensions"][name]
    assert (found["spearman"], found["system_spearman"]) == pytest.approx((by_answer, by_system), abs=5e-4)


def test_fluency_is_unreliable_although_most_scores_are_identical(llmeval):
    fluency = llmeval["dimensions"]["Fluency"]
    assert fluency["identical"] == pytest.approx(0.799, abs=5e-4)
    assert fluency["kappa"] == pytest.approx(0.138, abs=5e-4)
    assert sorted(llmeval["unreliable"]) == ["Accuracy", "Fluency"]
    assert llmeval["dimensions"]["Correctness"]["refit"] is None


@pytest.mark.parametrize(
    ("name", "errors"),
    [("Accuracy", [1.547, 1.339, 0.915, 1.158]), ("Fluency", [0.566, 0.517, 0.241, 0.384])],
)
def test_the_refit_lowers_the_squared_error_on_unseen_questions_but_not_the_absolute(llmeval, name, errors):
    found = llmeval["dimensions"][name]
    unseen = found["refit"]["held_out"]
    assert (llmeval["read"]["group"], found["groups"], found["refit"]["outcome"]) == (
        "question_id",
        103,
        "kept",
    )
    figures = [unseen[key] for key in ("rmse_before", "rmse_after", "mae_before", "mae_after")]
    assert figures == pytest.approx(errors, abs=5e-4)
    assert unseen["spearman"] == found["spearman"]


def test_the_bias_by_subject(llmeval):
    flags = ("--human", "human.Accuracy", "--dimension", "subject", "--threshold", 0.01)
    found = invoke_json("calibrate", data_file(LLMEVAL), *flags)["dimensions"]
    biases = [
        own["bias"]
        for own in (llmeval["dimensions"]["Accuracy"], found["Accuracy / Law"], found["Accuracy / Medicine"])
    ]
    assert biases == pytest.approx([0.10, 1.47, -0.86], abs=5e-3)
