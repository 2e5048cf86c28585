"""Caches the judges' verdicts, so that none is paid for twice."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from dialeval._scorers.result import Reading, Verdict
from evalbase.files import journal

FORMAT = 1

Cached = TypeVar("Cached", Verdict, Reading)


class VerdictCache:
    """Holds readable verdicts only. Without a path it lasts for one run."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        stored = journal.entries(path) if path else ()
        self._verdicts = {entry.fields.get("key"): entry.fields.get("verdict") for entry in stored}

    @staticmethod
    def key(*all_that_decides: Any) -> str:
        return hashlib.sha256(json.dumps([FORMAT, *all_that_decides], sort_keys=True).encode()).hexdigest()

    def get(self, key: str, kind: type[Cached]) -> Cached | None:
        try:
            return kind.model_validate(self._verdicts[key])
        except (KeyError, ValidationError):
            return None

    def put(self, key: str, verdict: Verdict | Reading) -> None:
        if isinstance(verdict, Verdict) and verdict.score is None:
            return
        self._verdicts[key] = verdict.model_dump(exclude_defaults=True)
        if self._path:
            journal.append(self._path, {"format": FORMAT, "key": key, "verdict": self._verdicts[key]})
