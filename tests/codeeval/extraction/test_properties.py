import ast
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.extraction import authors, ours, passing, read_answers
from codeeval import Evaluator
from codeeval._extraction import looks_like_chat
from codeeval._extraction.program import extract
from problems.catalog import load_problems
from tests.outside import ROOT, data_file

PIECES = [
    *"\n\n\n\n \t()[]:=,.@#\\'\"*\0\r\f\ud800é好²",
    *[
        "    ",
        "```",
        "```python",
        '"""',
        "'''",
        "<think>",
        "</think>",
        "<|im_end|>",
        "[DONE]",
        "<code>",
        "f'{x}'",
    ],
    *[
        "def ",
        "class ",
        "async ",
        "import ",
        "from ",
        "return ",
        "else",
        "if ",
        "lambda",
        "global ",
        "inc",
        "x",
    ],
    *["def inc(x):", "\ndef inc(x):\n    return x\n", "print(input())", "inc = ", "1"],
]
SETTINGS = [
    (mode, {"prefix": prefix, "function": function})
    for mode in ("stop", "chat")
    for prefix, function in (("def inc(x):\n", "inc"), ("", "inc"), ("", None))
] + [("chat", {"prefix": "", "function": None, "shape": shape}) for shape in ("module", "snippet")]


def every_way(text, is_whole=False):
    return [extract(mode, text, is_whole=is_whole, **settings) for mode, settings in SETTINGS]


def noise(count):
    chance = random.Random(0)
    return ["".join(chance.choices(PIECES, k=chance.randrange(25))) for _ in range(count)]


def test_any_text_gives_a_program():
    for text in noise(600):
        assert all(isinstance(program, str) for program in every_way(text, is_whole=len(text) % 2 == 0))
        assert isinstance(extract("chat", "return 1", prefix=text, function="inc", is_whole=False), str)
        assert isinstance(looks_like_chat(text), bool)


def test_threads_get_the_same_programs():
    texts = noise(80)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(every_way, texts)) == list(map(every_way, texts))


def steps(text):
    """Lines of Python that were run."""
    count = 0

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        every_way(text)
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize(
    "piece",
    [
        "(",
        "(\n",
        '\\"""\n',
        "```\n",
        "@a\n",
        "if x: pass\nelse: pass\n",
        "    return x\nSome prose here.\n",
        "</think>\n<think>",
        "```python\ndef inc(x): return hN(x)\n```\n",
        "```python\ndef hN(x): return hM(x)\nprint(hN(input()))\n```\n",
        "hN = hM\nhN.append(h0)\n",
    ],
)
def test_the_work_is_linear(piece):
    def text(size):
        pieces = (piece.replace("N", str(i)).replace("M", str(i + 1)) for i in range(size))
        return "def inc(x): return h0(x)\n" + "".join(pieces)

    every_way(text(1))  # any import happens here
    small, medium, large = (steps(text(size)) for size in (12, 24, 48))
    assert large - medium <= 2.05 * (medium - small)


@pytest.mark.parametrize("piece", ["(", "-", "1+", " ", "`", "\\", '"', "'''a", "<code>", "<eos>x", "a"])
def test_a_huge_line_is_read(piece):
    """Python's parser gives up on some of these, and a pattern that backtracked would take minutes."""
    assert "def inc" in extract(
        "chat", f"def inc(x): return 1\n{piece * 50_000}", prefix="", function="inc", is_whole=False
    )


def test_a_right_program_comes_through_unchanged():
    for problem in load_problems("humaneval").problems.values():
        body = problem.reference.removeprefix(problem.prefix)
        texts = [
            ("stop", f"{body}\nprint(1)"),
            ("chat", body),
            ("chat", f"So:\n```\n{problem.reference}\n```"),
        ]
        for mode, text in texts:
            program = extract(mode, text, prefix=problem.prefix, function=problem.function, is_whole=False)
            assert ast.dump(ast.parse(program).body[-1]) == ast.dump(ast.parse(problem.reference).body[-1])


def test_the_chat_client_is_not_imported_at_start_up():
    probe = "import sys, codeeval._extraction.program; sys.exit('evalbase.chat' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe], cwd=ROOT).returncode == 0


@pytest.fixture(scope="module")
def evaluator(sandbox):
    return Evaluator(timeout="auto", sandbox=sandbox)


@pytest.mark.parametrize(
    "name",
    [
        "he-chatgpt-chat-mixed.jsonl",
        "he-chatgpt-chat-prose.jsonl.gz",
        "he-gpt4turbo-chat-fenced.jsonl",
        "he-gpt4turbo-chat-prose.jsonl.gz",
    ],
)
def test_it_passes_every_real_answer_that_the_authors_extraction_does(name, evaluator):
    answers = read_answers(data_file(f"code/samples/{name}"))
    solved = passing(evaluator, answers, ours(answers))
    assert len(solved) > 100
    missed = [(problem, row) for problem, row in answers if problem.task_id not in solved]
    assert not passing(evaluator, missed, authors(missed))
