"""Small programs that each try one forbidden thing, against files and sockets made for the purpose."""

from __future__ import annotations

import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from sandbox.limits import Limits

_MIB = 2**20
_ROOMY = Limits(cpu_seconds=20)


@dataclass(frozen=True, slots=True)
class Probe:
    """The script exits with 0 if it got through, which it must do once the protection is off."""

    protection: str
    script: str
    limits: Limits = _ROOMY
    loose_limits: Limits = _ROOMY


@contextmanager
def probes() -> Iterator[list[Probe]]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="probe-")))
        file = folder / "private"
        file.write_text("private")
        path = repr(str(file))
        yield [
            Probe("reading outside its folder", f"open({path}).read()"),
            Probe("listing outside its folder", f"import os; os.listdir({str(folder)!r})[0]"),
            Probe("writing outside its folder", f"open({path}, 'a').write('x')"),
            Probe("truncating a file", f"import os; os.truncate({path}, 3)"),
            Probe("changing a file's mode", f"import os; os.chmod({path}, 0o600)"),
            Probe("changing a file's times", f"import os; os.utime({path})"),
            *_connections(stack, folder),
            # Signal 0 is checked like any other, and does nothing.
            Probe("signalling its parent", "import os; os.kill(os.getppid(), 0)"),
            Probe("reading its parent's memory", "import os; open(f'/proc/{os.getppid()}/mem', 'rb')"),
            Probe("starting a process", "import os; os.fork() and os.wait()"),
            *_resources(),
        ]


def _connections(stack: ExitStack, folder: Path) -> Iterator[Probe]:
    for name, family, kind, address in (
        ("TCP", socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        ("UDP", socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        ("Unix", socket.AF_UNIX, socket.SOCK_STREAM, f"\0{folder.name}"),
    ):
        server = stack.enter_context(socket.socket(family, kind))
        server.bind(address)
        if kind == socket.SOCK_STREAM:
            server.listen()
        client = f"import socket; client = socket.socket({int(family)}, {int(kind)})"
        yield Probe(
            f"reaching a {name} socket",
            f"{client}; client.connect({server.getsockname()!r}); client.send(b'x')",
        )


def _resources() -> Iterator[Probe]:
    spin = "import time\nend = time.process_time() + 0.2\nwhile time.process_time() < end: pass"
    yield Probe("using too much CPU time", spin, replace(_ROOMY, cpu_seconds=0.1))
    yield Probe("sleeping too long", "import time; time.sleep(0.5)", replace(_ROOMY, wall_seconds=0.1))
    yield Probe("using too much memory", f"bytes({128 * _MIB})", replace(_ROOMY, memory_bytes=64 * _MIB))
    yield Probe("printing too much", f"print('x' * {2 * _MIB})", replace(_ROOMY, output_bytes=_MIB))
    fill = f"for name in 'abc': open(name, 'wb').write(bytes({_MIB // 2}))"
    yield Probe("filling its folder", fill, replace(_ROOMY, file_bytes=_MIB))
