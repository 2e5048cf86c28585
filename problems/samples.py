"""Samples: what a model wrote, and for which problem."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evalbase.errors import InputError, Message, Setting
from evalbase.files.jsonl import Record
from problems import harness_logs, sample_layouts
from problems.answers import OwnAnswers
from problems.code_files import ID_FIELDS, read_code_file
from problems.formats import multipl_e
from problems.formats.humaneval_x import body_of
from problems.problem import PYTHON, Problem, ProblemSet
from problems.selection import Selection, described, select

MAX_SAMPLE_CHARS = 16 * 2**20
IN_MEMORY = "<samples>"
_CODE_FIELDS = ("completion", "solution", "generation")
_SETS_BY_FAMILY = {"bigcodebench": "bigcodebench", "humaneval": "humaneval or humaneval+", "mbpp": "mbpp+"}

SampleSource = str | os.PathLike[str] | Iterable[Mapping[str, Any]] | Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Sample:
    problem: Problem
    text: str
    is_whole: bool
    """Whether `text` is a program of its own, and not the continuation of the problem's prefix."""
    fields: dict[str, Any]
    """The row as it was given."""
    raw: str | None = None
    """What the model wrote, if `text` is what the set's own harness makes of that."""

    @property
    def program(self) -> str:
        problem = self.problem
        if self.is_whole:
            return problem.calibration + self.text
        return problem.calibration + problem.prefix + self.text + (problem.suffix or "")


def source_name(source: SampleSource) -> str:
    return os.fspath(source) if isinstance(source, (str, os.PathLike)) else IN_MEMORY


def read_samples(
    source: SampleSource,
    problems: ProblemSet,
    selection: Selection | None = None,
    fields: Mapping[str, str] | None = None,
) -> Iterator[Sample]:
    """Stream the samples of a file or a folder, or of rows that are already in memory.

    Those of problems that `selection` leaves out are checked, and passed over.
    """
    selection = selection or select(problems)
    fault: str | None = "holds no samples"
    records = _records(source, problems, fields or {})
    records = harness_logs.with_named_fields(records, fields) if fields else records
    for record in sample_layouts.one_row_each(records, problems, selection.problems):
        sample = parse_sample(record, problems)
        if sample.problem.task_id in selection.problems:
            fault = None
            yield sample
        elif fault:
            fault = f"holds no samples of the problems with {described(selection.settings)}"
    if fault:
        raise InputError(fault, source_name(source))


def parse_sample(record: Record, problems: ProblemSet) -> Sample:
    task_id = record.identifier(record.first_of(*ID_FIELDS) or _unnamed(record, "task_id"))
    problem = problems.find(task_id) or problems.find(f"{multipl_e.language_of(record)}/{task_id}")
    if problem is None:
        raise record.error(_not_in_set(task_id, problems, has_tests=multipl_e.is_its_row(record)))
    if multipl_e.is_its_row(record) and (language := multipl_e.language_of(record)) != problem.language:
        cause = f"is in {language}, and its problem in {problems.name} is in {problem.language}; choose the set with "
        raise record.error(Message(cause, Setting("problems")))
    # Where a row has both, each set's own evaluator decides.
    order = ("solution", "completion") if problems.prefers_solution else ("completion", "solution")
    own = _own_answers(record, problem, problems)
    name = own.field if own else record.first_of(*order, "generation") or _unnamed(record, "completion")
    text = own.text_of(record) if own else record.text(name)
    if len(text) > MAX_SAMPLE_CHARS:
        raise record.error(f"{name!r} is longer than the limit of {MAX_SAMPLE_CHARS:,} characters")
    if own:
        return Sample(problem, own.clean(text), False, record.fields, raw=text)
    if name == "generation" and task_id.startswith("Python/"):
        text = body_of(text)
    # Some harnesses put the prompt in front of a generation, and it cannot stand twice outside Python.
    repeats_prompt = name == "generation" and problem.language != PYTHON and problem.prefix.strip() in text
    return Sample(problem, text, name == "solution" or repeats_prompt, record.fields)


def _unnamed(record: Record, name: str) -> str:
    """The name, if the row has that field, though empty. Otherwise it raises."""
    try:
        record.require(name)
    except InputError as error:
        raise record.error(
            Message(error.cause, Setting("field", f"{name}=NAME", verb="; name yours with "))
        ) from None
    return name


def _own_answers(record: Record, problem: Problem, problems: ProblemSet) -> OwnAnswers | None:
    """The set's own way of reading this row's answer, if the row is in that layout."""
    own = problems.answers
    return (
        own if own and record.get(own.field) is not None and own.applies(record, problem.reference) else None
    )


def _not_in_set(task_id: str, problems: ProblemSet, *, has_tests: bool) -> str:
    example = next(iter(problems.problems))
    family, own = (name.rpartition("/")[0].casefold() for name in (task_id, example))
    hint = f", such as {_SETS_BY_FAMILY[family]}" if family != own and family in _SETS_BY_FAMILY else ""
    hint = ", which may name these samples, since they hold their tests" if has_tests else hint
    cause = f"task_id {task_id!r} is not in {problems.name}, whose ids look like {example!r}"
    return Message(f"{cause}; choose the set with ", Setting("problems"), hint)


def _records(source: SampleSource, problems: ProblemSet, fields: Mapping[str, str]) -> Iterator[Record]:
    if not isinstance(source, (str, os.PathLike)):
        # One row, or one object that maps task ids to lists, as a file may hold.
        return _in_memory([source] if isinstance(source, Mapping) else source)
    if Path(source).expanduser().is_dir():
        return sample_layouts.read_folder(Path(source).expanduser(), problems.problems)
    if Path(source).suffix.lower() == ".eval":
        return harness_logs.read_inspect_archive(source)
    own = (problems.answers.field,) if problems.answers else ()
    return read_code_file(
        source,
        columns=tuple(fields.values()),
        code_columns=(*_CODE_FIELDS, *own),
        lists_as=sample_layouts.UNNAMED_LIST,
    )


def _in_memory(rows: Iterable[Mapping[str, Any]]) -> Iterator[Record]:
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            cause = f"must be a mapping, not {type(row).__name__}; pass rows with task_id and completion, or one path"
            raise InputError(cause, IN_MEMORY, number)
        yield Record(IN_MEMORY, number, dict(row))
