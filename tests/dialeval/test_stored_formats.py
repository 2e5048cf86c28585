"""Files in format 1, which every later version must still read. Never write them again: add new ones."""

import shutil
from pathlib import Path

import pytest

from dialeval._runs.calibration import read_calibration
from tests.dialeval.commanding import invoke_json

STORED = Path(__file__).with_name("stored")


@pytest.fixture(autouse=True)
def stored(bench):
    shutil.copytree(STORED, bench.folder, dirs_exist_ok=True)


def test_a_run_is_reported_with_its_review():
    found = invoke_json("report", "run")
    assert (found["overall"], found["reviews"]["overall_before_review"]) == (0.75, 0.8125)


def test_its_replies_are_scored_again():
    found = invoke_json("score", "run")
    assert (found["dimensions"]["context"]["score"], found["unscored"]) == (1, 1)


def test_a_filled_sheet_still_fits_its_run_and_gives_the_same_calibration():
    assert invoke_json("calibrate", "run", "sheet.csv")["dimensions"]["ambiguity"]["rows"] == 2
    old, new = (read_calibration(Path(name)) for name in ("calibration.json", "run/calibration.json"))
    assert (old.bound_to.judge_digests, old.dimensions) == (new.bound_to.judge_digests, new.dimensions)
    assert old.bound_to.rubric_digests.items() <= new.bound_to.rubric_digests.items()
