"""`codeeval evaluate`"""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codeeval._cli import options
from codeeval._cli.sandbox_flags import SandboxFlags, with_sandbox_flags
from codeeval._grading.grader import Grader
from codeeval._languages.choice import answered_in
from codeeval._scoring.run import score_all, submissions_from
from codeeval._scoring.score import Score
from codeeval._scoring.summary import summary
from evalbase.cli.exits import Exit, reporting_errors
from evalbase.cli.terminal import printable
from evalbase.errors import InputError
from problems.catalog import load_problems
from problems.harness_logs import parse_fields
from problems.selection import parse_where, select
from sandbox.sandbox import Sandbox


@with_sandbox_flags
def evaluate(
    samples: Annotated[
        list[Path], Argument(help="JSON Lines with task_id and completion, or another tool's samples.")
    ],
    problems: options.Problems = "humaneval",
    variant: options.Variant = None,
    language: options.Language = None,
    where: options.Where = None,
    since: options.Since = None,
    until: options.Until = None,
    limit: options.Limit = None,
    by: options.By = None,
    k: options.K = "1,10,100",
    extract: Annotated[
        str,
        Option(
            metavar="none|stop|chat|evalplus",
            help="'stop' cuts a base model's continuation; 'chat' finds the code in an answer; "
            "'evalplus' is that package's sanitizer.",
        ),
    ] = "none",
    field: Annotated[
        list[str] | None,
        Option(
            metavar="OURS=YOURS",
            help="Where your rows keep task_id, completion or solution, as in completion=answer. Repeatable.",
        ),
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help="For `codeeval table`. [default: named after the samples]")
    ] = None,
    benchmark: Annotated[
        str | None, Option(metavar="NAME", help="For `codeeval table`. [default: named after the set]")
    ] = None,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
    *,
    sandbox_flags: SandboxFlags,
    output: Annotated[
        str | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="The results file, or a folder for several. For BigCodeBench, a name that ends in eval_results.json "
            "gets that package's two files; for LiveCodeBench, one that ends in eval_all.json gets its file. "
            "[default: SAMPLES_results.jsonl]",
        ),
    ] = None,
    skip_broken: options.SkipBroken = False,
    resume: Annotated[bool, Option("--resume", help="Keep the verdicts of an interrupted run.")] = False,
    as_json: options.Json = False,
) -> None:
    """Score samples and give pass@k.

    \b
    Example:
      codeeval evaluate samples.jsonl --k 1,10 --timeout auto
    """
    with (
        reporting_errors("Run it again with --resume to keep the verdicts so far."),
        Sandbox(**sandbox_flags) as sandbox,
    ):
        grader = Grader(answered_in(load_problems(problems, variant), language), sandbox, timeout, memory)
        selection = select(
            grader.problems,
            where=parse_where(where or ()),
            since=since,
            until=until,
            limit=limit,
            by=by or (),
        )
        if model is not None and len(samples) > 1:
            raise InputError(
                "--model names the model of one file; score each file by itself, or leave it out"
            )
        submissions = [
            replace(each, model=model, benchmark=benchmark)
            for each in submissions_from(
                samples, grader.problems, output, selection, parse_fields(field or ())
            )
        ]
        scores = score_all(
            grader, submissions, k, extract=extract, skip_broken=skip_broken, resume=resume, progress=True
        )
        print_scores(scores, as_json)


def print_scores(scores: Sequence[Score], as_json: bool) -> None:
    """Ends the command if any score is withheld."""
    if as_json:
        for score in scores:
            print(json.dumps(score.to_dict()))
            for warning in score.warnings:
                print(f"Note: {printable(warning)}", file=sys.stderr)
    else:
        print(summary(scores))
    if any(score.withheld for score in scores):
        raise SystemExit(Exit.HARNESS_FAILED)
