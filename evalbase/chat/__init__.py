"""The one client for OpenAI-compatible endpoints, and the parts of it that other kinds of endpoint share.

    endpoint = Endpoint("http://127.0.0.1:11434/v1", "some-model", api_key=None, timeout=15)
    async with ChatClient(endpoint, retry=RetryPolicy(retries=2)) as client:
        reply = await client.chat([{"role": "user", "content": "你好"}], Options(max_tokens=200))
    reply.choice.text, reply.choice.cut_off, reply.usage, reply.adjustments

A client serves any number of concurrent calls on one event loop; the caller bounds them. It caches nothing.
A failed call raises `EndpointError`, whose `kind` is an `ErrorKind`. A bad address or header raises
`InputError` when the client is made. `client.complete(prompt, options)` is the plain completions endpoint.

For other kinds of endpoint, `Connection.request` is one attempt, with the deadline, the size cap, the
classification of failures and the removal of secrets, and `within` puts a deadline on any awaitable.

docs/endpoints.md says why this does not use the `openai` package.
"""

from evalbase.chat.classify import body_error
from evalbase.chat.client import ChatClient
from evalbase.chat.connection import Connection, Response
from evalbase.chat.errors import EndpointError, ErrorKind
from evalbase.chat.reply import Choice, Reply, Usage, prompt_stopped_growing
from evalbase.chat.request import Endpoint, Message, Options
from evalbase.chat.retry import RetryPolicy, within
from evalbase.chat.secrets import Secrets, public_url
from evalbase.reasoning import split_reasoning

__all__ = [
    "ChatClient",
    "Choice",
    "Connection",
    "Endpoint",
    "EndpointError",
    "ErrorKind",
    "Message",
    "Options",
    "Reply",
    "Response",
    "RetryPolicy",
    "Secrets",
    "Usage",
    "body_error",
    "prompt_stopped_growing",
    "public_url",
    "split_reasoning",
    "within",
]
