"""Keep credentials out of whatever is shown or stored."""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

HIDDEN = "[hidden]"
# A shorter key is a placeholder ("EMPTY", "ollama"), which an honest answer may hold by chance.
_UNMISTAKABLE = 12
_CREDENTIAL_NAME = re.compile(r"auth|key|token|secret|pass|pwd|sig|cookie|credential|^code$", re.IGNORECASE)


def names_credential(name: str) -> bool:
    """Whether a header or a query field of this name is likely to hold a secret."""
    return bool(_CREDENTIAL_NAME.search(name))


def public_url(url: str) -> str:
    """The address without its user, password and query. It need not be well formed."""
    scheme, rest = url.split("://", 1) if re.match(r"\w+://", url) else ("", url)
    place = re.split(r"[?#]", rest.rpartition("@")[2])[0]
    if re.search(r"\?.*=.*@", rest):  # that @ may be the query's, and what follows it a secret
        place = HIDDEN
    return f"{scheme}://{place}" if scheme else place


class Secrets:
    """Strings to hide, as they are and as a server may echo them: escaped for JSON or for a URL."""

    def __init__(self, values: Iterable[str] = ()):
        known = {value for value in values if value}
        self._unmistakable = _pattern(value for value in known if len(value) >= _UNMISTAKABLE)
        self._all = _pattern(known)

    def hide(self, message: str) -> str:
        """For errors and logs: hide every secret."""
        return self._all.sub(HIDDEN, message) if self._all else message

    def hide_in_answer(self, text: str) -> str:
        """For text that will be scored: hide only what cannot be there by chance."""
        return self._unmistakable.sub(HIDDEN, text) if self._unmistakable else text

    def filter(self, record: logging.LogRecord) -> bool:
        """Serve as a logging filter."""
        record.msg, record.args = self.hide(record.getMessage()), ()
        return True


def _pattern(values: Iterable[str]) -> re.Pattern[str] | None:
    forms = set()
    for value in values:
        escaped = json.dumps(value)[1:-1]
        forms |= {value, escaped, escaped.replace("/", r"\/"), quote(value), quote_plus(value)}
    choices = [_form_pattern(form) for form in sorted(forms, key=len, reverse=True)]
    return re.compile("|".join(choices)) if choices else None


def _form_pattern(form: str) -> str:
    # A key such as "x" or "token" must not be hidden inside the ordinary words of a message.
    if len(form) <= 3 or (form.isalpha() and len(form) < 8):
        return rf"(?:(?<![A-Za-z0-9])|(?<=%[0-9A-F]{{2}})){re.escape(form)}(?![A-Za-z0-9])"
    return re.escape(form)
