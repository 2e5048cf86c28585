"""Runs the command in this process, where starting another would prove nothing more."""

from subprocess import CompletedProcess

import pytest
from typer.testing import CliRunner

from codeeval._cli import app


def codeeval(*arguments, cwd=".", env=None):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(cwd)
        result = CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)
    return CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)
