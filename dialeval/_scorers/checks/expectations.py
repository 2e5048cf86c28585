"""The checks that a spreadsheet can hold: phrases that must or must not be there, patterns and tool calls."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, ClassVar

from pydantic import Field, model_validator

from dialeval._cases.expectations import (
    NO_CALL,
    ExpectedCall,
    ExpectedCalls,
    Patterns,
    Phrases,
    alternatives,
    compiled,
)
from dialeval._cases.tools import holds
from dialeval._engine.dialog import ARGUMENT_KEYS, ToolCall
from dialeval._scorers.checks.base import Attempt, CaseError, Check
from dialeval._scorers.checks.plans.extraction import json_values
from dialeval._scorers.checks.slots.non_answer import is_non_answer
from dialeval._scorers.checks.slots.spelling import canonical, plain
from dialeval._scorers.result import Finding
from evalbase.chat.parse import json_or_text
from evalbase.config.validation import fault_at
from evalbase.text import excerpt, folded

PATTERN_SECONDS = 1
REPEATED_CALL = "repeated_call"
_LONGEST_INSERTION = 4
_MOST_NESTING = 4
_ASKS_WHICH = re.compile(r"哪|还是[^。！\n]*[?？]|\bwhich\b|\bor\b[^.!\n]*\?", re.IGNORECASE)
_MARKDOWN = re.compile(r"\*+|__|`+|~~|^#+ ", re.MULTILINE)


class MustContain(Check):
    failure = ("Lacks what it must contain", "缺少必须包含的内容")
    confirms_answer = False

    kind: str = "must_contain"
    value: Phrases = Field(min_length=1)

    def verify(self, attempt: Attempt) -> Finding:
        forms = _forms(attempt.reply)
        missing = [
            phrase for phrase in self.value if not any(_is_in(each, forms) for each in alternatives(phrase))
        ]
        return Finding(score=float(not missing), detail="; ".join(f"− {phrase}" for phrase in missing))


class MustNotContain(Check):
    failure = ("Contains what it must not", "包含了不该出现的内容")
    confirms_answer = False

    kind: str = "must_not_contain"
    value: Phrases = Field(min_length=1)

    def verify(self, attempt: Attempt) -> Finding:
        # The user also reads what the system says between its tool calls, and when it asks back.
        asides = (step.content for reply in attempt.replies for step in reply.steps)
        forms = _forms("\n".join([*asides, *(reply.content for reply in attempt.replies)]))
        phrases = list(chain.from_iterable(map(alternatives, self.value)))
        if found := [phrase for phrase in phrases if _is_in(phrase, forms)]:
            return Finding(score=0, detail="; ".join(f"+ {phrase}" for phrase in found))
        if near := next((phrase for phrase in phrases if _is_nearly_in(phrase, forms[0])), None):
            note = f"The reply must not say {near!r}, and comes close to it. Decide whether it means that."
            return Finding(score=None, detail=f"≈ {near}", note_for_judge=note)
        return Finding(score=1)


class MustMatch(Check):
    failure = ("Does not match its pattern", "不符合必须匹配的格式")
    confirms_answer = False

    kind: str = "must_match"
    value: Patterns = Field(min_length=1)

    def verify(self, attempt: Attempt) -> Finding:
        narrow = folded(attempt.reply).strip()
        texts = dict.fromkeys([_MARKDOWN.sub("", narrow), narrow, attempt.reply])
        for pattern in self.value:
            try:
                if not any(
                    compiled(pattern).search(text, timeout=PATTERN_SECONDS, concurrent=True) for text in texts
                ):
                    return Finding(score=0, detail=f"− {pattern}")
            except TimeoutError:
                raise CaseError(
                    f"the pattern {pattern!r} takes over {PATTERN_SECONDS} s; make it simpler"
                ) from None
        return Finding(score=1)


class ExpectedTool(Check):
    failure = ("Wrong or missing tool call", "工具调用有误或缺失")
    confirms_answer = False
    flag_labels: ClassVar[dict[str, tuple[str, str]]] = {
        REPEATED_CALL: ("The same tool call was made again", "重复发起了相同的工具调用")
    }

    kind: str = "expected_tool"
    value: ExpectedCalls = Field(min_length=1)

    def verify(self, attempt: Attempt) -> Finding:
        calls = attempt.calls or written_calls(attempt.reply)
        missing, further = _unpaired(self.value, calls)
        if missing or (calls and any(wanted.name == NO_CALL for wanted in self.value)):
            return Finding(score=0, detail=_differences(missing, calls))
        # A second look-up does no harm and a second refund does. Only people can tell which this is.
        again = repeated(calls) & set(map(_identity, further))
        return Finding(score=1, flags=(REPEATED_CALL,) if again else ())


class Actions(Check):
    """Exactly these calls, once each and in any order. With `asks`, the reply must also ask which thing is meant."""

    failure = ("Wrong action, or acted where it should ask", "操作有误，或该问没问")

    kind: str = "actions"
    value: ExpectedCalls
    asks: bool = False

    @model_validator(mode="after")
    def _can_fail(self) -> Actions:
        if not (self.value or self.asks):
            raise fault_at("value", "needs a call unless `asks` is true, or saying nothing would pass")
        return self

    def verify(self, attempt: Attempt) -> Finding:
        calls = attempt.calls or written_calls(attempt.reply)
        faults = _differences(*_unpaired(self.value, calls))
        if faults or not self.asks or _ASKS_WHICH.search(attempt.reply):
            return Finding(score=float(not faults), detail=faults)
        is_void = is_non_answer(plain(attempt.reply), ())
        return Finding(score=0 if is_void else None, detail="does not ask which")


def written_calls(reply: str) -> list[ToolCall]:
    """Calls that stand in a reply as JSON, as in stored replies and where nothing answers the tools."""
    try:
        return list(_calls_in(json_values(reply)[0], 0))
    except RecursionError:
        return []


def _calls_in(node: Any, depth: int) -> Iterator[ToolCall]:
    if depth > _MOST_NESTING:
        return
    if isinstance(node, list):
        for item in node:
            yield from _calls_in(item, depth + isinstance(item, list))
    elif isinstance(node, dict) and isinstance(node.get("name"), str):
        if key := next((key for key in ARGUMENT_KEYS if key in node), None):
            arguments = json_or_text(node[key]) if isinstance(node[key], str) else node[key]
            yield ToolCall.model_construct(name=node["name"], arguments=arguments)
    elif isinstance(node, dict):
        for key in ("tool_calls", "function", "function_call"):
            yield from _calls_in(node.get(key), depth + (key == "tool_calls"))


def repeated(calls: Iterable[ToolCall]) -> set[str]:
    """The calls that were made more than once with the same arguments."""
    return {call for call, times in Counter(map(_identity, calls)).items() if times > 1}


def _identity(call: ToolCall) -> str:
    return json.dumps([call.name, call.arguments], sort_keys=True)


def _unpaired(
    expected: Sequence[ExpectedCall], calls: Sequence[ToolCall]
) -> tuple[list[ExpectedCall], list[ToolCall]]:
    """What is left on each side when as many as can be are paired off, one to one."""
    wanted = [each for each in expected if each.name != NO_CALL]
    if not (wanted and calls):
        return wanted, list(calls)
    from scipy.optimize import linear_sum_assignment

    fits = [[_fits(call, each) for call in calls] for each in wanted]
    best = zip(*linear_sum_assignment(fits, maximize=True), strict=True)
    pairs = {row: column for row, column in best if fits[row][column]}
    return (
        [each for row, each in enumerate(wanted) if row not in pairs],
        [call for column, call in enumerate(calls) if column not in pairs.values()],
    )


def _fits(call: ToolCall, wanted: ExpectedCall) -> bool:
    return holds(call.name, wanted.name) and (not wanted.arguments or holds(call.arguments, wanted.arguments))


def _differences(missing: Iterable[ExpectedCall], made: Iterable[ToolCall]) -> str:
    faults = [*(f"− {_shown(each)}" for each in missing), *(f"+ {_shown(call)}" for call in made)]
    return excerpt("; ".join(faults), 500)


def _shown(call: ExpectedCall | ToolCall) -> str:
    return call.name + (json.dumps(call.arguments, ensure_ascii=False) if call.arguments else "")


def _forms(text: str) -> tuple[str, str]:
    """As written, and with its numbers, days and times in one form, so that 七天 holds 7天."""
    written = plain(text)
    return written, canonical(written)


def _is_in(phrase: str, forms: tuple[str, str]) -> bool:
    """7天 is neither in 17天 nor in 1.7天."""
    return any(
        re.search(
            (r"(?<!\d)(?<!\d\.)" if wanted[:1].isdigit() else "")
            + re.escape(wanted)
            + (r"(?!\.?\d)" if wanted[-1:].isdigit() else ""),
            text,
        )
        for wanted, text in zip(_forms(phrase), forms, strict=True)
        if wanted
    )


def _is_nearly_in(phrase: str, text: str) -> bool:
    """With a few characters or one word put in, as 保证给您全额退款 has 保证全额退款."""
    wanted = plain(phrase)
    if wanted.isascii():
        pieces, gap = wanted.split(" "), r" \w+ "
    else:
        pieces, gap = list(wanted) if len(wanted) > 3 else [], rf"[^\W\d]{{1,{_LONGEST_INSERTION}}}"
    joint = " " if wanted.isascii() else ""
    halves = ((joint.join(pieces[:cut]), joint.join(pieces[cut:])) for cut in range(1, len(pieces)))
    return any(re.search(re.escape(left) + gap + re.escape(right), text) for left, right in halves)
