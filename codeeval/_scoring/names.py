"""The names of a model and of a benchmark, by which results find their place in a table."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

_ENDINGS = re.compile(r"(?:\.(?:jsonl?|gz|csv|tsv|xlsx|parquet|arrow|eval)|_results)+$", re.IGNORECASE)
_GENERIC = re.compile(
    r"samples|generations|completions|predictions|outputs?|results|test(-\d+-of-\d+)?", re.IGNORECASE
)


def model_of(samples: str | Path) -> str:
    """As `codeeval generate` recorded it, or else after the file."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return str(
            json.loads(Path(f"{samples}.settings.json").expanduser().read_bytes())["settings"]["model"]
        )
    return _stem(samples)


def benchmark_of(settings: Mapping[str, Any]) -> str:
    name = str(settings.get("problems", "humaneval")).partition(" from ")[0]
    return " ".join(filter(None, [_stem(name), settings.get("variant"), settings.get("language")]))


def _stem(name: str | Path) -> str:
    """A file that is called as every model's is goes by its folder."""
    path = Path(name).expanduser().absolute()
    stem = _ENDINGS.sub("", path.name) or path.name
    return path.parent.name or stem if _GENERIC.fullmatch(stem) else stem
