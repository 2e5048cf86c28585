"""The `dialeval` command: each subcommand parses its flags and calls the library."""

from dialeval._cli import calibrate, check, compare, evaluation, generation, init, review, upkeep
from evalbase.cli.application import application

app = application(
    "Score a dialog system on five dimensions, and find its weakest.\n\n"
    "\b\nExample:\n  dialeval init my-bot\n  dialeval run\n\n"
    "Exit codes: 0 done, 1 a gate failed, 2 bad input or usage, 3 the system, a judge or the host is down.",
    {
        "init": init.init,
        "run": evaluation.run,
        "score": evaluation.score,
        "report": evaluation.report,
        "compare": compare.compare,
        "calibrate": calibrate.calibrate,
        "review": review.review,
        "check": check.check,
        "generate": generation.generate,
        "noise": generation.noise,
        "import": upkeep.import_logs,
        "retire": upkeep.retire,
        "analyze": upkeep.analyze,
    },
)


def main() -> None:
    app(prog_name="dialeval")
