"""Scores as text for a terminal."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence

from codeeval._scoring.score import Score, named_estimates
from evalbase.cli.terminal import printable, table
from sandbox.outcome import Status

_SHOWN = 5


def summary(scores: Sequence[Score]) -> str:
    """One table with a column for each score, then what there is to say about each."""
    lines = [_settings(scores[0]), "", *table(list(_rows(scores)))]
    for score in scores:
        notes = [printable(note) for note in _notes(score)]
        if notes:
            lines += ["", *([f"{printable(score.name)}:"] if len(scores) > 1 else []), *notes]
    return "\n".join(lines)


def _settings(score: Score) -> str:
    settings = score.settings
    limit = f"{settings['limits']['cpu_seconds']:g} s of CPU"
    timeout = f"auto (at most {limit})" if settings["timeout"] == "auto" else limit
    if "suites" in settings:
        timeout += " a call"
    packages = "".join(f", {name} {version}" for name, version in settings["packages"].items())
    parts = [f"timeout {timeout}", settings["python"] + packages, f"isolation {settings['isolation']}"]
    if settings["backend"] != "process":
        parts.append(f"backend {settings['backend']}")
    if settings["extract"] != "none":
        parts.append(f"extract {settings['extract']}")
    return printable(" | ".join([settings["problems"], *parts]))


def _rows(scores: Sequence[Score]) -> Iterator[list[str]]:
    yield ["", *(score.name for score in scores)]
    columns = [named_estimates(score) for score in scores]
    for name in max(columns, key=len):
        estimates = (column.get(name) for column in columns)
        yield [
            name,
            *("{:.4f}  (95%: {:.4f} to {:.4f})".format(*item) if item else "-" for item in estimates),
        ]
    yield ["problems", *(f"{score.problems_scored} of {score.problems_total}" for score in scores)]
    yield ["samples", *(f"{score.samples} ({score.distinct_programs} distinct)" for score in scores)]
    for status in Status:
        if status is Status.PASSED or any(status in score.statuses for score in scores):
            yield [f"  {status}", *(str(score.statuses.get(status, 0)) for score in scores)]


def _notes(score: Score) -> Iterator[str]:
    if score.common_failures:
        yield "Most common failures:"
        yield from (f"{count:8}  {cause}" for cause, count in list(score.common_failures.items())[:_SHOWN])
    if score.missing_modules:
        yield f"Missing modules: {_counted(score.missing_modules)}"
    for k, reason in score.left_out.items():
        yield f"pass@{k} is left out: {reason}."
    yield from (f"Note: {warning}" for warning in score.warnings)
    if score.output is not None:
        yield f"Results: {score.output}"
        if score.output.is_file():
            yield f"To see every sample: codeeval report {shlex.quote(str(score.output))}"


def _counted(counts: Mapping[str, int]) -> str:
    shown = ", ".join(f"{name} ({count})" for name, count in list(counts.items())[:_SHOWN])
    return shown + (f" and {len(counts) - _SHOWN} more" if len(counts) > _SHOWN else "")
