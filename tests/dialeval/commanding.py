"""Calls the `dialeval` command in this process, which saves importing scipy each time."""

import json
import signal

from typer.testing import CliRunner

from dialeval._cli import app


def call(*arguments):
    on_termination = signal.getsignal(signal.SIGTERM)
    try:
        return CliRunner().invoke(app, list(map(str, arguments)))
    finally:
        signal.signal(signal.SIGTERM, on_termination)


def invoke(*arguments, code=0):
    done = call(*arguments)
    assert done.exit_code == code, done.output
    return done.stderr if code else done.stdout


def invoke_json(*arguments):
    return json.loads(invoke(*arguments, "--json"))
