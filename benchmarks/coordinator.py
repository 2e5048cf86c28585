"""How many programs a second one run can hand out and record, if its workers take no time.

The workers here are sockets to a process that answers at once, so this times the coordinator and scores nothing.
Ray's relay is timed apart, by the CPU time that it spends on real jobs.
"""

from __future__ import annotations

import argparse
import multiprocessing
import selectors
import socket
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil

import codeeval
from benchmarks.beside_human_eval import copy_samples
from benchmarks.timing import machine
from sandbox.backends.backend import Backend
from sandbox.guest.wire import Channel

_REPLY = {"status": "passed", "cpu_seconds": 0.001, "exit_code": None, "killed": False, "results": []}


class _InstantWorker:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._channel = Channel(connection.fileno())

    def exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        self._channel.send(request)
        return dict(self._channel.receive())

    def hang_up(self) -> None:
        pass

    def close(self) -> None:
        self._connection.close()


def _answer_at_once(connections: list[socket.socket]) -> None:
    with selectors.DefaultSelector() as selector:
        for connection in connections:
            selector.register(connection, selectors.EVENT_READ, Channel(connection.fileno()))
        while True:
            for key, _ in selector.select():
                key.data.receive_frame()
                key.data.send(_REPLY)


def _ceiling(samples: Path, workers: int) -> float:
    pairs = [socket.socketpair() for _ in range(workers)]
    answerer = multiprocessing.get_context("fork").Process(
        target=_answer_at_once, args=[[theirs for _, theirs in pairs]], daemon=True
    )
    answerer.start()
    backend = Backend(
        start_worker=lambda: _InstantWorker(pairs.pop()[0]),
        settings=codeeval.Sandbox().settings,
        capacity=workers,
    )
    with patch("sandbox.sandbox.open_backend", return_value=backend):
        started = time.perf_counter()
        score = codeeval.evaluate(samples, output=samples.with_name("results.jsonl"))
        seconds = time.perf_counter() - started
    answerer.kill()
    answerer.join()
    return score.distinct_programs / seconds


def _relay_ceiling(samples: Path) -> float:
    with codeeval.Sandbox(backend="ray") as sandbox:
        relay = next(child for child in psutil.Process().children() if "relay" in " ".join(child.cmdline()))
        before = sum(relay.cpu_times()[:2])
        score = codeeval.evaluate(samples, timeout="auto", sandbox=sandbox)
        return score.distinct_programs / (sum(relay.cpu_times()[:2]) - before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, help="HumanEval samples")
    parser.add_argument("--workers", nargs="+", type=int, default=[2, 16, 128])
    parser.add_argument("--ray", action="store_true", help="time Ray's relay too")
    arguments = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as name:
        samples = copy_samples(arguments.samples, Path(name))
        for workers in arguments.workers:
            print(f"{workers:4} workers: {_ceiling(samples, workers):6.0f} programs a second", flush=True)
        if arguments.ray:
            print(f" Ray's relay: {_relay_ceiling(samples):6.0f} programs for each second of its CPU time")


if __name__ == "__main__":
    main()
