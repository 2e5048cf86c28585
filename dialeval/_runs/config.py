"""config.yaml."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SerializeAsAny,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from codeeval import SettingError
from dialeval._cases.dimensions import DIMENSIONS, Language, parse_dimension
from dialeval._engine.adapters import SYSTEM_TYPES
from dialeval._engine.adapters.base import SystemSettings
from dialeval._engine.adapters.demo import DemoSettings
from evalbase.config.validation import (
    PathText,
    Seconds,
    UserModel,
    explain,
    fault_at,
    fold,
    hint,
    one_of,
    read_yaml,
    snake_case,
)
from evalbase.errors import InputError
from sandbox.choices import BackendName, Isolation, choose

# A preset multiplies the weight of the dimensions that it names.
WEIGHT_PRESETS: dict[str, dict[str, float]] = {
    "equal": {},
    "customer_service": {"robustness": 2, "context": 2},
    "knowledge_assistant": {"knowledge_density": 3},
    "tool_assistant": {"instruction": 3},
}


def _system(typed: Any, info: ValidationInfo) -> SystemSettings:
    if isinstance(typed, SystemSettings):
        return typed
    return one_of(SYSTEM_TYPES, "type", {"type": typed} if isinstance(typed, str) else typed, info)


def _weights(typed: Any) -> Any:
    if isinstance(typed, str) and "=" in fold(typed):
        typed = {name: weight for name, _, weight in (pair.partition("=") for pair in fold(typed).split(","))}
    if isinstance(typed, str):
        preset = snake_case(typed, WEIGHT_PRESETS)
        if preset not in WEIGHT_PRESETS:
            raise ValueError(f"cannot be {typed!r}{hint(typed, WEIGHT_PRESETS)}")
        return dict.fromkeys(DIMENSIONS, 1) | WEIGHT_PRESETS[preset]
    if not isinstance(typed, dict):
        return typed
    weights: dict[str, Any] = {}
    for name, weight in typed.items():
        try:
            dimension = parse_dimension(name)
        except ValueError:
            raise fault_at(str(name), f"is not a dimension{hint(str(name), DIMENSIONS)}") from None
        if dimension in weights:
            raise fault_at(str(name), f"gives {dimension!r} a second weight")
        weights[dimension] = fold(weight)
    return dict.fromkeys(DIMENSIONS, 0) | weights


def _judges(typed: Any) -> Any:
    if typed is False or fold(typed) in ("none", "no", "off", ""):
        return []
    return typed if isinstance(typed, (list, tuple)) else [typed]


def _language(typed: Any) -> Any:
    """Without a region: `zh-CN` is `zh`."""
    return re.split("[-_]", fold(typed))[0] if isinstance(typed, str) else typed


def _not_all_zero(weights: dict[str, float]) -> dict[str, float]:
    if not any(weights.values()):
        raise ValueError("must give some dimension more than 0")
    return weights


System = Annotated[SerializeAsAny[SystemSettings], BeforeValidator(_system)]
Weights = Annotated[
    dict[str, Annotated[float, Field(ge=0)]], BeforeValidator(_weights), AfterValidator(_not_all_zero)
]


class SandboxSettings(UserModel):
    """Arguments of `Sandbox`, which reads those that are left out from the CODEEVAL_* variables."""

    backend: Annotated[BackendName, BeforeValidator(fold)] | None = None
    image: str | None = None
    runtime: str | None = None
    address: str | None = None
    workers: int | None = Field(default=None, ge=1, le=1024)
    isolation: Annotated[Isolation, BeforeValidator(fold)] | None = None

    @classmethod
    def from_shorthand(cls, typed: Any) -> Any:
        return {"backend": typed} if isinstance(typed, str) else typed

    @model_validator(mode="after")
    def _go_together(self) -> SandboxSettings:
        try:
            choose(**self.arguments)
        except SettingError as error:
            raise ValueError(f"cannot be set up so: {str(error).replace('--', '')}") from None
        return self

    @property
    def arguments(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


class Config(UserModel):
    system: System | None = None
    judge: Annotated[tuple[System, ...], BeforeValidator(_judges)] = ()
    reply_format: Annotated[Literal["plan", "prose", "tools"], BeforeValidator(fold)] = "plan"
    restate: bool = False
    concurrency: int = Field(default=4, ge=1, le=1024)
    timeout: Seconds = Field(default=15, gt=0)
    retries: int = Field(default=2, ge=0, le=20)
    outage_wait: Seconds = Field(default=20, ge=0)
    repeats: int = Field(default=1, ge=1, le=1000)
    leak_probe: bool = True
    judge_concurrency: int = Field(default=4, ge=1, le=1024)
    judge_timeout: Seconds = Field(default=120, gt=0)
    judge_cache: bool = True
    rubrics: PathText | None = None
    calibration: PathText | None = None
    sandbox: SandboxSettings | None = None
    turn_discount: float = Field(default=0.5, ge=0, le=1)
    weights: Weights = Field(default_factory=lambda: dict.fromkeys(DIMENSIONS, 1.0))
    language: Annotated[Language, BeforeValidator(_language)] = "zh"

    def overridden(self, changes: dict[str, Any]) -> Config:
        """With the keys that flags have set."""
        try:
            return Config.model_validate({**dict(self), **changes})
        except ValidationError as error:
            raise InputError(f"the option {explain(error)[1]}") from None


def load_config(path: Path | None) -> Config:
    """Without a file, the demo system and no judge."""
    return read_yaml(path, Config) if path else Config(system=DemoSettings())
