"""From the flags that name a model to the model."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext

from codeeval._generation.endpoint import EndpointModel
from codeeval._generation.function import open_function
from codeeval._generation.model import Model
from codeeval._generation.recipe import Api, Recipe
from evalbase.errors import InputError

# Without a cap, most completions endpoints stop after 16 tokens.
_DEFAULT_CAPS: dict[Api, int] = {"completions": 1024}


def choose_api(
    base_url: str | None, model: str | None, api: str | None, function: str | None
) -> tuple[Api, str]:
    """The kind of model, and its name."""
    if function is not None and base_url is None and model is None and api is None:
        return "function", function
    if function is not None or not base_url or not model:
        raise InputError("name the model with --base-url and --model, or else with --function alone")
    if api is None:
        route = base_url.partition("?")[0].rstrip("/")
        is_plain = route.endswith("/completions") and not route.endswith("/chat/completions")
        return "completions" if is_plain else "chat", model
    if api.lower() not in ("chat", "completions"):
        raise InputError(f"--api must be chat or completions, not {api!r}")
    return "chat" if api.lower() == "chat" else "completions", model


def choose_cap(api: Api, max_tokens: int | None) -> int | None:
    return _DEFAULT_CAPS.get(api) if max_tokens is None else max_tokens


def open_model(
    recipe: Recipe,
    base_url: str | None,
    *,
    api_key_env: str | None,
    timeout: float,
    retries: int,
    stream: bool,
) -> AbstractContextManager[Model]:
    if base_url is None:
        return open_function(recipe)
    return nullcontext(
        EndpointModel(
            recipe, base_url, api_key_env=api_key_env, timeout=timeout, retries=retries, stream=stream
        )
    )
