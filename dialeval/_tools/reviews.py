"""Overrides a score, marks a rubric, undoes either, and lists the reviews in force."""

from __future__ import annotations

import getpass
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dialeval._reports.figures import Row
from dialeval._reports.files import foreign_files, write_report
from dialeval._reports.report import Report, percent
from dialeval._runs.folder import Key, RunFolder
from dialeval._runs.lookup import File, find_run, is_report_of, shown
from dialeval._runs.review_log import FORMAT, Action, Entry, add_entries, reply_digest, standing_entries
from dialeval._stored import now
from dialeval._tools.calibration.ratings import MARKS
from evalbase.cli.terminal import printable
from evalbase.comparison.gate import parse_share
from evalbase.config.validation import fold
from evalbase.errors import InputError, suggestion
from evalbase.text import encodable, excerpt


@dataclass(frozen=True)
class Reviews:
    """The reviewed results of a run, or all those of the one case that was named."""

    rows: Sequence[Row]
    stale: Sequence[Key]  # Reviewed when the run held another reply.
    overall: float | None
    overall_before_review: float | None
    run_dir: Path
    report: Path | None  # If it was written again.

    def to_dict(self) -> dict[str, Any]:
        shown = {"case_id", "repeat", "dimension", "status", "score", "channel", "reply", "detail", "review"}
        return {
            "format": FORMAT,
            "overall": self.overall,
            "overall_before_review": self.overall_before_review,
            "results": [result.model_dump(mode="json", include=shown) for _, result in self.rows],
            "stale": [{"case_id": case_id, "repeat": repeat} for case_id, repeat in self.stale],
            "run_dir": str(self.run_dir),
            "report": self.report and str(self.report),
        }


def review(
    run: File,
    case_id: str | None = None,
    *,
    score: float | None = None,
    rubric_needs_fixing: bool = False,
    undo: bool = False,
    note: str = "",
    reviewer: str | None = None,
    repeat: int | None = None,
) -> Reviews:
    """Record a review and write the run's report again. With nothing to record, only list."""
    wanted: dict[Action, bool] = {
        "override": score is not None,
        "rubric_needs_fixing": rubric_needs_fixing,
        "undo": undo,
    }
    actions = [action for action, asked in wanted.items() if asked]
    if score is not None and not 0 <= score <= 1:
        raise InputError(f"--score must be from 0 to 1, not {score:g}")
    if undo and len(actions) > 1:
        raise InputError("--undo takes back a case's review, and goes with no new one")
    if note and not actions:
        raise InputError("--note needs --score, --rubric-needs-fixing or --undo")
    folder = find_run(run)
    if case_id is None:
        if actions or repeat is not None:
            raise InputError("name the case: dialeval review RUN CASE_ID")
        return _listing(folder, None, None)
    keys = _keys(folder, case_id.strip(), repeat)
    if not actions:
        return _listing(folder, keys, None)
    with folder.locked():
        digests = _to_undo(folder, keys) if undo else _to_review(folder, keys, score is not None)
        entries = (
            Entry(
                action=action,
                case_id=key[0],
                repeat=key[1],
                reply_digest=digest,
                score=score if action == "override" else None,
                note=encodable(note.strip()),
                reviewer=encodable(_user() if reviewer is None else reviewer.strip()),
                time=now(),
            )
            for key, digest in digests.items()
            for action in actions
        )
        add_entries(folder, entries)
        return _listing(folder, keys, _write_reports(folder))


def parse_override(typed: str) -> float:
    """A share, or a mark as on a calibration sheet, such as 4/5."""
    if mark := re.fullmatch(r"([1-4](?:\.\d+)?|5) ?/ ?5", fold(typed)):
        return MARKS.share(float(mark[1]))
    try:
        return parse_share("--score", typed)
    except InputError:
        raise InputError(
            f"--score must be from 0 (wrong) to 1 (right), not {typed!r}; for a mark of 4 out of 5, write 4/5"
        ) from None


