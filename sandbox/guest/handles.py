"""Stand-ins in the tests for objects that stay in the program's process.

A handle forwards attributes, calls and the special methods that its object has. It equals only itself, since an
object that was asked whether it equals the expected value could always say yes. For the same reason it is asked
other questions about a value, such as `startswith` or `-`, only if the problem allows that.
"""

from __future__ import annotations

import functools
from typing import Any, Callable, NamedTuple, Protocol

from .operations import OPERATORS, SPECIAL_METHODS
from .values import HANDLES_MODULE

# The other special attributes are probes by libraries, and `__array_interface__` would hand numpy a pointer.
_SPECIAL_ATTRIBUTES = frozenset({"__dict__", "__doc__", "__name__", "__qualname__"})


class Owner(Protocol):
    """The program, as a handle needs it."""

    is_over: bool

    def call(self, reference: Reference, positional: tuple[Any, ...], named: dict[str, Any]) -> Any: ...

    def operate(self, reference: Reference, operation: str, *arguments: Any) -> Any: ...

    def may_ask(self, reference: Reference, question: str, arguments: tuple[Any, ...] = ()) -> bool: ...

    def refuse(self, reference: Reference, question: str) -> Any: ...


class Reference(NamedTuple):
    owner: Owner
    number: int
    type_name: str
    truth: bool
    name: str = ""
    """What the tests call it, if they got it by a name."""
    is_constructed: bool = False
    """Whether the tests made it by calling a class that they name."""
    takes_arguments: bool = True


class Handle:
    __slots__ = ("__reference__", "__weakref__")
    __reference__: Reference
    __test__ = False  # whatever its name, it is not for pytest to collect

    def __getattr__(self, name: str) -> Any:
        reference = self.__reference__
        if name.startswith("_pytest") or (name.startswith("__") and name not in _SPECIAL_ATTRIBUTES):
            raise AttributeError(name)
        value = reference.owner.operate(reference, "getattr", name)
        if not callable(value):
            return value
        may_ask = reference.owner.may_ask(reference, name)
        if isinstance(value, Handle):
            return alias(value, name=name, takes_arguments=may_ask)
        # A class is called in this process, and `bool` says yes to nearly anything.
        return value if may_ask else reference.owner.refuse(reference, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self.__reference__.owner.operate(self.__reference__, "setattr", name, value)

    def __delattr__(self, name: str) -> None:
        self.__reference__.owner.operate(self.__reference__, "delattr", name)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Handle):
            return NotImplemented
        return self.__reference__.number == other.__reference__.number

    def __hash__(self) -> int:
        return self.__reference__.number

    def __bool__(self) -> bool:
        return self.__reference__.truth

    def __repr__(self) -> str:
        return _text(self, "repr")

    def __str__(self) -> str:
        return _text(self, "str")


def new_handle(reference: Reference, special_methods: Any) -> Handle:
    """Raises some Exception if the program's description is malformed."""
    return _instance(_class(reference.type_name, SPECIAL_METHODS.intersection(special_methods)), reference)


def alias(handle: Handle, **changes: Any) -> Handle:
    """Another handle for the same object."""
    return _instance(type(handle), handle.__reference__._replace(**changes))


def rename(handle: Handle, **changes: Any) -> None:
    object.__setattr__(handle, "__reference__", handle.__reference__._replace(**changes))


def _instance(kind: type[Handle], reference: Reference) -> Handle:
    handle = object.__new__(kind)
    object.__setattr__(handle, "__reference__", reference)
    return handle


@functools.lru_cache(maxsize=256)
def _class(name: str, special_methods: frozenset[str]) -> type[Handle]:
    """With just its object's special methods, so that `callable` and `len` behave as they would there."""
    methods = {method: _OWN_RULES.get(method) or _forwarding(method) for method in special_methods}
    if "__len__" in methods:
        methods.setdefault("__bool__", lambda handle: len(handle) > 0)
    return type(name, (Handle,), {**methods, "__slots__": (), "__module__": HANDLES_MODULE})


def _text(handle: Handle, operation: str) -> str:
    reference = handle.__reference__
    if reference.owner.is_over:
        return f"<{type(handle).__name__} object>"
    return str(reference.owner.operate(reference, operation))


def _forwarding(method: str) -> Callable[..., Any]:
    def forward(handle: Handle, *arguments: Any) -> Any:
        reference = handle.__reference__
        if method not in OPERATORS or reference.owner.may_ask(reference, method, arguments):
            return reference.owner.operate(reference, method, *arguments)
        if method == "__contains__" and hasattr(type(handle), "__iter__"):
            return arguments[0] in iter(handle)
        return reference.owner.refuse(reference, method)

    return forward


def _call(_handle: Handle, *positional: Any, **named: Any) -> Any:  # a test may pass `handle=`
    reference = _handle.__reference__
    if (positional or named) and not reference.takes_arguments:
        return reference.owner.refuse(reference, reference.name)
    return reference.owner.call(reference, positional, named)


def _leaving(method: str, handle: Handle, error: BaseException | None) -> Any:
    reference = handle.__reference__
    bases = (kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return reference.owner.operate(reference, method, None if error is None else next(bases))


def _exit(handle: Handle, kind: object, error: BaseException | None, traceback: object) -> None:
    """The answer is dropped: a context manager that swallowed errors would swallow failed assertions."""
    _leaving("__exit__", handle, error)


async def _async_exit(handle: Handle, kind: object, error: BaseException | None, traceback: object) -> None:
    await _leaving("__aexit__", handle, error)


_OWN_RULES: dict[str, Callable[..., Any]] = {"__call__": _call, "__exit__": _exit, "__aexit__": _async_exit}
