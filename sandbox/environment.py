"""Settings from CODEEVAL_* variables, which is how the user of a drop-in sets them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sandbox.errors import HarnessError, SettingError

_FLAG = re.compile(
    r"--(backend|isolation|packages|python|image|runtime|address|workers|shards)\b"
    r"(?: (docker|process|ray|seccomp|none|landlock|bubblewrap|container)\b)?"
)


def text(setting: str) -> str | None:
    return os.environ.get(f"CODEEVAL_{setting}", "").strip() or None


def whole_number(setting: str) -> int | None:
    value = text(setting)
    try:
        return None if value is None else int(value)
    except ValueError:
        raise SettingError(f"CODEEVAL_{setting} must be a whole number, not {value!r}") from None


@contextmanager
def naming_variables() -> Iterator[None]:
    """Rewords advice for a caller that has no flags: `--backend docker` becomes `CODEEVAL_BACKEND=docker`."""
    try:
        yield
    except (HarnessError, SettingError) as error:
        advice = _FLAG.sub(
            lambda flag: f"CODEEVAL_{flag[1].upper()}" + (f"={flag[2]}" if flag[2] else ""), str(error)
        )
        error.args = (advice.replace("pass CODEEVAL_", "set CODEEVAL_"),)
        raise


def names(listed: Sequence[str]) -> list[str]:
    """Names from a list, or from text that separates them with commas or spaces."""
    return " ".join([listed] if isinstance(listed, str) else listed).replace(",", " ").split()
