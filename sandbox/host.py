"""What this machine offers: cores, and a way to confine."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sandbox import bubblewrap
from sandbox.choices import Isolation
from sandbox.errors import HarnessError


class CannotConfineError(HarnessError):
    """This host lacks the isolation that was asked for."""


def choose_isolation(wanted: Isolation) -> Isolation:
    """Never weaker than what was asked for: `auto` comes down neither to `seccomp` nor to `none`."""
    if sys.platform != "linux":
        raise CannotConfineError(
            "programs can be confined only on Linux. Start Docker and pass --backend docker, "
            "or run codeeval in a Linux container, a virtual machine or WSL 2"
        )
    from sandbox.guest import landlock

    if wanted in (Isolation.SECCOMP, Isolation.NONE):
        return wanted
    if wanted is not Isolation.BUBBLEWRAP and landlock.version():
        return Isolation.LANDLOCK
    if wanted is not Isolation.LANDLOCK and bubblewrap.works():
        return Isolation.BUBBLEWRAP
    lacking = "Landlock or a working bubblewrap" if wanted is Isolation.AUTO else f"a working {wanted}"
    raise CannotConfineError(
        f"programs cannot be confined: this host does not have {lacking}. Use Linux 5.13 or newer with Landlock "
        "enabled, or install bubblewrap, or start Docker. Failing those, --isolation seccomp keeps programs off the "
        "network and from signalling others, but lets them read and change your files. --isolation none keeps only "
        "the resource limits"
    )


def low_limits() -> str:
    """Names this process's resource limits that are too low for workers and their programs, if any are."""
    import resource

    needs = (
        ("-n", resource.RLIMIT_NOFILE, 256, 1),
        ("-u", resource.RLIMIT_NPROC, 256, 1),
        ("-v", resource.RLIMIT_AS, 8 * 2**30, 1024),
        ("-d", resource.RLIMIT_DATA, 8 * 2**30, 1024),
        ("-f", resource.RLIMIT_FSIZE, 2**30, 1024),
        ("-t", resource.RLIMIT_CPU, 3600, 1),
    )
    return "; ".join(
        f"ulimit {flag} is {limit // unit}, and should be at least {least // unit}"
        for flag, kind, least, unit in needs
        if 0 <= (limit := resource.getrlimit(kind)[0]) < least
    )


def usable_cores(proc: Path = Path("/proc/self")) -> int:
    """The cores that this process may run on, or fewer if its control groups' CPU quota is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError):
        for group in _control_groups(proc):
            with suppress(OSError, ValueError):
                quota, period = map(int, _quota(group))
                if quota > 0:
                    cores = min(cores, math.ceil(quota / period))
    return cores


def _control_groups(proc: Path) -> Iterator[Path]:
    """The folder of each group that rules this process's CPU, in both versions of cgroups."""
    memberships = [line.split(":", 2) for line in (proc / "cgroup").read_text().splitlines()]
    for line in (proc / "mountinfo").read_text().splitlines():
        mount, _, filesystem = (part.split() for part in line.partition(" - "))
        controller = {"cgroup2": "", "cgroup": "cpu"}.get(filesystem[0])
        if controller is None or (controller and controller not in filesystem[-1].split(",")):
            continue
        for _, controllers, path in memberships:
            if controller in controllers.split(","):
                inner = Path(path).relative_to(mount[3]) if Path(path).is_relative_to(mount[3]) else Path()
                yield from (mount[4] / folder for folder in (inner, *inner.parents))


def _quota(group: Path) -> list[str]:
    if (group / "cpu.max").exists():
        return (group / "cpu.max").read_text().split()
    return [(group / name).read_text() for name in ("cpu.cfs_quota_us", "cpu.cfs_period_us")]
