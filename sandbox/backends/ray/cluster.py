"""Connects the relay to a cluster, or starts a private one."""

from __future__ import annotations

import logging
import os
import secrets
import shutil
import site
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil

from sandbox.errors import HarnessError, SettingError
from sandbox.host import usable_cores

_CONNECT_SECONDS = 10
_STOP_SECONDS = 10
# Ray puts sockets some 70 characters below its folder, and a socket's path may have 107.
_LONGEST_TEMPORARY_FOLDER = 15


def new_folder() -> str:
    """For a private cluster's files."""
    parent = tempfile.gettempdir()
    return tempfile.mkdtemp(
        prefix="codeeval-", dir=parent if len(parent) <= _LONGEST_TEMPORARY_FOLDER else "/tmp"
    )


def clean_up(session: int, folder: str) -> None:
    """Ray's agents notice its end only after a while, and would write to its folder meanwhile."""
    stragglers = []
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if process.pid != session and os.getsid(process.pid) == session:
                process.kill()
                stragglers.append(process)
    psutil.wait_procs(stragglers, _STOP_SECONDS)
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def connected(address: str | None, workers: int | None, folder: str) -> Iterator[None]:
    """Ray reads its variables as it is imported, so nothing may import it before this."""
    address = address or os.environ.get("RAY_ADDRESS") or "local"
    options: dict[str, Any] = {}
    if address == "local":
        os.environ.update(private_environment(Path(folder)))
        options.update(
            num_cpus=workers or usable_cores(), num_gpus=0, include_dashboard=False, _temp_dir=folder
        )
    else:
        _require_answer(address)
    import ray

    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR, **options)
    except Exception as error:
        raise HarnessError(f"cannot use Ray at {address}: {error}") from None
    try:
        yield
    finally:
        ray.shutdown()


def private_environment(home: Path) -> dict[str, str]:
    """Variables that keep a Ray node to this machine."""
    # Without this file Ray asks the clouds' metadata services where it is, even with statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    return {
        "HOME": str(home),
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"),
        "PYTHONUSERBASE": site.getuserbase(),
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this is what keeps it on loopback
    }


def _require_answer(address: str) -> None:
    """Ray itself would go on trying for a quarter of an hour."""
    if address == "auto":
        return
    try:
        place = urlsplit(address if "://" in address else f"//{address}")
        host, port = place.hostname, place.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise SettingError(f"--address must be HOST:PORT, ray://HOST:PORT or auto, not {address!r}")
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except OSError as error:
        raise HarnessError(f"no Ray cluster answers at {address}: {error.strerror or error}") from None
