"""A loop that provably never ends is stopped early. No loop that would end may be taken for one."""

import random
import textwrap

import pytest

from codeeval import Evaluator, Status, report
from codeeval._grading.loop_detection import loops, states
from tests.running import read_rows, write_rows

LONG = 600


def body(text):
    return textwrap.indent(textwrap.dedent(text).strip("\n"), "    ") + "\n"


def proof(text, inert=("math",)):
    """The loop that a watch proves endless as the text runs here, or None if the text runs to its end."""
    source = f"def f():\n{body(text)}f()"
    try:
        code = loops.watched(source, inert)
    except ValueError:
        code = compile(source, "<test>", "exec")
    try:
        exec(code, {"__watch__": states.watch})
    except states.EndlessLoop as error:
        return str(error)
    return None


ENDLESS = {
    "nothing changes": "n = 1\nwhile n < 5:\n    n *= n",
    "a cycle": "a, b = 3, 7\nwhile a != b:\n    a, b = b, a",
    "a cycle that starts late": "n = 0\nwhile n != -1:\n    n = n + 1 if n < 180 else 170",
    "tallies grow": "n, a, b = -7, 0, 0.5\nwhile n:\n    a += n % 2\n    b = b - 1\n    n //= 10",
    "a list is rotated": "a = [2, 1, 3]\nwhile a != sorted(a):\n    a.append(a.pop(0))",
    "a dict is rewritten": "d = {'a': 1}\nwhile d:\n    d['a'] = 1 - d['a']",
    "a break is never reached": "n = 1\nwhile True:\n    if n % 2 == 0:\n        break",
    "it has an else": "n = 1\nwhile n:\n    pass\nelse:\n    n = 2",
    "a name stays unbound": "n = 1\nwhile n:\n    if n is None:\n        m = 1",
    "it uses math": "import math\nn = 4.0\nwhile n > 0.5:\n    n = math.floor(math.sqrt(n))",
    "it has a comprehension": "s = 'a'\nwhile len(s) < 3:\n    s = ''.join([c for c in s if c != 'a'])",
}


@pytest.mark.parametrize("text", ENDLESS.values(), ids=ENDLESS)
def test_a_loop_that_repeats_its_state_is_proved_endless(text):
    assert proof(text) == next(line for line in text.split("\n") if line.startswith("while"))


def test_the_inner_or_the_outer_loop_is_named_whichever_is_endless():
    nest = "i = 1\nwhile i:\n    j = 0\n    while j < 3:\n        j += {}"
    assert [proof(nest.format(step)) for step in (0, 1)] == ["while j < 3:", "while i:"]


# Each looks the same turn after turn to a watcher that misses one thing.
ENDING = {
    "the same loop is entered again": "for _ in range(3):\n    i = 0\n    while i < 150:\n        i += 1",
    "an iterator": f"it = iter([1] * {LONG} + [0])\nwhile next(it):\n    pass",
    "a generator": f"it = (i < {LONG} for i in range(9999))\nwhile max(zip('a', it))[1]:\n    pass",
    "a bound method": f"take = ([0] + [1] * {LONG}).pop\nwhile take():\n    pass",
    "a function": f"def more(a=[]):\n    a.append(1)\n    return len(a) < {LONG}\nwhile more():\n    pass",
    "a function named like a builtin": f"a = [0] + [1] * {LONG}\nlen = lambda _: a.pop()\nwhile len(0):\n    pass",
    "an object": f"class A:\n    real = 0\na = A()\nwhile a.real < {LONG}:\n    a.real += 1",
    "a subclass": (
        f"class A(int):\n    left = [0] + [1] * {LONG}\n    __bool__ = lambda _: bool(A.left.pop())\n"
        "a = A()\nwhile a:\n    pass"
    ),
    "a list deep inside": f"a = ({{0: [[0]]}},)\nwhile a[0][0][0][0] < {LONG}:\n    a[0][0][0][0] += 1",
    "a tally that is read": f"n = 0\nwhile True:\n    n += 1\n    if n > {LONG}:\n        break",
    "a tally that adds itself": "n = 1.0\nwhile True:\n    n += int(n)\n    if not 1:\n        break",
    "a tally that is a list": f"a = b = []\nb = [a]\nwhile len(b[0]) < {LONG}:\n    a += [1]",
    "a tally that is an object": (
        f"class A:\n    n = 0\n    def __iadd__(a, _):\n        A.n += 1\n        1 / ({LONG} - A.n)\n"
        "        return a\na, go = A(), 1\nwhile go:\n    a += 1"
    ),
    "a product is no tally": "n, go = 1, 1\nwhile go:\n    n *= 10\n    0.5 * n",
    "a class's own variable": f"n = 0\nclass A:\n    n = 0\n    while n < {LONG}:\n        n += 1",
    "it yields": f"def g(go):\n    while go:\n        yield\nfor _ in zip(range({LONG}), g(1)):\n    pass",
    "a changed math": (
        f"import math\nreal, math.e = math.e, iter([1] * {LONG} + [0])\ntry:\n"
        "    while max(zip('a', math.e))[1]:\n        pass\nfinally:\n    math.e = real"
    ),
}


