"""Answers that a reference program confirms: a number, a set of names and a ranking."""

from __future__ import annotations

import functools
import json
import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from codeeval import Sandbox
from dialeval._engine.dialog import MAX_REPLY_CHARS
from dialeval._scorers.checks.base import Attempt, CaseError, Check
from dialeval._scorers.checks.knowledge.amounts import read_amount
from dialeval._scorers.checks.knowledge.checker import Source, failure_of
from dialeval._scorers.checks.knowledge.names import NameReader
from dialeval._scorers.checks.knowledge.passages import without_code
from dialeval._scorers.checks.knowledge.working import checked_equations, has_code, run_code
from dialeval._scorers.checks.number import Number
from dialeval._scorers.numbers import check_number
from dialeval._scorers.result import Finding
from dialeval._scorers.sandboxing import raise_on_harness_error
from evalbase.config.validation import Listed, fault_at

Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1),
    BeforeValidator(lambda typed: str(typed) if type(typed) is int else typed),
]
Spellings = Annotated[tuple[Name, ...], Field(min_length=1), Listed]


class _Computed(Check):
    reads_prose = True
    flag_labels: ClassVar[dict[str, tuple[str, str]]] = {
        "wrong_working": ("Right answer, wrong working", "答案正确但过程有误"),
        "code_not_run": ("The reply's code failed or printed nothing", "回复中的代码运行失败或没有输出"),
        "answer_from_code": ("The answer is what the reply's code printed", "答案取自回复中代码的输出"),
    }
    metric_labels: ClassVar[dict[str, tuple[str, str]]] = {
        "sound_working": ("Right answers whose working holds", "正确答案中过程无误的比例")
    }

    program: Source | None = None

    @abstractmethod
    def _is_stated_answer(self, truth: Any) -> bool: ...

    @abstractmethod
    def _read(self, prose: str, question: str) -> Finding: ...

    @abstractmethod
    def _offers_answer(self, prose: str) -> bool: ...

    def verify(self, attempt: Attempt) -> Finding:
        if self.program and not self._is_stated_answer(truth := _truth(self.program, attempt.sandbox)):
            raise CaseError(
                f"the case's reference program prints {truth!r:.200}, which is not its stated value"
            )
        question = str(attempt.case.metadata.get("request") or attempt.case.prompt)
        prose = without_code(attempt.reply).replace(attempt.case.prompt, "").replace(question, "")
        finding = self._read(prose, question)
        flags: list[str] = []
        steps: list[tuple[str, bool]] = []
        if has_code(attempt.reply) and (finding.score == 1 or not self._offers_answer(prose)):
            outcome = run_code(attempt.reply, attempt.sandbox)
            output = outcome.stdout.decode(errors="replace").strip() if outcome.passed else ""
            printed = self._read(output[-MAX_REPLY_CHARS:], question) if output else Finding(score=None)
            if not output:
                flags.append("code_not_run")
            if finding.score != 1:
                # Code that fails gives no answer. Code that prints nothing, or lacks a library, may be right.
                if outcome.passed or outcome.missing_module:
                    finding = printed
                if output:
                    flags.append("answer_from_code")
            elif printed.score is not None:
                steps.append((f"the code prints {printed.detail or 'no answer'}", printed.score == 1))
        if finding.score == 1 and re.search("[=≈＝]|approx", prose):
            checked = checked_equations(prose, attempt.sandbox)
            steps += [(f"{each.expression} ≠ {each.result}", holds) for each, holds in checked]
        mistakes = [text for text, holds in steps if not holds]
        return Finding(
            score=finding.score,
            rule=finding.rule,
            detail=mistakes[0] if mistakes else finding.detail,
            flags=(*flags, "wrong_working") if mistakes else tuple(flags),
            metrics={"sound_working": float(not mistakes)} if steps else {},
        )


