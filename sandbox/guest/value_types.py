"""The standard types that cross between processes by value, each as a list of simpler values.

Building is the side that matters for safety: whatever parts a program sends, the result is an instance of
one of these types and runs none of the program's code.
"""

from __future__ import annotations

import collections
import functools
import importlib
import itertools
import operator
import re
import sys
import types
from typing import Any, Callable, Iterable, Mapping, NamedTuple

from .operations import QUESTIONS

_NAMED_TYPES = {
    kind.__name__: kind
    for kind in (bool, bytes, complex, dict, float, frozenset, int, list, set, str, tuple, type(None))
}
_NUMPY_KINDS = "biufcmMSU"
# As `dtype.str` spells them. Some other spellings crash numpy's parser.
_NUMPY_TYPE = r"[<>|](?:[biufcSU]\d+|[mM]8(?:\[(?:[1-9]\d*)?[a-zA-Z]+\])?)"
# The class of a named tuple is costly to make, and outlives the program that sent it.
_MAX_FIELDS, _MAX_NAME_CHARS = 1000, 200


class ValueType(NamedTuple):
    parts: Callable[[Any], Iterable[Any]]
    build: Callable[[Any], Any]
    # Only mutable types have this: it makes the first value hold what the second does.
    refill: Callable[[Any, Any], None] | None = None


def tag_of(value: object) -> str | None:
    """The name of the standard type that `value` is, or is derived from."""
    if isinstance(value, tuple) and _are_field_names(type(value).__name__, getattr(value, "_fields", None)):
        return "namedtuple"
    if isinstance(value, type) and value not in _NAMED_TYPES.values():
        return None
    for kind in type(value).__mro__:
        module = str(kind.__module__).partition("._")[0]  # as in pathlib._local
        tag = kind.__name__ if module == "builtins" else f"{module}.{kind.__name__}"
        if tag in VALUE_TYPES:
            return tag
    return None


def _are_field_names(name: object, fields: object) -> bool:
    return (
        type(fields) is tuple
        and len(fields) <= _MAX_FIELDS
        and all(type(each) is str and len(each) <= _MAX_NAME_CHARS for each in (name, *fields))
    )


def _exactly(parts: list[Any], *kinds: type) -> list[Any]:
    """Constructors also take a range for a sequence, or "1e999999999" for a number, at any cost."""
    if tuple(map(type, parts)) != kinds:
        raise ValueError("not the parts of this type")
    return parts


def _poses_as_method(names: Iterable[str], fields: Iterable[Any]) -> bool:
    """With `bool` as its field `startswith`, a value would seem to start with anything."""
    return not QUESTIONS.isdisjoint(names) and any(
        name in QUESTIONS and isinstance(field, type) for name, field in zip(names, fields)
    )


def _flat(mapping: Mapping[Any, Any]) -> list[Any]:
    return list(itertools.chain.from_iterable(mapping.items()))


def _paired(parts: list[Any]) -> dict[Any, Any]:
    return dict(zip(parts[::2], parts[1::2]))


def _refill_sequence(target: Any, source: Any) -> None:
    target[:] = source


def _refill_array(target: Any, source: Any) -> None:
    if target.flags.writeable:
        target[...] = source


def _refill_with(method: str) -> Callable[[Any, Any], None]:
    def refill(target: Any, source: Any) -> None:
        target.clear()
        getattr(target, method)(source)

    return refill


_refill_collection = _refill_with("update")


def _mapping(build: Callable[[dict[Any, Any]], Any]) -> ValueType:
    return ValueType(_flat, lambda parts: build(_paired(parts)), _refill_collection)


def _constructed(name: str, parts: Callable[[Any], Iterable[Any]], *kinds: type) -> dict[str, ValueType]:
    """A type whose parts are its constructor's arguments. Its module is imported only when one arrives."""
    module, _, kind = name.rpartition(".")

    def build(got: list[Any]) -> Any:
        return getattr(importlib.import_module(module), kind)(*(_exactly(got, *kinds) if kinds else got))

    return {name: ValueType(parts, build)}


