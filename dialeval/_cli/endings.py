"""What a subcommand prints last, and its exit code."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from evalbase.cli.exits import Exit
from evalbase.cli.terminal import printable
from evalbase.text import counted

if TYPE_CHECKING:
    from dialeval._cases.case import Case
    from dialeval._reports.gate import Gate
    from dialeval._reports.summary import Summary

RESUME_HINT = "Finished work is kept. Continue with: dialeval run --resume RUN"


def parse_gate(fail_under: list[str] | None, min_coverage: str | None) -> Gate:
    from dialeval._reports.gate import Gate

    return Gate.parse(fail_under or (), min_coverage)


def finish(summary: Summary, gate: Gate, as_json: bool) -> None:
    from dialeval._reports.terminal import summary_lines

    print(json.dumps(summary.to_dict()) if as_json else "\n".join(summary_lines(summary)), flush=True)
    exit_on("gate failed", list(gate.score_failures(summary)), Exit.GATE_FAILED)


def exit_on(heading: str, faults: Sequence[object], code: Exit) -> None:
    if faults:
        print(*(f"{heading}: {printable(str(fault))}" for fault in faults), sep="\n", file=sys.stderr)
        raise SystemExit(code)


def emit_cases(cases: Sequence[Case], output: Path | None, sources: Iterable[Path]) -> None:
    """To `output`, or else to standard output. `sources` are the files that the cases were made from."""
    from dialeval._cases.files import case_lines
    from dialeval._generators.catalog import save_generated

    if output is None:
        _print_bytes(case_lines(cases))
        return
    save_generated(output.expanduser(), cases, sources)
    print(f"wrote {counted(len(cases), 'case')} to {output}", file=sys.stderr)


def _print_bytes(lines: Iterable[bytes]) -> None:
    try:
        sys.stdout.buffer.writelines(lines)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # A reader such as `head` has closed the pipe. Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
