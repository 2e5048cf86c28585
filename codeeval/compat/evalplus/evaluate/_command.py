"""Stands in for the `evalplus.evaluate` command, with the same parser and so the same spellings."""

import fire

from codeeval.compat.evalplus.evaluate import evaluate
from evalbase.cli.exits import reporting_errors


def main() -> None:
    with reporting_errors("The same command goes on from here."):
        fire.Fire(evaluate, name="codeeval.compat.evalplus")
