import random
from collections import Counter
from pathlib import Path

import pytest

import dialeval
from dialeval._cases.files import read_cases
from dialeval._engine.dialog import Message
from dialeval._scorers.checks import CHECKS
from dialeval._scorers.checks.base import Attempt
from tests.dialeval.systems import ambiguity

WRITTEN = Path(dialeval.__file__).parent / "_cases" / "written"


def written(language):
    return read_cases(WRITTEN / f"ambiguity_{language}.jsonl", CHECKS)


@pytest.mark.parametrize(("language", "per_level", "service"), [("zh", 54, 12), ("en", 11, 3)])
def test_every_level_is_full(language, per_level, service):
    cases = written(language)
    assert Counter(case.level for case in cases) == dict.fromkeys((1, 2, 3), per_level)
    assert len({case.prompt for case in cases}) == len(cases)
    domains = Counter((case.level, case.domain) for case in cases)
    assert min(domains[level, "customer_service"] for level in (1, 2, 3)) >= service


@pytest.mark.parametrize("language", ["zh", "en"])
def test_a_case_is_one_message_with_both_readings(language):
    for case in written(language):
        assert (case.dimension, case.context) == ("ambiguity", ())
        assert all((case.reference_answer, case.eval_criteria, case.metadata["wrong_reading"]))
        assert (case.metadata["source"], case.metadata["language"]) == ("model-written", language)
        assert case.level < 3 or not case.checks


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize(("system", "score"), [("right", 1), ("flawed", 0), ("hedging", 0)])
def test_rules_settle_the_closed_cases(language, system, score):
    closed = [case for case in written(language) if case.checks]
    assert closed
    rng = random.Random(1)
    misjudged = []
    for case in closed * 5:
        reply = getattr(ambiguity, system)(case, 0, rng)
        said = [
            Message(role="user", content=case.prompt),
            Message(role="assistant", content=reply, answers=0),
        ]
        found = case.checks[0].verify(Attempt(case, said)).score
        if found != score:
            misjudged.append((case.case_id, reply, found))
    assert not misjudged
