"""Answers the tool calls of one dialog."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from dialeval._cases.tools import Tool
from dialeval._engine.dialog import ToolCall

# Takes the calls so far, of which the last is to be answered. It keeps no state, so a dialog can start again.
World = Callable[[Sequence[ToolCall]], Any]


@dataclass(frozen=True)
class Toolbox:
    """Without a world, the tools' stored results answer."""

    tools: Sequence[Tool]
    world: World | None = None
    world_state: int | None = None

    def answered(self, earlier: Sequence[ToolCall], call: ToolCall) -> ToolCall:
        """A faulty call gets an error as its result, so that the system can mend it."""
        tool = next((tool for tool in self.tools if tool.name == call.name), None)
        result: Any
        if tool is None:
            result = {
                "error": f"there is no such tool; there are: {', '.join(each.name for each in self.tools)}"
            }
        elif not isinstance(call.arguments, dict):
            result = {"error": "the arguments must be a JSON object"}
        else:
            result = self.world([*earlier, call]) if self.world else tool.result_for(call.arguments)
        text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
        return call.model_copy(update={"result": text})
