"""The languages besides Python. A new one is a record and a name here, or else a file of the user's."""

from __future__ import annotations

import os

from codeeval._languages import interpreted, managed, native, node
from codeeval._languages.language import Language
from evalbase.errors import InputError, suggestion
from problems.problem import PYTHON, is_python
from sandbox import environment

_BUILT_IN = (
    *(native.C, native.CPP, native.D, native.GO, native.RUST),
    *(managed.CSHARP, managed.JAVA, managed.SCALA, node.JAVASCRIPT, node.TYPESCRIPT),
    *(interpreted.BASH, interpreted.JULIA, interpreted.LUA, interpreted.PERL),
    *(interpreted.PHP, interpreted.R, interpreted.RACKET, interpreted.RUBY),
)


def all_languages() -> list[Language]:
    """One of the user's takes the place of ours of that name."""
    languages = {language.name: language for language in _BUILT_IN}
    for path in filter(None, (environment.text("LANGUAGES") or "").split(os.pathsep)):
        from codeeval._languages.own import read_languages

        languages |= {language.name: language for language in read_languages(path)}
    return sorted(languages.values(), key=lambda language: language.name)


def language_called(name: object) -> Language | None:
    if not isinstance(name, str) or is_python(name):
        return None
    return next((language for language in all_languages() if language.is_called(name)), None)


def find_language(name: str) -> Language:
    if language := language_called(name):
        return language
    names = [PYTHON, *(language.name for language in all_languages())]
    raise InputError(
        f"{name[:40]!r} is not a known language{suggestion(name, names)}. They are {', '.join(names)}; "
        "CODEEVAL_LANGUAGES names a file that adds more"
    )
