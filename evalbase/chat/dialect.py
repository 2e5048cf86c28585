"""Learn from a server's refusals which parameters it takes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from evalbase.chat.errors import EndpointError, ErrorKind

# Dropping one of these would change what is asked.
_ESSENTIAL = {"messages", "model", "prompt", "tools"}
# These do not change what is asked, so any complaint about one is reason enough to do without it.
_DISPENSABLE = {"logprobs", "n", "response_format", "stream_options", "top_logprobs"}
_OTHER_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_DEPENDANT = {"logprobs": "top_logprobs", "stream": "stream_options"}
_MENTION = {
    "n": r"""['"`]n['"`]|: n\b|\bn ?(?:[>=]|must|is|should|param|value)|n_cmpl|one completion choice""",
    "response_format": r"response.format|json.(?:schema|object|mode)|structured.output",
}
# Tells "there is no such parameter here" from "your value is wrong", which the user has to correct.
_REFUSAL = re.compile(
    r"unsupported|(?:not|n't) (?:currently |yet )?(?:support|permitted|allowed|implemented)"
    r"|unknown.(?:param|field|arg|name|key)|unrecognized|unexpected.(?:param|field|key)|extra_forbidden"
    r"|only one completion choice|only \S+ is (?:allowed|supported)|不支持",
    re.IGNORECASE,
)
_OUT_OF_RANGE = re.compile(r"too (?:large|long|many)|exceed|at most|context|range|between", re.IGNORECASE)


@dataclass(frozen=True)
class Adjustment:
    """A refused parameter and what is sent in its place. Response formats go by their type: `json_schema`."""

    parameter: str
    replacement: str | None = None

    def __str__(self) -> str:
        outcome = f"{self.replacement} was sent instead" if self.replacement else "it was left out"
        return f"the endpoint refused {self.parameter}, so {outcome}"


def adjust(body: Mapping[str, Any], known: Iterable[Adjustment]) -> tuple[dict[str, Any], list[Adjustment]]:
    """The body as the server takes it, and the adjustments that changed it."""
    adjusted = dict(body)
    applied = []
    for adjustment in known:
        name, replacement = adjustment.parameter, adjustment.replacement
        if name == _format_type(adjusted):
            del adjusted["response_format"]
            if replacement:
                adjusted["response_format"] = {"type": replacement}
        elif name in adjusted:
            value = adjusted.pop(name)
            adjusted.pop(_DEPENDANT.get(name, ""), None)
            if replacement:
                adjusted[replacement] = value
        else:
            continue
        applied.append(adjustment)
    return adjusted, applied


def remedy(error: EndpointError, sent: Mapping[str, Any], tried: Iterable[Adjustment]) -> Adjustment | None:
    """The adjustment that answers this error, if it is the refusal of a parameter that was sent."""
    name = _blamed(error, sent)
    if name is None or name in _ESSENTIAL:
        return None
    refused = bool(_REFUSAL.search(f"{error.code} {error.message}"))
    if error.kind is ErrorKind.REJECTED and name in _DISPENSABLE:
        refused = True
    elif error.kind not in (ErrorKind.REJECTED, ErrorKind.SERVER) or _OUT_OF_RANGE.search(error.message):
        refused = False
    if not refused:
        return None
    if name == "response_format" and (kind := _format_type(sent)):
        return Adjustment(kind, "json_object" if kind == "json_schema" else None)
    other = _OTHER_NAME.get(name)
    return Adjustment(name, None if any(earlier.parameter == other for earlier in tried) else other)


def _blamed(error: EndpointError, sent: Mapping[str, Any]) -> str | None:
    named = re.split(r"[.\[]", error.parameter or "")[0]
    if named in sent and (named != "messages" or "json_object" not in error.message):
        return named
    # A validation error may go on to quote the whole request, so the first name is the one that counts.
    said = error.message.partition(": ")[2]
    mentions = [
        (found.start(), name)
        for name in sent.keys() - {"messages", "model", "prompt"}
        if (found := re.search(_MENTION.get(name, rf"(?<!\w){re.escape(name)}(?!\w)"), said, re.I | re.A))
    ]
    return min(mentions)[1] if mentions else None


def _format_type(body: Mapping[str, Any]) -> str | None:
    wanted = body.get("response_format")
    kind = wanted.get("type") if isinstance(wanted, Mapping) else None
    return kind if kind in ("json_schema", "json_object") else None
