"""The five dimensions, the three levels and the two languages."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from evalbase.config.validation import fold, hint
from evalbase.files.tables import column_key

# Each dimension's name in English and in Chinese.
DIMENSIONS = {
    "ambiguity": ("Ambiguity", "歧义理解"),
    "context": ("Context", "上下文"),
    "knowledge_density": ("Knowledge density", "知识密度"),
    "instruction": ("Instructions", "指令执行"),
    "robustness": ("Robustness", "鲁棒性"),
}
# A judge has a rubric for each dimension, and this one for the cases that have none.
GENERAL = "general"
RUBRIC_NAMES = {**DIMENSIONS, GENERAL: ("Own cases", "自有用例")}
LEVELS = (1, 2, 3)
Language = Literal["zh", "en"]
LANGUAGES: tuple[Language, ...] = ("zh", "en")

_OTHER_NAMES = {
    "ambiguity": "歧义 歧義 歧義理解 歧义消解 语义歧义 歧义处理 语义理解与歧义",
    "context": "上下文理解 上下文依赖 上下文记忆 上下文关联 多轮 多轮对话 多轮上下文",
    "knowledge_density": "knowledge 知识 知識密度 知识推理",
    "instruction": "指令 指令執行 指令遵循 指令跟随 复杂指令 指令复杂度 instructionfollowing",
    "robustness": "鲁棒 魯棒性 健壮性 稳健性 抗干扰 抗噪",
}
_LEVEL_NAMES = {
    1: "1 一 i easy low 简单 容易 易 低 初 基础",
    2: "2 二 ii medium 中等 中 一般 普通",
    3: "3 三 iii hard high 困难 难 高",
}
_SPELLINGS = {
    column_key(name): key
    for key, names in DIMENSIONS.items()
    for name in (key, *names, *_OTHER_NAMES[key].split())
}
_LEVEL_SPELLINGS = {name: level for level, names in _LEVEL_NAMES.items() for name in names.split()}
_LEVEL_AFFIXES = re.compile(r"^(?:level|lv\.?|l(?!ow)|第|难度|等级)[ _-]?|(?:\.0+|级|档)$")


def parse_dimension(typed: Any) -> str:
    word = column_key(str(typed))
    if word not in _SPELLINGS:
        names = DIMENSIONS if word.isascii() else [chinese for _, chinese in DIMENSIONS.values()]
        raise ValueError(f"cannot be {typed!r}{hint(fold(str(typed)), names)}")
    return _SPELLINGS[word]


def parse_level(typed: Any) -> int:
    """From `2`, `L2`, `二级`, `中等`, or two of them that agree, as in `L2（中等）`."""
    words = re.split(r"(?<=\d)[ :(-]+|\(", fold(str(typed)).removesuffix(")"))
    levels = {_LEVEL_SPELLINGS.get(_LEVEL_AFFIXES.sub("", word.strip())) for word in words}
    if len(levels) > 1 or (level := levels.pop()) is None:
        raise ValueError(f"must be 1, 2 or 3, not {typed!r}")
    return level


def has_chinese(text: str) -> bool:
    return re.search("[\u4e00-\u9fff]", text) is not None


# Empty for a team's own case, which stays out of the five-dimension score.
Dimension = Annotated[str, BeforeValidator(lambda typed: "" if typed == "" else parse_dimension(typed))]
Level = Annotated[int, BeforeValidator(parse_level)]
