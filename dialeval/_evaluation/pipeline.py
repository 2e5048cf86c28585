"""The steps of a run, new or resumed: connect, open the folder, play and score each dialog, report."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from dialeval._cases.case import Case
from dialeval._engine.dialog import Dialog
from dialeval._engine.driver import OutageError
from dialeval._engine.isolation import probe_for_leaks
from dialeval._evaluation.connections import Connections, connect, notify
from dialeval._evaluation.scripts import script_of, variables_of
from dialeval._evaluation.settings import Settings
from dialeval._reports.files import check_output, write_report
from dialeval._reports.report import Report
from dialeval._reports.summary import Summary
from dialeval._runs.config import Config
from dialeval._runs.folder import Key, Manifest, RunFolder
from dialeval._runs.lookup import runs_folder, shown
from dialeval._stored import now
from evalbase.cli.progress import progress_bar
from evalbase.cli.terminal import printable
from evalbase.concurrency import gather_or_cancel, run_to_completion
from evalbase.text import counted
from evalbase.version import __version__


@dataclass(frozen=True)
class NewRun:
    """A run that has no folder yet. It gets one only after connecting, so that bad settings leave none."""

    cases: Sequence[Case]
    source: Literal["live", "stored"]
    system: str
    repeats: int
    dialogs: Mapping[Key, Dialog] = field(default_factory=dict)
    inherited: Mapping[str, Any] = field(default_factory=dict)  # From the manifest of a rescored run.
    unscored_columns: Sequence[str] = ()


def execute(settings: Settings, target: NewRun | RunFolder, progress: bool) -> Summary:
    if settings.output:
        check_output(settings.output)
    return run_to_completion(_execute(settings, target, progress))


async def _execute(settings: Settings, target: NewRun | RunFolder, progress: bool) -> Summary:
    runs = target.path.parent if isinstance(target, RunFolder) else runs_folder(settings.output)
    async with connect(settings, runs) as connections:
        folder = target if isinstance(target, RunFolder) else _create_folder(settings, target, runs)
        with folder.locked():
            folder.amend(**settings.presentation())
            if progress:
                _announce(settings, folder)
            try:
                await _play_and_score(folder, settings.config, connections, progress)
            except OutageError as error:
                # No report is written. The folder stays even if empty, or `latest` would name an older run.
                raise _resumable(folder, str(error)) from None
            report = Report(folder, settings.config.weights, settings.config.language)
            summary = write_report(report, settings.output or folder.path / "report.md", settings.junit)
        if outages := connections.scorer.outages():
            raise _resumable(folder, *outages, f"The rest is scored in {summary.report}")
        return summary


def _create_folder(settings: Settings, new: NewRun, runs: Path) -> RunFolder:
    manifest = Manifest(
        version=__version__,
        started=now(),
        source=new.source,
        system=new.system,
        judges=settings.binding.judges,
        judge_digests=settings.binding.judge_digests,
        repeats=new.repeats,
        settings=settings.deciding_settings(),
        rubrics=settings.rubrics,
        unscored_columns=tuple(new.unscored_columns),
        **settings.presentation(),
        **new.inherited,
    )
    config = settings.without_secrets(settings.config.model_dump(mode="json", exclude_none=True))
    return RunFolder.create(runs, manifest, config, new.cases, new.dialogs)


def _announce(settings: Settings, folder: RunFolder) -> None:
    is_live = folder.manifest.source == "live"
    work = f"Testing {folder.manifest.system} on" if is_live else "Scoring stored replies to"
    notify(f"{work} {counted(len(folder.cases), 'case')}; run: {shown(folder.path)}")
    if columns := folder.manifest.unscored_columns:
        notify(f"warning: these columns are not scored: {printable(', '.join(columns))}")
    for mismatch, _ in settings.calibration.mismatches() if settings.calibration else ():
        notify(f"warning: {mismatch}")


async def _play_and_score(run: RunFolder, config: Config, connections: Connections, progress: bool) -> None:
    """Does the dialogs and the scores that the folder lacks. Raises OutageError if the system goes down."""
    system, scorer = connections.system, connections.scorer
    dialogs, earlier = run.dialogs(), run.results()
    results = {key: result for key, result in earlier.items() if not result.provisional}
    work = [(case, repeat) for case, repeat in run.work() if (case.case_id, repeat) not in results]
    if progress and not work:
        started = run.manifest.started
        notify(f"warning: this run, started at {started}, was already finished; nothing is asked again")

    async def dialog_for(case: Case, repeat: int) -> Dialog | None:
        dialog = dialogs.get((case.case_id, repeat))
        # A stopped dialog without a final result is played again: a judge's outage may have stopped it.
        if system and (dialog is None or dialog.ending in ("stopped", "unavailable")):
            dialog = await system.converse(script_of(case, repeat, config, scorer))
            recorder.add_dialog((case.case_id, repeat), dialog)
        return dialog

    async def worker(queue: Iterator[tuple[Case, int]]) -> None:
        for case, repeat in queue:
            result = await scorer.result(case, repeat, await dialog_for(case, repeat))
            recorder.add_result(result)
            advance()

    if system:
        variables = variables_of(config)
        system.usual_metadata = max(
            (case.metadata for case in run.cases), key=lambda own: len(variables & own.keys())
        )
    if system and run.manifest.probe is None:
        probe = await probe_for_leaks(system) if config.leak_probe else "skipped"
        run.amend(isolation=connections.isolation, probe=probe)
    # More workers than slots, so that waiting for a judge or a retry leaves no slot unused.
    queue, workers = iter(work), 2 * (config.concurrency + config.judge_concurrency)
    with (
        run.recording(results) as recorder,
        progress_bar(len(results) + len(work), len(results), "cases", shown=progress) as advance,
    ):
        await gather_or_cancel(worker(queue) for _ in range(min(workers, len(work))))


def _resumable(folder: RunFolder, *lines: str) -> OutageError:
    again = f"dialeval run --resume {shlex.quote(shown(folder.path))}"
    if any(dialog.ending != "unavailable" for dialog in folder.dialogs().values()):
        advice = f"Finished work is kept. Continue with: {again}"
    else:
        advice = (
            f"Nothing was answered. If `system` in the config is wrong, mend it and run again; else: {again}"
        )
    return OutageError("\n".join([*lines, advice]))
