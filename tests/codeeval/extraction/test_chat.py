"""Each answer is extracted and then judged in the sandbox. FENCE stands for three backticks."""

import pytest

from codeeval._extraction import looks_like_chat
from codeeval._extraction.program import extract

GOOD = "def inc(x): return x+1"
BAD = "def inc(x): return x"


def fenced(code, language="python"):
    return f"FENCE{language}\n{code}\nFENCE\n"


def chat(text, prefix="def inc(x):\n", function="inc", is_whole=False):
    return extract("chat", text.replace("FENCE", "```"), prefix=prefix, function=function, is_whole=is_whole)


ANSWERS = {
    "no language": f"Sure:\nFENCE\n{GOOD}\nFENCE",
    "unclosed fence": f"Sure:\nFENCEpython\n{GOOD}",
    "closing fence alone": f"{GOOD}\nFENCE",
    "closing fence, then prose": f"{GOOD}\nFENCE\nThat's it (I hope.",
    "fences on the code's lines": f"Here: FENCEpython\n{GOOD}FENCE",
    "all on one line": f"FENCEpython {GOOD}FENCE",
    "prose after the closing fence": f"FENCEpython\n{GOOD}\nFENCE This adds one.",
    "tildes and capitals": f"~~~Python\n{GOOD}\n~~~",
    "tags": f"[PYTHON]\n{GOOD}\n[/PYTHON]",
    "tags on the code's line": f"<answer>{GOOD}</answer>",
    "in a list": "1. Write it:\n   FENCEpython\n   def inc(x):\n       return x+1\n   FENCE\n2. Done.",
    "CRLF": f"Sure:\r\nFENCEpy\r\n{GOOD}\r\nFENCE\r\n",
    "bare among prose": f"Here's how (it's '''easy:\n\n{GOOD}\n\nif you like it, say so.\n好的。",
    "end mark": f"{GOOD}<|im_end|>\n{BAD}",
    "reasoning never opened": f"{BAD}\nno, redo</think>\n{GOOD}",
    "reasoning with a fence": f"<think>\n{fenced(BAD)}</think>\n    return x+1",
    "demo": f"{GOOD}\nprint(inc(int(input())))",
    "demo's variables": f"{GOOD}\nx = int(input())\ny = [0] * x\nassert inc(1) == 3",
    "demo hides a builtin": "def inc(x): return sum([x, 1])\nsum = 0",
    "demo's import": f"import pytest\n{GOOD}\n@pytest.mark.slow\ndef test(): assert inc(1)",
    "demo behind two functions": f"{GOOD}\ndef show(): inc(input())\ndef main(): show()\nmain()",
    "setup by a call": "T = []\ndef fill(): T.append(1)\nfill()\ndef inc(x): return x + T[0]",
    "alias": "class S:\n    def up(self, x): return x + 1\ninc = S().up",
    "usage block": f"{fenced(GOOD)}Use it so:\n{fenced('print(inc(int(input())))')}",
    "helper before": f"{fenced('def one(): return 1')}Then:\n{fenced('def inc(x): return x + one()')}",
    "helper after": fenced("def inc(x): return x + one()") + fenced("ONE = 1\ndef one(): return ONE"),
    "helper corrected": fenced("def one(): return 0\ndef inc(x): return x+one()")
    + fenced("def one(): return 1"),
    "import after": fenced("@cache\ndef inc(x): return x+1") + fenced("from functools import cache"),
    "helper in an f-string": fenced("ONE = 1") + fenced("def inc(x): return x + int(f'{ONE}')"),
    "table": "T = {}\nfor i in range(9):\n    T[i] = i + 1\ndef inc(x): return T[x]",
    "table's size": "N = 1\nN += 1\ndef inc(x): return N",
    "precision": "from decimal import *\ngetcontext().prec = 60\n"
    "def inc(x): return int(Decimal(10**50) + x + 1 - 10**50)",
    "precision, set afterwards": "from decimal import Decimal, getcontext\n"
    "def inc(x): return int(Decimal(10**50) + x + 1 - 10**50)\ncontext = getcontext()\ncontext.prec = 60",
    "setting in another block": fenced(
        "from decimal import Decimal, Context, setcontext\nsetcontext(Context(60))"
    )
    + fenced("def inc(x): return int(Decimal(10**50) + x + 1 - 10**50)"),
    "recursion limit": "import sys\nsys.setrecursionlimit(9000)\n"
    "def inc(x, n=3000): return inc(x, n - 1) if n else x + 1",
    "seed": "from random import seed, random\nseed(0)\ndef inc(x): return x + (random() == 0.8444218515250481)",
    "demo's setting": f"import nowhere\nnowhere.use('Agg')\n{GOOD}",
    "dispatch": "from functools import singledispatch\n@singledispatch\ndef inc(x): return None\n"
    "@inc.register\ndef _(x: int): return x + 1",
    "dispatch by a call": "from functools import singledispatch\n@singledispatch\ndef inc(x): return None\n"
    "inc.register(int, lambda x: x + 1)",
    "registered helper that recurses": "OPS = {}\ndef op(f): OPS[1] = f\ndef inc(x): return OPS[1]() if x else 1\n"
    "@op\ndef one(): return inc(0) + 1",
    "table of helpers that recurse": "def inc(x): return OPS[x]() if x else 1\n"
    "def one(): return inc(0) + 1\nOPS = {1: one}",
    "table filled with the function": "OPS = []\ndef inc(x): return OPS[0](0) + 1 if x else 1\nOPS.append(inc)",
    "function's own table": "def inc(x): return inc.seen[x]\ninc.seen = {}\ninc.seen[1] = 2",
    "logger": "import logging\nlog = logging.getLogger(__name__)\ndef inc(x): return log.debug(x) or x + 1",
    "demo by map": "def inc(x):\n    for y in [x]:\n        return y + 1\ny = list(map(inc, [None]))",
    "closing tag in a string": fenced('def inc(x):\n    s = "</think>"\n    return len(s) - 6'),
    "opening tag in a docstring": fenced('def inc(x):\n    """\n    <think>\n    """\n    return x + 1'),
    "tag in a comment": f"<think>a</think>{fenced('def inc(x):' + chr(10) + '    return x + 1  # not </think>')}",
    "guarded import": "try:\n    from nowhere import add\nexcept ImportError:\n    from operator import add\n"
    "def inc(x): return add(x, 1)",
    "default from a global": "step = 1\ndef inc(x, step=step): return x + step",
    "wrapper": f"{BAD}\ninc = (lambda f: lambda x: f(x) + 1)(inc)",
    "lambda": "inc = lambda x: x + 1",
    "draft, then answer": f"{fenced(BAD)}No, rather:\n{fenced(GOOD)}",
    "answer, then signature": fenced(GOOD) + fenced("def inc(x):\n    # as above\n    ..."),
    "answer, then one cut off": fenced(GOOD) + "FENCEpython\ndef inc(x):\n    return max(x,",
    "answer, then pseudocode": fenced(GOOD) + fenced("def inc(x):\n    add one to x", ""),
    "another language": fenced(GOOD) + fenced("def inc(x)\n  x\nend", "ruby"),
    "fence in a docstring": fenced(
        'def inc(x):\n    """\n    FENCE\n    inc(1)\n    FENCE\n    """\n    return x+1'
    ),
    "string at the margin": fenced('def inc(x):\n    s = """\na b"""\n    return len(s) - 2'),
    "comment at the margin": "def inc(x):\n    x += 1\n# done\n    return x",
    "long signature": "def inc(\n    x: int,\n) -> int:\n    return x + 1",
    "match": "def inc(x):\n    match x:\n        case 1:\n            return 2",
    "decorated": "import functools\n\n@functools.lru_cache(\n    None\n)\ndef inc(x):\n    return x + 1",
    "body": "    y = x + 1\n    return y",
    "body by three spaces": "   y = x + 1\n   return y",
    "body with a short first line": "   y = x + 1\n    return y",
    "body at the margin": "if x:\n    return x + 1\nreturn 0",
    "body stripped": "if not x:\n        return 0\n    else:\n        y = 2\n    return y",
    "body by tabs": "\tif x:\n\t\treturn x + 1",
    "body among prose": f"The body:\n{fenced('    return x + one()')}with\n{fenced('def one(): return 1')}",
    "body, helper and demo": "    return x + one()\n\ndef one():\n    return 1\n\nprint(inc(input()))",
    "body with an inner function": "    def one():\n        return 1\n    return x + one()",
    "body with a namesake": "    inc = x\n    inc += 1\n    return inc",
}


