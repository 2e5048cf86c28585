"""HumanEval in OpenCompass. Only the import of the evaluator and the post-processor differs from a stock config."""

import os

from mmengine.config import read_base
from opencompass.datasets import HumanevalDataset
from opencompass.openicl import GenInferencer, PromptTemplate, ZeroRetriever

from codeeval.compat.opencompass import HumanEvalEvaluator, humaneval_postprocess_v2

with read_base():
    from .model import models  # noqa: F401

datasets = [
    {
        "abbr": "humaneval",
        "type": HumanevalDataset,
        "path": "opencompass/humaneval",
        "reader_cfg": {
            "input_columns": ["prompt"],
            "output_column": "task_id",
            "test_range": os.environ.get("ROWS"),  # Such as "[:8]". By default, all.
        },
        "infer_cfg": {
            "prompt_template": {"type": PromptTemplate, "template": "Finish this Python function.\n{prompt}"},
            "retriever": {"type": ZeroRetriever},
            "inferencer": {"type": GenInferencer},
        },
        "eval_cfg": {
            "evaluator": {"type": HumanEvalEvaluator, "k": [1]},
            "pred_postprocessor": {"type": humaneval_postprocess_v2},
        },
    }
]

del os  # OpenCompass saves every name in a config, and cannot save a module.
