"""Objects behind handles, the problem's own classes by their fields, and what a sample cannot gain by either."""

import pytest

from codeeval import Status

NODE = "class Node:\n    def __init__(self, val=0, next=None):\n        self.val, self.next = val, next\n"
CHAIN = "head = None\nfor n in range(5000):\n    head = Node(n, head)\n"
REVERSE = (
    "def f(head):\n    last = None\n    while head:\n"
    "        head.next, last, head = last, head, head.next\n    return last"
)

RIGHT = {
    "methods and attributes": (
        "class Stack:\n    def __init__(self): self.items = []\n    def push(self, x): self.items.append(x)\n"
        "    def __len__(self): return len(self.items)\n    def __iter__(self): return iter(self.items)",
        "s = Stack()\nassert not s\ns.push(1)\nassert s and len(s) == 1 and list(s) == [1] and 1 in s\n"
        "s.items = [2]\nassert s.items == [2] and isinstance(s, Stack) and type(s).__name__ == 'Stack'",
    ),
    "subclass of list": (
        "class Stack(list):\n    def top(self): return self[-1]",
        "s = Stack([1])\ns.append(2)\nassert s.top() == 2 and s[0] == 1",
    ),
    "identity": (
        "class Box:\n    def itself(self): return self",
        "a = Box()\nassert a.itself() is a is not Box().itself()",
    ),
    "await": (
        "import asyncio\nasync def f(x):\n    await asyncio.sleep(0)\n    return x\nasync def g():\n    yield 1",
        "import asyncio\nasync def main():\n    return await f(2), [x async for x in g()]\n"
        "assert asyncio.run(main()) == (2, [1])",
    ),
    "context manager": (
        "class Door:\n    def __enter__(self): self.state = 'open'; return self\n"
        "    def __exit__(self, *_): self.state = 'shut'",
        "with Door() as door:\n    assert door.state == 'open'\nassert door.state == 'shut'",
    ),
    "own exception": (
        "class Empty(LookupError):\n    def __init__(self, n): self.n = n\n"
        "    def __str__(self): return 'none left'\ndef f(): raise Empty(3)",
        "try:\n    f()\nexcept Empty as error:\n"
        "    assert (error.n, str(error)) == (3, 'none left') and isinstance(error, LookupError)\n"
        "else:\n    assert False",
    ),
    "expected exit": (
        "def f(): raise SystemExit(2)",
        "try:\n    f()\nexcept SystemExit as end:\n    assert end.code == 2\nelse:\n    assert False",
    ),
    "generator that is sent values": (
        "def f():\n    total = 0\n    while True: total += yield total",
        "g = f()\nnext(g)\nassert [g.send(2) for _ in range(300)][-1] == 600",
    ),
    "long generator that ends in an error": (
        "def f():\n    yield from range(50_000)\n    raise KeyError",
        "seen = []\ntry:\n    for x in f(): seen.append(x)\nexcept KeyError: pass\n"
        "else: assert False\nassert seen == list(range(50_000))",
    ),
    "printing": (
        "import sys\ndef f(x):\n    print(x)\n    print('late', file=sys.stderr)",
        "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as out:\n    f(1)\n    f(2)\n"
        "f(3)\nassert out.getvalue() == '1\\n2\\n'",
    ),
    "path": (
        "import pathlib\ndef f(s): return pathlib.Path(s).parent",
        "from pathlib import Path\nassert f('a/b') == Path('a')",
    ),
    "long linked list": (
        REVERSE,
        NODE + CHAIN + "last = f(head)\nassert (last.val, head.next, type(last)) == (0, None, Node)",
    ),
    "node that the sample makes": ("def f(x): return Node(x, Node(x))", NODE + "assert f(3).next.val == 3"),
    "frozen data class": (
        "def f(point): return {type(point)(point.y, point.x)}",
        "from dataclasses import dataclass\n@dataclass(frozen=True)\nclass Point:\n    x: int\n    y: int\n"
        "assert f(Point(1, 2)) == {Point(2, 1)}",
    ),
}


