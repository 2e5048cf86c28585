"""The samples file, which only ever grows, and the record of its settings beside it."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from codeeval._generation.model import Completion, Request
from codeeval._generation.prompts import Prompts
from codeeval._generation.recipe import Recipe
from evalbase.errors import InputError
from evalbase.files.atomic import replacing
from evalbase.files.journal import Journal
from evalbase.files.jsonl import from_line, read_records, to_line
from evalbase.version import __version__

GENERATION_FORMAT = 1
_PROMPTS = "prompts_sha256"
_ROW_START = b'{"task_id": '


class SampleStore:
    """Holds the file against other runs until it is closed."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() == ".gz" or (path.exists() and not path.is_file()):
            raise InputError("must be a plain file, so that samples can be added as they arrive", path)
        self.path = path
        self.settings_path = path.with_name(f"{path.name}.settings.json")
        self.present: set[tuple[str, int]] = set()
        self.cut_off = self.empty = 0
        self.adjustments: Counter[str] = Counter()
        self.addresses: list[str] = []
        try:
            self._journal = Journal(path)
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", path) from None

    def begin(
        self, recipe: Recipe, prompts: Prompts, problems: str, address: str | None, *, resume: bool
    ) -> None:
        """Take over the samples so far, if there are any and they were asked for in this way."""
        settings = {**asdict(recipe), "templates": prompts.templates, _PROMPTS: prompts.sha256()}
        if not self._journal.claim():
            raise InputError("another run is writing to it", self.path)
        if self._journal.size:
            if not resume:
                raise InputError("exists already; add to it with --resume, or name another file", self.path)
            self._check_settings(settings, prompts)
            self._recover()
        if address is not None and address not in self.addresses:
            self.addresses.append(address)
        record = {
            "generation_format": GENERATION_FORMAT,
            "codeeval": __version__,
            "problems": problems,
            "addresses": self.addresses,
            "settings": settings,
        }
        with replacing(self.settings_path) as file:
            file.write(
                json.dumps(record, indent=2, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
            )

    def add(self, request: Request, completion: Completion) -> dict[str, Any]:
        choice = completion.choice
        row = {
            "task_id": request.task_id,
            "sample_index": request.index,
            "completion": choice.text or choice.refusal or "",
            "finish_reason": choice.finish_reason,
            "cut_off": choice.cut_off,
            "completion_tokens": completion.tokens,
            **({"reasoning": choice.reasoning} if choice.reasoning else {}),
            **({"adjustments": list(completion.adjustments)} if completion.adjustments else {}),
        }
        self._journal.append(row)
        self._count(row)
        return row

    def close(self) -> None:
        self._journal.close()

    def _count(self, row: Mapping[str, Any]) -> None:
        self.present.add((row["task_id"], row["sample_index"]))
        self.cut_off += bool(row["cut_off"])
        self.empty += not row["completion"].strip()
        self.adjustments.update(row.get("adjustments", ()))

    def _check_settings(self, settings: Mapping[str, Any], prompts: Prompts) -> None:
        if not self.settings_path.exists():
            cause = f"cannot be resumed without {self.settings_path.name}, which says how it was made"
            raise InputError(cause, self.path)
        record = next((item.fields for item in read_records(self.settings_path)), {})
        recorded, addresses = record.get("settings"), record.get("addresses")
        version = record.get("generation_format")
        if isinstance(version, int) and version > GENERATION_FORMAT:
            cause = f"has generation format {version}, and this version reads format {GENERATION_FORMAT}"
            raise InputError(f"{cause}; upgrade codeeval", self.settings_path)
        if not (version == GENERATION_FORMAT and isinstance(recorded, dict) and isinstance(addresses, list)):
            raise InputError(f"is not in generation format {GENERATION_FORMAT}", self.settings_path)
        if recorded.get(_PROMPTS) != settings[_PROMPTS]:
            # A set may have gained problems since all of its earlier ones were asked.
            asked = {str(line.fields.get("task_id")) for line in self._journal.lines() if line.fields}
            if recorded.get(_PROMPTS) == prompts.sha256(asked):
                recorded[_PROMPTS] = settings[_PROMPTS]
        changes = [
            f"{name} was {_shown(recorded.get(name))} and is now {_shown(value)}"
            + (", so the problems or their wording changed" if name == _PROMPTS else "")
            for name, value in from_line(to_line(dict(settings))).items()
            if recorded.get(name) != value
        ]
        if changes:
            remedy = "Restore them, or move this file away to start anew"
            raise InputError(f"was made with other settings: {'; '.join(changes)}. {remedy}", self.path)
        self.addresses = list(map(str, addresses))

    def _recover(self) -> None:
        """Count the rows, and drop a last one that a kill has torn."""
        torn_at = None
        for line in self._journal.lines():
            try:
                self._count(line.fields or {})
            except (KeyError, TypeError, AttributeError):
                if line.data.endswith(b"\n") or not _ROW_START.startswith(line.data[: len(_ROW_START)]):
                    raise InputError(
                        "is not a row that `codeeval generate` wrote", self.path, line.number
                    ) from None
                torn_at = line.offset
        if torn_at is not None:
            self._journal.truncate(torn_at)


def _shown(value: object) -> str:
    text = "not set" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 80 else f"{text[:77]}..."
