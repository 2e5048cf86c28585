"""What a worker is asked to do."""

from __future__ import annotations

import functools
import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, Protocol

from sandbox.commands import Build
from sandbox.guest import values
from sandbox.guest.exceptions import EXPECTABLE
from sandbox.guest.layers import HELD, LOADED_IN_PARTS
from sandbox.guest.preloaded import PRELOADED
from sandbox.limits import MAX_OUTPUT_BYTES, Limits, limits_as_dict
from sandbox.script_files import ScriptFiles

ENTRY_POINT_ALIAS = "__entry_point__"

_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from +([\w.]+) +import +\(?([\w ,]*)|import +([\w. ,]+))", re.MULTILINE
)
# Importing these does more than define names.
_ACTIVE_MODULES = re.compile(r"(this|antigravity|idlelib|test|turtledemo|__hello__|__phello__)\b|.*__main__")
_MAX_IMPORTS = 100
# A sample may meet several in turn: EvalPlus's two suites, or a sealed run and an unsealed one.
_HELD_TESTS = 3
# Most wrong samples fail early, and then the other cases never travel.
_CASE_BYTES_A_JOB = 4 * 2**20
_ROOM_IN_OUTPUTS = 4
_LASTING_CHANGE = re.compile(r"\.\w+\s*=[^=]|\b(?:setattr|vars|exec|eval|__(?!entry_point)\w+__)\b")


@dataclass(frozen=True, slots=True, kw_only=True)
class Tests:
    """Code that judges a program: it passes if this runs to its end."""

    source: str = ""
    setup: str = ""
    """Runs before the program's names are bound, so that the tests' helpers are not the program's."""
    entry_point: str | None = None
    """A name or expression for the function under test. The tests have it as `ENTRY_POINT_ALIAS` too."""
    wanted: tuple[str, ...] = ()
    """Other names that the tests take from the program, if it has them."""
    sealed: bool = True
    """False runs `source` in the program's own process, where the program can tamper with it."""
    helpers: tuple[str, ...] = ()
    """The names that `source` needs from `setup`. Unsealed, that runs only if the program lacks one."""
    module: str | None = None
    """The name of the program's module, if tests import or patch it."""
    shared_classes: dict[str, str] = field(default_factory=dict)
    """The classes whose instances cross by their fields, each with source for a program that lacks it."""
    questions: tuple[str, ...] | Literal[True] | None = None
    """The methods and operators by which the program's objects may be given the tests' values.
    True allows all, and None those that could not stand for a comparison."""
    plain_results: tuple[str, ...] = ()
    """The calls and attributes that should give plain data. An object from one of them is asked no question."""
    reports: bool = False
    """Whether a last result tells how far the run was from plain values: see `RemoteProgram.report`."""
    other_sources: tuple[str, ...] = ()
    """Test code that `source` finds in `data` and runs."""
    calls: tuple[Any, ...] | None = None
    """Encoded arguments. If given, the entry point is called with each in place of running `source`."""
    data: Any = None
    """JSON that `source` has as `__data__`. What it appends to `__results__` comes back, pass or fail."""
    is_harmless: bool = False
    """True vouches that `source` changes nothing in the interpreter, so that its process can serve other tests."""


class Case(NamedTuple):
    stdin: bytes
    outputs: Sequence[bytes]
    """What it may print. This sets the room for its output, and a worker gets only digests of it."""
    accepts_equal: bool = True
    """Whether printing one of those, up to white space at the end, is right without a further look."""


class CaseList(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, number: int, /) -> Case: ...


class Cases(NamedTuple):
    """A script runs once for each, from `start` on. What it writes to stderr is neither kept nor counted.

    The outcome's results are the number of the last case that ran, and whether that one is known to be right.
    A job ends at the first that is not, and may end sooner.
    """

    each: CaseList
    """A worker keeps what it was sent for as long as this is the same object."""
    start: int = 0


@dataclass(frozen=True, slots=True)
class Job:
    source: str | tuple[str, ...]
    """Python, or the arguments of a command."""
    limits: Limits
    """For cases, they hold for each."""
    against: Tests | Cases | bytes
    """Tests, or a script's cases, or its standard input."""
    files: ScriptFiles | None = None
    """What is put into its folder, and for a script what is read back."""
    preamble: str = ""
    """Trusted code, such as imports, that runs before the source and shares its globals."""


_SENT_FIELDS = [each.name for each in fields(Tests) if each.name not in ("is_harmless", "other_sources")]


def encode_calls(calls: Iterable[Sequence[Any]]) -> tuple[Any, ...]:
    def refuse(value: Any) -> list[Any]:
        raise TypeError(f"a {type(value).__name__} object is not plain data, so it cannot enter the sandbox")

    return tuple(values.Encoder(refuse).encode(tuple(arguments)) for arguments in calls)


