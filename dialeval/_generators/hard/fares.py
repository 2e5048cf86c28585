"""Small bills with a few rules each, as a customer states them cleanly, by voice, by pinyin and in dialect."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Fare:
    """In the wordings `a`, `b` and `c` are the customer's figures, and `x` and `y` the seller's."""

    name: str
    domain: str
    ranges: dict[str, range]
    price: Callable[[int, int, int, int, int], int]
    misread: Callable[[int, int, int, int, int], int]
    rules: str
    clean: str
    speech: str
    input_method: str
    dialect: str
    slip: str  # The customer says `wrong` for `a`, and mends it.
    argument: str  # For the misreading.
    correction: str  # Gives another `a`.


FARES = (
    Fare(
        "parking",
        "customer_service",
        {
            "a": range(131, 420, 7),
            "b": range(210, 590, 20),
            "c": range(5, 16),
            "x": range(8, 14),
            "y": range(3, 6),
        },
        lambda a, b, c, x, y: x + y * math.ceil((a - 60 * min(b // 200, 1) - 60) / 30) - c,
        lambda a, b, c, x, y: x + y * ((a - 60) // 30) + y * 3 - c,
        "商场停车：首小时{x}元，之后每半小时{y}元，不足半小时按半小时算。当天消费满200元，总时长先减1小时（不累加）。停车券最后抵扣。|Mall parking: ${x} for the first hour, then ${y} for each half hour or part of one. Spending $200 that day takes one hour off the stay, once. Vouchers come off last.",
        "我停了{a}分钟，今天消费了{b}元，还有一张{c}元的停车券，要交多少？|I parked for {a} minutes, spent ${b} today and have a ${c} voucher. What do I owe?",
        "喂那个我听了{a}分钟今天在里面小费了{b}块然后还有一张{c}块的停车圈要叫多少钱|uh so I barked for {a} minutes and I spend {b} dollars in side and I have a {c} dollar vulture how much do I oh",
        "我挺了{a}分种，今天消费{b}，还有张{c}元的停车全，要教多少|i pakred {a} mins, spnet ${b} tody n hav a ${c} vocher, wat do i owe",
        "我车子摆咯{a}分钟，今天在里头花脱{b}块，还有张{c}块嘞停车券，要给好多钱哦？|Ah've had the motor in {a} minutes, spent ${b} the day, an' ah've a ${c} voucher. Whit's the damage?",
        "{wrong}分钟……不对那是昨天的，|{wrong} minutes... no, that was yesterday. ",
        "消费减时那条是给会员的，而且出场还要多算半小时|the hour off is for members only, and they add a half hour for leaving",
        "我看了下入场记录，其实停了{a}分钟|I checked my ticket, and I was really there {a} minutes",
    ),
    Fare(
        "taxi",
        "travel",
        {"a": range(17, 39), "b": range(11, 34), "c": range(10, 31, 5), "x": range(11, 16), "y": range(2, 4)},
        lambda a, b, c, x, y: x + y * (a - 3) + (a - 15) + 2 * (b // 5) + c,
        lambda a, b, c, x, y: x + (y + 1) * (a - 3) + 2 * (b // 5) + c,
        "出租车：起步价{x}元含3公里，之后每公里{y}元；超过15公里的部分每公里再加1元。等候每满5分钟2元。过路费另付。|Taxi: ${x} covers the first 3 km, then ${y} a km, and $1 more for each km beyond 15. Waiting costs $2 for each full 5 minutes. Tolls are extra.",
        "我坐了{a}公里，中间等了{b}分钟，过路费{c}元，一共该付多少？|I rode {a} km, we waited {b} minutes, and the toll was ${c}. What's the total?",
        "嗯我做了{a}公里中间灯了{b}分钟过路飞是{c}块一共该服多少|so I road {a} kilometers we weighted {b} minutes and the told was {c} dollars whats the total",
        "做了{a}公理，中间登了{b}分钟，过路非{c}，一共该负多少|rode {a}km waitd {b} mins tol was ${c} whats teh totla",
        "我搭咗{a}公里，中间等咗{b}分钟，路桥费{c}蚊，总共要畀几多钱啊？|We gone {a} km, yeah, sat idlin' {b} minutes, an' the toll were ${c}. 'Ow much all in, then?",
        "{wrong}公里，啊不是，那是导航估的，|{wrong} km, no sorry, that was the app's guess. ",
        "只要超过15公里，起步以后的每一公里都要加那1元|once you pass 15 km, the extra dollar goes on every km after the first 3",
        "我翻了小票，里程其实是{a}公里|I found the receipt, and the distance was really {a} km",
    ),
    Fare(
        "printing",
        "customer_service",
        {"a": range(61, 140, 2), "b": range(3, 9), "c": range(4, 12), "x": range(3, 6), "y": range(6, 13)},
        lambda a, b, c, x, y: b * (math.ceil((a - c) / 2) + c * x) + y * (b - 1),
        lambda a, b, c, x, y: b * (math.ceil(a / 2) + c * x) + y * b,
        "图文店：黑白页双面打印，每张纸1元，单出一页也算一张；彩页单面打印，每页{x}元。胶装每本{y}元，第一本免胶装费。|Print shop: black pages are double-sided at $1 a sheet, and an odd page takes a sheet. Colour pages are single-sided at ${x} each. Binding is ${y} a copy, and free for the first.",
        "我的文件一共{a}页，其中最后{c}页是彩页，印{b}本都要胶装，多少钱？|My file has {a} pages, of which the last {c} are colour. I need {b} bound copies. How much?",
        "我那个文件一共{a}夜其中最后{c}夜是菜叶要应{b}本都要交庄多少钱|my file has {a} pages the last {c} are collar I knead {b} copies all bound how much",
        "文件一共{a}也，其中最后{c}也是才也，因{b}本都要教装，多少前|file is {a} pgs, last {c} of em are colur, need {b} copys all bund, how mcuh",
        "俺这材料拢共{a}页，里头最后{c}页是带色儿的，整{b}本，都给胶上，得多些钱呐？|Me file's {a} pages, last {c} of 'em in colour, like. I'm after {b} copies, all bound. What's that come to, pet?",
        "{wrong}页，哦不，那是旧版的，|{wrong} pages, oh no, that's the old draft. ",
        "彩页也得先按黑白页收一遍纸钱，胶装每本都要收|colour pages pay for their sheets as well, and every copy pays for binding",
        "我刚打开文件看了，一共其实是{a}页|I just opened the file, and it really has {a} pages in all",
    ),
    Fare(
        "court",
        "sports",
        {
            "a": range(4, 10),
            "b": range(2, 4),
            "c": range(7, 13),
            "x": range(40, 70, 10),
            "y": range(15, 36, 5),
        },
        lambda a, b, c, x, y: 2 * (a * x + b * y) + 5 * (c - 4) - x,
        lambda a, b, c, x, y: 2 * (a * x + b * (x + y)) + 5 * c - x,
        "羽毛球馆：每片场每小时{x}元，18点以后每小时加收{y}元。租拍每支5元，每片场送2支免费用。整单满6个场时（片数×小时），减免1个场时的基础价，只减一次。|Badminton: ${x} a court an hour, and ${y} more an hour after 6 pm. Rackets are $5 each, with 2 free for each court. From 6 court-hours, one base hour is free, once.",
        "我们订2片场，都是连打{a}小时，其中{b}小时在18点以后，一共要用{c}支拍，多少钱？|We want 2 courts for {a} hours each, {b} of them after 6 pm, and {c} rackets in all. How much?",
        "我们定两片厂都是连打{a}小时其中{b}小时在十八点以后一共要用{c}只排多少钱|we want two quarts for {a} ours each {b} of them after six pm and {c} rackets in all how much",
        "定2片常，都连打{a}小事，其中{b}小事在18点以后，一共用{c}只怕，多少钱|2 corts for {a} hrs each, {b} of em aftr 6pm, {c} rakets in total, how mch",
        "阿拉订两片场子，侪是连打{a}个钟头，里向{b}个钟头勒18点以后，一共要{c}把拍子，几钿啊？|We're wantin' 2 courts, {a} hours apiece, {b} o' them past 6 pm, an' {c} rackets all told. How much, mate?",
        "{wrong}小时，不对不对，那是上周，|{wrong} hours, no no, that was last week. ",
        "18点以后的钟头要另外再算一遍场租，拍子也没有免费的|the hours after 6 pm are charged again on top, and no racket is free",
        "我问了大家，其实是连打{a}小时，18点以后的小时数不变|I asked the others, and it's really {a} hours each, with as many after 6 pm as before",
    ),
)
