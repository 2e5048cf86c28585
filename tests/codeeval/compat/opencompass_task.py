"""Calls an evaluator the way OpenCompass's evaluation task does."""

import importlib
import inspect
import json


def call_as_task(kind, predictions, references, *, k=1, n=1, **settings):
    """`references` are those of one replica, and `predictions` those of all."""
    evaluator = getattr(importlib.import_module(kind.__module__), kind.__name__)(**settings)
    evaluator._out_dir = "results"
    test_set = [{"subdivision": "set_test", "idx": index} for index in range(len(references))] * n
    offered = {"predictions": predictions, "references": references * n, "test_set": test_set}
    arguments = {name: offered[name] for name in inspect.signature(evaluator.score).parameters}
    return json.loads(json.dumps(evaluator.evaluate(k, n, test_set, **arguments)))
