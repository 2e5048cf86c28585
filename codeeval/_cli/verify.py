"""`codeeval verify`"""

from __future__ import annotations

import sys
from typing import Any

from codeeval._cli import options
from codeeval._cli.evaluate import print_scores
from codeeval._cli.sandbox_flags import SandboxFlags, with_sandbox_flags
from codeeval._evaluator import Evaluator
from codeeval._grading.verdict import verdict_from_fields
from evalbase.cli.exits import Exit, reporting_errors
from evalbase.cli.terminal import printable
from problems.selection import parse_where
from sandbox.outcome import Status
from sandbox.sandbox import Sandbox


@with_sandbox_flags
def verify(
    problems: options.Problems = "humaneval",
    variant: options.Variant = None,
    where: options.Where = None,
    since: options.Since = None,
    until: options.Until = None,
    limit: options.Limit = None,
    by: options.By = None,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
    *,
    sandbox_flags: SandboxFlags,
    as_json: options.Json = False,
) -> None:
    """Run a set's own reference solutions. Exits with 1 if any fails.

    \b
    Example:
      codeeval verify --problems my_problems.jsonl
    """
    with (
        reporting_errors(),
        Sandbox(**sandbox_flags) as sandbox,
    ):
        evaluator = Evaluator(problems, variant=variant, timeout=timeout, memory=memory, sandbox=sandbox)
        score = evaluator.verify(
            progress=True,
            on_row=_name_failure,
            where=parse_where(where or ()),
            since=since,
            until=until,
            limit=limit,
            by=by or (),
        )
        print_scores([score], as_json)
    if set(score.statuses) != {Status.PASSED}:
        raise SystemExit(Exit.GATE_FAILED)


def _name_failure(row: dict[str, Any]) -> None:
    if not row["passed"]:
        verdict = verdict_from_fields(row)
        details = filter(None, [verdict.status, verdict.exception, verdict.message, verdict.failing_test])
        print(printable(f"{row['task_id']}: {': '.join(details)}"), file=sys.stderr)
