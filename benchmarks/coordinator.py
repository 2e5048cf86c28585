"""The share of a sharded run that its own process does alone, and the number of cores which that allows.

The rest of the machine must be idle, since the whole run is measured as the CPU time of all cores.
"""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path

import psutil

import codeeval
from benchmarks.beside_human_eval import copy_samples
from benchmarks.timing import machine


def _busy_seconds() -> float:
    times = psutil.cpu_times()
    return float(times.user + times.nice + times.system + times.irq + times.softirq)


def _relay_seconds() -> float:
    """Ray's relay is one process too."""
    relays = [child for child in psutil.Process().children() if "relay" in " ".join(child.cmdline())]
    return float(sum(sum(relay.cpu_times()[:2]) for relay in relays))


def _measure(samples: Path, backend: str, timeout: str | None) -> str:
    with codeeval.Sandbox(backend=backend, shards=1) as sandbox:
        evaluator = codeeval.Evaluator(timeout=timeout, sandbox=sandbox)
        own, relay, whole = -time.process_time(), -_relay_seconds(), -_busy_seconds()
        evaluator.evaluate(samples, output=samples.with_name("results.jsonl"))
        serial = own + time.process_time() + relay + _relay_seconds()
        whole += _busy_seconds()
    return f"{backend:9}{timeout or 'published':11}{whole:8.1f}{serial:8.2f}{serial / whole:8.2%}{whole / serial:7.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, help="HumanEval samples")
    parser.add_argument("--backends", nargs="+", default=["process"])
    arguments = parser.parse_args()
    print(f"{machine()}\n{'backend':9}{'limit':11}{'CPU s':>8}{'serial':>8}{'share':>8}{'cores':>7}")
    with tempfile.TemporaryDirectory() as name:
        samples = copy_samples(arguments.samples, Path(name))
        for backend in arguments.backends:
            for timeout in (None, "auto"):
                print(_measure(samples, backend, timeout), flush=True)


if __name__ == "__main__":
    main()
