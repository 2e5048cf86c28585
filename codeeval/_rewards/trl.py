"""A reward function as TRL's trainers call one."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from codeeval._extraction import Mode
from codeeval._rewards.cache import problem_set
from codeeval._rewards.faults import Fault
from codeeval._rewards.grading import Answer, outcomes_for, row_or_fault
from codeeval._rewards.options import Options
from codeeval._rewards.rows import COLUMNS, TEST_COLUMNS, by_name, has_tests, text_of
from evalbase.errors import InputError
from evalbase.text import counted


class CodeReward:
    """1.0 for a completion that passes its tests, else 0.0: `GRPOTrainer(reward_funcs=CodeReward(), ...)`.

    Can be pickled, forked and shared between threads. A row that is wrong raises `InputError`, and a failure of
    the harness `HarnessError`: neither is ever a reward.

    Args:
        problems: The name of a set or the path of a file, whose problems the `task_id` column names. By default
            the tests are in the data set's own columns.
        language: That of the answers to problems that read standard input, unless a row names its own.
        extract: "chat" finds the code in an answer, "stop" cuts a base model's continuation, "none" runs the text.
        partial_credit: Give the fraction of cases passed, where a problem's cases can be counted.
        allow_unsealed: Accept problems whose tests must share the answer's process, where it can forge a pass.
        skip_broken: Give None for a row that is wrong, with a warning that counts them, and go on.
        timeout: CPU seconds, or "auto". By default CODEEVAL_TIMEOUT, or else the limit of the problem's format.
        memory: Bytes, or a size such as "512M". By default CODEEVAL_MEMORY, or else 2 GiB.
        workers: Programs at once in each process. By default CODEEVAL_WORKERS, or else one for each core.
    """

    def __init__(
        self,
        problems: str | os.PathLike[str] | None = None,
        *,
        language: str | None = None,
        extract: Mode = "chat",
        partial_credit: bool = False,
        allow_unsealed: bool = False,
        skip_broken: bool = False,
        timeout: float | str | None = None,
        memory: int | str | None = None,
        workers: int | None = None,
    ) -> None:
        # TRL logs a reward under this name, and its older versions insist on it.
        self.__name__ = "code_reward"
        self._options = Options(
            problems=None if problems is None else os.fspath(problems),
            language=language,
            extract=extract,
            partial_credit=partial_credit,
            allow_unsealed=allow_unsealed,
            skip_broken=skip_broken,
            timeout=timeout,
            memory=memory,
            workers=workers,
        )
        if self._options.problems is not None:
            problem_set(self._options.problems)  # so that a wrong name is found before the model is loaded

    def __call__(
        self, prompts: Sequence[Any] | None = None, completions: Sequence[Any] | None = None, **columns: Any
    ) -> list[float | None]:
        """One reward for each completion. None, which TRL reads as "does not apply", for a row not about code."""
        if completions is None:
            raise TypeError("pass the answers by keyword: reward(completions=[...], task_id=[...])")
        name = self._options.problems
        given = by_name(columns if prompts is None else {**columns, "prompt": prompts})
        wanted = COLUMNS if name is None else {"task_id"}
        table = {key: values for key, values in given.items() if key in wanted}
        _check_columns(table, len(completions), name)
        answers = {}
        # Not by index, which in a column of pandas is a label.
        for index, (completion, *values) in enumerate(zip(completions, *table.values(), strict=True)):
            cells = by_name(dict(zip(table, values, strict=True)))
            if has_tests(cells) if name is None else cells:
                label = f"task {cells['task_id']}" if "task_id" in cells else f"row {index} of the batch"
                row = row_or_fault(cells)
                answers[index] = Answer(text_of(completion, "assistant"), label, row, name)
        outcomes = outcomes_for(list(answers.values()), self._options, is_mixed=True)
        if (
            self._options.skip_broken
            and len(completions)
            and callable(log_metric := columns.get("log_metric"))
        ):
            skipped = sum(isinstance(each, Fault) and each.kind != "not_code" for each in outcomes)
            log_metric(f"{self.__name__}/skipped", skipped / len(completions))
        rewards = {
            index: each for index, each in zip(answers, outcomes, strict=True) if isinstance(each, float)
        }
        return [rewards.get(index) for index in range(len(completions))]


def _check_columns(table: dict[str, Any], count: int, name: str | None) -> None:
    if name is not None and not table:
        raise InputError(f"the data set needs a 'task_id' column that names problems of {name}")
    if name is None and table.keys().isdisjoint(TEST_COLUMNS):
        raise InputError(
            f"the data set needs tests in one of the columns {', '.join(TEST_COLUMNS)}; or give it a 'task_id' "
            "column and name the set, as in CodeReward('humaneval')"
        )
    for key, values in table.items():
        if isinstance(values, (str, dict)) or not hasattr(values, "__len__") or len(values) != count:
            raise InputError(
                f"the column {key!r} must be a list of {counted(count, 'value')}, one for each completion"
            )
