"""The library's `compare`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from dialeval._reports import junit as junit_xml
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
    junit: File | None = None,
) -> list[Comparison]:
    """Hold each candidate run against the baseline. Nothing is asked and nothing is scored.

    `output` gets the comparison as Markdown, in `language`. That and `weights` default to the baseline's.
    `junit` gets a test for each case, which fails if the case broke.
    """
    if not candidates:
        raise InputError("a comparison needs a baseline and at least one candidate")
    path = None if output is None else Path(output).expanduser()
    if path:
        check_output(path)
    junit_path = junit_xml.junit_destination(junit)
    runs = [find_run(name, path) for name in (baseline, *candidates)]
    view = Report.of(runs[0], weights, language)
    old, *others = (Report(run, view.weights, "en") for run in runs)
    comparisons, worded = [], []
    for new in others:
        pairing = Pairing.of(old, new)
        comparison = _compare(old, new, pairing, len(others))
        comparisons.append(comparison)
        warnings = caveats(old.in_language(view.language), new.in_language(view.language), pairing)
        worded.append(
            (
                new,
                replace(
                    comparison,
                    warnings=warnings,
                    critical_failures=_critical(old, new.in_language(view.language)),
                ),
            )
        )
    if path:
        write_document(path, old.in_language(view.language), worded)
    if junit_path:
        # CI servers follow a suite by its name, and a run's path is new each time.
        suites = enumerate(map(_tests, others, comparisons), 1)
        junit_xml.write(junit_path, {f"candidate {number}": tests for number, tests in suites})
    return comparisons


def _compare(old: Report, new: Report, pairing: Pairing, candidates: int) -> Comparison:
    measures = pairing.measures(old.weights)
    if not measures:
        why = "; ".join(f"{count}: {LEFT_OUT[reason][0]}" for reason, count in pairing.reasons().items())
        why = "those in common are in dimensions of weight 0; see --weights" if pairing.shared else why
        raise InputError(f"has no scored case to compare with {old.run.path} ({why})", new.run.path)
    changes = [change for _, change in pairing.shared]
    failed = {case.case_id for case, result in old.rows if result.is_low}
    return Comparison(
        baseline=str(old.run.path),
        candidate=str(new.run.path),
        differences=differences_of(measures, candidates),
        fixed=largest_first(change for change in changes if change.baseline < PASS_MARK <= change.candidate),
        broke=largest_first(change for change in changes if change.candidate < PASS_MARK <= change.baseline),
        left_out=pairing.reasons(),
        warnings=caveats(old, new, pairing),
        critical_failures=_critical(old, new),
        no_longer_scored=tuple(
            case.case_id
            for case, reason in pairing.left_out
            if reason == "unscored_in_candidate" and case.case_id not in failed
        ),
    )


def _critical(old: Report, new: Report) -> tuple[str, ...]:
    """A critical case that the candidate left out has not passed either."""
    asked = {case.case_id for case in new.run.cases}
    absent = [case.case_id for case in old.run.cases if case.critical and case.case_id not in asked]
    missing = new.say("is not among the candidate's cases", "不在候选的用例中")
    return (*map(new.critical_fault, new.critical_failures), *(f"{name} {missing}" for name in absent))


def _tests(new: Report, comparison: Comparison) -> list[junit_xml.Test]:
    """A case that failed in the baseline too is skipped, unless it is critical."""
    broke = {*(change.id for change in comparison.broke), *comparison.no_longer_scored}
    return [
        test._replace(outcome=test.outcome if test.outcome != "skipped" else "error")
        if test.case.case_id in broke or test.case.critical
        else test._replace(outcome=test.outcome and "skipped")
        for test in junit_xml.tests_of(new)
    ]
