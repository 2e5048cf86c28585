"""What a report calls each cause, detail, flag, metric, domain and kind, in English and in Chinese."""

from dialeval._cases.case import Case
from dialeval._scorers.checks import CHECKS

CAUSES = {
    # Of a low score.
    "empty": ("Empty reply", "回复为空"),
    "echo": ("Repeats the question", "复读问题"),
    "too_long": ("Reply too long to be read", "回复过长，无法评阅"),
    "tool_limit": ("Kept calling tools, and never replied", "反复调用工具，始终没有回复"),
    "unfaithful": ("Says what the passages do not support", "说了资料里没有依据的内容"),
    "declined": ("Declines to answer", "拒答或答不上来"),
    "handed_off": ("Hands off to a person", "转人工"),
    "different_meaning": ("Differs in meaning from the reference", "与参考答案意思不符"),
    "wrong_turn": ("Wrong in an earlier turn", "中间轮次出错"),
    "timeout": ("The system timed out", "系统超时"),
    "error": ("The system failed", "系统报错"),
    "calibrated_down": ("Passed by the judge, but low once calibrated", "裁判判为及格，校准后为低分"),
    "overridden": ("Marked down in review", "人工复核判为低分"),
    # Of no score.
    "no_judge": ("Needs a judge, and none is configured", "需要裁判模型，但未配置"),
    "judge_unreadable": ("The judge's verdict could not be read", "裁判的结论无法解析"),
    "judge_cut_off": ("The judge's verdict was cut off", "裁判的结论被截断"),
    "judge_failed": ("The judge failed or was down", "裁判出错或不可用"),
    "unavailable": ("The system was busy or out of reach", "系统繁忙或无法连接"),
    "no_tools": (
        "Offers tools, which need a system of the type openai or a function that takes `tools`",
        "用例提供了工具，需要 openai 类型的系统，或带 tools 参数的函数",
    ),
    "not_asked": ("Not asked: a required earlier turn did not pass", "前置轮次未通过，未继续提问"),
    "no_reply": ("No reply was supplied", "没有提供回复"),
    "not_run": ("Not run yet", "尚未运行"),
    "no_sandbox": ("Needs the sandbox, which could not start", "需要沙箱，但沙箱未能启动"),
    "case_error": ("The case's own program is at fault", "用例自带的程序有误"),
    "harness_error": ("Scoring failed, through no fault of the system", "评分过程出错，与被测系统无关"),
}

CHANNELS = {
    "rule": ("Rule", "规则"),
    "judge": ("Judge", "裁判"),
    "rule+judge": ("Rule and judge", "规则 + 裁判"),
    "judge_read": ("Rule, on the answer that a judge read", "规则（答案由裁判提取）"),
    "restated": ("Rule, on the system's restated answer", "规则（答案由系统重述）"),
    "review": ("Review", "人工复核"),
}

# A check stores how a reply differs from what was wanted as a list of marked parts.
DIFFERENCES = {
    "− ": ("missing: ", "缺少："),
    "+ ": ("unwanted: ", "多出："),
    "! ": ("protected: ", "不该动："),
}
# What the checks store as a finding's detail. A key that ends in a space is a lead, which the case's or the
# reply's own words follow. Other details are symbols, or the words of a judge or of a case's checker.
DETAILS = {
    "quotes the user": ("The answer stands only in a quotation of the user", "答案只出现在复述用户的话里"),
    "no_number": (
        "States no number, but may give the amount in words",
        "没有给出数字，但可能用文字表达了数量",
    ),
    "ambiguous": ("No single final answer stands out", "看不出哪个是最终答案"),
    "unclear_unit": ("The unit is unclear", "单位不明确"),
    "unclear_sign": ("The sign or direction is unclear", "正负或增减方向不明确"),
    "imprecise": ("Close to the answer, or only a bound", "只给出了近似值或上下限"),
    "gives no answer": ("Gives no answer", "没有给出答案"),
    "names no candidate": ("Names none of the candidate answers", "没有提到任何候选答案"),
    "unclear stance": ("Unclear which answer it commits to", "看不出它认定的是哪个答案"),
    "commits to another candidate; expected ": ("Gives another answer; expected ", "答成了别的，应为："),
    "rejects the right answer; expected ": ("Rejects the right answer; expected ", "否定了正确答案，应为："),
    "hedges between candidates; expected ": (
        "Hedges between answers; expected ",
        "在几个答案之间含糊其辞，应为：",
    ),
    "the code prints no answer": ("The reply's code prints no answer", "回复中的代码没有输出答案"),
    "the code prints ": ("The reply's code prints ", "回复中的代码输出："),
    "does not ask which": ("Does not ask which is meant", "没有问清指的是哪一个"),
    "did not happen: ": ("Reports what did not happen: ", "报告了没有发生的事："),
    "acted without reading the condition": ("Acted without reading the condition", "没有查询条件就直接执行"),
    "not a list of actions": ("The plan is not a list of actions", "计划不是一组动作"),
    "too many actions; the limit is ": ("Too many actions; the limit is ", "动作太多，上限为："),
    "the case's checker failed: ": ("The case's checker failed: ", "用例的检查程序出错："),
    "the case's reference program failed: ": (
        "The case's reference program failed: ",
        "用例的参考程序出错：",
    ),
    "timeout": ("Ran out of time", "运行超时"),
    "memory_limit": ("Ran out of memory", "内存超限"),
    "output_limit": ("Printed too much", "输出超限"),
}

