"""`dialeval noise`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialeval._cli import endings, options
from evalbase.cli.exits import reporting_errors


def noise(
    cases: Annotated[Path, Argument(help="A case file.", metavar="FILE")],
    seed: options.Seed = 1,
    variants: Annotated[int, Option(min=1, max=100, help="Noisy copies of each case.", metavar="N")] = 3,
    output: options.CaseOutput = None,
) -> None:
    """Make robustness cases from your own, with typos and other noise that keeps the answer.

    \b
    Example:
      dialeval noise cases/smoke.jsonl --seed 7 --variants 3 --output cases/noisy.jsonl
    """
    with reporting_errors():
        from dialeval._cases.files import read_cases
        from dialeval._generators.noise import add_noise
        from dialeval._scorers.checks import CHECKS

        endings.emit_cases(
            add_noise(read_cases(cases, CHECKS), seed=seed, variants=variants), output, [cases]
        )
