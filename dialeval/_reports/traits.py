"""What the cases of a cluster of low scores have in common."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from dialeval._cases.case import Case
from dialeval._reports.figures import Row, grouped
from dialeval._reports.labels import kind_of
from dialeval._reports.reply_markup import gist
from dialeval._reports.report import Report
from dialeval._scorers.screening import bare

_KINDS_NAMED = 2
# A phrase is typical if this many scenarios use it, and that much more often than the other cases do.
_FEWEST_USES = 3
_LEAST_EXCESS = 0.4
_CHARS_READ = 300
_CLAUSE = re.compile(r"[\u4e00-\u9fff]+|[a-z']+(?: [a-z']+)*")


def shared_traits(report: Report, rows: list[Row]) -> Iterator[str]:
    say, cases = report.say, [case for case, _ in rows]
    levels = Counter(case.level for case in cases)
    yield report.listed(f"L{level} × {levels[level]}" for level in sorted(levels))
    if kinds := _majority(map(kind_of, cases), _KINDS_NAMED):
        named = (f"{report.kind(kind)} × {times}" for kind, times in kinds)
        yield say("kind: ", "题型：") + report.listed(named)
    several = len({case.domain for case in report.run.cases}) > 1
    for domain, times in _majority((case.domain for case in cases), 1) if several else ():
        name = report.domain(domain)
        yield say(f"{times} in {name}", f"{times} 个属于“{name}”")
    members = {case.case_id for case in cases}
    peers = report.by_dimension.get(cases[0].dimension, report.own_rows)
    scored = (case for case, result in peers if result.score is not None)
    if phrase := typical_phrase(cases, [case for case in scored if case.case_id not in members]):
        times = sum(phrase in _phrases(case) for case in cases)
        yield say(f"{times} prompts say “{phrase}”", f"{times} 个提问含“{phrase}”")
    # Replies that differ only in their numbers count as alike.
    alike = max(
        grouped(rows, lambda row: re.sub(r"\d+", "0", bare(row.result.reply or ""))).values(), key=len
    )
    if len({case.case_id for case, _ in alike}) > 1 and (reply := gist(alike[0].result.reply or "", 40)):
        yield say(f"{len(alike)} replies like “{reply}”", f"{len(alike)} 个回复类似“{reply}”")


def typical_phrase(cases: list[Case], others: list[Case]) -> str | None:
    """The wording that best tells these cases from the others, if any does."""
    if len(others) < _FEWEST_USES:
        return None
    elsewhere = Counter(phrase for case in others for phrase in _phrases(case))
    scenarios: dict[str, list[str]] = {}
    for case in cases:
        for phrase in _phrases(case):
            scenarios.setdefault(phrase, []).append(case.cluster)
    excess = {
        phrase: len(uses) / len(cases) - elsewhere[phrase] / len(others)
        for phrase, uses in scenarios.items()
        if len(set(uses)) >= _FEWEST_USES
    }
    best = max(excess, key=lambda phrase: (excess[phrase], len(phrase), phrase), default=None)
    return best if best and excess[best] >= _LEAST_EXCESS else None


def _majority(names: Iterable[str], most: int) -> list[tuple[str, int]]:
    """The commonest few names that recur, if together they are more than half."""
    counts = Counter(names)
    top = [(name, times) for name, times in counts.most_common(most) if name and times > 1]
    return top if sum(times for _, times in top) > counts.total() / 2 else []


def _phrases(case: Case) -> set[str]:
    """Runs of two to six Chinese characters, and of one to four words."""
    found = set()
    for clause in _CLAUSE.findall(case.request[-_CHARS_READ:].lower()):
        units, joint, sizes = (
            (clause.split(), " ", range(1, 5)) if clause.isascii() else (clause, "", range(2, 7))
        )
        for size in sizes:
            found |= {joint.join(units[start : start + size]) for start in range(len(units) - size + 1)}
    return found
