"""Times codeeval and MultiPL-E's own build and run commands on the same programs and cores, as whole commands.

The programs are the chat answers in a problem file's `gpt_solution`. Those that run into a limit are left out, since
one side or both would only wait for them.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks import harness_commands
from benchmarks.timing import CODEEVAL, confined, machine, timed
from codeeval._extraction.other_languages import extract
from evalbase.files.jsonl import read_records, to_line
from problems.catalog import load_problems

_RUNAWAYS = ("timeout", "memory_limit", "output_limit")


def _run_codeeval(
    file: Path, samples: list[dict[str, Any]], folder: Path
) -> tuple[float, list[dict[str, Any]]]:
    (folder / "samples.jsonl").write_bytes(b"".join(map(to_line, samples)))
    seconds = timed([*CODEEVAL, "evaluate", folder / "samples.jsonl", "--problems", file], folder).seconds
    return seconds, [record.fields for record in read_records(folder / "samples.jsonl_results.jsonl")]


def run_commands(language: str, programs: list[str], folder: Path) -> tuple[float, list[bool]]:
    """The time that the harness's own commands take in bubblewrap, and whether each program passes."""
    (folder / "programs.json").write_text(json.dumps(programs))
    script = Path(shutil.copy(harness_commands.__file__, folder))
    path = os.environ["PATH"].split(os.pathsep)
    if language == "rs":  # rustup's stand-in needs the user's home
        path.insert(0, subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip() + "/bin")
    hidden = [Path(place).parent for place in path if place.startswith("/tmp/") and os.path.isdir(place)]
    command = [
        *confined(folder, *hidden),
        "--setenv",
        "PATH",
        os.pathsep.join(path),
        sys.executable,
        str(script),
    ]
    return timed([*command, language], folder).seconds, json.loads((folder / "passed.json").read_bytes())


def _compare(file: Path, tasks: int | None, copies: int, folder: Path) -> None:
    problems = load_problems(file).problems
    records = {record.text("name"): record for record in read_records(file)}
    samples = [
        {"task_id": name, "solution": program + "\n" * copy}
        for name, problem in list(problems.items())[:tasks]
        for program in [extract("chat", records[name].text("gpt_solution"), problem, is_whole=False)]
        for copy in range(copies)
    ]
    seconds, rows = _run_codeeval(file, samples, folder)
    if any(row["status"] in _RUNAWAYS for row in rows):
        samples = [each for each, row in zip(samples, rows, strict=True) if row["status"] not in _RUNAWAYS]
        seconds, rows = _run_codeeval(file, samples, folder)
    language = next(iter(problems.values())).language
    programs = [f"{row['solution']}\n{records[row['task_id']].text('tests')}" for row in samples]
    their_seconds, theirs = run_commands(language, programs, folder)
    print(
        f"{language:8}{len(rows):9}{sum(theirs):7}{their_seconds:9.1f}{seconds:9.1f}{their_seconds / seconds:7.2f}x"
    )
    for row, passed in zip(rows, theirs, strict=True):
        if row["passed"] != passed:
            print(f"    {row['task_id']}: passed is {passed} there, and here it {row['result'][:150]!r}")
    sys.stdout.flush()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", type=Path, nargs="+", help="MultiPL-E files, each in one language")
    parser.add_argument("--tasks", type=int, help="only the first so many of each")
    parser.add_argument("--copies", type=int, default=1, help="of each answer, which differ in blank lines")
    arguments = parser.parse_args()
    print(f"{machine()}\n{'':8}{'programs':>9}{'pass':>7}{'commands':>9}{'codeeval':>9}{'speed':>8}")
    for file in arguments.problems:
        with tempfile.TemporaryDirectory() as name:
            _compare(file.absolute(), arguments.tasks, arguments.copies, Path(name))


if __name__ == "__main__":
    main()
