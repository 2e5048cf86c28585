"""The text of a prompt or an answer, which may be a list of chat messages."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from evalbase.errors import InputError


def text_of(given: Any, role: str) -> str:
    """Of messages, the last words of that role. A tool's output is never taken for an answer."""
    if isinstance(given, str):
        return given
    messages = (
        [given] if isinstance(given, Mapping) else given.tolist() if hasattr(given, "tolist") else given
    )
    if not isinstance(messages, (list, tuple)) or not all(isinstance(item, Mapping) for item in messages):
        raise InputError(f"a prompt or a completion must be text or a list of messages, not {given!r:.100}")
    said = (_content(item.get("content")) for item in reversed(messages) if item.get("role", role) == role)
    return next(filter(None, said), "")


def _content(content: Any) -> str:
    if isinstance(content, (list, tuple)):
        return "".join(part.get("text") or "" for part in content if isinstance(part, Mapping))
    return content or ""
