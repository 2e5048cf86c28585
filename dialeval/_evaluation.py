"""The library's three verbs: run a system, score stored replies, report on a run."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dialeval._cases.case import Case
from dialeval._cases.selection import Selection, select
from dialeval._job import CaseFiles, Job, NewRun, cases_in
from dialeval._reports.files import check_output, write_report
from dialeval._reports.report import Report
from dialeval._reports.summary import Summary
from dialeval._resuming import resume_run
from dialeval._runs.execution import display_name, notify
from dialeval._runs.lookup import File, find_run, names_a_run
from dialeval._runs.replies import read_replies
from dialeval._runs.review_log import standing_entries
from evalbase.errors import InputError


def run(
    config: File | None = None,
    cases: CaseFiles | None = None,
    *,
    output: File | None = None,
    resume: File | None = None,
    selection: Selection | None = None,
    overrides: Mapping[str, Any] | None = None,
    progress: bool = False,
) -> Summary:
    """Test a system, by default the demo on the bundled cases, and write the report.

    `cases` is a case file or several. `overrides` replaces keys of the config. Raises InputError before any
    request is sent, and OutageError, with all finished work kept for `resume`, if the system, a judge or
    the sandbox is down.
    """
    if resume is not None:
        return resume_run(
            find_run(resume, output), config, cases, output, selection, overrides or {}, progress
        )
    job = Job.load(config, output, overrides or {})
    if job.config.system is None:
        raise InputError("'system' is missing", config)
    chosen = select(cases_in(cases), selection)
    return job.execute(NewRun(chosen, "live", display_name(job.config.system), job.config.repeats), progress)


def score(
    replies: File,
    config: File | None = None,
    cases: CaseFiles | None = None,
    *,
    output: File | None = None,
    selection: Selection | None = None,
    overrides: Mapping[str, Any] | None = None,
    progress: bool = False,
) -> Summary:
    """Score the replies of a run or of a file, as a new run. No system is called."""
    job = Job.load(config, output, overrides or {}, with_system=False)
    source = Path(replies).expanduser()
    earlier = find_run(source, output) if names_a_run(source) else None
    known = earlier.cases if earlier and cases is None else cases_in(cases)
    chosen = select(known, selection)
    if earlier is None:
        dialogs = read_replies(source, known)
        repeats = 1 + max(repeat for _, repeat in dialogs)
        return job.execute(NewRun(chosen, "stored", source.stem, repeats, dialogs), progress)
    asked = {case.case_id: _questions(case) for case in earlier.cases}
    for case in chosen:
        if asked.get(case.case_id, _questions(case)) != _questions(case):
            raise InputError(
                f"case {case.case_id!r} asks something else than it did in that run", earlier.path
            )
    if progress and standing_entries(earlier):
        notify(f"warning: the reviews of {earlier.path.name} stay with it; the new run starts with none")
    old = earlier.manifest
    inherited = {"isolation": old.isolation, "probe": old.probe}
    return job.execute(
        NewRun(chosen, "stored", old.system, old.repeats, earlier.dialogs(), inherited), progress
    )


def report(
    run_dir: File,
    *,
    output: File | None = None,
    weights: str | Mapping[str, float] | None = None,
    language: str | None = None,
) -> Summary:
    """Write the report of a run again, finished or not. Nothing is asked and nothing is scored."""
    folder = find_run(run_dir, output)
    path = Path(output).expanduser().absolute() if output else folder.path / "report.md"
    view = Report.of(folder, weights, language)
    check_output(path)
    return write_report(view, path)


def _questions(case: Case) -> list[tuple[str, str]]:
    return [*((turn.role, turn.content) for turn in case.context), ("user", case.prompt)]