class Held:
    """What one worker has been sent, and so need not be sent again."""

    def __init__(self) -> None:
        # By their place on the worker, the least recently used first.
        self._tests: dict[int, Tests] = {}
        self._cases: CaseList = ()
        self._sent: set[int] = set()

    def refer_to_tests(self, tests: Tests) -> tuple[int, dict[str, Any] | None]:
        place = next((place for place, held in self._tests.items() if _are_same(tests, held)), None)
        is_new = place is None
        if place is None:
            place = len(self._tests) if len(self._tests) < _HELD_TESTS else next(iter(self._tests))
        self._tests.pop(place, None)
        self._tests[place] = tests
        return place, _describe(tests) if is_new else None

    def refer_to_cases(self, cases: Cases) -> dict[str, Any]:
        are_new = cases.each is not self._cases
        if are_new:
            self._cases, self._sent = cases.each, set()
        sent, size, stop = [], 0, cases.start
        while stop < len(cases.each) and size < _CASE_BYTES_A_JOB:
            if stop not in self._sent:
                case = cases.each[stop]
                sent.append((stop, _describe_case(case)))
                self._sent.add(stop)
                size += len(case.stdin)
            stop += 1
        return {"are_new": are_new, "sent": sent, "range": (cases.start, stop)}


def to_request(job: Job | Build, held: Held, core: int | None) -> dict[str, Any]:
    request: dict[str, Any] = {"core": core, "limits": limits_as_dict(job.limits)}
    if isinstance(job, Build):
        return request | job.to_request()
    against = job.against
    if isinstance(job.source, str):
        request.update(
            source=job.source,
            imports=_imports(job.source),
            preamble=job.preamble,
            preamble_imports=_preamble_imports(job.preamble),
        )
    else:
        request.update(command=job.source, imports=[])
    if isinstance(against, Tests):
        request["tests"] = held.refer_to_tests(against)
    elif isinstance(against, Cases):
        request["cases"] = held.refer_to_cases(against)
    else:
        request["stdin"] = against.decode("latin-1")
    if job.files is not None:
        request["files"] = job.files.to_request(job.limits)
        # Loading a library ahead would hide the script's own module of that name.
        request["imports"] = [name for name in request["imports"] if not job.files.provides(name)]
    return request


def imports_only_preloaded(source: str) -> bool:
    """As far as the starts of its statements show."""
    return _are_preloaded(_imports(source))


def _are_preloaded(modules: list[str]) -> bool:
    return PRELOADED.issuperset(name.partition(".")[0] for name in modules)


def _are_same(tests: Tests, held: Tests) -> bool:
    # Values may be equal and yet differ, as 1 and True do.
    return tests is held or (tests.calls is None and tests.data is None and tests == held)


def _describe(tests: Tests) -> dict[str, Any]:
    text = "\n".join([tests.setup, tests.source, *tests.other_sources])
    imports = _imports(text)
    # This is hygiene, not defence: tests are not adversaries.
    is_harmless = tests.is_harmless or (_are_preloaded(imports) and not _LASTING_CHANGE.search(text))
    return {
        "is_harmless": is_harmless,
        "imports": imports,
        "alias": ENTRY_POINT_ALIAS,
        "expected_exceptions": [name for name in EXPECTABLE if name in text],
        **{name: getattr(tests, name) for name in _SENT_FIELDS},
    }


def _describe_case(case: Case) -> dict[str, Any]:
    right = case.outputs if case.accepts_equal else ()
    return {
        "stdin": case.stdin.decode("latin-1"),
        "right": [hashlib.sha256(output.rstrip()).hexdigest() for output in right],
        "room": min(_ROOM_IN_OUTPUTS * max(map(len, case.outputs), default=0), MAX_OUTPUT_BYTES),
    }


@functools.lru_cache(maxsize=16)
def _preamble_imports(preamble: str) -> list[str]:
    return [name for name in _imports(preamble) if not _are_preloaded([name])]


def _imports(source: str) -> list[str]:
    """Modules that the source seems to import, to be loaded before its clock starts. A wrong guess is harmless."""
    names: list[str] = []
    for package, members, modules in _IMPORT.findall(source) if "import" in source else ():
        listed = [item.split()[0] for item in (members or modules).split(",") if item.strip()]
        # A capital marks a class; anything else might be a module of the package.
        names += [package, *(f"{package}.{name}" for name in listed if name.islower())] if package else listed
        names += _held_packages(modules)
    return [name for name in dict.fromkeys(names) if not _ACTIVE_MODULES.match(name)][:_MAX_IMPORTS]


def _held_packages(modules: str) -> list[str]:
    """`import a`, `import a as b` and `import a.b` give the code the package itself; `import a.b as c` does not."""
    items = [item.split() for item in modules.split(",") if item.strip()]
    held = [name.partition(".")[0] for name, *alias in items if not alias or "." not in name]
    return [name + HELD for name in held if name in LOADED_IN_PARTS]
