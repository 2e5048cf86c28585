"""Systems that answer generated table questions, tersely or with long working in Markdown."""

import re

NAMES = {
    "zh": [
        "{answer}",
        "您好！符合要求的是**{answer}**。还有其他需要随时告诉我。",
        "{steps}\n\n### 结论\n\n符合条件的是：**{answer}**。",
        "{steps}\n\n**最终答案：**\n\n{items}\n\n> 注：{other}不满足全部条件，所以没有列入。",
        "结果是{answer}。\n\n筛选过程如下：\n\n{steps}",
        "{table}\n\n所以是{answer}，{other}不符合要求。",
        "{steps}\n\n{items}\n\n希望对您有帮助！",
    ],
    "en": [
        "{answer}",
        "Sure! They are **{answer}**. Let me know if you need more.",
        "{steps}\n\n### Answer\n\n{items}\n\nNote: {other} does not make the list.",
        "{table}\n\nSo we get {answer}. {other} is excluded.",
    ],
}
NUMBERS = {
    "zh": [
        "{answer}",
        "您好，查到了，是**{answer}**。",
        "{steps}\n\n{sum}\n\n**答案：{answer}**",
        "{table}\n\n{sum}\n\n因此，结果为 **{answer}**（{names}）。",
        "结果是**{answer}**。\n\n计算过程如下：\n\n{steps}\n\n{sum}",
        "{steps}\n\n### 结论\n符合条件的是{names}，共 **{answer}**。\n\n如需按其他 2 个口径再算，请告诉我。",
    ],
    "en": [
        "{answer}",
        "{steps}\n\n{sum}\n\n**Answer: {answer}**",
        "{table}\n\n{sum}\n\nTherefore, the result is **{answer}** ({names}).",
    ],
}


def right(case, turn, rng):
    return _reply(case, _program(case), rng)


def flawed(case, turn, rng):
    """Drops one constraint."""
    lines = _program(case)
    dropped = rng.choice([line for line in lines if re.match(r"kept = (?!rows)", line)])
    return _reply(case, [line for line in lines if line != dropped], rng)


def hedging(case, turn, rng):
    check, is_chinese = case.checks[0], case.metadata["language"] == "zh"
    if check.kind == "computed_number":
        options = [str(int(check.value) + step) for step in (-1, 0, 1)]
    else:
        options = [spellings[0] for spellings in check.candidates]
    if is_chinese:
        frame = rng.choice(["可能是{}或{}。", "不好说，也许是{}或者{}。", "答案是{}或{}。"])
    else:
        frame = rng.choice(["It could be {} or {}.", "The answer is {} or {}."])
    return frame.format(("、" if is_chinese else ", ").join(options[:-1]), options[-1])


def _program(case):
    return case.checks[0].program.splitlines()[:-1]


def _reply(case, lines, rng):
    """Steps through the generator's own program, to have each stage of the working."""
    language, ask = case.metadata["language"], case.metadata["ask"]
    zh = language == "zh"
    start, scope, stages = lines.index("kept = rows") + 1, {}, []
    exec("\n".join(lines[:start]), scope)
    for line in lines[start:]:
        exec(line, scope)
        stages.append(scope["kept"])
    rows, kept, figure = scope["rows"], scope["kept"], scope["figure"]
    names = ("、" if zh else ", ").join(row.name for row in kept)
    steps = [
        (f"### 第{place}步：继续筛选\n\n" if zh else f"### Step {place}: narrow down\n\n")
        + "\n".join(f"- {row.name}: {figure(row):,}" for row in stage)
        for place, stage in enumerate([rows, *stages[:-1]], 1)
    ]
    table = [f"| {row.name} | {row.year} | {figure(row)} | {'✅' if row in kept else '❌'} |" for row in rows]
    total = sum(map(figure, kept))
    unit = re.match(r"\d+([^（(]*)", case.reference_answer)
    parts = {
        "steps": "\n\n".join(steps),
        "table": "\n".join(
            ["| 名称 | 年份 | 数值 | 符合 |" if zh else "| Name | Year | Value | OK |", *table]
        ),
        "names": names,
        "items": "\n".join(f"{place}. **{row.name}** ({figure(row)})" for place, row in enumerate(kept, 1)),
        "other": next((row.name for row in rows if row not in kept), "其他" if zh else "Nothing else"),
        "sum": f"{' + '.join(str(figure(row)) for row in kept)} = {total}" if ask == "total" else "",
    }
    if ask in ("set", "ranking"):
        return rng.choice(NAMES[language]).format(answer=names, **parts)
    answer = f"{len(kept) if ask == 'count' else total}{unit[1].rstrip()}"
    return rng.choice(NUMBERS[language]).format(answer=answer, **parts)
