"""People's names: where the words around them say so, and the commonest Chinese ones anywhere."""

from __future__ import annotations

import re
from collections.abc import Iterator

from dialeval._tools.upkeep.masking.details import HAN, Detail

# Surnames that seldom begin an ordinary word, and then the others.
_PLAIN_SURNAMES = (
    "王李张張刘劉陈陳杨楊赵趙吴吳徐孙孫朱郭郑鄭梁宋韩韓冯馮"
    "邓鄧曹彭萧肖潘袁蔡蒋杜魏吕丁沈姚卢崔谭廖贾邹邱薛阎邵龚"
)
_OTHER_SURNAMES = (
    "黄黃周胡高林何罗羅马馬谢謝唐许許曾田董于余叶葉程苏蘇任姜钟鍾陆汪范金石夏韦傅付方白孟熊秦江尹闫段雷侯龙史陶黎贺顾"
    "毛郝万钱严覃武戴莫孔向汤常温康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申欧耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪"
    "梅童凌毕单季裴霍涂成苗谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈饶牟艾尤穆卓古吉缪简车项连芦麦褚娄窦戚岑景党宫"
    "费卜冷晏席卫米柏宗瞿桂佟臧闵苟邬边卞姬仇栾隋刁沙荣巫寇桑郎甄丛仲虞敖巩佘池麻邝"
)
_DOUBLE = "欧阳|司马|上官|诸葛|东方|皇甫|尉迟|公孙|慕容|司徒|令狐|夏侯|端木|宇文|长孙|南宫"
_SURNAME = f"(?:{_DOUBLE}|[{_PLAIN_SURNAMES}{_OTHER_SURNAMES}])"
_USUAL_GIVEN = (
    "[伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞刚英华玉兰萍红梅玲芬燕彬鹏辉建国志文斌宇浩凯健俊帆旭宁龙林欣婷雪琳晶倩颖慧"
    "莉丹晓佳怡涵轩梓博思雨睿晨嘉婉琪瑶鑫波峰飞亮桂珍凤云春海平东荣德永庆振立美淑雅诗悦萌璐薇蕾媛昊泽豪毅翔阳]"
)
# Characters that follow a name far more often than they end one.
_NOT_GIVEN = (
    "的了吗呢吧啊呀哦哈嘛是在和与跟及给把被我你您他她它们这那哪有没不很也都还就要想会能请说问找帮让叫打买订收发寄到去来"
    "个些什么谁啥电手身住地联号女先姐老同今昨已办查用从对为等吃做填写本签"
)
_GIVEN_CHAR = f"(?:(?![{_NOT_GIVEN}])[{HAN}])"
_FULL = rf"(?:[{HAN}]{{2,6}}(?:·[{HAN}]{{2,6}}){{1,2}}|{_SURNAME}{_GIVEN_CHAR}(?:(?!刚[才刚]){_GIVEN_CHAR})?)"
_ENDS = rf"(?=[^{HAN}]|$|[{_NOT_GIVEN}])"
_TITLE = (
    "先生|女士|小姐(?!姐)|太太|老师|医生|大夫|经理|师傅|同学|主任|律师|教授|阿姨|叔叔|老板|护士|警官"
    "|总(?![是共计价额数体算结之部店站台有要会能在得觉])"
)
_ROLE = (
    "姓名|名字|户名|户主|收件人|收货人|寄件人|联系人|持卡人|乘客|乘车人|乘机人|入住人|预订人|投保人|被保人|申请人|收款人"
    "|车主|机主|业主|患者|署名"
)
_RELATION = (
    "我是|本人|我爸|我妈|儿子|女儿|老公|老婆|妻子|丈夫|朋友|同事|孩子"
    "|客户|客服|快递员|转给|转账给|交给|寄给|发给|联系|找|转告|告诉|通知"
)
# Ordinary words that have the form of a name.
_WORDS = (
    "王府|王者|王国|王子|王朝|李子|李宁|张家[界口港]|张开|张贴|陈述|陈列|陈旧|杨梅|杨树|徐州|徐汇|郑州|郑重|韩国|韩文|韩式|沈阳|潘家园"
    "|朱红|杜绝|丁香|肖像|高[级端铁速峰德中档兴度低]|黄金|黄色|黄牛|周[一二三四五六日末边围年到期]|马[上来路桶]|方[便式法案面向言]"
    "|金[额卡牌融华]|白[金色天条领]|何[时处必]|任[何务意]|程[序度]|常[见用客州]|安[全装排卓徽静]|文[件字档明化]|成[都功人为本员年]"
    "|车[主辆型牌站票]|房[东间客主子]|管[理家]|单[位号身独人]|连[接锁续]|华[为人南东北]|关[于闭系注键]|路[人由过线上]|项目|费用"
    "|苏州|江[苏西南]|武汉|温州|宁[波夏]|吉林|桂林|兰州|石家庄|余额|付[款费]|谢谢|许[多可]|曾经|万[一达]|向[导你您]|于是|简[单称]"
    "|包[裹邮含括装]|景[点区]|游[客戏玩]|易[用碎]|钱包|段时|史上|严重|施工|米[饭粉]|麻烦|卫生|沙发|毕业|左[边右]|欧[洲元]|季[度卡]|党员"
)
_NO_WORD = f"(?!{_WORDS})"
_NO_COUNT = "(?<![一二两三四五六七八九十几这那每哪多紧主夸开纸行国大女霸魔生桥栋推保园\\d])"

