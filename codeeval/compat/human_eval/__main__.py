"""Stands in for the `evaluate_functional_correctness` command."""

from typing import Any

import fire

from codeeval.compat.human_eval import HUMAN_EVAL, evaluate_functional_correctness
from evalbase.cli.exits import reporting_errors
from evalbase.errors import InputError
from evalbase.stats.pass_at_k import Ks


def _command(
    sample_file: str,
    k: Ks = "1,10,100",
    n_workers: int | None = None,
    timeout: float | str | None = None,
    problem_file: str = HUMAN_EVAL,
    **unknown: Any,
) -> None:
    """Score HumanEval samples, and write SAMPLE_FILE_results.jsonl."""
    # Fire's help offers these short forms, and then hands them over as they are.
    n_workers, timeout = unknown.pop("n", n_workers), unknown.pop("t", timeout)
    problem_file = unknown.pop("p", problem_file)
    # Fire would complain of these only after the run.
    if unknown:
        raise InputError(f"there is no flag --{next(iter(unknown))}")
    print(evaluate_functional_correctness(str(sample_file), k, n_workers, timeout, str(problem_file)))


with reporting_errors("The same command goes on from here."):
    fire.Fire(_command, name="codeeval.compat.human_eval")
