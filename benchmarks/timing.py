"""Times a whole command, and confines a peer that has no sandbox of its own."""

from __future__ import annotations

import os
import platform
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

CODEEVAL = (sys.executable, "-m", "codeeval")


@dataclass(frozen=True, slots=True)
class Timing:
    seconds: float
    peak_megabytes: float
    """Of the command's own process."""


def timed(
    command: Sequence[str | Path], folder: Path, environment: Mapping[str, str] | None = None
) -> Timing:
    """From a cold start to the exit. The command's output goes to a log in `folder`."""
    log_path = folder / "log"
    with log_path.open("wb") as log:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log, env={**os.environ, **(environment or {})})
        peak = 0
        while process.poll() is None:
            peak = max(peak, _peak_kilobytes(process.pid))
            time.sleep(0.02)
        seconds = time.perf_counter() - started
    if process.returncode:
        raise SystemExit(
            f"{' '.join(map(str, command))} failed:\n{log_path.read_text(errors='replace')[-2000:]}"
        )
    return Timing(seconds, peak / 1000)


def confined(folder: Path, *needed: Path) -> list[str]:
    """What to put before a peer's command: no network, no environment, and only `folder` to write to.

    /tmp is hidden, but for the `needed` paths.
    """
    return [
        *("bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--clearenv"),
        *("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run", "--tmpfs", "/tmp"),
        *(word for path in (sys.prefix, *map(str, needed)) for word in ("--ro-bind", path, path)),
        *("--bind", str(folder), str(folder), "--chdir", str(folder)),
        *("--setenv", "HOME", str(folder), "--setenv", "PATH", os.defpath),
    ]


def machine() -> str:
    cores = len(os.sched_getaffinity(0))
    return (
        f"{cores} cores, {platform.machine()}, Linux {platform.release()}, Python {platform.python_version()}"
    )


def _peak_kilobytes(pid: int) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].partition("kB")[0] or 0)
