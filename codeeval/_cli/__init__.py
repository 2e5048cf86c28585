"""The `codeeval` command: one module for each subcommand, which parses flags and calls the library."""

from codeeval._application import application
from codeeval._cli import doctor, evaluate, generate, problems, verify

app = application(
    "Score generated code in a sandbox.\n\n"
    "Exit codes: 0 done, 1 a check failed, 2 bad input or usage, 3 the harness or the host failed.",
    [evaluate.evaluate, generate.generate, verify.verify, problems.problems, doctor.doctor],
)


def main() -> None:
    app(prog_name="codeeval")
