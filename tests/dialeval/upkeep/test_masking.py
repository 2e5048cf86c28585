import random
import re
from itertools import pairwise

import pytest

from dialeval._tools.upkeep.masking import mask_dialog


def masked(text):
    return mask_dialog([text])[0][0]


# What stands between « and » must go, all of it, and the rest must stay.
DETAILS = {
    "PHONE": """
        我的手机是«13812345678»。
        «+86 138 1234 5678»是我的
        打«0086-138-1234-5678»吧
        电话«１３８１２３４５６７８»，谢谢
        号码«幺三八一二三四五六七八»
        号码«幺三八 1234 五六七八»
        «13812345678»一直打不通
        «138.1234.5678»
        «1 3 8 1 2 3 4 5 6 7 8»
        «138—1234—5678»
        «138\u200b1234\u200b5678»
        tel«13812345678»ok
        «010-81528822»人均消费80元
        «010 - 81528822»
        «（0755）2345 6789»
        «021-62345678转802»找我
        «0571-8765432-12»
        «+86 10 6512 3456 ext. 12»
        客服«400-820-8820»
        «4008208820»
        就打«65132255»吧
        热线«95588»
        电话«六五一三二二五五»
        call «(415) 555-0132» today
        «+44 20 7946 0958»
        «415-555-0132»
        2024-03-05 «13812345678» 14:30
        订单有问题，打«65132255»
        1.«13812345678»
        3.«138-1234-5678»
        «0912-345-678»
        订单号和«13812345678»
    """,
    "ID": """
        身份证«11010519491231002X»。
        «110105 19491231 002x»
        «110105491231002»
        护照号«E12345678»
        SSN «078-05-1120»
        车牌«京A12345»
    """,
    "CARD": """
        «6222 0212 3456 7890 123»
        卡号«6222021234567890123»
        «4111-1111-1111-1111»
        «3782 822463 10005»
    """,
    "NUMBER": "尾号«8823»的卡\n«138****5678»",
    "EMAIL": """
        发到«zhang.san+1@example.com.cn»吧
        «１２３４５６７８９＠ｑｑ．ｃｏｍ»
        «13812345678@163.com»
        mail «bob [at] example [dot] org».
        邮箱是«张三@example.com»
    """,
    "ACCOUNT": "微信号是«lily_2020»",
    "ADDRESS": """
        寄到«北京市朝阳区建国路88号3号楼2单元501室»，谢谢
        我在«和平路12号»等你
        «上海市浦东新区张杨路500弄12号302室»
        我住«阳光小区5栋3单元201»
        老家是«河南省周口市太康县李庄村三组»
        地址是«黄草洼村»。
        «广东省 深圳市 南山区科技路一号»
        Ship to «221B Baker Street» please
        «1600 Pennsylvania Ave NW, Apt 4, Washington, DC 20500»
    """,
    "NAME": """
        我叫«张伟»，想退货
        我叫«欧阳娜娜»
        收件人：«黄晓明»
        «王»先生您好
        «李建国»经理在吗
        或者«周杰伦»先生
        免贵姓«周»
        帮我查«刘芳»的订单
        我是«陈一诺»，
        My name is «John Smith» and I need help
        Dear Ms. «O'Brien»,
    """,
}
ORDINARY = """
    票价195元，人均500-1000元，总价12345678元，¥13,800,138.00
    预算是25000000，房价3500000
    2024-03-05 14:30:00 到 2024/3/6，20240305，2019-2023年
    营业时间 11:00-14:00 17:00-21:30
    评分4.5分，圆周率3.14159265
    周一二三四五六都开门，一二三四五六七
    订单号202403051234567，型号RTX4090，G1234次，CA1831
    坐地铁10号线，3月5号出发，我知道5号放假，这里3号有空
    选 10 20 30 40 50 60 或者 1,2,3,4,5,6,7,8
    我是会员，我叫了外卖，我是高级用户，联系方式是什么，马上到
    王府井和张家界，一张海报，行李超重，谢谢老师，方便吗
    地址是什么？寄到哪里？名字是必填的吗
    I'm Sorry. I am looking for a 5 minute drive. Hi there
"""


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


@pytest.mark.parametrize(
    ("kind", "probe"), [(kind, line) for kind, text in DETAILS.items() for line in lines(text)]
)
def test_a_detail_goes_and_its_surroundings_stay(kind, probe):
    assert masked(re.sub("[«»]", "", probe)) == re.sub("«.*»", f"[{kind}_1]", probe)


@pytest.mark.parametrize("text", lines(ORDINARY))
def test_ordinary_text_survives(text):
    assert masked(text) == text


def test_one_value_has_one_placeholder_through_a_dialog():
    texts, counts = mask_dialog(
        ["谢一诺的件，13812345678 13900001111", "是 +86 138-1234-5678 吗？怎么称呼您？", "谢一诺"]
    )
    assert texts == ["[NAME_1]的件，[PHONE_1] [PHONE_2]", "是 [PHONE_1] 吗？怎么称呼您？", "[NAME_1]"]
    assert counts == {"NAME": 1, "PHONE": 2}


def test_a_mobile_number_goes_however_it_is_grouped_and_written():
    rng = random.Random(0)
    for _ in range(500):
        digits = f"1{rng.randint(3, 9)}{rng.randrange(10**9):09}"
        script = rng.choice(["0123456789", "０１２３４５６７８９", "零幺二三四五六七八九"])
        cuts = [0, *sorted(rng.sample(range(1, 11), rng.randint(0, 3))), 11]
        groups = ("".join(script[int(d)] for d in digits[a:b]) for a, b in pairwise(cuts))
        number = rng.choice(["", "+86", "+86 ", "86-"]) + rng.choice(" -－").join(groups)
        before, after = rng.choice(["", "打", "共30元，", "12:30 "]), rng.choice(["", "。", "找我", " 3点"])
        assert masked(before + number + after) == f"{before}[PHONE_1]{after}"


@pytest.mark.parametrize(
    "piece", ["1", "1 ", "a", "a.", "a@", "一", "路1号", "王", "地址是", "Aa ", " ", "1栋", "北京市 "]
)
def test_a_long_repetitive_message_ends(piece):
    """At this length a quadratic pattern would run for minutes."""
    assert masked(piece * (30_000 // len(piece)) + "，13812345678").endswith("[PHONE_1]")
