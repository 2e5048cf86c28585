"""dialeval's single-turn cases in OpenCompass, scored by the rules."""

import os

from mmengine.config import read_base
from opencompass.openicl import GenInferencer, PromptTemplate, ZeroRetriever

from dialeval.compat.opencompass import CaseEvaluator, case_dataset

with read_base():
    from .model import models  # noqa: F401

datasets = [
    {
        "abbr": "dialeval",
        "type": case_dataset,  # Add "path" for a case file of your own.
        "reader_cfg": {
            "input_columns": ["prompt"],
            "output_column": "case",
            "test_range": os.environ.get("ROWS"),  # Such as "[:8]". By default, all.
        },
        "infer_cfg": {
            "prompt_template": {"type": PromptTemplate, "template": "{prompt}"},
            "retriever": {"type": ZeroRetriever},
            "inferencer": {"type": GenInferencer},
        },
        "eval_cfg": {"evaluator": {"type": CaseEvaluator}},
    }
]

del os  # OpenCompass saves every name in a config, and cannot save a module.
