"""LiveCodeBench and MultiPL-E in OpenCompass. DATA names a folder such as `data`, which has two problems of each."""

import os

from mmengine.config import read_base
from opencompass.datasets import LCBCodeGenerationDataset, MultiplEDataset
from opencompass.openicl import GenInferencer, PromptTemplate, ZeroRetriever

from codeeval.compat.opencompass import LCBCodeGenerationEvaluator, MultiplEEvaluator

with read_base():
    from .model import models  # noqa: F401

datasets = [
    {
        "abbr": "livecodebench",
        "type": LCBCodeGenerationDataset,
        "path": os.environ["DATA"] + "/livecodebench",
        "reader_cfg": {
            "input_columns": ["question_content", "format_prompt"],
            "output_column": "question_id",
        },
        "infer_cfg": {
            "prompt_template": {"type": PromptTemplate, "template": "{question_content}\n\n{format_prompt}"},
            "retriever": {"type": ZeroRetriever},
            "inferencer": {"type": GenInferencer},
        },
        "eval_cfg": {"evaluator": {"type": LCBCodeGenerationEvaluator, "num_process_evaluate": 4}},
    },
    {
        "abbr": "multipl-e-sh",
        "type": MultiplEDataset,
        "path": os.environ["DATA"] + "/multipl_e",
        "language": "sh",
        "reader_cfg": {"input_columns": ["prompt"], "output_column": "tests"},
        "infer_cfg": {
            "prompt_template": {"type": PromptTemplate, "template": "Finish this Bash function.\n{prompt}"},
            "retriever": {"type": ZeroRetriever},
            "inferencer": {"type": GenInferencer},
        },
        "eval_cfg": {"evaluator": {"type": MultiplEEvaluator, "language": "sh"}},
    },
]

del os  # OpenCompass saves every name in a config, and cannot save a module.
