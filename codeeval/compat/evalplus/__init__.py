"""Stands in for `evalplus`, which need not be installed: `evaluate`, and the functions of `data`."""

from codeeval.compat.evalplus.evaluate import evaluate

__all__ = ["evaluate"]
