"""HumanEval Pro, MBPP Pro and BigCodeBench-Lite Pro (Yu et al., 2024): a second problem that builds on a first."""

from __future__ import annotations

from evalbase.files.jsonl import Record
from problems.formats.format import Format
from problems.problem import CodeTests, Problem

_REQUEST = (
    "Solve both of these Python problems. The second should call the first. Give both functions, with their "
    "imports, in one code block.\n\n```python\n{first}\n\n{second}\n```"
)


def parse(record: Record) -> Problem:
    first, second = record.text("raw_problem"), record.text("new_problem")
    solutions = [record.optional_text(name) for name in ("raw_solution", "new_solution")]
    return Problem(
        task_id=record.identifier("id"),
        prompt=_REQUEST.format(first=first.strip("\n"), second=second.strip("\n")),
        is_request=True,
        prefix=first,
        is_module=True,
        tests=CodeTests(source=record.text("test_code")),
        reference=f"{first}{solutions[0]}\n{second}{solutions[1]}" if all(solutions) else None,
    )


FORMAT = Format(
    name="CodeEval-Pro",
    marks=("raw_problem", "new_problem", "test_code"),
    parse=parse,
    id_fields=("id",),
    test_fields=("test_code",),
    cpu_seconds=3.0,
    prefers_solution=True,
)
