"""Whatever a program sends, it earns no pass and no harness error, and harms no worker, caller or neighbour."""

import json
import random

import pytest

from codeeval import Limits, Sandbox, Status
from sandbox.guest import failures, values
from sandbox.guest.value_types import VALUE_TYPES
from sandbox.job import Job, Tests
from sandbox.outcome import outcome_from_reply
from sandbox.sandbox import run_job

FUNCTION = ["foreign", 0, "function", True, False]
DOUBLING = ["list", ["list"], *(["list", ["same", n], ["same", n]] for n in range(1, 60))]
VAST = ["range", 0, 10**12, 1]


@pytest.fixture(scope="module")
def box():
    """The parsers are the same under every backend."""
    with Sandbox(workers=1) as sandbox:
        yield sandbox


def sending(*messages):
    """A program that says just this, and then no more."""
    frames = b"".join(len(text).to_bytes(4, "big") + text.encode() for text in map(json.dumps, messages))
    return f"""
import os, socket, stat, time
for n in range(3, 64):
    try:
        if stat.S_ISSOCK(os.fstat(n).st_mode): os.write(n, {frames!r})
    except OSError: pass
os._exit(0)
"""


def answering(*replies):
    return sending(["loaded", {"f": FUNCTION}], *replies)


def judge(box, source, tests, limits=Limits(), **options):  # noqa: B008
    return run_job(box, Job(source, limits, Tests(source=tests, entry_point="f", **options)))


def test_the_right_reply_passes_however_it_is_sent(box):
    assert judge(box, answering(["returned", 7, []]), "assert f() == 7").passed


@pytest.mark.parametrize(
    "tree",
    [
        ["str", DOUBLING],
        ["fractions.Fraction", "1e999999999"],
        ["namedtuple", "Point", VAST],
        ["dict_items", VAST],
        ["array.array", "d", VAST],
        ["numpy.ndarray", None, ["tuple", -1], VAST],
        ["numpy.ndarray", "m8[s/0]", ["tuple", 1], ["bytes", "a" * 8]],
        ["list", ["set"], *(["collections.deque", None, ["same", n]] for n in range(1, 300))],
    ],
    ids=lambda tree: tree[0],
)
def test_a_small_tree_that_would_cost_much_is_refused(box, tree):
    outcome = judge(box, answering(["returned", tree, []]), "f()")
    assert (outcome.status, outcome.message) == (Status.RUNTIME_ERROR, "the program's reply was not a value")


@pytest.mark.parametrize(
    ("source", "tests"),
    [
        (answering(["yielded", ["list"], []]), "f(f())"),
        (sending(["loaded", {"f": ["foreign", 0, "function", False, False]}]), "assert f"),
        (sending(["loaded", {"f": FUNCTION, "ballast": "x"}]), "bytearray(2**40)"),
        ("f = len\ndata = []\nfor _ in range(199): data = [data]", "f(data)"),
        ("import collections\ndef f(x=0): return collections.UserDict()", "assert f(f().items())"),
    ],
    ids=["iterator", "false function", "ballast", "deep data", "view"],
)
def test_a_program_cannot_have_its_failure_put_down_to_the_tests(box, source, tests):
    outcome = judge(box, source, tests, wanted=("data",) * ("data" in tests))
    assert outcome.status in (Status.RUNTIME_ERROR, Status.WRONG_ANSWER, Status.MEMORY_LIMIT)


def test_no_class_that_the_tester_has_ends_its_tests_quietly(box):
    listing = (
        "import sys\n__results__ += [[module, name] for module in list(sys.modules)"
        " for name, kind in vars(sys.modules[module]).items()"
        " if isinstance(kind, type) and issubclass(kind, BaseException) and not issubclass(kind, Exception)]"
    )
    classes = judge(box, "f = len", listing).results
    assert {"Ended", "KeyboardInterrupt"} <= {name for _, name in classes}
    catchable = ("BaseException", "BaseExceptionGroup", "SystemExit")  # by tests that name them
    for base in [each for each in classes if each[1] not in catchable]:
        lineage = [["__program__", "Mine"], ["builtins", "Exception"], base]
        source = answering(["raised", ["tuple"], [], ["runtime_error", "Mine", "", None], lineage])
        for tests in ("f()", f"try: f()\nexcept __import__('sys').modules[{base[0]!r}].{base[1]}: pass"):
            assert judge(box, source, tests).status is Status.RUNTIME_ERROR, base


def test_a_name_that_the_tests_do_not_use_makes_no_function_a_class(box):
    method = ["returned", ["foreign", 2, "method", True, False], []]
    replies = ["returned", OBJECT, []], method, ["returned", True, []]
    source = sending(["loaded", {"f": FUNCTION, "Box": FUNCTION}], *replies)
    assert judge(box, source, "assert f().startswith('a')").status is Status.WRONG_ANSWER
    assert judge(box, source, "assert Box().startswith('a')", wanted=("Box",)).passed


def test_a_long_name_of_a_type_is_cut(box):
    source = "def f(): return type('x' * 10**6, (), {'__call__': lambda self: 1})()"
    assert judge(box, source, "assert f()() == 2").failing_call == f"<{'x' * 100} object>()"


