"""`codeeval serve`"""

from __future__ import annotations

import importlib.util
import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from codeeval._cli import options
from codeeval._cli.sandbox_flags import SandboxFlags, with_sandbox_flags
from codeeval._grading.grader import Grader
from evalbase.cli.exits import reporting_errors
from sandbox.errors import missing_extra
from sandbox.sandbox import Sandbox

SERVE_FORMAT = 1


@with_sandbox_flags
def serve(
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but a loopback address needs a token.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8080,
    token_file: Annotated[
        Path | None,
        Option(metavar="PATH", help="Holds the token that clients must send. [default: CODEEVAL_TOKEN]"),
    ] = None,
    problems: Annotated[
        list[str] | None,
        Option(metavar="NAME|PATH", help="A problem set for /v1/score; repeatable. [default: humaneval]"),
    ] = None,
    variant: options.Variant = None,
    skip_broken: options.SkipBroken = False,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
    processes: Annotated[
        int, Option(min=0, max=2**16, metavar="N", help="Child processes that a /run_code script may start.")
    ] = 0,
    max_timeout: Annotated[float, Option(metavar="SECONDS", help="The longest run_timeout granted.")] = 300,
    max_memory: Annotated[str, Option(metavar="SIZE", help="The largest memory_limit_MB granted.")] = "8G",
    max_body: Annotated[str, Option(metavar="SIZE", help="The largest request.")] = "64M",
    max_requests: Annotated[
        int, Option(min=1, metavar="N", help="Requests running or waiting; more get 504.")
    ] = 4096,
    *,
    sandbox_flags: SandboxFlags,
    as_json: options.Json = False,
) -> None:
    """Run and score code over HTTP, as SandboxFusion does.

    POST /run_code runs a Python script, POST /v1/score scores samples, and GET /v1/health tells whether the
    workers work. Needs the 'serve' extra.

    \b
    Example:
      codeeval serve --port 8080
      curl http://127.0.0.1:8080/run_code -H 'Content-Type: application/json' \\
        -d '{"code": "print(6 * 7)", "language": "python"}'
    """
    with reporting_errors():
        if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn"))):
            raise missing_extra("serve", "codeeval serve")
        from codeeval._service import server
        from codeeval._service.settings import make_settings, served_sets

        settings = make_settings(
            token_file=token_file,
            memory=memory,
            processes=processes,
            max_timeout=max_timeout,
            max_memory=max_memory,
            max_body=max_body,
            max_requests=max_requests,
            skip_broken=skip_broken,
        )
        with (
            server.listen(host, port, settings) as listener,
            Sandbox(**sandbox_flags) as sandbox,
        ):
            sets = served_sets(problems or ["humaneval"], variant)
            graders = {name: Grader(each, sandbox, timeout, memory) for name, each in sets.items()}
            about = {"url": server.url_of(listener), "workers": sandbox.workers, "problems": list(sets)}
            server.run(
                listener,
                sandbox,
                graders,
                settings,
                lambda: _announce({**about, **sandbox.settings}, as_json),
            )


def _announce(about: dict[str, object], as_json: bool) -> None:
    words = "Serving on {url} (workers: {workers}, isolation: {isolation}). Ctrl-C stops it."
    print(
        json.dumps({**about, "serve_format": SERVE_FORMAT}) if as_json else words.format_map(about),
        flush=True,
    )
    if about["isolation"] == "seccomp":
        print(
            "Note: under seccomp alone, whoever can send a request can read and change your files.",
            file=sys.stderr,
        )
    elif about["isolation"] == "none":
        print("Note: without isolation, whoever can send a request can change this machine.", file=sys.stderr)
