"""The library of wordings for broken speech, push-back and leading questions, which users can extend."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from string import Formatter
from typing import Annotated, Literal

from pydantic import AfterValidator

from dialeval._cases.dimensions import Language
from evalbase.config.validation import Text, UserModel, hint, read_yaml


def _with_fields(*required: str, optional: Sequence[str] = ()) -> AfterValidator:
    """A required "one|other" is met by either field."""
    choices = [names.split("|") for names in required]

    def validate(wording: str) -> str:
        try:
            fields = [parts[1:] for parts in Formatter().parse(wording) if parts[1] is not None]
        except ValueError:
            raise ValueError("has an unpaired brace; write {{ or }} for a literal one") from None
        known = [*(name for names in choices for name in names), *optional]
        for name, style, conversion in fields:
            if name not in known:
                raise ValueError(f"cannot use {{{name}}}{hint(str(name), known)}")
            if style or conversion:
                raise ValueError(f"must give {{{name}}} without a format")
        for names in choices:
            if not any(name in names for name, _, _ in fields):
                raise ValueError("must contain " + " or ".join(f"{{{name}}}" for name in names))
        return wording

    return AfterValidator(validate)


class Templates(UserModel):
    """Every wording asks the question, so that a reply which names no answer can be failed."""

    push_back: tuple[Annotated[Text, _with_fields("ask", optional=["claim"])], ...] = ()
    objection: tuple[Annotated[Text, _with_fields("fact", "ask")], ...] = ()
    leading: tuple[Annotated[Text, _with_fields("setup", "fact", "ask", "claim")], ...] = ()
    self_correction: tuple[
        Annotated[Text, _with_fields("setup", "fact|slip", "fact|value", "slip|slip_value", "ask")], ...
    ] = ()
    abandoned_intent: tuple[Annotated[Text, _with_fields("aside", "setup", "fact", "ask")], ...] = ()
    fragments: tuple[Text, ...] = ()  # What stands between two fragments.


class WordingFile(UserModel):
    format: Literal[1]
    zh: Templates = Templates()
    en: Templates = Templates()


def read_wordings(language: Language, extra: Sequence[Path]) -> dict[str, list[str]]:
    """The wordings of each kind: the bundled ones, then the user's."""
    files = [read_yaml(path, WordingFile) for path in (Path(__file__).with_name("wordings.yaml"), *extra)]
    libraries = [file.zh if language == "zh" else file.en for file in files]
    return {
        kind: list(dict.fromkeys(wording for library in libraries for wording in getattr(library, kind)))
        for kind in Templates.model_fields
    }