@pytest.mark.parametrize("text", ENDING.values(), ids=ENDING)
def test_a_loop_that_ends_is_not_taken_for_endless(text):
    guarded = f"try:\n{body(text)}except ArithmeticError:\n    pass"
    assert proof(guarded) is None


SHARED = []
NOT_ALIKE = {
    "1 and True": (1, True),
    "1 and 1.0": (1, 1.0),
    "the two zeros": (0.0, -0.0),
    "text and bytes": ("a", b"a"),
    "a list and a tuple": ([1], (1,)),
    "the order of a dict": ({1: 0, 2: 0}, {2: 0, 1: 0}),
    "one list twice and two lists": ([SHARED, SHARED], [[], []]),
    "two builtins": (min, max),
    "NaN": (float("nan"), float("nan")),
    "sets": ({1}, {1}),
}


@pytest.mark.parametrize("pair", NOT_ALIKE.values(), ids=NOT_ALIKE)
def test_values_that_could_behave_differently_are_no_repeat(pair):
    def repeats(*values):
        turn = states.watch("loop", [iter(values).__next__], [])
        try:
            return not all(turn() for _ in range(states._UNWATCHED_TURNS + len(values)))
        except states.EndlessLoop:
            return True

    assert (repeats(*pair), repeats([1, "a"], [1, "a"])) == (False, True)


@pytest.mark.parametrize(
    "line", ["if n: import signal", "from threading import Timer", "__import__('os')", "def __del__(_): pass"]
)
def test_nothing_is_watched_in_a_program_that_something_else_could_interrupt(line):
    loop = "n = 1\nwhile n:\n    pass\n"
    loops.watched(loop, ["math"])
    with pytest.raises(ValueError, match="from outside"):
        loops.watched(loop + line, ["math"])


def random_loop(chance):
    def value():
        a, b = chance.choice("xyzt"), chance.choice(["x", "y", "z", "len(a)", "a[0]", "1", "7"])
        return chance.choice(
            [a, b, f"{a} + {b}", f"{a} - {b}", f"{a} // 2", f"({a} * {b} + 1) % {chance.randint(2, 400)}"]
        )

    def condition():
        return f"{value()} {chance.choice(['<', '>', '!=', '!=', '=='])} {chance.randint(-400, 400)}"

    def step():
        name = chance.choice("xyzt")
        return chance.choice([
            f"{name} = ({value()}) % 1000", f"{name} += {chance.choice(['1', 'len(a)'])}", f"{name} = {name} - 1",
            f"a[0] = ({value()}) % 1000", "a.append(a.pop(0))", "a.reverse()", f"if {condition()}: break",
            f"if {condition()}: continue", f"if {condition()}: {name} += 1",
        ])  # fmt: skip

    start = f"x, y, z, t, a = {', '.join(str(chance.randint(-9, 9)) for _ in range(4))}, [1, 2, 3]"
    test = chance.choice([condition(), f"abs({chance.choice('xyzt')}) < 250"])
    return start, test, "".join(f"\n    {step()}" for _ in range(chance.randint(1, 4)))