class ComputedNumber(_Computed, Number):
    kind: str = "computed_number"
    counted: tuple[Name, ...] = ()

    def verify(self, attempt: Attempt) -> Finding:
        """A right count fails if the reply names as many rows, and they are not the right ones."""
        finding = super().verify(attempt)
        rows = _row_names(attempt.case.prompt, self.counted) if finding.score == 1 and self.counted else []
        if len(rows) <= len(self.counted):
            return finding
        listing = NameReader(rows).listed(without_code(attempt.reply))
        if len(listing.names) != len(self.counted) or set(listing.names) == set(self.counted):
            return finding
        detail = f"{', '.join(listing.names)} ≠ {', '.join(self.counted)}"
        return Finding(score=0, detail=detail, rule="wrong_names") if listing.is_firm else finding

    def _is_stated_answer(self, truth: Any) -> bool:
        if type(truth) not in (int, float, str):
            return False
        return check_number(str(truth), self.quantity, tolerance=self.tolerance).correct is True

    def _read(self, prose: str, question: str) -> Finding:
        outcome = read_amount(prose, self.quantity, question, self.tolerance)
        if outcome.reason == "no_number" and self.counted and all(name in prose for name in self.counted):
            return Finding(score=None, detail=outcome.reason)  # A list of them may be meant as a count.
        return self.finding(outcome, prose)

    def _offers_answer(self, prose: str) -> bool:
        return check_number(prose, self.quantity).found is not None


class NameSet(_Computed):
    failure = ("Wrong or incomplete list", "名单有误或不全")
    ordered: ClassVar[bool] = False

    kind: str = "set"
    value: tuple[Name, ...] = Field(min_length=1)
    candidates: tuple[Spellings, ...] = Field(min_length=2, max_length=1000)

    @model_validator(mode="after")
    def _names_are_clear(self) -> NameSet:
        spellings = [each for group in self.candidates for each in {name.casefold() for name in group}]
        if len(set(spellings)) < len(spellings):
            raise fault_at("candidates", "gives one spelling to two names")
        if len(set(self.value)) < len(self.value):
            raise fault_at("value", "holds a name twice")
        known = {group[0] for group in self.candidates}
        if stray := [name for name in self.value if name not in known]:
            raise fault_at("value", f"holds {stray[0]!r}, which is not the first spelling of any candidate")
        return self

    def _is_stated_answer(self, truth: Any) -> bool:
        arrange = list if self.ordered else sorted
        return isinstance(truth, list) and arrange(map(str, truth)) == arrange(self.value)

    def _read(self, prose: str, question: str) -> Finding:
        reading = NameReader(self.candidates).read(prose, self.value, ordered=self.ordered)
        if reading.correct is None:
            return Finding(score=None, detail="ambiguous")
        detail = f"{', '.join(reading.names)} {'=' if reading.correct else '≠'} {', '.join(self.value)}"
        return Finding(
            score=float(reading.correct), detail=detail if reading.names else "", rule=reading.rule
        )

    def _offers_answer(self, prose: str) -> bool:
        return bool(NameReader(self.candidates).listed(prose).names)


class Ranking(NameSet):
    failure = ("Wrong ranking", "排名有误")
    ordered: ClassVar[bool] = True

    kind: str = "ranking"


def _row_names(prompt: str, counted: Sequence[str]) -> list[list[str]]:
    """The spellings of each row of the prompt's first table. A row that is counted goes by its name there."""
    table = re.search(r"(?:^\|.*\n?)+", prompt, re.MULTILINE)
    rows = [
        name for line in (table[0].splitlines()[2:] if table else ()) if (name := line.split("|")[1].strip())
    ]
    endings = (rows[0][start:] for start in range(len(rows[0]) if rows else 0))
    suffix = next((ending for ending in endings if all(row.endswith(ending) for row in rows)), "")
    stems = [row.removesuffix(suffix).strip() for row in rows]
    return [
        [*(name for name in counted if name in (row, stem)), row, *([stem] if len(stem) > 1 else [])]
        for row, stem in zip(rows, stems, strict=True)
    ]


@functools.lru_cache(maxsize=4096)
def _truth(program: str, sandbox: Sandbox) -> Any:
    outcome = sandbox.run_script(program)
    if not raise_on_harness_error(outcome).passed:
        raise failure_of("reference program", outcome)
    last_line = outcome.stdout.decode(errors="replace").strip().rpartition("\n")[2]
    try:
        return json.loads(last_line)
    except ValueError:
        return last_line
