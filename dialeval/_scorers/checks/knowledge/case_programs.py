"""What the programs that a case brings have in common."""

from __future__ import annotations

import ast
from typing import Annotated

from pydantic import AfterValidator

from codeeval import Outcome
from dialeval._records.validation import Text
from dialeval._scorers.checks.base import CaseError

MAX_PROGRAM_CHARS = 200_000


def failure_of(role: str, outcome: Outcome) -> CaseError:
    cause = ": ".join(filter(None, (outcome.exception or outcome.status.value, outcome.message[:200])))
    return CaseError(f"the case's {role} failed: {cause}")


def _parses(source: str) -> str:
    if len(source) > MAX_PROGRAM_CHARS:
        raise ValueError(f"is longer than the limit of {MAX_PROGRAM_CHARS:,} characters")
    try:
        ast.parse(source)
    except SyntaxError as error:
        raise ValueError(f"is not valid Python: {error.msg} (its line {error.lineno})") from None
    except (RecursionError, MemoryError):
        raise ValueError("is nested too deeply") from None
    return source


Source = Annotated[Text, AfterValidator(_parses)]
