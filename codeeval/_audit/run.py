"""Vets every row of a file on all the workers, and writes the rows that are fit to train on."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from codeeval._audit.findings import Finding, finding_for
from codeeval._audit.json_rows import JsonRows
from codeeval._audit.parquet_rows import ParquetRows
from codeeval._audit.report import Entry, Report
from codeeval._audit.row import Row
from codeeval._grading.scheduler import Scheduler
from codeeval._rewards.options import Options
from evalbase.cli.progress import progress_bar
from evalbase.errors import InputError, unreadable
from evalbase.files.atomic import is_stream, replacing
from evalbase.files.columnar import is_columnar
from evalbase.version import __version__
from sandbox import environment
from sandbox.sandbox import Sandbox

_PARQUET_MAGIC = b"PAR1"
_ENDING = re.compile(r"(?:\.[^.]+)?(?:\.gz)?$", re.IGNORECASE)
# No more rows than this for each worker are in memory.
_ROWS_A_WORKER = 2


class Audit(NamedTuple):
    entries: list[Entry]
    clean_file: Path
    report_file: Path


def audit_file(path: Path, output: Path | None, sandbox: Sandbox, options: Options, *, resume: bool) -> Audit:
    path = path.expanduser()
    file = _opened(path)
    clean_file, report_file = _outputs(path, output and output.expanduser(), isinstance(file, ParquetRows))
    before, total = _version_of(path), file.count()
    if not total:
        raise InputError("holds no rows", path)
    with (
        closing(Report(report_file, resume=resume)) as report,
        progress_bar(total, 0, "rows", shown=True) as advance,
    ):
        entries = []
        for entry in _vetted(file.rows(), report, sandbox, options):
            entries.append(entry)
            advance()
        entries.sort()
        report.finish(entries)
    if all(entry.finding.status == "not_code" for entry in entries):
        raise InputError("none of its rows holds tests of code", path)
    with replacing(clean_file) as stream:
        file.copy([entry.finding.is_kept for entry in entries], stream, clean_file.name.lower())
        if _version_of(path) != before:
            raise InputError("it changed during the audit; run it again with --resume", path)
    return Audit(entries, clean_file, report_file)


def _vetted(rows: Iterable[Row], report: Report, sandbox: Sandbox, options: Options) -> Iterator[Entry]:
    """In the order in which they end. Each new one is in the report before it is given."""
    known, scheduler = report.earlier_findings(), Scheduler(sandbox.workers)
    limits = (options.timeout or environment.text("TIMEOUT"), options.memory or environment.text("MEMORY"))
    settings = (*limits, options.allow_unsealed, sorted(sandbox.settings.items()), __version__)
    running: dict[Future[dict[int, dict[None, Finding]]], tuple[int, int | None, str]] = {}

    def start(number: int, row: Row, key: str) -> None:
        future = scheduler.submit([(number, None)], lambda *_: finding_for(row, sandbox, options))
        running[future] = number, row.line, key

    def ended(leaving: int) -> Iterator[Entry]:
        while len(running) > leaving:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                number, line, key = running.pop(future)
                entry = Entry(number, line, key, future.result()[number][None])
                report.add(entry)
                yield entry

    try:
        for number, row in enumerate(rows):
            key = hashlib.sha256(f"{settings}{row.content}".encode(errors="surrogatepass")).hexdigest()
            if key in known:
                yield Entry(number, row.line, key, known[key])
            else:
                start(number, row, key)
                yield from ended(_ROWS_A_WORKER * sandbox.workers - 1)
        yield from ended(0)
    finally:
        for future in running:
            future.cancel()


def _opened(path: Path) -> JsonRows | ParquetRows:
    if is_stream(path):
        raise InputError("must be a file, since it is read more than once", path)
    try:
        with path.open("rb") as stream:
            is_parquet = stream.read(len(_PARQUET_MAGIC)) == _PARQUET_MAGIC
    except OSError as error:
        raise unreadable(path, error) from None
    if is_columnar(path) and not is_parquet:
        raise InputError("is neither Parquet nor JSON; export the set as one of those", path)
    return ParquetRows(path) if is_parquet else JsonRows(path)


def _outputs(path: Path, output: Path | None, is_parquet: bool) -> tuple[Path, Path]:
    """The file for the clean rows, and the report beside it."""
    stem = _ENDING.sub("", path.name, 1)
    if output is None or output.is_dir():
        output = (output or path.parent) / f"{stem}_clean{path.name[len(stem) :]}"
    elif not is_stream(output) and (output.suffix.lower() == ".parquet") != is_parquet:
        raise InputError(
            "rows are written as they came, so it ends in .parquet exactly if they are Parquet", output
        )
    report = (path if is_stream(output) else output).with_name(f"{stem}_audit.jsonl")
    if output.resolve() in (path.resolve(), report.resolve()):
        raise InputError("is the set itself, or its report; give --output another name", output)
    return output, report


def _version_of(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
