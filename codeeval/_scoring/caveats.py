"""What a reader must know before trusting a score."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from codeeval._exams import Exam
from codeeval._scoring.score import Tally

_NAMED_AT_MOST = 5


def warnings_for(tally: Tally, exams: Mapping[str, Exam], isolation: str) -> Iterator[str]:
    if isolation == "none":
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
    if modules:
        yield (
            "Samples see the standard library and numpy. To let them import an installed package, "
            f"name it: --packages {','.join(modules[:3])}"
        )


def listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMED_AT_MOST
    return ", ".join(names[:_NAMED_AT_MOST]) + (f" and {more} more" if more > 0 else "")
