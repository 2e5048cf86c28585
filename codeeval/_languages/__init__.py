"""The languages besides Python. A new one is a record, and a line here."""

from __future__ import annotations

from codeeval._languages import bash, cpp
from codeeval._languages.language import Language
from evalbase.errors import InputError, suggestion

LANGUAGES = (
    bash.BASH,
    cpp.CPP,
)


def find_language(name: str) -> Language:
    wanted = name.strip().lower()
    for language in LANGUAGES:
        if wanted == language.name or wanted in language.aliases:
            return language
    names = ["python", *(language.name for language in LANGUAGES)]
    raise InputError(
        f"{name!r} is not a known language{suggestion(wanted, names)}; they are {', '.join(names)}"
    )