def _attributes(names: str) -> Callable[[Any], list[Any]]:
    return lambda value: [getattr(value, name) for name in names.split()]


def _clock_parts(value: Any) -> list[Any]:
    offset = value.utcoffset()
    zone = None if offset is None else sys.modules["datetime"].timezone(offset)
    return [value.hour, value.minute, value.second, value.microsecond, zone]


def _ordered_set(kind: Any, parts: list[Any]) -> Any:
    """A set's order depends on the size of its table, which depends on whether it was grown or sized at once."""
    grown = kind(parts)
    if all(map(operator.is_, grown, parts)):
        return grown
    sized = kind(dict.fromkeys(parts))
    return sized if all(map(operator.is_, sized, parts)) else grown


def _build_default_dict(parts: list[Any]) -> Any:
    return collections.defaultdict(parts[0] if callable(parts[0]) else None, _paired(parts[1:]))


@functools.lru_cache(maxsize=64)
def _named_tuple(name: str, fields: tuple[str, ...]) -> Any:
    return collections.namedtuple(name, fields, rename=True)


def _build_named_tuple(parts: list[Any]) -> Any:
    if not _are_field_names(parts[0], parts[1]) or _poses_as_method(parts[1], parts[2:]):
        raise ValueError("not the fields of a named tuple")
    return _named_tuple(parts[0], parts[1])(*parts[2:])


def _build_items(parts: list[Any]) -> Any:
    return dict(_exactly(parts, *[tuple] * len(parts))).items()


def _numpy_parts(value: Any) -> list[Any]:
    array = sys.modules["numpy"].asarray(value)
    if array.dtype.kind in _NUMPY_KINDS and array.dtype.itemsize:
        return [array.dtype.str, array.shape, array.tobytes()]
    return [None, array.shape, tuple(array.ravel().tolist())]


def _build_numpy(parts: list[Any]) -> Any:
    numpy = importlib.import_module("numpy")
    if parts[0] is None:
        shape, content = _exactly(parts[1:], tuple, tuple)
        array = numpy.empty(len(content), dtype=object)
        for place, item in enumerate(content):
            array[place] = item
        return array.reshape(shape)
    name, shape, content = _exactly(parts, str, tuple, bytes)
    if not re.fullmatch(_NUMPY_TYPE, name):
        raise ValueError("not a plain array")
    return numpy.frombuffer(content, dtype=name).reshape(shape).copy()


def _fields(value: Any) -> list[Any]:
    slots = (name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ()))
    fields = {name: getattr(value, name) for name in slots if hasattr(value, name)}
    fields.update(getattr(value, "__dict__", ()))
    return _flat({name: field for name, field in fields.items() if is_field(type(value), name)})


def _refill_fields(target: Any, source: dict[Any, Any]) -> None:
    if not all(is_field(type(target), name) for name in source) or _poses_as_method(source, source.values()):
        raise ValueError("not the fields of this class")
    for name in _fields(target)[::2]:
        object.__delattr__(target, name)
    for name, field in source.items():
        object.__setattr__(target, name, field)


def is_field(kind: type, name: object) -> bool:
    """Setting any other name could replace a method that the tests rely on."""
    if type(name) is not str or name.startswith("__"):
        return False
    inherited = getattr(kind, name, None)
    return not callable(inherited) and not isinstance(inherited, property)


def _latin(value: Any) -> list[str]:
    return [str(value, "latin-1")]


