"""Turns the rows of a problem file into problems, and loses none of them or of their tests in silence."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from problems.formats.format import Format, NoTestsError, is_blank
from problems.labels import labels_in
from problems.problem import CodeTests, Problem

_NAMES_CODE = re.compile(
    r"(?:\w+_)?(?:tests?|test_?cases?)(?:_list|_code)?|input_output|suffix|test_imports|test_setup|(?:test_)?setup_code"
)


class RowReader:
    def __init__(self, layout: Format, parse: Callable[[Record], Problem]) -> None:
        self._layout = layout
        self._parse = parse
        # By language and id.
        self._problems: dict[tuple[str, str], Problem] = {}
        self._places: dict[tuple[str, str], tuple[object, int]] = {}
        self._first_fault: InputError | None = None

    def read(self, records: Iterable[Record]) -> dict[str, Problem]:
        """Refuses a file in which no row has tests that can be read."""
        for position, record in enumerate(records):
            self._add(self._numbered(record, position))
        if self._first_fault and all(problem.why_untested for problem in self._problems.values()):
            raise self._first_fault
        problems = {task_id: problem for (_, task_id), problem in self._problems.items()}
        if len(problems) == len(self._problems):
            return problems
        # The file has a task in several languages.
        named = (replace(problem, task_id="/".join(key)) for key, problem in self._problems.items())
        return {problem.task_id: problem for problem in named}

    def _numbered(self, record: Record, position: int) -> Record:
        layout = self._layout
        if not layout.numbers_rows or record.first_of(*layout.id_fields):
            return record
        return replace(record, fields={**record.fields, layout.id_fields[0]: position})

    def _add(self, record: Record) -> None:
        layout = self._layout
        known = (*layout.test_fields, *layout.code_fields, *layout.spare_fields)
        kept = {name: record.optional_text(name) for name in layout.kept_fields}
        problem = replace(self._problem(record), labels=labels_in(record, known) | kept)
        if layout.spooling:
            _ = problem.fingerprint  # now, while its tests are still in the system's cache
        identity = problem.language, problem.task_id
        if self._problems.setdefault(identity, problem) != problem:
            path, line = self._places[identity]
            place = f"line {line}" if path == record.path else f"line {line} of {path}"
            raise record.error(f"task_id {problem.task_id!r} is that of another problem, on {place}")
        self._places.setdefault(identity, (record.path, record.line))
        for key, value in record.fields.items():
            name = str(key).strip().casefold()
            may_hold_tests = isinstance(value, (str, list, dict)) and not is_blank(value)
            if name not in known and may_hold_tests and _NAMES_CODE.fullmatch(name):
                raise record.error(
                    f"{name!r} seems to hold tests or part of the program, and the {layout.name} format would not "
                    f"run it. Move it into {' or '.join(layout.test_fields)}, or else rename or remove it"
                )

    def _problem(self, record: Record) -> Problem:
        layout = self._layout
        is_empty = all(is_blank(record.get(name)) for name in layout.test_fields)
        cause = "it has no tests"
        try:
            problem = self._parse(record)
        except InputError as error:
            id_field = record.first_of(*layout.id_fields)
            if id_field is None or not (is_empty or isinstance(error, NoTestsError)):
                raise
            # A new error, since this one's traceback would keep the whole row alive.
            self._first_fault = self._first_fault or record.error(error.cause)
            return Problem(
                task_id=record.identifier(id_field),
                prompt="",
                tests=CodeTests(source=""),
                why_untested=cause if is_empty else f"it has no usable tests: {error.cause}",
            )
        return replace(problem, why_untested=cause) if is_empty else problem
