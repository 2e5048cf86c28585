"""One row of a training set's file."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from evalbase.errors import InputError
from evalbase.files.json_values import LimitError, loads


@dataclass(frozen=True, slots=True)
class Row:
    content: str | dict[str, Any]
    """Its JSON as the file has it, or its values in a table."""
    line: int | None = None

    def columns(self) -> dict[str, Any]:
        """Raises InputError, which says nothing of the other rows."""
        if not isinstance(self.content, str):
            return self.content
        try:
            columns = loads(self.content.rstrip().removesuffix(","))
        except LimitError as error:
            raise InputError(str(error)) from None
        except json.JSONDecodeError as error:
            cause = f"is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
            raise InputError(cause) from None
        if not isinstance(columns, dict):
            raise InputError("must be a JSON object")
        return columns
