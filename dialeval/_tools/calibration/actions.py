"""Exports a sheet, and calibrates from filled sheets or from any table."""

from __future__ import annotations

import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dialeval._cases.dimensions import RUBRIC_NAMES, parse_dimension
from dialeval._evaluation.settings import Settings
from dialeval._reports.report import Report
from dialeval._runs.calibration import Binding, Calibration, Standing, write_calibration
from dialeval._runs.folder import RunFolder
from dialeval._runs.lookup import File, find_run, runs_folder, runs_in, shown, start_order, usual_places
from dialeval._stored import now
from dialeval._tools.calibration import sampling, sheet
from dialeval._tools.calibration.assessment import FORMAT, Assessment, DimensionAssessment, assess
from dialeval._tools.calibration.columns import Columns
from dialeval._tools.calibration.ratings import MARKS, SHARES, RatedDimension, Rating, RuleRating
from dialeval._tools.calibration.table import rate_table
from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from evalbase.version import __version__

THRESHOLD = 0.7


@dataclass(frozen=True)
class Sheet:
    path: Path
    run_dir: Path
    judged: Mapping[str, int]  # Rows by dimension.
    ruled: Mapping[str, int]
    score_column: str

    @property
    def rows(self) -> int:
        return sum(self.judged.values()) + sum(self.ruled.values())

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "sheet": str(self.path),
            "rows": self.rows,
            "score_column": self.score_column,
            "judged": dict(self.judged),
            "ruled": dict(self.ruled),
            "run_dir": str(self.run_dir),
        }


def export_sheet(
    run: File,
    output: File | None = None,
    *,
    share: float = sampling.SHARE,
    seed: int = 0,
    language: str | None = None,
) -> Sheet:
    """Write a blind sample of a run for people to score. No file is overwritten."""
    if not 0 < share <= 1:
        raise InputError(f"--share must be above 0 and at most 1, not {share:g}")
    folder = find_run(run)
    view = Report.of(folder, language=language)
    path = Path(output).expanduser() if output else folder.path / "calibration-sheet.csv"
    if path.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise InputError("--output must name the sheet, as a .csv, .tsv or .xlsx file", path)
    if path.exists():
        raise InputError(
            "exists, and may hold people's scores; give --output another file, or read this one back with: "
            + read_back_command(folder.path, path),
            path,
        )
    items = sampling.draw(sampling.items_of(folder).values(), share, seed)
    if not items:
        raise InputError("holds no scored reply to rate", folder.path)
    sheet.write_sheet(path, items, view.language)
    counts = Counter((item.case.rubric, bool(item.verdicts)) for item in items)
    judged, ruled = (
        {name: counts[name, by] for name in RUBRIC_NAMES if counts[name, by]} for by in (True, False)
    )
    return Sheet(path, folder.path, judged, ruled, sheet.score_column(view.language))


def read_back_command(run_dir: Path, path: Path) -> str:
    return shlex.join(["dialeval", "calibrate", shown(run_dir), shown(path), "--output", "calibration.json"])


def calibrate(
    *files: File,
    run: File | None = None,
    columns: Columns | None = None,
    threshold: float = THRESHOLD,
    config: File | None = None,
    output: File | None = None,
) -> Assessment:
    """Compare a judge with people, from a run's filled sheets or from one table of both their scores.

    A run's calibration is stored in its folder, or as `output`. A table's is stored only with `config`,
    by which the caller vouches that the table holds the scores of that config's judge.
    """
    if not 0 < threshold <= 1:
        raise InputError(f"--threshold must be above 0 and at most 1, not {threshold:g}")
    if not files:
        raise InputError("name a filled sheet, or a table of judge and human scores")
    columns = columns or Columns()
    # A file that is named twice is still one rater.
    paths = {path.resolve(): path for path in (Path(file).expanduser() for file in files)}.values()
    tables = {path: sheet.read_file(path) for path in paths}
    target = Path(output).expanduser() if output else None
    if run is not None or (any(map(sheet.is_sheet, tables.values())) and not columns.judge):
        if config or replace(columns, human=()) != Columns():
            raise InputError(
                "a run's sheet takes its judge and dimensions from the run; of the flags for tables, "
                "only --human goes with it"
            )
        return _from_sheets(tables, run, columns.human, threshold, target)
    if len(tables) > 1:
        raise InputError("give one table at a time; several raters or judges are several columns of it")
    return _from_table(*tables.popitem(), columns, threshold, config, target)


