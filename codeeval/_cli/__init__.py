"""The `codeeval` command: one module for each subcommand, which parses flags and calls the library."""

from codeeval._cli import (
    audit,
    compare,
    doctor,
    evaluate,
    generate,
    init,
    problems,
    report,
    run,
    serve,
    setup,
    table,
    verify,
)
from evalbase.cli.application import application

app = application(
    "Score generated code in a sandbox.\n\n"
    "\b\nExample:\n  codeeval evaluate samples.jsonl\n  codeeval report samples.jsonl\n\n"
    "Exit codes: 0 done, 1 a gate failed, 2 bad input or usage, 3 the harness or the host failed.",
    {
        "evaluate": evaluate.evaluate,
        "report": report.report,
        "compare": compare.compare,
        "generate": generate.generate,
        "run": run.run,
        "table": table.table,
        "init": init.init,
        "verify": verify.verify,
        "audit": audit.audit,
        "problems": problems.problems,
        "setup": setup.setup,
        "serve": serve.serve,
        "doctor": doctor.doctor,
    },
)


def main() -> None:
    app(prog_name="codeeval")
