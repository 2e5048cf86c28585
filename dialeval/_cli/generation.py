"""`dialeval generate` and `dialeval noise`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dialeval._cli import endings, options
from evalbase.cli.exits import reporting_errors


def generate(
    dimension: Annotated[
        list[str] | None, Option(help="Default: all but ambiguity, which is written.", metavar="NAME,...")
    ] = None,
    seed: options.Seed = 1,
    tier: Annotated[str, Option(help="`hard` is for strong models.", metavar="standard|hard")] = "standard",
    count: Annotated[int, Option(help="Cases for each dimension.", metavar="N")] = 150,
    language: Annotated[str, Option("--language", "--lang", help="Of the cases.", metavar="zh|en")] = "zh",
    scenarios: Annotated[
        list[Path] | None, Option(help="Add your own scenario scripts to context.", metavar="FILE")
    ] = None,
    worlds: Annotated[
        list[Path] | None, Option(help="Add your own worlds to instruction.", metavar="FILE")
    ] = None,
    wordings: Annotated[
        list[Path] | None,
        Option(help="Add your own push-back and trap wordings to robustness.", metavar="FILE"),
    ] = None,
    output: options.CaseOutput = None,
) -> None:
    """Make fresh cases. Seed 1 gives the bundled ones.

    \b
    Example:
      dialeval generate --dimension context --seed 7 --count 30 --output cases/fresh.jsonl
    """
    with reporting_errors():
        from dialeval._generators.catalog import generate_cases

        cases = generate_cases(
            dimension or (),
            seed,
            count,
            language,
            tier=tier,
            scenarios=scenarios or (),
            worlds=worlds or (),
            wordings=wordings or (),
        )
        endings.emit_cases(cases, output, [*(scenarios or ()), *(worlds or ()), *(wordings or ())])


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
