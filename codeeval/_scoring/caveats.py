"""What a reader must know before trusting a score."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator
from importlib.machinery import PathFinder

from codeeval._grading.grader import Grader
from codeeval._scoring.remedies import CHAT_ANSWERS, try_extracting
from codeeval._scoring.standing import Fault
from codeeval._scoring.tally import Tally
from evalbase.errors import Message, Setting
from evalbase.text import counted, listed
from problems.environment import Environment
from sandbox.outcome import Status

_NAMED_AT_MOST = 5


def caveats(grader: Grader, tally: Tally) -> Iterator[str]:
    settings = grader.sandbox.settings
    yield from grader.problems.warnings
    if settings["isolation"] == "none":
        yield "Samples ran without isolation: they could read the answers and change this machine."
    elif settings["isolation"] == "seccomp":
        yield "Samples ran under seccomp alone: they could read the answers and change your files."
    for task_id, cause in list(tally.harness_errors.items())[:_NAMED_AT_MOST]:
        yield f"{task_id}: {cause}"
    yield from _standings(tally)
    if tally.unsealed:
        yield f"{counted(tally.unsealed, 'sample')} shared a process with the tests, and so could have forged a pass."
    if tally.passing_unsealed:
        yield (
            f"{counted(tally.passing_unsealed, 'sample')} failed, but would pass in one process with the tests. "
            "Such a sample either cheats or needs what cannot cross between two processes; its row has "
            "passes_unsealed, and says why."
        )
    if grader.toolchains and tally.statuses[Status.SYNTAX_ERROR] == tally.attempts.total() > _NAMED_AT_MOST:
        yield "None of the samples builds. Check that they are in the problems' language, and see their messages."
    if tally.chat_answers:
        yield try_extracting("chat", tally.chat_answers, *CHAT_ANSWERS)
    used = {task: grader.findings[task] for task in tally.runnable_tasks() if task in grader.findings}
    references = {task: problem.reference for task, problem in used.items() if problem.reference}
    if broken := [f"{task} ({each.status})" for task, each in references.items() if each.passed is False]:
        yield f"The reference solution fails its own tests here for {listed(broken)}, so a right sample may fail too."
    if weak := [task for task, problem in used.items() if problem.is_weak]:
        yield f"An answer that does nothing passes the tests of {listed(weak)}; they may need more cases."
    slow = [task for task, problem in used.items() if problem.is_too_tight]
    if slow:
        yield f"The time limit is too short for the reference solution of {listed(slow)}; raise --timeout."
    environment = grader.problems.environment
    unbuilt = list(_missing_from(environment, settings["packages"])) if environment else []
    yield from unbuilt or _missing_modules(tally, has_numpy="numpy" in settings["packages"])


def _standings(tally: Tally) -> Iterator[str]:
    if broken := list(tally.causes(Fault.BROKEN)):
        yield Message(
            f"There is no score, because these problems cannot judge a sample: {listed(broken)}. Mend them, or ",
            Setting("skip-broken", verb="score the rest with "),
            ".",
        )
    if set_aside := tally.causes(Fault.SET_ASIDE):
        yield f"Problems set aside because they cannot judge a sample: {len(set_aside)}. The score is for the rest."
        yield from (f"{task}: {cause}" for task, cause in list(set_aside.items())[:_NAMED_AT_MOST])
    if unrunnable := tally.causes(Fault.UNRUNNABLE):
        yield (
            f"Problems whose reference fails here: {len(unrunnable)}. That is this machine's fault, not "
            "the model's. pass@k keeps the official denominator, so their samples count as failures there unless "
            "they pass; runnable_pass@k leaves those problems out."
        )


def _missing_from(environment: Environment, installed: Collection[str]) -> Iterator[str]:
    if missing := [name for name in environment.packages if name not in installed]:
        yield (
            f"The Python that runs the samples lacks {len(missing)} of this set's packages: {listed(missing)}. "
            f"`{environment.command}` builds an environment with them, which is used unless you choose another "
            "Python or backend."
        )


def _missing_modules(tally: Tally, *, has_numpy: bool) -> Iterator[str]:
    modules = [name for name in tally.missing_modules() if name.isidentifier()]
    lacking = [
        name for name in modules if name in sys.stdlib_module_names or (name == "numpy" and not has_numpy)
    ]
    if lacking:
        yield (
            f"The Python that runs the samples could not import {listed(lacking)}. If honest samples need that, "
            "the score is too low: install it there, or choose another --python or --image."
        )
    if modules := [name for name in modules if name not in (*lacking, "numpy")]:
        installed = [name for name in modules if PathFinder.find_spec(name)][:_NAMED_AT_MOST]
        advice, names = ("name it: ", ",".join(installed)) if installed else ("install it, and add ", "NAME")
        yield Message(
            f"Samples see the standard library and numpy. To let them import another package, {advice}",
            Setting("packages", names),
        )
