"""Scores of parts of a set: its groups of problems, and ClassEval's methods."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from codeeval._scoring.tally import Tally
from evalbase.stats.estimates import Estimate, clustered_mean
from evalbase.stats.pass_at_k import pass_at_k
from problems.labels import values_of
from problems.problem import ProblemSet, UnitTests
from problems.selection import Selection

_NO_VALUE = "(none)"

Groups = dict[str, dict[str, dict[str, float]]]
"""Such as `groups["library"]["Pandas"]["pass@1"]`."""


def group_scores(selection: Selection, tally: Tally, ks: Sequence[int]) -> Groups:
    members: dict[tuple[str, str], list[str]] = defaultdict(list)
    for task in tally.scored_tasks():
        problem = selection.problems[task]
        asked = ((name, value) for name in selection.by for value in values_of(problem, name) or [_NO_VALUE])
        for group in {*problem.groups, *asked}:
            members[group].append(task)
    runnable = set(tally.runnable_tasks())
    groups: Groups = {}
    for (field, value), tasks in sorted(members.items()):
        count = len(runnable.intersection(tasks))
        # A library that is not installed has no score. Zero would read as the model's.
        scores = {f"pass@{k}": tally.estimate(k, tasks).value for k in ks if count}
        groups.setdefault(field, {})[value] = {**scores, "problems": len(tasks), "runnable": count}
    return groups


def method_estimates(problems: ProblemSet, tally: Tally, ks: Sequence[int]) -> dict[int, Estimate]:
    """pass@k averaged over test classes, each of which tests one method or the class as a whole."""
    if not problems.scores_test_classes:
        return {}
    counts = [
        (task, tally.attempts[task], tally.fully_listed[task] - tally.failed_classes[task, name])
        for task in tally.scored_tasks()
        if isinstance(tests := problems.problems[task].tests, UnitTests)
        for name in tests.classes
    ]
    return {
        k: clustered_mean([[(task, pass_at_k(tried, passed, k)) for task, tried, passed in counts]])
        for k in ks
    }
