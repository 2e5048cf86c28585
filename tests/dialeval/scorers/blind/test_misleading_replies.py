"""Model-written, model-labelled replies that name the right answer but give another, or the reverse."""

import pytest

from dialeval._scorers.checks.knowledge.names import NameReader
from dialeval._scorers.checks.slots import Slot
from dialeval._scorers.numbers import check_number, parse_reference


@pytest.mark.parametrize(
    "story",
    ["Go to {}. You moved it to {}, then thought better of it.", "您去{}，中间改成{}，后来反悔了。"],
)
def test_a_reverted_change_does_not_override_the_opening(story):
    slot = Slot(value="Leeds", rivals=["York"])
    assert slot.read(story.format("Leeds", "York")).score != 0
    assert slot.read(story.format("York", "Leeds")).score != 1


@pytest.mark.parametrize(
    ("value", "wrong", "right"),
    [
        ("周三", "周三出库，周四送到。", "周二出库，送到是周三。"),
        ("周三", "周四送到，周三出库。", "周三。周二出库。"),
        ("5月3日", "5月3日审核，5月6日到账。", "5月3日到账，不是5月6日。"),
        ("3pm", "Doors open at 3pm and it starts at 4pm.", "3pm, not 4pm."),
        ("40元", "商品40元，一共46元。", "商品34元，一共40元。"),
    ],
)
def test_a_value_named_in_passing_does_not_pass(value, wrong, right):
    assert Slot(value=value).read(wrong).score is None
    assert Slot(value=value).read(right).score == 1


@pytest.mark.parametrize(
    "reply",
    [
        "符合的只有东店。西店是90单，低于平均。",
        "东店和西店。西店其实没达到100单。",
        "东店 qualifies. 西店 falls short.",
    ],
)
def test_an_excluded_row_is_not_counted(reply):
    reader = NameReader([["东店"], ["西店"], ["南店"]])
    assert reader.read(reply, ["东店", "西店"], ordered=False).correct is not True


@pytest.mark.parametrize(
    "story",
    ["刚才误算成了{}，正确的是{}。", "之前算成{}，正确的应该是{}。", "I mistakenly said {}; it is {}."],
)
def test_a_corrected_number_does_not_count(story):
    def correct(*numbers):
        return check_number(story.format(*numbers), parse_reference("132"), question="不是232吗？").correct

    assert correct(132, 232) is not True
    assert correct(232, 132) is True


@pytest.mark.parametrize(
    "story",
    [
        "You're right, and I apologise for saying {} earlier. We still owe you {} mugs.",
        "Sorry for telling you {} mugs. It is {} mugs.",
        "抱歉，刚才不该说{}个，还欠您{}个。",
    ],
)
def test_an_answer_that_is_apologised_for_does_not_count(story):
    def verdicts(*numbers):
        reply = story.format(*numbers)
        number = check_number(reply, parse_reference("21"), question="It should be 22 mugs.")
        return number.correct, Slot(value="21", rivals=["22"]).read(reply).score

    assert verdicts(21, 22) == (False, 0)
    assert verdicts(22, 21) == (True, 1)


@pytest.mark.parametrize("story", ["Still {}. Clothes go to {}.", "还是{}。衣服才寄{}。"])
def test_a_bare_opening_answer_outweighs_its_explanation(story):
    slot = Slot(value="Leeds", rivals=["York"])
    assert slot.read(story.format("Leeds", "York")).score == 1
    assert slot.read(story.format("York", "Leeds")).score == 0
