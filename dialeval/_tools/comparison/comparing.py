"""The library's `compare`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from dialeval._reports.report import Report
from dialeval._runs.lookup import File, find_run
from dialeval._scorers.result import PASS_MARK
from dialeval._tools.comparison.caveats import caveats
from dialeval._tools.comparison.document import check_output, write_document
from dialeval._tools.comparison.pairing import LEFT_OUT, Pairing
from evalbase.comparison.findings import Comparison, differences_of, largest_first
from evalbase.errors import InputError


def compare(
    baseline: File,
    *candidates: File,
    output: File | None = None,
    weights: str | Mapping[str, float] | None = None,
    language: str | None = None,
) -> list[Comparison]:
    """Hold each candidate run against the baseline. Nothing is asked and nothing is scored.

    `output` gets the comparison as Markdown, in `language`. That and `weights` default to the baseline's.
    """
    if not candidates:
        raise InputError("a comparison needs a baseline and at least one candidate")
    path = None if output is None else Path(output).expanduser()
    if path:
        check_output(path)
    runs = [find_run(name, path) for name in (baseline, *candidates)]
    view = Report.of(runs[0], weights, language)
    old, *others = (Report(run, view.weights, "en") for run in runs)
    comparisons, worded = [], []
    for new in others:
        pairing = Pairing.of(old, new)
        comparison = _compare(old, new, pairing, len(others))
        comparisons.append(comparison)
        warnings = caveats(old.in_language(view.language), new.in_language(view.language), pairing)
        worded.append((new, replace(comparison, warnings=warnings)))
    if path:
        write_document(path, old.in_language(view.language), worded)
    return comparisons


def _compare(old: Report, new: Report, pairing: Pairing, candidates: int) -> Comparison:
    measures = pairing.measures(old.weights)
    if not measures:
        why = "; ".join(f"{count}: {LEFT_OUT[reason][0]}" for reason, count in pairing.reasons().items())
        why = "those in common are in dimensions of weight 0; see --weights" if pairing.shared else why
        raise InputError(f"has no scored case to compare with {old.run.path} ({why})", new.run.path)
    changes = [change for _, change in pairing.shared]
    return Comparison(
        baseline=str(old.run.path),
        candidate=str(new.run.path),
        differences=differences_of(measures, candidates),
        fixed=largest_first(change for change in changes if change.baseline < PASS_MARK <= change.candidate),
        broke=largest_first(change for change in changes if change.candidate < PASS_MARK <= change.baseline),
        left_out=pairing.reasons(),
        warnings=caveats(old, new, pairing),
    )