_CAPITALISED = r"[A-Z][a-z]{0,20}(?:['-]?[A-Z]?[a-z]{1,20})"
_NOT_ENGLISH_NAME = (
    "(?!(?:I|The|A|An|Not|So|Just|Very|Sorry|Sure|Here|There|Good|Fine|Still|Also|Really|Looking|Trying|Going|Calling"
    "|Please|Thanks|Thank|And|But|My|How|What|Can|Could|Do|Is|It|We|You|Your|Customer|Sir|Madam|Team|Support|All|Again"
    "|Everyone|World|Chinese|American|English|British|OK|Okay|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
    r"|Mr|Mrs|Ms|Miss|Dr|Prof)\b)"
)
_ENGLISH_WORD = _NOT_ENGLISH_NAME + _CAPITALISED
_ENGLISH = rf"{_ENGLISH_WORD}(?: (?:[A-Z]\.? |van |de |von )?{_ENGLISH_WORD}){{0,2}}"

_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"(?:(?:我|名字|他|她|孩子|儿子|女儿|名)叫做?|(?:{_ROLE})(?:就?是|叫|为|写|填|改成|改为)?)[: ]{{0,3}}"
        rf"{_NO_WORD}({_FULL}|{_ENGLISH})",
        rf"(?:姓名|收件人|收货人|联系人) ?: ?([{HAN}]{{2,4}})(?![{HAN}])",
        rf"(?:{_RELATION})[叫是]?{_NO_WORD}({_SURNAME}[小晓]?{_USUAL_GIVEN}{{1,2}}"
        rf"|[{_PLAIN_SURNAMES}]{_GIVEN_CHAR}{{1,2}}{_ENDS})",
        rf"(?:我|免贵|本人|他|她)姓({_DOUBLE}|(?![名什啥])[{HAN}])",
        rf"{_NO_WORD}((?:{_DOUBLE}|{_NO_COUNT}[{_PLAIN_SURNAMES}]){_GIVEN_CHAR}{{0,2}}?"
        rf"|{_SURNAME}{_USUAL_GIVEN}{{1,2}})(?:{_TITLE})",
        rf"(?:(?<![{HAN}])|(?<=[者是和与跟给找请叫的系])){_NO_WORD}({_FULL})(?:先生|女士)",
        rf"(?<![任如对地感谢官双上下这每本])({_SURNAME})(?:{_TITLE})",
        rf"(?<![大很太最变弄缩减从])[小老]{_NO_WORD}([{_PLAIN_SURNAMES}])(?!{_USUAL_GIVEN})",
        rf"{_NO_COUNT}{_NO_WORD}((?:{_DOUBLE}|[{_PLAIN_SURNAMES}])(?:[小晓子]?{_USUAL_GIVEN}{{1,2}})"
        rf"|张三|李四|王五|赵六)(?![路街区寺])",
        rf"(?<![{HAN}]){_NO_WORD}({_FULL})[ ,:]{{0,3}}(?:电话|手机号?)?[ :]{{0,2}}1[3-9]\d[ -]?\d{{4}}[ -]?\d{{4}}",
        rf"1[3-9]\d{{9}}[ ,]{{1,3}}{_NO_WORD}({_FULL})(?![{HAN}])",
        rf"\b(?:Mr|Mrs|Ms|Miss|Mx|Dr|Prof)\.? ({_ENGLISH})",
        r"\b(?i:name(?: is|'s|:)|i am|i'm|this is|call me|dear|hi|hello|thanks|thank you|regards|sincerely"
        r"|(?:is|booked) under(?: the name)?|under the name"
        r"|speak (?:to|with)|spoke (?:to|with)|my (?:wife|husband|son|daughter|friend|colleague|mother|father)(?: is)?)"
        rf",?\s({_ENGLISH})",
        r"\b(?i:my name is) (?!not\b|on\b|in\b|spel|wrong|missp|missing)"
        r"([a-z]{2,20}(?: (?!and\b|from\b|but\b|my\b)[a-z]{2,20})?)\b",
    )
]
_ASKED = re.compile("贵姓|称呼|姓名|名字|(?i:your (?:full |first |last )?name)")
_ANSWER = re.compile(
    rf"\s{{0,3}}(?:姓|叫|是|It's )?{_NO_WORD}({_FULL}|{_SURNAME}|{_ENGLISH})(?![{HAN}A-Za-z]| [a-z])"
)
_NO_ANSWER = re.compile(r"Yes|No\b|Why")
_AT_TITLE = re.compile(_TITLE)


def find_names(text: str, before: str) -> Iterator[Detail]:
    """`before` is the end of the previous message, which may have asked for a name."""
    matches = [found for pattern in _PATTERNS for found in pattern.finditer(text)]
    if _ASKED.search(before) and not _NO_ANSWER.match(text) and (answer := _ANSWER.match(text)):
        matches.append(answer)
    for found in matches:
        start, end = found.span(1)
        # In 我叫王先生, the name ends before the title.
        titles = (place for place in range(start + 1, end) if _AT_TITLE.match(text, place))
        end = next(titles, end)
        yield Detail(start, end, "NAME", text[start:end].casefold())
