"""Parse the JSON that a server sends, within limits."""

from __future__ import annotations

import json
from typing import Any

from evalbase.chat.errors import EndpointError, ErrorKind
from evalbase.files.json_values import MAX_NESTING, is_too_deep

# Parsed, two bytes of `[]` take some thirty times as many.
MAX_CONTAINERS = 10**6


def parse_json(text: str) -> Any:
    if text.count("[") + text.count("{") > MAX_CONTAINERS:
        raise EndpointError(
            ErrorKind.MALFORMED, f"the reply has over {MAX_CONTAINERS:,} brackets", retryable=False
        )
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        raise EndpointError(ErrorKind.MALFORMED, f"the reply is not JSON: {text or '(empty)'}") from None
    if type(document) in (dict, list) and is_too_deep(document, text, 0, len(text)):
        raise EndpointError(ErrorKind.MALFORMED, f"the reply is nested more than {MAX_NESTING} levels deep")
    return document


def json_or_text(text: str) -> Any:
    try:
        return parse_json(text)
    except EndpointError:
        return text
