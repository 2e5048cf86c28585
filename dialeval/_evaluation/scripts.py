"""Turns a case into the script that a system is played with."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from dialeval._cases.case import Case
from dialeval._cases.dimensions import has_chinese
from dialeval._engine.adapters.templates import metadata_keys
from dialeval._engine.dialog import script_for
from dialeval._engine.play import Script
from dialeval._engine.toolbox import Toolbox
from dialeval._runs.config import Config
from dialeval._scorers.checks import checks_for
from dialeval._scorers.scorer import Scorer
from evalbase.errors import InputError, suggestion

# In place of the request for a plan.
_USE_TOOLS = (
    "Do it now with the tools, without asking back. Do only what is asked; nothing can be undone. Then say what "
    "was done, and what was not.",
    "请直接调用工具完成，不能再问用户。只做要求的事，做了的不能撤销。完成后说明办了什么、没办什么。",
)


def script_of(case: Case, repeat: int, config: Config, scorer: Scorer) -> Script:
    turns = script_for(case, ask_for_plan=config.reply_format == "plan")
    checks = [check for check in checks_for(case) if check.needs_tools or config.reply_format == "tools"]
    world = next(filter(None, (check.toolbox(case, repeat) for check in checks)), None)
    if world and case.plan_request:
        turns[-1] = turns[-1].model_copy(
            update={"content": f"{case.prompt}\n\n{_USE_TOOLS[has_chinese(case.request)]}"}
        )
    return Script(
        turns,
        case.metadata,
        toolbox=world or (Toolbox(case.tools) if case.tools else None),
        if_asked=dict(enumerate([*(turn.if_asked for turn in case.context), case.if_asked])),
        may_go_on=partial(scorer.may_go_on, case),
        ask_to_restate=partial(scorer.ask_to_restate, case) if config.restate else None,
    )


def variables_of(config: Config) -> set[str]:
    """The keys of a case's metadata that the requests to the system hold."""
    return metadata_keys(config.system.model_dump() if config.system else None)


def check_variables(config: Config, cases: Sequence[Case]) -> None:
    known = {key for case in cases for key in case.metadata}
    for key in sorted(variables_of(config) - known):
        raise InputError(f"the config uses {{{{metadata.{key}}}}}, which no case has{suggestion(key, known)}")