VALUE_TYPES: dict[str, ValueType] = {
    # Hexadecimal takes linear time and is exempt from Python's cap on digits.
    "int": ValueType(lambda value: [hex(value)], lambda parts: int(parts[0], 16)),
    "float": ValueType(lambda value: [float.__float__(value)], lambda parts: float(parts[0])),
    "str": ValueType(lambda value: ["".join([value, ""])], lambda parts: _exactly(parts, str)[0]),
    "complex": ValueType(_attributes("real imag"), lambda parts: complex(*parts)),
    "bytes": ValueType(_latin, lambda parts: bytes(parts[0], "latin-1")),
    "bytearray": ValueType(_latin, lambda parts: bytearray(parts[0], "latin-1"), _refill_sequence),
    "list": ValueType(list, list, _refill_sequence),
    "tuple": ValueType(list, tuple),
    "set": ValueType(list, functools.partial(_ordered_set, set), _refill_collection),
    "frozenset": ValueType(list, functools.partial(_ordered_set, frozenset)),
    "dict": _mapping(dict),
    "dict_keys": ValueType(list, lambda parts: dict.fromkeys(parts).keys()),
    "dict_values": ValueType(list, lambda parts: dict(enumerate(parts)).values()),
    "dict_items": ValueType(list, _build_items),
    "mappingproxy": ValueType(_flat, lambda parts: types.MappingProxyType(_paired(parts))),
    "range": ValueType(_attributes("start stop step"), lambda parts: range(*parts)),
    "slice": ValueType(_attributes("start stop step"), lambda parts: slice(*parts)),
    "type": ValueType(_attributes("__name__"), lambda parts: _NAMED_TYPES[parts[0]]),
    "namedtuple": ValueType(
        lambda value: [type(value).__name__, value._fields, *value],
        _build_named_tuple,
    ),
    "collections.Counter": _mapping(collections.Counter),
    "collections.OrderedDict": _mapping(collections.OrderedDict),
    "collections.ChainMap": _mapping(collections.ChainMap),
    "collections.UserDict": _mapping(collections.UserDict),
    "collections.UserList": ValueType(list, collections.UserList, _refill_sequence),
    "collections.UserString": ValueType(
        lambda value: [value.data], lambda parts: collections.UserString(*_exactly(parts, str))
    ),
    "collections.defaultdict": ValueType(
        lambda value: [value.default_factory, *_flat(value)], _build_default_dict, _refill_collection
    ),
    "collections.deque": ValueType(
        lambda value: [value.maxlen, *value],
        lambda parts: collections.deque(parts[1:], parts[0]),
        _refill_with("extend"),
    ),
    "array.array": ValueType(
        lambda value: [value.typecode, value.tobytes()],
        lambda parts: importlib.import_module("array").array(*_exactly(parts, str, bytes)),
        _refill_sequence,
    ),
    **_constructed(
        "fractions.Fraction", lambda value: [int(value.numerator), int(value.denominator)], int, int
    ),
    "NotImplementedType": ValueType(lambda value: [], lambda parts: NotImplemented),
    **_constructed("pathlib.PosixPath", lambda value: [str(value)], str),
    **_constructed("pathlib.PurePosixPath", lambda value: [str(value)], str),
    **_constructed("decimal.Decimal", lambda value: [str(value)], str),
    **_constructed("datetime.date", _attributes("year month day")),
    **_constructed("datetime.time", _clock_parts),
    **_constructed(
        "datetime.datetime", lambda value: [value.year, value.month, value.day, *_clock_parts(value)]
    ),
    **_constructed("datetime.timedelta", _attributes("days seconds microseconds")),
    **_constructed("datetime.timezone", lambda value: [value.utcoffset(None)]),
    "numpy.ndarray": ValueType(_numpy_parts, _build_numpy, _refill_array),
    "numpy.generic": ValueType(_numpy_parts, lambda parts: _build_numpy(parts)[()]),
}
# The views of a ChainMap or a UserDict arrive as those of a dict.
VALUE_TYPES.update(
    {
        f"collections.abc.{view}View": VALUE_TYPES[f"dict_{view.lower()}"]
        for view in ("Keys", "Values", "Items")
    }
)
# An instance of one of the problem's own classes. The class does not cross: each side has its own of that name.
INSTANCE = ValueType(_fields, _paired, _refill_fields)
