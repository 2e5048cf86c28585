import gzip
from itertools import product

import pytest

from dialeval._cases.dimensions import DIMENSIONS, LANGUAGES, LEVELS
from dialeval._generators.bundled import audit_bundled_set, bundled_set, generated_bytes, stored_file
from dialeval._generators.catalog import GENERATED
from dialeval._reports.labels import DOMAINS_IN_CHINESE

pytestmark = pytest.mark.parametrize("language", LANGUAGES)


def test_the_stored_cases_are_what_the_generators_give(language):
    is_current = gzip.decompress(stored_file(language).read_bytes()) == generated_bytes(language)
    assert is_current, "renew them with: python -m dialeval._generators.bundled"


def test_no_case_is_a_duplicate_and_no_request_is_overused(language):
    audit = audit_bundled_set(language)
    assert [str(finding) for finding in audit.duplicates + audit.overused] == []
    assert len({found.case_id for found in audit.cases}) == len(audit.cases)
    if language == "zh":
        assert audit.is_complete
    assert sum(found.dimension == "ambiguity" for found in audit.cases) >= 30


def test_customer_service_is_in_every_dimension_and_level(language):
    served = {(one.dimension, one.level) for one in bundled_set(language) if one.domain == "customer_service"}
    assert served == set(product(DIMENSIONS, LEVELS))


def test_every_generated_case_has_a_machine_check(language):
    generated = [found for found in bundled_set(language) if found.dimension in GENERATED]
    assert len(generated) == 600
    assert [found.case_id for found in generated if not (found.checks and found.reference_answer)] == []


def test_every_domain_has_a_name_for_the_chinese_report(language):
    assert {found.domain for found in bundled_set(language)} - DOMAINS_IN_CHINESE.keys() == set()
