"""Times codeeval and EvalPlus on the same samples, cores and limits, and names the verdicts on which they differ.

The first file is scored cold, with no expected output cached, and then every file is scored warm.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.timing import CODEEVAL, confined, machine, timed
from evalbase.files.jsonl import read_records
from evalbase.files.text import read_text

# For each sample, by its task and its place among that task's: whether it passed base, and plus.
Verdicts = dict[tuple[str, int], tuple[bool, bool]]


def _run_evalplus(python: Path, problems: Path, samples: Path) -> tuple[float, Verdicts]:
    dataset = "mbpp" if next(read_records(problems)).text("task_id").startswith("Mbpp") else "humaneval"
    results = samples.with_name(f"{samples.stem}_eval_results.json")
    results.unlink(missing_ok=True)
    command = [
        *confined(samples.parent),
        *("--setenv", f"{dataset.upper()}_OVERRIDE_PATH", str(problems)),
        *(str(python), "-m", "evalplus.evaluate", "--dataset", dataset, "--samples", str(samples)),
        *("--parallel", str(len(os.sched_getaffinity(0)))),
    ]
    seconds = timed(command, samples.parent).seconds
    return seconds, {
        (task_id, place): (row["base_status"] == "pass", row["plus_status"] == "pass")
        for task_id, rows in json.loads(results.read_text())["eval"].items()
        for place, row in enumerate(rows)
    }


def _run_codeeval(problems: Path, samples: Path) -> tuple[float, Verdicts]:
    folder = samples.parent
    command = [*CODEEVAL, "evaluate", str(samples), "--problems", str(problems)]
    seconds = timed(command, folder, {"XDG_CACHE_HOME": str(folder / "cache")}).seconds
    verdicts: Verdicts = {}
    seen: Counter[str] = Counter()
    for record in read_records(f"{samples}_results.jsonl"):
        task_id = record.text("task_id")
        verdicts[task_id, seen[task_id]] = (
            record.get("base_status") == "passed",
            record.get("plus_status") == "passed",
        )
        seen[task_id] += 1
    return seconds, verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", type=Path, help="a HumanEval+ or MBPP+ file")
    parser.add_argument("samples", nargs="+", type=Path)
    parser.add_argument(
        "--peer-python",
        type=Path,
        default=Path(sys.executable),
        help="by default this one, with the evalplus extra",
    )
    arguments = parser.parse_args()
    print(f"{machine()}\n{'':50}{'EvalPlus':>9}{'codeeval':>9}{'speed':>7}")
    with tempfile.TemporaryDirectory() as name:
        problems, samples = Path(name, "problems.jsonl"), Path(name, "samples.jsonl")
        problems.write_text(read_text(arguments.problems), encoding="utf-8")
        for state, source in [
            ("cold", arguments.samples[0]),
            *(("warm", path) for path in arguments.samples),
        ]:
            shutil.copyfile(source, samples)
            their_seconds, theirs = _run_evalplus(arguments.peer_python.absolute(), problems, samples)
            our_seconds, ours = _run_codeeval(problems, samples)
            print(
                f"{state} {source.name:45}{their_seconds:9.1f}{our_seconds:9.1f}{their_seconds / our_seconds:6.1f}x"
            )
            for key in (key for key in ours if ours[key] != theirs[key]):
                print(f"    {key[0]}: (base, plus) is {ours[key]} here and {theirs[key]} there", flush=True)


if __name__ == "__main__":
    main()
