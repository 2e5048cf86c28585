"""What the operator decides, checked before anything listens."""

from __future__ import annotations

import ipaddress
import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from codeeval._grading.budget import parse_size
from evalbase.errors import InputError
from evalbase.files.text import read_text
from problems.catalog import load_problems
from problems.named_sets import canonical_name
from problems.problem import ProblemSet
from sandbox import environment
from sandbox.limits import Limits

TOKEN_VARIABLE = "CODEEVAL_TOKEN"
MAKE_A_TOKEN = "python -c 'import secrets; print(secrets.token_urlsafe())'"

_TOKEN = re.compile(r"[!-~]{16,1024}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    token: str | None = field(repr=False)
    script_limits: Limits
    """For a script whose request sets none."""
    max_seconds: float
    max_memory_bytes: int
    max_body_bytes: int
    max_requests: int
    skip_broken: bool = False


def make_settings(
    *,
    token_file: Path | None,
    memory: str | None,
    processes: int,
    max_timeout: float,
    max_memory: str,
    max_body: str,
    max_requests: int,
    skip_broken: bool = False,
) -> Settings:
    if not 0 < max_timeout < math.inf:
        raise InputError(f"--max-timeout must be a positive number of seconds, not {max_timeout}")
    limits = Limits(processes=processes)
    if memory := memory or environment.text("MEMORY"):
        limits = replace(limits, memory_bytes=parse_size(memory))
    return Settings(
        token=_take_token(token_file),
        script_limits=limits,
        max_seconds=max_timeout,
        max_memory_bytes=max(parse_size(max_memory, "--max-memory"), limits.memory_bytes),
        max_body_bytes=parse_size(max_body, "--max-body"),
        max_requests=max_requests,
        skip_broken=skip_broken,
    )


def served_sets(names_or_paths: Sequence[str], variant: str | None = None) -> dict[str, ProblemSet]:
    """By the name that requests use. For a file that is its name up to the first dot, so no path gets out."""
    served: dict[str, ProblemSet] = {}
    typed_as: dict[str, str] = {}
    for typed in names_or_paths:
        name = canonical_name(typed) or Path(os.path.abspath(typed)).name.lstrip(".").partition(".")[0]
        if name in served:
            raise InputError(f"--problems: two sets would both be served as {name!r}; rename one file")
        served[name] = replace(load_problems(typed), name=name)
        typed_as[name] = typed
    if variant is not None:
        # It is for the sets that have variants. If none has, the first one says so.
        for name in [name for name, each in served.items() if each.variant] or served:
            served[name] = replace(load_problems(typed_as[name], variant), name=name)
    return served


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower().removesuffix(".") == "localhost"


def _take_token(path: Path | None) -> str | None:
    # Taken out, so that no process that a backend starts inherits it.
    token = os.environ.pop(TOKEN_VARIABLE, "").strip() or None
    if path is not None:
        token = read_text(path).strip()
    if token is not None and not _TOKEN.fullmatch(token):
        raise InputError(
            f"a token must be 16 to 1024 ASCII characters without spaces; make one with: {MAKE_A_TOKEN}",
            path or TOKEN_VARIABLE,
        )
    return token
