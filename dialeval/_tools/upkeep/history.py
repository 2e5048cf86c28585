"""A plain folder of runs, read as a history: which systems there are, and how often each has answered."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from dialeval._cases.case import Case
from dialeval._cases.identity import fingerprint
from dialeval._reports.figures import by_case, known_scores
from dialeval._reports.report import Report
from dialeval._runs.folder import Key, RunFolder
from dialeval._runs.lookup import File, find_run, runs_folder, start_order
from dialeval._stored import digest
from evalbase.errors import InputError, suggestion


class Mark(NamedTuple):
    """What one cycle says of one case."""

    case: Case
    fingerprint: str
    score: float | None  # The mean over repeats; None unless every repeat has a score.
    reviewed: bool


class _Reply(NamedTuple):
    text: str
    with_timings: str


@dataclass
class Cycle:
    """One set of replies from one system: a run, with any later runs that scored the same replies again."""

    runs: list[RunFolder]
    replies: dict[Key, _Reply]
    marks: dict[str, Mark] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.runs[0].path.name

    def take_marks(self, run: RunFolder) -> None:
        """A later scoring wins, except over a person's score, or where it has no score itself."""
        rows = Report.of(run).rows
        for case_id, repeats in by_case(rows).items():
            scores = known_scores(repeats)
            new = Mark(
                repeats[0].case,
                fingerprint(repeats[0].case),
                round(fmean(scores), 10) if len(scores) == len(repeats) else None,
                any(result.channel == "review" for _, result in repeats),
            )
            old = self.marks.get(case_id, new)
            if old.fingerprint != new.fingerprint or _standing(new) >= _standing(old):
                self.marks[case_id] = new


History = dict[str, list[Cycle]]  # Each system's cycles, oldest first.


def read_history(names: Sequence[File], systems: Sequence[str] = ()) -> History:
    """`names` are runs or folders of runs. With `systems`, the others are left out."""
    found: dict[tuple[str, str], list[Cycle]] = {}
    for run in _runs(names):
        replies = _replies(run)
        if not replies:  # The system was down from the start.
            continue
        cycle = _scored_again(run, replies, [cycle for cycles in found.values() for cycle in cycles])
        if cycle is None:
            cycle = Cycle([], {})
            found.setdefault(_system(run), []).append(cycle)
        cycle.runs.append(run)
        cycle.replies |= replies
        cycle.take_marks(run)
    if not found:
        raise InputError("none of the runs holds a reply")
    history: History = {}
    for (name, _), cycles in found.items():
        history[unused_name(name, history)] = cycles
    for name in systems:
        if name not in history:
            known = ", ".join(map(repr, history))
            raise InputError(f"--system cannot be {name!r}{suggestion(name, history)}; the runs have {known}")
    return {name: cycles for name, cycles in history.items() if not systems or name in systems}


def unused_name(name: str, history: History) -> str:
    label, number = name, 1
    while label in history:
        number += 1
        label = f"{name} #{number}"
    return label


def latest_run(history: History) -> RunFolder:
    return max((run for cycles in history.values() for cycle in cycles for run in cycle.runs), key=_age)


def _standing(mark: Mark) -> tuple[bool, bool]:
    return mark.score is not None, mark.reviewed


def _runs(names: Sequence[File]) -> list[RunFolder]:
    runs = {run.path: run for name in names or [runs_folder(None)] for run in _runs_at(name)}
    return sorted(runs.values(), key=_age)


def _runs_at(name: File) -> Iterator[RunFolder]:
    path = Path(name).expanduser()
    if path == runs_folder(None) and not path.exists():
        raise InputError("holds no runs; name the runs, or a folder of them", path)
    if not path.is_dir() or (path / "run.json").exists():
        yield find_run(name)
        return
    manifests = [found for depth in range(1, 5) for found in path.glob("*/" * depth + "run.json")]
    if not manifests:
        raise InputError("holds no runs", path)
    yield from (RunFolder(manifest.parent) for manifest in manifests)


def _age(run: RunFolder) -> tuple[float, int, str]:
    return start_order(run.path)


def _system(run: RunFolder) -> tuple[str, str]:
    """A default name is too short to tell systems apart: it leaves out a command's arguments, for one."""
    settings = run.manifest.settings.get("system")
    return run.manifest.system, "" if not settings or settings.get("name") else digest(settings)


def _replies(run: RunFolder) -> dict[Key, _Reply]:
    return {
        key: _Reply(digest([reply.content for reply in dialog.replies]), digest(dialog.model_dump()))
        for key, dialog in run.dialogs().items()
        if dialog.ending != "unavailable"
    }


def _scored_again(run: RunFolder, replies: dict[Key, _Reply], cycles: Sequence[Cycle]) -> Cycle | None:
    """The cycle whose replies these are. Asking again is a new cycle, even if the answers are the same."""
    same_text = []
    for cycle in reversed(cycles):
        first = cycle.runs[0].manifest
        pairs = [(reply, cycle.replies[key]) for key, reply in replies.items() if key in cycle.replies]
        if not pairs or first.system != run.manifest.system:
            continue
        if all(new == old for new, old in pairs):
            # A live run with the start and the timings of another is a copy of its folder.
            if run.manifest.source == "stored" or run.manifest.started == first.started:
                return cycle
        elif run.manifest.source == "stored" and all(new.text == old.text for new, old in pairs):
            same_text.append(cycle)
    return next(iter(same_text), None)
