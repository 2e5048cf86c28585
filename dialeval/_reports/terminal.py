"""What a command prints: blocks as plain text, and the summary of a run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from dialeval._reports.blocks import Block, Bullets, Heading, Paragraph, Verbatim
from dialeval._reports.figures import Score
from dialeval._reports.report import CATEGORY, percent, span
from dialeval._reports.summary import Summary
from dialeval._runs.lookup import shown
from evalbase.cli.terminal import printable, table
from evalbase.comparison.gate import OWN


def render(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{printable(block.text)}\n{'-' * len(block.text)}"
    if isinstance(block, Paragraph):
        return printable(f"{block.lead} {block.text}").strip()
    if isinstance(block, Verbatim):
        return "\n".join(map(printable, [block.lead, *block.text.splitlines()]))
    if isinstance(block, Bullets):
        return "\n".join(f"- {_block(item)}" for item in block.items)
    return "\n".join(table([list(map(str, row)) for row in (block.head, *block.rows)]))


def summary_lines(summary: Summary) -> Iterator[str]:
    yield from (f"critical: {printable(fault)}" for fault in summary.critical_failures.values())
    rows = [["", "score", "95% interval", "scored", "unscored", ""]]
    for name, found in summary.dimensions.items():
        if found.scored or found.unscored:
            rows.append(_row(name, found, "weakest" if name == summary.weakest else ""))
    counted = sum(bool(found.scored and summary.weights[name]) for name, found in summary.dimensions.items())
    has_dimensions = len(rows) > 1
    basis = f"on {counted} of {len(summary.dimensions)} dimensions" if has_dimensions else "on own cases"
    rows.append(_row("overall", summary.overall, basis))
    if summary.own and has_dimensions:
        rows.append(_row(OWN, summary.own, "cases without a dimension"))
    rows += [_row(CATEGORY + name, found, "") for name, found in summary.categories.items()]
    rows += [_row(f"pass^{k}", found, "") for k, found in summary.pass_k.items() if k > 1]
    yield from table(rows)
    yield from (f"warning: {warning}" for warning in summary.warnings)
    yield f"report: {shown(summary.report)}"
    yield f"page:   {shown(summary.report.with_suffix('.html'))}"
    yield f"run:    {shown(summary.run_dir)}"


def _row(name: str, found: Score, note: str) -> list[str]:
    return [name, percent(found.score), span(found.interval), str(found.scored), str(found.unscored), note]
