"""Many clients at once against `codeeval serve`, a tenth of whose requests are runaways.

    python -m benchmarks.service_load [--clients 64] [--requests 10000] [--timeout 0.5] [-- SERVE_FLAGS...]

Each request is sent as verl sends it: on a new connection, with 30 s of patience and no second try.
Exits with 1 after any HTTP error or wrong answer.
"""

from __future__ import annotations

import argparse
import http.client
import json
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import psutil

from benchmarks.timing import CODEEVAL, machine

_PATIENCE_SECONDS = 30
_SAMPLING_SECONDS = 0.5
_RUNAWAY_SHARE = 10
_PERIODS = 10


@dataclass(frozen=True, slots=True)
class Case:
    kind: str
    request: dict[str, Any]
    is_right: Callable[[dict[str, Any]], bool]
    """Given the `run_result`."""
    status: str = "Failed"


@dataclass(slots=True)
class Report:
    seconds: float = 0.0
    errors: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    latencies: list[float] = field(default_factory=list)
    memory: list[tuple[int, float, float]] = field(default_factory=list)
    """Requests answered so far, then megabytes of the service's own process and of its whole tree."""


def cases(count: int, timeout: float) -> list[Case]:
    runaways = _runaways(timeout)
    chosen = [
        _ordinary(number) if number % _RUNAWAY_SHARE else runaways[number // _RUNAWAY_SHARE % len(runaways)]
        for number in range(count)
    ]
    random.Random(0).shuffle(chosen)
    return chosen


def _runaways(timeout: float) -> list[Case]:
    def is_late(run: dict[str, Any]) -> bool:
        return (run["status"], run["return_code"]) == ("TimeLimitExceeded", None)

    return [
        Case("loop", {"code": "while True: pass", "run_timeout": timeout}, is_late),
        Case("sleeper", {"code": "import time; time.sleep(600)", "run_timeout": timeout}, is_late),
        Case(
            "memory",
            {"code": "hoard = []\nwhile True: hoard.append(b'x' * 2**20)", "memory_limit_MB": 64},
            lambda run: run["return_code"] == 1 and "MemoryError" in run["stderr"],
        ),
        Case(
            "output",
            {"code": "while True: print('x' * 9999)"},
            lambda run: "output_limit" in run["stderr"] and run["stdout"].startswith("xxx"),
        ),
    ]


def _ordinary(number: int) -> Case:
    """Each has an answer of its own, so a reply that reached the wrong client would show."""
    if number % 7 == 0:
        code = f"raise ValueError('number {number}.')"
        return Case("error", {"code": code}, lambda run: f"ValueError: number {number}." in run["stderr"])
    request = {"code": "print(int(input()) ** 2)", "stdin": f"{number}\n"}
    return Case("square", request, lambda run: run["stdout"] == f"{number**2}\n", "Success")


def load(url: str, pid: int, work: Sequence[Case], clients: int) -> Report:
    report = Report()

    def ask(case: Case) -> None:
        sent = time.perf_counter()
        try:
            reply = _post(url, case.request)
        except (OSError, ValueError, http.client.HTTPException) as error:
            report.errors.append(f"{case.kind}: {error!r}")
        else:
            if reply["status"] != case.status or not case.is_right(reply["run_result"]):
                report.wrong.append(f"{case.kind}: {reply!s:.300}")
        report.latencies.append(time.perf_counter() - sent)

    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        futures = [pool.submit(ask, case) for case in work]
        pending = set(futures)
        while pending:
            pending = wait(pending, timeout=_SAMPLING_SECONDS).not_done
            report.memory.append((len(report.latencies), *_megabytes(psutil.Process(pid))))
    report.seconds = time.perf_counter() - started
    for future in futures:
        future.result()
    return report


def _post(url: str, request: dict[str, Any]) -> dict[str, Any]:
    fields = {"language": "python", "compile_timeout": 10, "run_timeout": 10, "memory_limit_MB": 1024}
    body = json.dumps({**fields, "stdin": None, "files": {}, "fetch_files": [], **request})
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=_PATIENCE_SECONDS)
    try:
        connection.request("POST", "/run_code", body.encode(), {"Content-Type": "application/json"})
        response = connection.getresponse()
        if response.status != 200:
            raise http.client.HTTPException(f"HTTP {response.status}")
        return dict(json.load(response))
    finally:
        connection.close()


def _megabytes(service: psutil.Process) -> tuple[float, float]:
    """Proportional set sizes, which count the pages that forks share once."""
    own = total = service.memory_full_info().pss
    for child in service.children(recursive=True):
        with suppress(psutil.Error):  # it has just ended, or is not dumpable
            total += child.memory_full_info().pss
    return own / 1e6, total / 1e6


@contextmanager
def _service(flags: Sequence[str]) -> Iterator[tuple[str, int]]:
    with subprocess.Popen(
        [*CODEEVAL, "serve", "--port", "0", "--json", *flags], stdout=subprocess.PIPE
    ) as process:
        try:
            assert process.stdout is not None
            if not (line := process.stdout.readline()):
                raise SystemExit("the service did not start")
            yield json.loads(line)["url"], process.pid
        finally:
            process.terminate()


def _print(report: Report) -> None:
    count = len(report.latencies)
    print(f"{count} requests in {report.seconds:.1f} s: {count / report.seconds:.1f} a second")
    for name, faults in (("HTTP errors", report.errors), ("wrong answers", report.wrong)):
        print(f"{name}: {len(faults)}", *faults[:5], sep="\n  ")
    cuts = statistics.quantiles(report.latencies, n=100, method="inclusive")
    print(f"latency: median {cuts[49]:.2f} s, 99% {cuts[98]:.2f} s, most {max(report.latencies):.2f} s")
    print("requests   service MB (median, most)   with workers MB (median, most)")
    for period in range(_PERIODS):
        low, high = period * count // _PERIODS, (period + 1) * count // _PERIODS
        if seen := [sizes for done, *sizes in report.memory if low < done <= high]:
            own, tree = (
                f"{statistics.median(sizes):8.0f} {max(sizes):8.0f}" for sizes in zip(*seen, strict=True)
            )
            print(f"{high:8}   {own:25}   {tree}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--timeout", type=float, default=0.5, help="run_timeout of the loops and sleepers")
    parser.add_argument("flags", nargs="*", help="for codeeval serve")
    given = parser.parse_args()
    with _service(given.flags) as (url, pid):
        report = load(url, pid, cases(given.requests, given.timeout), given.clients)
    print(f"{machine()}; {given.clients} clients")
    _print(report)
    raise SystemExit(bool(report.errors or report.wrong))


if __name__ == "__main__":
    main()
