"""Times codeeval and LiveCodeBench's grader on the same tests and cores, and names the verdicts that differ.

The grader runs with one process for each core and with its default of 12. Speeds are relative to the faster run.
"""

from __future__ import annotations

import argparse
import base64
import json
import os
import pickle
import random
import sys
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.timing import CODEEVAL, confined, machine, timed
from evalbase.errors import InputError
from evalbase.files.jsonl import read_records, to_line

# Its own command downloads the problems and imports every model client. This is the rest of what that command does.
_PEER = """
import json, sys, types
sys.path.insert(0, sys.argv[1])
sys.modules["datasets"] = types.SimpleNamespace(load_dataset=None)
from lcb_runner.benchmarks import CodeGenerationProblem
from lcb_runner.evaluation import codegen_metrics, extract_instance_results

problems = [CodeGenerationProblem(**json.loads(line)) for line in open("problems.jsonl", "rb")]
programs = {problem.question_id: [] for problem in problems}
for row in map(json.loads, open("samples.jsonl", "rb")):
    programs[row["task_id"]].append(row["solution"])
tests = [problem.get_evaluation_sample() for problem in problems]
_, results, _ = codegen_metrics(tests, list(programs.values()), num_process_evaluate=int(sys.argv[2]))
with open("graded.json", "w") as graded:
    json.dump(dict(zip(programs, extract_instance_results(results))), graded)
"""
_PEER_DEFAULT_WORKERS = 12
_WORKLOADS = ("many", "recorded", "large")

Verdicts = dict[str, list[bool]]


@dataclass(frozen=True, slots=True)
class Task:
    problem: dict[str, Any]
    """In LiveCodeBench's published fields."""
    programs: list[str]


def many_cases() -> Iterator[Task]:
    """Ten problems of 40 small cases, with ten right scripts each."""
    draw = random.Random(0)
    for number in range(10):
        lists = [draw.choices(range(10**6), k=draw.randrange(5, 200)) for _ in range(40)]
        cases = [(_as_input(values), f"{sum(sorted(values)[number:])}\n") for values in lists]
        yield _generated(f"many-{number}", cases, _script(f"print(sum(sorted(values)[{number}:]))"), 10)


def large_cases(megabytes: float) -> Iterator[Task]:
    """Six problems of five large cases, with five right programs each: a short output, a long one, and a call."""
    draw = random.Random(0)
    for number in range(6):
        # Nine digits and a space.
        lists = [draw.choices(range(10**8, 10**9), k=max(1, int(megabytes * 10**5))) for _ in range(5)]
        name = f"large-{number}"
        if number % 3 == 0:
            cases = [(_as_input(values), f"{sum(values)}\n") for values in lists]
            yield _generated(name, cases, _script("print(sum(values))"), 5)
        elif number % 3 == 1:
            cases = [
                (_as_input(values), "".join(f"{value}\n" for value in sorted(values))) for values in lists
            ]
            yield _generated(name, cases, _script("print('\\n'.join(map(str, sorted(values))))"), 5)
        else:
            cases = [(json.dumps(values), str(len(set(values)))) for values in lists]
            method = "class Solution:\n    def distinct(self, values):\n        return len(set(values))\n"
            yield _generated(name, cases, method, 5, "distinct")


def recorded(problems: Path, samples: Path) -> Iterator[Task]:
    """The programs of an `eval_all` file. A problem without tests is left out: it would pass anything."""
    programs = {row.identifier("question_id"): row.require("code_list") for row in read_records(samples)}
    for row in read_records(problems):
        has_tests = any(row.text(f"{kind}_test_cases") != "[]" for kind in ("public", "private"))
        if has_tests and row.identifier("question_id") in programs:
            yield Task(row.fields, programs[row.identifier("question_id")])


def _as_input(values: list[int]) -> str:
    return f"{len(values)}\n{' '.join(map(str, values))}\n"


def _script(last_line: str) -> str:
    return f"input()\nvalues = list(map(int, input().split()))\n{last_line}\n"


def _generated(
    name: str, cases: list[tuple[str, str]], program: str, copies: int, function: str | None = None
) -> Task:
    kind = "functional" if function else "stdin"
    tests = [{"input": given, "output": output, "testtype": kind} for given, output in cases]
    problem = {
        **dict.fromkeys(("question_id", "question_title", "question_content", "contest_id"), name),
        "platform": "leetcode" if function else "atcoder",
        "contest_date": "2025-01-01T00:00:00",
        "difficulty": "easy",
        "starter_code": f"class Solution:\n    def {function}(self, values):\n        " if function else "",
        "public_test_cases": json.dumps(tests[:1]),
        "private_test_cases": base64.b64encode(zlib.compress(pickle.dumps(json.dumps(tests[1:])))).decode(),
        "metadata": json.dumps({"func_name": function} if function else {}),
    }
    # They differ, since codeeval runs equal programs once.
    return Task(problem, [f"variant = {number}\n{program}" for number in range(copies)])


