"""Times codeeval's rewards and verl's prime_code on one batch of recorded answers, and names the passes that differ.

Every run is a cold process of the same interpreter, which imports verl. So the batch has a time of its own, which
includes importing codeeval and starting its workers. prime_code gives partial credit, so codeeval is run with and
without it. Speeds are relative to prime_code's fastest batch.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import confined, machine, timed
from evalbase.errors import InputError
from evalbase.files.jsonl import Record, read_records

_ROOT = Path(__file__).resolve().parent.parent
_SCRIPT = _ROOT / "benchmarks" / "verl_batch.py"
_PEER_DEFAULT_PROCESSES = 64


@dataclass(frozen=True, slots=True)
class Rollout:
    name: str
    answer: str
    ground_truth: str


@dataclass(frozen=True, slots=True)
class Run:
    whole_seconds: float
    batch_seconds: float
    rewards: list[float]


def batch_of(problems: Path, samples: Path, size: int) -> list[Rollout]:
    """Problems drawn with a fixed seed, each with all its answers, as a trainer groups them."""
    truths = {row.identifier("question_id"): _ground_truth(row) for row in read_records(problems)}
    groups = [(row.identifier("question_id"), row.require("output_list")) for row in read_records(samples)]
    random.Random(0).shuffle(groups)
    rollouts = [
        Rollout(f"{task_id}[{place}]", answer, truth)
        for task_id, answers in groups
        if (truth := truths.get(task_id))
        for place, answer in enumerate(answers)
    ]
    if len(rollouts) < size:
        raise InputError(
            f"has {len(rollouts)} answers to problems with tests, and the batch needs {size}", samples
        )
    return rollouts[:size]


def _ground_truth(problem: Record) -> str | None:
    """The public tests, as verl's training sets hold theirs."""
    cases = problem.embedded("public_test_cases")
    tests = {f"{side}s": [case[side] for case in cases] for side in ("input", "output")}
    return json.dumps({**tests, "fn_name": problem.embedded("metadata").get("func_name")}) if cases else None


def _run(python: Path, folder: Path, function: str, manager: str, processes: int = 0) -> Run:
    if function == "prime_code":
        before = confined(folder, python.parent.parent, _SCRIPT)
    else:
        # This checkout, whichever one is installed beside verl.
        before = [
            "env",
            "--chdir",
            str(folder),
            f"PYTHONPATH={_ROOT}",
            f"XDG_CACHE_HOME={tempfile.mkdtemp(dir=folder)}",
        ]
    timing = timed([*before, python, _SCRIPT, function, manager, str(processes)], folder)
    return Run(timing.seconds, *json.loads((folder / "rewards.json").read_text()))


def _compare(batch: list[Rollout], python: Path, peer_processes: list[int]) -> None:
    # Within one call, codeeval runs equal programs once.
    distinct = len({(each.answer, each.ground_truth) for each in batch})
    print(f"{machine()}\n{len(batch)} answers, {distinct} of them distinct", flush=True)
    # The confined peer could not write its bytecode, and would compile torch and verl in every run.
    modules = "benchmarks.verl_batch, codeeval.rewards, verl.utils.reward_score.prime_code"
    if subprocess.run([python, "-E", "-c", f"import {modules}"], cwd=_ROOT).returncode:
        raise SystemExit(
            f"error: {python} needs verl and codeeval, which `.ci/install-trainer verl` installs"
        )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        columns = [[each.answer for each in batch], [each.ground_truth for each in batch]]
        (folder / "batch.json").write_text(json.dumps(columns))
        runs = {"prime_code, naive manager": _run(python, folder, "prime_code", "naive")}
        for count in peer_processes:
            runs[f"prime_code, prime manager, {count} processes"] = _run(
                python, folder, "prime_code", "prime", count
            )
        baseline = min(runs.values(), key=lambda run: run.batch_seconds)
        runs["codeeval, naive manager, partial credit"] = _run(python, folder, "partial_credit", "naive")
        runs["codeeval, naive manager"] = _run(python, folder, "all_or_nothing", "naive")
        runs["codeeval, one call, partial credit"] = _run(python, folder, "partial_credit", "batch")
    print(f"{'':42}{'whole':>7}{'speed':>8}{'batch':>7}{'speed':>8}{'passed':>8}   passes that differ")
    for label, run in runs.items():
        differing = [
            f"{rollout.name} {'passes' if reward == 1 else 'fails'}"
            for rollout, reward, there in zip(batch, run.rewards, baseline.rewards, strict=True)
            if (reward == 1) != (there == 1)
        ]
        print(
            f"{label:42}{run.whole_seconds:7.1f}{baseline.whole_seconds / run.whole_seconds:7.2f}x"
            f"{run.batch_seconds:7.1f}{baseline.batch_seconds / run.batch_seconds:7.2f}x"
            f"{run.rewards.count(1):8}   {len(differing)} {differing[:20] or ''}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", type=Path, help="LiveCodeBench's problems, whose public tests are used")
    parser.add_argument("samples", type=Path, help="an eval_all file, which holds whole answers")
    parser.add_argument(
        "--peer-python",
        type=Path,
        required=True,
        help="the interpreter that `.ci/install-trainer verl` prints",
    )
    parser.add_argument("--size", type=int, default=512, help="answers in the batch")
    parser.add_argument(
        "--peer-processes",
        nargs="*",
        type=int,
        default=sorted({len(os.sched_getaffinity(0)), _PEER_DEFAULT_PROCESSES}),
        help="the counts to run verl's prime manager with",
    )
    arguments = parser.parse_args()
    if arguments.size < 1:
        parser.error("--size must be at least 1")
    try:
        batch = batch_of(arguments.problems, arguments.samples, arguments.size)
    except InputError as error:
        raise SystemExit(f"error: {error}") from None
    _compare(batch, arguments.peer_python.absolute(), arguments.peer_processes)


if __name__ == "__main__":
    main()
