"""`codeeval setup`"""

from __future__ import annotations

import sys
from typing import Annotated

from typer import Argument, Option

from evalbase.cli.exits import reporting_errors
from sandbox.environment import names


def setup(
    problems: Annotated[str, Argument(metavar="SET", help="A set's name, or the path of its file.")],
    python: Annotated[
        str | None,
        Option(
            metavar="PATH",
            help="Build on this interpreter. [default: the set's own version, if it can be had]",
        ),
    ] = None,
    light: Annotated[
        bool, Option("--light", help="Leave out large packages that few tasks need, such as TensorFlow.")
    ] = False,
    only: Annotated[
        list[str] | None,
        Option(metavar="NAMES", help="Install only these of its packages, such as pandas,scipy."),
    ] = None,
) -> None:
    """Build the environment that a set's tasks need.

    It holds the set's own pinned packages, lies in your cache, and is used for that set unless you give --python.

    \b
    Example:
      codeeval setup bigcodebench --light
    """
    with reporting_errors("Any earlier environment is as it was. Run the command again to finish."):
        from codeeval._setup.build import build
        from codeeval._setup.plan import environment_of, make_plan

        environment = environment_of(problems)
        plan = make_plan(environment, python, light=light, only=names(only or ()))
        if plan.warning:
            print(f"Note: {plan.warning}", file=sys.stderr)
        interpreter = build(environment, plan)
        print(
            f"{environment.name} now runs under {interpreter}: Python {plan.version}, "
            f"with {len(plan.requirements)} of its {len(environment.pins)} packages."
        )
