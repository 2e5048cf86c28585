"""What `dialeval calibrate` prints."""

from __future__ import annotations

import json
import shlex
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from dialeval._runs.lookup import shown
from dialeval._tools.calibration.actions import Sheet, read_back_command
from dialeval._tools.calibration.agreement import Agreement
from dialeval._tools.calibration.assessment import FEWEST_ROWS, Assessment, DimensionAssessment, RuleAudit
from dialeval._tools.calibration.refit import FEWEST_GROUPS, Refit
from evalbase.cli.terminal import table
from evalbase.text import counted

_OUTCOMES = {
    "kept": "the refit lowers the squared error on unseen groups, and is kept",
    "no_gain": "the refit could not lower the error on unseen groups beyond noise, and is not kept",
    "no_better_than_constant": "the refit does no better than one score for all replies, and is not kept",
    "too_few_groups": f"no refit, which needs {FEWEST_GROUPS} different scenarios or questions",
}
_DISAGREEMENTS_SHOWN = 10


def sheet_lines(sheet: Sheet) -> Iterator[str]:
    names = dict.fromkeys((*sheet.judged, *sheet.ruled))
    rows = [[name, str(sheet.judged.get(name, 0)), str(sheet.ruled.get(name, 0))] for name in names]
    yield from table([["", "judged", "by rule"], *rows])
    if not sheet.judged:
        yield "warning: no judge gave a score in this run, so the sheet only audits the rules"
    yield f"sheet: {shown(sheet.path)} ({counted(sheet.rows, 'row')})"
    yield f"Have people fill in the column {sheet.score_column} from 1 to 5, each in a copy of their own. Then:"
    yield f"  {read_back_command(sheet.run_dir, sheet.path)}"


def assessment_lines(found: Assessment) -> Iterator[str]:
    yield from _read(found)
    rows = [
        [name, *_figures(own.agreement), _span(own.spearman_interval), _number(own.bias, "+.2f"), own.status]
        for name, own in found.dimensions.items()
    ]
    if len(rows) > 1:
        rows.append(["(pooled)", *_figures(found.pooled), "", "", ""])
    if rows:
        head = [
            "",
            "rows",
            "Pearson",
            "Spearman",
            "kappa",
            "Spearman 95%",
            "bias",
            f"status at {found.threshold:g}",
        ]
        yield from ("", *table([head, *rows]), "")
    for name, own in found.dimensions.items():
        if remarks := list(_remarks(own, found.threshold)):
            yield from (f"{name}:", *(f"  {remark}" for remark in remarks))
    if any(own.standing.adjustment for own in found.dimensions.values()):
        yield (
            "note: a mapping keeps the order of replies, so it cannot raise Spearman or make a judge "
            "reliable. It draws uncertain scores to the mean, which narrows the gaps between systems."
        )
    if found.rule_audit:
        yield from _audit(found.rule_audit)
    yield from (f"warning: {warning}" for warning in found.warnings)
    if found.file:
        yield from _next_steps(found, found.file)


def _next_steps(found: Assessment, file: Path) -> Iterator[str]:
    run = shlex.quote(shown(Path(found.read["run"]))) if "run" in found.read else "RUN"
    changes = any(own.standing.adjustment for own in found.dimensions.values())
    yield f"wrote {shown(file)}" + ("" if changes else " (it changes no score, and tells reports the status)")
    yield "To use it, add this line to the config, and score the same replies again:"
    yield f"  calibration: {json.dumps(str(file), ensure_ascii=False)}"
    yield f"  dialeval score {run} --output reports/calibrated.md"
    if any(own.status == "unreliable" for own in found.dimensions.values()):
        yield (
            "For an unreliable judge, improve its rubric or its model, score again, and read the same sheet "
            "against the new run: dialeval calibrate latest SHEET"
        )


def _read(found: Assessment) -> Iterator[str]:
    for role, value in found.read.items():
        if value:
            yield f"{role}: {', '.join(value) if isinstance(value, list) else value}"
    if "table" in found.read:
        scales = defaultdict(list)
        for name, own in found.dimensions.items():
            scales[f"judge {own.judge_scale}, human {own.human_scale}"].append(name.partition(" / ")[0])
        for both, names in scales.items():
            yield f"scales: {both}" + (f" ({', '.join(dict.fromkeys(names))})" if len(scales) > 1 else "")


def _remarks(own: DimensionAssessment, threshold: float) -> Iterator[str]:
    found = own.agreement
    if own.status == "too_few_rows":
        yield f"too few rows for a verdict: {found.rows}, where {FEWEST_ROWS} are needed"
    elif own.status == "constant":
        yield "the judge's or the people's scores are constant, so there is no correlation; rate varied replies"
    elif found.spearman is None:
        yield "the judge's scores are constant, although people tell the replies apart"
    elif own.spearman_interval and own.spearman_interval[0] < threshold < own.spearman_interval[1]:
        yield "the interval includes the threshold, so more rows could change the verdict"
    if own.status == "unreliable" and found.spearman is not None and (found.identical or 0) > threshold:
        yield f"{found.identical:.1%} of the scores are identical, but chance alone makes many so"
    if own.refit:
        yield from _refit(own.refit)
    for pair in (*own.judges, *own.between_judges):
        rows, pearson, spearman, kappa = _figures(pair.agreement)
        yield f"{pair.first} with {pair.second}: Pearson {pearson}, Spearman {spearman}, kappa {kappa}, {rows} rows"
    if own.rater_spearman is not None:
        yield f"one rater with the mean of the others: Spearman {own.rater_spearman:.3f}"
    if own.system_spearman is not None:
        yield f"between the systems' means: Spearman {own.system_spearman:.3f}"


def _refit(fit: Refit) -> Iterator[str]:
    yield _OUTCOMES[fit.outcome]
    unseen = fit.held_out
    # A refit that is no better than a constant also lowers the error, so its figures would mislead.
    if unseen and fit.outcome != "no_better_than_constant":
        yield (
            f"on unseen groups: RMSE {unseen.rmse_before:.3f} -> {unseen.rmse_after:.3f}, "
            f"mean absolute error {unseen.mae_before:.3f} -> {unseen.mae_after:.3f}"
        )
    if unseen and fit.adjustment:
        if fit.adjustment.weights:
            weights = ", ".join(f"{name} {weight:.2f}" for name, weight in fit.adjustment.weights.items())
            yield f"weights: {weights}; Spearman on unseen groups {_number(unseen.spearman)}"
        mapping = ", ".join(f"{value:.2f}" for value in fit.adjustment.mapping)
        yield f"0, 0.25 ... 1 map to {mapping}"


def _audit(audit: RuleAudit) -> Iterator[str]:
    yield (
        f"rule audit: people agree on pass or fail in {audit.rows - len(audit.disagreements)} of {audit.rows} "
        f"rows ({audit.agreement:.1%}), kappa {_number(audit.kappa)}"
    )
    for row in audit.disagreements[:_DISAGREEMENTS_SHOWN]:
        yield f"  {row.case_id}: rule {row.rule:.0%}, people {row.human:.0%}"
    if (more := len(audit.disagreements) - _DISAGREEMENTS_SHOWN) > 0:
        yield f"  and {more} more, which --json lists"


def _figures(found: Agreement) -> list[str]:
    return [str(found.rows), *map(_number, (found.pearson, found.spearman, found.kappa))]


def _number(value: float | None, form: str = ".3f") -> str:
    return "—" if value is None else format(value, form)


def _span(ends: tuple[float, float] | None) -> str:
    return "—" if ends is None else f"{ends[0]:.2f} to {ends[1]:.2f}"
