from fractions import Fraction

import pytest

from dialeval._scorers.numbers import parse_reference
from dialeval._scorers.numbers.markup import plain_text
from dialeval._scorers.numbers.scanner import scan


def amounts(text):
    return [each.quantity.text for each in scan(plain_text(text).text) if each.kind == "amount"]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("60%", "60", "%"), ("1.2万", "12000", None), ("约12,300元", "12300", "元"), ("3/4", "3/4", None),
        ("百分之六十", "60", "%"), ("$18", "18", "美元"), ("18 km", "18", "公里"),
        ("１２，３００", "12300", None), ("-$5", "-5", "美元"), ("−5℃", "-5", "摄氏度"),
        ("负三点五", "-3.5", None), (".5", "0.5", None), ("1万2", "12000", None),
        ("1亿2000万元", "120000000", "元"), ("两千五", "2500", None), ("一", "1", None),
        ("壹佰贰拾元整", "120", "元"), ("3千克", "3", "千克"), ("五千米", "5", "公里"),
        ("1.2萬", "12000", None), ("四分之三", "3/4", None), ("一又二分之一", "3/2", None),
        ("2½", "5/2", None), (r"$\frac{3}{4}$", "3/4", None), ("八五折", "8.5", "折"), ("85折", "8.5", "折"),
        ("三成五", "3.5", "成"), ("2个百分点", "2", "个百分点"), ("3块5", "3.5", "元"),
        ("1米75", "1.75", "米"), ("1小时30分", "1.5", "小时"), ("两年半", "2.5", "年"),
        ("半小时", "0.5", "小时"), ("2 hours and 30 minutes", "2.5", "小时"), ("90㎡", "90", "平方米"),
        ("twenty-one", "21", None), ("one hundred and five", "105", None), ("two thirds", "2/3", None),
        ("$1.5M", "1500000", "美元"), ("3 million", "3000000", None), ("1.2e3", "1200", None),
        (r"1.2 \times 10^{4}", "12000", None), ("5 apples", "5", None), (" 18。\n", "18", None),
    ],
)  # fmt: skip
def test_a_reference_is_one_number_with_an_optional_unit(text, value, unit):
    quantity = parse_reference(text)
    assert (quantity.value, quantity.unit and quantity.unit.name) == (Fraction(value), unit)


@pytest.mark.parametrize(
    "text",
    [
        "", "周四", "2024-03-05", "一起", "十分", "千万", "万一", "五一", "三星", "2024年", "3月", "3号",
        "14:30", "3-5", "1.2.3", "第3", "007", "13812345678", "A380", "3/0", "1,2", "100多", "1e999999",
        "9" * 100, "答案是18", "按周四去成都处理", "18元，含运费", "It is 31.",
    ],
)  # fmt: skip
def test_anything_else_is_no_reference(text):
    assert parse_reference(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "2024年3月5日下午3点", "周四 14:30", "订单号 123456789", "请拨打400-820-1234", "G1234次列车",
        "GPT-4", "v1.2.3", "1. 打开设置\n2. 选择退款", "一、概述", "Step 2: add", "the 3rd of them",
        "March 5, 2024", "7×24小时", "双11", "https://example.com/a/18",
        "等一下，一共，十分感谢，千万别，万一，统一，一定，一些", "no one knows",
    ],
)  # fmt: skip
def test_labels_and_idioms_are_no_amounts(text):
    assert amounts(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("500元-80元=420元", ["500元", "80元", "420元"]),
        ("5 - -3", ["5", "-3"]),
        ("- 18元\n- 20元", ["18元", "20元"]),
        ("100，200，300", ["100", "200", "300"]),
        ("$5 and $6", ["$5", "$6"]),
        ("300成本", ["300"]),
        ("3月5日卖出1.2万台，增长百分之六十", ["1.2万台", "百分之六十"]),
    ],
)
def test_neighbours_are_kept_apart(text, expected):
    assert amounts(text) == expected