class OutOfTurns(Exception):
    pass


def test_no_random_loop_that_is_proved_endless_ends_and_watching_changes_no_result():
    def ending(code, turns):
        left = iter(range(turns, -1, -1))

        def turn():
            if not next(left):
                raise OutOfTurns
            return True

        def watch(*arguments):
            watcher = states.watch(*arguments)
            return lambda: turn() and watcher()

        scope = {"turn": turn, "__watch__": watch}
        try:
            exec(code, scope)
        except (OutOfTurns, states.EndlessLoop) as error:
            return type(error)
        return [scope[name] for name in "xyzta"]

    chance, proved, ended_while_watched = random.Random(0), 0, 0
    for _ in range(600):
        start, test, steps = random_loop(chance)
        plain = f"{start}\nwhile turn() and {test}:{steps}"
        watched = ending(loops.watched(f"{start}\nwhile {test}:{steps}", []), 1000)
        if watched is states.EndlessLoop:
            proved += 1
            assert ending(plain, 3000) is OutOfTurns, plain
        else:
            assert watched == ending(plain, 1000), plain
            ended_while_watched += watched is not OutOfTurns and ending(plain, 100) is OutOfTurns
    assert min(proved, ended_while_watched) > 20


STUCK = body("while x < 2:\n    x *= x\nreturn x")
SLOW = body("n = 0\nwhile n < 10**7:\n    n += 1\nreturn x + 1")


def test_a_proved_loop_times_out_long_before_its_limit_and_an_unproved_one_at_it(judge):
    proved, unproved = judge(STUCK, timeout=0.4), judge(STUCK.replace("x *= x", "id(x)"), timeout=0.4)
    for verdict in (proved, unproved):
        assert (verdict.status, verdict.result, verdict.exception) == (Status.TIMEOUT, "timed out", None)
        assert (verdict.failing_call, verdict.failing_test) == ("inc(1)", "assert candidate(1) == 2")
    assert (proved.endless_loop, unproved.endless_loop) == ("while x < 2:", None)
    assert proved.cpu_seconds < 0.4 <= unproved.cpu_seconds


def test_a_slow_loop_gets_its_whole_limit_unwatched(judge):
    verdict = judge(SLOW.replace("x + 1", "x + 1 + ('__watch__' in globals())"), timeout=20)
    assert (verdict.status, verdict.endless_loop) == (Status.PASSED, None)
    assert verdict.cpu_seconds > 0.03


def test_a_bare_while_true_runs_to_its_limit(judge):
    assert judge(body("while True:\n    pass"), timeout=0.3).cpu_seconds >= 0.3


def test_a_loop_that_an_alarm_ends_passes(judge):
    escape = """
        if x: import signal
        signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
        signal.setitimer(signal.ITIMER_REAL, 0.5)
        try:
            while x:
                pass
        except ZeroDivisionError:
            return x + 1
    """
    assert judge(body(escape)).passed


def test_tests_that_give_up_on_a_call_are_left_to_do_so(judge):
    steps = "import threading\ncall = threading.Thread(target=f, args=[1])\ncall.start()\ncall.join(0.3)"
    test = f"def check(f):\n    assert f(2) == 2\n{body(steps)}"
    assert judge(STUCK, test=test).passed


def test_tests_cannot_catch_the_proof(judge):
    test = "def check(f):\n    assert f(2) == 2\n    try:\n        f(1)\n    except BaseException:\n        pass\n"
    verdict = judge(STUCK, test=test)
    assert (verdict.status, verdict.endless_loop) == (Status.TIMEOUT, "while x < 2:")


def test_the_results_and_the_report_name_the_loop(sandbox, problem_file, tmp_path):
    samples = write_rows(tmp_path / "samples.jsonl", [{"task_id": "inc", "completion": STUCK}])
    results = tmp_path / "results.jsonl"
    Evaluator(problem_file(), sandbox=sandbox).evaluate(samples, k=[1], output=results)
    assert read_rows(results)[0]["endless_loop"] == "while x < 2:"
    assert "never ends" in report(results).read_text(encoding="utf-8")
