"""Opens the system, the judges and the sandbox that a run's settings describe."""

from __future__ import annotations

import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from dialeval._engine.adapters.base import Isolation, Setup
from dialeval._engine.driver import Driver, RequestPolicy
from dialeval._engine.secrets import ConfigSecrets
from dialeval._evaluation.settings import Settings, display_name, judge_digest
from dialeval._scorers.judge.cache import VerdictCache
from dialeval._scorers.judge.panel import Judge, Panel
from dialeval._scorers.sandboxing import SandboxStarter
from dialeval._scorers.scorer import Scorer
from evalbase.errors import InputError


@dataclass(frozen=True)
class Connections:
    system: Driver | None  # None when stored replies are scored.
    isolation: Isolation | None
    scorer: Scorer


@asynccontextmanager
async def connect(settings: Settings, runs: Path) -> AsyncIterator[Connections]:
    """Sends no request. The judges' verdicts are cached in `runs`."""
    config, folder = settings.config, settings.folder
    secrets = ConfigSecrets(config.model_dump())
    async with AsyncExitStack() as stack:
        system, isolation, judges = None, None, []
        if config.system:
            adapter = await stack.enter_async_context(config.system.connect(Setup(folder, config.timeout)))
            if config.reply_format == "tools" and not adapter.takes_tools:
                raise InputError(
                    "'reply_format' is tools, which needs a system of the type openai, or a Python function "
                    "that takes `messages` and `tools`",
                    settings.config_path,
                )
            policy = RequestPolicy(config.concurrency, config.timeout, config.retries, config.outage_wait)
            system, isolation = Driver(adapter, policy, secrets), adapter.isolation
        policy = RequestPolicy(
            config.judge_concurrency, config.judge_timeout, config.retries, config.outage_wait
        )
        for judge in config.judge:
            adapter = await stack.enter_async_context(judge.connect(Setup(folder, config.judge_timeout)))
            name = display_name(judge)
            driver = Driver(adapter, policy, secrets, f"the judge {name}")
            judges.append(Judge(name, judge_digest(judge, folder), driver))
        cache = VerdictCache(runs / "judge-cache.jsonl" if judges and config.judge_cache else None)
        panel = Panel(judges, settings.rubrics, cache, secrets, notify)
        sandbox = SandboxStarter(config.sandbox.arguments if config.sandbox else None)
        stack.callback(sandbox.close)
        scorer = Scorer(panel, config.turn_discount, secrets, settings.adjustments, sandbox)
        yield Connections(system, isolation, scorer)


def notify(message: str) -> None:
    tqdm.write(message, file=sys.stderr)
