"""In which language a problem that reads standard input is answered."""

from __future__ import annotations

from dataclasses import replace

from codeeval._languages import find_language, language_called
from evalbase.errors import InputError, Message, Setting
from problems.problem import PYTHON, Problem, ProblemSet, StdioExamples, is_python
from problems.samples import Sample


def name_of(typed: str) -> str:
    return PYTHON if is_python(typed) else find_language(typed).name


def in_language(problem: Problem, language: str | None) -> Problem:
    """A problem that has no version in that language cannot judge."""
    if language in (None, problem.language):
        return problem
    if isinstance(problem.tests, StdioExamples):
        return replace(problem, language=language or PYTHON, reference=None)
    if (own := language_called(problem.language)) and own.name == language:
        return problem
    cause = f"its tests can judge only {own.name if own else problem.language}, not {language}"
    return replace(problem, why_untested=problem.why_untested or cause)


def answered_in(problems: ProblemSet, typed: str | None) -> ProblemSet:
    """A row's own `language` outranks the one that was typed."""
    wanted = None if typed is None else name_of(typed)
    chosen = {
        task_id: in_language(problem, own_language(problem, problem.labels.get("language")) or wanted)
        for task_id, problem in problems.problems.items()
    }
    if all(problem is problems.problems[task_id] for task_id, problem in chosen.items()):
        return problems
    if wanted and all(problem.why_untested for problem in chosen.values()):
        cause = f" is for problems that read standard input, and {problems.name} has none"
        raise InputError(Message(Setting("language", wanted), cause))
    return replace(problems, problems=chosen, language=wanted)


def in_own_language(sample: Sample) -> Sample:
    """If its row names one."""
    language = own_language(sample.problem, sample.fields.get("language"))
    return sample if language is None else replace(sample, problem=in_language(sample.problem, language))


def own_language(problem: Problem, named: object) -> str | None:
    """Anything else in such a column is passed over, since it may be the language of the statement."""
    if not (isinstance(named, str) and isinstance(problem.tests, StdioExamples)):
        return None
    if is_python(named):
        return PYTHON
    return language.name if (language := language_called(named)) else None
