"""What there is to know of a language, in order to build, run and judge its programs, and to read its answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from problems.problem import Harness
from sandbox.toolchain import Toolchain


@dataclass(frozen=True, slots=True, kw_only=True)
class Shortcut:
    """A way to the same build that pays once for what many sources share."""

    when: str = ""
    """A pattern for the start of the sources that it is good for."""
    files: Mapping[str, str]
    preparation: Sequence[Sequence[str]]
    """Steps that each builder runs once on `files`, to fill ${CACHE}."""
    build: Sequence[Sequence[str]] = ()
    """In place of the recipe's own."""
    warm: Sequence[str] = ()
    """A compiler that stays, in place of the first step. `sandbox/guest/builds.py` has its protocol."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    """How one source is built and run. Arguments may name the toolchain's variables."""

    file: str
    other_files: Mapping[str, str] = field(default_factory=dict)
    main: str = ""
    """A pattern whose first group in the source is ${MAIN}, here and in the commands. By default that is Main."""
    build: Sequence[Sequence[str]] = ()
    """Steps that run none of the source's code."""
    build_seconds: float = 30.0
    products: Sequence[str] = ("*",)
    """Patterns for the files of the build that the run needs."""
    shortcut: Shortcut | None = None
    run: Sequence[str]
    good: str
    """A program that uses all that the set's programs rely on. As a script, it doubles the number that it reads."""
    install: str = ""
    """The command for the libraries that it needs besides the toolchain."""
    syntax_error: str = ""
    """A pattern for the output of a run whose source could not be read."""
    wrong_answer: str = ""
    """A pattern for the output of an assertion that failed. It fails a run even if that exits with 0.

    Both patterns search megabytes that a sample wrote, in the caller. So `.*` may follow only an anchored start.
    """


@dataclass(frozen=True, slots=True, kw_only=True)
class TestRecipe(Recipe):
    """For a program with a set's tests after it."""

    __test__ = False

    before: str = ""
    """What the set's harness puts in front of every program."""
    good_tests: str
    """In the set's own style. They pass `good` and fail `bad`."""
    bad: str
    proof: tuple[str, str]
    """A pattern in the tests, and a replacement for its last match that prints HEAD and TAIL, joined."""
    libraries: Mapping[str, str] = field(default_factory=dict)
    """Those that only a few references name, each with its install command. Without it such a task cannot judge."""
    wrong_answer_code: int | None = None
    """For tests that fail without a word: their exit code."""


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
    scratch_bytes: int = 0
    """What its runtime itself keeps in temporary files, on top of the limit on a program's."""
    grammar: str = ""
    """Its name among tree-sitter's, if that is not `name`."""
    opener: str = ""
    """Opens a function that does nothing, for tests that begin with a closing brace."""

    def is_called(self, name: str) -> bool:
        return name.strip().lower() in (self.name, *self.aliases)
