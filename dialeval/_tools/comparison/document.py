"""A comparison as a Markdown document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from dialeval._reports import markdown
from dialeval._reports.blocks import Block, Bullets, Heading, Paragraph, Table
from dialeval._reports.report import Report, percent
from dialeval._runs.lookup import MARKDOWN_SUFFIXES
from dialeval._tools.comparison.pairing import LEFT_OUT
from evalbase.comparison.console import figures
from evalbase.comparison.findings import Change, Comparison
from evalbase.errors import InputError
from evalbase.files.atomic import replacing
from evalbase.text import excerpt

_TITLE = ("Comparison of runs", "评测对比")
_FINDINGS = {
    "better": ("Better", "显著提升"),
    "worse": ("Worse", "显著下降"),
    "within_noise": ("Within noise", "在噪声范围内"),
    "too_few": ("Too few cases to tell", "用例太少，无法判断"),
}
_EQUAL = (
    "Equal scores still have an interval: other cases like these might differ. More shared ones narrow it.",
    "得分相同时仍有置信区间：换一批同类用例，结果可能不同；共同用例越少，区间越宽。",
)
_LISTED = 50
_EXCERPT_CHARS = 90


def check_output(output: Path) -> None:
    if output.suffix.lower() not in MARKDOWN_SUFFIXES or output.is_dir():
        raise InputError("--output must name a Markdown file, such as reports/comparison.md", output)
    ours = tuple(markdown.render([Heading(title, 1)]).strip().encode() for title in _TITLE)
    if output.is_file() and (content := output.read_bytes()) and not content.startswith(ours):
        raise InputError("holds something other than a comparison; give --output another file", output)


def write_document(output: Path, baseline: Report, others: Sequence[tuple[Report, Comparison]]) -> None:
    blocks: list[Block] = [
        Heading(baseline.say(*_TITLE), 1),
        Paragraph(_name(baseline), baseline.say("Baseline:", "基线：")),
        Paragraph(
            baseline.say(
                "Scores are on the cases that both runs scored, and differences are in percentage points. Each "
                "interval stands alone; p and the verdict allow for everything that is compared at once.",
                "得分只计两次评测都已评分的用例，差值的单位是百分点。"
                "各置信区间单独计算；p 值和结论已按同时进行的多项比较作了校正。",
            )
        ),
    ]
    for candidate, comparison in others:
        blocks += _candidate(baseline, candidate, comparison)
    try:
        with replacing(output) as stream:
            stream.write(markdown.render(blocks).encode())
    except (NotADirectoryError, FileExistsError, PermissionError) as error:
        raise InputError(f"cannot be written: {error.strerror}", output) from None


def _name(report: Report) -> str:
    return f"{report.run.manifest.system} ({report.run.path.name})"


def _candidate(baseline: Report, candidate: Report, comparison: Comparison) -> Iterator[Block]:
    say = baseline.say
    yield Heading(say("Candidate: ", "候选：") + _name(candidate))
    for fault in comparison.critical_failures:
        yield Paragraph(fault, say("Critical:", "必须通过："))
    yield Table(
        say(
            "Dimension|Baseline|Candidate|Difference|95% interval|p|Shared cases|Verdict",
            "维度|基线|候选|差值|95% 置信区间|p 值|共同用例|结论",
        ).split("|"),
        [
            [
                baseline.measure(name),
                *figures(found),
                say(*_FINDINGS[found.verdict]),
            ]
            for name, found in comparison.differences.items()
        ],
    )
    notes = [
        say(f"Left out {count}: ", f"未参与对比 {count} 条：") + say(*LEFT_OUT[reason]) + say(".", "。")
        for reason, count in comparison.left_out.items()
    ]
    if any(found.difference == 0 for found in comparison.differences.values()):
        notes.insert(0, say(*_EQUAL))
    if notes or comparison.warnings:
        yield Bullets([Paragraph(note) for note in (*notes, *comparison.warnings)])
    yield from _changes(say("Broke", "由对变错"), comparison.broke, baseline, candidate)
    yield from _changes(say("Fixed", "由错变对"), comparison.fixed, baseline, candidate)


def _changes(title: str, changes: Sequence[Change], baseline: Report, candidate: Report) -> Iterator[Block]:
    say = baseline.say
    yield Heading(f"{title} ({len(changes)})", 3)
    if not changes:
        return
    cases = {case.case_id: case for case in baseline.run.cases}
    old, new = _replies(baseline), _replies(candidate)
    yield Table(
        say(
            "Case|Dimension|Score|Question|Baseline's reply|Candidate's reply",
            "用例|维度|得分|问题|基线的回复|候选的回复",
        ).split("|"),
        [
            [
                name,
                baseline.group(cases[name]),
                f"{percent(before)} → {percent(after)}",
                *(excerpt(text, _EXCERPT_CHARS) for text in (cases[name].prompt, old[name], new[name])),
            ]
            for name, before, after in changes[:_LISTED]
        ],
    )
    if len(changes) > _LISTED:
        yield Paragraph(
            say(
                f"These are the {_LISTED} largest changes; --json lists all.",
                f"以上是变化最大的 {_LISTED} 条，完整列表见 --json。",
            )
        )


def _replies(report: Report) -> dict[str, str]:
    """Of a case's repeats, the one that scored lowest."""
    scored = [result for _, result in report.rows if result.score is not None]
    ordered = sorted(scored, key=lambda result: result.score or 0, reverse=True)
    return {result.case_id: result.reply or "—" for result in ordered}