@pytest.mark.parametrize("name", ANSWERS)
def test_the_answer_passes(name, sandbox):
    program = chat(ANSWERS[name])
    assert list(sandbox.run_calls(program, "inc", [(1,)]).results) == [2], program


@pytest.mark.parametrize(
    "text",
    [
        f"{GOOD}\nno, redo</think>\n{BAD}",
        f"<think>\n{fenced(GOOD)}",
        f"{fenced(GOOD)}Better:\n{fenced(BAD)}",
        "def increment(x): return x + 1",
        "def inc(x):\n    not quite python\n    return x + 1",
        "def inc(x):\n    y = 1\n  return x + y",
        fenced(GOOD) + fenced("def inc(x):\n    return x plus 1"),
        "I cannot help with that.",
        "",
    ],
)
def test_a_wrong_answer_is_not_mended(text, sandbox):
    assert list(sandbox.run_calls(chat(text), "inc", [(1,)]).results) != [2]


@pytest.mark.parametrize("text", ["def inc(x):\n    yield x + 1\nprint(inc(input()))", "yield x + 1"])
def test_a_generator_is_kept(text):
    assert chat(text) == "def inc(x):\n    yield x + 1\n"


def test_the_prompts_imports_and_helpers_come_first():
    context = "from typing import List\n\ndef one():\n    return 1\n"
    program = chat(
        f"from __future__ import annotations\n{GOOD}", prefix=f'{context}\ndef inc(x):\n    """Doc."""\n'
    )
    assert program == f"from __future__ import annotations\n\n{context}\n{GOOD}\n"


