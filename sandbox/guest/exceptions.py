"""Raises a program's exception again in the tests, as an instance of the same classes as far as they know them."""

from __future__ import annotations

import builtins
import sys
from contextlib import suppress
from typing import Any, Callable, Container, Sequence

from .failures import PROGRAM_MODULE
from .value_types import is_field

Lineage = Sequence[Sequence[str]]

# Loops and test runners take these for a normal end, so a program could skip the tests with one.
_SWALLOWED = frozenset({"StopIteration", "StopAsyncIteration", "SkipTest", "Skipped", "Exit", "_ShouldStop"})
# Tests that name one of these expect it, and so may be given it.
EXPECTABLE = ("StopIteration", "SystemExit")
_ORDINARY = {Exception, SystemExit, getattr(builtins, "BaseExceptionGroup", Exception)}
_MAX_CLASSES = 20
_OS_ERROR_FIELDS = ("errno", "strerror", "filename", "filename2")
_TEXT_FROM_ARGUMENTS = (BaseException.__str__, KeyError.__str__)


def lineage(kind: type, own_module: str) -> Lineage:
    """The module and the name of a class and of its bases."""
    return [
        (PROGRAM_MODULE if base.__module__ == own_module else str(base.__module__), base.__name__)
        for base in kind.__mro__[:_MAX_CLASSES]
    ]


def fields_of(error: BaseException) -> dict[str, Any]:
    names = (
        _OS_ERROR_FIELDS if isinstance(error, OSError) else ("code",) if isinstance(error, SystemExit) else ()
    )
    return {
        **{name: getattr(error, name) for name in names if getattr(error, name) is not None},
        **vars(error),
    }


class Rebuilder:
    """For one program. Each of its own exception classes gets a new class here, which catches nothing else."""

    def __init__(self, find_in_tests: Callable[[str], Any], expected: Container[str]) -> None:
        self._find_in_tests = find_in_tests
        self._expected = expected
        self._made: dict[tuple[str, str], type[BaseException]] = {}

    def class_of(self, classes: Lineage) -> type[BaseException]:
        """Raises some Exception if the lineage is malformed."""
        bases: list[type[BaseException]] = []
        for module, name in reversed(classes[:_MAX_CLASSES]):
            if name in _SWALLOWED and name not in self._expected:
                return RuntimeError
            kind = self._known(module, name)
            if kind is None and bases:
                kind = self._made[module, name] = _subclass(name, bases)
            if kind is not None:
                bases = [kind, *(base for base in bases if not issubclass(kind, base))]
        if not bases or not all(map(self._may_be_raised, bases)):
            return RuntimeError
        return bases[0] if len(bases) == 1 else _subclass(bases[0].__name__, bases)

    def own_class(self, classes: Lineage) -> type[BaseException]:
        """For a class that the program hands over. Were it one of Python's, it could catch a failed assertion."""
        kind = self.class_of(classes)
        if kind not in self._made.values():
            module, name = classes[0]
            kind = self._made[module, name] = _subclass(name, [kind])
        return kind

    def rebuild(self, classes: Lineage, arguments: Any, fields: dict[str, Any], text: str) -> BaseException:
        kind = self.class_of(classes)
        if kind.__str__ not in (*_TEXT_FROM_ARGUMENTS, _given_text):
            kind = _subclass(kind.__name__, [kind])
        try:
            error = kind.__new__(kind)
        except TypeError:
            error = Exception()
        error.args = arguments
        for name, value in fields.items():
            if is_field(kind, name):
                with suppress(AttributeError, TypeError):
                    setattr(error, name, value)
        if kind.__str__ is _given_text:
            vars(error)["__text__"] = text
        return error

    def _known(self, module: str, name: str) -> type[BaseException] | None:
        if (module, name) in self._made:
            return self._made[module, name]
        if module == PROGRAM_MODULE:
            found = self._find_in_tests(name)
        else:
            found = getattr(sys.modules.get(module), "__dict__", {}).get(name)
        return found if isinstance(found, type) and issubclass(found, BaseException) else None

    def _may_be_raised(self, kind: type[BaseException]) -> bool:
        names = {base.__name__ for base in kind.__mro__}
        if any(name not in self._expected for name in names & {*_SWALLOWED, "SystemExit"}):
            return False
        # Every base counts. Beside Exception it could have one that ends the tests, such as the tester's own.
        roots = {base for base in kind.__mro__ if BaseException in base.__bases__}
        return issubclass(kind, (Exception, SystemExit)) and roots <= _ORDINARY


def _subclass(name: str, bases: list[type[BaseException]]) -> type[BaseException]:
    return type(name, tuple(bases), {"__str__": _given_text})


def _given_text(error: BaseException) -> str:
    return str(vars(error).get("__text__") or BaseException.__str__(error))
