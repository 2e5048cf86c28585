"""The library's three verbs: run a system, score stored replies, report on a run."""

from __future__ import annotations

import asyncio
import shlex
from collections.abc import Coroutine, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from codeeval._version import __version__
from dialeval._config import Config, load_config
from dialeval._secrets import ConfigSecrets
from dialeval.calibration.files import read_calibration
from dialeval.calibration.record import Binding, CalibrationInUse, digest
from dialeval.cases.case import Case
from dialeval.cases.files import case_fields, read_cases
from dialeval.cases.selection import Selection
from dialeval.engine.dialog import Dialog
from dialeval.engine.driver import OutageError
from dialeval.generators.bundled import bundled_set
from dialeval.reports.files import check_output, write_report
from dialeval.reports.report import Report
from dialeval.reports.summary import Summary, human_input
from dialeval.runs.execution import complete, connected, display_name, judge_digest, notify
from dialeval.runs.finding import File, find_run, runs_folder
from dialeval.runs.folder import Key, Manifest, RunFolder
from dialeval.runs.replies import read_replies
from dialeval.scorers.checks import CHECKS
from dialeval.scorers.judge.adjustment import Adjustment
from dialeval.scorers.judge.rubric import Rubrics, load_rubrics
from problems.errors import InputError

_DECIDE_SCORES = ("system", "judge", "reply_format", "timeout", "repeats", "turn_discount")


def run(
    config: File | None = None,
    cases: File | None = None,
    *,
    output: File | None = None,
    resume: File | None = None,
    selection: Selection | None = None,
    overrides: Mapping[str, Any] | None = None,
    progress: bool = False,
) -> Summary:
    """Test a system, by default the demo on the bundled cases, and write the report.

    `overrides` replaces keys of the config. Raises InputError before any request is sent, and OutageError,
    with all finished work kept for `resume`, if the system, a judge or the sandbox is down.
    """
    if resume is not None:
        return _resume(find_run(resume, output), config, cases, output, selection, overrides or {}, progress)
    job = _Job.load(config, output, overrides or {})
    if job.config.system is None:
        raise InputError("'system' is missing", config)
    chosen = (selection or Selection()).apply(_cases_in(cases))
    return job.execute(_NewRun(chosen, "live", display_name(job.config.system), job.config.repeats), progress)


