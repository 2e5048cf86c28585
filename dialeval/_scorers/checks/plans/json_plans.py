"""Turns JSON steps and tool calls into Python."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from dialeval._scorers.checks.plans.python_plans import parsed

MAX_DEPTH = 20

_NAME = ("action", "tool", "function", "name", "tool_name", "call", "动作", "操作")
_ARGUMENTS = ("arguments", "args", "parameters", "params", "input", "参数")
_CONDITION = ("if", "condition", "when", "条件")
_THEN = ("then", "do", "steps", "actions", "plan", "tool_calls", "function_call", "步骤", "计划")
_OTHERWISE = ("else", "otherwise", "否则")
_REMARKS = ("step", "id", "type", "note", "reason", "comment", "description", "说明", "原因")
_RESPELLINGS = {"&&": " and ", r"\|\|": " or ", "!(?!=)": " not ", "(?<![<>=!])=(?!=)(?![\"'])": "=="}


class Unreadable(Exception):
    """The steps are there, but what they mean is not certain."""


class Translator:
    def __init__(self, actions: Collection[str], readings: Collection[str]) -> None:
        self._actions = actions
        self._names = {*readings, "read", "true", "false"}

    def lines(self, node: Any, depth: int = 0) -> Iterator[str]:
        if depth > MAX_DEPTH:
            raise Unreadable
        if isinstance(node, list):
            for item in node:
                yield from self.lines(item, depth + 1)
        elif isinstance(node, dict):
            yield from self._step({str(key).casefold(): value for key, value in node.items()}, depth + 1)
        elif isinstance(node, str) and node.partition("(")[0] in self._actions:
            if parsed(node) is None:
                raise Unreadable
            yield node

    def _step(self, step: dict[str, Any], depth: int) -> Iterator[str]:
        condition, otherwise = _take(step, _CONDITION), _take(step, _OTHERWISE)
        if condition not in (None, ""):
            yield f"if {self._condition(condition)}:"
            yield from (f"    {line}" for line in ("pass", *self.lines(step, depth)))
            yield "else:"
            yield from (f"    {line}" for line in ("pass", *self.lines(otherwise, depth)))
            return
        if otherwise:
            raise Unreadable
        if (inner := _take(step, _THEN)) is not None:
            if self._holds_steps(step):
                raise Unreadable
            yield from self.lines(inner, depth)
            return
        name = _take(step, _NAME)
        if isinstance(name, dict) or (isinstance(name, str) and "(" in name):
            yield from self.lines(name, depth)
        elif isinstance(name, str) and name != "read":
            yield _call(name, step)
        elif name is None and any(action in str(step) for action in self._actions):
            raise Unreadable

    def _holds_steps(self, rest: dict[str, Any]) -> bool:
        nested = [value for value in rest.values() if isinstance(value, (list, dict))]
        return any(repr(action) in repr(nested) for action in self._actions)

    def _condition(self, condition: Any) -> str:
        text = str(condition)
        for pattern, python in _RESPELLINGS.items():
            text = re.sub(pattern, python, text)
        module = parsed(text.strip()) if isinstance(condition, (str, bool)) else None
        if module is None or len(module.body) != 1 or not isinstance(module.body[0], ast.Expr):
            raise Unreadable
        if any(isinstance(node, ast.Name) and node.id not in self._names for node in ast.walk(module)):
            raise Unreadable
        try:
            return ast.unparse(module)
        except ValueError:  # an integer too long to write
            raise Unreadable from None


def _call(name: str, step: dict[str, Any]) -> str:
    arguments = _take(step, _ARGUMENTS)
    if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
        try:
            arguments = json.loads(arguments)
        except ValueError:
            raise Unreadable from None
    named = {key: value for key, value in step.items() if key not in _REMARKS and value is not None}
    if isinstance(arguments, dict):
        named, arguments = named | arguments, None
    given = [] if arguments is None else arguments if isinstance(arguments, list) else [arguments]
    if "target" in named and "value" in named:
        given, named = [named["target"], named["value"]], {}
    return f"_act({name!r}, *{given!r}, **{named!r})"


def _take(step: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((step.pop(key) for key in keys if key in step), None)
