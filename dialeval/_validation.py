"""The base of everything a user types, and the wording of what is wrong with it."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, ValidationInfo, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from problems.errors import InputError, suggestion
from problems.text import read_text

MAX_YAML_CHARS = 2**20
MAX_YAML_VALUES = 20_000

Location = tuple[int | str, ...]


class Form(BaseModel):
    """Keys may come in any letter case, null means absent, and a stray key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _read_keys(cls, typed: Any) -> Any:
        typed = cls.from_shorthand(typed)
        if not isinstance(typed, dict):
            return typed
        fields: dict[str, Any] = {}
        for key, value in typed.items():
            name = fold(str(key))
            if name not in cls.model_fields:
                raise fault_at(str(key), f"is not a known key{hint(name, cls.model_fields)}")
            if name in fields:
                raise fault_at(str(key), "is given twice")
            if value is not None:
                fields[name] = value
        return fields

    @classmethod
    def from_shorthand(cls, typed: Any) -> Any:
        """The long form of whatever short forms the record allows."""
        return typed


AnyForm = TypeVar("AnyForm", bound=Form)


def fault_at(key: str, cause: str) -> PydanticCustomError:
    """An error about one key, for a validator of the whole record to raise."""
    return PydanticCustomError("fault_at", "{cause}", {"key": key, "cause": cause})


def hint(word: str, known: Iterable[str]) -> str:
    names = list(known)
    return suggestion(word, names) or f" (choose from: {', '.join(names)})"


def fold(word: Any) -> Any:
    return unicodedata.normalize("NFKC", word).strip().casefold() if isinstance(word, str) else word


def _as_text(value: Any) -> Any:
    if isinstance(value, str):
        # Half of a surrogate pair, as a cut-off emoji leaves, can be neither sent nor stored.
        return encodable(value)
    return str(value) if type(value) in (int, float) else value


def encodable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()


Text = Annotated[str, BeforeValidator(_as_text)]


def one_of(kinds: Mapping[str, type[AnyForm]], tag: str, typed: Any, info: ValidationInfo) -> AnyForm:
    """Validate `typed` as the kind of record that its `tag` key names."""
    if not isinstance(typed, dict):
        raise ValueError(f"must be a mapping with a {tag!r} key")
    key = next((key for key in typed if fold(key) == tag), None)
    if key is None:
        raise fault_at(tag, f"is missing (choose from: {', '.join(kinds)})")
    name = str(fold(typed[key]))
    if name not in kinds:
        raise fault_at(tag, f"cannot be {typed[key]!r}{hint(name, kinds)}")
    return kinds[name].model_validate({**typed, key: name}, context=info.context)


def explain(error: ValidationError) -> tuple[Location, str]:
    """Where the first fault is, and a sentence about it. The value is left out, as it may be a secret."""
    fault = error.errors()[0]
    location = tuple(part for part in fault["loc"] if part != "[key]")
    if fault["type"] == "fault_at":
        location += (fault["ctx"]["key"],)
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")
    return location, f"{field!r} {_cause(fault)}" if field else _cause(fault)


def _cause(fault: ErrorDetails) -> str:
    if fault["type"] == "missing":
        return "is missing"
    if fault["type"] in ("model_type", "dict_type"):
        return "must be a mapping of keys to values"
    message = fault["msg"].removeprefix("Value error, ").replace("a valid tuple", "a list")
    return message.replace("Input should", "must").replace("a valid string", "text")


def read_yaml(path: str | os.PathLike[str], form: type[AnyForm]) -> AnyForm:
    """Read a YAML (or JSON) file as `form`. Any fault is an InputError with its line."""
    text = read_text(path, MAX_YAML_CHARS).rstrip("\x1a\n")
    lines: dict[Location, int] = {}
    try:
        if root := yaml.compose(text, yaml.SafeLoader):
            _note_lines(root, (), lines, path)
        typed = yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        advice = '; put quotes around a "{{placeholder}}"' * ("unhashable" in str(error.problem))
        raise InputError(f"is not valid YAML: {error.problem}{advice}", path, line) from None
    except RecursionError:
        raise InputError("is nested too deeply", path) from None
    except InputError:
        raise
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"is not valid YAML: {str(error).splitlines()[0]}", path) from None
    if typed is None:
        raise InputError("is empty", path)
    try:
        return form.model_validate(typed)
    except ValidationError as error:
        location, cause = explain(error)
        # A missing key has no line, and neither has the index of a list that was written as one item.
        nearest: Location = ()
        for part in map(fold, location):
            nearest += (part,) if (*nearest, part) in lines else ()
        raise InputError(cause, path, lines.get(nearest, 1)) from None


def _note_lines(
    node: yaml.Node, at: Location, lines: dict[Location, int], path: str | os.PathLike[str]
) -> None:
    if len(lines) > MAX_YAML_VALUES:
        raise InputError(f"holds more than the limit of {MAX_YAML_VALUES:,} values", path)
    if isinstance(node, yaml.SequenceNode):
        children = [(index, item, item) for index, item in enumerate(node.value)]
    elif isinstance(node, yaml.MappingNode):
        children = [(fold(str(key.value)), key, value) for key, value in node.value]
    else:
        return
    for name, start, value in children:
        line = start.start_mark.line + 1
        # YAML parsers keep the last of two equal keys without a word.
        if (*at, name) in lines:
            raise InputError(
                f"{name!r} is given twice; the first is on line {lines[(*at, name)]}", path, line
            )
        lines[(*at, name)] = line
        _note_lines(value, (*at, name), lines, path)
