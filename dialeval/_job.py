"""A config made ready to run, and the steps that take a run from its start to its report."""

from __future__ import annotations

import asyncio
import os
import shlex
from collections.abc import Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from dialeval._cases.case import Case
from dialeval._cases.files import read_cases
from dialeval._engine.dialog import Dialog
from dialeval._engine.driver import OutageError
from dialeval._engine.secrets import ConfigSecrets
from dialeval._generators.bundled import bundled_set
from dialeval._records.stored import digest, now
from dialeval._reports.files import check_output, write_report
from dialeval._reports.report import Report
from dialeval._reports.summary import Summary
from dialeval._runs.calibration import Binding, CalibrationInUse, read_calibration
from dialeval._runs.config import Config, load_config
from dialeval._runs.execution import Bench, complete, connected, display_name, judge_digest, notify
from dialeval._runs.folder import Key, Manifest, RunFolder
from dialeval._runs.lookup import File, runs_folder, shown
from dialeval._scorers.checks import CHECKS
from dialeval._scorers.judge.adjustment import Adjustment
from dialeval._scorers.judge.rubric import Rubrics, load_rubrics
from evalbase.errors import InputError
from evalbase.version import __version__

CaseFiles = File | Sequence[File]

_DECIDE_SCORES = ("system", "judge", "reply_format", "timeout", "repeats", "turn_discount")


def cases_in(files: CaseFiles | None) -> Sequence[Case]:
    if files is None:
        return bundled_set()
    cases, homes = [], dict[str, File]()
    for file in [files] if isinstance(files, (str, os.PathLike)) else files:
        for case in read_cases(file, CHECKS):
            if case.case_id in homes:
                raise InputError(f"has the case id {case.case_id!r}, as {homes[case.case_id]} does", file)
            homes[case.case_id] = file
            cases.append(case)
    return cases


@dataclass(frozen=True)
class NewRun:
    cases: Sequence[Case]
    source: Literal["live", "stored"]
    system: str
    repeats: int
    dialogs: Mapping[Key, Dialog] = field(default_factory=dict)
    inherited: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    config: Config
    config_path: Path | None
    overrides: dict[str, Any]
    rubrics: Rubrics
    output: Path | None
    binding: Binding
    calibration: CalibrationInUse | None

    @classmethod
    def load(
        cls,
        config: File | None,
        output: File | None,
        overrides: Mapping[str, Any],
        *,
        with_system: bool = True,
    ) -> Job:
        loaded = load_config(Path(config) if config else None)
        loaded = loaded.overridden({**overrides, **({} if with_system else {"system": None})})
        path, report_path = _absolute(config), _absolute(output)
        folder, calibration = _folder_of(path), None
        rubrics = load_rubrics(folder / loaded.rubrics if loaded.rubrics else None)
        digests = [judge_digest(judge, folder) for judge in loaded.judge]
        binding = Binding.of([display_name(judge) for judge in loaded.judge], digests, rubrics)
        if loaded.calibration:
            stored = read_calibration(folder / Path(loaded.calibration).expanduser())
            calibration = CalibrationInUse.of(stored, loaded.calibration, binding)
        return cls(loaded, path, dict(overrides), rubrics, report_path, binding, calibration)

    @property
    def adjustments(self) -> dict[str, Adjustment]:
        return self.calibration.adjustments if self.calibration else {}

    def storable(self, settings: dict[str, Any]) -> dict[str, Any]:
        return dict(ConfigSecrets(self.config.model_dump()).hide_settings(settings))

    def deciding_settings(self) -> dict[str, Any]:
        settings = self.storable(self.config.model_dump(mode="json", include=set(_DECIDE_SCORES)))
        if self.adjustments:
            settings["calibration"] = digest(
                {name: fit.model_dump() for name, fit in self.adjustments.items()}
            )
        return settings

    def execute(self, target: NewRun | RunFolder, progress: bool) -> Summary:
        if self.output:
            check_output(self.output)
        return _wait_for(self._execute(target, progress))

    async def _execute(self, target: NewRun | RunFolder, progress: bool) -> Summary:
        runs = target.path.parent if isinstance(target, RunFolder) else runs_folder(self.output)
        async with connected(
            self.config, _folder_of(self.config_path), self.rubrics, runs, self.adjustments
        ) as bench:
            folder = target if isinstance(target, RunFolder) else self._create(target, runs)
            try:
                with folder.locked():
                    summary = await self._finish(folder, bench, progress)
            except OutageError as error:
                # Half a run gets no report. Even an empty one stays, or `latest` would name an older run's score.
                raise _resumable(folder, str(error)) from None
            if outages := bench.scorer.outages():
                raise _resumable(folder, *outages, f"The rest is scored in {summary.report}")
            return summary

    async def _finish(self, folder: RunFolder, bench: Bench, progress: bool) -> Summary:
        folder.amend(**self._presentation())
        if progress:
            is_live = folder.manifest.source == "live"
            work = f"Testing {folder.manifest.system} on" if is_live else "Scoring stored replies to"
            notify(f"{work} {len(folder.cases)} cases; run: {shown(folder.path)}")
            for mismatch, _ in self.calibration.mismatches() if self.calibration else ():
                notify(f"warning: {mismatch}")
        await complete(folder, bench, progress=progress)
        return self._report(folder)

    def _create(self, new: NewRun, runs: Path) -> RunFolder:
        manifest = Manifest(
            version=__version__,
            started=now(),
            source=new.source,
            system=new.system,
            judges=self.binding.judges,
            judge_digests=self.binding.judge_digests,
            repeats=new.repeats,
            settings=self.deciding_settings(),
            rubrics=self.rubrics,
            **self._presentation(),
            **new.inherited,
        )
        config = self.storable(self.config.model_dump(mode="json", exclude_none=True))
        return RunFolder.create(runs, manifest, config, new.cases, new.dialogs)

    def _presentation(self) -> dict[str, Any]:
        """The part of a manifest that a resumed run may change."""
        return {
            "weights": self.config.weights,
            "calibration": self.calibration,
            "language": self.config.language,
            "config_path": self.config_path and str(self.config_path),
            "output": self.output and str(self.output),
            "overrides": self.storable(self.overrides),
        }

    def _report(self, folder: RunFolder) -> Summary:
        view = Report(folder, self.config.weights, self.config.language)
        return write_report(view, self.output or folder.path / "report.md")


def _resumable(folder: RunFolder, *lines: str) -> OutageError:
    again = f"dialeval run --resume {shlex.quote(shown(folder.path))}"
    if any(dialog.ending != "unavailable" for dialog in folder.dialogs().values()):
        advice = f"Finished work is kept. Continue with: {again}"
    else:
        advice = (
            f"Nothing was answered. If `system` in the config is wrong, mend it and run again; else: {again}"
        )
    return OutageError("\n".join([*lines, advice]))


def _absolute(path: File | None) -> Path | None:
    return None if path is None else Path(path).expanduser().absolute()


def _folder_of(config_path: Path | None) -> Path:
    return config_path.parent if config_path else Path.cwd()


def _wait_for(work: Coroutine[Any, Any, Summary]) -> Summary:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        # A notebook already has a loop running in this thread.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, work).result()
    return asyncio.run(work)