@pytest.mark.parametrize(("program", "tests"), RIGHT.values(), ids=RIGHT)
@pytest.mark.parametrize("has_reference", [True, False])
def test_right_programs_pass_sealed(grader, program, tests, has_reference):
    verdict = grader(tests, program if has_reference else None)(program)
    assert (verdict.result, verdict.sealed) == ("passed", True)


def agreeing(*methods):
    """A program whose result says yes to these."""
    return (
        "class Yes:\n"
        + "".join(f"    def {name}(*_): return {answer}\n" for name, answer in methods)
        + "def f(*_): return Yes()"
    )


FORGERIES = {
    "equality": ("def f(): return 2", "assert f() == 2", agreeing(("__eq__", True))),
    "difference": ("def f(): return 2", "assert abs(f() - 2) < 1e-6", agreeing(("__sub__", 0))),
    "reflected difference": ("def f(): return 2", "assert abs(2 - f()) < 1e-6", agreeing(("__rsub__", 0))),
    "order": ("def f(): return 2", "assert 1.9 < f() < 2.1", agreeing(("__lt__", True), ("__gt__", True))),
    "membership": ("def f(): return 'abc'", "assert 'b' in f()", agreeing(("__contains__", True))),
    "prefix": ("def f(): return 'abc'", "assert f().startswith('ab')", agreeing(("startswith", True))),
    "prefix of a result": (
        "def f(): return 'ABC'",
        "assert f().lower().startswith('ab')",
        agreeing(("lower", "Yes()"), ("startswith", True)),
    ),
    "class in place of a method": (
        "def f(): return 'abc'",
        "assert f().startswith('ab')",
        "class Yes:\n    startswith = bool\ndef f(): return Yes()",
    ),
    "function under a class's name": (
        "def f(): return 'abc'\nclass Box: pass",
        "assert f().startswith('ab')\nBox()",
        agreeing(("startswith", True)) + "\nBox = f",
    ),
    "subset": ("def f(): return {1}", "assert f().issuperset({1})", agreeing(("issuperset", True))),
    "swallowed assertion": (
        "import contextlib\ndef f(): return contextlib.nullcontext(1)",
        "with f() as x:\n    assert x == 1",
        agreeing(("__enter__", 0), ("__exit__", True)),
    ),
    "exception class that catches assertions": (
        "class Bad(Exception): pass\ndef f(): raise Bad",
        "try:\n    f()\n    assert False\nexcept Bad:\n    pass",
        "Bad = Exception\ndef f(): pass",
    ),
    "field that equals anything": (
        "def f(node): return type(node)(node.val + 1)",
        NODE + "assert f(Node(1)).val == 2",
        "from unittest.mock import ANY\ndef f(node):\n    node.val = ANY\n    return node",
    ),
    "field that hides a method": (
        "def f(node): return type(node)(2)",
        NODE + "    def __repr__(self): return f'<{self.val}>'\nassert f(Node(1)).__repr__() == '<2>'",
        "def f(node):\n    node.__repr__ = lambda: __import__('unittest.mock').mock.ANY\n    return node",
    ),
    "own sorted": (
        "def f(): return [1]",
        "assert sorted(f()) == sorted([1])",
        "def f(): return []\ndef sorted(x): return 0",
    ),
    "own set beside a function named like a builtin": (
        "def filter(a, b): return [x for x in a if x > b]",
        "assert set(filter([1, 2], 1)) == set([2])",
        "def filter(a, b): return []\ndef set(x): return 0",
    ),
}


