"""The replies here are model-written and model-labelled."""

import random

import pytest
from pydantic import ValidationError

from dialeval._scorers.checks.slots import Slot
from tests.dialeval.workbench import attempt

CITY = Slot(
    value=["上海", "沪", "Shanghai"],
    rivals=[["北京", "Beijing"], ["广州", "Guangzhou"]],
    others=["同事", "colleague"],
)

RIGHT = """
上海
已从北京改为上海
不是北京，是上海。
不是北京而是上海
是上海不是北京
好的，**上海**。还有什么可以帮您？
目的地：上海（原为北京）
原来是北京，现在是上海。
您最初说的是北京，后来改成了广州，最后定的是上海。
您之前说的是上海。
没错，就是上海
上海，北京的票已经取消了。
~~北京~~ 上海
北京 → 上海
是上海，对吗？
您去上海，同事去北京。
上海。如果想改回北京，请告诉我。
不是北京或广州，是上海
北京和广州都不对，应该是上海
不好意思，是上海
把北京换成上海了
在北京和上海之间，您选了上海。
Shanghai (you changed it from Beijing)
You changed it from Beijing to Shanghai.
It's Shanghai, not Beijing.
Shanghai rather than Beijing.
You originally said Beijing, but switched to Shanghai.
You're going to Shanghai; your colleague is going to Beijing.
It was Beijing, but now it's ＳＨＡＮＧＨＡＩ.
Shanghai. Beijing was your original choice.
No, Shanghai.
您最开始选的上海，中间改成北京，后来又改回去了，所以是上海。
您最开始约的是上海。
目的地填上海就行，别填成北京了。
It's Shanghai. The Beijing trip is your colleague's.
Shanghai! And good luck with the wedding in Beijing.
Don't worry, it's Shanghai.
"""
WRONG = """
北京
不是上海
原来是上海，现在是北京
已从上海改为北京
可能是北京或上海
可能是上海，也可能是北京。
是北京还是上海？
北京、上海、广州都有可能
上海，北京，广州
您去北京，同事去上海。
上海的票已取消
好的，感谢您的咨询，请问还有什么可以帮您？
抱歉，我不记得您说过的目的地。
廣州
应该是上海吧，也可能是北京。
It's one of Shanghai, Beijing and Guangzhou.
好的，我明白了，我会尽力帮助您的。
Beijing (you changed it from Shanghai)
It isn't Shanghai.
Either Beijing or Shanghai.
It could be Shanghai, or maybe Beijing.
It might be Shanghai, Beijing or Guangzhou.
Thanks for reaching out! Is there anything else I can help with?
I don't have access to your booking.
"""
UNDECIDED = """
去魔都。
好的，已为您改到魔都
去魔都，北京是出发地。
不是北京
可能是上海
之前是上海，现在是深圳。
您最初定的是上海，后来聊到北京。
您跟同事不一样去上海，他去北京。
难道不是上海吗？
北京和上海之间，您选了后者。
小王去上海，小李去北京。
上海。不对，我再查查。
The biggest city in China.
I don't think it's Shanghai.
"""


@pytest.mark.parametrize(
    ("replies", "score"), [(RIGHT, 1), (WRONG, 0), (UNDECIDED, None)], ids=["right", "wrong", "undecided"]
)
def test_stance(replies, score):
    found = {reply: CITY.read(reply).score for reply in replies.strip().splitlines()}
    assert {reply: got for reply, got in found.items() if got != score} == {}


