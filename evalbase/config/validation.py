"""The base of everything a user types, and the wording of what is wrong with it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    JsonValue,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from evalbase.config import yaml_parser
from evalbase.config.yaml_parser import Location, Unquoted
from evalbase.config.yaml_repair import repaired
from evalbase.errors import InputError, suggestion
from evalbase.files.text import read_text
from evalbase.text import encodable, folded

_SECONDS_IN = {
    **dict.fromkeys(("ms", "毫秒"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds", "秒", "秒钟"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes", "分", "分钟"), 60),
    **dict.fromkeys(("h", "hour", "hours", "小时"), 3600),
}
_NUMBER_TYPES = (int, float, int | None, float | None)
_JSON_FRACTION = re.compile(r"-?(?:(?:0|[1-9][0-9]*)?\.[0-9]+(?:[eE][-+]?[0-9]{1,2})?|[0-9][eE]-[0-9]{1,2})")


class UserModel(BaseModel):
    """Keys may be spelt as `snake_case` allows, null means absent, and a stray key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _read_keys(cls, typed: Any) -> Any:
        typed = cls.from_shorthand(typed)
        if not isinstance(typed, dict):
            return typed
        fields: dict[str, Any] = {}
        for key, value in typed.items():
            name = key if key in cls.model_fields else snake_case(str(key), cls.model_fields)
            if name not in cls.model_fields:
                raise fault_at(str(key), f"is not a known key{hint(name, cls.model_fields)}")
            if name in fields:
                raise fault_at(str(key), "is given twice")
            if isinstance(value, (bool, str)) and cls.model_fields[name].annotation in _NUMBER_TYPES:
                value = fold(str(value))  # Accepts full-width digits, and refuses `true`.
            fields[name] = value
        return {name: value for name, value in fields.items() if value is not None}

    @classmethod
    def from_shorthand(cls, typed: Any) -> Any:
        """The long form of whatever short forms the record allows."""
        return typed


AnyModel = TypeVar("AnyModel", bound=UserModel)


def fault_at(key: str, cause: str) -> PydanticCustomError:
    """An error about one key, for a validator of the whole record to raise."""
    return PydanticCustomError("fault_at", "{cause}", {"key": key, "cause": cause})


def hint(word: str, known: Iterable[str]) -> str:
    names = list(known)
    return suggestion(word, names) or f" (choose from: {', '.join(names)})"


def fold(word: Any) -> Any:
    return folded(word).strip() if isinstance(word, str) else word


def snake_case(word: str, known: Iterable[str]) -> str:
    """The known name that `word` spells, as `Base-URL`, `baseUrl` and `base url` do; else the word, folded."""
    wanted = _letters(word)
    return next((name for name in known if _letters(name) == wanted), fold(word))


def _letters(word: str) -> str:
    return re.sub(r"[-_\s]", "", fold(word))


def _as_seconds(typed: Any) -> Any:
    timed = re.fullmatch(r"([0-9]{1,12}(?:\.[0-9]{1,12})?) ?(\w+)", typed) if isinstance(typed, str) else None
    return float(timed[1]) * _SECONDS_IN[timed[2]] if timed and timed[2] in _SECONDS_IN else typed


def _as_path(typed: str) -> str:
    if re.search(r"[\x00-\x1f\x85\xa0\u2028\u2029]", typed):
        raise ValueError("holds a control character; write / in a path, or use single quotes")
    if os.name != "nt" and re.match(r"[A-Za-z]:[\\/]", typed):
        raise ValueError(
            "is on a Windows drive, which this system lacks; give a path from the config's folder"
        )
    return typed.replace("\\", "/")


def _as_text(value: Any) -> Any:
    if isinstance(value, str):
        # Half of a surrogate pair, as a cut-off emoji leaves, can be neither sent nor stored.
        return encodable(value)
    return str(value) if type(value) in (int, float) else value


def _as_json_value(typed: Any, key: str = "") -> Any:
    """No field here says what type is meant, so unquoted text is read as JSON would read it."""
    if isinstance(typed, dict):
        return {name: _as_json_value(item, f"{key}.{name}".lstrip(".")) for name, item in typed.items()}
    if isinstance(typed, list):
        return [_as_json_value(item, key) for item in typed]
    if not isinstance(typed, Unquoted):
        return typed
    if typed.lower() in ("yes", "no", "on", "off"):
        raise fault_at(key, f'is {typed}, which may be text or not; write true, false or "{typed}"')
    return float(typed) if _JSON_FRACTION.fullmatch(typed) else str(typed)


Body = Annotated[dict[str, JsonValue], BeforeValidator(_as_json_value)]
Listed = BeforeValidator(lambda typed: typed if isinstance(typed, (list, tuple)) else [typed])
Text = Annotated[str, BeforeValidator(_as_text)]
Seconds = Annotated[float, BeforeValidator(_as_seconds)]
PathText = Annotated[Text, AfterValidator(_as_path)]


def one_of(kinds: Mapping[str, type[AnyModel]], tag: str, typed: Any, info: ValidationInfo) -> AnyModel:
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
    if fault["type"] == "bool_parsing":
        return "must be true or false"
    message = re.sub(", unable to parse.*| after validation", "", fault["msg"])
    message = re.sub(r"^\w+ should (?=have)", "must ", message)
    message = message.removeprefix("Value error, ").replace("a valid tuple", "a list")
    return message.replace("Input should", "must").replace("a valid string", "text")


def read_yaml(path: str | os.PathLike[str], model: type[AnyModel]) -> AnyModel:
    """Read a YAML (or JSON) file as `model`. Any fault is an InputError with its line.

    Typing mistakes are repaired only in a file that cannot be read as it stands.
    """
    text = read_text(path, yaml_parser.MAX_CHARS).rstrip("\x1a\n") + "\n"
    try:
        return _validated(yaml_parser.parse(text, path), model, path)
    except InputError as as_typed:
        first_fault = as_typed
    try:
        parsed = yaml_parser.parse(repaired(text), path)
    except InputError as still:
        raise max(first_fault, still, key=lambda fault: fault.line or 0) from None
    return _validated(parsed, model, path)


def _validated(parsed: yaml_parser.Document, model: type[AnyModel], path: str | os.PathLike[str]) -> AnyModel:
    if parsed.value is None:
        raise InputError("is empty", path)
    try:
        return model.model_validate(parsed.value)
    except ValidationError as error:
        location, cause = explain(error)
    lines = {tuple(_letters(str(part)) for part in at): line for at, line in parsed.lines.items()}
    # Take the nearest enclosing line: a missing key has none, nor has a list written as a bare item.
    nearest: tuple[str, ...] = ()
    for part in map(_letters, map(str, location)):
        nearest += (part,) if (*nearest, part) in lines else ()
    raise InputError(cause, path, lines.get(nearest, 1))
