"""A real Ollama server with a tiny model, as `.ci/install-ollama` installs them.

The model proves the protocol and nothing else. It stops after 48 tokens unless a request names another cap.
"""

import os
import signal
import socket
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.outside import unavailable

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "codeeval-tests"
MODEL = "smollm2"


@dataclass(frozen=True)
class Ollama:
    base_url: str
    model: str


@pytest.fixture(scope="session")
def ollama(tmp_path_factory):
    if not (CACHE / "ollama.ready").exists():
        unavailable("needs Ollama: run .ci/install-ollama")
    home = tmp_path_factory.mktemp("ollama")
    address = f"127.0.0.1:{_free_port()}"
    # The server has no switch for update checks, which are the desktop application's.
    environment = {
        "HOME": str(home),
        "OLLAMA_HOST": address,
        "OLLAMA_MODELS": str(CACHE / "ollama-models"),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_NOPRUNE": "1",
        "OLLAMA_KEEP_ALIVE": "1h",
    }
    log = home / "log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            [CACHE / "ollama" / "bin" / "ollama", "serve"],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        _wait_until_listening(server, log)
        _load_model(address)
        yield Ollama(f"http://{address}/v1", MODEL)
    finally:
        # The whole group, because the model runs in a child of the server.
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _wait_until_listening(server, log):
    deadline = time.monotonic() + 120
    while b"Listening on" not in log.read_bytes():
        if server.poll() is not None or time.monotonic() > deadline:
            pytest.fail(f"Ollama did not start:\n{log.read_text(errors='replace')[-2000:]}")
        time.sleep(0.05)


def _load_model(address):
    """Load it now, so that the first test's timeout does not have to cover that."""
    import httpx

    response = httpx.post(
        f"http://{address}/api/generate", json={"model": MODEL}, timeout=300, trust_env=False
    )
    if not response.is_success:
        pytest.fail(f"Ollama did not load {MODEL}: {response.text}")
