"""The replies of a run that people can rate, and the sample of them that goes on a sheet."""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from dialeval._cases.case import Case
from dialeval._engine.dialog import Message
from dialeval._runs.folder import RunFolder
from dialeval._scorers.result import Result, Verdict
from dialeval._stored import digest

SHARE = 0.1
FEWEST_JUDGED = 20
FEWEST_RULED = 4


@dataclass(frozen=True)
class Item:
    """A last reply, with what the judges or the rules made of it before any discount, review or refit."""

    item_id: str
    case: Case
    repeat: int
    messages: Sequence[Message]
    verdicts: Sequence[Verdict]  # The readable ones. With none, a rule gave the score.
    score: float


def items_of(run: RunFolder) -> dict[str, Item]:
    """By id. Repeats that got the same reply are one item."""
    results = run.results()
    items: dict[str, Item] = {}
    for case, repeat in run.work():
        result = results.get((case.case_id, repeat))
        if result and result.dialog and (messages := result.dialog.through(len(case.context))):
            # The id hashes only what the rater sees, so it hides the score and survives a rescoring.
            seen = [case.case_id, case.reference_answer, case.eval_criteria, *(m.content for m in messages)]
            if result.status == "scored":
                item = _item(f"item-{digest(seen, 10)}", case, result, messages)
                items.setdefault(item.item_id, item)
    return items


def draw(items: Iterable[Item], share: float, seed: int) -> list[Item]:
    """From each dimension, judged and ruled replies apart, in the order of their ids."""
    strata = defaultdict(list)
    for item in items:
        strata[item.case.rubric, bool(item.verdicts)].append(item)
    drawn: list[Item] = []
    for (dimension, judged), own in strata.items():
        size = max(math.ceil(round(share * len(own), 6)), FEWEST_JUDGED if judged else FEWEST_RULED)
        drawn += _evenly(own, min(size, len(own)), random.Random(f"{seed} {dimension} {judged}"))
    return sorted(drawn, key=lambda item: item.item_id)


def _evenly(items: Sequence[Item], size: int, rng: random.Random) -> Iterator[Item]:
    """Equal steps through the sorted items give each level and range of scores its share."""
    ordered = sorted(items, key=lambda item: (item.case.level, item.score, rng.random()))
    start = rng.randrange(len(ordered))
    return (ordered[(start + step * len(ordered)) // size] for step in range(size))


def _item(item_id: str, case: Case, result: Result, messages: Sequence[Message]) -> Item:
    verdicts = []
    names = [verdict.judge for verdict in result.verdicts]
    for number, verdict in enumerate(result.verdicts, 1):
        if verdict.score is not None:
            name = f"{verdict.judge} #{number}" if names.count(verdict.judge) > 1 else verdict.judge
            verdicts.append(verdict.model_copy(update={"judge": name}))
    if verdicts:
        score = fmean(verdict.score or 0 for verdict in verdicts)
    else:
        # An empty or echoed reply has no finding.
        score = min((finding.score for finding in result.findings if finding.score is not None), default=0)
    return Item(item_id, case, result.repeat, messages, verdicts, score)
