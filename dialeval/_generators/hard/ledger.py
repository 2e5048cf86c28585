"""Several orders that a customer edits, takes back and edits again, and what is said at each step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dialeval._generators.draw import Draw

Cell = tuple[str, str]  # An order and an item.
Quantities = dict[Cell, int]


@dataclass(frozen=True)
class Edit:
    said: str
    changes: Quantities


class Ledger:
    """Only the opening states whole orders. Most edits are relative, so no late turn gives a total away."""

    def __init__(self, draw: Draw, orders: Sequence[str], items: Sequence[str], unit: str) -> None:
        self._draw, self.orders, self.items, self._unit = draw, orders, items, unit
        self.first = {(order, item): draw.number(6, 28) for order in orders for item in items}
        self.now = dict(self.first)
        self._history: list[tuple[Quantities, Quantities]] = []  # Each edit's cells, before and after.
        self._may_undo = False

    def opening(self, order: str) -> str:
        parts = [
            self._say("{item}{n}{unit}|{n} {unit} of {item}", item=item, n=self.first[order, item])
            for item in self.items
        ]
        listed = self._draw.say("，", ", ").join(parts)
        return self._say(
            "{order}那边要{listed}。|For {order}: {listed}.",
            "给{order}下一单：{listed}。|{order} needs {listed}.",
            "{order}的是{listed}。|Put down {listed} for {order}.",
            order=order,
            listed=listed,
        )

    def interrupt(self) -> None:
        """After another topic, "what I just said" would be unclear."""
        self._may_undo = False

    def edit(self, level: int) -> str:
        plain: list[Callable[[Cell], Edit | None]] = [
            self._add,
            self._take,
            self._move,
            self._undo,
            self._restore,
        ]
        tangled = [self._copy, self._swap, self._everywhere, self._undo, self._revert, self._move]
        conditional = [self._top_up, self._largest, self._revert, self._halve]
        makers = [*plain, *(tangled if level > 1 else ()), *(conditional if level > 2 else ())]
        while True:
            maker = self._draw.one(makers)
            edit = maker(self._draw.one(list(self.now)))
            if (
                edit
                and min(edit.changes.values()) > 0
                and any(self.now[cell] != n for cell, n in edit.changes.items())
            ):
                break
        self._history.append(({cell: self.now[cell] for cell in edit.changes}, edit.changes))
        self.now |= edit.changes
        self._may_undo = maker not in (self._undo, self._revert, self._restore)
        return edit.said

    def _add(self, cell: Cell) -> Edit:
        n = self._draw.number(2, 9)
        said = self._say(
            "{order}的{item}再加{n}{unit}。|Add {n} more {unit} of {item} for {order}.",
            "{order}刚来电话，{item}不够，多要{n}{unit}。|{order} just rang, they're short of {item}, {n} more please.",
            "{item}给{order}补{n}{unit}吧。|Top {order} up with another {n} of the {item}.",
            cell=cell,
            n=n,
        )
        return Edit(said, {cell: self.now[cell] + n})

    def _take(self, cell: Cell) -> Edit:
        n = self._draw.number(2, 7)
        said = self._say(
            "{order}的{item}少要{n}{unit}。|Take {n} {unit} of {item} off {order}.",
            "{order}说{item}还有剩的，减{n}{unit}。|{order} still has some {item} left, so {n} fewer.",
            cell=cell,
            n=n,
        )
        return Edit(said, {cell: self.now[cell] - n})

    def _move(self, cell: Cell) -> Edit:
        other, n = self._beside(cell), self._draw.number(2, 8)
        said = self._say(
            "从{order}匀{n}{unit}{item}给{other}。|Move {n} {unit} of {item} from {order} over to {other}.",
            "{other}缺{item}，从{order}的里头拨{n}{unit}过去。|{other} needs {item}, give them {n} out of {order}'s.",
            cell=cell,
            other=other[0],
            n=n,
        )
        return Edit(said, {cell: self.now[cell] - n, other: self.now[other] + n})

    def _copy(self, cell: Cell) -> Edit:
        other, n = self._beside(cell), self._draw.number(2, 5)
        said = self._say(
            "{order}的{item}改一下，照{other}眼下的数再多{n}{unit}。|Set {order}'s {item} to what {other} has right now, plus {n}.",
            cell=cell,
            other=other[0],
            n=n,
        )
        return Edit(said, {cell: self.now[other] + n})

    def _swap(self, cell: Cell) -> Edit:
        other = self._beside(cell)
        said = self._say(
            "{order}和{other}的{item}，现在这两个数对调一下。|Swap the current {item} numbers of {order} and {other}.",
            cell=cell,
            other=other[0],
        )
        return Edit(said, {cell: self.now[other], other: self.now[cell]})

    def _everywhere(self, cell: Cell) -> Edit:
        n = self._draw.number(2, 4)
        said = self._say(
            "{item}每家都加{n}{unit}，{order}就不用了。|Everyone gets {n} more {unit} of {item}, apart from {order}.",
            cell=cell,
            n=n,
        )
        return Edit(said, {each: self.now[each] + n for each in self._column(cell) if each != cell})

    def _top_up(self, cell: Cell) -> Edit:
        n = sorted(self.now[each] for each in self._column(cell))[1] + self._draw.number(1, 3)
        said = self._say(
            "{item}现在不到{n}{unit}的，都给补到{n}{unit}。|Anyone who has under {n} {unit} of {item} now, bring them up to {n}.",
            cell=cell,
            n=n,
        )
        return Edit(said, {each: n for each in self._column(cell) if self.now[each] < n})

    def _largest(self, cell: Cell) -> Edit | None:
        least, *middle, most = sorted(self._column(cell), key=self.now.__getitem__)
        if self.now[middle[0]] == self.now[least] or self.now[middle[-1]] == self.now[most]:
            return None
        n = self._draw.number(3, 7)
        said = self._say(
            "{item}眼下订得最多的那家，分{n}{unit}给最少的那家。|Whoever has the most {item} right now gives {n} to whoever has the least.",
            cell=cell,
            n=n,
        )
        return Edit(said, {most: self.now[most] - n, least: self.now[least] + n})

    def _halve(self, cell: Cell) -> Edit | None:
        said = self._say(
            "{order}的{item}按现在的数砍一半。|Cut {order}'s {item} to half of what it is now.", cell=cell
        )
        return None if self.now[cell] % 2 else Edit(said, {cell: self.now[cell] // 2})

    def _undo(self, _: Cell) -> Edit | None:
        if not self._may_undo:
            return None
        before = self._history[-1][0]
        said = self._say(
            "哎，上一句{item}那个当我没说。|Sorry, forget that last one about the {item}.",
            "等下，刚说的{item}那条撤回，我看错行了。|Hang on, scrap what I just said about the {item}, I misread.",
            "算了算了，{item}刚才那下先别改。|Actually no, don't make that last {item} change.",
            "上面{item}那句发错了，不算。|That last message about the {item} was a mistake, ignore it.",
            cell=next(iter(before)),
        )
        return Edit(said, before)

    def _revert(self, cell: Cell) -> Edit | None:
        """Only where the cell's last edit touched nothing else, so that it is plain what goes back."""
        touching = [before for before, _ in self._history if cell in before]
        if not touching or len(touching[-1]) > 1 or self._is_undoing(cell):
            return None
        said = self._say(
            "{order}的{item}，最近那次改动不要了，回到那次改之前的数。|Drop the latest change to {order}'s {item}, back to what it was just before.",
            cell=cell,
        )
        return Edit(said, touching[-1])

    def _restore(self, cell: Cell) -> Edit:
        said = self._say(
            "{order}的{item}还是按我最开始报的数来。|For {order}'s {item}, go back to the number I gave at the very start.",
            cell=cell,
        )
        return Edit(said, {cell: self.first[cell]})

    def _is_undoing(self, cell: Cell) -> bool:
        """Whether the cell's last edit led back to an earlier value: is taking back a change, too?"""
        return self.now[cell] in [before[cell] for before, _ in self._history if cell in before]

    def _column(self, cell: Cell) -> list[Cell]:
        return [(order, cell[1]) for order in self.orders]

    def _beside(self, cell: Cell) -> Cell:
        return self._draw.one([each for each in self._column(cell) if each != cell])

    def _say(self, *wordings: str, cell: Cell | None = None, **blanks: object) -> str:
        named = {"order": cell[0], "item": cell[1]} if cell else {}
        return self._draw.phrase(*wordings, unit=self._unit, **named, **blanks)
