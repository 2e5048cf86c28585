"""Writes run folders with chosen scores, so that a test can lay out a long history quickly."""

from datetime import datetime, timedelta
from functools import cache

from dialeval._cases.dimensions import DIMENSIONS
from dialeval._engine.dialog import Dialog, Message
from dialeval._runs.folder import Manifest, RunFolder
from dialeval._scorers.judge.rubric import load_rubrics
from dialeval._scorers.result import Result

rubrics = cache(load_rubrics)


def add_run(parent, system, cases, scores=None, *, again=False, settings=None):
    """A case scores 1 unless `scores` says otherwise. With `again`, it scores earlier replies."""
    number = len(list(parent.glob("*")))
    manifest = Manifest(
        version="0",
        started=str(datetime(2025, 1, 1) + timedelta(days=number)),
        source="stored" if again else "live",
        system=system,
        judges=(),
        repeats=1,
        weights=dict.fromkeys(DIMENSIONS, 1),
        language="en",
        config_path=None,
        output=None,
        overrides={},
        settings={"system": settings},
        rubrics=rubrics(None),
    )
    dialog = Dialog(ending="answered", messages=(Message(role="assistant", content="8", answers=0),))
    run = RunFolder.create(parent, manifest, {}, cases, {(case.case_id, 0): dialog for case in cases})
    results = {}
    for case in cases:
        score = (scores or {}).get(case.case_id, 1)
        results[case.case_id, 0] = Result(
            case_id=case.case_id,
            repeat=0,
            dimension=case.dimension,
            level=case.level,
            status="unscored" if score is None else "scored",
            score=score,
            reply="8",
            dialog=dialog,
        )
    run.rewrite_results(results)
    return run
