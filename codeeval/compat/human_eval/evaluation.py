"""Stands in for `human_eval.evaluation`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from codeeval._grading.grader import Grader
from codeeval.compat._files import FileName, write_jsonl
from codeeval.compat._judging import covering, judge_all, pass_rates
from codeeval.compat.human_eval.data import HUMAN_EVAL
from codeeval.compat.human_eval.execution import PROBLEM_FIELDS
from evalbase.files.jsonl import read_records
from evalbase.stats.pass_at_k import DEFAULT_KS, Ks, parse_ks, pass_at_k
from problems.catalog import problems_from
from problems.samples import read_samples
from sandbox.sandbox import Sandbox

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

__all__ = ["estimate_pass_at_k", "evaluate_functional_correctness"]


def estimate_pass_at_k(
    num_samples: int | Iterable[int], num_correct: Sequence[int], k: int
) -> NDArray[numpy.float64]:
    """pass@k for each task. As in human-eval, it is 1 for a task with fewer than `k` samples."""
    import numpy

    totals = num_samples if isinstance(num_samples, Iterable) else [num_samples] * len(num_correct)
    pairs = zip(map(int, totals), map(int, num_correct), strict=True)
    return numpy.array([1.0 if total < k else pass_at_k(total, correct, k) for total, correct in pairs])


def evaluate_functional_correctness(
    sample_file: FileName,
    k: Ks = DEFAULT_KS,
    n_workers: int | None = None,
    timeout: float | str | None = None,
    problem_file: FileName = HUMAN_EVAL,
    ignore_incomplete: bool = False,
) -> dict[str, float]:
    """Return pass@k, and write each sample with its `result` and `passed` to `<sample_file>_results.jsonl`."""
    ks = parse_ks(k)
    records = (
        replace(record, fields={name: record.get(name) for name in PROBLEM_FIELDS if record.key(name)})
        for record in read_records(problem_file)
    )
    problems = problems_from(os.fspath(problem_file), records)
    grader = Grader(problems, Sandbox.shared(n_workers), timeout, None)
    output = f"{os.fspath(sample_file)}_results.jsonl"
    print("Reading samples...")
    samples = read_samples(sample_file, problems)
    if not ignore_incomplete:
        samples = covering(problems, samples, "Some problems are not attempted.")
    print("Running test suites...")
    judged = judge_all(grader, samples, Path(output).expanduser())
    print(f"Writing results to {output}...")
    write_jsonl(
        output,
        ({**fields, "result": verdict.result, "passed": verdict.passed} for _, fields, verdict in judged),
    )
    return pass_rates(judged, ks)
