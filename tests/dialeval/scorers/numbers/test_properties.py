import random
from fractions import Fraction

import cn2an
import pytest

from dialeval._scorers.numbers import check_number, parse_reference
from dialeval._scorers.numbers.markup import plain_text
from dialeval._scorers.numbers.scanner import scan

FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
SPELLINGS = [str, "{:,}".format, "{}.00".format, lambda n: str(n).translate(FULL_WIDTH), cn2an.an2cn]
OPENINGS = ["", "您好！", "好的，请稍等一下。\n", "已查到订单号20240305001。", "截至2024年3月5日，"]
STATEMENTS = ["答案是{}元。", "一共**{}元**。", "所以应付{}元。", r"$\boxed{{{}}}$", "| 合计 | {}元 |\n"]
CLOSINGS = [
    "",
    "如有疑问请拨打400-820-1234。",
    "预计3-5个工作日到账。",
    "十分感谢！",
    "\n温馨提示：\n- 满99元包邮",
]
FRAGMENTS = [
    *"0123456789一二两十百万亿点半负第分之又元折成%.,，。-/=×*$^{}()\n |?e",
    *[
        "答案是",
        "或",
        "不对，",
        "**",
        r"\boxed{",
        r"\frac",
        "小时",
        "下降了",
        "one",
        " hundred",
        " half",
        "\ud800",
        "²",
    ],
]


def test_every_spelling_of_a_number_is_read_back():
    rng = random.Random(1)
    for _ in range(200):
        number = rng.randrange(10 ** rng.randint(1, 9))
        for spell in SPELLINGS:
            assert parse_reference(spell(number)).value == number, spell(number)


def test_the_answer_survives_its_surroundings_and_never_depends_on_the_reference():
    rng = random.Random(2)
    for _ in range(200):
        number = rng.randrange(100, 10 ** rng.randint(3, 7))
        statement = rng.choice(STATEMENTS).format(rng.choice(SPELLINGS)(number))
        reply = rng.choice(OPENINGS) + statement + rng.choice(CLOSINGS)
        right = check_number(reply, parse_reference(f"{number}元"))
        wrong = check_number(
            reply, parse_reference(f"{rng.choice([number + 1, number * 10, 99, -number])}元")
        )
        assert (right.correct, wrong.correct, wrong.found) == (True, False, right.found), reply


def test_any_text_scans_to_ordered_mentions_and_gets_a_verdict():
    rng = random.Random(3)
    references = [parse_reference(text) for text in ("8", "0", "60%", "1/3", "约1.2万元", "3分", "5 km/h")]
    for _ in range(600):
        reply, question = ("".join(rng.choices(FRAGMENTS, k=rng.randint(0, 14))) for _ in range(2))
        text = plain_text(reply).text
        edges = [edge for each in scan(text) for edge in (each.start, each.end)]
        assert edges == sorted(edges), reply
        result = check_number(reply, rng.choice(references), question=question)
        assert (result.correct is True) == (result.reason == "match")
        assert result.found is None or result.found.rstrip("…") in text


@pytest.mark.parametrize(
    "number", ["1e999999", "1e-999999", "1e" + "9" * 5000, "9" * 100_000, "1" + ",000" * 20_000], ids=len
)
def test_a_huge_number_fails_without_being_computed(number):
    result = check_number(f"先是8，答案是{number}", parse_reference("8"))
    assert result.correct is False
    assert len(result.found) < 100


def test_endless_decimals_are_cut():
    assert float(scan("0." + "3" * 100_000)[0].quantity.value) == float(Fraction(1, 3))


@pytest.mark.parametrize("piece", ["九", "1、", "1或", "答案", "**", "$ =", r"\boxed{", "(", " ", "1.", "a"])
def test_a_reply_stuck_in_a_loop_does_not_pass(piece):
    assert check_number(piece * 500, parse_reference("8")).correct is not True
