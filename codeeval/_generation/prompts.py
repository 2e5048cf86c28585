"""Which problems are asked, and in what words."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

from codeeval._generation.recipe import Api
from codeeval._languages import find_language
from evalbase.errors import InputError
from evalbase.files.jsonl import to_line
from evalbase.files.text import read_text
from problems.problem import PYTHON, Problem, ProblemSet
from problems.selection import Selection, described

_FIELD = re.compile(r"\{(prompt|function|suffix)\}")
_COMPLETE_CODE = (
    "Complete this Python code. Give the whole function in one code block.\n\n```python\n{prompt}\n```"
)
_WRITE_FUNCTION = "{prompt}\n\nSolve this in Python, defining `{function}`. Give the code in one code block."
_WRITE_SCRIPT = (
    "{prompt}\n\nSolve this with a Python program that reads standard input and writes standard output. "
    "Give the program in one code block."
)
_WRITE_MODULE = "{prompt}\n\nWrite this as one Python module. Give the whole module in one code block."
_WRITE_SNIPPET = (
    "{prompt}\n\nGive only the missing code, with the indentation that it needs there, in one code block."
)
_FILL_GAP = (
    "Give exactly the text that belongs in place of <GAP>, with its white space, and nothing else. "
    "Do not use a code block.\n\n{prompt}<GAP>{suffix}"
)
_GAP_EXAMPLE = "<|fim_prefix|>{prompt}<|fim_suffix|>{suffix}<|fim_middle|>"
_BY_SHAPE = {"script": _WRITE_SCRIPT, "module": _WRITE_MODULE, "snippet": _WRITE_SNIPPET}


@dataclass(frozen=True, slots=True)
class Prompts:
    """Of the whole set, so that a later run may take other problems."""

    by_task: dict[str, str]
    templates: list[str]

    def sha256(self, tasks: Container[object] | None = None) -> str:
        chosen = (pair for pair in self.by_task.items() if tasks is None or pair[0] in tasks)
        return hashlib.sha256(to_line(dict(sorted(chosen)))).hexdigest()


def choose_template(text: str | None, file: Path | None) -> str | None:
    if text is not None and file is not None:
        raise InputError("give --template or --template-file, not both")
    template = text if file is None else read_text(file)
    if template is not None and "{prompt}" not in template:
        raise InputError("the template has no {prompt}, so the model would never see the problem", file)
    return template


def make_prompts(problems: ProblemSet, api: Api, template: str | None) -> Prompts:
    templates = {task_id: template or _default(item, api) for task_id, item in problems.problems.items()}
    by_task = {task_id: _filled(text, problems.problems[task_id]) for task_id, text in templates.items()}
    return Prompts(by_task, sorted(set(templates.values())))


def select_tasks(
    problems: ProblemSet, selection: Selection, wanted: Sequence[str], limit: int | None
) -> list[str]:
    """Each of `wanted` may list several ids, with commas between them. Problems without tests are left out."""
    if limit is not None and limit < 1:
        raise InputError(f"--limit must be at least 1, not {limit}")
    named = [_find(problems, name) for names in wanted for name in names.split(",") if name.strip()]
    if wanted and not named:
        raise InputError("--tasks names no problem")
    tasks = [task for task in dict.fromkeys(named or problems.problems) if task in selection.problems][:limit]
    if not tasks:
        raise InputError(f"--tasks names no problem with {described(selection.settings)}")
    tasks = [task_id for task_id in tasks if not problems.problems[task_id].why_untested]
    if not tasks:
        raise InputError("none of the chosen problems has tests", problems.name)
    if blank := [task_id for task_id in tasks if not problems.problems[task_id].prompt.strip()]:
        raise InputError(f"{blank[0]!r} has no statement to show a model", problems.name)
    return tasks


def _find(problems: ProblemSet, name: str) -> str:
    problem = problems.find(name)
    if problem is None:
        example = next(iter(problems.problems))
        raise InputError(f"--tasks: {name!r} is not in {problems.name}, whose ids look like {example!r}")
    return problem.task_id


def _default(problem: Problem, api: Api) -> str:
    if problem.suffix is not None and api == "completions":
        raise InputError(f"each model has its own marks for a gap; give a template such as {_GAP_EXAMPLE!r}")
    if problem.suffix is not None:
        return _FILL_GAP
    if api != "chat" or problem.is_request:
        return "{prompt}"
    if problem.language != PYTHON:
        language = find_language(problem.language)
        template = _COMPLETE_CODE if problem.prefix else _WRITE_SCRIPT
        return template.replace("Python", language.title).replace("```python", f"```{language.name}")
    if problem.function is None:
        return _BY_SHAPE[problem.shape]
    return _COMPLETE_CODE if problem.prefix else _WRITE_FUNCTION


def _filled(template: str, problem: Problem) -> str:
    """Any other brace is text, in the template as in the problem."""
    values = {"prompt": problem.prompt, "function": problem.function or "", "suffix": problem.suffix or ""}
    return _FIELD.sub(lambda field: values[field[1]], template)
