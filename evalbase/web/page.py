"""Puts a template, its script and its data together as one file that can load nothing else."""

from __future__ import annotations

import base64
import hashlib
import json
import re
from pathlib import Path
from typing import Any, Literal

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from evalbase.errors import InputError
from evalbase.version import __version__
from evalbase.web import charts

Language = Literal["zh", "en"]

_THEME = Path(__file__).parent
# Controls, marks that reorder the text around them, and halves of characters, which UTF-8 cannot hold.
_UNSHOWABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SCRIPT_ESCAPES = {char: f"\\u{ord(char):04x}" for char in "<\u2028\u2029"}


def parse_language(typed: str) -> Language:
    word = re.split("[-_]", typed.strip().casefold())[0]
    if word in ("zh", "cn", "chinese", "中文"):
        return "zh"
    if word in ("en", "english"):
        return "en"
    raise InputError(f"--language must be en or zh, not {typed!r}")


def render_page(
    template: Path, language: Language, data: object, own_script: Path | None = None, /, **values: Any
) -> bytes:
    """`template` extends base.html. Its script, by default of the same name, runs last, and finds `data` in `DATA`."""
    environment = Environment(
        loader=FileSystemLoader([template.parent, _THEME]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["json"] = _json
    environment.globals.update(
        charts=charts, say=lambda english, chinese: chinese if language == "zh" else english
    )
    style = (_THEME / "theme.css").read_text("utf-8")
    script = "\n".join(
        path.read_text("utf-8")
        for path in (_THEME / "explorer.js", own_script or template.with_suffix(".js"))
    )
    page = environment.get_template(template.name).render(
        language=language,
        version=__version__,
        policy=_policy(style, script),
        style=Markup(style),
        script=Markup(script),
        data=Markup(_json(data)),
        **values,
    )
    return _UNSHOWABLE.sub("\ufffd", page).encode()


def _json(data: object) -> str:
    """With no `<`, so that nothing in it can end the element that holds it."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    for char, escape in _SCRIPT_ESCAPES.items():
        text = text.replace(char, escape)
    return text


def _policy(style: str, script: str) -> str:
    return (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
