"""The flags that set up a sandbox, declared once for every subcommand that has one."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypedDict, get_type_hints

from typer import Option

_PARAMETER = "sandbox_flags"


class SandboxFlags(TypedDict):
    """The arguments of `Sandbox`."""

    workers: Annotated[
        int | None,
        Option(
            "--workers",
            "--n_workers",
            "--n-workers",
            metavar="N",
            help="By default, one for each usable core.",
        ),
    ]
    shards: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Share a file of samples out among this many processes, or 0 for none. "
            "[default: one for every four workers, on Ray or above eight workers]",
        ),
    ]
    python: Annotated[str | None, Option(metavar="PATH", help="Run samples under this interpreter.")]
    packages: Annotated[
        list[str] | None,
        Option(
            metavar="NAMES",
            help="Installed packages that samples may import besides numpy, such as pandas,sympy.",
        ),
    ]
    isolation: Annotated[
        str | None,
        Option(
            metavar="KIND",
            help="landlock, bubblewrap, container (one for each sample), seccomp (leaves your files open), "
            "or none (resource limits only). "
            "[default: the first that works]",
        ),
    ]
    backend: Annotated[
        str | None,
        Option(
            metavar="process|docker|ray",
            help="Where samples run. [default: process, or docker if this host cannot confine]",
        ),
    ]
    image: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="For Docker: any image with Python. [default: one built to match this Python]",
        ),
    ]
    runtime: Annotated[
        str | None, Option(metavar="NAME", help="For Docker: a runtime, such as gVisor's runsc.")
    ]
    address: Annotated[
        str | None,
        Option(
            "--address",
            "--ray-address",
            metavar="ADDRESS",
            help="A Ray cluster (HOST:PORT, or auto) or a Docker engine (a URL). [default: a local one]",
        ),
    ]


def with_sandbox_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer these flags in place of the parameter `sandbox_flags`, and gathers their values into it."""
    flags = get_type_hints(SandboxFlags, include_extras=True)
    parameters = []
    for parameter in inspect.signature(command, eval_str=True).parameters.values():
        if parameter.name == _PARAMETER:
            parameters += [
                parameter.replace(name=name, annotation=kind, default=None) for name, kind in flags.items()
            ]
        else:
            parameters.append(parameter)

    @functools.wraps(command)
    def gathered(**arguments: Any) -> None:
        chosen = {name: arguments.pop(name) for name in flags}
        command(**arguments, **{_PARAMETER: chosen})

    gathered.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gathered
