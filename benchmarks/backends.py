"""Times each backend on the same file and cores, and a container for each sample beside them."""

from __future__ import annotations

import argparse
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.beside_human_eval import copy_samples
from benchmarks.timing import CODEEVAL, machine, timed
from evalbase.files.jsonl import read_records
from sandbox.host import usable_cores


class Run(NamedTuple):
    seconds: float
    programs: int
    statuses: list[str]

    @property
    def rate(self) -> float:
        return self.programs / self.seconds


def _run(samples: Path, *flags: str) -> Run:
    seconds = timed([*CODEEVAL, "evaluate", samples, *flags], samples.parent).seconds
    rows = [row.fields for row in read_records(f"{samples}_results.jsonl")]
    programs = {(row["task_id"], row["completion"]) for row in rows}
    return Run(seconds, len(programs), [row["status"] for row in rows])


def _longer_start(samples: Path) -> float:
    """How much more time Ray takes than the process backend, to start and stop around one sample."""
    one = samples.with_name("one.jsonl")
    one.write_bytes(samples.read_bytes().partition(b"\n")[0])
    return _run(one, "--backend", "ray", "--shards", "1").seconds - _run(one, "--backend", "process").seconds


def _empty_containers(image: str, count: int) -> Run:
    """The least that any evaluator with a container for each sample must spend."""
    command = ["docker", "run", "--rm", "--network=none", "--entrypoint=python3", image, "-c", "pass"]
    started = time.perf_counter()
    with ThreadPoolExecutor(usable_cores()) as threads:
        list(threads.map(lambda _: subprocess.run(command, check=True), range(count)))
    return Run(time.perf_counter() - started, count, [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, help="HumanEval samples")
    parser.add_argument("--image", required=True, help="an image with Python and numpy")
    parser.add_argument("--containers", type=int, default=80, help="how many samples get a container each")
    arguments = parser.parse_args()
    docker = ("--backend", "docker", "--image", arguments.image)
    print(f"{machine()}\n{'':34}{'seconds':>8}{'programs/s':>12}{'of process':>12}   statuses that differ")
    with tempfile.TemporaryDirectory() as name:
        samples = copy_samples(arguments.samples, Path(name))
        process = _run(samples, "--backend", "process")

        def report(label: str, run: Run, expected: list[str]) -> float:
            differing = sum(map(str.__ne__, run.statuses, expected)) if expected else ""
            print(
                f"{label:34}{run.seconds:8.1f}{run.rate:12.1f}{run.rate / process.rate:12.1%}   {differing}",
                flush=True,
            )
            return run.rate

        report("process", process, [])
        pooled = report("docker", _run(samples, *docker), process.statuses)
        ray = _run(samples, "--backend", "ray")
        report("ray, started for the run", ray, process.statuses)
        report(
            "ray, without its longer start", ray._replace(seconds=ray.seconds - _longer_start(samples)), []
        )
        step = max(len(process.statuses) // arguments.containers, 1)
        samples.write_bytes(b"".join(samples.read_bytes().splitlines(keepends=True)[::step]))
        each = report(
            "a container for each sample",
            _run(samples, *docker, "--isolation", "container"),
            process.statuses[::step],
        )
        empty = report(
            "docker run python3 -c pass", _empty_containers(arguments.image, arguments.containers), []
        )
    print(f"The pool is {pooled / each:.0f} and {pooled / empty:.0f} times as fast as those two.")


if __name__ == "__main__":
    main()
