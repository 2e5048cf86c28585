"""Generates and scores each model on each benchmark, and repeats nothing that is finished."""

from __future__ import annotations

import json
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from codeeval._extraction import Mode, extracted
from codeeval._generation.choice import choose_api, choose_cap, open_model
from codeeval._generation.prompts import choose_template, make_prompts, select_tasks
from codeeval._generation.recipe import Recipe
from codeeval._generation.run import RESUME_ADVICE, Order, generate_samples
from codeeval._grading.grader import Grader
from codeeval._languages.choice import answered_in
from codeeval._scoring.batch import Batch
from codeeval._scoring.results import ResultRow, open_results
from codeeval._scoring.run import score_all, scored_with, submission_from
from codeeval._scoring.score import settings_of
from codeeval._scoring.standing import Fault
from codeeval._suite.config import Benchmark, Suite, SuiteModel, file_name
from evalbase.cli.terminal import printable
from evalbase.errors import InputError, Setting, spelt, suggestion
from evalbase.files.columnar import HUB
from problems.catalog import load_problems
from problems.named_sets import NAMED_SETS, canonical_name
from problems.samples import Sample, read_samples
from problems.selection import Selection, select
from sandbox.errors import HarnessError
from sandbox.sandbox import Sandbox

_SECONDS_BETWEEN_BATCHES = 2


@dataclass(frozen=True, slots=True)
class _Cell:
    model: SuiteModel
    benchmark: Benchmark
    grader: Grader
    selection: Selection
    order: Order | None
    """None if the samples are already made."""
    mode: Mode
    samples: Path
    results: Path

    def __str__(self) -> str:
        return printable(f"{self.model.name} on {self.benchmark.title}")


def run_suite(suite: Suite, home: Path, output: Path, sandbox: Sandbox) -> tuple[list[Path], list[str]]:
    """The results files, and why any are missing. Paths in the suite are relative to `home`.

    Every set is loaded and every toolchain tried before the first model is asked.
    """
    cells: list[_Cell] = []
    for benchmark in suite.benchmarks:
        try:
            cells += _plan(suite, benchmark, home, output, sandbox)
        except InputError as error:
            raise InputError(spelt(error.cause, _as_key), error.path or benchmark.title, error.line) from None
    results, failures = [], []
    for cell in sorted(cells, key=lambda cell: suite.models.index(cell.model)):
        print(cell, file=sys.stderr)
        try:
            _generate(cell)
        except HarnessError as error:  # another model's server may still be up
            failures.append(f"{cell}: {str(error).removesuffix(RESUME_ADVICE).rstrip()}")
            continue
        if not _is_scored(cell) and not _score(cell):
            failures.append(f"{cell} has no score; see {cell.results}")
        results.append(cell.results)
    return results, failures


def _as_key(setting: Setting) -> str:
    key = setting.name.replace("-", "_")
    return f"{setting.verb}{key!r}" + (f" ({setting.value})" if setting.value else "")


def _source(problems: str, home: Path) -> str | Path:
    if canonical_name(problems) or problems.startswith(HUB):
        return problems
    path = home / Path(problems).expanduser()
    if not path.exists():
        hint = suggestion(problems, NAMED_SETS)
        raise InputError(f"is neither a file nor a name that `codeeval problems` lists{hint}", path)
    return path.resolve()


def _plan(suite: Suite, benchmark: Benchmark, home: Path, output: Path, sandbox: Sandbox) -> Iterator[_Cell]:
    problems = load_problems(_source(benchmark.problems, home), benchmark.variant)
    problems = answered_in(problems, benchmark.language)
    filters = benchmark.model_dump(include={"where", "since", "until", "limit"})
    selection = select(problems, **filters)
    grader = Grader(problems, sandbox, benchmark.timeout, benchmark.memory)
    grader.prove_toolchains(selection.problems.values())
    for model in suite.models:
        stem = file_name(benchmark.title)
        samples = output / file_name(model.name) / f"{stem}.jsonl"
        results, order = samples.with_name(f"{samples.name}_results.jsonl"), None
        if model.samples is None:
            order = _order(model, benchmark, grader, selection)
        elif (
            given := model.samples.get(benchmark.title) if isinstance(model.samples, dict) else model.samples
        ):
            samples = home / Path(given.replace("{benchmark}", stem)).expanduser()
            if not samples.exists():
                raise InputError(f"does not exist, and should hold the samples of {model.name}", samples)
        else:
            continue
        mode = model.extract or benchmark.extract or (order.recipe.extraction if order else "none")
        yield _Cell(model, benchmark, grader, selection, order, mode, samples, results)


