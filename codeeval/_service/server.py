"""Listens, serves until it is told to stop, and leaves nothing behind."""

from __future__ import annotations

import asyncio
import errno
import signal
import socket
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from types import FrameType

import uvicorn

from codeeval._grading.grader import Grader
from codeeval._service.app import make_app
from codeeval._service.dispatch import Dispatcher
from codeeval._service.health import probe
from codeeval._service.settings import MAKE_A_TOKEN, TOKEN_VARIABLE, Settings, is_loopback
from evalbase.errors import InputError
from sandbox.sandbox import Sandbox

GRACE_SECONDS = 5

# For the replies that say that their work was stopped. With the grace, it fits the 10 s of `docker stop`.
_LAST_REPLIES_SECONDS = 2
# Only a bug keeps a request alive for this long once the service is told to stop.
_CANCEL_SECONDS = 20
# Longer than clients keep an idle connection, so that we never close one that is about to be used.
_KEEP_ALIVE_SECONDS = 120
_BACKLOG = 4096
_SPARE_DESCRIPTORS = 4096
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def listen(host: str, port: int, settings: Settings) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise InputError(
            f"--host must be an address of this machine, such as 127.0.0.1, not {host!r}"
        ) from None
    if settings.token is None and not is_loopback(str(address[0])):
        raise InputError(
            f"--host {host} lets other machines run code here, so it needs a token in {TOKEN_VARIABLE} or "
            f"--token-file. Make one with: {MAKE_A_TOKEN}"
        )
    try:
        listener = socket.create_server(address, family=family, backlog=_BACKLOG)
    except OSError as error:
        flag = "--host" if error.errno == errno.EADDRNOTAVAIL else "--port"
        raise InputError(
            f"cannot listen on {host}, port {port}: {error.strerror}; choose another {flag}"
        ) from None
    # Connections inherit this. Without it a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(
    listener: socket.socket,
    sandbox: Sandbox,
    graders: Mapping[str, Grader],
    settings: Settings,
    on_ready: Callable[[], object],
) -> None:
    """Returns after SIGINT or SIGTERM. Nothing is served until the workers are seen to work."""
    _allow_descriptors(settings.max_requests + _SPARE_DESCRIPTORS)
    for grader in graders.values():
        grader.check_limits()
    probes = ((None, worker) for worker in range(sandbox.workers))
    dispatcher = Dispatcher(sandbox.workers)
    dispatcher.run(probes, lambda *_: probe(sandbox, settings.script_limits))
    config = uvicorn.Config(
        make_app(sandbox, dispatcher, graders, settings),
        interface="asgi3",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        # A client may put its token anywhere in a URL.
        access_log=False,
        log_level="error",
        backlog=_BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_CANCEL_SECONDS,
    )
    server = _Server(config, sandbox, dispatcher)
    for number in _SIGNALS:
        signal.signal(number, server.handle_exit)
    on_ready()
    server.run([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, sandbox: Sandbox, dispatcher: Dispatcher) -> None:
        super().__init__(config)
        self._sandbox = sandbox
        self._dispatcher = dispatcher
        self._is_hurried = False

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again at the end, in the middle of our own tidying up."""
        yield

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._is_hurried, self.should_exit = self.should_exit, True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Requests under way get a while to finish. Closing the sandbox then makes the rest a harness's fault."""
        draining = asyncio.ensure_future(super().shutdown(sockets))
        loop = asyncio.get_running_loop()
        deadline = loop.time() + GRACE_SECONDS
        while not (draining.done() or self._is_hurried) and loop.time() < deadline:
            await asyncio.wait([draining], timeout=0.05)
        self._dispatcher.is_stopping = True
        await asyncio.to_thread(self._sandbox.close)
        await asyncio.wait([draining], timeout=_LAST_REPLIES_SECONDS)
        # These clients are stuck in mid-body or in mid-reply. Their requests end as if they had left.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await draining


def _allow_descriptors(count: int) -> None:
    """Connections must not take the descriptors that starting a worker needs."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
