"""Finishes a run, unless something that decides its scores has changed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from dialeval._cases.files import case_fields
from dialeval._cases.selection import Selection, select
from dialeval._job import CaseFiles, Job, cases_in
from dialeval._reports.summary import Summary
from dialeval._runs.folder import RunFolder
from dialeval._runs.lookup import File
from evalbase.comparison.findings import differing_settings
from evalbase.errors import InputError


def resume_run(
    folder: RunFolder,
    config: File | None,
    cases: CaseFiles | None,
    output: File | None,
    selection: Selection | None,
    overrides: Mapping[str, Any],
    progress: bool,
) -> Summary:
    old = folder.manifest
    job = Job.load(
        config or old.config_path,
        output or old.output,
        old.overrides | dict(overrides),
        with_system=old.source == "live",
    )
    changed = [name for name, _, _ in differing_settings(old.settings, job.deciding_settings())]
    if job.rubrics != old.rubrics:
        changed.append("rubrics")
    if changed:
        advice = "undo that, or start a new run; `dialeval score` gives stored replies to another judge"
        raise InputError(
            f"cannot be resumed, since {', '.join(changed)} changed in the config; {advice}", folder.path
        )
    if cases is not None or selection not in (None, Selection()):
        known = folder.cases if cases is None else cases_in(cases)
        chosen = select(known, selection)
        now, then = ({case.case_id: case_fields(case) for case in some} for some in (chosen, folder.cases))
        if differing := [name for name in (*then, *now) if now.get(name) != then.get(name)]:
            advice = "leave out --cases and the filters to finish it on its own cases, or start a new run"
            raise InputError(
                f"cannot be resumed on other cases ({differing[0]!r} differs); {advice}", folder.path
            )
    return job.execute(folder, progress)
