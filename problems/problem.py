"""What a problem is, whichever format it came in."""

from __future__ import annotations

import hashlib
import marshal
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from evalbase.files.spool import CANONICAL_MARSHAL, SpooledList
from problems.answers import OwnAnswers
from problems.environment import Environment
from sandbox.needs import NO_NEEDS, Needs

_CONTAINERS = frozenset({list, tuple, dict, set})

Shape = Literal["script", "module", "snippet"]
Harness = Literal["multipl-e", "humaneval-x", "humanevalpack"]

PYTHON = "python"


def is_python(language: str) -> bool:
    return language.strip().lower() in (PYTHON, "py", "python3")


@dataclass(frozen=True, slots=True, kw_only=True)
class CodeTests:
    """Code that calls the sample's functions and asserts."""

    source: str
    needs_check_call: bool = False
    """Whether `source` only defines `check`, which is then called with the entry point."""


@dataclass(frozen=True, slots=True, kw_only=True)
class UnitTests:
    """Test files for pytest or unittest. The sample is the module `solution`."""

    files: dict[str, str]
    """Python source by relative path: `test_*.py` and `*_test.py`, and any `conftest.py` or helper modules."""
    data: dict[str, bytes] = field(default_factory=dict)
    """Other files, which lie in the working folder."""
    classes: tuple[str, ...] = ()
    """The unittest classes to run. By default the runner finds the tests itself."""
    joined_as: str | None = None
    """If the set's own harness runs the sample and the one test file as one module: that module's name."""
    sealable: bool = True
    """False if the set's tests are known to need the sample's own process."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SnippetTests:
    """Code that is handed the answer as text, pastes it into a program and runs that itself."""

    source: str
    checks: tuple[str, ...]
    """The functions of `source` that are each called with the answer."""


@dataclass(frozen=True, slots=True, kw_only=True)
class JoinedTests:
    """Code in another language than Python, which follows the sample in one file."""

    source: str
    harness: Harness
    """Whose commands build and run it."""
    setup: str = ""
    """For Go: the package clause and the imports that the tests need."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Prediction:
    """The answer is a literal that equals `output`, or a call of `f` that returns it."""

    asked: Literal["input", "output"]
    code: str
    """Defines `f`."""
    output: str


