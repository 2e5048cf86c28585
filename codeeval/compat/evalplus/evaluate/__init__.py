"""Stands in for `evalplus.evaluate`. A package, so that `python -m` can run what its parent has imported."""

from __future__ import annotations

import math
import os
import shutil
import sys
import warnings
from argparse import Namespace
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from codeeval._grading.grader import Grader
from codeeval._grading.suites import SuiteRules
from codeeval.compat._files import FileName
from codeeval.compat._judging import covering, judge_all, pass_rates
from codeeval.compat.evalplus._releases import load_release, release_file, release_hash
from codeeval.compat.evalplus._rows import result_row
from evalbase.errors import InputError
from evalbase.files.atomic import replacing
from evalbase.files.jsonl import read_records, to_line
from evalbase.stats.pass_at_k import DEFAULT_KS
from evalbase.text import listed
from problems.problem import ProblemSet
from problems.sample_layouts import read_folder
from problems.samples import Sample, parse_sample
from sandbox.sandbox import Sandbox

__all__ = ["evaluate"]

_RED, _GREEN = 31, 32
# A cap of -1 means none. This is the most that a limit may be.
_NO_CAP_BYTES = 2**50


def evaluate(
    dataset: str | Namespace,
    samples: FileName | None = None,
    base_only: bool = False,
    parallel: int | None = None,
    i_just_wanna_run: bool = False,
    test_details: bool = False,
    min_time_limit: float | str | None = None,
    gt_time_limit_factor: float = 4.0,
    mini: bool = False,
    noextreme: bool = False,
    version: str = "default",
    output_file: FileName | None = None,
    **model_kwargs: object,
) -> None:
    """Score samples on HumanEval+ or MBPP+, print pass@k and write eval_results.json.

    Args:
        dataset: "humaneval" or "mbpp". Or all arguments as one Namespace, as in EvalPlus 0.2.
        samples: A JSON Lines file, or a folder that holds a folder of programs for each task.
        i_just_wanna_run: Has no effect, since samples are always scored afresh.
        test_details: List every failing input, and not only the first.
        min_time_limit: The least CPU seconds that a call gets. By default CODEEVAL_TIMEOUT, or else 1.
    """
    if isinstance(dataset, Namespace):
        evaluate(**vars(dataset))
        return
    if model_kwargs:
        raise InputError(
            f"there is no flag --{next(iter(model_kwargs))}; to generate samples, use `codeeval generate`"
        )
    source = Path(str(samples)).expanduser()
    if samples is None or not source.exists():
        raise InputError(f"samples must name a file or a folder, not {samples!r}")
    output = _results_path(source) if output_file is None else Path(str(output_file)).expanduser()
    release = release_file(dataset, mini, noextreme, version)
    if output.is_dir() or output.resolve() in (source.resolve(), release.resolve()):
        raise InputError("is a folder or an input; choose another output_file", output)
    problems = load_release(release)
    rules = _rules(gt_time_limit_factor, bool(base_only), bool(test_details))
    grader = Grader(problems, Sandbox.shared(parallel or None), min_time_limit, _memory(), rules)
    print("Reading samples...")
    judged = judge_all(
        grader, covering(problems, _known_samples(source, problems), "Missing problems in samples."), output
    )
    rows: dict[str, list[dict[str, Any]]] = {task_id: [] for task_id in problems.problems}
    for task_id, fields, verdict in judged:
        rows[task_id].append(result_row(problems.problems[task_id], fields["solution"], verdict))
    rates = {"base": pass_rates(judged, DEFAULT_KS, base=True)}
    if not base_only:
        rates["plus"] = pass_rates(judged, DEFAULT_KS)
    date = datetime.now().strftime("%Y-%m-%d %H:%M")
    _save(output, {"date": date, "hash": release_hash(release), "eval": rows, "pass_at_k": rates})
    _print_rates(f"{dataset} (base tests)", rates["base"], _RED)
    if not base_only:
        _print_rates(f"{dataset}+ (base + extra tests)", rates["plus"], _GREEN)


def _results_path(source: Path) -> Path:
    if source.is_dir():
        return source / "eval_results.json"
    return source.with_name(f"{source.name.removesuffix('.jsonl')}_eval_results.json")


def _rules(factor: float, base_only: bool, all_failures: bool) -> SuiteRules:
    rules = SuiteRules(
        _positive("gt_time_limit_factor", factor), base_only=base_only, all_failures=all_failures
    )
    seconds = os.environ.get("EVALPLUS_TIMEOUT_PER_TASK")
    return replace(rules, suite_seconds=_positive("EVALPLUS_TIMEOUT_PER_TASK", seconds)) if seconds else rules


def _positive(name: str, given: float | str) -> float:
    try:
        number = float(given)
    except (TypeError, ValueError):
        number = math.nan
    if not 0 < number < math.inf:
        raise InputError(f"{name} must be a positive number, not {given!r}")
    return number


def _memory() -> int | str | None:
    cap = os.environ.get("EVALPLUS_MAX_MEMORY_BYTES")
    return _NO_CAP_BYTES if cap == "-1" else cap or None


def _known_samples(source: Path, problems: ProblemSet) -> Iterator[Sample]:
    unknown: dict[str, None] = {}
    for record in read_folder(source) if source.is_dir() else read_records(source):
        task_id = record.identifier("task_id")
        if problems.find(task_id) is None:
            unknown[task_id] = None
        else:
            sample = parse_sample(record, problems)
            yield replace(sample, fields={"solution": sample.program})
    if unknown:
        warnings.warn(
            f"Skipped samples whose task is not in the data set: {listed(list(unknown))}", stacklevel=1
        )


def _save(output: Path, results: dict[str, Any]) -> None:
    if output.is_file():
        shutil.copyfile(output, f"{output}.bak")
    with replacing(output) as file:
        file.write(to_line(results))


def _print_rates(title: str, rates: Mapping[str, float], colour: int) -> None:
    is_coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    for line in (title, *(f"{name}:\t{rate:.3f}" for name, rate in rates.items())):
        print(f"\x1b[{colour}m{line}\x1b[0m" if is_coloured else line)
