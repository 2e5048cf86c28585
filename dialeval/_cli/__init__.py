"""The `dialeval` command: one module for each subcommand, which parses flags and calls the library."""

from dialeval._cli import (
    analyze,
    calibrate,
    check,
    compare,
    generate,
    import_logs,
    init,
    noise,
    report,
    retire,
    review,
    run,
    score,
)
from evalbase.cli.application import application

app = application(
    "Score a dialog system on five dimensions, and find its weakest.\n\n"
    "\b\nExample:\n  dialeval init my-bot\n  dialeval run\n\n"
    "Exit codes: 0 done, 1 a gate failed, 2 bad input or usage, 3 the system, a judge or the host is down.",
    {
        "init": init.init,
        "run": run.run,
        "score": score.score,
        "report": report.report,
        "compare": compare.compare,
        "calibrate": calibrate.calibrate,
        "review": review.review,
        "check": check.check,
        "generate": generate.generate,
        "noise": noise.noise,
        "import": import_logs.import_logs,
        "retire": retire.retire,
        "analyze": analyze.analyze,
    },
)


def main() -> None:
    app(prog_name="dialeval")
