"""Scores one batch under one of verl's reward managers. `beside_prime_code` runs it in an environment that has verl.

Its arguments are the function, the manager and the count of processes. It reads batch.json and writes rewards.json.
"""

from __future__ import annotations

import asyncio
import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy
import torch
from verl import DataProto
from verl.experimental.reward_loop.reward_manager.naive import NaiveRewardManager
from verl.utils.reward_score import default_compute_score
from verl.workers.reward_manager.prime import run_reward_scoring

# A name for which verl's default is prime_code.
_SOURCE = "codecontests"


class _ByteTokenizer:
    def decode(self, ids: Any, skip_special_tokens: bool) -> str:
        return bytes(ids.tolist()).decode()


def _rollout(answer: str, truth: str) -> Any:
    ids = torch.tensor([list(answer.encode() or b" ")])
    columns = {"data_source": _SOURCE, "reward_model": {"ground_truth": truth}, "extra_info": {}}
    return DataProto.from_dict(
        {"responses": ids, "attention_mask": torch.ones_like(ids)},
        {name: numpy.array([value], dtype=object) for name, value in columns.items()},
    )


async def _under_naive(function: Callable[..., Any], rollouts: list[Any]) -> list[float]:
    """As one of the trainer's reward workers does: all at once, on the event loop's threads."""
    manager = NaiveRewardManager(None, _ByteTokenizer(), function)
    return [result["reward_score"] for result in await asyncio.gather(*map(manager.run_single, rollouts))]


def main() -> None:
    name, manager, processes = sys.argv[1:]
    answers, truths = json.loads(Path("batch.json").read_text())
    rollouts = list(map(_rollout, answers, truths))
    sources = [_SOURCE] * len(answers)
    started = time.perf_counter()
    function = default_compute_score
    if name != "prime_code":
        from codeeval import rewards

        score = rewards.compute_score_batch if manager == "batch" else rewards.compute_score
        function = partial(score, partial_credit=name == "partial_credit")
    if manager == "naive":
        scores = asyncio.run(_under_naive(function, rollouts))
    elif manager == "prime":
        scores = run_reward_scoring(function, answers, truths, sources, num_processes=int(processes))
    else:
        scores = function(sources, answers, truths)
    Path("rewards.json").write_text(json.dumps([time.perf_counter() - started, scores]))


if __name__ == "__main__":
    main()
