"""`dialeval calibrate`"""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from dialeval._cli import options
from evalbase.cli.exits import reporting_errors
from evalbase.errors import InputError


def _column(name: str, text: str, *aliases: str) -> Any:
    return Option(f"--{name}", *aliases, help=text, metavar="COLUMN")


def calibrate(
    sources: Annotated[
        list[str],
        Argument(
            help="A run (folder, name, report or `latest`), its filled sheets, or a table.",
            metavar="RUN_OR_FILE",
        ),
    ],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="The sheet (.csv, .xlsx), or the calibration (.json). Default: in the run's folder.",
            metavar="FILE",
        ),
    ] = None,
    export: Annotated[Path | None, Option(hidden=True)] = None,
    sheet: Annotated[list[str] | None, Option(hidden=True)] = None,
    share: Annotated[
        str | None,
        Option("--share", help="Of the replies, to put on the sheet. Default: 10%.", metavar="SHARE"),
    ] = None,
    seed: Annotated[int | None, Option(min=0, help="Draws another sheet. Default: 0.", metavar="N")] = None,
    language: Annotated[
        str | None, Option("--language", "--lang", help="Of the sheet. Default: the run's.", metavar="zh|en")
    ] = None,
    threshold: Annotated[
        float, Option(help="Under this Spearman correlation, try a refit.", metavar="NUMBER")
    ] = 0.7,
    judge: Annotated[
        list[str] | None, _column("judge", "Table: each judge's scores.", "--judge-column")
    ] = None,
    human: Annotated[list[str] | None, _column("human", "Each rater's scores.", "--human-column")] = None,
    dimension: Annotated[
        str | None, _column("dimension", "Table: give figures for each value.", "--by")
    ] = None,
    group: Annotated[str | None, _column("group", "Table: the question or scenario, held out whole.")] = None,
    system: Annotated[str | None, _column("system", "Table: whose reply it is.")] = None,
    sub_scores: Annotated[
        list[str] | None, _column("sub-scores", "Table: further marks for a refit.")
    ] = None,
    judge_scale: Annotated[str | None, Option(help="Table: such as 0-1.", metavar="LOW-HIGH")] = None,
    human_scale: Annotated[str | None, Option(help="Table: such as 1-5.", metavar="LOW-HIGH")] = None,
    config: Annotated[
        Path | None, Option(help="Table: store a calibration for this config's judge.", metavar="FILE")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Check a judge against people's scores, and refit it where they disagree.

    With a run alone, export a blind sheet for people to score. With filled sheets, read them back and
    store a calibration for later runs; name their run only if several fit. Or give any table (CSV, xlsx,
    JSON Lines) of judge and human scores: columns and scales that you do not name are guessed, and printed.

    \b
    Example:
      dialeval calibrate latest --output sheet.xlsx
    Once it is filled in:
      dialeval calibrate sheet.xlsx --output calibration.json
    From a table:
      dialeval calibrate scores.jsonl --judge gpt4.overall --human human.overall --group question_id
    """
    with reporting_errors():
        from dialeval._tools.calibration import actions, console
        from dialeval._tools.calibration.columns import Columns
        from evalbase.comparison.gate import parse_share

        run, files = _run_and_files([*sources, *(sheet or ())])
        columns = Columns(
            _split(judge),
            _split(human),
            _split(sub_scores),
            dimension,
            group,
            system,
            judge_scale,
            human_scale,
        )
        if run is None or files:
            if options.given(export=export, share=share, seed=seed, language=language):
                raise InputError("--share, --seed and --language are for exporting a sheet: name a run alone")
            found = actions.calibrate(
                *files, run=run, columns=columns, threshold=threshold, config=config, output=output
            )
            print(json.dumps(found.to_dict()) if as_json else "\n".join(console.assessment_lines(found)))
            return
        if config or columns != Columns():
            raise InputError("--config and the flags for columns need a file: dialeval calibrate [RUN] FILE")
        fraction = None if share is None else parse_share("--share", share)
        drawn = actions.export_sheet(
            run, output or export, language=language, **options.given(share=fraction, seed=seed)
        )
        print(json.dumps(drawn.to_dict()) if as_json else "\n".join(console.sheet_lines(drawn)))


def _run_and_files(sources: Sequence[str]) -> tuple[str | None, list[str]]:
    from dialeval._runs.lookup import names_a_run

    runs = list(filter(names_a_run, sources))
    if len(runs) > 1:
        raise InputError(f"name one run, not both {runs[0]} and {runs[1]}")
    return next(iter(runs), None), [source for source in sources if source not in runs]


def _split(typed: list[str] | None) -> tuple[str, ...]:
    return tuple(name.strip() for names in typed or () for name in names.split(",") if name.strip())
