"""A suite's file: its models and its benchmarks."""

from __future__ import annotations

import re
from collections import Counter
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from codeeval._extraction import Mode
from codeeval._scoring.names import benchmark_of
from evalbase.config.validation import Body, Listed, PathText, Seconds, Text, UserModel, fault_at, fold

SUITE_FORMAT = 1


class _Sampled(UserModel):
    """A model's value outranks a benchmark's, and that outranks the set's own."""

    temperature: float | None = Field(None, ge=0)
    top_p: float | None = Field(None, gt=0, le=1)
    max_tokens: int | None = Field(None, ge=1)
    extract: Annotated[Mode | None, BeforeValidator(fold)] = None


class SuiteModel(_Sampled):
    name: Text = Field(min_length=1)
    samples: PathText | dict[Text, PathText] | None = None
    """Files that are already made: a path with {benchmark} in it, or a path for each benchmark."""
    base_url: Text | None = None
    model: Text | None = None
    """Its name at that address, if that is not `name`."""
    api: Annotated[Literal["chat", "completions"] | None, BeforeValidator(fold)] = None
    api_key_env: Text | None = None
    system: Text | None = None
    seed: int | None = None
    extra: Body = Field(default_factory=dict)
    stream: bool = False
    concurrency: int | None = Field(None, ge=1)
    request_timeout: Seconds = Field(600, gt=0)
    retries: int = Field(4, ge=0)

    @model_validator(mode="after")
    def _check(self) -> SuiteModel:
        if (self.samples is None) == (self.base_url is None):
            raise ValueError("needs either 'base_url' or 'samples', and not both")
        return self


class Benchmark(_Sampled):
    problems: PathText
    name: Text | None = None
    variant: Text | None = None
    language: Text | None = None
    where: dict[Text, Annotated[list[Text | bool], Listed]] | None = None
    since: Text | None = None
    until: Text | None = None
    limit: int | None = Field(None, ge=1)
    n: int | None = Field(None, ge=1)
    template: Text | None = None
    timeout: Text | None = None
    memory: Text | None = None
    skip_broken: bool = False

    @classmethod
    def from_shorthand(cls, typed: Any) -> Any:
        return {"problems": typed} if isinstance(typed, str) else typed

    @property
    def title(self) -> str:
        return self.name or benchmark_of(self.model_dump())


class Suite(UserModel):
    suite_format: int = Field(SUITE_FORMAT, ge=1, le=SUITE_FORMAT)
    output: PathText | None = None
    models: list[SuiteModel] = Field(min_length=1)
    benchmarks: list[Benchmark] = Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _check_version(cls, typed: Any) -> Any:
        """Before the other keys, of which a later format may have more."""
        version = typed.get("suite_format") if isinstance(typed, dict) else None
        if isinstance(version, int) and version > SUITE_FORMAT:
            raise fault_at(
                "suite_format", f"is {version}, and this version reads {SUITE_FORMAT}; upgrade codeeval"
            )
        return typed

    @model_validator(mode="after")
    def _check(self) -> Suite:
        titles = [benchmark.title for benchmark in self.benchmarks]
        for key, names in (("models", [model.name for model in self.models]), ("benchmarks", titles)):
            counts = Counter(file_name(name).casefold() for name in names)
            if twice := next((name for name in names if counts[file_name(name).casefold()] > 1), None):
                raise fault_at(
                    key, f"has two that would share the files of {twice!r}; give each its own 'name'"
                )
        for model in self.models:
            if isinstance(model.samples, dict) and (unknown := model.samples.keys() - set(titles)):
                raise fault_at(
                    "models", f"has samples for {min(unknown)!r}; the benchmarks are {', '.join(titles)}"
                )
            if isinstance(model.samples, str) and "{benchmark}" not in model.samples and len(titles) > 1:
                raise fault_at(
                    "models", f"needs {{benchmark}} in the samples of {model.name!r}, or a path for each"
                )
        return self


def file_name(name: str) -> str:
    return re.sub(r"[^\w.+-]+|^\.", "-", name)[:100]
