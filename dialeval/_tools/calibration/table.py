"""Ratings from any table of judge and human scores."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from dialeval._scorers.result import Verdict
from dialeval._tools.calibration.columns import ALL, ColumnPair, Columns, Header
from dialeval._tools.calibration.ratings import MARKS, RatedDimension, Rating, Scale, parse_score
from evalbase.config.validation import fold
from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from evalbase.text import encodable

MAX_DIMENSIONS = 200

_TOPS = (1, 2, 3, 5, 7, 10, 100)
_SCALE = re.compile(r"(-?\d+(?:\.\d+)?)\s*(?:-|\.\.|to|,|:|~|到|–)\s*(-?\d+(?:\.\d+)?)")
_OWN_SCORE = "judge"


@dataclass(frozen=True)
class RatedTable:
    dimensions: Mapping[str, RatedDimension]
    read: Mapping[str, Any]
    warnings: Sequence[str]


def rate_table(path: Path, nested: Sequence[Record], columns: Columns) -> RatedTable:
    records = [Record(record.path, record.line, dict(_flattened(record.fields))) for record in nested]
    names = list(dict.fromkeys(name for record in records for name in record.fields))
    header = Header(path, names, [name for name in names if _is_numeric(records, name)])
    pairings, parts = header.pairings(columns), header.expand(columns.sub_scores)
    labels = {role: header.label(role, getattr(columns, role)) for role in ("dimension", "group", "system")}
    dimensions, warnings = {}, []
    for aspect, pairing in pairings.items():
        judged, rated = ([bool(_scores(r, *side)) for r in records] for side in pairing)
        if lone := sum(one != other for one, other in zip(judged, rated, strict=True)):
            where = "" if aspect == ALL else f" in {aspect}"
            warnings.append(
                f"Rows left out{where}, since the judge's score or the people's is blank: {lone}."
            )
        complete = [record for record, *has in zip(records, judged, rated, strict=True) if all(has)]
        if not complete:
            continue
        scales = _scales(complete, pairing, columns)
        by_label = defaultdict(list)
        for record in complete:
            by_label[_label(record, labels["dimension"])].append(record)
        if len(by_label) > MAX_DIMENSIONS:
            cause = f"{labels['dimension']!r} has more than the limit of {MAX_DIMENSIONS} different values"
            raise InputError(f"{cause}; name the column of dimensions with --dimension", path)
        for label in sorted(by_label):
            shown = label or ("(blank)" if labels["dimension"] else "")
            name = " / ".join(filter(None, ["" if aspect == ALL else aspect, shown])) or ALL
            dimensions[name] = _rated(by_label[label], pairing, parts, scales, labels)
    if not dimensions:
        raise InputError("has no row with both a judge's score and a person's", path)
    read = {
        "table": str(path),
        "judge": [name for pairing in pairings.values() for name in pairing.judges],
        "human": [name for pairing in pairings.values() for name in pairing.raters],
        "sub_scores": parts,
        **labels,
    }
    return RatedTable(dimensions, read, warnings)


def _rated(
    records: Sequence[Record],
    pairing: ColumnPair,
    parts: Sequence[str],
    scales: tuple[Mapping[str, Scale], Scale],
    labels: Mapping[str, str | None],
) -> RatedDimension:
    judge_scales, human_scale = scales
    part_scales = {
        name: _guess_scale([score for record in records for score in _scores(record, name)])
        for name in parts
        if name not in pairing.judges and all(_scores(record, name) for record in records)
    }
    ratings = []
    for index, record in enumerate(records):
        shares = {name: scale.share(fmean(_scores(record, name))) for name, scale in part_scales.items()}
        verdicts = []
        for name in pairing.judges:
            if scores := _scores(record, name):
                score = judge_scales[name].share(fmean(scores))
                marks = {
                    part: MARKS.low + share * (MARKS.high - MARKS.low)
                    for part, share in {_OWN_SCORE: score, **shares}.items()
                }
                verdicts.append(Verdict(judge=name, score=score, sub_scores=marks))
        raters = {
            f"{name} {position}": human_scale.share(score)
            for name in pairing.raters
            for position, score in enumerate(_scores(record, name))
        }
        group = _label(record, labels["group"]) or f"row {index}"
        ratings.append(Rating(group, verdicts, raters, _label(record, labels["system"])))
    weights = {_OWN_SCORE: 1.0, **dict.fromkeys(part_scales, 0.0)}
    return RatedDimension(ratings, weights, human_scale, judge_scales[pairing.judges[0]])


def _scales(
    records: Sequence[Record], pairing: ColumnPair, columns: Columns
) -> tuple[dict[str, Scale], Scale]:
    """Each judge's scale, and the people's."""
    theirs = [score for record in records for score in _scores(record, *pairing.raters)]
    human = _stated(columns.human_scale, "--human-scale", records, pairing.raters) or _guess_scale(theirs)
    stated = _stated(columns.judge_scale, "--judge-scale", records, pairing.judges)
    judges = {}
    for name in pairing.judges:
        ours = [score for record in records for score in _scores(record, name)] or [human.high]
        own = _guess_scale(ours)
        # Scores that fit the people's scale are on it, unless they look like shares or fill under half of it.
        fits = human.low <= min(ours) and max(ours) <= human.high
        judges[name] = stated or (human if fits and own.high > 1 and 2 * own.high > human.high else own)
    return judges, human


def _guess_scale(scores: Sequence[float]) -> Scale:
    least, most = min(scores), max(scores)
    if (least, most) == (0, 4):
        return Scale(0, 4)
    high = next((top for top in _TOPS if most <= top), most)
    return Scale(1 if least >= 1 and 1 < high <= 10 else min(0, least), high)


def _stated(typed: str | None, flag: str, records: Sequence[Record], names: Sequence[str]) -> Scale | None:
    if typed is None:
        return None
    found = _SCALE.fullmatch(fold(typed))
    if not found or float(found[1]) >= float(found[2]):
        raise InputError(f"{flag} must be the lowest and the highest score, such as 1-5, not {typed!r}")
    scale = Scale(float(found[1]), float(found[2]))
    for record in records:
        for score in _scores(record, *names):
            if not scale.low <= score <= scale.high:
                raise record.error(f"has the score {score:g}, but {flag} is {scale}")
    return scale


def _scores(record: Record, *names: str) -> list[float]:
    """A cell may hold a list, with a score for each rater or each try of a judge."""
    scores = []
    for name in names:
        cell = record.fields.get(name)
        try:
            scores += [parse_score(each) for each in (cell if isinstance(cell, list) else [cell])]
        except ValueError as error:
            raise record.error(f"{name!r} {error}") from None
    return [score for score in scores if score is not None]


def _is_numeric(records: Sequence[Record], name: str) -> bool:
    """Whether most cells are numbers. A single typo is then reported with its line."""
    filled = [record for record in records if record.fields.get(name) is not None][:200]
    numbers = 0
    for record in filled:
        with suppress(InputError):
            numbers += bool(_scores(record, name))
    return 2 * numbers > len(filled)


def _label(record: Record, column: str | None) -> str:
    value = record.fields.get(column) if column else None
    return "" if value is None else encodable(str(value)).strip()


def _flattened(fields: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield encodable(f"{prefix}{name}"), value
