"""`Evaluator` and `evaluate`: scoring from Python."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date

from codeeval._extraction import Mode, extracted, parse_mode
from codeeval._grading.grader import Grader
from codeeval._grading.verdict import Verdict
from codeeval._languages.choice import answered_in
from codeeval._scoring.run import RowCallback, references_of, score_all, submission_from
from codeeval._scoring.score import Score
from evalbase.files.jsonl import Record
from evalbase.stats.pass_at_k import DEFAULT_KS
from problems.catalog import load_problems
from problems.samples import IN_MEMORY, SampleSource, parse_sample
from problems.selection import Where, select
from sandbox.sandbox import Sandbox


class Evaluator:
    """A problem set with warm workers. Safe to share between threads; close it, or use it in a `with` block.

    Bad input raises `InputError`, and a failure of the host `HarnessError`.

    Args:
        problems: The name of a set, or the path of a file.
        variant: For a set that has several, such as BigCodeBench's "complete" and "instruct".
        language: That of the answers to problems that read standard input, unless a row names its own.
        timeout: CPU seconds for each sample, or "auto" to scale each problem's limit from its reference
            solution. By default CODEEVAL_TIMEOUT, or else the limit that the set was published with.
        memory: Bytes, or a size such as "512M". By default CODEEVAL_MEMORY, or else 2 GiB.
        sandbox: Where samples run; it stays yours to close. By default, a new `Sandbox()`.
    """

    def __init__(
        self,
        problems: str | os.PathLike[str] = "humaneval",
        *,
        variant: str | None = None,
        language: str | None = None,
        timeout: float | str | None = None,
        memory: int | str | None = None,
        sandbox: Sandbox | None = None,
    ) -> None:
        problem_set = answered_in(load_problems(problems, variant), language)
        self._sandbox = sandbox or Sandbox()
        self._grader = Grader(problem_set, self._sandbox, timeout, memory)
        self._owns_sandbox = sandbox is None

    def evaluate(
        self,
        samples: SampleSource,
        *,
        k: int | Iterable[int] = DEFAULT_KS,
        extract: Mode = "none",
        skip_broken: bool = False,
        output: str | os.PathLike[str] | None = None,
        resume: bool = False,
        progress: bool = False,
        on_row: RowCallback | None = None,
        where: Where | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        limit: int | None = None,
        by: str | Iterable[str] = (),
        fields: Mapping[str, str] | None = None,
        model: str | None = None,
        benchmark: str | None = None,
    ) -> Score:
        """Score a file or folder of samples, or rows that have `task_id` and `completion` or `solution`.

        Args:
            extract: "stop" cuts a base model's continuation, and "chat" finds the code in an answer.
            skip_broken: Set aside the problems that cannot judge, and score the rest.
            output: Where to write a row for each sample. By default no file is written.
            resume: Reuse the verdicts that an interrupted run with the same `output` left.
            progress: Show a progress bar on stderr.
            on_row: Called with each row of the results, in input order, once all are judged.
            where: Score only the problems whose fields have these values, as in `{"difficulty": "easy"}`.
                A list stands for any of its values. The samples of other problems are passed over.
            since: Only problems whose `contest_date` is this moment or later. A day means its 00:00.
            until: Only those whose `contest_date` is this moment or earlier.
            limit: Only the first so many of the problems that remain.
            by: Fields for each of whose values `Score.groups` gets a score.
            fields: Where the rows keep `task_id`, `completion` or `solution`, as in `{"completion": "answer"}`.
            model: Its name in the results, for `codeeval table`. By default it is named after the samples.
            benchmark: The same for the set.
        """
        selection = select(self._grader.problems, where=where, since=since, until=until, limit=limit, by=by)
        submission = submission_from(samples, self._grader.problems, output, selection, fields)
        return score_all(
            self._grader,
            [replace(submission, model=model, benchmark=benchmark)],
            k,
            extract=extract,
            skip_broken=skip_broken,
            resume=resume,
            progress=progress,
            on_row=on_row,
        )[0]

    def verify(
        self,
        *,
        progress: bool = False,
        on_row: RowCallback | None = None,
        where: Where | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        limit: int | None = None,
        by: str | Iterable[str] = (),
    ) -> Score:
        """Score the set's own reference solutions, each as its problem's one sample. `evaluate` has the rest."""
        selection = select(self._grader.problems, where=where, since=since, until=until, limit=limit, by=by)
        references = references_of(self._grader.problems, selection)
        return score_all(self._grader, [references], 1, progress=progress, on_row=on_row)[0]

    def check(self, task_id: str | int, completion: str, *, extract: Mode = "none") -> Verdict:
        """Judge one completion."""
        record = Record(IN_MEMORY, 1, {"task_id": task_id, "completion": completion})
        [sample] = extracted([parse_sample(record, self._grader.problems)], parse_mode(extract))
        return self._grader.judge(sample.problem.task_id, sample.program)

    def close(self) -> None:
        if self._owns_sandbox:
            self._sandbox.close()

    def __enter__(self) -> Evaluator:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def evaluate(
    samples: SampleSource,
    *,
    problems: str | os.PathLike[str] = "humaneval",
    variant: str | None = None,
    language: str | None = None,
    k: int | Iterable[int] = DEFAULT_KS,
    extract: Mode = "none",
    skip_broken: bool = False,
    timeout: float | str | None = None,
    memory: int | str | None = None,
    sandbox: Sandbox | None = None,
    output: str | os.PathLike[str] | None = None,
    resume: bool = False,
    progress: bool = False,
    on_row: RowCallback | None = None,
    where: Where | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    limit: int | None = None,
    by: str | Iterable[str] = (),
    fields: Mapping[str, str] | None = None,
    model: str | None = None,
    benchmark: str | None = None,
) -> Score:
    """Score samples once. `Evaluator` and its `evaluate` describe the arguments."""
    with Evaluator(
        problems, variant=variant, language=language, timeout=timeout, memory=memory, sandbox=sandbox
    ) as evaluator:
        return evaluator.evaluate(
            samples,
            k=k,
            extract=extract,
            skip_broken=skip_broken,
            output=output,
            resume=resume,
            progress=progress,
            on_row=on_row,
            where=where,
            since=since,
            until=until,
            limit=limit,
            by=by,
            fields=fields,
            model=model,
            benchmark=benchmark,
        )
