"""Loads a problem set by its name or its path."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from evalbase.errors import InputError, Message, Setting, suggestion
from evalbase.files.columnar import HUB, columnar_files
from evalbase.files.jsonl import Record, read_records
from evalbase.files.spool import Spool
from evalbase.files.text import read_text
from problems.code_files import read_code_file
from problems.formats import FORMATS, multipl_e, own_tests
from problems.formats.format import Format
from problems.named_sets import NAMED_SETS, canonical_name
from problems.problem import Problem, ProblemSet
from problems.rows import RowReader
from problems.task_folders import has_prompts, read_task_folders
from sandbox.needs import Needs

_RELEASE_FILE = re.compile(r"test([0-9]*)\.jsonl(?:\.gz)?", re.IGNORECASE)
_COLUMNS = (
    "prompt",
    "canonical_solution",
    "reference",
    *(mark for layout in FORMATS for mark in layout.marks),
)


def load_problems(name_or_path: str | os.PathLike[str], variant: str | None = None) -> ProblemSet:
    name = canonical_name(name_or_path) if isinstance(name_or_path, str) else None
    if name is not None:
        return _load_named(name, variant)
    name, path = os.fspath(name_or_path), Path(name_or_path).expanduser()
    if name.startswith(HUB):
        return problems_from(name, read_code_file(name), variant)
    if not path.exists():
        if name.startswith("release_") and (release := canonical_name(f"livecodebench-{name}")):
            return _load_named(release, variant)
        hint = suggestion(name, NAMED_SETS)
        raise InputError(
            f"--problems: {name} is neither a file nor a name that `codeeval problems` lists{hint}"
        )
    if (
        path.is_dir()
        and not has_prompts(path)
        and (files := _release_files(path) or multipl_e.task_files(path) or columnar_files(path))
    ):
        return problems_from(name, chain.from_iterable(map(read_code_file, files)), variant)
    if path.is_dir() and (has_prompts(path) or not any(path.glob("*/input_output.json"))):
        _parser(own_tests.FORMAT, variant)  # refuses any variant
        return read_task_folders(name, path)
    records = _read_folders(path) if path.is_dir() else read_code_file(name, columns=_COLUMNS)
    return problems_from(name, records, variant)


def problems_from(name: str, records: Iterable[Record], variant: str | None = None) -> ProblemSet:
    """The first record decides the format."""
    rows = iter(records)
    first = next(rows, None)
    if first is None:
        raise InputError("holds no problems", name)
    layout = _recognise(first)
    rows = chain(iter([first]), rows)
    del first  # a row may be large
    return problems_in(layout, name, rows, variant)


def problems_in(
    layout: Format, name: str, records: Iterable[Record], variant: str | None = None
) -> ProblemSet:
    parse = _parser(layout, variant)
    reader = RowReader(layout, layout.spooling(Spool()) if layout.spooling else parse)
    return set_of(layout, name, reader.read(records), variant)


def set_of(layout: Format, name: str, problems: dict[str, Problem], variant: str | None = None) -> ProblemSet:
    """With the limits and needs of their format."""
    caveat = layout.caveat(list(problems.values()))
    seconds = {
        layout.seconds_by_language.get(item.language, layout.cpu_seconds) for item in problems.values()
    }
    return ProblemSet(
        name,
        problems,
        max(seconds, default=layout.cpu_seconds),
        layout.memory_bytes,
        (caveat,) if caveat else (),
        _needs_of(layout),
        format_name=layout.name,
        variant=variant.lower() if variant else next(iter(layout.variants), None),
        environment=layout.environment,
        references_may_fail=layout.references_may_fail,
        prefers_solution=layout.prefers_solution,
        answers=layout.answers,
        scores_test_classes=layout.scores_test_classes,
        sampling=layout.sampling,
    )


def _parser(layout: Format, variant: str | None) -> Callable[[Record], Problem]:
    if variant is None and layout.needs_variant:
        known = " or ".join(layout.variants)
        raise InputError(
            Message(f"{layout.name} has no default task; choose one with ", Setting("variant", known))
        )
    if variant is None:
        return next(iter(layout.variants.values()), layout.parse)
    if not layout.variants:
        raise InputError(
            Message(f"a set in the {layout.name} format has no variants; leave out ", Setting("variant"))
        )
    if variant.lower() not in layout.variants:
        known = ", ".join(layout.variants)
        raise InputError(
            Message(Setting("variant"), f" must be one of {known} for {layout.name}, not {variant!r}")
        )
    return layout.variants[variant.lower()]


def _needs_of(layout: Format) -> Needs:
    if layout.environment is None:
        return layout.needs
    return layout.needs | Needs(
        packages=layout.environment.packages, python=layout.environment.built_python()
    )


def _load_named(name: str, variant: str | None) -> ProblemSet:
    named = NAMED_SETS[name]
    if named.hub is not None:
        problems = problems_from(name, read_code_file(named.hub), variant)
        unpinned = f"No revision is pinned for {name}, so it is whatever {named.hub} holds today."
        return replace(problems, warnings=(*problems.warnings, unpinned))
    records: Iterable[Record] = chain.from_iterable(map(read_records, named.fetch_all()))
    if (numbers := named.task_numbers) is not None:
        records = (record for record in records if record.get("task_id") in numbers)
    if named.override is not None:
        return problems_from(f"{name} from {named.override}", records, variant)
    problems = problems_from(name, records, variant)
    if named.size not in (None, len(problems.problems)):
        raise InputError(
            f"holds {len(problems.problems):,} problems, and {name} has {named.size:,}; "
            "delete it, or use it by giving its path",
            named.path.parent if named.earlier else named.path,
        )
    if named.download is not None and named.download.sha256 is None:
        files = (
            f"{named.path.parent} holds the published files"
            if named.earlier
            else f"{named.path} is the published file"
        )
        unchecked = f"No checksum is known for {name}, so nothing proves that {files}."
        return replace(problems, warnings=(*problems.warnings, unchecked))
    return problems


def _recognise(record: Record) -> Format:
    for layout in FORMATS:
        if all(record.key(mark) is not None for mark in layout.marks):
            return layout
    known = "; ".join(f"{layout.name} has {' and '.join(layout.marks)}" for layout in FORMATS)
    raise record.error(f"is not a problem in a known format ({known})")


def _release_files(folder: Path) -> list[Path]:
    """LiveCodeBench as it is published: test.jsonl, test2.jsonl and so on."""
    found = (match for path in folder.iterdir() if (match := _RELEASE_FILE.fullmatch(path.name)))
    return [folder / match[0] for match in sorted(found, key=lambda match: int(match[1] or 1))]


def _read_folders(root: Path) -> Iterator[Record]:
    """APPS as it is published: a folder for each problem."""
    files = {
        "question": "question.txt",
        "solutions": "solutions.json",
        "starter_code": "starter_code.py",
        "metadata": "metadata.json",
    }
    marks = (*root.glob("*/input_output.json"), *root.glob("*/question.txt"))
    for folder in sorted({path.parent for path in marks}):
        cases = folder / "input_output.json"
        fields = {
            field: read_text(folder / name) for field, name in files.items() if (folder / name).is_file()
        }
        task_id = int(folder.name) if folder.name.isdecimal() else folder.name
        tests = read_text(cases) if cases.exists() else None
        yield Record(cases, 1, {**fields, "problem_id": task_id, "input_output": tests})
