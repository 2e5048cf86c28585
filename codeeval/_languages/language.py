"""What there is to know of a language, in order to build, run and judge its programs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from problems.problem import Harness
from sandbox.commands import Build
from sandbox.toolchain import Toolchain


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    """How one source is built and run. Arguments may name the toolchain's variables."""

    file: str
    other_files: Mapping[str, str] = field(default_factory=dict)
    build: Sequence[Sequence[str]] = ()
    """Steps that run none of the source's code."""
    build_seconds: float = 30.0
    products: Sequence[str] = ()
    """Patterns for the files of the build that the run needs."""
    speed_up: Callable[[Build], Build] | None = None
    """Gives a build that compiles the same sources, but pays once for what they share."""
    run: Sequence[str]
    good: str
    """A program that uses all that the set's programs and tests rely on. As a script, it doubles the number it reads."""
    syntax_error: str = ""
    """A pattern for the output of a run whose source could not be read."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TestRecipe(Recipe):
    """For a program with a set's tests after it."""

    __test__ = False

    good_tests: str
    """In the set's own style. They pass `good` and fail `bad`."""
    bad: str
    proof: tuple[str, str]
    """A pattern in the tests, and a replacement for its last match that prints HEAD and TAIL, joined, once all have run."""
    wrong_answer: str = ""
    """A pattern for the output of a test that failed. It fails a run even if that exits with 0."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Language:
    name: str
    """As results and `--language` have it."""
    title: str
    aliases: Sequence[str] = ()
    """Its other names in data sets and on Markdown fences, in lower case."""
    toolchain: Toolchain
    script: Recipe
    """For a whole program that reads its standard input."""
    tests: Mapping[Harness, TestRecipe] = field(default_factory=dict)
