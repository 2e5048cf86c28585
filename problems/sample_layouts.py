"""Turns the layouts that other tools write into one row for each sample."""

from __future__ import annotations

import re
from collections.abc import Collection, Container, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from evalbase.errors import InputError
from evalbase.files.json_values import dumps
from evalbase.files.jsonl import Record, read_records
from evalbase.files.text import read_text
from problems.code_files import ID_FIELDS
from problems.formats import apps, livecodebench, multipl_e
from problems.harness_logs import from_log, of_one_filter
from problems.problem import CodeTests, Problem, ProblemSet

UNNAMED_LIST = "generations"

# Each field that may hold several samples, and what one of them is called. Not "solutions": those are references.
_LISTS = {
    "completion": "completion",
    "solution": "solution",
    "completions": "completion",
    "samples": "completion",
    "responses": "completion",
    "code_list": "solution",
    "predict": "predict",
    UNNAMED_LIST: "solution",
}
_CUE_CHARS = 100
_SHARD = re.compile(r"(?!\.)(.*)_(\d+)\.json", re.IGNORECASE)
# Not hidden files, such as the ._0.py that macOS puts beside 0.py.
_PROGRAMS = "[!.]*/[!.]*.[pP][yY]"


def one_row_each(
    records: Iterable[Record], problems: ProblemSet, chosen: Collection[str]
) -> Iterator[Record]:
    finder = _Finder(problems)
    if problems.format_name == livecodebench.FORMAT.name:
        records = _with_sorted_ids(records, problems, chosen)
    if problems.answers and problems.answers.by_line:
        records = _with_ids(records, problems, problems.answers.field)
    for position, record in enumerate(of_one_filter(records)):
        if (logged := from_log(record, problems)) is not None:
            yield from logged
        elif record.first_of(*ID_FIELDS):
            yield from _spread(multipl_e.completions_of(finder.from_taco(record)))
        elif record.fields and all(
            isinstance(row, dict) and "prediction" in row for row in record.fields.values()
        ):
            for row in record.fields.values():
                task_id = finder.by_gold(record, row.get("gold"))
                yield from _spread(
                    replace(record, fields={"task_id": task_id, "completion": row["prediction"]})
                )
        elif (by_id := _by_id(record)) and all(map(problems.find, by_id)):
            for task_id, completions in by_id.items():
                yield from _spread(replace(record, fields={"task_id": task_id, "completion": completions}))
        elif (name := record.first_of(UNNAMED_LIST, "samples")) and isinstance(record.get(name), list):
            texts = (sample for sample in record.get(name) if isinstance(sample, str))
            evidence = record.optional_text("prompt") or next(texts, "")
            task_id = finder.by_prompt(record, evidence, position)
            yield from _spread(replace(record, fields={"task_id": task_id, **record.fields}))
        else:
            yield record


def _by_id(record: Record) -> dict[str, Any]:
    """CRUXEval's results hold its samples beside their scores."""
    inner = record.fields.get("raw_generations")
    return inner if isinstance(inner, dict) else record.fields


def _with_ids(records: Iterable[Record], problems: ProblemSet, field: str) -> Iterator[Record]:
    """DS-1000's answers may have their id among their metadata, or none: then each line is the next problem's."""
    ids = list(problems.problems)
    unnamed, last = 0, None
    for position, record in enumerate(records):
        if record.get(field) is None or record.first_of(*ID_FIELDS):
            yield record
            continue
        metadata = record.embedded("metadata") if record.get("metadata") else None
        task_id = metadata.get("problem_id") if isinstance(metadata, dict) else None
        if task_id is None:
            unnamed, last = unnamed + 1, record
            if position >= len(ids):
                break
            task_id = ids[position]
        yield replace(record, fields={"task_id": task_id, **record.fields})
    if last and (unnamed != len(ids) or position >= len(ids)):
        raise last.error(
            f"has no id, so the file must have one line for each of the {len(ids):,} problems, in order; "
            "or give each row an 'id'"
        )


def _with_sorted_ids(
    records: Iterable[Record], problems: ProblemSet, chosen: Collection[str]
) -> Iterator[Record]:
    """LiveCodeBench's custom_evaluator takes bare lists of programs, in the order of the ids as text."""
    bare = []
    for record in records:
        if record.fields.keys() == {UNNAMED_LIST}:
            bare.append(record)
        else:
            yield record
    if not bare:
        return
    ids = sorted(chosen if len(bare) == len(chosen) else problems.problems)
    if len(bare) != len(ids):
        counts = f"{len(ids):,} problems" + (
            f" or the {len(chosen):,} chosen" if len(chosen) < len(ids) else ""
        )
        raise InputError(
            f"holds {len(bare):,} lists without ids, and needs one for each of the {counts}, sorted by "
            "question_id; or write objects with 'question_id' and 'code_list'",
            bare[0].path,
        )
    for task_id, record in zip(ids, bare, strict=True):
        yield replace(record, fields={"question_id": task_id, **record.fields})


