"""Generates LiveCodeBench problems of a given size, scores a right sample of each, and gives the peak memory.

    python -m benchmarks.large_problem_file --megabytes 4000 [--row-megabytes 8] [--gzip] [--files 6]

It needs about 2.5 times that size in TMPDIR, for the problems and their unpacked tests.
"""

from __future__ import annotations

import argparse
import base64
import gzip
import json
import pickle
import random
import subprocess
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.timing import CODEEVAL, machine

_CASES = 20
# Of one random number below 10^9, once it is packed.
_PACKED_BYTES = 6.3
_SCRIPT = "print(sum(map(int, input().split())))"
_METHOD = "class Solution:\n    def total(self, numbers):\n        return sum(numbers)\n"


def _packed_tests(row_bytes: float, is_call: bool) -> str:
    rng, cases = random.Random(0), []
    for _ in range(_CASES):
        numbers = [rng.randrange(10**9) for _ in range(int(row_bytes / _CASES / _PACKED_BYTES))]
        given = json.dumps(numbers) if is_call else " ".join(map(str, numbers))
        cases.append({"input": given, "output": str(sum(numbers))})
    return base64.b64encode(zlib.compress(pickle.dumps(json.dumps(cases)), 1)).decode()


def _rows(total_bytes: float, row_bytes: float) -> Iterator[tuple[bytes, dict[str, object]]]:
    """Scripts and calls in turn, each with its sample. Only their public tests tell two of a kind apart."""
    private = [_packed_tests(row_bytes, is_call) for is_call in (False, True)]
    number = size = 0
    while size < total_bytes:
        is_call = number % 2
        problem = {
            "question_id": str(number),
            "question_content": "Add the numbers.",
            "public_test_cases": json.dumps(
                [{"input": f"[{number}]" if is_call else str(number), "output": str(number)}]
            ),
            "private_test_cases": private[is_call],
            "metadata": json.dumps({"func_name": "total"} if is_call else {}),
        }
        line = json.dumps(problem).encode() + b"\n"
        yield line, {"question_id": str(number), "code_list": [_METHOD if is_call else _SCRIPT]}
        number, size = number + 1, size + len(line)


def _generate(folder: Path, options: argparse.Namespace) -> Path:
    """Gives the one file, or the folder of several."""
    ending = ".jsonl.gz" if options.gzip else ".jsonl"
    paths = [folder / f"test{place + 1 if place else ''}{ending}" for place in range(options.files)]
    rows = _rows(options.megabytes * 1e6, options.row_megabytes * 1e6)
    with (folder / "samples.jsonl").open("w") as samples:
        for number, (line, sample) in enumerate(rows):
            with paths[number % len(paths)].open("ab") as file:
                file.write(gzip.compress(line, 1) if options.gzip else line)
            print(json.dumps(sample), file=samples)
    return paths[0] if len(paths) == 1 else folder


def _summed_memory(command: psutil.Process) -> tuple[int, int]:
    """Resident, and proportional: there a page that several processes share counts once in all."""
    resident = proportional = 0
    with suppress(psutil.NoSuchProcess):
        for process in (command, *command.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                try:
                    memory = process.memory_full_info()
                    resident, proportional = resident + memory.rss, proportional + memory.pss
                except psutil.AccessDenied:  # a tester is not dumpable
                    whole = process.memory_info().rss
                    resident, proportional = resident + whole, proportional + whole
    return resident, proportional


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--megabytes", type=float, default=4000, help="of all rows, before any gzip")
    parser.add_argument("--row-megabytes", type=float, default=8)
    parser.add_argument("--files", type=int, default=1)
    parser.add_argument("--gzip", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        problems = _generate(folder, options)
        words = [*CODEEVAL, "evaluate", str(folder / "samples.jsonl"), "--problems", str(problems), "--json"]
        started, peaks = time.perf_counter(), (0, 0)
        with subprocess.Popen(words, stdout=subprocess.PIPE) as command:
            watched = psutil.Process(command.pid)
            while command.poll() is None:
                resident, proportional = _summed_memory(watched)
                peaks = max(peaks[0], resident), max(peaks[1], proportional)
                time.sleep(0.02)
            printed = command.communicate()[0]
    if command.returncode or (score := json.loads(printed))["pass@1"] != 1:
        raise SystemExit(f"not every sample passed: {printed.decode()}")
    print(machine())
    print(
        f"{options.megabytes:g} MB, {score['problems_scored']} problems, {time.perf_counter() - started:.0f} s"
    )
    print(
        f"Peak of all processes together: {peaks[0] / 1e6:.0f} MB resident, {peaks[1] / 1e6:.0f} MB proportional"
    )


if __name__ == "__main__":
    main()
