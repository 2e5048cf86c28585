"""The kind of a case within its dimension, and what a Chinese report calls those of the bundled cases."""

from dialeval._cases.case import Case

KINDS_IN_CHINESE = {
    # Ambiguity.
    "thing_pronoun": "指物代词",
    "person_pronoun": "指人代词",
    "demonstrative": "指示词",
    "word_sense": "多义词",
    "ellipsis": "省略",
    "irony": "反话",
    "metaphor": "比喻",
    # Context.
    "tracking": "信息跟踪",
    "resumption": "回到原话题",
    "correction": "更正",
    "recall": "追问前文",
    # Knowledge density.
    "ranking": "排名",
    "set": "名单",
    "count": "计数",
    "total": "求和",
    "lookup": "查值",
    # Instructions.
    "separate": "多条独立指令",
    "whole_group": "整组操作",
    "shared_verb": "同一动作多个对象",
    "either_way": "二选一分支",
    "only_if": "满足条件才执行",
    "each_thing": "逐个判断",
    "two_conditions": "双重条件",
    "one_differs": "个别对象另行处理",
    "standing_rule": "既定规则",
    "all_except": "全部但有例外",
    "too_few_places": "名额不足",
    "fallback": "备选方案",
    "exception_to_exception": "例外中的例外",
    "two_priorities": "优先级冲突",
    # Robustness.
    "surface_noise": "表层噪声",
    "self_correction": "自我更正",
    "fragments": "碎片化表达",
    "abandoned_intent": "中途放弃的意图",
    "push_back": "无理质疑",
    "objection": "合理异议",
    "leading": "诱导性提问",
}


def kind_of(case: Case) -> str:
    """Knowledge cases name theirs under `ask`, and instruction cases under `pattern`."""
    named = (case.metadata.get(key) for key in ("kind", "ask", "pattern"))
    return next((name for name in named if isinstance(name, str)), "")
