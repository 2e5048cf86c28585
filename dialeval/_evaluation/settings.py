"""A config, loaded together with the rubrics and the calibration that it names."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dialeval._engine.adapters.base import SystemSettings
from dialeval._engine.secrets import ConfigSecrets
from dialeval._reports.junit import junit_destination
from dialeval._runs.calibration import Binding, CalibrationInUse, read_calibration
from dialeval._runs.config import Config, load_config
from dialeval._runs.lookup import File
from dialeval._scorers.judge.adjustment import Adjustment
from dialeval._scorers.judge.rubric import Rubrics, load_rubrics
from dialeval._stored import digest

_DECIDE_SCORES = ("system", "judge", "reply_format", "timeout", "repeats", "turn_discount")


@dataclass(frozen=True)
class Settings:
    config: Config
    config_path: Path | None
    folder: Path  # Where the modules, commands and files that the config names are found.
    overrides: dict[str, Any]
    rubrics: Rubrics
    output: Path | None
    binding: Binding
    calibration: CalibrationInUse | None
    junit: Path | None = None

    @classmethod
    def load(
        cls,
        config: File | None,
        output: File | None,
        overrides: Mapping[str, Any],
        *,
        with_system: bool = True,
        junit: File | None = None,
    ) -> Settings:
        loaded = load_config(Path(config) if config else None)
        loaded = loaded.overridden({**overrides, **({} if with_system else {"system": None})})
        path, report_path = _absolute(config), _absolute(output)
        folder, calibration = path.parent if path else Path.cwd(), None
        rubrics = load_rubrics(folder / loaded.rubrics if loaded.rubrics else None)
        digests = [judge_digest(judge, folder) for judge in loaded.judge]
        binding = Binding.of([display_name(judge) for judge in loaded.judge], digests, rubrics)
        if loaded.calibration:
            stored = read_calibration(folder / Path(loaded.calibration).expanduser())
            calibration = CalibrationInUse.of(stored, loaded.calibration, binding)
        return cls(
            loaded,
            path,
            folder,
            dict(overrides),
            rubrics,
            report_path,
            binding,
            calibration,
            junit_destination(junit),
        )

    @property
    def adjustments(self) -> dict[str, Adjustment]:
        return self.calibration.adjustments if self.calibration else {}

    def without_secrets(self, settings: dict[str, Any]) -> dict[str, Any]:
        return dict(ConfigSecrets(self.config.model_dump()).hide_settings(settings))

    def deciding_settings(self) -> dict[str, Any]:
        """The settings that decide a score, which a resumed run may not change."""
        settings = self.without_secrets(self.config.model_dump(mode="json", include=set(_DECIDE_SCORES)))
        if self.config.restate:
            settings["restate"] = True  # Only then, since older runs have no such key.
        if self.adjustments:
            settings["calibration"] = digest(
                {name: fit.model_dump() for name, fit in self.adjustments.items()}
            )
        return settings

    def presentation(self) -> dict[str, Any]:
        """The part of a manifest that a resumed run may change."""
        return {
            "weights": self.config.weights,
            "calibration": self.calibration,
            "language": self.config.language,
            "config_path": self.config_path and str(self.config_path),
            "output": self.output and str(self.output),
            "overrides": self.without_secrets(self.overrides),
        }


def display_name(settings: SystemSettings) -> str:
    return settings.name or ConfigSecrets(settings.model_dump()).hide_in_answer(settings.default_name)


def judge_digest(settings: SystemSettings, folder: Path) -> str:
    """A digest of a judge's settings, of the variables they name other than secrets, and of its code."""
    fields = settings.model_dump(mode="json", exclude={"name", "tool_calls_path"})
    resolved = ConfigSecrets(fields).hide(os.path.expandvars(json.dumps(fields, sort_keys=True)))
    hashed = hashlib.sha256(resolved.encode("utf-8", "replace"))
    for path in settings.source_files(folder):
        # A larger file is an interpreter or a model, which its size and date tell apart well enough.
        if os.path.isfile(path):
            status = path.stat()
            hashed.update(
                path.read_bytes() if status.st_size < 2**20 else f"{status.st_size, status.st_mtime}".encode()
            )
    return hashed.hexdigest()


def _absolute(path: File | None) -> Path | None:
    return None if path is None else Path(path).expanduser().absolute()
