from dataclasses import replace

import pytest

from dialeval.engine import driver
from tests.dialeval.workbench import Workbench


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(driver, "BACKOFF", replace(driver.BACKOFF, first_wait=0.01, longest_wait=0.05))
    return Workbench(tmp_path)
