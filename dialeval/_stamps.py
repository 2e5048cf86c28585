"""The digests and times that stored records carry."""

from __future__ import annotations

import hashlib
import json
from datetime import datetime


def digest(value: object, length: int = 16) -> str:
    """Stored files hold these, so the method may never change."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


def now() -> str:
    return datetime.now().astimezone().isoformat(" ", "seconds")