def read_folder(root: Path, known_ids: Container[str] = ()) -> Iterator[Record]:
    """MultiPL-E's file or EvalPlus's folder for each task, or the shards of one OpenCompass prediction file."""
    if files := multipl_e.task_files(root):
        yield from (record for path in files for record in read_records(path))
        return
    programs = sorted(root.glob(_PROGRAMS), key=lambda path: _natural(f"{path.parent.name}/{path.name}"))
    for path in programs:
        name = path.parent.name
        yield Record(
            path,
            1,
            {"task_id": name if name in known_ids else name.replace("_", "/"), "solution": read_text(path)},
        )
    shards = [] if programs else [match for path in root.iterdir() if (match := _SHARD.fullmatch(path.name))]
    if len({shard[1] for shard in shards}) > 1:
        raise InputError(
            "holds the shards of several data sets; move those to score into a folder of their own", root
        )
    for shard in sorted(shards, key=lambda match: int(match[2])):
        yield from read_records(root / shard[0])


def _natural(name: str) -> list[Any]:
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", name))]


def _spread(record: Record) -> Iterator[Record]:
    name = record.first_of(*_LISTS)
    if name is None or not isinstance(samples := record.get(name), list):
        yield record
        return
    if not samples:
        raise record.error(f"{name!r} is empty; leave the task out, or give it a sample")
    others = {key: value for key, value in record.fields.items() if key != record.key(name)}
    yield from (replace(record, fields={**others, _LISTS[name]: sample}) for sample in samples)


class _Finder:
    """Finds the problem of a sample that does not name it."""

    def __init__(self, problems: ProblemSet) -> None:
        self._problems = problems
        self._next = 0

    def by_prompt(self, record: Record, text: str, position: int) -> str:
        """Position alone is never trusted: a file may start anywhere in its set, or skip problems."""
        found = [place for place, cue in enumerate(self._cues) if cue and cue in text]
        # Some problems share a prompt, and a text may run on into another's.
        found = [self._next] if self._next in found else found
        longest = max(found, key=lambda place: len(self._cues[place]), default=None)
        if longest is None or any(self._cues[place] not in self._cues[longest] for place in found):
            raise record.error(
                f"entry {position + 1} has no task_id, and holds the prompts of {len(found)} problems in "
                f"{self._problems.name}; choose the set with --problems"
            )
        self._next = longest + 1
        return list(self._problems.problems)[longest]

    def from_taco(self, record: Record) -> Record:
        """TACO's generation.json, whose ids count the rows of whatever part of the set was loaded."""
        is_tacos = self._problems.format_name == apps.FORMAT.name and isinstance(record.get("output"), list)
        if not is_tacos or record.first_of(*_LISTS, "generation"):
            return record
        named, shown = self._problems.find(record.get("task_id")), record.get("prompt")
        if named and named.prompt and isinstance(shown, str) and named.prompt[:_CUE_CHARS] not in shown:
            for problem in self._problems.problems.values():
                if len(problem.prompt) >= _CUE_CHARS and problem.prompt[:_CUE_CHARS] in shown:
                    raise record.error(
                        f"task_id {named.task_id} has the prompt of problem {problem.task_id}; the problem file "
                        "must hold the same rows, in the same order, as when the samples were generated"
                    )
        others = {key: value for key, value in record.fields.items() if key != record.key("output")}
        return replace(record, fields={**others, "solution": record.get("output")})

    def by_gold(self, record: Record, gold: Any) -> str:
        gold = gold.get("task_id") if isinstance(gold, dict) else gold
        gold = gold if isinstance(gold, str) else dumps(gold)
        problem = self._problems.find(gold) or next(
            (
                problem
                for problem, tests in self._test_sources
                if gold.strip() and tests.endswith(gold.strip())
            ),
            None,
        )
        if problem is None:
            raise record.error(
                f"the prediction for {gold[:60]!r} fits no problem in {self._problems.name}; "
                "choose the set with --problems"
            )
        return problem.task_id

    @cached_property
    def _cues(self) -> list[str]:
        # Without the closing quotes, before which MBPP's prompts may list more tests.
        texts = (item.prefix or item.prompt for item in self._problems.problems.values())
        return [text.strip().removesuffix('"""').strip() for text in texts]

    @cached_property
    def _test_sources(self) -> list[tuple[Problem, str]]:
        problems = self._problems.problems.values()
        return [(item, item.tests.source.strip()) for item in problems if isinstance(item.tests, CodeTests)]
