import pytest

from codeeval._extraction.program import extract

PREFIX = 'def inc(x):\n    """Add one."""\n'
BODY = "    return x + 1\n"


def stop(text, prefix=PREFIX, function="inc", is_whole=False):
    return extract("stop", text, prefix=prefix, function=function, is_whole=is_whole)


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "def inc(x):\n    return x",
        "@cache\ndef other(",
        "class A: pass",
        "print(inc(1))",
        "if __name__ == '__main__':\n    inc(input())",
        '"""\nAnother problem',
        "```\nThat's all.",
        "<|endoftext|>    return x",
        "This adds one.",
    ],
)
def test_it_cuts_after_the_body(rest):
    assert stop(BODY + rest) == PREFIX + BODY
    assert stop(PREFIX + BODY + rest, is_whole=True) == PREFIX + BODY


@pytest.mark.parametrize(
    "body",
    [
        '    s = """\ndef a():\n```\n"""\n    return s\n',
        "    return [\n1,\n]\n",
        "    y = 1\n# a comment\n\n\n\n    return y\n",
        "    return '</s>'\n",
        "    return '<eos>A'\n",
        "    return x + \\\n1\n",
        "    bad  syntax\n  return x\n",
    ],
)
def test_what_only_looks_like_an_end_stays(body):
    assert stop(f"{body}print(1)") == PREFIX + body


def test_a_repeated_signature_is_the_answer():
    assert stop(f"def inc(x):\n{BODY}print(inc(1))") == f"{PREFIX}def inc(x):\n{BODY}"


@pytest.mark.parametrize("prefix", ["", '"""\nAdd one.\n"""\n'])
@pytest.mark.parametrize(
    "rest", ["assert inc(1) == 3", '"""\nNext.\n"""', "y = inc(input())", "def inc(x): 0"]
)
def test_without_a_signature_the_helpers_stay(prefix, rest):
    code = "import math\ndef inc(x):\n    return x + one()\ndef one():\n    return 1\n"
    assert stop(code + rest, prefix) == prefix + code


def test_a_script_is_cut_only_at_a_mark():
    code = "def f():\n    return 1\nprint(f())\n"
    assert stop(f"{code}```\nDone.", "", None) == code
