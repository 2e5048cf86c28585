"""What the HTML report says about a results file: its figures, and its samples in a compact form."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from codeeval._grading.verdict import Verdict
from codeeval._scoring.results import EXTRACTED, ResultRow
from codeeval._scoring.standing import Fault
from codeeval._scoring.tally import MOST_COMMON, Tally, could_be_forged, count_kind, failure_cause
from evalbase.stats.estimates import Estimate
from evalbase.text import clipped
from evalbase.web.charts import ticks
from problems.problem import Problem, ProblemSet
from sandbox.outcome import Status

# Other tools' results distinguish only timeouts from other failures.
_FAILED_ELSEWHERE = "failed"
_CURVE_POINTS = 40
_MAX_SETTINGS = 10
# By how a wrong value is written.
_VALUES = {
    r"None": "None",
    r"True|False": "the wrong truth value",
    r"''|\[\]|\(\)|\{\}|set\(\)": "something empty",
    r"-?[\d.e+-]+|-?inf|nan": "a wrong number",
    r"['\"].*": "a wrong text",
    r"\[.*": "a wrong list",
    r".*": "a wrong value",
}

_STATUS_WORDS = {
    "passed": ("Passed", "通过"),
    "wrong_answer": ("Wrong answer", "答案错误"),
    "runtime_error": ("Runtime error", "运行时错误"),
    "syntax_error": ("Syntax error", "语法错误"),
    "missing_entry_point": ("Missing entry point", "缺少入口函数"),
    "missing_module": ("Missing module", "缺少模块"),
    "timeout": ("Timeout", "超时"),
    "memory_limit": ("Memory limit", "内存超限"),
    "output_limit": ("Output limit", "输出超限"),
    "file_limit": ("File limit", "文件超限"),
    "process_limit": ("Process limit", "进程数超限"),
    "early_exit": ("Early exit", "提前退出"),
    "crashed": ("Crashed", "崩溃"),
    "harness_error": ("Harness error", "评测程序出错"),
    _FAILED_ELSEWHERE: ("Failed", "未通过"),
}


@dataclass(frozen=True, slots=True)
class Task:
    """One square of the grid."""

    task_id: str
    samples: int
    passes: int
    has_harness_error: bool
    """Or is unrunnable or broken: whatever its samples got says nothing of the model."""
    fails_only_plus: int
    """How many samples pass EvalPlus's base inputs and fail the added ones."""


class _Pool(dict[Hashable, int]):
    """Numbers each distinct value, so that the page holds it once."""

    def number(self, value: Hashable) -> int:
        return self.setdefault(value, len(self))


