"""`dialeval check`"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialeval._cli import endings, options
from evalbase.cli.exits import Exit, reporting_errors
from evalbase.errors import InputError
from evalbase.text import counted


def check(
    file: Annotated[
        Path | None, Argument(help="Cases in JSON Lines, JSON, CSV or xlsx. Default: the bundled cases.")
    ] = None,
    cases: Annotated[list[Path] | None, Option(help="The same, as `run` spells it.", metavar="FILE")] = None,
    config: Annotated[Path | None, Option(help="Check this config too.", metavar="FILE")] = None,
    complete: Annotated[
        bool,
        Option(
            "--complete", help="Exit with 1 if it lists a draft, a duplicate, or anything overused or thin."
        ),
    ] = False,
    purity: Annotated[
        bool, Option("--purity", help="List the cases whose predicted dimension differs from their label.")
    ] = False,
    export_review: Annotated[
        Path | None,
        Option(help="Write a blind sheet for reviewers to fill in: .xlsx or .csv.", metavar="FILE"),
    ] = None,
    reviews: Annotated[
        tuple[Path, Path] | None,
        Option(help="Merge two reviewers' sheets into a pass rate against 95%.", metavar="FILE FILE"),
    ] = None,
    fail_under: Annotated[
        list[str] | None,
        Option(help="With --reviews: exit with 1 below this pass rate.", metavar="[DIMENSION=]RATE"),
    ] = None,
    min_coverage: Annotated[
        str | None,
        Option(help="Exit with 1 if less is reviewed. Default with --fail-under: 0.9.", metavar="SHARE"),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Validate a case file, list its duplicates and thin spots, and check that its labels are right.

    \b
    Examples:
      dialeval check cases/smoke.jsonl --config config.yaml
      dialeval check cases/smoke.jsonl --purity
      dialeval check cases/smoke.jsonl --export-review review.xlsx
      dialeval check cases/smoke.jsonl --reviews first.xlsx second.xlsx --fail-under 95%
    """
    with reporting_errors():
        from dialeval._cases.audit import audit_cases
        from dialeval._evaluation.settings import Settings
        from dialeval._generators.bundled import audit_bundled_set
        from dialeval._scorers.checks import CHECKS
        from dialeval._tools.purity.agreement import merge_sheets
        from dialeval._tools.purity.classifier import find_mismatches
        from dialeval._tools.purity.sheet import export_sheet

        path = options.only_one("its cases", [*filter(None, [file]), *(cases or ())])
        if not reviews and (fail_under or min_coverage is not None):
            raise InputError("--fail-under and --min-coverage judge the reviews; add --reviews FILE FILE")
        gate = endings.parse_gate(fail_under, min_coverage)
        if config:
            Settings.load(config, None, {})
        audit = audit_cases(path, CHECKS) if path else audit_bundled_set()
        # No rate for a file with faults: it would cover only the valid lines.
        agreement = merge_sheets(audit.cases, reviews, path) if reviews and not audit.faults else None
        if export_review and not audit.faults:
            print(
                f"wrote {counted(export_sheet(export_review, audit.cases), 'row')} to {export_review}",
                file=sys.stderr,
            )
        mismatches = find_mismatches(audit.cases) if purity and not audit.faults else None
        if as_json:
            parts = {"purity": mismatches, "reviews": agreement}
            print(
                json.dumps(audit.to_dict() | {name: part and part.to_dict() for name, part in parts.items()})
            )
        elif audit.cases:
            print(
                *(line for part in (audit, mismatches, agreement) if part for line in part.lines()), sep="\n"
            )
        endings.exit_on("error", audit.faults, Exit.BAD_INPUT)
        failures = ["the set is not complete"] if complete and not audit.is_complete else []
        endings.exit_on(
            "gate failed", [*failures, *(agreement.failures(gate) if agreement else ())], Exit.GATE_FAILED
        )
