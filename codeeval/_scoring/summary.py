"""Scores as text for a terminal."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence

from codeeval._scoring.score import Score, named_estimates
from evalbase.cli.terminal import printable, table
from evalbase.text import excerpt, listed
from problems.selection import described
from sandbox.outcome import Status

_SHOWN = 5
_MOST_CAUSES = 10
_CAUSE_CHARS = 80
_MOST_PACKAGES = 12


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
    named = [f"{name} {version}" for name, version in settings["packages"].items()]
    packages = (
        f", {len(named)} packages" if len(named) > _MOST_PACKAGES else "".join(f", {each}" for each in named)
    )
    runtime = ", ".join(settings.get("toolchains", {}).values()) or settings["python"] + packages
    parts = [f"timeout {timeout}", runtime, f"isolation {settings['isolation']}"]
    if settings["backend"] != "process":
        parts.append(f"backend {settings['backend']}")
    if "variant" in settings:
        parts.append(f"variant {settings['variant']}")
    if "filter" in settings:
        parts.append(described(settings["filter"]))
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
    if any(score.unrunnable_problems for score in scores):
        yield [
            "  runnable here",
            *(str(score.problems_scored - len(score.unrunnable_problems)) for score in scores),
        ]
    if any(score.broken_problems for score in scores):
        is_aside = "skip_broken" in scores[0].settings or not any(score.withheld for score in scores)
        label = "  set aside" if is_aside else "  broken"
        yield [label, *(str(len(score.broken_problems)) for score in scores)]
    yield ["samples", *(f"{score.samples} ({score.distinct_programs} distinct)" for score in scores)]
    for status in Status:
        if status is Status.PASSED or any(status in score.statuses for score in scores):
            yield [f"  {status}", *(str(score.statuses.get(status, 0)) for score in scores)]
    if any(score.cut_off for score in scores):
        yield ["cut off", *(str(score.cut_off) for score in scores)]


def _notes(score: Score) -> Iterator[str]:
    for name, groups in score.groups.items() if score.pass_at_k else ():
        yield from _group_table(name, groups, [f"pass@{k}" for k in score.pass_at_k])
    if score.common_failures:
        yield "Most common failures:"
        yield from (f"{count:8}  {cause}" for cause, count in list(score.common_failures.items())[:_SHOWN])
    if score.unrunnable_problems:
        yield "Problems whose reference solution fails here:"
        yield from _by_cause(score.unrunnable_problems)
    if score.missing_modules:
        yield f"Missing modules: {_counted(score.missing_modules)}"
    for k, reason in score.left_out.items():
        yield f"pass@{k} is left out: {reason}."
    yield from (f"Note: {warning}" for warning in score.warnings)
    if score.output is not None:
        yield f"Results: {score.output}"
        if score.output.is_file():
            yield f"To see every sample: codeeval report {shlex.quote(str(score.output))}"


def _group_table(name: str, groups: Mapping[str, Mapping[str, float]], scores: Sequence[str]) -> list[str]:
    is_whole = all(row["runnable"] == row["problems"] for row in groups.values())
    counts = ["problems"] if is_whole else ["problems", "runnable"]
    rows = [
        [
            f"  {group}",
            *(f"{row[key]:.4f}" if key in row else "-" for key in scores),
            *(str(row[key]) for key in counts),
        ]
        for group, row in groups.items()
    ]
    return [*table([[f"By {name.replace('_', ' ')}", *scores, *counts], *rows]), ""]


def _by_cause(causes: Mapping[str, str]) -> Iterator[str]:
    tasks: dict[str, list[str]] = {}
    for task, cause in causes.items():
        tasks.setdefault(excerpt(cause, _CAUSE_CHARS), []).append(task)
    kinds = sorted(tasks, key=lambda cause: -len(tasks[cause]))
    yield from (
        f"{len(tasks[cause]):8}  {cause} ({listed(tasks[cause], 3)})" for cause in kinds[:_MOST_CAUSES]
    )
    if others := sum(len(tasks[cause]) for cause in kinds[_MOST_CAUSES:]):
        yield f"{others:8}  for other causes; --json and `codeeval report` list them all"


def _counted(counts: Mapping[str, int]) -> str:
    shown = ", ".join(f"{name} ({count})" for name, count in list(counts.items())[:_SHOWN])
    return shown + (f" and {len(counts) - _SHOWN} more" if len(counts) > _SHOWN else "")