def _from_sheets(
    sheets: Mapping[Path, Sequence[Record]],
    run: File | None,
    human: Sequence[str],
    threshold: float,
    output: Path | None,
) -> Assessment:
    rows = []
    for path, records in sheets.items():
        own = list(sheet.filled_rows(path, records, human))
        if not any(row.marks for row in own):
            raise InputError(
                "has no scores yet; fill in 'human_score' or '人工评分' with marks from 1 to 5, and save it",
                path,
            )
        rows += own
    folder = _run_of(next(iter(sheets)), rows) if run is None else find_run(run)
    items = sampling.items_of(folder)
    marks = sheet.marks_by_item(rows, items)
    ratings, audited = defaultdict(list), []
    for item in (item for item in items.values() if item.item_id in marks):
        rating = Rating(item.case.cluster, item.verdicts, marks[item.item_id])
        if item.verdicts:
            ratings[item.case.rubric].append(rating)
        else:
            audited.append(RuleRating(item.case.case_id, item.repeat, item.score, rating.human))
    manifest, judged = folder.manifest, {item.case.rubric for item in items.values() if item.verdicts}
    dimensions = {
        name: RatedDimension(ratings[name], {key: part.weight for key, part in rubric.sub_scores.items()})
        for name, rubric in manifest.rubrics.by_name.items()
        if name in judged
    }
    blank = len({row.item_id for row in rows} - marks.keys())
    warnings = [f"{blank} of the rows had no score, and are left out."] if blank else []
    read = {"run": str(folder.path), "sheets": list(map(str, sheets))}
    if not judged:
        warnings.append("No judge gave a score in this run, so there is no calibration to store.")
    found = assess(dimensions, audited, threshold, read, warnings)
    if not judged:
        return found
    binding = Binding.of(manifest.judges, manifest.judge_digests, manifest.rubrics)
    standings = {name: own.standing for name, own in found.dimensions.items()}
    return _stored(found, standings, binding, output or folder.path / "calibration.json")


def _run_of(path: Path, rows: Sequence[sheet.FilledRow]) -> RunFolder:
    """The run whose folder holds the sheet, or else the latest run of its replies, if all such runs agree."""
    if path.with_name("run.json").exists():
        return RunFolder(path.parent)
    ids, found = {row.item_id for row in rows}, []
    for run in runs_in([*usual_places(), runs_folder(path)]):
        with suppress(InputError):
            folder = RunFolder(run)
            items = [item for name, item in sampling.items_of(folder).items() if name in ids]
            if 2 * len(items) > len(ids):
                scores = {item.item_id: (item.score, item.verdicts) for item in items}
                found.append((folder, (folder.manifest.judge_digests, folder.manifest.rubrics, scores)))
    if not found or any(scoring != found[0][1] for _, scoring in found):
        names = ", ".join(folder.path.name for folder, _ in found)
        cause = f"fits several runs, which scored it differently ({names})" if found else "fits no run here"
        raise InputError(f"{cause}; name its run: dialeval calibrate RUN SHEET", path)
    return max((folder for folder, _ in found), key=lambda folder: start_order(folder.path))


def _from_table(
    path: Path,
    records: Sequence[Record],
    columns: Columns,
    threshold: float,
    config: File | None,
    output: Path | None,
) -> Assessment:
    if output and not config:
        raise InputError(
            "a calibration belongs to one judge: with --output, name the --config whose judge gave the "
            "table's scores. --json prints the figures and the fit"
        )
    if config and columns.sub_scores:
        raise InputError("--config stores only a mapping; to refit a rubric's weights, export a run's sheet")
    # The config may already name the calibration that is about to be made.
    binding = Settings.load(config, None, {"calibration": None}).binding if config else None
    if binding and not binding.judges:
        raise InputError("names no judge to calibrate", config)
    table = rate_table(path, records, columns)
    found = assess(table.dimensions, (), threshold, table.read, table.warnings)
    if binding is None:
        return found
    standings = {}
    for name, own in found.dimensions.items():
        try:
            dimension = parse_dimension(name)
        except ValueError as error:
            raise InputError(
                f"needs a column of dimensions for --config, and a dimension {error}", path
            ) from None
        if dimension in standings:
            raise InputError(f"spells the dimension {dimension} in two ways", path)
        if own.standing.adjustment:
            _check_scales(own, columns, path)
        standings[dimension] = own.standing
    return _stored(found, standings, binding, output or Path(config or "").with_name("calibration.json"))


def _check_scales(found: DimensionAssessment, columns: Columns, path: Path) -> None:
    """A guessed scale can be too short (1-3 if nobody gave 4 or 5), and a refit on it would inflate scores."""
    for flag, stated, scale in (
        ("--human-scale", columns.human_scale, found.human_scale),
        ("--judge-scale", columns.judge_scale, found.judge_scale),
    ):
        if stated is None and scale not in (MARKS, SHARES):
            cause = f"seems to have scores from {scale}, and a stored refit must not rest on a guess"
            raise InputError(f"{cause}; give the whole scale with {flag}, such as 1-5", path)


def _stored(found: Assessment, standings: dict[str, Standing], binding: Binding, path: Path) -> Assessment:
    calibration = Calibration(
        kind="calibration",
        version=__version__,
        created=now(),
        threshold=found.threshold,
        bound_to=binding,
        dimensions=standings,
    )
    write_calibration(path, calibration)
    return replace(found, file=path.expanduser().absolute())
