"""Does whatever a run still lacks: dialogs, then their scores."""

from __future__ import annotations

import hashlib
import json
import os
import sys
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tqdm import tqdm

from dialeval._cases.case import Case
from dialeval._engine.adapters.base import Isolation, Setup, SystemSettings
from dialeval._engine.dialog import Dialog, script_for
from dialeval._engine.driver import Driver, Pace
from dialeval._engine.isolation import probe_for_leaks
from dialeval._engine.secrets import ConfigSecrets
from dialeval._runs.config import Config
from dialeval._runs.folder import RunFolder
from dialeval._scorers.judge.adjustment import Adjustment
from dialeval._scorers.judge.cache import VerdictCache
from dialeval._scorers.judge.panel import Judge, Panel
from dialeval._scorers.judge.rubric import Rubrics
from dialeval._scorers.sandboxing import SandboxStarter
from dialeval._scorers.scorer import Scorer
from evalbase.cli.progress import progress_bar
from evalbase.concurrency import gather_or_cancel


@dataclass(frozen=True)
class Bench:
    """The system, the judges and the scorer, connected and ready."""

    config: Config
    system: Driver | None
    isolation: Isolation | None
    panel: Panel
    scorer: Scorer


def notify(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def display_name(settings: SystemSettings) -> str:
    return settings.name or ConfigSecrets(settings.model_dump()).hide_in_answer(settings.default_name)


@asynccontextmanager
async def connected(
    config: Config, folder: Path, rubrics: Rubrics, runs: Path, adjustments: Mapping[str, Adjustment]
) -> AsyncIterator[Bench]:
    """Sends no request. Modules and commands are found in `folder`; verdicts are cached in `runs`."""
    secrets = ConfigSecrets(config.model_dump())
    async with AsyncExitStack() as stack:
        system, isolation, judges = None, None, []
        if config.system:
            adapter = await stack.enter_async_context(config.system.connect(Setup(folder, config.timeout)))
            pace = Pace(config.concurrency, config.timeout, config.retries, config.outage_wait)
            system, isolation = Driver(adapter, pace, secrets), adapter.isolation
        pace = Pace(config.judge_concurrency, config.judge_timeout, config.retries, config.outage_wait)
        for settings in config.judge:
            adapter = await stack.enter_async_context(settings.connect(Setup(folder, config.judge_timeout)))
            name = display_name(settings)
            driver = Driver(adapter, pace, secrets, f"the judge {name}")
            judges.append(Judge(name, judge_digest(settings, folder), driver))
        cache = VerdictCache(runs / "judge-cache.jsonl" if judges and config.judge_cache else None)
        panel = Panel(judges, rubrics, cache, secrets, notify)
        sandbox = SandboxStarter(config.sandbox.arguments if config.sandbox else None)
        stack.callback(sandbox.close)
        scorer = Scorer(panel, config.turn_discount, secrets, adjustments, sandbox)
        yield Bench(config, system, isolation, panel, scorer)


async def complete(run: RunFolder, bench: Bench, *, progress: bool) -> None:
    """Raises OutageError if the system goes down."""
    config, system = bench.config, bench.system
    dialogs, earlier = run.dialogs(), run.results()
    results = {key: result for key, result in earlier.items() if not result.provisional}
    work = [(case, repeat) for case, repeat in run.work() if (case.case_id, repeat) not in results]
    if progress and not work:
        started = run.manifest.started
        notify(f"warning: this run, started at {started}, was already finished; nothing is asked again")

    async def dialog_for(case: Case, repeat: int) -> Dialog | None:
        dialog = dialogs.get((case.case_id, repeat))
        # A dialog that was stopped and has no final result may have been stopped by a judge's outage.
        if system and (dialog is None or dialog.ending in ("stopped", "unavailable")):
            script = script_for(case, ask_for_plan=config.reply_format == "plan")
            dialog = await system.converse(script, partial(bench.scorer.may_go_on, case))
            recorder.add_dialog((case.case_id, repeat), dialog)
        return dialog

    async def worker(queue: Iterator[tuple[Case, int]]) -> None:
        for case, repeat in queue:
            result = await bench.scorer.result(case, repeat, await dialog_for(case, repeat))
            recorder.add_result(result)
            advance()

    if system and run.manifest.probe is None:
        run.amend(
            isolation=bench.isolation, probe=await probe_for_leaks(system) if config.leak_probe else "skipped"
        )
    # More workers than slots, so that those that wait for a judge or a retry leave no slot idle.
    queue, spare = iter(work), 2 * (config.concurrency + config.judge_concurrency)
    with (
        run.recording(results) as recorder,
        progress_bar(len(results) + len(work), len(results), "cases", shown=progress) as advance,
    ):
        await gather_or_cancel(worker(queue) for _ in range(min(spare, len(work))))


def judge_digest(settings: SystemSettings, folder: Path) -> str:
    """A digest of a judge's settings, of the variables they name other than secrets, and of its code."""
    fields = settings.model_dump(mode="json", exclude={"name"})
    resolved = ConfigSecrets(fields).hide(os.path.expandvars(json.dumps(fields, sort_keys=True)))
    digest = hashlib.sha256(resolved.encode("utf-8", "replace"))
    for path in settings.source_files(folder):
        # A larger file is an interpreter or a model, which its size and date tell apart well enough.
        if os.path.isfile(path):
            status = path.stat()
            digest.update(
                path.read_bytes() if status.st_size < 2**20 else f"{status.st_size, status.st_mtime}".encode()
            )
    return digest.hexdigest()
