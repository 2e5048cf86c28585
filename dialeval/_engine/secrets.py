"""Finds the secrets that a config holds or names, and keeps them out of everything we write."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any

from evalbase.chat.secrets import HIDDEN, Secrets

VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")

# A shorter value, such as "EMPTY" or "ollama", is a placeholder; hiding it would garble messages.
_SHORTEST = 8
_SECRET_WORD = r"(?:key|token|secret|password|passwd|credentials?|auth|authorization|cookie|signature|sig)"
_SECRET_NAME = re.compile(_SECRET_WORD + "$", re.IGNORECASE)
_INSIDE_TEXT = re.compile(
    rf"(://[^/:@\s]*:(?=[^/\s]*@)|{_SECRET_WORD}=|--[\w-]{{0,60}}{_SECRET_WORD} |bearer )([^\s&@\"']+)", re.I
)


class ConfigSecrets(Secrets):
    """Also those of the environment, which a user's function or command can put into an error message."""

    def __init__(self, settings: Any) -> None:
        found = {value for name, value in os.environ.items() if _SECRET_NAME.search(name)}
        found.update(_secrets_in(settings, ""))
        super().__init__(value.strip() for value in found if len(value) >= _SHORTEST)

    def hide_settings(self, settings: Any, name: str = "") -> Any:
        """A copy that is safe to store. References to variables stay."""
        if isinstance(settings, (dict, list)):
            hidden = [self.hide_settings(value, key) for key, value in _named_items(settings)]
            return dict(zip(settings, hidden, strict=True)) if isinstance(settings, dict) else hidden
        if not isinstance(settings, str):
            return settings
        if _SECRET_NAME.search(name) and not VARIABLE.search(settings):
            return HIDDEN
        return self.hide_in_answer(_INSIDE_TEXT.sub(_mask_literal, settings))


def _mask_literal(found: re.Match[str]) -> str:
    return found[0] if VARIABLE.search(found[2]) else found[1] + HIDDEN


def _named_items(settings: dict[str, Any] | list[Any]) -> list[tuple[str, Any]]:
    """A mapping's values under their keys; a command's arguments under the flag before them."""
    if isinstance(settings, dict):
        return list(settings.items())
    flags = [item if isinstance(item, str) and item.startswith("-") else "" for item in settings]
    return list(zip(["", *flags], settings, strict=False))


def _secrets_in(settings: Any, name: str) -> Iterator[str]:
    if isinstance(settings, (dict, list)):
        for key, value in _named_items(settings):
            yield from _secrets_in(value, key)
    elif isinstance(settings, str):
        if name == "api_key_env":
            yield os.environ.get(settings, "")
        candidates = [found[2] for found in _INSIDE_TEXT.finditer(settings)]
        if _SECRET_NAME.search(name):
            candidates.append(settings)
        for text in candidates:
            yield from [os.environ.get(variable, "") for variable in VARIABLE.findall(text)] or [text]