@dataclass(frozen=True, slots=True, kw_only=True)
class InputSuites:
    """EvalPlus's two lists of arguments. What they should give is whatever the reference gives."""

    base: list[Any]
    plus: list[Any]
    tolerance: float
    oracle: str | None = None
    """The name of a special rule that takes the place of comparing."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CallExamples:
    """Arguments for the entry point, with what each should return."""

    arguments: Sequence[list[Any]]
    results: Sequence[Any]
    may_be_wrapped: bool = False
    """APPS holds some results inside a list of one."""
    tolerance: float = 0.0


@dataclass(frozen=True, slots=True, kw_only=True)
class StdioExamples:
    """Inputs for a script, each with the outputs that count as right."""

    inputs: Sequence[str]
    outputs: Sequence[list[str]]
    layout: Literal["words", "lines"] = "words"
    """Whether line breaks matter."""
    tolerance: float = 0.0
    """Absolute or relative. Two whole numbers must be equal, whatever this and `margin` allow."""
    margin: float = 0.0
    """Numbers may also differ by less than this."""
    spelling_counts: bool = True
    """Whether letter case and leading zeros tell words apart."""
    folds_yes_and_no: bool = False
    """Whether those two words may be in any letter case, as on Codeforces."""
    checker: str | None = None
    """Defines `check(input, expected, actual)`, which takes the place of comparing."""
    any_exit_code: bool = False


# Results files hold fingerprints, so a released line may never change, even if a class or a field is renamed.
# A field that is not listed follows from the format, and a correction of it goes with a new version.
_HASHED_FIELDS: dict[type, tuple[str, tuple[str, ...]]] = {
    CodeTests: ("CodeTests", ("source", "needs_check_call")),
    UnitTests: ("UnitTests", ("files", "data", "classes", "joined_as", "sealable")),
    SnippetTests: ("SnippetTests", ("source", "checks")),
    JoinedTests: ("JoinedTests", ("source", "harness", "setup")),
    Prediction: ("Prediction", ("asked", "code", "output")),
    InputSuites: ("InputSuites", ("base", "plus", "tolerance", "oracle")),
    CallExamples: ("CallExamples", ("arguments", "results", "may_be_wrapped", "tolerance")),
    StdioExamples: (
        "StdioExamples",
        ("inputs", "outputs", "layout", "tolerance", "checker", "any_exit_code"),
    ),
}


@dataclass(frozen=True, kw_only=True)
class Problem:
    task_id: str
    prompt: str
    """What a model is shown."""
    language: str = PYTHON
    """Of its answers, by any name that the language has."""
    is_request: bool = False
    """Whether that already tells a chat model how to answer."""
    prefix: str = ""
    """What a completion is appended to: the prompt, where that is the start of the program."""
    suffix: str | None = None
    """What follows a completion that fills a gap."""
    is_module: bool = False
    """Whether its asserts may use any of an answer's definitions, and not one function."""
    stop: tuple[str, ...] = ()
    """Where the set's own harness cuts a continuation in another language than Python."""
    calibration: str = ""
    """Stands before every sample, whole or not, to supply the imports and constants that it leaves out."""
    entry_point: str | None = None
    """The name of the function under test, or an expression for it."""
    function: str | None = None
    """Its bare name, where `entry_point` is an expression."""
    preamble: tuple[str, ...] = ()
    """Imports that the set's own evaluator puts before every program."""
    tests: (
        CodeTests
        | UnitTests
        | SnippetTests
        | JoinedTests
        | Prediction
        | InputSuites
        | CallExamples
        | StdioExamples
    )
    reference: str | None = None
    """A whole program that is meant to pass."""
    groups: tuple[tuple[str, str], ...] = ()
    """Fields by which the set's scores are broken down, with this problem's value of each."""
    labels: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The short fields of its row, and any that its format keeps for writing results."""
    why_untested: str | None = None
    """If its row has no tests to judge by. It is then set aside."""

    @property
    def shape(self) -> Shape:
        """What an answer is, where it is not one function."""
        if isinstance(self.tests, SnippetTests):
            return "snippet"
        return "module" if self.is_module or isinstance(self.tests, UnitTests) else "script"

    @cached_property
    def fingerprint(self) -> bytes:
        """Of all that decides a verdict. Results files keep it, so a later release must compute the same."""
        kind, hashed = _HASHED_FIELDS[type(self.tests)]
        tests = [kind, *(getattr(self.tests, name) for name in hashed)]
        parts = (self.task_id, self.prefix, self.entry_point, self.preamble, self.reference, tests)
        hashed_parts: tuple[Any, ...] = (*parts, self.calibration) if self.calibration else parts
        if self.language != PYTHON:
            hashed_parts = (*hashed_parts, [self.language])
        if self.suffix is not None:
            hashed_parts = (*hashed_parts, [None, self.suffix])
        digest = hashlib.sha256()
        for piece in _marshalled(hashed_parts, levels=2):
            digest.update(piece)
        return digest.digest()


def _marshalled(value: Any, levels: int) -> Iterator[bytes]:
    """What `marshal.dumps` gives, in pieces. Lists that lie on disk may stand that many levels down."""
    is_spooled = isinstance(value, SpooledList)
    if not (is_spooled or (levels and type(value) in (list, tuple))):
        yield marshal.dumps(_with_sorted_sets(value), CANONICAL_MARSHAL)
        return
    yield (b"(" if type(value) is tuple else b"[") + len(value).to_bytes(4, "little")
    if is_spooled:
        yield from value.marshalled()
    else:
        yield from (piece for item in value for piece in _marshalled(item, levels - 1))


def _with_sorted_sets(value: Any) -> Any:
    """Python 3.10 marshals a set in hash order, which differs from one process to the next."""
    kind = type(value)
    if kind is set:
        return (..., sorted(marshal.dumps(item, CANONICAL_MARSHAL) for item in value))
    if kind is dict:
        return {key: _with_sorted_sets(item) for key, item in value.items()}
    if kind in _CONTAINERS and not _CONTAINERS.isdisjoint(map(type, value)):
        return kind(map(_with_sorted_sets, value))
    return value


def _folded(task_id: str) -> str:
    text = task_id.strip().casefold()
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


class Sampling(NamedTuple):
    """How a set's makers ask for samples."""

    n: int = 1
    temperature: float = 0.0
    top_p: float | None = None


GREEDY = Sampling()


@dataclass(frozen=True, slots=True)
class ProblemSet:
    name: str
    problems: Mapping[str, Problem]
    cpu_seconds: float
    """The time limit that the set's published scores use: for each input where it has inputs, else for all tests."""
    memory_bytes: int | None = None
    warnings: tuple[str, ...] = ()
    needs: Needs = NO_NEEDS
    format_name: str = ""
    variant: str | None = None
    language: str | None = None
    """The one that the user chose for its answers."""
    environment: Environment | None = None
    """This and the rest are as `Format` describes them."""
    references_may_fail: bool = False
    prefers_solution: bool = False
    answers: OwnAnswers | None = None
    scores_test_classes: bool = False
    sampling: Sampling = GREEDY
    _by_folded_id: dict[str, Problem] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        folded = {_folded(task_id): problem for task_id, problem in self.problems.items()}
        object.__setattr__(self, "_by_folded_id", folded if len(folded) == len(self.problems) else {})

    def find(self, task_id: object) -> Problem | None:
        """An id may be given as a number, such as 11 or 11.0, or in another letter case."""
        text = str(task_id)
        return self.problems.get(text) or self._by_folded_id.get(_folded(text))

    def sha256(self) -> str:
        """The same however the file was saved or ordered."""
        return hashlib.sha256(
            b"".join(sorted(item.fingerprint for item in self.problems.values()))
        ).hexdigest()
