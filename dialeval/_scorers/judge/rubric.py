"""A judge's prompt and sub-scores for each dimension, from files that a user can override."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, StringConstraints, field_validator

from dialeval._cases.dimensions import DIMENSIONS, GENERAL
from dialeval._stored import Stored
from evalbase.config.validation import UserModel, hint, read_yaml
from evalbase.errors import InputError
from evalbase.files.text import read_text

BUNDLED_RUBRICS = Path(__file__).with_name("rubrics")
_INSTRUCTIONS = "instructions.txt"
_VERDICT_KEYS = ("reason", "same_meaning", "stance")


class SubScore(UserModel):
    question: str
    weight: float = Field(default=1, gt=0)
    failure: dict[Literal["en", "zh"], str] = Field(default_factory=dict)


class Rubric(UserModel):
    prompt: str
    sub_scores: dict[Annotated[str, StringConstraints(pattern=r"^\w+$")], SubScore] = Field(min_length=1)

    @field_validator("sub_scores")
    @classmethod
    def _names_are_free(cls, sub_scores: dict[str, SubScore]) -> dict[str, SubScore]:
        if taken := sub_scores.keys() & _VERDICT_KEYS:
            raise ValueError(f"cannot use the name {min(taken)!r}, which the verdict itself uses")
        return sub_scores

    def score(self, marks: Mapping[str, float]) -> float:
        """The weighted mean of marks from 1 to 5, mapped to 0-1. A lone overall mark stands for itself."""
        weights = {name: self.sub_scores[name].weight if name in self.sub_scores else 1 for name in marks}
        mean = sum(weights[name] * mark for name, mark in marks.items()) / sum(weights.values())
        return round((mean - 1) / 4, 10)


class Rubrics(Stored):
    instructions: str
    dimensions: dict[str, Rubric]
    # For a case without a dimension, and for one with passages. A run of release 0.1.0 stored neither.
    general: Rubric = Field(default_factory=lambda: read_yaml(BUNDLED_RUBRICS / "general.yaml", Rubric))
    faithfulness: Rubric = Field(
        default_factory=lambda: read_yaml(BUNDLED_RUBRICS / "faithfulness.yaml", Rubric)
    )

    @property
    def by_name(self) -> dict[str, Rubric]:
        """Under the names that `Case.rubric` gives."""
        return {**self.dimensions, GENERAL: self.general}


def load_rubrics(folder: Path | None = None) -> Rubrics:
    """The bundled files, each replaced by the one of the same name in `folder`."""
    files = {path.name: path for path in BUNDLED_RUBRICS.iterdir()}
    if folder and not folder.is_dir():
        raise InputError("is not a folder, but the config names it as 'rubrics'", folder)
    for path in sorted(folder.iterdir()) if folder else ():
        name = path.name.casefold().replace(".yml", ".yaml")
        if name in files:
            files[name] = path
        elif name.endswith(".yaml") and not name.startswith("."):
            raise InputError(f"is not the rubric of any dimension{hint(name, files)}", path)
    return Rubrics(
        instructions=read_text(files[_INSTRUCTIONS], 100_000).strip(),
        dimensions={name: read_yaml(files[f"{name}.yaml"], Rubric) for name in DIMENSIONS},
        general=read_yaml(files["general.yaml"], Rubric),
        faithfulness=read_yaml(files["faithfulness.yaml"], Rubric),
    )
