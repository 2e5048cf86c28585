"""The packages that a set was published with, and where `codeeval setup` keeps them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from evalbase.files.download import cache_folder


@dataclass(frozen=True, slots=True, kw_only=True)
class Environment:
    name: str
    """As in `codeeval setup NAME`."""
    pins: tuple[str, ...]
    """Requirements as pip takes them, such as "pandas==2.0.3"."""
    python: str | None = None
    """The version that the pins were made for, such as "3.10". None if they suit any."""
    substitutes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For another version of Python: what takes the place of the pins that it cannot install."""
    heavy: tuple[str, ...] = ()
    """Large packages that few tasks need, which `--light` leaves out."""
    nltk_data: tuple[str, ...] = ()
    """What tasks would download, such as "corpora/stopwords"."""
    seaborn_data: tuple[str, ...] = ()
    """The same for seaborn's example sets, such as "tips"."""

    @property
    def packages(self) -> tuple[str, ...]:
        return tuple(map(package_of, self.pins))

    @property
    def command(self) -> str:
        return f"codeeval setup {self.name}"

    @property
    def link(self) -> Path:
        """Points to the folder of the last build that was finished."""
        return cache_folder("codeeval") / "environments" / self.name

    def built_python(self) -> str | None:
        python = self.link.resolve() / "bin" / "python"
        return str(python) if python.is_file() else None


def package_of(requirement: str) -> str:
    """In the one spelling that stands for all of a name's."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()
