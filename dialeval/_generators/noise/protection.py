"""The parts of a text that carry its answer, which noise must leave alone."""

from __future__ import annotations

import re
from collections.abc import Iterable

_UNITS = (
    "公斤|千克|公里|千米|厘米|毫米|毫升|平方米|小时|分钟|个月|星期|块钱|积分|号楼|"
    "[元块角分个件条张只本台杯瓶盒箱包袋份位人名间晚天周月年日号点次折倍斤克吨米升度岁页节楼层辆双套桌秒]"
)
_SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡蒋余杜叶程钱车"
_WORDS = re.compile(
    "|".join(
        (
            r"(?:https?://|www\.)[!-~]+|[\w.+-]{1,64}@[A-Za-z0-9.-]+",
            r"“[^”\n]{0,200}”|‘[^’\n]{0,200}’|「[^」\n]{0,200}」|《[^》\n]{0,200}》|【[^】\n]{0,200}】",
            r"\"[^\"\n]{0,200}\"|`[^`\n]{0,200}`|(?<!\w)'[^'\n]{0,200}'(?!\w)",
            rf"[$¥￥€£]?\d+(?:[.,:，：/-]\d+)*[十百千万亿]* ?(?:{_UNITS}|[%％℃]|[A-Za-z]+)?",
            rf"[零〇一二两三四五六七八九十百千万亿半]+(?:点[零一二三四五六七八九]+)?(?:{_UNITS})?",
            r"[不没别未无非勿否莫][一-鿿]?",
            r"(?i:\b(?:no|not|never|none|nor|neither|without|cannot|[a-z]+n['’]t)\b(?: [a-z]+)?)",
            rf"[小老阿][{_SURNAMES}]|(?:我叫|名叫|叫做|姓名[是：:]?|[收寄]件人[是：:]?|联系人[是：:]?)[一-鿿]{{2,4}}",
            r"[一-鿿]{1,2}(?:先生|女士|小姐|经理|师傅|主任|[省市县区镇村路街])",
            rf"[{_SURNAMES}](?:老师|医生|总)",
            r"[一-鿿A-Za-z](?<![我你您他她们的在家个去到订住给和])(?:公司|酒店|快递|咖啡)",
            # Identifiers, and capitals anywhere but at the start of a sentence.
            r"(?<![A-Za-z0-9])[A-Za-z0-9]+(?:[_./@-][A-Za-z0-9]+)+",
            r"(?<!^)(?<![.?!] )(?<![A-Za-z])(?!I\b)[A-Z][A-Za-z]*",
        )
    )
)
# Code, table rows and JSON, beside which nothing may be put either.
_BLOCKS = re.compile(r"(?s:```.*?(?:```|\Z))|^.*[|\t].*$|^ *[{}\[\]].*$|^ {4}.*$", re.MULTILINE)


class Protection:
    def __init__(self, text: str, terms: Iterable[str]) -> None:
        self._characters: set[int] = set()
        self._gaps: set[int] = set()  # Gap i lies before character i.
        patterns = [
            re.compile(re.escape(term), re.IGNORECASE) for term in terms if 0 < len(term) <= len(text)
        ]
        for pattern in (_WORDS, *patterns):
            for found in pattern.finditer(text):
                self._characters.update(range(*found.span()))
                self._gaps.update(range(found.start() + 1, found.end()))
        for found in _BLOCKS.finditer(text):
            self._characters.update(range(*found.span()))
            self._gaps.update(range(found.start(), found.end() + 1))

    def allows(self, start: int, end: int) -> bool:
        """Whether that stretch may be replaced or, if it is empty, have something put in it."""
        return start not in self._gaps if start == end else self._characters.isdisjoint(range(start, end))
