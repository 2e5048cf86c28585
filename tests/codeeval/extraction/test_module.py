"""Answers that are a whole module, or a piece to paste into a program."""

import pytest

from codeeval._extraction.program import extract

STACK = "class Stack:\n    def size(self):\n        return 1\n"
MAKE = "def make():\n    return Stack()\n"
MODULE = f"{STACK}\n{MAKE}"


def fenced(code):
    return f"```python\n{code}\n```\n"


def chat(text, shape="module", prefix=""):
    return extract("chat", text, prefix=prefix, function=None, is_whole=False, shape=shape)


SAME_MODULE = {
    "bare": f"Here it is:\n{MODULE}\nThat is all.",
    "two blocks": f"{fenced(STACK)}And then:\n{fenced(MAKE)}",
    "draft": fenced("class Stack:\n    not python") + fenced(MODULE),
    "quoted signature": fenced(MODULE) + fenced("def make():\n    ..."),
    "cut off": fenced(MODULE) + "```python\ndef make():\n    return Stack(",
    "main block": fenced(f"{MODULE}if __name__ == '__main__':\n    make()"),
    "demo": fenced(f"{MODULE}text = open('a').read()\ns = make()\ns.push(text)\nprint(s.size())"),
    "demo's results": fenced(f"{MODULE}n = int(input())\nm = n + 1"),
    "silent demo": fenced(f"{MODULE}\n# Example usage:\ns = make()\ns.pop()"),
    "bare call": fenced(f"{MODULE}make()"),
    "usage block": fenced(MODULE) + fenced("from stack import make\ns = make()\ns.pop()"),
    "own pytest": fenced(
        f"import pytest\n{MODULE}@pytest.fixture\ndef s(): return make()\ndef test_it(s): assert s"
    ),
    "own unittest": fenced(MODULE)
    + fenced(
        "import unittest\nfrom solution import *\nclass T(unittest.TestCase):\n    pass\nunittest.main()"
    ),
}


@pytest.mark.parametrize("name", SAME_MODULE)
def test_only_the_module_is_kept(name):
    assert chat(SAME_MODULE[name]) == MODULE


@pytest.mark.parametrize(
    "code",
    [
        "import math\nLIMIT = 3\nclass Empty(Exception):\n    pass\n",
        "VERSION = 2\nnames = ['a']\n",
        f"{STACK}default = Stack()\n",
        f"{STACK}Stack.limit = 3\n",
        "def sieve(n):\n    return [n]\nPRIMES = sieve(9)\n",
        "T = {}\nfor i in range(3):\n    T[i] = i\ndef get(i):\n    return T[i]\n",
        "KINDS = {}\ndef register(kind):\n    KINDS[kind] = 1\nregister('a')\n",
        "def load():\n    global T\n    T = 1\nload()\n",
        "from decimal import getcontext\ngetcontext().prec = 50\ndef f():\n    return 1\n",
        "import yaml\ndef f(text):\n    print(yaml.safe_load(text))\n",
        "def test_prime(n):\n    return n == 2\n",
        "from functools import singledispatch\n@singledispatch\ndef f(x):\n    return 0\n"
        "@f.register\ndef _(x: int):\n    return 1\n@f.register\ndef _(x: str):\n    return 2\n",
    ],
)
def test_what_tests_may_use_is_kept(code):
    assert chat(f"Sure.\n{fenced(code)}").replace("\n\n", "\n") == code


def test_a_variable_that_is_shown_stays_if_a_definition_uses_it():
    code = "stock = {}\n\ndef count():\n    return len(stock)\n"
    assert chat(fenced(f"{code}print(stock)")) == code


def test_a_corrected_definition_comes_last():
    better = "def make():\n    return None\n"
    assert chat(fenced(MODULE) + fenced(better)) == f"{MODULE}\n{better}"


def test_the_prefix_comes_first():
    assert chat(fenced(MODULE), prefix="import os\n") == f"import os\n\n{MODULE}"


@pytest.mark.parametrize("shape", ["module", "snippet"])
def test_a_refusal_is_not_an_empty_program(shape):
    assert chat("I cannot do that.", shape) == "I cannot do that."


@pytest.mark.parametrize(
    "text",
    [
        f"Use this:\n{fenced('    return a + 1')}Then:\n{fenced('print(f(1))')}",
        "<code>\n    return a + 1\n</code>\nEND SOLUTION",
        "    return a + 1\nEND SOLUTION",
        "    return a + 1\n</code>\n<code>\nprint(f(1))\n</code>",
        "<think>End with </code>.</think>\n    return a + 1",
    ],
)
def test_a_snippet_keeps_its_indentation(text):
    assert chat(text, "snippet").strip("\n") == "    return a + 1"


@pytest.mark.parametrize("end", ["\n</code>", "</code>", "\nEND SOLUTION", "\n# SOLUTION END", "\n```"])
def test_a_continuation_ends_where_its_gap_does(end):
    text = extract(
        "stop", f"a = 1\nb = 2{end}\nc = 3", prefix="", function=None, is_whole=False, shape="snippet"
    )
    assert text.rstrip() == "a = 1\nb = 2"
