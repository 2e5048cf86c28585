from dataclasses import replace

import pytest

from dialeval._cases.files import SMOKE_SET, read_cases
from dialeval._engine import driver
from dialeval._scorers.checks import CHECKS
from dialeval._tools.purity import classifier
from tests.dialeval.workbench import Workbench


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(driver, "BACKOFF", replace(driver.BACKOFF, first_wait=0.01, longest_wait=0.05))
    return Workbench(tmp_path)


@pytest.fixture
def few_bundled(monkeypatch):
    """The classifier learns from the smoke set alone, which is far quicker."""
    examples = [classifier._labelled(case) for case in read_cases(SMOKE_SET, CHECKS)]
    monkeypatch.setattr(classifier, "_bundled_examples", lambda: examples)
    return examples