def score(
    replies: File,
    config: File | None = None,
    cases: File | None = None,
    *,
    output: File | None = None,
    selection: Selection | None = None,
    overrides: Mapping[str, Any] | None = None,
    progress: bool = False,
) -> Summary:
    """Score the replies of a run or of a JSON Lines file, as a new run. No system is called."""
    job = _Job.load(config, output, overrides or {}, with_system=False)
    source = Path(replies).expanduser()
    if source.name in ("replies.jsonl", "results.jsonl") and source.with_name("run.json").exists():
        source = source.parent
    is_run = source.is_dir() or not (source.exists() or source.suffix)
    earlier = find_run(source, output) if is_run else None
    known = earlier.cases if earlier and cases is None else _cases_in(cases)
    chosen = (selection or Selection()).apply(known)
    if earlier is None:
        dialogs = read_replies(source, known)
        repeats = 1 + max(repeat for _, repeat in dialogs)
        return job.execute(_NewRun(chosen, "stored", source.stem, repeats, dialogs), progress)
    asked = {case.case_id: _questions(case) for case in earlier.cases}
    for case in chosen:
        if asked.get(case.case_id, _questions(case)) != _questions(case):
            raise InputError(f"case {case.case_id!r} asks something else than it did in that run", cases)
    old = earlier.manifest
    inherited = {"isolation": old.isolation, "probe": old.probe}
    return job.execute(
        _NewRun(chosen, "stored", old.system, old.repeats, earlier.dialogs(), inherited), progress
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
    weights = weights or folder.manifest.weights
    view = Config().overridden(
        {
            "weights": weights if isinstance(weights, str) else dict(weights),
            "language": language or folder.manifest.language,
        }
    )
    path = _absolute(output) or folder.path / "report.md"
    check_output(path)
    return publish(Report(folder, view.weights, view.language), path)


def publish(view: Report, output: Path) -> Summary:
    return replace(write_report(view, output), **human_input(view))


def check_config(config: File) -> None:
    """Raises InputError if the config, or a rubric or calibration that it names, is wrong."""
    _Job.load(config, None, {})


def judge_binding(config: File) -> Binding:
    """The judges and rubrics of a config, whose calibration may not exist yet."""
    return _Job.load(config, None, {"calibration": None}).binding


@dataclass(frozen=True)
class _NewRun:
    cases: Sequence[Case]
    source: Literal["live", "stored"]
    system: str
    repeats: int
    dialogs: Mapping[Key, Dialog] = field(default_factory=dict)
    inherited: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class _Job:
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
    ) -> _Job:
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

    def execute(self, target: _NewRun | RunFolder, progress: bool) -> Summary:
        if self.output:
            check_output(self.output)
        return _wait_for(self._execute(target, progress))

    async def _execute(self, target: _NewRun | RunFolder, progress: bool) -> Summary:
        runs = target.path.parent if isinstance(target, RunFolder) else runs_folder(self.output)
        async with connected(
            self.config, _folder_of(self.config_path), self.rubrics, runs, self.adjustments
        ) as bench:
            folder = target if isinstance(target, RunFolder) else self._create(target, runs)
            with folder.locked():
                folder.amend(**self._presentation())
                if progress:
                    notify(
                        f"Testing {folder.manifest.system} on {len(folder.cases)} cases; run: {folder.path}"
                    )
                    for mismatch, _ in self.calibration.mismatches() if self.calibration else ():
                        notify(f"warning: {mismatch}")
                try:
                    await complete(folder, bench, progress=progress)
                except OutageError as error:
                    # Half a run gets no report.
                    raise _resumable(folder, str(error)) from None
                summary = self._report(folder)
                if outages := bench.scorer.outages():
                    raise _resumable(folder, *outages, f"The rest is scored in {summary.report}")
                return summary

    def _create(self, new: _NewRun, runs: Path) -> RunFolder:
        manifest = Manifest(
            version=__version__,
            started=datetime.now().astimezone().isoformat(" ", "seconds"),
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
        return publish(view, self.output or folder.path / "report.md")


def _resumable(folder: RunFolder, *lines: str) -> OutageError:
    again = f"dialeval run --resume {shlex.quote(str(folder.path))}"
    return OutageError("\n".join([*lines, f"Finished work is kept. Continue with: {again}"]))


def _resume(
    folder: RunFolder,
    config: File | None,
    cases: File | None,
    output: File | None,
    selection: Selection | None,
    overrides: Mapping[str, Any],
    progress: bool,
) -> Summary:
    old = folder.manifest
    job = _Job.load(
        config or old.config_path,
        output or old.output,
        old.overrides | dict(overrides),
        with_system=old.source == "live",
    )
    changed = list(_differences(old.settings, job.deciding_settings())) + ["rubrics"] * (
        job.rubrics != old.rubrics
    )
    if changed:
        advice = "undo that, or start a new run; `dialeval score` gives stored replies to another judge"
        raise InputError(
            f"cannot be resumed, since {', '.join(changed)} changed in the config; {advice}", folder.path
        )
    if cases is not None or selection not in (None, Selection()):
        known = folder.cases if cases is None else read_cases(cases, CHECKS)
        chosen = (selection or Selection()).apply(known)
        now, then = ({case.case_id: case_fields(case) for case in some} for some in (chosen, folder.cases))
        if differing := [name for name in (*then, *now) if now.get(name) != then.get(name)]:
            advice = "leave out --cases and the filters to finish it on its own cases, or start a new run"
            raise InputError(
                f"cannot be resumed on other cases ({differing[0]!r} differs); {advice}", folder.path
            )
    return job.execute(folder, progress)


def _differences(old: Any, new: Any, name: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), f"{name}.{key}".lstrip("."))
    elif old != new:
        yield name


def _cases_in(path: File | None) -> Sequence[Case]:
    return bundled_set() if path is None else read_cases(path, CHECKS)


def _questions(case: Case) -> list[tuple[str, str]]:
    return [*((turn.role, turn.content) for turn in case.context), ("user", case.prompt)]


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
