"""Request templates, with `{{placeholders}}` and `${VARIABLES}`, and paths into a JSON reply."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pydantic import AfterValidator

from dialeval._engine.secrets import VARIABLE
from evalbase.config.validation import hint
from evalbase.errors import InputError

PLACEHOLDERS = ("message", "messages", "history", "session_id", "metadata")

_PLACEHOLDER = re.compile(r"\{\{\s*(metadata\.[^{}]*[^{}\s]|\w+)\s*\}\}")
_EITHER = re.compile(f"{_PLACEHOLDER.pattern}|{VARIABLE.pattern}")


def placeholders(template: Any) -> set[str]:
    """`{{metadata.vip}}` counts as `metadata`."""
    return {name.partition(".")[0] for name in _written(template)}


def metadata_keys(template: Any) -> set[str]:
    return {name.partition(".")[2] for name in _written(template) if "." in name}


def _written(template: Any) -> set[str]:
    return {name for _, text in texts_in(template) for name in _PLACEHOLDER.findall(text)}


def _value_of(placeholder: str, values: Mapping[str, Any]) -> Any:
    name, _, key = placeholder.partition(".")
    return values.get(name, {}).get(key) if key else values.get(name)


def only_placeholders(*allowed: str) -> AfterValidator:
    def validate(template: Any) -> Any:
        if "metadata" in _written(template):
            # All of it could give the answer away.
            raise ValueError("must name one key of the metadata, as in {{metadata.vip}}")
        for name in sorted(placeholders(template) - set(allowed)):
            raise ValueError(f"cannot hold the placeholder {name!r}{hint(name, allowed)}")
        return template

    return AfterValidator(validate)


def require_variables(**templates: Any) -> None:
    """The keyword of each template is its key in the config."""
    for path, text in texts_in(templates):
        for name in VARIABLE.findall(text):
            if not os.environ.get(name):
                raise InputError(
                    f"the config's {path!r} uses ${{{name}}}, which is not set; export it or remove it"
                )


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """A placeholder that is a whole value keeps its type, and its key is left out while it has no value."""
    if isinstance(template, dict):
        filled = {key: fill(item, values) for key, item in template.items()}
        return {key: item for key, item in filled.items() if item is not None or template[key] is None}
    if isinstance(template, list):
        return [fill(item, values) for item in template]
    if not isinstance(template, str):
        return template
    whole = _PLACEHOLDER.fullmatch(template)
    return _value_of(whole[1], values) if whole else fill_text(template, values)


def fill_text(template: str, values: Mapping[str, Any], escape: Callable[[str], str] = str) -> str:
    """In one pass, so that a `${SECRET}` in a case's text stays text."""

    def replace(found: re.Match[str]) -> str:
        if found[2]:
            return os.environ[found[2]]
        value = _value_of(found[1], values)
        return "" if value is None else escape(as_text(value))

    return _EITHER.sub(replace, template)


def value_at(document: Any, path: str) -> Any:
    """Follow a path such as `choices[0].text` or `data.-1.answer`. None if it leads nowhere.

    `*` takes every item of a list, and gives what is found in them as lines of one text.
    """
    steps = re.findall(r"[^.\[\]]+", path.removeprefix("$"))
    for index, step in enumerate(steps):
        if step == "*" and isinstance(document, list):
            found = [value_at(item, ".".join(steps[index + 1 :])) for item in document]
            texts = [as_text(value) for value in found if value is not None]
            return "\n".join(texts) if texts else None
        if isinstance(document, dict):
            document = document.get(step)
        elif isinstance(document, list) and re.fullmatch(r"-?\d{1,9}", step):
            document = document[int(step)] if -len(document) <= int(step) < len(document) else None
        else:
            return None
    return document


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def texts_in(document: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Each string, after the path that `value_at` follows to it."""
    if isinstance(document, str):
        yield path, document
    elif isinstance(document, (dict, list)):
        for step, item in document.items() if isinstance(document, dict) else enumerate(document):
            yield from texts_in(item, f"{path}.{step}" if path else str(step))
