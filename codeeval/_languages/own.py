"""The languages that a user describes in a file."""

from __future__ import annotations

import functools
import re
from typing import Literal

from pydantic import field_validator

from codeeval._languages.language import Language, TestRecipe
from evalbase.config.validation import UserModel, read_yaml


class LanguagesFile(UserModel):
    languages_format: Literal[1]
    languages: list[Language]

    @field_validator("languages")
    @classmethod
    def _check(cls, languages: list[Language]) -> list[Language]:
        for language in languages:
            if any(name != name.strip().lower() for name in (language.name, *language.aliases)):
                raise ValueError(f"must name {language.title} and its aliases in lower case")
            for recipe in (language.script, *language.tests.values()):
                if not (recipe.run and all(recipe.build)):
                    raise ValueError(f"has an empty command for {language.title}")
                patterns = [recipe.main, recipe.syntax_error, recipe.wrong_answer]
                patterns += [recipe.shortcut.when] if recipe.shortcut else []
                patterns += [recipe.proof[0]] if isinstance(recipe, TestRecipe) else []
                for pattern in patterns:
                    try:
                        re.compile(pattern)
                    except re.error as error:
                        raise ValueError(f"has the bad pattern {pattern!r}: {error}") from None
                if recipe.main and not re.compile(recipe.main).groups:
                    raise ValueError(f"needs a group in the pattern {recipe.main!r}, for the name")
        return languages


@functools.cache
def read_languages(path: str) -> list[Language]:
    return read_yaml(path, LanguagesFile).languages
