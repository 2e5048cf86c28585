"""Parse the JSON that a server sends, within limits, and read a completion from it, trusting none of its shape."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from typing import Any

from evalbase.chat.classify import body_error
from evalbase.chat.errors import EndpointError, ErrorKind
from evalbase.chat.reply import Choice, Reply, Token, ToolCall, Usage
from evalbase.chat.secrets import Secrets
from evalbase.files.json_values import MAX_NESTING, is_too_deep
from evalbase.reasoning import split_reasoning
from evalbase.text import encodable

# Bounds memory: the two bytes of `[]` take about sixty once parsed.
MAX_CONTAINERS = 10**6
_PLACEHOLDER_LOGPROB = -9999


def parse_json(text: str) -> Any:
    if text.count("[") + text.count("{") > MAX_CONTAINERS:
        raise EndpointError(
            ErrorKind.MALFORMED, f"the reply has over {MAX_CONTAINERS:,} brackets", retryable=False
        )
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        raise EndpointError(ErrorKind.MALFORMED, f"the reply is not JSON: {text or '(empty)'}") from None
    if is_too_deep(document, text, 0, len(text)):
        raise EndpointError(ErrorKind.MALFORMED, f"the reply is nested more than {MAX_NESTING} levels deep")
    return document


def json_or_text(text: str) -> Any:
    try:
        return parse_json(text)
    except EndpointError:
        return text


def parse_reply(document: object, secrets: Secrets) -> Reply:
    """The reply's usable choices, or an `EndpointError` if it has none."""
    if error := body_error(document):
        raise error
    fields = as_object(document)
    entries = objects_in(fields.get("choices"))
    if not entries:
        shown = json.dumps(document, ensure_ascii=False)
        raise EndpointError(ErrorKind.MALFORMED, f"the reply has no choices: {shown}")
    choices = tuple(choice for entry in entries if (choice := _choice(entry, secrets)))
    if not choices:
        raise EndpointError(ErrorKind.MALFORMED, "the reply has no content")
    counts = as_object(fields.get("usage"))
    usage = Usage.reported(counts.get("prompt_tokens"), counts.get("completion_tokens"))
    return Reply(choices, usage, _text(fields.get("model"), secrets) or None)


def as_object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def objects_in(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def content_of(message: dict[str, Any]) -> str | None:
    """A message's content, which is a string or a list of typed parts."""
    content = message.get("content")
    if isinstance(content, list):
        texts = [part.get("text") for part in objects_in(content) if part.get("type", "text") == "text"]
        return "".join(text for text in texts if isinstance(text, str)) if texts else None
    return content if isinstance(content, str) else None


def calls_of(message: dict[str, Any]) -> list[dict[str, Any]]:
    legacy = as_object(message.get("function_call"))
    return objects_in(message.get("tool_calls")) or ([{"function": legacy}] if legacy else [])


def _choice(entry: dict[str, Any], secrets: Secrets) -> Choice | None:
    if error := body_error(entry):
        raise error
    finish_reason = _text(entry.get("finish_reason"), secrets) or None
    if finish_reason in ("error", "abort", "insufficient_system_resource", "network_error"):
        raise EndpointError(ErrorKind.SERVER, f"the server gave up in mid-reply ({finish_reason})")
    message = as_object(entry.get("message"))
    content = content_of(message) if message else content_of({"content": entry.get("text")})
    raw_text = _text(content, secrets)
    reasoning = _text(message.get("reasoning"), secrets) or _text(message.get("reasoning_content"), secrets)
    text = raw_text
    # A plain completion is left as it is, and so is the content of a server that parsed the reasoning out.
    if message and (not reasoning or raw_text.lstrip().startswith("<think")):
        inline, text = split_reasoning(raw_text)
        reasoning = reasoning or inline
    tokens = tuple(_tokens(as_object(entry.get("logprobs"))))
    spelt = "".join(token.text for token in tokens)
    choice = Choice(
        text=text,
        raw_text=raw_text,
        reasoning=reasoning,
        finish_reason=finish_reason,
        refusal=_text(message.get("refusal"), secrets) or None,
        tool_calls=tuple(_tool_call(call, secrets) for call in calls_of(message)),
        tokens=tokens if secrets.hide_in_answer(spelt) == spelt else (),
    )
    explained = choice.reasoning or choice.refusal or choice.tool_calls or choice.cut_off or choice.filtered
    return choice if content is not None or explained else None


def _text(value: object, secrets: Secrets) -> str:
    return secrets.hide_in_answer(encodable(value, "\ufffd")) if isinstance(value, str) else ""


def _tool_call(call: dict[str, Any], secrets: Secrets) -> ToolCall:
    function = as_object(call.get("function"))
    arguments = function.get("arguments")
    if not isinstance(arguments, str | None):
        arguments = json.dumps(arguments, ensure_ascii=False)
    return ToolCall(*(_text(part, secrets) for part in (call.get("id"), function.get("name"), arguments)))


def _tokens(logprobs: dict[str, Any]) -> Iterator[Token]:
    for entry in objects_in(logprobs.get("content")):
        yield _token(entry, tuple(_token(other) for other in objects_in(entry.get("top_logprobs"))))
    # The completions endpoint gives parallel lists instead.
    texts, values, others = (logprobs.get(name) for name in ("tokens", "token_logprobs", "top_logprobs"))
    if isinstance(texts, list) and isinstance(values, list):
        for place, (text, value) in enumerate(zip(texts, values, strict=False)):
            top = as_object(others[place]) if isinstance(others, list) and place < len(others) else {}
            alternatives = tuple(_token({"token": other, "logprob": top[other]}) for other in top)
            yield _token({"token": text, "logprob": value}, alternatives)


def _token(entry: dict[str, Any], alternatives: tuple[Token, ...] = ()) -> Token:
    text, listed, logprob = entry.get("token"), entry.get("bytes"), entry.get("logprob")
    text = encodable(text, "\ufffd") if isinstance(text, str) else ""
    try:
        data = bytes(listed) if isinstance(listed, list) and listed else text.encode()
    except (TypeError, ValueError):
        data = text.encode()
    if not isinstance(logprob, int | float) or not logprob > _PLACEHOLDER_LOGPROB:
        logprob = -math.inf
    return Token(text, data, float(min(logprob, 0)), alternatives)