class Content:
    """Add every row, then read the rest."""

    words = _STATUS_WORDS

    def __init__(self, problems: ProblemSet | None) -> None:
        self.tally = Tally()
        self.statuses: Counter[str] = Counter()
        self.settings: list[Mapping[str, Any]] = []
        """The first few distinct ones: a file that was joined from several runs has more than one."""
        self.scored_elsewhere = 0
        self.unsealed = 0
        self.lacks_isolation = False
        self.caveats = problems.warnings if problems else ()
        self._problems = problems
        self._failures: Counter[str] = Counter()
        self._fails_only_plus: Counter[str] = Counter()
        self._task_ids, self._texts, self._verdicts = _Pool(), _Pool(), _Pool()
        self._samples: list[tuple[int, int, int, int, bool, int | None, float | None]] = []

    def add(self, row: ResultRow) -> None:
        verdict, is_ours = row.verdict, row.settings is not None
        status = (
            str(verdict.status) if is_ours or verdict.status is not Status.WRONG_ANSWER else _FAILED_ELSEWHERE
        )
        self.tally.add(row.task_id, verdict, None if EXTRACTED in row.fields else row.code, row.standing)
        self.statuses[status] += 1
        self.scored_elsewhere += not is_ours
        is_unsealed = is_ours and could_be_forged(verdict)
        self.unsealed += is_unsealed
        if (
            row.settings is not None
            and len(self.settings) < _MAX_SETTINGS
            and row.settings not in self.settings
        ):
            self.settings.append(row.settings)
        self.lacks_isolation |= (row.settings or {}).get("isolation") in ("none", "seccomp")
        self._fails_only_plus[row.task_id] += verdict.base_status is Status.PASSED and verdict.passed is False
        cause = verdict.passed is False and _cause(verdict)
        if cause and row.standing is None:
            count_kind(self._failures, cause)
        shown = {
            "status": status,
            "message": "" if verdict.passed else clipped(_message(verdict)),
            "exception": verdict.exception,
            "cause": cause,
            "call": verdict.failing_call,
            "returned": verdict.returned,
            "test": verdict.failing_test,
            "unsealed": is_unsealed,
            "base": verdict.base_status,
            "plus": verdict.plus_status,
        }
        code, follows_prefix, answer = self._code(row)
        self._samples.append(
            (
                self._task_ids.number(row.task_id),
                self.tally.attempts[row.task_id],
                self._verdicts.number(json.dumps({name: value for name, value in shown.items() if value})),
                self._texts.number(clipped(code)),
                follows_prefix,
                None if answer is None else self._texts.number(clipped(answer)),
                verdict.cpu_seconds if is_ours else None,
            )
        )

    def _code(self, row: ResultRow) -> tuple[str, bool, str | None]:
        """The sample's own code, whether the problem's prefix stands before it, and what it was extracted from."""
        given = {name.casefold(): value for name, value in row.fields.items() if isinstance(value, str)}
        answers = (given[name] for name in ("completion", "solution", "generation") if name in given)
        answer = next(answers, None) if EXTRACTED in given else None
        if row.code not in (given.get(EXTRACTED), given.get("solution")):
            return row.code, True, None
        problem = self._problem(row.task_id)
        own = row.code.removeprefix(problem.prefix if problem else "")
        return own, own != row.code, None if answer in (own, row.code) else answer

    def _problem(self, task_id: str) -> Problem | None:
        return self._problems.find(task_id) if self._problems else None

    def unknown_tasks(self) -> list[str]:
        return [task_id for task_id in self.tally.attempts if self._problem(task_id) is None]

    @property
    def problems_total(self) -> int | None:
        if self.settings:
            total = self.settings[0].get("problems_total")
            return total if isinstance(total, int) else None
        return len(self._problems.problems) if self._problems and not self.unknown_tasks() else None

    @cached_property
    def tasks(self) -> list[Task]:
        tally = self.tally
        faulty = {*tally.harness_errors, *tally.standings}
        return [
            Task(name, samples, tally.passes[name], name in faulty, self._fails_only_plus[name])
            for name, samples in sorted(tally.attempts.items(), key=lambda item: _natural(item[0]))
        ]

    @cached_property
    def labels(self) -> list[str]:
        """For the squares of the grid: each task's number, if those tell all tasks apart, or else its id."""
        ids = [task.task_id for task in self.tasks]
        numbers = [found[0] for name in ids if (found := re.search(r"\d+", name))]
        return numbers if len(set(numbers)) == len(ids) else ids

    @cached_property
    def pass_at_k(self) -> dict[int, Estimate]:
        """From 1 to the most that the samples allow. Empty if the harness failed on any."""
        most = min((self.tally.attempts[task] for task in self.tally.scored_tasks()), default=1)
        spread = (round(most ** (step / _CURVE_POINTS)) for step in range(_CURVE_POINTS))
        return self.tally.estimates(sorted({*spread, *ticks(most)}))[0]

    @cached_property
    def base_pass_at_k(self) -> dict[int, Estimate]:
        has_suites = len(self.tally.base_passes) >= len(self.tally.scored_tasks())
        return self.tally.base_estimates(list(self.pass_at_k)) if has_suites else {}

    @cached_property
    def runnable_pass_at_k(self) -> dict[int, Estimate]:
        return self.tally.runnable_estimates(self.headline_ks) if self.unrunnable else {}

    @property
    def failures(self) -> dict[str, int]:
        return dict(self._failures.most_common(MOST_COMMON))

    @property
    def scored_samples(self) -> int:
        return sum(self.tally.attempts[task] for task in self.tally.scored_tasks())

    @cached_property
    def unrunnable(self) -> dict[str, str]:
        return self.tally.causes(Fault.UNRUNNABLE)

    @cached_property
    def broken(self) -> dict[str, str]:
        return self.tally.causes(Fault.BROKEN)

    @cached_property
    def set_aside(self) -> dict[str, str]:
        return self.tally.causes(Fault.SET_ASIDE)

    @property
    def headline_ks(self) -> list[int]:
        return [k for k in self.pass_at_k if k in (1, 10, 100, 1000, max(self.pass_at_k))]

    def data(self) -> dict[str, Any]:
        """What code.js reads. A sample is a list, with numbers into the other tables."""
        problems = ((task_id, self._problem(task_id)) for task_id in self.tally.attempts)
        return {
            "words": self.words,
            "causes": list(self.failures),
            "tasks": [
                {"id": task_id, "prompt": clipped(found.prompt), "prefix": clipped(found.prefix)}
                if found
                else {"id": task_id}
                for task_id, found in problems
            ],
            "verdicts": [json.loads(str(verdict)) for verdict in self._verdicts],
            "texts": list(self._texts),
            "samples": self._samples,
        }


def _natural(task_id: str) -> str:
    """Sorts HumanEval/2 before HumanEval/10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), task_id)


def _cause(verdict: Verdict) -> str:
    """Most failures are assertions, so those are told apart by what the sample gave."""
    cause = failure_cause(verdict)
    if cause != "AssertionError" or verdict.returned is None:
        return cause
    if (verdict.failing_call or "").startswith("stdin "):
        return f"{cause}: it printed {'nothing' if verdict.returned == repr('') else 'the wrong output'}"
    kinds = (kind for pattern, kind in _VALUES.items() if re.fullmatch(pattern, verdict.returned, re.DOTALL))
    return f"{cause}: it returned {next(kinds)}"


def _message(verdict: Verdict) -> str:
    if verdict.endless_loop:
        return f"this loop never ends: {verdict.endless_loop}"
    return verdict.result if verdict.status in (Status.PASSED, Status.TIMEOUT) else verdict.message
