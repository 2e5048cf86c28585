"""The `dialeval` command: one module for each subcommand, which parses flags and calls the library."""

from codeeval._application import application
from dialeval._cli import check, generate, init, noise, report, run, score

app = application(
    "Score a dialog system on five dimensions, and find its weakest.\n\n"
    "Exit codes: 0 done, 1 a gate failed, 2 bad input or usage, 3 the system, a judge or the host is down.",
    [init.init, run.run, score.score, report.report, check.check, generate.generate, noise.noise],
)


def main() -> None:
    app(prog_name="dialeval")
