"""Counts the raw chat answers that pass after our extraction, EvalPlus's sanitizer and the authors' own.

Every program is scored by codeeval. A rival's is tried alone and after the prompt, and counts if either passes.
"""

from __future__ import annotations

import argparse
import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from codeeval import Evaluator
from codeeval._extraction.program import extract
from evalbase.cli.terminal import table
from evalbase.files.jsonl import read_records
from problems.catalog import load_problems
from problems.problem import Problem

# The sanitizer only parses, so it needs no sandbox.
_SANITIZE = (
    "import json, sys; from evalplus.sanitize import sanitize;"
    "print(json.dumps([sanitize(*pair) for pair in json.load(sys.stdin)]))"
)

Answer = tuple[Problem, dict[str, Any]]
Programs = list[list[str]]
"""For each answer, the programs of which one has to pass."""


def read_answers(path: Path) -> list[Answer]:
    problems = load_problems("humaneval").problems
    return [(problems[record.text("task_id")], record.fields) for record in read_records(path)]


def ours(answers: Sequence[Answer]) -> Programs:
    return [
        [extract("chat", row["completion"], prefix=problem.prefix, function=problem.function, is_whole=False)]
        for problem, row in answers
    ]


def authors(answers: Sequence[Answer]) -> Programs:
    return [_with_and_without_prompt(problem, row["extracted"]) for problem, row in answers]


def sanitized(answers: Sequence[Answer], python: Path) -> Programs:
    """Its generator gives it the answer alone, and its command the prompt and the answer."""
    pairs = [
        (text, problem.function)
        for problem, row in answers
        for text in _with_and_without_prompt(problem, row["completion"])
    ]
    done = subprocess.run(
        [python, "-c", _SANITIZE], input=json.dumps(pairs), stdout=subprocess.PIPE, text=True, check=True
    )
    codes = json.loads(done.stdout.splitlines()[-1])
    return [
        [*_with_and_without_prompt(problem, alone), joined]
        for (problem, _), alone, joined in zip(answers, codes[::2], codes[1::2], strict=True)
    ]


def passing(evaluator: Evaluator, answers: Sequence[Answer], programs: Programs) -> set[str]:
    """The ids of the problems that are solved."""
    rows = [
        {"task_id": problem.task_id, "solution": program}
        for (problem, _), tries in zip(answers, programs, strict=True)
        for program in tries
    ]
    results: list[dict[str, Any]] = []
    score = evaluator.evaluate(rows, k=1, on_row=results.append)
    if not score.pass_at_k:
        raise RuntimeError(f"the harness failed: {score.statuses}")
    return {row["task_id"] for row in results if row["passed"]}


def _with_and_without_prompt(problem: Problem, code: str) -> list[str]:
    return [code, f"{problem.prefix}\n{code}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="+", type=Path, help="rows with task_id, completion and extracted")
    parser.add_argument(
        "--evalplus-python", type=Path, required=True, help="an interpreter that has EvalPlus"
    )
    arguments = parser.parse_args()
    rows = [["", "answers", "codeeval", "EvalPlus", "authors", "passed only by a rival"]]
    with Evaluator(timeout="auto") as evaluator:
        for path in arguments.samples:
            answers = read_answers(path)
            entrants = (ours(answers), sanitized(answers, arguments.evalplus_python), authors(answers))
            solved = [passing(evaluator, answers, programs) for programs in entrants]
            missed = " ".join(sorted((solved[1] | solved[2]) - solved[0]))
            rows.append([path.name, str(len(answers)), *(str(len(ids)) for ids in solved), missed])
    print("\n".join(table(rows)))


if __name__ == "__main__":
    main()