def review_lines(reviews: Reviews) -> Iterator[str]:
    for case, result in reviews.rows:
        found = result.review
        name = f"{result.case_id} (repeat {result.repeat})" if result.repeat else result.case_id
        if found is None:
            yield f"{name}: {_score_text(result.score)}, not reviewed"
        else:
            before = f"{_score_text(found.original_score)} -> " if found.score is not None else ""
            mark = ", rubric needs fixing" if found.rubric_needs_fixing else ""
            yield f"{name}: {before}{_score_text(result.score)}{mark} ({found.reviewer or '?'}, {found.time})"
        texts = {
            "asked": case.request,
            "reference": case.reference_answer,
            "reply": result.reply,
            "scored by": result.channel,
            "why": result.detail,
            "note": found and found.note,
        }
        for label, text in texts.items():
            if text:
                yield f"  {label}: " + printable(excerpt(text, 200))
    if not reviews.rows:
        yield "No reviews. Add one with: dialeval review RUN CASE_ID --score 0.8 --note TEXT"
    for case_id, repeat in reviews.stale:
        yield f"warning: a review of {case_id} (repeat {repeat}) is not applied, since the reply has changed"
    original = reviews.overall_before_review
    before = f"; before review: {percent(original)}" if reviews.overall != original else ""
    yield f"overall: {percent(reviews.overall)}{before}"
    if reviews.report:
        yield f"report: {shown(reviews.report)}"


def _score_text(score: float | None) -> str:
    return "unscored" if score is None else percent(score)


def _keys(folder: RunFolder, case_id: str, repeat: int | None) -> list[Key]:
    known, repeats = [case.case_id for case in folder.cases], range(folder.manifest.repeats)
    if case_id not in known:
        raise InputError(f"has no case {case_id!r}{suggestion(case_id, known)}", folder.path)
    if repeat is not None and repeat not in repeats:
        raise InputError(f"--repeat must be from 0 to {repeats[-1]} in this run, not {repeat}")
    return [(case_id, each) for each in repeats if repeat in (None, each)]


def _to_review(folder: RunFolder, keys: Sequence[Key], overriding: bool) -> dict[Key, str]:
    results = folder.results()
    answered = [key for key in keys if key in results and results[key].reply is not None]
    if not answered:
        raise InputError(f"holds no reply to {keys[0][0]!r}, so there is nothing to review", folder.path)
    digests = {key: reply_digest(results[key]) for key in answered}
    if overriding and (len(set(digests.values())) > 1 or len(answered) < len(keys)):
        raise InputError(
            f"the {len(keys)} repeats of {keys[0][0]!r} got different replies; choose one with --repeat. "
            "Without --score this command shows them"
        )
    return digests


def _to_undo(folder: RunFolder, keys: Sequence[Key]) -> dict[Key, str]:
    standing = standing_entries(folder)
    digests = {key: standing[key][-1].reply_digest for key in keys if key in standing}
    if not digests:
        raise InputError(f"holds no review of {keys[0][0]!r} to undo", folder.path)
    return digests


def _write_reports(folder: RunFolder) -> Path | None:
    """The file that --output named may hold a later run's report by now, and is then left alone."""
    own, named = folder.path / "report.md", Path(folder.manifest.output or "")
    paths = [own]
    if is_report_of(named, folder.path) and not foreign_files(named):
        paths = [own, named] if own.exists() else [named]
    view = Report.of(folder)
    written = [write_report(view, path).report for path in paths if not foreign_files(path)]
    return written[-1] if written else None


def _listing(folder: RunFolder, keys: Sequence[Key] | None, report: Path | None) -> Reviews:
    view = Report.of(folder)
    rows = [
        Row(case, result)
        for case, result in view.rows
        if (result.review if keys is None else (result.case_id, result.repeat) in keys)
    ]
    return Reviews(
        rows, view.stale_reviews, view.overall.score, view.before_review.overall.score, folder.path, report
    )


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""
