"""ClassEval (Du et al., 2023): a whole class, with a unittest class for each of its methods."""

from __future__ import annotations

from itertools import takewhile

from evalbase.files.jsonl import Record
from problems.answers import OwnAnswers
from problems.environment import Environment
from problems.formats.format import Format, texts
from problems.problem import Problem, UnitTests
from sandbox.needs import Needs

_RESPONSE_MARKS = ("### Response:", "@@ Response:", "[/INST]")
_FENCE = "```"
_STATIC = "@staticmethod"

# Within the ranges of the set's own requirements, which leave out python-docx.
ENVIRONMENT = Environment(
    name="classeval",
    python="3.10",
    pins=(
        *("beautifulsoup4==4.11.2", "gensim==4.2.0", "nltk==3.8.1", "numpy==1.22.4", "openpyxl==3.0.10"),
        *("pandas==1.4.4", "Pillow==9.1.1", "PyPDF2==3.0.1", "python-docx==1.1.0", "reportlab==4.0.9"),
        "scipy==1.8.1",
    ),
    substitutes={
        "3.11": ("gensim==4.3.2", "numpy==1.23.5", "pandas==1.5.3", "Pillow==9.3.0", "scipy==1.9.3")
    },
    heavy=("gensim", "scipy"),
    nltk_data=("corpora/wordnet", "taggers/averaged_perceptron_tagger", "tokenizers/punkt"),
)


def parse(record: Record) -> Problem:
    classes = texts(record, "'test_classes'", record.embedded("test_classes"))
    if not classes:
        raise record.error("'test_classes' is empty, so every sample would pass")
    imports = "\n".join(texts(record, "'import_statement'", record.embedded("import_statement"))) + "\n"
    solution = record.optional_text("solution_code")
    return Problem(
        task_id=record.identifier("task_id"),
        prompt=record.text("skeleton"),
        prefix=imports,
        tests=UnitTests(
            files={"test_class.py": record.text("test")},
            classes=tuple(name.strip() for name in classes),
            joined_as="solution",
        ),
        reference=imports + solution if solution else None,
    )


def clean(answer: str) -> str:
    """The code that the set's harness takes from a raw answer. Published scores depend on each of its habits."""
    answer = answer.rstrip()
    mark = next((mark for mark in _RESPONSE_MARKS if mark in answer), None)
    answer = answer.split(mark)[1] if mark else answer
    code = _fenced(answer)
    return _with_static_methods(_without_preface(answer) if code is None else code)


def _fenced(answer: str) -> str | None:
    for language in ("python", "ruby", "scss"):
        if (code := _between(answer, _FENCE + language, _FENCE)) is not None:
            return code
    if f"{_FENCE}python" in answer:
        return ""  # nothing is taken from a fence that is never closed
    code = _between(answer, _FENCE, _FENCE)
    return _between(answer, "[PYTHON]", "[/PYTHON]") if code is None else code


def _between(text: str, opening: str, closing: str) -> str | None:
    inside, is_closed, _ = text.partition(opening)[2].partition(closing)
    return inside if is_closed else None


def _without_preface(answer: str) -> str:
    """Only imports stay of the lines before the class, and a line that goes there goes wherever it recurs."""
    lines = answer.split("\n")
    preface = list(takewhile(lambda line: not line.lstrip().startswith("class"), lines))
    dropped = {line for line in preface if not line.lstrip().startswith(("import", "from"))}
    margin = _indent(lines[len(preface)]) if len(preface) < len(lines) else 0
    kept = (line for line in lines if line not in dropped)
    return "\n".join(" " * (_indent(line) - margin) + line.lstrip() if margin else line for line in kept)


def _with_static_methods(code: str) -> str:
    """A method is static just if its first line has neither `self` nor `cls`."""
    lines: list[str] = []
    for line in code.split("\n"):
        if _STATIC in line:
            continue
        is_method = _indent(line) == 4 and line.strip().startswith("def ")
        lines += (
            [f"    {_STATIC}", line] if is_method and "self" not in line and "cls" not in line else [line]
        )
    return "\n".join(lines)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


FORMAT = Format(
    name="ClassEval",
    marks=("skeleton", "test_classes"),
    parse=parse,
    # Its harness gives each test class 5 s, and a task has five of them on average.
    cpu_seconds=25.0,
    needs=Needs(file_modes=True, loopback=True),
    environment=ENVIRONMENT,
    references_may_fail=True,
    answers=OwnAnswers(field="predict", clean=clean),
    scores_test_classes=True,
)
