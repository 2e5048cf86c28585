"""Finds the file of a version and variant of HumanEval+ or MBPP+."""

from __future__ import annotations

import hashlib
from pathlib import Path

from evalbase.errors import InputError
from evalbase.files.download import cache_folder
from evalbase.files.jsonl import read_records
from problems.catalog import problems_from
from problems.named_sets import NAMED_SETS
from problems.problem import InputSuites, ProblemSet

_RELEASES = {"humaneval": ("HumanEvalPlus", "v0.1.10"), "mbpp": ("MbppPlus", "v0.2.0")}


def release_file(dataset: str, mini: bool = False, noextreme: bool = False, version: str = "default") -> Path:
    if dataset not in _RELEASES:
        raise InputError(f"dataset must be 'humaneval' or 'mbpp', not {dataset!r}")
    if override := NAMED_SETS[f"{dataset}+"].override:
        return override
    if mini and (noextreme or dataset == "mbpp"):
        raise InputError("there is no Mini variant of MBPP+, or of a NoExtreme variant")
    name, newest = _RELEASES[dataset]
    variant = "-Mini" if mini else "-NoExtreme" if noextreme else ""
    file_name = f"{name}{variant}-{newest if version == 'default' else version}.jsonl"
    for named in NAMED_SETS.values():
        if named.download is not None and named.download.file_name == file_name:
            return named.fetch()
    path = cache_folder("evalplus") / file_name
    if not path.is_file():
        raise InputError(
            f"no checksum is known for {file_name}, so it is not downloaded. "
            f"Fetch it from EvalPlus's releases, unpack it and save it as {path}"
        )
    return path


def load_release(path: Path) -> ProblemSet:
    problems = problems_from(str(path), read_records(path))
    if not all(isinstance(problem.tests, InputSuites) for problem in problems.problems.values()):
        raise InputError("is not in EvalPlus's format: it has no 'base_input' and 'plus_input'", path)
    return problems


def release_hash(path: Path) -> str:
    return hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()
