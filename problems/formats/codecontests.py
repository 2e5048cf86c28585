"""CodeContests (Li et al., 2022), as published and as SandboxFusion keeps it. Scripts that read stdin."""

from __future__ import annotations

from evalbase.files.jsonl import Record
from problems.formats.format import Format, require_pairs, spooled, stdio_examples, texts
from problems.problem import Problem

_CPU_SECONDS = 10.0
_TEST_FIELDS = ("public_tests", "private_tests", "generated_tests")
_PYTHON_3 = (3, "PYTHON3")


def parse(record: Record) -> Problem:
    inputs: list[str] = []
    outputs: list[str] = []
    for name in _TEST_FIELDS:
        cases = record.embedded(name) if record.get(name) else {"input": [], "output": []}
        if not isinstance(cases, dict):
            raise record.error(f"{name!r} must hold the lists 'input' and 'output'")
        inputs += texts(record, f"the inputs of {name!r}", cases.get("input"))
        outputs += texts(record, f"the outputs of {name!r}", cases.get("output"))
    solutions = record.get("solutions")
    written = (
        zip(solutions["language"], solutions["solution"], strict=False) if _has_solutions(solutions) else ()
    )
    reference = next(
        (code for language, code in written if language in _PYTHON_3 and isinstance(code, str)), None
    )
    return _problem(record, "name", "description", inputs, outputs, reference)


def _parse_sandbox_fusion(record: Record) -> Problem:
    try:
        cases = [(case["input"]["stdin"], case["output"]["stdout"]) for case in record.embedded("test")]
    except (KeyError, TypeError):
        raise record.error("'test' must be a list of objects with input.stdin and output.stdout") from None
    inputs, outputs = (texts(record, "the tests' texts", [case[side] for case in cases]) for side in (0, 1))
    return _problem(record, "id", "content", inputs, outputs, record.optional_text("canonical_solution"))


def _has_solutions(solutions: object) -> bool:
    return isinstance(solutions, dict) and all(
        isinstance(solutions.get(key), list) for key in ("language", "solution")
    )


def _problem(
    record: Record,
    id_field: str,
    statement_field: str,
    inputs: list[str],
    outputs: list[str],
    reference: str | None,
) -> Problem:
    require_pairs(record, inputs, outputs)
    return Problem(
        task_id=record.identifier(id_field),
        prompt=record.optional_text(statement_field) or "",
        tests=stdio_examples(record, "codecontests", inputs, [[output] for output in outputs]),
        reference=reference,
    )


FORMAT = Format(
    name="CodeContests",
    marks=("public_tests", "name"),
    parse=parse,
    spooling=lambda spool: lambda record: spooled(parse(record), spool),
    id_fields=("name",),
    test_fields=_TEST_FIELDS,
    cpu_seconds=_CPU_SECONDS,
)
SANDBOX_FUSION_FORMAT = Format(
    name="CodeContests as SandboxFusion keeps it",
    marks=("content", "test"),
    parse=_parse_sandbox_fusion,
    id_fields=("id",),
    cpu_seconds=_CPU_SECONDS,
)
