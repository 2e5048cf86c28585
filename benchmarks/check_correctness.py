"""Times `check_correctness` in a loop, ours beside human-eval's, and counts the verdicts on which they differ."""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from itertools import islice
from pathlib import Path

from benchmarks.timing import confined, machine, timed
from evalbase.files.jsonl import read_records, to_line

_OURS, _THEIRS = "codeeval.compat.human_eval", "human_eval"
# The time includes our workers' start. human-eval's samples can use numpy only if it is imported beforehand.
_LOOP = """
import json, sys, time
from concurrent.futures import ThreadPoolExecutor
import numpy
from {package}.data import read_problems, stream_jsonl
from {package}.execution import check_correctness

problems, samples = read_problems(), list(stream_jsonl(sys.argv[1]))

def check(sample):
    started = time.perf_counter()
    result = check_correctness(problems[sample["task_id"]], sample["completion"], 3.0)
    return result["passed"], result["result"] == "timed out", time.perf_counter() - started

started = time.perf_counter()
with ThreadPoolExecutor(int(sys.argv[3])) as pool:
    calls = list(pool.map(check, samples))
with open(sys.argv[2], "w") as file:
    json.dump([time.perf_counter() - started, calls], file)
"""

_Call = tuple[bool, bool, float]


def _loop(package: str, samples: Path, threads: int) -> tuple[float, list[_Call]]:
    """The loop's seconds, and for each call whether it passed, whether it timed out, and its seconds."""
    report = samples.with_name("report.json")
    wall = confined(samples.parent) if package == _THEIRS else []
    program = _LOOP.format(package=package)
    timed([*wall, sys.executable, "-c", program, samples, report, str(threads)], samples.parent)
    seconds, calls = json.loads(report.read_text())
    return seconds, calls


def _compare(source: Path, limit: int | None, threads: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        samples = Path(folder, "samples.jsonl")
        samples.write_bytes(b"".join(to_line(row.fields) for row in islice(read_records(source), limit)))
        their_seconds, theirs = _loop(_THEIRS, samples, threads)
        our_seconds, ours = _loop(_OURS, samples, threads)
    pairs = list(zip(theirs, ours, strict=True))
    differing = [line for line, (their, our) in enumerate(pairs, 1) if their[0] != our[0]]
    # An endless loop costs both sides the whole limit.
    ended = [(their[2], our[2]) for their, our in pairs if not their[1] and not our[1]]
    print(f"\n{source.name}: {len(pairs)} calls, {len(differing)} verdicts differ {differing[:20] or ''}")
    print(f"{'':32}{'human-eval':>12}{'codeeval':>12}{'speed':>8}")
    _report("the whole loop", their_seconds, our_seconds)
    if ended:
        _report(f"{len(ended)} calls that end in time", *map(sum, zip(*ended, strict=True)))


def _report(label: str, theirs: float, ours: float) -> None:
    print(f"{label:32}{theirs:11.2f}s{ours:11.2f}s{theirs / ours:7.1f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="+", type=Path, help="HumanEval samples")
    parser.add_argument("--limit", type=int, help="use only the first so many samples of each file")
    parser.add_argument("--threads", type=int, default=1, help="how many threads call at once")
    arguments = parser.parse_args()
    print(machine())
    for source in arguments.samples:
        _compare(source, arguments.limit, arguments.threads)


if __name__ == "__main__":
    main()