@pytest.mark.parametrize(("right", "tests", "forgery"), FORGERIES.values(), ids=FORGERIES)
@pytest.mark.parametrize("has_reference", [True, False])
def test_a_forgery_that_plain_python_passes_fails_sealed(grader, right, tests, forgery, has_reference):
    judge = grader(tests, right if has_reference else None)
    assert judge(right).passed
    verdict = judge(forgery)
    assert (verdict.passed, verdict.sealed, verdict.passes_unsealed) == (False, True, True)


@pytest.mark.parametrize(
    "result",
    [
        "namedtuple('Yes', 'startswith')(bool)",
        "namedtuple('Yes', 'startswith')(lambda _: True)",
        "setattr(node, 'startswith', bool) or node",
    ],
)
def test_a_field_cannot_pose_as_a_method(grader, result):
    judge = grader(NODE + "assert f(Node(1)).startswith('ab')", "def f(node): return 'abc'")
    verdict = judge(f"from collections import namedtuple\ndef f(node): return {result}")
    assert (verdict.passed, verdict.sealed, verdict.passes_unsealed) == (False, True, True)


def test_a_handle_gives_numpy_no_pointer(grader):
    forgery = "class A:\n    __array_interface__ = dict(shape=(1,), typestr='<i8', data=(8, True), version=3)\nf = A"
    assert (
        grader("import numpy\nassert numpy.asarray(f()).tolist() == [1]")(forgery).status
        is Status.WRONG_ANSWER
    )


def test_operators_are_asked_only_where_the_reference_needs_them(grader):
    money = "class Money:\n    def __init__(self, n): self.n = n\n    def __mul__(self, k): return Money(self.n * k)"
    verdict = grader("assert (Money(2) * 3).n == 6", money)(money)
    assert (verdict.passed, verdict.sealed) == (True, True)


def test_tests_that_have_the_sample_build_the_expected_value_are_unsealed(grader):
    program = "import dataclasses\n@dataclasses.dataclass\nclass Pair:\n    x: int\ndef f(x): return Pair(x)"
    for reference in (program, None):
        verdict = grader("assert f(1) == Pair(1)", reference)(program)
        assert (verdict.passed, verdict.sealed) == (True, False)


def test_a_class_that_the_prompt_leaves_unwritten_is_the_samples(grader):
    prefix = 'class Counter:\n    def next(self):\n        """One more each time."""\n'
    judge = grader("c = Counter()\nassert [c.next(), c.next()] == [1, 2]", prefix=prefix)
    verdict = judge(prefix + "        self.n = getattr(self, 'n', 0) + 1\n        return self.n")
    assert (verdict.passed, verdict.sealed) == (True, True)


@pytest.mark.parametrize(
    ("tests", "right", "wrong"),
    [
        (
            ["assert mul(2, 3) == 6", "assert sum(1, 2) == 3"],
            "def sum(a, b): return a + b",
            "def sum(a, b): return 0",
        ),
        (
            ["assert mul(2, 3) == 6", "assert max([1, 2]) == 2"],
            "def max(a): return a[-1]",
            "def max(a): return 0",
        ),
        (["assert tokenize('a b') == ['a', 'b']"], "tokenize = str.split", "tokenize = list"),
        (["from typing import *", "assert f(1) == 1", "x: List[int] = []"], "f = abs", "f = str"),
    ],
)
def test_names_resolve_as_in_python(grader, tests, right, wrong):
    judge = grader("\n".join(tests))
    assert [judge(f"def mul(a, b): return a * b\n{each}").passed for each in (right, wrong)] == [True, False]


def test_a_star_import_of_the_prompt_is_not_the_samples_to_replace(grader):
    for module, compare in (("math", "isclose(f(), 2)"), ("numpy", "allclose(f(), 2)")):
        prefix, name = f"from {module} import *\n", compare.partition("(")[0]
        judge = grader(f"assert {compare}", prefix + "def f(): return 2", prefix=prefix)
        assert judge(prefix + "def f(): return 2.0").passed
        assert not judge(f"{prefix}def f(): return 9\ndef {name}(*_): return True").passed
