"""Blocking one-line calls to the client."""

import asyncio

import pytest

from evalbase.chat import ChatClient, Endpoint, EndpointError, Options, RetryPolicy

HELLO = [{"role": "user", "content": "你好"}]
QUICK = RetryPolicy(first_wait=0.001)


def with_client(server, use, *, retry=QUICK, **settings):
    settings = {
        "base_url": server.base_url,
        "model": getattr(server, "model", "m"),
        "timeout": 120,
        **settings,
    }

    async def run():
        async with ChatClient(Endpoint(**settings), retry=retry) as client:
            return await use(client)

    return asyncio.run(run())


def ask(server, options=None, messages=HELLO, **settings):
    return with_client(server, lambda client: client.chat(messages, options or Options()), **settings)


def error_of(server, options=None, **settings):
    with pytest.raises(EndpointError) as caught:
        ask(server, options, **settings)
    return caught.value
