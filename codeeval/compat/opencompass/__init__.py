"""Evaluators and post-processors for OpenCompass configs. They work without OpenCompass installed."""

from codeeval.compat.opencompass._contests import (
    APPSEvaluator,
    LCBCodeGenerationEvaluator,
    LCEvaluator,
    LCPassKEvaluator,
    TACOEvaluator,
)
from codeeval.compat.opencompass._ds1000 import DS1000Evaluator, DS1000ServiceEvaluator
from codeeval.compat.opencompass._functions import (
    BigCodeBenchEvaluator,
    HumanevalProEvaluator,
    HumanevalXEvaluator,
    MBPPProEvaluator,
    MultiplEEvaluator,
)
from codeeval.compat.opencompass._humaneval import HumanEvalEvaluator, HumanEvalPlusEvaluator, HumanEvaluator
from codeeval.compat.opencompass._mbpp import MBPPEvaluator, MBPPEvaluator2, MBPPPassKEvaluator
from codeeval.compat.opencompass._postprocessors import (
    humaneval_internal_v1_postprocess,
    humaneval_internal_v2_postprocess,
    humaneval_postprocess,
    humaneval_postprocess_v2,
    humaneval_postprocess_v3,
)
from codeeval.compat.opencompass._predictions import (
    CRUXEvalOEvaluator,
    LCBCodeExecutionEvaluator,
    LCBTestOutputEvaluator,
    cruxeval_o_postprocess,
)

__all__ = [
    "APPSEvaluator",
    "BigCodeBenchEvaluator",
    "CRUXEvalOEvaluator",
    "DS1000Evaluator",
    "DS1000ServiceEvaluator",
    "HumanEvalEvaluator",
    "HumanEvalPlusEvaluator",
    "HumanEvaluator",
    "HumanevalProEvaluator",
    "HumanevalXEvaluator",
    "LCBCodeExecutionEvaluator",
    "LCBCodeGenerationEvaluator",
    "LCBTestOutputEvaluator",
    "LCEvaluator",
    "LCPassKEvaluator",
    "MBPPEvaluator",
    "MBPPEvaluator2",
    "MBPPPassKEvaluator",
    "MBPPProEvaluator",
    "MultiplEEvaluator",
    "TACOEvaluator",
    "cruxeval_o_postprocess",
    "humaneval_internal_v1_postprocess",
    "humaneval_internal_v2_postprocess",
    "humaneval_postprocess",
    "humaneval_postprocess_v2",
    "humaneval_postprocess_v3",
]
