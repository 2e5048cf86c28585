"""JSON as models write it, with bare quotes, stray commas or a missing bracket."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any

# The repair takes quadratic time or worse, so only texts of a plausible size get it.
MAX_REPAIRED_CHARS = 4000
MAX_REPAIRED_BRACKETS = 100


def lenient_json(text: str) -> Any:
    """None if it is beyond repair."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    if len(text) > MAX_REPAIRED_CHARS or sum(map(text.count, "[{(")) > MAX_REPAIRED_BRACKETS:
        return None
    import json_repair

    with suppress(Exception):  # Any failure means that the text is beyond repair.
        return json_repair.loads(text)
    return None