def _run_peer(checkout: Path, folder: Path, workers: int) -> tuple[float, Verdicts]:
    command = [*confined(folder, checkout), sys.executable, "-c", _PEER, str(checkout), str(workers)]
    return timed(command, folder).seconds, json.loads((folder / "graded.json").read_text())


def _run_codeeval(folder: Path) -> tuple[float, Verdicts]:
    samples = folder / "samples.jsonl"
    command = [*CODEEVAL, "evaluate", str(samples), "--problems", str(folder / "problems.jsonl")]
    seconds = timed(command, folder, {"XDG_CACHE_HOME": str(folder / "cache")}).seconds
    verdicts: Verdicts = defaultdict(list)
    for row in read_records(f"{samples}_results.jsonl"):
        verdicts[row.identifier("task_id")].append(row.fields["passed"])
    return seconds, verdicts


def _compare(title: str, tasks: Iterable[Task], checkout: Path, peer_workers: Iterable[int]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        count = distinct = 0
        with (
            (folder / "problems.jsonl").open("wb") as problems,
            (folder / "samples.jsonl").open("wb") as samples,
        ):
            for task in tasks:
                problems.write(to_line(task.problem))
                task_id = task.problem["question_id"]
                samples.writelines(to_line({"task_id": task_id, "solution": code}) for code in task.programs)
                count += len(task.programs)
                distinct += len(set(task.programs))
        if not count:
            raise SystemExit(f"{title}: no sample has a problem with tests")
        print(f"\n{title}, {count} samples, {distinct} of them distinct", flush=True)
        runs = {f"LiveCodeBench, {each} workers": _run_peer(checkout, folder, each) for each in peer_workers}
        baseline, expected = min(runs.values(), key=lambda run: run[0])
        runs["codeeval"] = _run_codeeval(folder)
    print(f"{'':28}{'seconds':>8}{'speed':>8}{'passed':>8}   verdicts that differ")
    for label, (seconds, verdicts) in runs.items():
        differing = [
            f"{task_id}[{place}] {'passes' if passed else 'fails'}"
            for task_id in expected
            for place, (passed, there) in enumerate(zip(verdicts[task_id], expected[task_id], strict=True))
            if passed != there
        ]
        passes = sum(map(bool, (passed for each in verdicts.values() for passed in each)))
        print(
            f"{label:28}{seconds:8.1f}{baseline / seconds:7.2f}x{passes:8}   {len(differing)} {differing[:20] or ''}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a checkout of LiveCodeBench")
    parser.add_argument("--problems", type=Path, help="LiveCodeBench's problems, for the recorded workload")
    parser.add_argument("--samples", type=Path, help="an eval_all file, for the recorded workload")
    parser.add_argument(
        "--only", nargs="+", choices=_WORKLOADS, default=_WORKLOADS, help="the workloads to run"
    )
    parser.add_argument("--limit", type=int, help="take only so many problems of each workload")
    parser.add_argument("--megabytes", type=float, default=2.0, help="of input in each large case")
    parser.add_argument(
        "--peer-workers",
        nargs="+",
        type=int,
        default=sorted({len(os.sched_getaffinity(0)), _PEER_DEFAULT_WORKERS}),
        help="the counts of processes to run the grader with",
    )
    arguments = parser.parse_args()
    if not (arguments.checkout / "lcb_runner").is_dir():
        parser.error(f"{arguments.checkout} has no lcb_runner folder")
    if "recorded" in arguments.only and not (arguments.problems and arguments.samples):
        parser.error(
            "give --problems and --samples, or leave the recorded workload out with --only many large"
        )
    workloads = {
        "many": ("Many small cases", many_cases()),
        "recorded": (f"Recorded in {arguments.samples}", recorded(arguments.problems, arguments.samples)),
        "large": (f"Cases of {arguments.megabytes:g} MB", large_cases(arguments.megabytes)),
    }
    print(machine())
    try:
        for title, tasks in map(workloads.__getitem__, arguments.only):
            _compare(
                title, islice(tasks, arguments.limit), arguments.checkout.resolve(), arguments.peer_workers
            )
    except InputError as error:
        raise SystemExit(f"error: {error}") from None


if __name__ == "__main__":
    main()
