"""A model behind an OpenAI-compatible endpoint."""

from __future__ import annotations

import math
import os
import re
from dataclasses import replace

from codeeval._generation.model import Completion, Request
from codeeval._generation.recipe import Recipe
from evalbase.chat import ChatClient, Endpoint, EndpointError, ErrorKind, Options, RetryPolicy, public_url
from evalbase.errors import InputError

# Their waits add up to over a minute, which is how long a throttle lasts.
_RETRIES_IN_A_MINUTE = 14
_ONLY_STREAMS = re.compile(
    r"non-?stream|only supports? stream|stream\w* (?:mode )?(?:only|is required)", re.IGNORECASE
)


class EndpointModel:
    """One request for each sample: many servers ignore `n`, and a failure then costs only one."""

    default_concurrency = 8

    def __init__(
        self,
        recipe: Recipe,
        base_url: str,
        *,
        api_key_env: str | None,
        timeout: float,
        retries: int,
        stream: bool,
    ) -> None:
        if not 0 < timeout < math.inf:
            raise InputError(f"--request-timeout must be above 0, not {timeout}")
        if retries < 0:
            raise InputError(f"--retries must be 0 or more, not {retries}")
        self._recipe = recipe
        self._options = Options(
            temperature=recipe.temperature,
            top_p=recipe.top_p,
            max_tokens=recipe.max_tokens,
            stop=recipe.stop,
            extra=recipe.extra,
        )
        endpoint = Endpoint(base_url, recipe.model, _api_key(api_key_env), timeout=timeout)
        policy = RetryPolicy(retries=retries, throttled_retries=_RETRIES_IN_A_MINUTE if retries else 0)
        self._clients = [ChatClient(replace(endpoint, stream=each), retry=policy) for each in (False, True)]
        self._streams = stream
        self.address: str | None = public_url(base_url)

    async def complete(self, request: Request) -> Completion:
        streams = self._streams
        try:
            return await self._ask(self._clients[streams], request)
        except EndpointError as error:
            if streams or error.kind is not ErrorKind.REJECTED or not _ONLY_STREAMS.search(error.message):
                raise
        self._streams = True
        return await self._ask(self._clients[True], request)

    async def _ask(self, client: ChatClient, request: Request) -> Completion:
        options = replace(self._options, seed=self._recipe.seed_of(request.index))
        if self._recipe.api == "completions":
            reply = await client.complete(request.prompt, options)
        else:
            system = [{"role": "system", "content": self._recipe.system}] if self._recipe.system else []
            reply = await client.chat([*system, {"role": "user", "content": request.prompt}], options)
        if reply.choice.filtered:
            raise EndpointError(ErrorKind.REJECTED, "the server's content filter withheld the answer")
        return Completion(reply.choice, reply.usage.completion_tokens, tuple(map(str, reply.adjustments)))

    async def aclose(self) -> None:
        for client in self._clients:
            await client.aclose()


def _api_key(variable: str | None) -> str | None:
    if variable is None:
        return None
    if key := os.environ.get(variable, "").strip():
        return key
    # If it does not look like a variable's name it may be the key itself, so it is not shown.
    shown = f" {variable}" if re.fullmatch(r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+", variable) else ""
    raise InputError(f"the environment variable{shown} that --api-key-env names is not set")
