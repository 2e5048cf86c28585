"""Evaluators and post-processors for OpenCompass configs. They work without OpenCompass installed."""

from codeeval.compat.opencompass._humaneval import HumanEvalEvaluator, HumanEvalPlusEvaluator, HumanEvaluator
from codeeval.compat.opencompass._mbpp import MBPPEvaluator, MBPPPassKEvaluator
from codeeval.compat.opencompass._postprocessors import (
    humaneval_internal_v1_postprocess,
    humaneval_internal_v2_postprocess,
    humaneval_postprocess,
    humaneval_postprocess_v2,
    humaneval_postprocess_v3,
)

__all__ = [
    "HumanEvalEvaluator",
    "HumanEvalPlusEvaluator",
    "HumanEvaluator",
    "MBPPEvaluator",
    "MBPPPassKEvaluator",
    "humaneval_internal_v1_postprocess",
    "humaneval_internal_v2_postprocess",
    "humaneval_postprocess",
    "humaneval_postprocess_v2",
    "humaneval_postprocess_v3",
]
