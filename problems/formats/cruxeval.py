"""CRUXEval (Gu et al., 2024): predict what a short function returns, or an input for which it returns a given value."""

from __future__ import annotations

from functools import partial
from typing import Literal

from evalbase.files.jsonl import Record
from problems.formats.format import Format
from problems.problem import Prediction, Problem, Sampling

_QUESTIONS = {
    "input": "Find arguments for which this assertion holds.\n\n```python\n{code}\n\nassert f(??) == {output}\n```",
    "output": "Work out the literal that makes this assertion hold, without calling any function.\n\n"
    "```python\n{code}\n\nassert f({input}) == ??\n```",
}
_ENDING = "\n\nEnd with the completed assertion between [ANSWER] and [/ANSWER].\n"


def _parse(asked: Literal["input", "output"], record: Record) -> Problem:
    code, output, given = record.text("code"), record.text("output"), record.optional_text("input") or ""
    return Problem(
        task_id=record.identifier("id"),
        prompt=_QUESTIONS[asked].format(code=code, input=given, output=output) + _ENDING,
        is_request=True,
        tests=Prediction(asked=asked, code=code, output=output),
        reference=f"f({given})" if asked == "input" else output,
    )


FORMAT = Format(
    name="CRUXEval",
    marks=("code", "input", "output", "id"),
    parse=partial(_parse, "output"),
    variants={"input": partial(_parse, "input"), "output": partial(_parse, "output")},
    needs_variant=True,
    id_fields=("id",),
    test_fields=("code",),
    cpu_seconds=3.0,
    sampling=Sampling(10, 0.2, 0.95),
)
