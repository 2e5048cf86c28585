"""What a reader must know before trusting a score."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder

from codeeval._exams.examiner import Examiner
from codeeval._scoring.tally import Tally
from evalbase.text import listed

_NAMED_AT_MOST = 5


def caveats(examiner: Examiner, tally: Tally) -> Iterator[str]:
    settings, exams = examiner.sandbox.settings, examiner.exams
    yield from examiner.problems.warnings
    if settings["isolation"] == "none":
        yield "Samples ran without isolation: they could read the answers and change this machine."
    for task_id, cause in list(tally.harness_errors.items())[:_NAMED_AT_MOST]:
        yield f"{task_id}: {cause}"
    if tally.unsealed:
        yield f"{tally.unsealed} samples shared a process with their tests, so they could have forged a pass."
    if tally.chat_answers:
        yield f"{tally.chat_answers} samples that do not compile look like chat answers; try --extract chat."
    used = {task: exams[task] for task in tally.attempts if task in exams}
    broken = [task for task, exam in used.items() if exam.reference and exam.reference.passed is False]
    if broken:
        yield f"The reference solution fails its own tests here for {listed(broken)}; see `codeeval verify`."
    slow = [task for task, exam in used.items() if exam.is_too_tight]
    if slow:
        yield f"The time limit is too short for the reference solution of {listed(slow)}; raise --timeout."
    modules = [name for name in tally.missing_modules() if name.isidentifier()]
    has_numpy = "numpy" in settings["packages"]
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
        advice = (
            f"name it: --packages {','.join(installed)}"
            if installed
            else "install it, and add --packages NAME"
        )
        yield f"Samples see the standard library and numpy. To let them import another package, {advice}"
