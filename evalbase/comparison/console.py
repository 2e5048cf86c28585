"""What both `compare` commands take and print, and their exit code."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

from typer import Option

from evalbase.cli.exits import Exit
from evalbase.cli.terminal import printable, table
from evalbase.comparison.findings import Change, Comparison, Difference
from evalbase.comparison.gate import RegressionGate

COMPARISON_FORMAT = 1

FailOnRegression = Annotated[
    bool, Option("--fail-on-regression", help="Exit with 1 if any score is worse beyond noise.")
]
MinCoverage = Annotated[
    str | None,
    Option(
        metavar="SHARE",
        help="Exit with 1 if less is scored on both sides. Default with a gate on scores: 0.9.",
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else, on stdout.")]

_SHOWN = 10


def finish(
    comparisons: Sequence[Comparison],
    gate: RegressionGate,
    reasons: Mapping[str, str],
    as_json: bool,
    rule: str | None = None,
) -> None:
    """`reasons` words the keys of `left_out`, and `rule` what counts as fixed. Ends the command if the gate fails."""
    failures = [gate.failures(comparison) for comparison in comparisons]
    if as_json:
        entries = [
            {**comparison.to_dict(), "gate_failures": faults}
            for comparison, faults in zip(comparisons, failures, strict=True)
        ]
        passed = not any(failures) if gate.is_set or any(failures) else None
        print(
            json.dumps(
                {"comparisons": entries, "gate_passed": passed, "comparison_format": COMPARISON_FORMAT}
            )
        )
        for warning in dict.fromkeys(text for comparison in comparisons for text in comparison.warnings):
            print(f"warning: {printable(warning)}", file=sys.stderr)
    else:
        print(
            "\n\n".join("\n".join(_lines(comparison, reasons, rule)) for comparison in comparisons),
            flush=True,
        )
    for comparison, faults in zip(comparisons, failures, strict=True):
        for fault in faults:
            print(printable(f"gate failed: {comparison.candidate}: {fault}"), file=sys.stderr)
    if any(failures):
        raise SystemExit(Exit.GATE_FAILED)
    if gate.is_set:
        print("gate passed", file=sys.stderr)


def figures(found: Difference) -> list[str]:
    """The cells of a table: baseline, candidate, difference, interval, p and the number shared."""
    low, high = found.interval
    return [
        f"{found.baseline:.1%}",
        f"{found.candidate:.1%}",
        f"{100 * found.difference:+.1f} pts",
        f"[{100 * low:+.1f}, {100 * high:+.1f}]",
        "<0.001" if found.p_value < 0.001 else f"{found.p_value:.3f}",
        str(found.shared),
    ]


def _lines(comparison: Comparison, reasons: Mapping[str, str], rule: str | None) -> Iterator[str]:
    yield from (f"critical: {printable(fault)}" for fault in comparison.critical_failures)
    yield f"baseline:  {printable(comparison.baseline)}"
    yield f"candidate: {printable(comparison.candidate)}"
    yield ""
    head = ["", "baseline", "candidate", "difference", "95% interval", "p", "shared", ""]
    differences = comparison.differences.items()
    yield from table(
        [head, *([name, *figures(found), found.verdict.replace("_", " ")] for name, found in differences)]
    )
    yield ""
    yield _conclusion(comparison)
    if any(found.difference == 0 for _, found in differences):
        yield "Equal scores still have an interval: other tests like these might differ. More shared ones narrow it."
    if any(
        found.verdict == "within_noise" and not found.interval[0] <= 0 <= found.interval[1]
        for _, found in differences
    ):
        yield "An interval can miss 0 by chance; p is stricter, and allows for all that was compared at once."
    yield _listed("Fixed", comparison.fixed)
    yield _listed("Broke", comparison.broke)
    if rule:
        yield rule
    yield from (f"Left out {count}: {reasons[reason]}" for reason, count in comparison.left_out.items())
    yield from (f"warning: {printable(warning)}" for warning in comparison.warnings)


def _conclusion(comparison: Comparison) -> str:
    if comparison.verdict == "too_few":
        return "Too little is shared to tell any difference from noise."
    if comparison.verdict == "within_noise":
        return "No difference exceeds noise."
    parts = [
        f"{verdict} in {', '.join(names)}"
        for verdict in ("worse", "better")
        if (names := [name for name, found in comparison.differences.items() if found.verdict == verdict])
    ]
    reservation = ", but on other problems: see the warning" if comparison.changed_problems else ""
    return f"Beyond noise, the candidate is {', and '.join(parts)}{reservation}."


def _listed(heading: str, changes: Sequence[Change]) -> str:
    shown = ", ".join(
        printable(name) + ("" if abs(new - old) == 1 else f" ({old:.0%} to {new:.0%})")
        for name, old, new in changes[:_SHOWN]
    )
    more = f" and {len(changes) - _SHOWN} more (see --json)" if len(changes) > _SHOWN else ""
    return f"{heading} {len(changes)}" + (f": {shown}{more}" if changes else "")
