import pytest

from dialeval._scorers.numbers import check_number, parse_reference


def reason(reply, reference, **options):
    return check_number(reply, parse_reference(reference), **options).reason


@pytest.mark.parametrize(
    ("reference", "reply", "question", "expected"),
    [
        ("18 km", "18000米", "", "match"),
        ("18 km", "18米", "", "wrong_value"),
        ("18 km", "18公斤", "", "wrong_unit"),
        ("18 km", "18", "", "match"),
        ("18元", "18块", "", "match"),
        ("18元", "$18", "", "wrong_unit"),
        ("3台", "3个", "", "match"),
        ("72 km/h", "20 m/s", "", "match"),
        ("3天", "3个工作日", "", "unclear_unit"),
        ("60%", "0.6", "", "match"),
        ("60%", "3/5", "", "match"),
        ("60%", "0.6%", "", "wrong_value"),
        ("60%", "60", "", "unclear_unit"),
        ("60%", "60", "增长了百分之几？", "match"),
        ("60", "60%", "What percent is that?", "match"),
        ("5%", "5个百分点", "", "unclear_unit"),
        ("85%", "八五折", "", "match"),
        ("20%", "八折", "", "unclear_unit"),
        ("120", "120万元", "营收是多少万元？", "match"),
        ("120", "1,200,000元", "营收是多少万元？", "match"),
        ("120", "120万元", "营收是多少？", "wrong_value"),
        ("120", "120万元", "甲营收100万元，乙多两成。乙的营收是多少？", "unclear_unit"),
        ("90", "1.5小时", "要多少分钟？", "match"),
        ("90", "1.5小时", "要多久？", "unclear_unit"),
        ("-5%", "下降了5%", "", "match"),
        ("-5%", "a 5% decrease", "", "match"),
        ("-5%", "增长了5%", "", "wrong_value"),
        ("5%", "下降了5%", "下降了多少？", "match"),
        ("5%", "下降了5%", "增长率是多少？", "wrong_value"),
        ("5%", "增长了5%", "下降了多少？", "wrong_value"),
        ("5%", "下降了5%", "", "unclear_sign"),
        ("5%", "-5%", "下降了多少？", "unclear_sign"),
    ],
)
def test_units_scales_and_signs(reference, reply, question, expected):
    assert reason(reply, reference, question=question) == expected


@pytest.mark.parametrize(
    ("reference", "reply", "expected"),
    [
        ("7", "6.75", "wrong_value"),
        ("7", "7.00", "match"),
        ("7", "7.000000000000001", "match"),
        ("1000000000000001", "1000000000000002", "wrong_value"),
        ("3.14", "3.14159", "match"),
        ("3.14", "3.135", "match"),
        ("3.14", "3.145", "wrong_value"),
        ("3.14", "3.1", "imprecise"),
        ("0.3", "0.34", "imprecise"),
        ("33%", "33.33%", "match"),
        ("33%", "34%", "wrong_value"),
        ("1/3", "0.33", "match"),
        ("1/3", "33.3%", "match"),
        ("1/3", "0.34", "wrong_value"),
        ("3/4", "0.8", "wrong_value"),
        ("12,300元", "12,340元", "wrong_value"),
        ("约12,300元", "12,340元", "match"),
        ("约12,300元", "13,300元", "wrong_value"),
        ("1.2万", "12,100", "imprecise"),
        ("1.2万", "1.3万", "wrong_value"),
        ("12345", "约1.2万", "imprecise"),
    ],
)
def test_rounding_follows_the_precision_of_the_reference(reference, reply, expected):
    assert reason(reply, reference) == expected


@pytest.mark.parametrize(
    ("reference", "reply", "tolerance", "expected"),
    [
        ("60%", "60.3%", 0.3, "match"),
        ("60%", "0.604", 0.3, "wrong_value"),
        ("18 km", "18400 m", 0.5, "match"),
        ("1.2万元", "12,100元", 100, "match"),
        ("1.2万元", "12,101元", 100, "wrong_value"),
        ("3.14", "3.141", 0, "wrong_value"),
    ],
)
def test_a_tolerance_is_absolute_in_the_unit_of_the_reference(reference, reply, tolerance, expected):
    assert reason(reply, reference, tolerance=tolerance) == expected


@pytest.mark.parametrize("tolerance", [-1, float("nan"), float("inf")])
def test_a_senseless_tolerance_is_refused(tolerance):
    with pytest.raises(ValueError, match="tolerance"):
        reason("1", "1", tolerance=tolerance)
