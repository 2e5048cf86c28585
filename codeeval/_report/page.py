"""From a results file to its HTML report."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from codeeval._languages.choice import answered_in
from codeeval._report.content import Content
from codeeval._scoring.results import Results, names_folder, open_results
from evalbase.errors import InputError
from evalbase.files.atomic import replacing
from problems.catalog import load_problems
from problems.named_sets import NAMED_SETS, canonical_name
from problems.problem import ProblemSet

_TEMPLATE = Path(__file__).with_name("code.html")


def report(
    results: str | os.PathLike[str],
    *,
    problems: str | os.PathLike[str] | None = None,
    output: str | os.PathLike[str] | None = None,
    language: str = "en",
) -> Path:
    """Write one self-contained HTML page about a results file, and return its path. Nothing is run.

    `results` may also name samples whose results lie beside them. `problems` supplies the prompts, and is needed
    only if the set that the results name is not on this machine. `language` is "en" or "zh".
    """
    from evalbase.web.page import parse_language, render_page

    tongue, source = parse_language(language), open_results(results)
    path = _page_path(source.path, output)
    problem_set = (
        _recorded_set(source.settings) if problems is None else _named_set(problems, source.settings)
    )
    content = Content(problem_set)
    for row in source:
        content.add(row)
    if problems is not None and (unknown := content.unknown_tasks()):
        raise InputError(
            f"has results for {unknown[0]!r}, which is not in --problems {problems}", source.path
        )
    name = source.path.name.removesuffix("_results.jsonl")
    page = render_page(_TEMPLATE, tongue, content.data(), command="codeeval", name=name, content=content)
    write_page(path, page)
    return path


def comparison_page(runs: Sequence[tuple[str, str, Results]], grid: object) -> bytes:
    """A table of scores above the samples of each run, which is a model on a benchmark."""
    from evalbase.web.page import render_page

    sets: dict[object, ProblemSet | None] = {}
    data = []
    for model, benchmark, results in runs:
        if (identity := str((results.settings or {}).get("problems_sha256"))) not in sets:
            sets[identity] = _recorded_set(results.settings)
        content = Content(sets[identity])
        for row in results:
            content.add(row)
        data.append({**content.data(), "model": model, "benchmark": benchmark})
    values = {"command": "codeeval", "grid": grid, "benchmarks": {benchmark for _, benchmark, _ in runs}}
    template, script = _TEMPLATE.with_name("table.html"), _TEMPLATE.with_suffix(".js")
    return render_page(template, "en", {"words": Content.words, "runs": data}, script, **values)


def write_page(path: Path, page: bytes) -> None:
    try:
        with replacing(path) as stream:
            stream.write(page)
    except (NotADirectoryError, FileExistsError, FileNotFoundError, PermissionError) as error:
        raise InputError(f"cannot be written ({error.strerror}); choose another --output", path) from None


def _page_path(results: Path, output: str | os.PathLike[str] | None) -> Path:
    beside = results.with_name(f"{results.name.removesuffix('.gz').removesuffix('.jsonl')}.html")
    if output is None:
        return beside
    path = Path(output).expanduser()
    if names_folder(output):
        return path / beside.name
    if path.suffix.lower() not in (".html", ".htm") or path.resolve() == results.resolve():
        raise InputError("--output must name an HTML file, such as report.html, or a folder", path)
    return path


def _named_set(name: str | os.PathLike[str], settings: Mapping[str, Any] | None) -> ProblemSet:
    problems = _as_scored(name, settings)
    if not _was_scored_on(problems, settings):
        raise InputError(
            f"--problems {name} is not the set that these results were scored on; name that one, or leave it out"
        )
    return problems


def _recorded_set(settings: Mapping[str, Any] | None) -> ProblemSet | None:
    """The set that the results name, if it is here unchanged. The page can do without, so none is downloaded."""
    # A named set that a variable redirects is recorded as "NAME from PATH".
    name = str((settings or {}).get("problems", "humaneval"))
    known, _, redirected = name.partition(" from ")
    canonical = canonical_name(known)
    try:
        if canonical and redirected:
            name, canonical = redirected, None
        path = Path(name).expanduser()
        is_here = NAMED_SETS[canonical].is_here if canonical else path.is_file() or path.is_dir()
        problems = _as_scored(name, settings) if is_here else None
    except (ValueError, OSError, RuntimeError):
        return None
    return problems if problems and _was_scored_on(problems, settings) else None


def _as_scored(name: str | os.PathLike[str], settings: Mapping[str, Any] | None) -> ProblemSet:
    variant, language = ((settings or {}).get(key) for key in ("variant", "language"))
    return answered_in(load_problems(name, variant and str(variant)), language and str(language))


def _was_scored_on(problems: ProblemSet, settings: Mapping[str, Any] | None) -> bool:
    """Another tool's results do not say, and get the benefit of the doubt."""
    return settings is None or settings.get("problems_sha256") == problems.sha256()