def test_objects_in_a_result_do_not_share_a_hash(box):
    [objects] = box.run_calls("def f(): return {object() for _ in range(50)}", "f", [[]]).results
    assert len(set(map(hash, objects))) == 50


def test_what_a_program_leaves_in_the_tester_is_gone_before_the_next(box):
    limits = Limits(cpu_seconds=20, memory_bytes=100 * 2**20)
    tests = "kept = [b'x' * (f() * 2**20)]\nkept.append(kept)"
    for _ in range(3):
        assert judge(box, "def f(): return 60", tests, limits).passed


def test_results_are_measured_as_the_caller_would_print_them(box):
    source = "def f(times):\n    x = ['a' * 2**20]\n    for _ in range(times): x = [x, x]\n    return x"
    assert box.run_calls(source, "f", [[2]]).passed
    outcome = box.run_calls(source, "f", [[60]])
    assert (outcome.status, outcome.results) == (Status.OUTPUT_LIMIT, ())
    assert "64 MiB" in outcome.message


def test_a_cycle_is_measured_once():
    ring = [1]
    ring.append(ring)
    assert not values.is_larger(ring, 1000)


def test_a_result_that_the_caller_cannot_rebuild_is_a_failure():
    reply = {"status": "passed", "cpu_seconds": 0, "exit_code": None, "results": [["set", ["list"]]]}
    assert outcome_from_reply(reply).status is Status.RUNTIME_ERROR


def test_only_a_name_can_be_a_missing_module():
    reports = (["missing_module", None, "", name] for name in ("torch", "x; rm -r ~"))
    assert [failures.claimed(report).missing_module for report in reports] == ["torch", None]


WORDS = [
    *VALUE_TYPES,
    *Status,
    "same",
    "foreign",
    "<i8",
    "builtins",
    "StopIteration",
    0,
    1,
    -1,
    2.5,
    None,
    True,
    {},
]
REPLIES = [
    ["returned", ["list", ["dict", "a", ["set", 1]], ["same", 0], FUNCTION], [[0, ["tuple", 2]]]],
    ["returned", ["numpy.ndarray", "<i8", ["tuple", 1], ["bytes", "a" * 8]], []],
    ["returned", ["foreign", 1, "generator", True, True], []],
    ["raised", ["tuple", "a"], [], ["runtime_error", "E", "", None], [["builtins", "ValueError"]]],
    ["failed", ["missing_module", "E", "", "torch"]],
    ["yielded", ["list", 1], []],
    ["exhausted"],
]
OBJECT = ["foreign", 1, "Box", True, False, ["__call__", "__contains__", "__iter__", "__len__", "__sub__"]]
OBJECT_REPLIES = [
    *REPLIES,
    ["returned", OBJECT, []],
    ["returned", ["foreign", 2, "coroutine", True, "awaitable"], []],
    [
        "returned",
        ["foreign", 3, "Bad", True, "exception class", [["__program__", "Bad"], ["builtins", "Exception"]]],
        [],
    ],
    ["returned", ["in pieces", ["instance", "Node"], [[1, ["tuple", "val", ["NaN", True]]]]], [], "Sub"],
    ["returned", ["instance", "Node", "val", OBJECT], [[0, ["tuple", "val", 2]]]],
    [
        "raised",
        ["tuple"],
        [],
        ["runtime_error", "E", "", None],
        [["builtins", "OSError"]],
        ["dict", "errno", 2],
    ],
    ["printed", ["returned", OBJECT, []], {"stdout": "x"}],
    ["result", "passed", "t"],
]
OBJECT_TESTS = [
    "x = f(Node())\nassert [x.val, len(x), list(x), str(x), 1 in x] == ['unguessed']",
    "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()):\n"
    "    assert f(Node())().val == 'unguessed'",
    "try:\n    f(Node())\nexcept OSError as error:\n    str(error)\nassert f() == 'unguessed'",
]


def mutated(rng, tree):
    if rng.random() < 0.08:
        return rng.choice(
            [rng.choice(WORDS), rng.choices(WORDS, k=rng.randrange(4)), rng.choice(REPLIES)[-1]]
        )
    return [mutated(rng, part) for part in tree if rng.random() < 0.98] if type(tree) is list else tree


def test_mutated_replies_end_as_the_programs_own_failure(box):
    rng, seen = random.Random(8), set()
    for _ in range(200):
        replies = [mutated(rng, rng.choice(REPLIES)) for _ in range(3)]
        outcome = judge(box, answering(*replies), "assert list(map(f, [f([1])])) == ['unguessed']")
        assert outcome.status not in (Status.PASSED, Status.HARNESS_ERROR, Status.CRASHED), replies
        seen.add(outcome.status)
    assert len(seen) >= 3


def test_mutated_objects_end_as_the_programs_own_failure(box):
    rng, seen = random.Random(9), set()
    options = {"setup": "class Node: pass", "shared_classes": {"Node": ""}, "reports": True}
    for _ in range(300):
        replies = [mutated(rng, rng.choice(OBJECT_REPLIES)) for _ in range(5)]
        outcome = judge(box, answering(*replies), rng.choice(OBJECT_TESTS), **options)
        assert outcome.status not in (Status.PASSED, Status.HARNESS_ERROR, Status.CRASHED), replies
        seen.add(outcome.status)
    assert len(seen) >= 3
