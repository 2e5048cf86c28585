"""The stored blind reviews, which are model-labelled, still describe the cases that ship."""

import hashlib
import json
from pathlib import Path

import pytest

from dialeval._cases.files import SMOKE_SET, read_cases
from dialeval._generators.bundled import bundled_set
from dialeval._scorers.checks import CHECKS
from dialeval._tools.purity.agreement import merge_reviews
from evalbase.files.jsonl import read_records


def digest(case):
    """Of all that a reviewer saw. A case that changes needs new reviews."""
    seen = [*(turn.content for turn in case.context), case.prompt, case.reference_answer]
    return hashlib.sha256(json.dumps(seen).encode()).hexdigest()[:16]


@pytest.fixture(scope="module")
def reviewed():
    reviews = {
        row.get("digest"): row.get("reviews")
        for row in read_records(Path(__file__).with_name("reviews.jsonl"))
    }
    cases = [*bundled_set("zh"), *bundled_set("en"), *read_cases(SMOKE_SET, CHECKS)]
    return [(case, reviews.get(digest(case))) for case in cases]


def test_every_written_case_and_100_generated_ones_have_two_reviews(reviewed):
    assert [
        case.case_id
        for case, reviews in reviewed
        if not reviews and case.metadata.get("source") != "generated"
    ] == []
    assert sum(case.metadata.get("source") == "generated" for case, reviews in reviewed if reviews) >= 100
    assert {len(reviews) for _, reviews in reviewed if reviews} == {2}


def test_both_reviews_confirm_the_reference_and_nearly_always_the_dimension(reviewed):
    pairs = [(case, reviews) for case, reviews in reviewed if reviews]
    assert all(review["confirms_reference"] for _, reviews in pairs for review in reviews)
    first, second = ({case.case_id: reviews[run]["dimension"] for case, reviews in pairs} for run in (0, 1))
    agreement = merge_reviews([case for case, _ in pairs], first, second)
    assert agreement.reviewed == len(pairs)
    assert agreement.meets_target