@pytest.mark.parametrize("prompt", ["def inc(x):\n", "def inc(x):"])
def test_a_whole_text_may_hold_the_prompt(prompt):
    assert chat(prompt + fenced(GOOD), is_whole=True) == f"{GOOD}\n"


def test_what_only_the_tests_use_is_kept():
    code = f"import math\n\nclass Pair:\n    size = 2\n\n{GOOD}\n"
    assert chat(fenced(code), prefix="") == code


def test_a_method_keeps_its_class():
    code = "class Solution:\n    def inc(self, x):\n        return x + 1\n"
    assert chat(fenced(f"{code}print(Solution().inc(1))"), prefix="") == code


SCRIPT = "n = int(input())\nif __name__ == '__main__':\n    print(n + 1)"
SCRIPTS = {
    "fenced": f"Read it:\n{fenced(SCRIPT)}Run:\n{fenced('python a.py', 'sh')}It prints\n{fenced('2', '')}",
    "bare": f"Here it is:\n{SCRIPT}\nThat reads a number.",
    "draft": fenced("print(input())") + fenced(SCRIPT),
    "example": fenced(SCRIPT) + fenced("print(41 + 1)"),
    "helper": fenced("def inc(x): return x + 1\nprint(inc(5))") + fenced("print(inc(int(input())))"),
    "call in a later block": fenced("def main():\n    print(int(input()) + 1)") + fenced("main()"),
    "in a list": "- So:\n  FENCEpython\n  n = int(input())\n  print(n + 1)\n  FENCE",
    "stars": "*a, = map(int, input().split())\n[print(x + 1) for x in a]",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_keeps_its_top_level(name, sandbox):
    program = chat(SCRIPTS[name], prefix="", function=None)
    assert sandbox.run_script(program, stdin="1\n").stdout == b"2\n", program


def test_a_refusal_is_not_an_empty_script():
    assert chat("I cannot do that.", prefix="", function=None) == "I cannot do that."


@pytest.mark.parametrize("text", [f"```\n{GOOD}\n```", f"Here is the code.\n{GOOD}", f"hm</think>{GOOD}"])
def test_chat_is_noticed(text):
    assert looks_like_chat(text)


@pytest.mark.parametrize(
    "text", ["    return x + 1", GOOD, "import os\n", "", "x = '```'", "a" * 900 + " = 1"]
)
def test_code_is_not_taken_for_chat(text):
    assert not looks_like_chat(text)
