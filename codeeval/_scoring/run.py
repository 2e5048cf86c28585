"""From samples to scores and results files."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from codeeval._extraction import Mode, extracted, parse_mode
from codeeval._grading.grader import Grader
from codeeval._grading.verdict import OPTIONAL_FIELDS, verdict_to_fields
from codeeval._scoring.batch import Batch, Part
from codeeval._scoring.bigcodebench_files import EvalResults
from codeeval._scoring.livecodebench_files import EvalAll
from codeeval._scoring.names import benchmark_of, model_of
from codeeval._scoring.remedies import Remedies
from codeeval._scoring.results import (
    EXTRACTED,
    FINGERPRINT,
    SCORED_AS,
    SCORED_WITH,
    check_destination,
    names_folder,
    results_path,
)
from codeeval._scoring.score import Score, score_of, settings_of
from codeeval._scoring.standing import STANDING_FIELDS, standing_of, standing_to_fields
from codeeval._scoring.tally import Tally
from evalbase.errors import InputError
from evalbase.files.atomic import is_stream, replacing
from evalbase.files.jsonl import to_line
from evalbase.stats.pass_at_k import Ks, parse_ks
from problems.problem import ProblemSet
from problems.samples import Sample, SampleSource, read_samples, source_name
from problems.selection import Selection, select

RowCallback = Callable[[dict[str, Any]], object]

# A file that was scored before may hold these, and a new verdict does not always replace them.
_STALE_FIELDS = frozenset({*OPTIONAL_FIELDS, *STANDING_FIELDS, EXTRACTED, SCORED_AS, SCORED_WITH})
_FINGERPRINT_BYTES = 8


@dataclass(frozen=True, slots=True)
class Submission:
    """Samples that get one score and at most one results file."""

    name: str
    samples: Iterable[Sample]
    output: Path | None = None
    selection: Selection | None = None
    """By default the whole set."""
    model: str | None = None
    """This and the next are by default named after their files."""
    benchmark: str | None = None


def submission_from(
    source: SampleSource,
    problems: ProblemSet,
    output: str | os.PathLike[str] | None,
    selection: Selection | None = None,
    fields: Mapping[str, str] | None = None,
) -> Submission:
    return Submission(
        source_name(source),
        read_samples(source, problems, selection, fields),
        None if output is None else Path(output).expanduser(),
        selection,
    )


def submissions_from(
    files: Sequence[Path],
    problems: ProblemSet,
    output: str | None,
    selection: Selection | None = None,
    fields: Mapping[str, str] | None = None,
) -> list[Submission]:
    """Each file's results go beside it, as human-eval's do, unless `output` names another file or a folder."""
    if output is not None and len(files) == 1 and not names_folder(output):
        return [submission_from(files[0], problems, output, selection, fields)]
    folder = None if output is None else Path(output).expanduser()
    # Files of one name, as from */samples.jsonl, keep their folders.
    are_alike = len({file.name for file in files}) < len(files)
    folders = (folder / file.absolute().parent.name if folder and are_alike else folder for file in files)
    return [
        submission_from(file, problems, results_path(file, its_folder), selection, fields)
        for file, its_folder in zip(files, folders, strict=True)
    ]


def references_of(problems: ProblemSet, selection: Selection | None = None) -> Submission:
    samples = [
        Sample(problem, problem.reference, True, {"task_id": problem.task_id})
        for problem in (selection or problems).problems.values()
        if problem.reference and not problem.why_untested
    ]
    if not samples:
        raise InputError("has no reference solutions to verify", problems.name)
    return Submission("reference solutions", samples, selection=selection)


def score_all(
    grader: Grader,
    submissions: Sequence[Submission],
    k: Ks,
    *,
    extract: str = "none",
    skip_broken: bool = False,
    resume: bool = False,
    progress: bool = False,
    on_row: RowCallback | None = None,
) -> list[Score]:
    """Every sample is read, and so checked, before the first one runs."""
    ks, mode = parse_ks(k), parse_mode(extract)
    outputs = _checked_outputs(submissions, grader.problems)
    if resume and not outputs:
        raise InputError("resuming needs the output file of the interrupted run")
    with Batch(grader) as batch:
        parts = [batch.add(extracted(submission.samples, mode)) for submission in submissions]
        batch.judge_all(next(iter(outputs), None), resume=resume, progress=progress)
        return [
            _score(grader, batch, *pair, ks, mode, skip_broken, on_row)
            for pair in zip(parts, submissions, strict=True)
        ]


def _checked_outputs(submissions: Sequence[Submission], problems: ProblemSet) -> list[Path]:
    """Those that are files. Refuses any that would destroy an input or another of them."""
    outputs = [item.output for item in submissions if item.output is not None and not is_stream(item.output)]
    taken = {
        Path(name).expanduser().resolve() for name in (problems.name, *(item.name for item in submissions))
    }
    for output in outputs:
        if output.is_dir() or output.resolve() in taken:
            raise InputError(
                "is a folder, an input or another file's output; choose another --output", output
            )
        check_destination(output)
        taken.add(output.resolve())
        _require_writable(output.parent)
    return outputs


def _require_writable(folder: Path) -> None:
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError("results cannot be written here; choose another place with --output", folder)


def scored_with(
    settings: Mapping[str, Any], selection: Selection, model: str, benchmark: str
) -> dict[str, Any]:
    """What a results file records of how it was made."""
    return {**settings, "problems_total": len(selection.problems), "model": model, "benchmark": benchmark}


def _score(
    grader: Grader,
    batch: Batch,
    part: Part,
    submission: Submission,
    ks: list[int],
    mode: Mode,
    skip_broken: bool,
    on_row: RowCallback | None,
) -> Score:
    tally, remedies, own = Tally(), Remedies(mode), grader.problems.answers
    selection = submission.selection or select(grader.problems)
    settings = settings_of(grader, mode, skip_broken, selection)
    model, benchmark = (
        submission.model or model_of(submission.name),
        submission.benchmark or benchmark_of(settings),
    )
    shared = {SCORED_WITH: scored_with(settings, selection, model, benchmark)}
    # The same in every row, so it is encoded once and spliced in before the closing brace.
    ending = b", " + to_line(shared).removeprefix(b"{")
    output = submission.output
    theirs = output and _peers_file(output, grader.problems)
    with nullcontext() if output is None or theirs else replacing(output) as file:
        for task_id, program, given, verdict in batch.results(part):
            standing = standing_of(grader, task_id, skip_broken=skip_broken)
            tally.add(task_id, verdict, program if mode == "none" else None, standing)
            problem = grader.problems.problems[task_id]
            remedies.add(problem, given, verdict)
            row = {name: value for name, value in given.items() if name not in _STALE_FIELDS}
            row.update(verdict_to_fields(verdict), **standing_to_fields(standing))
            row[FINGERPRINT] = problem.fingerprint[:_FINGERPRINT_BYTES].hex()
            if mode != "none" or (own and given.get(own.field) is not None):
                row[EXTRACTED] = program
            if given.get("task_id") != task_id:
                row[SCORED_AS] = task_id
            if file is not None:
                file.write(to_line(row).removesuffix(b"}\n") + ending)
            if theirs:
                theirs.add(problem, program, verdict, row | shared, standing)
            if on_row is not None:
                on_row(row | shared)
    score = score_of(
        grader,
        tally,
        ks,
        extract=mode,
        skip_broken=skip_broken,
        name=submission.name,
        distinct_programs=part.distinct_programs,
        output=output,
        selection=selection,
    )
    score = replace(score, cut_off=remedies.cut_off, warnings=(*score.warnings, *map(str, remedies.notes())))
    if theirs:
        theirs.write(score)
    return score


def _peers_file(output: Path, problems: ProblemSet) -> EvalResults | EvalAll | None:
    """A set's own harness has a layout for results, which its name for the file asks for."""
    layouts: tuple[type[EvalResults | EvalAll], ...] = (EvalResults, EvalAll)
    for layout in layouts:
        if problems.format_name == layout.format_name and output.name.endswith(layout.ending):
            return layout(output)
    return None
