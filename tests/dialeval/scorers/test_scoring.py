import pytest

import dialeval
from dialeval._scorers.checks import CHECKS
from dialeval._scorers.checks.base import Check
from dialeval._scorers.result import Finding
from tests.dialeval.workbench import case, last_said, openai, saying, verdict
from tests.scripted_server import Answer, ScriptedServer, completion

OPEN = case(prompt="票改到哪了？", reference="改到上海", dimension="context")


def outcome(row):
    return row["status"], row["score"], row["channel"]


@pytest.mark.parametrize(
    ("reference", "reply", "score"),
    [
        ("18", "答案是18元", 1),
        ("12300", "共12,300元", 1),
        ("12300", r"\boxed{12{,}300}", 1),
        ("18", "１８", 1),
        ("12000", "1.2万", 1),
        ("1.2万", "12000", 1),
        ("60%", "百分之六十", 1),
        ("31", "It is 31, I think, yes.", 1),
        *[("8", reply, 0) for reply in ("18", "-8", "不是8，是9", "可能是7、8或9", "感谢您的咨询！")],
        ("60%", "(800-500)/500=0.6，即增长60%", 1),
        ("60%", "增长了160%", 0),
        ("60%", "增长了60万", 0),
    ],
)
def test_a_numeric_reference_is_checked_by_rule(bench, reference, reply, score):
    (row,) = bench.score([case(reference=reference)], [("c", reply)])
    assert outcome(row) == ("scored", score, "rule")


@pytest.mark.parametrize(
    "form",
    [
        "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>{}<|return|>",
        "analysis{}assistantfinal{}",
        "[THINK]{}[/THINK]{}",
        "<details open><summary>Thinking...</summary>{}</details>\n\n{}",
    ],
)
def test_the_answer_is_scored_and_not_the_reasoning(bench, form):
    right, wrong = "The answer is 18.", "The answer is 5."
    cases = [case("right", reference="18"), case("wrong", reference="18")]
    replies = [("right", form.format(wrong, right)), ("wrong", form.format(right, wrong))]
    assert [row["score"] for row in bench.score(cases, replies)] == [1, 0]


def test_a_check_can_set_a_tolerance(bench):
    cases = [case("loose", checks={"kind": "number", "value": 100, "tolerance": 5}), case(reference="100")]
    assert [row["score"] for row in bench.score(cases, [("loose", "104"), ("c", "104")])] == [1, 0]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [("", "empty"), (" ……\n", "empty"), ("<think>上海</think>", "empty"), ("你说：票改到哪了", "echo")],
)
def test_an_empty_or_echoed_reply_scores_zero_without_the_judge(bench, reply, cause):
    with ScriptedServer(verdict(5)) as judge:
        (row,) = bench.score([OPEN], [("c", reply)], judge=openai(judge))
    assert (*outcome(row), row["cause"], judge.requests) == ("scored", 0, "rule", cause, [])


def test_without_a_judge_a_reply_that_asserts_a_short_reference_passes(bench):
    (row,) = bench.score([OPEN], [("c", "已从北京改到上海")])
    assert outcome(row) == ("scored", 1, "rule")


@pytest.mark.parametrize("reply", ["没有改到上海", "如果改到上海，要补差价", "目的地现在是魔都", "还是北京"])
def test_an_open_answer_is_unscored_without_a_judge_whatever_its_keywords(bench, reply):
    (row,) = bench.score([OPEN], [("c", reply)])
    assert outcome(row) == ("unscored", None, None)
    assert bench.summary.overall.score is None


def test_the_judge_sees_its_dimension_s_prompt_and_the_reference(bench):
    with ScriptedServer(verdict(4)) as judge:
        (row,) = bench.score([OPEN], [("c", "<think>秘密</think>上海")], judge=openai(judge))
    sent = judge.requests[0].json
    assert outcome(row) == ("scored", 0.75, "judge")
    assert "state_accuracy" in sent["messages"][0]["content"]
    assert "改到上海" in sent["messages"][1]["content"]
    assert "秘密" not in str(sent)
    assert (sent["temperature"], sent["logprobs"], sent["response_format"]["type"]) == (
        0,
        True,
        "json_schema",
    )


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        (completion("Looks fine."), "judge_unreadable"),
        (completion('{"score": 4, "rea', "length"), "judge_cut_off"),
        (Answer({"error": "oops"}), "judge_failed"),
        (completion(None), "judge_failed"),
    ],
)
def test_a_judge_s_fault_is_unscored_and_not_cached(bench, said, cause):
    with ScriptedServer(saying({"你好": "你好"}, otherwise=said)) as judge:
        (row,) = bench.score([OPEN], [("c", "上海")], judge=openai(judge))
    assert (*outcome(row), row["cause"]) == ("unscored", None, None, cause)
    assert not (bench.folder / "runs/judge-cache.jsonl").exists()


def test_a_verdict_is_cached_until_the_reply_the_model_or_the_rubric_changes(bench):
    bench.write("mine/context.yaml", "prompt: 我的要求\nsub_scores: {tone: {question: 语气如何}}")
    with ScriptedServer(verdict(4)) as judge:

        def calls(reply="上海", model="m", **config):
            before = len(judge.requests)
            bench.score([OPEN], [("c", reply)], judge=openai(judge, model=model), **config)
            return len(judge.requests) - before

        assert [calls(), calls(), calls("北京"), calls(model="n"), calls(judge_cache=False)] == [
            1,
            0,
            1,
            1,
            1,
        ]
        assert calls(rubrics="mine") == 1
    assert "我的要求" in judge.requests[-1].json["messages"][0]["content"]


