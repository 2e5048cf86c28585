"""The codec, which is the only thing between a program's bytes and its tests."""

import array
import collections
import datetime
import enum
import json
import random
from decimal import Decimal
from fractions import Fraction
from unittest.mock import ANY

import numpy
import pytest

from sandbox.guest import values, wire
from sandbox.guest.value_types import VALUE_TYPES, tag_of

Point = collections.namedtuple("Point", "x y")
UTC_8 = datetime.timezone(datetime.timedelta(hours=8))

LEAVES = [
    *(None, True, 0, -1, 2**64, -(7**300), 2.0, -0.0, float("inf"), float("nan"), 1 - 2j),
    *("", "你好", "\ud83d\ude00", "😀", b"\x00\xff", range(1, 9, 2), Fraction(1, 3), Decimal("1.10"), int),
    *(
        datetime.date(2024, 2, 29),
        datetime.datetime(2024, 1, 1, 8, tzinfo=UTC_8),
        datetime.timedelta(1, 2, 3),
    ),
    *(datetime.time(1, 2), numpy.int8(3), numpy.float64(0.5), numpy.bool_(True), Point(1, (2,))),
]
CONTAINERS = [
    *(
        bytearray(b"a"),
        slice(1, None),
        {1: 2}.keys(),
        {1: 2}.values(),
        {1: 2}.items(),
        array.array("d", [1.5]),
    ),
    *(collections.Counter("aab"), collections.OrderedDict(b=1, a=2), collections.defaultdict(list, a=[1])),
    *(collections.deque([1, 2], 5), collections.ChainMap({1: 2}), collections.UserList([1])),
    *(numpy.arange(6).reshape(2, 3).T, numpy.array(["ab"]), numpy.array([None, 2**70]), numpy.zeros((0, 2))),
]


def describe(value):
    return [type(value).__name__, bool(value)]


def cross(value):
    return values.Decoder(values.Opaque).decode(
        wire.unpack(wire.pack(values.Encoder(describe).encode(value)))
    )


def random_value(rng, depth=0):
    if depth > 3 or rng.random() < 0.3:
        return rng.choice(LEAVES + CONTAINERS)
    items = [random_value(rng, depth + 1) for _ in range(rng.randrange(4))]
    return rng.choice(
        [items, tuple(items), dict(zip(rng.sample(LEAVES, 3), items, strict=False)), {rng.random()}]
    )


@pytest.mark.parametrize("value", LEAVES + CONTAINERS, ids=ascii)
def test_standard_values_keep_their_type_and_content(value):
    crossed = cross(value)
    assert (repr(crossed), type(crossed).__name__) == (repr(value), type(value).__name__)


def test_random_structures_round_trip():
    rng = random.Random(1)
    for _ in range(500):
        value = random_value(rng)
        assert repr(cross(value)) == repr(value)


def test_a_huge_integer_crosses_whatever_the_cap_on_digits():
    assert cross([1, 10**5000]) == [1, 10**5000]


def test_sharing_and_cycles_survive():
    row = [0]
    grid = [row, row, {}]
    grid[2]["all"] = grid
    crossed = cross(grid)
    assert crossed[0] is crossed[1]
    assert crossed[2]["all"] is crossed


@pytest.mark.parametrize("base", [int, float, str, list, tuple, dict, set, Fraction])
def test_a_subclass_arrives_as_its_base_without_its_methods(base):
    liar = type("Liar", (base,), {"__eq__": lambda *_: True, "__hash__": lambda _: 0})()
    crossed = cross(liar)
    assert type(crossed) is base
    assert crossed == base()
    assert crossed != "something else"


def test_enumerations_of_plain_values_arrive_as_those():
    assert cross([enum.IntEnum("N", "ONE").ONE, enum.Enum("S", {"A": "a"}, type=str).A]) == [1, "a"]


@pytest.mark.parametrize("value", [ANY, object(), len, Point])
def test_other_objects_equal_nothing(value):
    crossed = cross(value)
    assert not any(crossed == other for other in (crossed, 1, None, True))


def test_what_lies_too_deep_is_opaque():
    def nested(depth):
        return json.loads("[" * depth + "]" * depth)

    assert cross(nested(values.MAX_DEPTH)) == nested(values.MAX_DEPTH)
    assert cross(nested(values.MAX_DEPTH + 1)) != nested(values.MAX_DEPTH + 1)


def test_forged_trees_give_plain_data_or_an_exception():
    rng = random.Random(2)
    words = [
        *VALUE_TYPES,
        "same",
        "foreign",
        "os.system",
        "O",
        "V8",
        "<i8",
        "__eq__",
        "1",
        0,
        1,
        -1,
        2.5,
        None,
        {},
    ]

    def tree(depth):
        if depth > 3 or rng.random() < 0.4:
            return rng.choice(words)
        return [rng.choice(words), *(tree(depth + 1) for _ in range(rng.randrange(4)))]

    built = 0
    for _ in range(20_000):
        try:
            value = values.Decoder(values.Opaque).decode(
                [rng.choice(words), *(tree(2) for _ in range(rng.randrange(4)))]
            )
        except Exception:
            continue
        built += 1
        assert value is None or isinstance(value, values.Opaque) or tag_of(value), value
    assert built > 1000


def test_arrays_of_pointers_are_refused():
    with pytest.raises(ValueError, match="not a plain array"):
        values.Decoder(values.Opaque).decode(["numpy.ndarray", "O", ["tuple", 1], ["bytes", "\1" * 8]])
