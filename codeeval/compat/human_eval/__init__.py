"""Stands in for `human_eval`: import from `data`, `execution` and `evaluation`, or straight from here."""

from codeeval.compat.human_eval.data import HUMAN_EVAL, read_problems, stream_jsonl, write_jsonl
from codeeval.compat.human_eval.evaluation import estimate_pass_at_k, evaluate_functional_correctness
from codeeval.compat.human_eval.execution import check_correctness

__all__ = [
    "HUMAN_EVAL",
    "check_correctness",
    "estimate_pass_at_k",
    "evaluate_functional_correctness",
    "read_problems",
    "stream_jsonl",
    "write_jsonl",
]