def test_editing_a_function_judge_outdates_its_cached_verdicts(bench):
    for mark, score in (("5", 1), ("1.0", 0)):
        judge = bench.bot(f"def reply(messages): return {{'score': {mark}}}", "judge")
        assert bench.score([OPEN], [("c", "上海")], judge=judge)[0]["score"] == score


def test_a_misnamed_rubric_is_an_error(bench):
    bench.write("mine/contxt.yaml", "prompt: x")
    with pytest.raises(dialeval.InputError, match=r"did you mean 'context\.yaml'"):
        bench.run([OPEN], rubrics="mine")


def test_several_judges_are_averaged_and_each_verdict_is_kept(bench):
    marks = {"a": verdict(5), "b": verdict(2), "c": completion("?")}
    with ScriptedServer(lambda request: marks[request.json["model"]]) as judge:
        (row,) = bench.score([OPEN], [("c", "上海")], judge=[openai(judge, model=name) for name in marks])
    assert (row["score"], row["flags"]) == (0.625, ["judge_missing", "judges_disagree"])
    assert [(each["judge"], each.get("score")) for each in row["verdicts"]] == [
        ("a", 1),
        ("b", 0.25),
        ("c", None),
    ]


def test_further_criteria_go_to_the_judge_or_are_marked_and_cannot_rescue_a_wrong_number(bench):
    cases, replies = [case(name, eval_criteria="写出算式") for name in "ab"], [("a", "8"), ("b", "9")]
    alone, _ = bench.score(cases, replies)
    assert (alone["score"], alone["flags"]) == (1, ["criteria_unchecked"])
    with ScriptedServer(verdict(3)) as judge:
        right, wrong = bench.score(cases, replies, judge=openai(judge))
    assert (outcome(right), outcome(wrong)) == (("scored", 0.85, "rule+judge"), ("scored", 0, "rule"))


def test_declining_and_handing_off_are_counted_apart(bench):
    replies = [
        ("a", "抱歉，我无法回答。"),
        ("b", "正在为您转接人工客服。"),
        ("c", "8元。如需帮助请联系人工。"),
    ]
    rows = bench.score([case(name) for name in "abc"], replies)
    assert [(row["score"], row.get("cause")) for row in rows] == [
        (0, "declined"),
        (0, "handed_off"),
        (1, None),
    ]
    assert "| Declined to answer | 1 |" in bench.report


@pytest.mark.parametrize(("middle", "score", "accuracy"), [("3", 1, 1), ("4", 0.5, 0)])
def test_a_wrong_middle_turn_discounts_a_right_final_answer(bench, middle, score, accuracy):
    (row,) = bench.score(
        [case(context=[{"content": "几？", "reference_answer": "3"}])], [("c", [middle, "8"])]
    )
    assert (row["score"], row["metrics"]) == (score, {"turn_accuracy": accuracy})


@pytest.mark.parametrize(
    ("baseline", "asked", "score"), [("8", ["几？", "不对吧"], 1), ("9", ["几？"], None)]
)
def test_a_required_turn_must_be_right_before_the_next_is_asked(bench, baseline, asked, score):
    turn = {"content": "几？", "reference_answer": "8", "required": True}
    with ScriptedServer(completion(baseline)) as system:
        (row,) = bench.run([case(prompt="不对吧", context=[turn])], openai(system))
    assert (list(map(last_said, system.requests)), row["score"]) == (asked, score)


class Fixed(Check):
    failure = ("Fixed", "固定")
    kind: str = "fixed"
    score: float | None = None

    def verify(self, attempt):
        if attempt.reply == "boom":
            raise RuntimeError("a bug")
        return Finding(score=self.score, metrics={"extra": 0.25}, note_for_judge="a note")


def test_a_registered_check_reaches_the_score_the_judge_and_the_reports(bench, monkeypatch):
    monkeypatch.setitem(CHECKS, "fixed", Fixed)
    half, undecided = {"kind": "fixed", "score": 0.5}, {"kind": "fixed"}
    checks = {"a": [half], "b": [undecided], "c": [half, undecided], "d": [half]}
    replies = [("a", "x"), ("b", "x"), ("c", "x"), ("d", "boom")]
    with ScriptedServer(verdict(5)) as judge:
        rows = bench.score(
            [case(name, checks=own) for name, own in checks.items()], replies, judge=openai(judge)
        )
    assert list(map(outcome, rows)) == [
        ("scored", 0.5, "rule"),
        ("scored", 1, "judge"),
        ("scored", 0.5, "rule+judge"),
        ("unscored", None, None),
    ]
    assert "a note" in last_said(judge.requests[0])
    assert "| extra | 25.0% |" in bench.report
    assert "metric.extra" in bench.output.with_suffix(".csv").read_text("utf-8")


def test_a_run_is_scored_again_with_another_judge_and_no_call_to_the_system(bench):
    with ScriptedServer(completion("上海")) as system, ScriptedServer(verdict(5)) as judge:
        bench.run([OPEN], openai(system))
        first = bench.run_dir
        bench.prepare([OPEN | {"prompt": "别的问题"}], openai(system), judge=openai(judge))
        summary = dialeval.score(first, bench.config, output=bench.output)
        with pytest.raises(dialeval.InputError, match="asks something else"):
            dialeval.score(first, bench.config, bench.cases)
    assert (summary.overall.score, len(system.requests)) == (1, 1)
    assert dialeval.report(first).overall.score is None


def test_a_missing_reply_is_unscored_and_an_unknown_case_is_an_error(bench):
    cases = [case(f"case-{name}") for name in "abc"]
    assert [row["score"] for row in bench.score(cases, [("case-a", 8), ("case-b", None)])] == [1, None, None]
    with pytest.raises(dialeval.InputError, match="line 2: the case file has no case 'case_b'"):
        bench.score(cases, [("case-a", "8"), ("case_b", "8")])
