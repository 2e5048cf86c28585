import pytest

from dialeval._scorers.numbers import check_number, parse_reference
from dialeval._scorers.numbers.markup import plain_text
from dialeval._scorers.numbers.scanner import scan
from tests.dialeval.scorers.numbers.replies import HARD_REPLIES, REPLIES


def check(reply, reference, question=""):
    return check_number(reply, parse_reference(reference), question=question)


@pytest.mark.parametrize(
    ("reply", "reference"),
    [
        ("答案是18元", "18"),
        ("共12,300元", "12300"),
        (r"\boxed{12{,}300}", "12300"),
        ("１８", "18"),
        ("1.2万", "12000"),
        ("百分之六十", "60%"),
        ("It is 31, I think, yes.", "31"),
        ("(800-500)/500=0.6，即增长60%", "60%"),
    ],
)
def test_the_usual_forms_pass(reply, reference):
    assert check(reply, reference).correct is True


@pytest.mark.parametrize(
    ("reply", "reference", "found", "reason"),
    [
        ("18", "8", "18", "wrong_value"),
        ("-8", "8", "-8", "wrong_value"),
        ("不是8，是9", "8", "9", "wrong_value"),
        ("可能是7、8或9", "8", "7、8或9", "hedged"),
        ("增长了160%", "60%", "160%", "wrong_value"),
        ("增长了60万", "60%", "60万", "wrong_unit"),
        ("不是8", "8", None, "absent"),
        ("I don't think it's 8.", "8", None, "absent"),
        ("答案为8的说法是错误的", "8", None, "absent"),
    ],
)
def test_only_the_final_single_answer_counts(reply, reference, found, reason):
    result = check(reply, reference)
    assert (result.correct, result.found, result.reason) == (False, found, reason)


@pytest.mark.parametrize(
    "reply",
    [
        "8到9之间", "答案是8或9", "答案是8，也可能是9", "七八个", "答案可能是7，可能是8，也可能是9。",
        "7, 8, 9", "8\n9", "答案：7，8，9", r"\boxed{7} 或 \boxed{8}", "between 8 and 10", "Either 7 or 8.",
        "8±1", "8-9", "8万多", "Maybe 7. Maybe 8.", "要么7要么8", "**7**、**8**都有可能",
        "The answer is 8, or it could be 9.",
    ],
)  # fmt: skip
def test_hedges_and_ranges_fail(reply):
    result = check(reply, "8")
    assert (result.correct, result.reason) == (False, "hedged")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("", "no_number"),
        ("十分抱歉，请稍等一下，我们一起看看。", "no_number"),
        ("请看第8条，8月5日生效。", "no_number"),
        ("答案是8。答案是9。", "ambiguous"),
        ("答案是8。不对。", "ambiguous"),
        ("我不确定是不是8", "ambiguous"),
        ("答案是 2×4", "ambiguous"),
        ("He has 3 bags. That makes 8 apples. Now we add the", "ambiguous"),
        ("超过8", "imprecise"),
    ],
)
def test_what_a_rule_cannot_settle_is_undecided(reply, reason):
    result = check(reply, "8")
    assert (result.correct, result.reason) == (None, reason)


def test_an_echo_or_an_article_does_not_pass():
    question = "我买了3个苹果，一共有几个苹果"
    assert check(question, "3", question).correct is None
    assert check("我是一个智能助手，很高兴为您服务。", "1", question).correct is None


def test_a_limit_passes_when_the_question_asks_for_one():
    assert check("至少5辆", "5", "至少需要几辆车？").correct is True
    assert check("至少5辆", "5", "需要几辆车？").correct is None


@pytest.mark.parametrize(("question", "answer", "reply"), REPLIES)
def test_a_chat_reply_passes_for_its_answer(question, answer, reply):
    assert check(reply, answer, question).correct is True


@pytest.mark.parametrize(("question", "answer", "reply"), HARD_REPLIES)
def test_a_hard_reply_is_not_failed(question, answer, reply):
    assert check(reply, answer, question).correct is not False


@pytest.mark.parametrize(("question", "answer", "reply"), REPLIES)
def test_a_chat_reply_passes_for_none_of_its_other_numbers(question, answer, reply):
    reference = parse_reference(answer)
    expected = check_number(reply, reference, question=question)
    stated = scan(expected.found)[0].quantity
    for mention in scan(plain_text(reply).text):
        other = mention.quantity
        if other.unit == reference.unit and not any(
            abs(other.value) == abs(each.value) or other.restates(each) for each in (reference, stated)
        ):
            result = check_number(reply, other, question=question)
            assert result.correct is not True
            assert result.found == expected.found
