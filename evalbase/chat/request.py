"""What a caller asks for, and of which endpoint."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evalbase.chat.address import parse_address
from evalbase.chat.connection import MAX_RESPONSE_BYTES
from evalbase.chat.secrets import public_url
from evalbase.errors import InputError

Message = Mapping[str, Any]


@dataclass(frozen=True, repr=False)
class Endpoint:
    """Nothing has a default from the environment: the only key that is sent is the one given here."""

    base_url: str
    model: str
    api_key: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    timeout: float = 600.0  # seconds for one attempt, from connecting to the last byte
    stream: bool = False
    max_response_bytes: int = MAX_RESPONSE_BYTES

    def __repr__(self) -> str:
        return f"Endpoint({public_url(self.base_url)!r}, {self.model!r})"

    def url(self, route: str) -> str:
        """The address of a route. A base that already ends in one is understood, and its query is kept."""
        address = parse_address(self.base_url)
        base = address.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/completions")
        return address._replace(path=f"{base}/{route}").geturl()


@dataclass(frozen=True)
class Options:
    """Settings of one call. What is None or empty is not sent."""

    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    stop: Sequence[str] = ()
    seed: int | None = None
    n: int = 1
    top_logprobs: int | None = None  # alternatives per token, up to 20; 0 asks for the chosen tokens alone
    json_schema: Mapping[str, Any] | None = None  # a server may ignore it, so validate the reply
    extra: Mapping[str, Any] = field(default_factory=dict)  # further fields of the body, sent as they are

    def __post_init__(self) -> None:
        if self.n < 1:
            raise InputError(f"n must be at least 1, not {self.n}")
        if isinstance(self.stop, str):
            object.__setattr__(self, "stop", (self.stop,))
        if taken := sorted({"messages", "model", "n", "prompt", "stream"} & self.extra.keys()):
            raise InputError(f"{taken[0]!r} cannot be an extra field of a request: the client sets it")


def request_body(
    endpoint: Endpoint, prompt: str | Sequence[Message], options: Options, choices_made: int
) -> dict[str, Any]:
    """The request for the choices that are still missing. A string goes to the completions endpoint."""
    missing = options.n - choices_made
    body: dict[str, Any] = {
        "model": endpoint.model,
        "temperature": options.temperature,
        "top_p": options.top_p,
        "max_tokens": options.max_tokens,
        "stop": list(options.stop) or None,
        "seed": options.seed,
        "n": missing if missing > 1 else None,
    }
    if isinstance(prompt, str):
        body.update(prompt=prompt, logprobs=options.top_logprobs)
    else:
        body["messages"] = [dict(message) for message in prompt]
        if options.top_logprobs is not None:
            body.update(logprobs=True, top_logprobs=options.top_logprobs or None)
    if options.json_schema is not None:
        schema = {"name": "reply", "schema": dict(options.json_schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    if endpoint.stream:
        body.update(stream=True, stream_options={"include_usage": True})
    body.update(options.extra)
    if isinstance(body["seed"], int):
        body["seed"] += choices_made  # the same seed would only repeat the choices already made
    return {name: value for name, value in body.items() if value is not None}