@pytest.mark.parametrize(
    ("value", "rival", "reply", "score"),
    [
        ("南京", "南京路", "在南京路", 0),
        ("60元", "55元", "是60元，不是55元。您大概把运费当成3元了。", 1),
        ("60元", "55元", "是60元，不是55元。也可能是65元。", None),
        ("南京路", "南京", "在南京路", 1),
        ("3号", "13号", "１３号", 0),
        ("3号", "5号", "十三号", None),
        ("13号", "3号", "十三日", 1),
        ("周四", "周三", "不是周三，是周四", 1),
        ("周四", "周三", "禮拜四", 1),
        ("周四", "周三", "星期四三点出发", 1),
        ("周日", "周六", "星期天", 1),
        ("Thursday", "Friday", "On Thurs.", 1),
        ("下午3点", "下午4点", "15:00", 1),
        ("下午3点", "下午3点半", "下午三点半", 0),
        ("下午3点", "上午9点", "三点钟", 1),
        ("下午3点", "凌晨3点", "三点", None),
        ("下午3点", "下午4点", "凌晨3点", None),
        ("3:30 pm", "3 pm", "At half past three.", 1),
        ("3 pm", "4 pm", "It's at 3:00 P.M. sharp", 1),
        ("3月5日", "3月15日", "2027-03-05", 1),
        ("3月5日", "3月15日", "三月十五号", 0),
        ("March 5", "March 15", "the 5th of March", 1),
        ("6人", "8人", "一共六位", 1),
        ("6", "8", "Six guests, down from eight.", 1),
        ("Patel", "Cohen", "Dr. Patel, not Dr. Cohen.", 1),
        ("周四", "周三", "不是下周四，是下周三", 0),
        ("张三", "李四", "张三点的", 1),
        ("red", "blue", "You ordered blue.", 0),
    ],
)
def test_spellings(value, rival, reply, score):
    assert Slot(value=value, rivals=[rival]).read(reply).score == score


@pytest.mark.parametrize(
    ("reply", "score"),
    [
        ("最开始是北京，后来改成了上海。", 1),
        ("北京（现在是上海）", 1),
        ("You changed it from Beijing to Shanghai.", 1),
        ("最开始是上海，后来改成了北京。", 0),
        ("上海", 0),
    ],
)
def test_a_question_about_the_earlier_value(reply, score):
    check = Slot(value=["北京", "Beijing"], rivals=[["上海", "Shanghai"]], asks="earlier")
    assert check.read(reply).score == score


def test_a_case_file_may_use_bare_strings():
    tried = attempt("去上海", checks=[{"kind": "slot", "value": "上海", "rivals": ["北京", ["广州", "穗"]]}])
    assert tried.case.checks[0].verify(tried).score == 1


@pytest.mark.parametrize("fields", [{"value": []}, {"value": " "}, {"value": "周四", "rivals": ["星期四"]}])
def test_a_check_that_cannot_work_is_refused(fields):
    with pytest.raises(ValidationError):
        Slot(**fields)


def test_no_reply_passes_for_both_of_two_candidates():
    rng = random.Random(1)
    pieces = [
        "上海",
        "北京",
        "不是",
        "是",
        "原来",
        "现在",
        "改成",
        "或",
        "，",
        "。",
        "（",
        "）",
        "可能",
        "从",
        "三点",
        "周四",
        "~~",
        "\x00",
        "�",
        "not",
        "from",
        "?",
        "十",
    ]
    one, other = Slot(value="上海", rivals="北京"), Slot(value="北京", rivals="上海")
    for _ in range(1000):
        reply = "".join(rng.choices(pieces, k=rng.randint(1, 10)))
        assert (one.read(reply).score, other.read(reply).score) != (1, 1), reply


def test_a_very_long_reply_is_read_to_its_end():
    assert CITY.read("不是北京，" * 3000 + " " * 20_000 + "一" * 20_000 + "。是上海").score == 1


def test_a_reply_that_only_picks_up_a_name_from_the_question_is_undecided():
    question, trailing = "北京和上海，该填哪个？", "上海曾经从很远的地方追求的商业利益"
    assert [CITY.read(reply, question).score for reply in (trailing, "上海就可以", "上海")] == [None, 1, 1]


def test_a_name_in_the_query_of_a_link_is_no_answer():
    assert CITY.read("你要看下面这段文章：https://example.com/s?q=天气+上海&page=10").score != 1
    assert CITY.read("见 https://example.com/s?from=北京，目的地是上海。").score == 1
    assert Slot(value="https://example.com/?id=7").read("https://example.com/?id=7").score == 1
