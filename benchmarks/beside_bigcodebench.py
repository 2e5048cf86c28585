"""Times codeeval and the bigcodebench package on the same samples, cores and packages, and names differing verdicts.

Cold, both run the reference solutions as well as the samples. Warm, each may use what it cached of them.
The peer runs in its local mode, in bubblewrap, with no network.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from benchmarks.timing import CODEEVAL, confined, machine, timed
from evalbase.files.jsonl import read_records, to_line
from problems.formats.bigcodebench import ENVIRONMENT

# For each task, whether each of its samples passed.
Verdicts = dict[str, list[bool]]
_WHERE = "import json, sys; print(json.dumps([sys.prefix, sys.base_prefix, *sys.path]))"


def _run_peer(peer: Path, python: Path, folder: Path) -> tuple[float, Verdicts]:
    for stale in folder.glob("samples_*.json"):
        stale.unlink()
    data = python.parent.parent / "nltk_data"
    places = [*json.loads(subprocess.check_output([peer, "-I", "-c", _WHERE])), data]
    command = [
        *confined(folder),
        *(word for place in places if os.path.isdir(place) for word in ("--ro-bind", place, place)),
        *("--setenv", "BIGCODEBENCH_OVERRIDE_PATH", folder / "problems.jsonl", "--setenv", "NLTK_DATA", data),
        *(
            peer,
            "-m",
            "bigcodebench.evaluate",
            "--execution",
            "local",
            "--split",
            "complete",
            "--subset",
            "full",
        ),
        *("--samples", "samples.jsonl", "--parallel", str(len(os.sched_getaffinity(0)))),
    ]
    return timed(command, folder).seconds, _verdicts(folder / "samples_eval_results.json")


def _run_codeeval(python: Path, folder: Path) -> tuple[float, Verdicts]:
    results = folder / "our_eval_results.json"
    command = [
        *CODEEVAL,
        "evaluate",
        str(folder / "samples.jsonl"),
        "--problems",
        str(folder / "problems.jsonl"),
    ]
    command += ["--python", str(python), "--skip-broken", "--output", str(results)]
    return timed(command, folder, {"XDG_CACHE_HOME": str(folder / "cache")}).seconds, _verdicts(results)


def _verdicts(results: Path) -> Verdicts:
    tasks = json.loads(results.read_bytes())["eval"]
    return {task_id: [entry["status"] == "pass" for entry in entries] for task_id, entries in tasks.items()}


def _write_slice(folder: Path, problems: list[dict[str, Any]], samples: Iterable[dict[str, Any]]) -> None:
    chosen = {problem["task_id"] for problem in problems}
    (folder / "problems.jsonl").write_bytes(b"".join(map(to_line, problems)))
    (folder / "samples.jsonl").write_bytes(
        b"".join(to_line(row) for row in samples if row["task_id"] in chosen)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", type=Path, help="a BigCodeBench file")
    parser.add_argument("samples", type=Path, help="with a sample of every task")
    parser.add_argument("--tasks", type=int, default=100, help="how many, spread evenly over the set")
    parser.add_argument(
        "--python", type=Path, default=ENVIRONMENT.built_python(), help="has the set's packages"
    )
    parser.add_argument(
        "--leave-out",
        nargs="+",
        default=[],
        metavar="TASK_ID",
        help="such as one that hangs for 240 s on both sides",
    )
    parser.add_argument("--peer-python", type=Path, required=True, help="has those packages and bigcodebench")
    arguments = parser.parse_args()
    if arguments.python is None:
        parser.error(f"run `{ENVIRONMENT.command}`, or give --python")
    peer, python = arguments.peer_python.absolute(), arguments.python.absolute()
    problems = [record.fields for record in read_records(arguments.problems)]
    samples = [record.fields for record in read_records(arguments.samples)]
    if not 2 <= (count := arguments.tasks) <= len(problems):
        parser.error(f"--tasks must be from 2 to {len(problems)}")
    print(f"{machine()}\n{f'{count} tasks':12}{'bigcodebench':>13}{'codeeval':>9}{'speed':>7}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Untimed, on a task outside the slice: matplotlib lists the fonts once, and the disk is read once.
        _write_slice(folder, problems[-1:], samples)
        _run_peer(peer, python, folder)
        _run_codeeval(python, folder)
        spread = (problems[int((place + 0.5) * len(problems) / count)] for place in range(count))
        _write_slice(folder, [row for row in spread if row["task_id"] not in arguments.leave_out], samples)
        for state in ("cold", "warm"):
            their_seconds, theirs = _run_peer(peer, python, folder)
            our_seconds, ours = _run_codeeval(python, folder)
            print(
                f"{state:12}{their_seconds:13.1f}{our_seconds:9.1f}{their_seconds / our_seconds:6.1f}x",
                flush=True,
            )
            for task_id in (task_id for task_id in ours if ours[task_id] != theirs[task_id]):
                print(f"    {task_id}: passed is {ours[task_id]} here and {theirs[task_id]} there")


if __name__ == "__main__":
    main()
