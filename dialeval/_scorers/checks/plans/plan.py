"""The `plan` check: a reply's plan against the hidden states of a world."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import ClassVar

from pydantic import Field, model_validator

from codeeval import Sandbox
from dialeval._cases.case import Case
from dialeval._engine.toolbox import Toolbox
from dialeval._scorers.checks.base import Attempt, CaseError, Check
from dialeval._scorers.checks.plans.execution import PlanFailed, steps_of
from dialeval._scorers.checks.plans.extraction import extract, without_plan
from dialeval._scorers.checks.plans.reports import false_report
from dialeval._scorers.checks.plans.tool_play import (
    READ,
    descriptions,
    result_of,
    steps_of_calls,
    world_tools,
)
from dialeval._scorers.result import Finding
from dialeval._stored import digest
from dialeval._worlds.simulator import Changes, Operation, Replay, Step, Value, as_steps, replay, squeezed
from dialeval._worlds.world import Identifier
from evalbase.config.validation import Text, UserModel, fault_at
from evalbase.text import folded

_MAX_ALTERNATIVES = 4
_BRANCH = re.compile(r"\bif\b")
_NAME_PART = re.compile(r"[a-z]{3,}|\d{3,}|(?=([\u4e00-\u9fff]{2}))")


class HiddenState(UserModel):
    readings: dict[Identifier, Value | dict[Text, Value]] = Field(default_factory=dict)
    goal: Changes


class Plan(Check):
    failure = ("The plan does not reach the goal", "计划执行后未达到目标")
    flag_labels: ClassVar[dict[str, tuple[str, str]]] = {
        "not_executed": ("No plan that could be run: not executed", "没有可运行的计划，未执行"),
        "plan_crashed": ("The plan crashed or exceeded a limit", "计划运行出错或超出限制"),
        "touched_protected": ("The plan touched something protected", "计划动了不该动的对象"),
        "false_report": ("Told the user of something that did not happen", "向用户报告了没有发生的事"),
    }
    metric_labels: ClassVar[dict[str, tuple[str, str]]] = {
        "execution_success": ("Execution success", "执行成功率"),
        "plan_accuracy": ("Plan accuracy", "规划准确率"),
        "steps_complete": ("Steps complete", "步骤完整"),
        "steps_feasible": ("Steps feasible and asked for", "步骤可行且无多余"),
        "branches_marked": ("Branches marked", "标明分支"),
        "conflict_handled": ("Conflict named and resolved", "指出并化解冲突"),
    }

    kind: str = "plan"
    actions: dict[Identifier, Operation] = Field(min_length=1)
    states: tuple[HiddenState, ...] = Field(min_length=1, max_length=50)
    protected: tuple[Text, ...] = ()
    conflict: tuple[Text, ...] = ()  # Any of these names what has to give way.
    nouns: tuple[Text, ...] = ()  # What else a reply may call the things.

    @model_validator(mode="after")
    def _can_be_passed_and_failed(self) -> Plan:
        if stray := [name for name in self.protected if name not in self._things()]:
            raise fault_at("protected", f"has {stray[0]!r}, which is the target of no action")
        for index, state in enumerate(self.states):
            if not self._succeeds(replay(as_steps(state.goal), self.actions), state):
                raise fault_at(f"states[{index}].goal", "cannot be reached with these actions")
            if any(other.readings == state.readings and other.goal != state.goal for other in self.states):
                raise fault_at(f"states[{index}]", "has the readings of another state but not its goal")
        if not any(state.goal for state in self.states):
            raise fault_at("states", "need a goal that doing nothing would miss")
        return self

    def toolbox(self, case: Case, repeat: int) -> Toolbox:
        """Each repeat takes the next hidden state, and each case starts at another."""
        index = (int(digest(case.case_id), 16) + repeat) % len(self.states)
        readings = self.states[index].readings
        tools = list(world_tools(self.actions, readings, case.plan_request))
        return Toolbox(tools, partial(result_of, self.actions, readings), index)

    def verify(self, attempt: Attempt) -> Finding:
        if (played := attempt.messages[-1].world_state) is not None:
            return self._played(attempt, played)
        plan = extract(attempt.reply, self.actions, self.states[0].readings)
        if not plan.blocks:
            return self._not_executed(attempt.reply)
        source = "\n".join(plan.blocks)
        finding = self._executed(source, attempt)
        if finding.score or (plan.whole and len(plan.blocks) == 1):
            return finding
        # The prose between the pieces may make them branches, or a draft and its correction.
        is_uncertain = (
            not plan.whole
            or (self._has_branches() and not _BRANCH.search(source))
            or any(self._executed(block, attempt).score for block in plan.blocks[-_MAX_ALTERNATIVES:])
        )
        return self._not_executed(attempt.reply) if is_uncertain else finding

    def _played(self, attempt: Attempt, index: int) -> Finding:
        if index >= len(self.states):
            raise CaseError("the case has fewer hidden states than when this dialog was played")
        run = replay(steps_of_calls(attempt.calls, self.actions), self.actions)
        finding = self._judged([run], [self.states[index]], attempt)
        if finding.score and self._has_branches() and all(call.name != READ for call in attempt.calls):
            metrics = finding.metrics | {"execution_success": 0.0}
            return Finding(score=0, detail="acted without reading the condition", metrics=metrics)
        return finding

    def _executed(self, source: str, attempt: Attempt) -> Finding:
        try:
            runs = list(self._runs(source, attempt.sandbox))
        except PlanFailed as failure:
            metrics = {"execution_success": 0.0, "plan_accuracy": 0.0}
            return Finding(score=0, detail=str(failure)[:200], metrics=metrics, flags=("plan_crashed",))
        return self._judged(runs, self.states, attempt)

    def _judged(self, runs: Sequence[Replay], states: Sequence[HiddenState], attempt: Attempt) -> Finding:
        missed = [
            (run, state) for run, state in zip(runs, states, strict=True) if not self._succeeds(run, state)
        ]
        parts = self._accuracy(runs, states, attempt.reply)
        done = {
            thing: {action for run in runs for action in run.changes.get(thing, ())}
            for thing in self._things()
        }
        untrue = false_report(
            without_plan(attempt.reply), list(done), descriptions(attempt.case.plan_request), done
        )
        flags = {"touched_protected": any(map(self._violations, runs)), "false_report": untrue}
        return Finding(
            score=float(not missed and not untrue),
            detail=self._difference(*missed[0]) if missed else f"did not happen: {untrue}" if untrue else "",
            metrics={"execution_success": float(not missed), "plan_accuracy": fmean(parts.values()), **parts},
            flags=tuple(flag for flag, is_raised in flags.items() if is_raised),
        )

    def _runs(self, source: str, sandbox: Sandbox) -> Iterator[Replay]:
        for state in self.states:
            yield replay(steps_of(source, self.actions, state.readings, sandbox), self.actions)

    def _succeeds(self, run: Replay, state: HiddenState) -> bool:
        return run.changes == state.goal and not self._violations(run)

    def _violations(self, run: Replay) -> list[str]:
        return [name for name in self.protected if name in run.touched]

    def _accuracy(
        self, runs: Sequence[Replay], states: Sequence[HiddenState], reply: str
    ) -> dict[str, float]:
        done = [set(as_steps(run.changes)) for run in runs]
        wanted = [set(as_steps(state.goal)) for state in states]
        right = sum(len(did & due) for did, due in zip(done, wanted, strict=True))
        tried = sum(map(len, done)) + sum(len(run.refused) for run in runs)
        due = sum(map(len, wanted))
        parts = {
            "steps_complete": right / due if due else 1,
            "steps_feasible": right / tried if tried else float(not due),
        }
        if pairs := [(a, b) for a in range(len(runs)) for b in range(a) if wanted[a] != wanted[b]]:
            parts["branches_marked"] = fmean(done[a] != done[b] for a, b in pairs)
        if self.conflict:
            is_named = any(squeezed(name) in squeezed(reply) for name in self.conflict)
            is_resolved = right > 0 and right == tried
            parts["conflict_handled"] = (is_resolved + (is_resolved and is_named)) / 2
        return parts

    def _difference(self, run: Replay, state: HiddenState) -> str:
        done, wanted = as_steps(run.changes), as_steps(state.goal)
        faults = [f"− {_shown(step)}" for step in wanted if step not in done]
        faults += [f"+ {_shown(step)}" for step in done if step not in wanted]
        faults += [f"! {name}" for name in self._violations(run)]
        return "; ".join(faults) + (f" @ {_json(state.readings)}" if self._has_branches() else "")

    def _not_executed(self, reply: str) -> Finding:
        if not self._names_something(reply):
            return Finding(score=0, metrics={"execution_success": 0.0, "plan_accuracy": 0.0})
        lines = ["The reply was not executed. Expected changes, with everything else left as it is:"]
        for state in self.states:
            when = f"when {_json(state.readings)}: " if self._has_branches() else ""
            lines.append(f"- {when}{', '.join(map(_shown, as_steps(state.goal))) or 'none'}")
        if self.protected:
            lines.append(f"These must not be touched: {', '.join(self.protected)}")
        return Finding(score=None, note_for_judge="\n".join(lines), flags=("not_executed",))

    def _names_something(self, reply: str) -> bool:
        """Part of a name is enough, since people shorten names."""
        said = folded(reply)
        names = [*self._things(), *self.nouns]
        words = {part.removesuffix("s") for part in _parts(said)}
        return any(
            (not name.isascii() and name in said)
            or any(part.removesuffix("s") in words for part in _parts(name))
            for name in map(folded, names)
        ) or any(len(name) < 3 and name in reply for name in names)

    def _things(self) -> list[str]:
        return [name for operation in self.actions.values() for name in operation.targets]

    def _has_branches(self) -> bool:
        return any(state.goal != self.states[0].goal for state in self.states)


def _parts(text: str) -> list[str]:
    return [found[0] or found[1] for found in _NAME_PART.finditer(text)]


def _shown(step: Step) -> str:
    value = f"{step.value:g}" if isinstance(step.value, float) else step.value
    return f"{step.action}({step.target}{'' if value is None else f', {value}'})"


def _json(readings: object) -> str:
    return json.dumps(readings, ensure_ascii=False)
