"""How the demo reads what it is shown: by words in common, with no knowledge of any subject."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence

_BOUND = r"[^，、。\d]{0,2}?(不?)(超过|高于|大于|低于|少于|小于)(\d{1,12})"
_QUESTION = re.compile("[？?]|[吗呢]。?$")


def recall(question: str, earlier: Sequence[str]) -> str | None:
    """Quote the statement that is most like the question, and of equals the latest."""
    sentences = [part for text in earlier for part in re.findall(r"[^。！？\n]{1,200}[。！？]?", text)]
    wants_number = bool(re.search("几|多少|多[大长久]", question))

    def likeness(sentence: str) -> int:
        return _in_common(question, sentence) + 2 * (wants_number and bool(re.search(r"\d", sentence)))

    statements = [sentence for sentence in reversed(sentences) if not _QUESTION.search(sentence)]
    return max(statements, key=likeness, default=None)


def look_up(message: str) -> str | None:
    """Filter and sort the first Markdown table by the columns that the text names. It derives nothing."""
    table = re.search(r"(?:^\|.*\|\n){3,}", message, re.MULTILINE)
    if not table:
        return None
    head, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table[0].splitlines())
    rows = [row for row in rows if len(row) == len(head)]
    request, named = message.splitlines()[-1], {}
    for column, title in enumerate(head[1:], 1):
        name, cells = title.partition("（")[0], {row[column] for row in rows}
        if not all(re.fullmatch(r"\d{1,12}", cell) for cell in cells):
            wanted = [cell for cell in cells if f"是{cell}" in request]
            rows = [row for row in rows if not wanted or row[column] in wanted]
        elif name in request:
            named[request.rindex(name)] = column
            for negated, word, bound in re.findall(re.escape(name) + _BOUND, request):
                holds = operator.gt if word[0] in "超高大" else operator.lt
                rows = [row for row in rows if holds(int(row[column]), int(bound)) != bool(negated)]
    if named:
        rows.sort(key=lambda row: int(row[named[max(named)]]), reverse="低到高" not in request)
    if top := re.search(r"(?:前|最.的)(\d{1,3})", request):
        rows = rows[: int(top[1])]
    if "多少" in request:
        return f"一共{len(rows)}个。"
    return f"是{'、'.join(row[0] for row in rows)}。" if rows else "没有符合条件的。"


def plan(message: str) -> str | None:
    """For each clause, call the listed function that sounds most like it on the listed things that it names."""
    functions = re.findall(r"^- (\w+)\((\w+(?:, \w+)?)\): (.*)", message, re.MULTILINE)
    lists = re.findall(r"^- .*：(.*)", message, re.MULTILINE)
    things = [thing.partition("（")[0] for line in lists for thing in line.split("、") if thing]
    prose = "\n".join(line for line in message.splitlines() if not line.startswith("- "))
    calls = []
    for clause in re.split(r"[，。；\n]", prose) if functions else ():
        for thing in (thing for thing in things if thing in clause):
            rest = clause.replace(thing, "")
            name, parameters, purpose = max(functions, key=lambda listed: _in_common(rest, listed[2]))
            values = [word for word in purpose.split() if len(word) > 1 and word in rest]
            values += map(int, re.findall(r"\d{1,12}", rest))
            arguments = [thing, *values][: 1 + parameters.count(",")]
            calls.append(f"{name}({', '.join(map(repr, arguments))})")
    return "\n".join(["好的，计划如下：", "```python", *calls, "```"]) if calls else None


def _in_common(one: str, other: str) -> int:
    return sum(char.isalpha() and char not in "我你的是了个一" for char in set(one) & set(other))
