"""Flags that several subcommands share."""

from __future__ import annotations

from typing import Annotated

from typer import Option

Problems = Annotated[
    str,
    Option("--problems", "--problem_file", "--problem-file", metavar="NAME|PATH", help="The problem set."),
]
Timeout = Annotated[
    str | None,
    Option(
        metavar="SECONDS|auto",
        help="CPU time for each sample; by default the set's published limit. "
        "'auto' scales it from each problem's reference solution, for sweeps and training.",
    ),
]
Memory = Annotated[
    str | None,
    Option(metavar="SIZE", help="Memory for each sample, such as 512M. [default: 2G; 4G for EvalPlus]"),
]
Workers = Annotated[
    int | None,
    Option(
        "--workers", "--n_workers", "--n-workers", metavar="N", help="By default, one for each usable core."
    ),
]
Python = Annotated[str | None, Option(metavar="PATH", help="Run samples under this interpreter.")]
Packages = Annotated[
    list[str] | None,
    Option(
        metavar="NAMES",
        help="Installed packages that samples may import besides numpy, such as pandas,sympy.",
    ),
]
Isolation = Annotated[
    str | None,
    Option(
        metavar="KIND",
        help="landlock, bubblewrap, container (one for each sample), or none (resource limits only). "
        "[default: the first that works]",
    ),
]
Backend = Annotated[
    str | None,
    Option(
        metavar="process|docker|ray",
        help="Where samples run. [default: process, or docker if this host cannot confine]",
    ),
]
Image = Annotated[
    str | None,
    Option(
        metavar="NAME", help="For Docker: any image with Python. [default: one built to match this Python]"
    ),
]
Runtime = Annotated[str | None, Option(metavar="NAME", help="For Docker: a runtime, such as gVisor's runsc.")]
Address = Annotated[
    str | None,
    Option(
        "--address",
        "--ray-address",
        metavar="ADDRESS",
        help="A Ray cluster (HOST:PORT, or auto) or a Docker engine (a URL). [default: a local one]",
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line, and nothing else on stdout.")]