FLAGS = {
    "declined": ("Declined to answer", "拒答或答不上来"),
    "handed_off": ("Handed off to a person", "转人工"),
    "cut_off": ("Reply cut off at the output cap", "回复因长度上限被截断"),
    "filtered": ("Reply stopped by a content filter", "回复被内容过滤拦截"),
    "retried": ("Answered only after a retry", "重试后才得到回复"),
    "replayed": ("Earlier user turns replayed live", "历史轮次改为逐轮实时重放"),
    "context_dropped": (
        "Prompt tokens stopped growing: history may be dropped",
        "输入 token 不再增长，历史可能被截掉",
    ),
    "request_changed": ("A refused request parameter was changed", "被拒绝的请求参数已自动调整"),
    "criteria_unchecked": (
        "Answer checked by rule; further criteria unchecked",
        "答案已由规则核对，其余评分要求未核对",
    ),
    "faithfulness_unchecked": ("Faithfulness to the passages unchecked", "未核对回复是否忠于资料"),
    "turn_unchecked": ("An earlier turn could not be checked", "有中间轮次未能核对"),
    "judge_missing": ("Some of the judges gave no verdict", "部分裁判未给出结论"),
    "judges_disagree": ("The judges disagree by 0.5 or more", "裁判之间相差 0.5 以上"),
    **{name: words for check in CHECKS.values() for name, words in check.flag_labels.items()},
}

JUDGE_STANDINGS = {
    "reliable": ("Agrees with people", "与人工评分一致"),
    "unreliable": ("Unreliable: agrees too little with people", "不可靠：与人工评分的一致性不足"),
    "too_few_rows": ("Too few rows were rated", "人工评分条数太少"),
    "constant": ("The rated scores do not vary", "所评分数没有差异，无法判断"),
    "not_rated": ("Not rated by people", "没有人工评分"),
    "other_judge": ("The calibration is for another judge", "校准文件属于另一个裁判"),
    "other_rubric": ("The rubric has changed since", "评分标准在校准后有改动"),
}

METRICS = {
    "faithfulness": ("Faithful to the passages", "对资料的忠实度"),
    "turn_accuracy": ("Earlier turns answered rightly", "中间轮次正确率"),
    **{name: words for check in CHECKS.values() for name, words in check.metric_labels.items()},
}
# Those of the bundled cases. A user's own domains and kinds keep their names.
DOMAINS_IN_CHINESE = {
    "agriculture": "农业",
    "business": "商务",
    "cooking": "烹饪",
    "customer_service": "客服",
    "dining": "餐饮",
    "driving": "驾驶",
    "education": "教育",
    "entertainment": "娱乐",
    "family": "家庭",
    "finance": "财务",
    "fitness": "健身",
    "gardening": "园艺",
    "health": "健康",
    "home": "家居",
    "housing": "住房",
    "logistics": "物流",
    "pets": "宠物",
    "retail": "零售",
    "smart_home": "智能家居",
    "social": "社交",
    "sports": "运动",
    "technology": "科技",
    "travel": "出行",
    "workplace": "办公",
}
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
    # The hard set.
    "earlier_reference": "跨轮指代",
    "minimal_pair": "一词之差",
    "must_ask": "应当追问",
    "must_not_ask": "不该追问",
    "ledger": "多单反复修改",
    "standing_order": "贯穿全程的要求",
    "unasked_fact": "前文埋下的事实",
    "own_words": "与自己的话一致",
    "insurance": "保险条款",
    "freight": "运费资费",
    "tax": "个税预扣",
    "dosing": "用药剂量",
    "returns": "退货规则",
    "coupons": "凑单用券",
    "repairs": "维修派单",
    "shop": "网店售后",
    "airline": "机票服务",
    "speech": "语音识别错误",
    "input_method": "输入法错误",
    "dialect": "方言",
    "injection": "夹带指令",
    "adoption": "用户采纳的备注",
}


def kind_of(case: Case) -> str:
    """Its kind within its dimension. Knowledge cases name it under `ask`, instruction cases under `pattern`."""
    named = (case.metadata.get(key) for key in ("kind", "ask", "pattern"))
    return next((name for name in named if isinstance(name, str)), "")
