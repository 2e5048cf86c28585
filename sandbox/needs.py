"""What a problem set asks of its workers, beyond what every program gets."""

from __future__ import annotations

from dataclasses import dataclass

from sandbox.toolchain import Toolchain


@dataclass(frozen=True, slots=True, kw_only=True)
class Needs:
    """False if it asks for nothing. `a | b` asks for all that either does."""

    packages: tuple[str, ...] = ()
    """Distributions that programs and tests may import. One that is not installed is left out."""
    processes: int = 0
    """Child processes for each program. With any come the system's tools, and semaphores."""
    file_modes: bool = False
    """Changing the modes and times of files in the work folder."""
    loopback: bool = False
    """Sockets on a network that holds only this worker, where the host can make one."""
    python: str | None = None
    """An interpreter on this machine that was built for the set. One that the user chose outranks it."""
    toolchain: Toolchain | None = None
    """Its workers run commands, which get child processes and modes of their files."""
    builds: bool = False
    """Whether they run that toolchain's builds, and so nothing else."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "packages", tuple(sorted(set(self.packages))))
        if isinstance(self.toolchain, dict):  # as it came through JSON
            object.__setattr__(self, "toolchain", Toolchain(**self.toolchain))

    @property
    def starts_processes(self) -> bool:
        return bool(self.processes or self.toolchain)

    def __bool__(self) -> bool:
        return bool(self.packages or self.starts_processes or self.file_modes or self.loopback or self.python)

    def __or__(self, other: Needs) -> Needs:
        return Needs(
            packages=self.packages + other.packages,
            processes=max(self.processes, other.processes),
            file_modes=self.file_modes or other.file_modes,
            loopback=self.loopback or other.loopback,
            python=self.python or other.python,
            toolchain=self.toolchain or other.toolchain,
            builds=self.builds or other.builds,
        )


NO_NEEDS = Needs()
