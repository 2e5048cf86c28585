"""Stands in for `evalplus.data`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from codeeval.compat import _files
from codeeval.compat._files import FileName, stream_jsonl
from codeeval.compat.evalplus._releases import release_file, release_hash
from evalbase.errors import InputError
from evalbase.files.jsonl import read_records
from problems.formats.evalplus import typed_inputs
from problems.sample_layouts import read_folder

__all__ = [
    "get_human_eval_plus",
    "get_human_eval_plus_hash",
    "get_mbpp_plus",
    "get_mbpp_plus_hash",
    "load_solutions",
    "stream_jsonl",
    "write_directory",
    "write_jsonl",
]

_SUITES = ("base_input", "plus_input")
_COMPLETE = ("prompt", "contract", "canonical_solution", *_SUITES, "atol")


def get_human_eval_plus(
    err_incomplete: bool = True, mini: bool = False, noextreme: bool = False, version: str = "default"
) -> dict[str, dict[str, Any]]:
    return _tasks(release_file("humaneval", mini, noextreme, version), err_incomplete)


def get_mbpp_plus(
    err_incomplete: bool = True, mini: bool = False, noextreme: bool = False, version: str = "default"
) -> dict[str, dict[str, Any]]:
    """The inputs have the tuples, sets and complex numbers that the file cannot hold."""
    return _tasks(release_file("mbpp", mini, noextreme, version), err_incomplete)


def get_human_eval_plus_hash(mini: bool = False, noextreme: bool = False, version: str = "default") -> str:
    return release_hash(release_file("humaneval", mini, noextreme, version))


def get_mbpp_plus_hash(mini: bool = False, noextreme: bool = False, version: str = "default") -> str:
    return release_hash(release_file("mbpp", mini, noextreme, version))


def load_solutions(sample_path: FileName) -> Iterator[dict[str, Any]]:
    """The samples of a JSON Lines file, or of a folder that holds a folder of programs for each task."""
    root = Path(sample_path).expanduser()
    if root.is_dir():
        for record in read_folder(root):
            yield {"_identifier": str(record.path), "_path": str(record.path), **record.fields}
        return
    for record in read_records(sample_path):
        record.text(record.first_of("solution", "completion") or "solution")
        place = f"{record.identifier('task_id')} (line {record.line} in {sample_path})"
        yield {**record.fields, "_identifier": place}


def write_jsonl(
    filename: FileName, data: Iterable[Mapping[str, Any]], append: bool = False, drop_builtin: bool = True
) -> None:
    """`drop_builtin` leaves out the keys that start with an underscore."""
    if drop_builtin:
        data = ({name: value for name, value in row.items() if not name.startswith("_")} for row in data)
    _files.write_jsonl(filename, data, append)


def write_directory(directory: FileName, data: Iterable[Mapping[str, Any]]) -> None:
    root = Path(directory).expanduser()
    root.mkdir(parents=True, exist_ok=True)
    written: Counter[str] = Counter()
    for sample in data:
        name = sample["task_id"].replace("/", "_")
        if "solution" not in sample or not name.strip("."):
            raise InputError(f"the sample for {sample['task_id']!r} needs a task_id and a whole 'solution'")
        (root / name).mkdir(exist_ok=True)
        (root / name / f"{written[name]}.py").write_text(sample["solution"], encoding="utf-8")
        written[name] += 1


def _tasks(path: Path, must_be_complete: bool) -> dict[str, dict[str, Any]]:
    tasks = {}
    for record in read_records(path):
        for name in _COMPLETE if must_be_complete else ():
            record.require(name)
        suites = {name: typed_inputs(record, name) for name in _SUITES if record.get(name)}
        tasks[record.identifier("task_id")] = {**record.fields, **suites}
    return tasks