def _order(model: SuiteModel, benchmark: Benchmark, grader: Grader, selection: Selection) -> Order:
    problems = grader.problems

    def chosen(name: str) -> Any:
        values = (getattr(source, name, None) for source in (model, benchmark, problems.sampling))
        return next((value for value in values if value is not None), None)

    api, name = choose_api(model.base_url, model.model or model.name, model.api, None)
    recipe = Recipe(
        api=api,
        model=name,
        temperature=chosen("temperature"),
        top_p=chosen("top_p"),
        max_tokens=choose_cap(api, chosen("max_tokens")),
        seed=model.seed,
        system=model.system,
        extra=model.extra,
    )
    prompts = make_prompts(problems, api, choose_template(benchmark.template, None))
    tasks = select_tasks(problems, selection, (), None)
    return Order(recipe=recipe, problems=problems.name, prompts=prompts, tasks=tasks, n=chosen("n"))


def _generate(cell: _Cell) -> None:
    if cell.order is None:
        return
    model = cell.model
    opening = open_model(
        cell.order.recipe,
        model.base_url,
        api_key_env=model.api_key_env,
        timeout=model.request_timeout,
        retries=model.retries,
        stream=model.stream,
    )
    with opening as source, _judging_meanwhile(cell) as on_row:
        done = generate_samples(
            cell.order,
            source,
            cell.samples,
            concurrency=model.concurrency,
            resume=True,
            progress=True,
            on_row=on_row,
        )
    _note(done.warnings)


def _note(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"Note: {printable(spelt(warning, _as_key))}", file=sys.stderr)


@contextmanager
def _judging_meanwhile(cell: _Cell) -> Iterator[Callable[[dict[str, Any]], None]]:
    """Puts verdicts into the journal as samples arrive. What goes wrong here shows again when the file is scored."""
    waiting: list[dict[str, Any]] = []
    is_over = threading.Event()

    def judge() -> None:
        with suppress(Exception):
            while not is_over.wait(_SECONDS_BETWEEN_BATCHES):
                if rows := [waiting.pop() for _ in range(len(waiting))]:
                    with Batch(cell.grader, keeps_journal=True) as batch:
                        batch.add(extracted(read_samples(rows, cell.grader.problems), cell.mode))
                        batch.judge_all(cell.results, resume=True, progress=False)

    thread = threading.Thread(target=judge, name="codeeval", daemon=True)
    thread.start()
    try:
        yield waiting.append
    finally:
        is_over.set()
    thread.join()


def _is_scored(cell: _Cell) -> bool:
    """Whether its results are of these samples and these settings, and the harness failed on none."""
    if not cell.results.is_file():
        return False
    settings = settings_of(cell.grader, cell.mode, cell.benchmark.skip_broken, cell.selection)
    wanted = scored_with(settings, cell.selection, cell.model.name, cell.benchmark.title)
    results = open_results(cell.results)
    if results.settings != json.loads(json.dumps(wanted)):
        return False
    # By content: the times of files do not tell when the suite is pointed at other, older samples.
    samples = read_samples(cell.samples, cell.grader.problems, cell.selection)
    return all(
        sample and row and _is_verdict_on(sample, row) for sample, row in zip_longest(samples, results)
    )


def _is_verdict_on(sample: Sample, row: ResultRow) -> bool:
    is_judged = row.verdict.passed is not None or (row.standing and row.standing.fault is not Fault.BROKEN)
    return bool(is_judged) and sample.fields.items() <= row.fields.items()


def _score(cell: _Cell) -> bool:
    submission = submission_from(cell.samples, cell.grader.problems, cell.results, cell.selection)
    [score] = score_all(
        cell.grader,
        [replace(submission, model=cell.model.name, benchmark=cell.benchmark.title)],
        1,
        extract=cell.mode,
        skip_broken=cell.benchmark.skip_broken,
        resume=True,
        progress=True,
    )
    _note(score.warnings)
    return not score.withheld
