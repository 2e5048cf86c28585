"""The library's entry points: run a system, score stored replies, report on a run."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dialeval._cases.case import Case
from dialeval._cases.files import case_fields, scan_cases
from dialeval._cases.selection import Selection, select
from dialeval._evaluation.connections import notify
from dialeval._evaluation.pipeline import NewRun, execute
from dialeval._evaluation.scripts import check_variables, variables_of
from dialeval._evaluation.settings import Settings, display_name
from dialeval._generators.bundled import bundled_set
from dialeval._reports.files import check_output, write_report
from dialeval._reports.junit import junit_destination
from dialeval._reports.report import Report
from dialeval._reports.summary import Summary
from dialeval._runs.folder import RunFolder
from dialeval._runs.lookup import File, find_run, names_a_run
from dialeval._runs.replies import is_reply_column, read_replies
from dialeval._runs.review_log import standing_entries
from dialeval._scorers.checks import CHECKS
from evalbase.comparison.findings import differing_settings
from evalbase.errors import InputError

CaseFiles = File | Sequence[File]


def run(
    config: File | None = None,
    cases: CaseFiles | None = None,
    *,
    output: File | None = None,
    resume: File | None = None,
    selection: Selection | None = None,
    overrides: Mapping[str, Any] | None = None,
    progress: bool = False,
    junit: File | None = None,
) -> Summary:
    """Test a system, by default the demo on the bundled cases, and write the report.

    `cases` is a case file or several. `overrides` replaces keys of the config. `junit` gets a test for each
    case. Raises InputError before any request is sent, and OutageError, with all finished work kept for
    `resume`, if the system, a judge or the sandbox is down.
    """
    if resume is not None:
        folder = find_run(resume, output)
        old = folder.manifest
        settings = Settings.load(
            config or old.config_path,
            output or old.output,
            old.overrides | dict(overrides or {}),
            with_system=old.source == "live",
            junit=junit,
        )
        _check_same_settings(folder, settings)
        if cases is not None or selection not in (None, Selection()):
            known = folder.cases if cases is None else _load_cases(cases)[0]
            _check_same_cases(folder, select(known, selection))
        return execute(settings, folder, progress)
    settings = Settings.load(config, output, overrides or {}, junit=junit)
    if settings.config.system is None:
        raise InputError("'system' is missing", config)
    known, columns = _load_cases(cases)
    check_variables(settings.config, known)
    name, variables = display_name(settings.config.system), variables_of(settings.config)
    unscored = [column for column in columns if column not in variables]
    new = NewRun(select(known, selection), "live", name, settings.config.repeats, unscored_columns=unscored)
    return execute(settings, new, progress)


def score(
    replies: File,
    config: File | None = None,
    cases: CaseFiles | None = None,
    *,
    output: File | None = None,
    selection: Selection | None = None,
    overrides: Mapping[str, Any] | None = None,
    progress: bool = False,
    junit: File | None = None,
) -> Summary:
    """Score the replies of a run or of a file, as a new run. No system is called."""
    settings = Settings.load(config, output, overrides or {}, with_system=False, junit=junit)
    source = Path(replies).expanduser()
    earlier = find_run(source, output) if names_a_run(source) else None
    known, columns = (earlier.cases, []) if earlier and cases is None else _load_cases(cases)
    chosen = select(known, selection)
    if earlier is None:
        dialogs = read_replies(source, known)
        repeats = 1 + max(repeat for _, repeat in dialogs)
        unscored = [column for column in columns if not is_reply_column(column)]
        new = NewRun(chosen, "stored", source.stem, repeats, dialogs, unscored_columns=unscored)
        return execute(settings, new, progress)
    asked = {case.case_id: case.turns for case in earlier.cases}
    for case in chosen:
        if asked.get(case.case_id, case.turns) != case.turns:
            raise InputError(
                f"case {case.case_id!r} asks something else than it did in that run", earlier.path
            )
    if progress and standing_entries(earlier):
        notify(f"warning: the reviews of {earlier.path.name} stay with it; the new run starts with none")
    old = earlier.manifest
    inherited = {"isolation": old.isolation, "probe": old.probe}
    new = NewRun(chosen, "stored", old.system, old.repeats, earlier.dialogs(), inherited, columns)
    return execute(settings, new, progress)


def report(
    run_dir: File,
    *,
    output: File | None = None,
    weights: str | Mapping[str, float] | None = None,
    language: str | None = None,
    junit: File | None = None,
) -> Summary:
    """Write the report of a run again, finished or not. Nothing is asked and nothing is scored."""
    folder = find_run(run_dir, output)
    path = Path(output).expanduser().absolute() if output else folder.path / "report.md"
    view = Report.of(folder, weights, language)
    check_output(path)
    return write_report(view, path, junit_destination(junit))


def _load_cases(files: CaseFiles | None) -> tuple[Sequence[Case], list[str]]:
    """The cases, and the columns of their sheets that nothing scores and nobody marked as notes."""
    if files is None:
        return bundled_set(), []
    cases, columns, file_of = [], [], dict[str, File]()
    for file in [files] if isinstance(files, (str, os.PathLike)) else files:
        scan = scan_cases(file, CHECKS)
        columns += [name for sheet in scan.sheets for name in sheet.unmarked_columns]
        for case in scan.cases():
            if case.case_id in file_of:
                raise InputError(f"has the case id {case.case_id!r}, as {file_of[case.case_id]} does", file)
            file_of[case.case_id] = file
            cases.append(case)
    return cases, list(dict.fromkeys(columns))


def _check_same_settings(folder: RunFolder, settings: Settings) -> None:
    old = folder.manifest
    changed = [name for name, _, _ in differing_settings(old.settings, settings.deciding_settings())]
    if settings.rubrics != old.rubrics:
        changed.append("rubrics")
    if changed:
        advice = "undo that, or start a new run; `dialeval score` gives stored replies to another judge"
        raise InputError(
            f"cannot be resumed, since {', '.join(changed)} changed in the config; {advice}", folder.path
        )


def _check_same_cases(folder: RunFolder, chosen: Sequence[Case]) -> None:
    now, then = ({case.case_id: case_fields(case) for case in some} for some in (chosen, folder.cases))
    if differing := [name for name in (*then, *now) if now.get(name) != then.get(name)]:
        advice = "leave out --cases and the filters to finish it on its own cases, or start a new run"
        raise InputError(
            f"cannot be resumed on other cases ({differing[0]!r} differs); {advice}", folder.path
        )
