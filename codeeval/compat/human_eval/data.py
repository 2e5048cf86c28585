"""Stands in for `human_eval.data`."""

from __future__ import annotations

from typing import Any

from codeeval.compat._files import FileName, stream_jsonl, write_jsonl
from evalbase.files.jsonl import read_records
from problems.formats.humaneval import bundled_file

__all__ = ["HUMAN_EVAL", "read_problems", "stream_jsonl", "write_jsonl"]

HUMAN_EVAL = str(bundled_file())


def read_problems(evalset_file: FileName = HUMAN_EVAL) -> dict[str, dict[str, Any]]:
    return {record.require("task_id"): record.fields for record in read_records(evalset_file)}
