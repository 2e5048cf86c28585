"""The programs that a worker may run besides Python."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields


@dataclass(frozen=True, slots=True, kw_only=True)
class Toolchain:
    """It is found wherever programs run: on this host, in the image, or on each node.

    Its commands can read the system's programs, headers and libraries, and the installations of `programs`.
    In their arguments and in `variables`, `${NAME}` stands for a variable: one of `files`, HOME (the work
    folder), MEMORY_MB (the limit) or CACHE (a folder that lasts from one build to the next).
    """

    programs: Sequence[str]
    """Names on the PATH, or paths. "lua|lua5.3" is the first that is there, and commands call it `lua`."""
    version: Sequence[str] = ()
    """A command that prints the version."""
    home: Sequence[str] = ()
    """A command that prints the folder of the installation, for programs behind a version manager."""
    files: Mapping[str, Sequence[str]] = field(default_factory=dict, hash=False)
    """Variables that each name the first file or folder that one of their patterns matches, or else are empty."""
    readable: Sequence[str] = ()
    """Patterns for other paths that it needs, such as its settings in /etc."""
    variables: Mapping[str, str] = field(default_factory=dict, hash=False)
    install: str = ""
    """The command that a user is told to run if it is missing."""

    def __post_init__(self) -> None:
        for each in fields(self):
            if each.type == "Sequence[str]":
                object.__setattr__(self, each.name, words(getattr(self, each.name), each.name))
        object.__setattr__(self, "files", {name: words(listed, name) for name, listed in self.files.items()})
        object.__setattr__(self, "variables", dict(self.variables))


def words(listed: Sequence[str], what: str) -> tuple[str, ...]:
    if isinstance(listed, str) or not all(isinstance(word, str) and "\0" not in word for word in listed):
        raise ValueError(f"{what} must be a list of texts, not {listed!r}")
    return tuple(listed)
