"""`dialeval check`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codeeval._exits import Exit, reporting_errors
from dialeval._cli import endings


def check(
    file: Annotated[Path | None, Argument(help="A case file. Default: the bundled cases.")] = None,
    cases: Annotated[Path | None, Option(help="The same, as `run` spells it.", metavar="FILE")] = None,
    config: Annotated[Path | None, Option(help="Check this config too.", metavar="FILE")] = None,
    complete: Annotated[
        bool,
        Option("--complete", help="Exit with 1 if it lists anything."),
    ] = False,
) -> None:
    """Validate a case file, and list its duplicates, overused requests and thin dimensions and levels.

    \b
    Example:
      dialeval check cases/smoke.jsonl --config config.yaml
    """
    with reporting_errors():
        from dialeval._evaluation import check_config
        from dialeval.cases.audit import audit_cases
        from dialeval.generators.bundled import audit_bundled_set
        from dialeval.scorers.checks import CHECKS

        if config:
            check_config(config)
        path = file or cases
        audit = audit_cases(path, CHECKS) if path else audit_bundled_set()
        if audit.cases:
            print(*audit.lines(), sep="\n")
        endings.exit_on("error", audit.faults, Exit.BAD_INPUT)
        if complete and not audit.is_complete:
            endings.exit_on("gate failed", ["the set is not complete"], Exit.GATE_FAILED)
