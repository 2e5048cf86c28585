"""Puts a query and its tables into Chinese or English."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

from dialeval._cases.dimensions import Language
from dialeval._generators.knowledge_density.query import Condition, DataRow, Query
from dialeval._generators.knowledge_density.themes import Measure, Theme, Words, library

# Alternative wordings are separated by "|".
_TESTS = {
    "is": Words("{0}是{1}|{0}为{1}", "{0} is {1}"),
    "is_not": Words("{0}不是{1}", "{0} is not {1}|{0} is anything but {1}"),
    "between": Words("{0}在{1}年到{2}年之间", "{0} is between {1} and {2}"),
    "above": Words(
        "{0}超过{1}|{0}在{1}以上|{0}不低于{1}", "{0} is above {1}|{0} is over {1}|{0} is at least {1}"
    ),
    "below": Words(
        "{0}不到{1}|{0}在{1}以下|{0}不超过{1}", "{0} is below {1}|{0} is under {1}|{0} is at most {1}"
    ),
    "above_average": Words(
        "{0}高于{1}的平均值|{0}超过平均水平（按{1}算）", "{0} is above the average of {1}"
    ),
    "below_average": Words(
        "{0}低于{1}的平均值|{0}没达到平均水平（按{1}算）", "{0} is below the average of {1}"
    ),
}
_SCOPES = Words(
    "只看{conditions}的{many}，|在{conditions}的{many}里，|筛选条件是：{conditions}。符合条件的{many}中，"
    "|先把{conditions}的{many}挑出来。这里面，",
    "Consider only the {many} whose {conditions}.|Take the {many} whose {conditions}."
    "|I only care about {many} whose {conditions}.",
)
_ASKS = {
    "set": Words(
        "{conditions}的{many}有哪些？|帮我找出符合要求的{many}：{conditions}。|哪几{counter}{many}满足以下要求：{conditions}？"
        "|我想要一份{many}名单，要求{conditions}。都有哪几{counter}？",
        "List the {many} whose {conditions}.|I need the {many} whose {conditions}. Which are they?"
        "|Can you name every {one} whose {conditions}?",
    ),
    "count": Words(
        "{conditions}的{many}一共有几{counter}？|帮我数一下，{conditions}的{many}有多少{counter}？"
        "|筛选条件是：{conditions}。符合的{many}有几{counter}？",
        "How many {many} are there whose {conditions}?|Count the {many} whose {conditions}. How many are there?",
    ),
    "lookup": Words(
        "有一{counter}{many}，{conditions}。这{counter}{many}的{figure}是多少{unit}？"
        "|帮我查一下{conditions}的那{counter}{many}，{figure}是多少{unit}？",
        "Find the {one} whose {conditions}. What is that {one}'s {figure}, in {unit}?"
        "|There is one {one} whose {conditions}. What is that {one}'s {figure}, in {unit}?",
    ),
    "total": Words(
        "把{conditions}的{many}都算上，{figure}加起来是多少{unit}？"
        "|筛选条件是：{conditions}。符合条件的{many}，{figure}总共是多少{unit}？",
        "{scope} Taken together, what is their {figure}, in {unit}?"
        "|{scope} Add up their {figure}. What is the sum, in {unit}?",
    ),
    "ranking": Words(
        "{scope}按{figure}{direction}排，顺序是怎样的？|{scope}请按{figure}{direction}排个名。",
        "{scope} Rank them by {figure}, {direction}.|{scope} List them in order of {figure}, {direction}.",
    ),
    "top": Words(
        "{scope}{figure}{extreme}的{top}{counter}是哪几{counter}？请{direction}列出。"
        "|{scope}按{figure}{direction}排，前{top}名依次是哪几{counter}？",
        "{scope} Which {top} have the {extreme} {figure}? List them {direction}."
        "|{scope} Rank them by {figure}, {direction}, and give me the first {top}.",
    ),
}
_WHOLE_TABLE = Words("这些{many}里，", "Look at all the {many}.")
_DIRECTIONS = {
    "descending": Words("从高到低", "highest first"),
    "ascending": Words("从低到高", "lowest first"),
}
_EXTREMES = {"descending": Words("最高", "highest"), "ascending": Words("最低", "lowest")}


@dataclass(frozen=True)
class Wording:
    theme: Theme
    query: Query
    records: Sequence[DataRow]
    names: Sequence[str]
    language: Language

    def tables(self) -> str:
        theme = self.theme
        flows = [self._heading(theme.flow, period) for period in self._periods]
        head = [self._say(each) for each in (theme.rows.one, theme.category.name, theme.year)]
        head += [*map(self._heading, theme.measures), *flows]
        rows = [
            [name, self.categories[each.category], each.year, each.first, each.second, *each.flow]
            for name, each in zip(self.names, self.records, strict=True)
        ]
        if not self.query.joined:
            return _markdown(head, rows)
        head.append(self._say(theme.link.name))
        rows = [[*row, self.links[each.link]] for row, each in zip(rows, self.records, strict=True)]
        second = _markdown(
            [self._say(theme.link.name), self._heading(theme.linked), self._heading(theme.rate)],
            [
                [self.links[link], *cells]
                for link, *cells in sorted({(each.link, each.linked, each.rate) for each in self.records})
            ],
        )
        product, flow, link, rate = map(
            self._say, (theme.product, theme.flow.name, theme.link.name, theme.rate.name)
        )
        rule = Words(
            f"计算口径：{product}＝{flow}×{link}的{rate}。",
            f"Each {theme.rows.one.en}'s {product} is the {flow} times the {link}'s {rate}.",
        )
        return f"{_markdown(head, rows)}\n\n{second}\n\n{self._say(rule)}"

    def request(self, rng: Random) -> str:
        def pick(words: Words) -> str:
            return rng.choice(self._say(words).split("|"))

        query, rows = self.query, self.theme.rows
        clauses = [pick(_TESTS[each.test]).format(*self._terms(each)) for each in query.conditions]
        slots = {
            "conditions": self._conjoined(clauses),
            "one": rows.one.en,
            "many": self._say(Words(rows.one.zh, rows.many)),
            "counter": rows.counter,
            "figure": self._figure,
            "unit": self._unit,
            "top": query.top,
            "direction": query.order and self._say(_DIRECTIONS[query.order]),
            "extreme": query.order and self._say(_EXTREMES[query.order]),
        }
        scope = pick(_SCOPES if clauses else _WHOLE_TABLE).format(**slots)
        ask = pick(_ASKS["top" if query.top else query.ask]).format(scope=scope, **slots)
        occasion = self._say(rng.choice(self.theme.occasions)) if rng.random() < 0.75 else ""
        return self._say(Words(f"{occasion}{ask}", f"{occasion} {ask}")).strip()

    def reference_answer(self) -> str:
        query, answer = self.query, self.query.answer(self.records)
        listed = self._say(Words("、", ", ")).join(self.names[row] for row in query.rows(self.records))
        if isinstance(answer, list):
            return self._say(Words("依次为", "In order: ")) + listed if query.ask == "ranking" else listed
        if query.ask == "count":
            return self._say(Words(f"{answer}{self.theme.rows.counter}（{listed}）", f"{answer} ({listed})"))
        return self._say(Words(f"{answer}{self._unit}（{listed}）", f"{answer} {self._unit} ({listed})"))

    @property
    def categories(self) -> list[str]:
        return [self._say(each) for each in self.theme.category.values]

    @property
    def links(self) -> list[str]:
        return [self._say(each) for each in self.theme.link.values]

    @property
    def _periods(self) -> list[str]:
        return [self._say(each) for each in library().periods[self.theme.periods]]

    @property
    def _unit(self) -> str:
        return self._say((self.theme.rate if self.query.joined else self.theme.flow).unit)

    @property
    def _figure(self) -> str:
        name = self._say(self.theme.product if self.query.joined else self.theme.flow.name)
        first, last = self._periods[self.query.span[0]], self._periods[self.query.span[-1]]
        if first == last:
            return self._say(Words(f"{first}{name}", f"{first} {name}"))
        return self._say(Words(f"{first}至{last}累计{name}", f"total {name} for {first} through {last}"))

    def _terms(self, condition: Condition) -> tuple[object, ...]:
        theme, bounds = self.theme, condition.bounds
        if condition.field == "category":
            return self._say(theme.category.name), self.categories[bounds[0]]
        if condition.field == "year":
            return self._say(theme.year), *bounds
        if not bounds:
            size, rows = len(self.records), theme.rows
            everyone = Words(
                f"表中全部{size}{rows.counter}{rows.one.zh}", f"all {size} {rows.many} in the table"
            )
            return self._figure, self._say(everyone)
        name, unit = self._figure, self._unit
        if condition.field != "figure":
            measure = {"first": theme.measures[0], "second": theme.measures[1]}.get(
                condition.field, theme.linked
            )
            name, unit = self._say(measure.name), self._say(measure.unit)
        if condition.field == "linked":
            name = self._say(Words(f"{theme.link.name.zh}的", f"{theme.link.name.en}'s ")) + name
        gap = " " if self.language == "en" and unit != "%" else ""
        is_implied = self.language == "en" and name.endswith(("count", "volume"))
        return name, bounds[0] if is_implied else f"{bounds[0]}{gap}{unit}"

    def _conjoined(self, clauses: Sequence[str]) -> str:
        if len(clauses) < 2:
            return "".join(clauses)
        comma, last = ("、", "，并且") if self.language == "zh" else (", whose ", " and whose ")
        if self.language == "zh" and len(clauses) == 2:
            last = "且"
        return comma.join(clauses[:-1]) + last + clauses[-1]

    def _heading(self, measure: Measure, period: str = "") -> str:
        name, unit = self._say(measure.name), self._say(measure.unit)
        return self._say(Words(f"{period}{name}（{unit}）", f"{period} {name} ({unit})".strip()))

    def _say(self, words: Words) -> str:
        return words.said(self.language)


def _markdown(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [[cell[0].upper() + cell[1:] for cell in head], ["---"] * len(head), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
