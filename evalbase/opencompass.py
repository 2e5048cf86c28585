"""How OpenCompass calls an evaluator: `score` up to 0.4.0, and from then on `evaluate`, over replicas."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from statistics import fmean
from typing import Any

from evalbase.errors import InputError
from evalbase.stats.pass_at_k import parse_ks

Prediction = str | Sequence[str]
Rows = Iterable[Mapping[str, Any]]
Result = dict[str, Any]

UNEQUAL_LENGTHS = "preds and refrs have different length"

_THRESHOLDS = (0.0, 0.25, 0.5, 0.75, 1.0)


class ReplicaEvaluator:
    """Gives `evaluate` to a class whose `score` has one entry in `details` for each sample, or no details."""

    # OpenCompass looks up each parameter of `score` by its name, so every subclass declares its own.
    score: Callable[..., Result]

    def evaluate(self, k: int | Sequence[int], n: int, original_dataset: Rows, **score_kwargs: Any) -> Result:
        """Score each of the `n` consecutive copies of the data set, and average their figures."""
        examples = list(original_dataset)
        columns = {name: list(column) for name, column in score_kwargs.items() if column is not None}
        if any(len(column) != len(examples) for column in columns.values()):
            raise InputError("Predictions and references must have the same length as the data set")
        if n < 1 or len(examples) % n:
            raise InputError(f"{len(examples)} rows are not {n} copies of one data set")
        size = len(examples) // n
        results = [
            self.score(**{name: column[copy * size : (copy + 1) * size] for name, column in columns.items()})
            for copy in range(n)
        ]
        details = [detail for result in results for detail in _listed(result.pop("details", []))]
        figures = _averaged(results)
        if not details:
            return figures
        problems = _by_problem(examples, size, columns["predictions"], iter(details))
        ks = parse_ks(k)
        if n > 1 and ks[-1] > 1:
            figures.update(_add_g_pass(problems, ks))
        return {**figures, "details": problems}


def texts_of(prediction: Prediction) -> list[str]:
    """A row has one sample, or a list of them."""
    texts = list(prediction) if isinstance(prediction, (list, tuple)) else [prediction]
    checked = [text for text in texts if isinstance(text, str)]
    if not checked or len(checked) < len(texts):
        raise InputError(f"a prediction must be text or a list of texts, not {prediction!r:.60}")
    return checked


def as_percent(rates: Mapping[str, float], prefix: str = "") -> Result:
    return {prefix + name: 100 * rate for name, rate in rates.items()}


def numbered(details: Iterable[Result]) -> dict[str, Result]:
    return {str(index): detail for index, detail in enumerate(details)}


def mean_or_nan(values: Iterable[float]) -> float:
    """A figure cannot be left out, since the summary demands the same names of every model."""
    known = [value for value in values if not math.isnan(value)]
    return fmean(known) if known else math.nan


def _listed(details: Mapping[str, Result] | list[Result]) -> list[Result]:
    return details if isinstance(details, list) else list(details.values())


def _averaged(results: list[Result]) -> Result:
    suffix = f" ({len(results)} runs average)" if len(results) > 1 else ""
    figures: Result = {}
    for name, first in results[0].items():
        values = [result[name] for result in results if name in result]
        if isinstance(first, (int, float)):
            figures[name + suffix] = mean_or_nan(values)
        else:
            figures[name] = values
    return figures


def _by_problem(
    examples: list[Mapping[str, Any]], size: int, predictions: list[Prediction], details: Iterator[Result]
) -> list[Result]:
    """Each field of a problem's details becomes a list over its samples."""
    problems: list[Result] = [
        {"example_abbr": f"{example.get('subdivision', 'dataset')}_{example.get('idx', index)}"}
        for index, example in enumerate(examples[:size])
    ]
    for index, prediction in enumerate(predictions):
        for detail in islice(details, len(texts_of(prediction))):
            for name, value in detail.items():
                problems[index % size].setdefault(name, []).append(value)
    return problems


def _add_g_pass(problems: list[Result], ks: list[int]) -> Result:
    """Give each problem its G-Pass@k (Liu et al., 2024), and return the means: by subdivision, then overall."""
    groups: dict[str, list[dict[str, float]]] = {}
    everything = []
    for problem in problems:
        marks = problem.get("correct") or problem["is_correct"]
        chances = _g_pass([bool(mark) for mark in marks if mark is not None], ks)
        problem.update(chances)
        groups.setdefault(f"{problem['example_abbr'].partition('_')[0]}/", []).append(chances)
        everything.append(chances)
    return {
        prefix + name: 100 * mean_or_nan(chances[name] for chances in group)
        for prefix, group in (*sorted(groups.items()), ("", everything))
        for name in group[0]
    }


def _g_pass(marks: list[bool], ks: list[int]) -> dict[str, float]:
    chances = {}
    for k in ks:
        for share in _THRESHOLDS:
            chances[f"G-Pass@{k}_{share}"] = _at_least(max(math.ceil(k * share), 1), k, marks)
        majorities = range(math.ceil(k / 2) + 1, k + 1)
        chances[f"mG-Pass@{k}"] = 2 / k * sum(_at_least(least, k, marks) for least in majorities)
    return chances


def _at_least(least: int, draws: int, marks: list[bool]) -> float:
    """The chance of at least so many right samples among those drawn."""
    if len(marks) < draws:
        return math.nan
    right, wrong = marks.count(True), marks.count(False)
    ways = sum(math.comb(right, hits) * math.comb(wrong, draws - hits) for hits in range(least, draws + 1))
    return ways / math.comb(len(marks), draws)
