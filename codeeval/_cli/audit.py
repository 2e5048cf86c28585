"""`codeeval audit`"""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from codeeval._cli import options
from codeeval._cli.sandbox_flags import SandboxFlags, with_sandbox_flags
from evalbase.cli.exits import Exit, reporting_errors
from evalbase.cli.terminal import printable, table
from evalbase.text import counted
from sandbox.sandbox import Sandbox

if TYPE_CHECKING:
    from codeeval._audit.run import Audit

_MAX_LISTED = 50


@with_sandbox_flags
def audit(
    file: Annotated[
        Path, Argument(help="A training set: JSON Lines or a JSON array, gzipped or not, or Parquet.")
    ],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="The file for the clean rows, or a folder. The report lies beside it. [default: FILE_clean]",
        ),
    ] = None,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
    allow_unsealed: Annotated[
        bool, Option("--allow-unsealed", help="Keep the rows whose tests must run in the answer's process.")
    ] = False,
    *,
    sandbox_flags: SandboxFlags,
    resume: Annotated[bool, Option("--resume", help="Keep the findings of an earlier audit.")] = False,
    as_json: options.Json = False,
) -> None:
    """Vet a training set, and write its clean rows. Exits with 1 if any is left out.

    \b
    Example:
      codeeval audit train.parquet --output clean.parquet
    """
    # Not at the top, so that the other commands do not load the rewards.
    from codeeval._audit.run import audit_file
    from codeeval._rewards.options import Options

    with (
        reporting_errors("Run it again with --resume to keep the findings so far."),
        Sandbox(**sandbox_flags) as sandbox,
    ):
        chosen = Options(timeout=timeout, memory=memory, allow_unsealed=allow_unsealed)
        summary = _summary(audit_file(file, output, sandbox, chosen, resume=resume))
        print(json.dumps(summary) if as_json else "\n".join(_lines(summary)))
    if summary["left_out"]:
        raise SystemExit(Exit.GATE_FAILED)


def _summary(done: Audit) -> dict[str, Any]:
    from codeeval._audit.report import AUDIT_FORMAT, STATUSES

    findings = [entry.finding for entry in done.entries]
    counts = Counter[str](finding.status for finding in findings)
    return {
        "rows": len(findings),
        "kept": sum(finding.is_kept for finding in findings),
        "statuses": {status: counts[status] for status in STATUSES},
        "clean_without_solution": sum(each.status == "clean" and not each.is_solved for each in findings),
        "clean_file": str(done.clean_file),
        "report_file": str(done.report_file),
        "left_out": [entry.fields() for entry in done.entries if not entry.finding.is_kept],
        "audit_format": AUDIT_FORMAT,
    }


def _lines(summary: dict[str, Any]) -> list[str]:
    left_out, lines = summary["left_out"], []
    for row in left_out[:_MAX_LISTED]:
        place = ", ".join(
            filter(None, [f"row {row['row']}", row["line"] and f"line {row['line']}", row["id"]])
        )
        lines.append(printable(f"{place}: {row['status'].replace('_', ' ')}: {row['cause']}"))
    if len(left_out) > _MAX_LISTED:
        lines.append(f"... and {len(left_out) - _MAX_LISTED:,} more, which the report names.")
    counts = [(status.replace("_", " "), f"{count:,}") for status, count in summary["statuses"].items()]
    lines += [*([""] if lines else []), *table(counts), ""]
    if unsolved := summary["clean_without_solution"]:
        lines.append(f"Clean, but with no solution to show that they can be passed: {unsolved:,}")
    return [
        *lines,
        f"Kept {summary['kept']:,} of {counted(summary['rows'], 'row')}: {summary['clean_file']}",
        f"Report: {summary['report_file']}",
    ]
