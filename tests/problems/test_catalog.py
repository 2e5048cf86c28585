import pytest

from evalbase.errors import InputError
from problems.catalog import load_problems
from problems.problem import InputSuites, Problem
from tests.codeeval.conftest import INC
from tests.outside import data_file
from tests.running import write_rows


def test_the_hash_depends_on_the_problems_and_not_on_their_file(tmp_path):
    other = {**INC, "task_id": "other"}
    files = [[INC, other], [{**other, "note": 1}, INC], [INC, {**other, "test": "changed"}]]
    hashes = [load_problems(write_rows(tmp_path / "p.jsonl", rows)).sha256() for rows in files]
    assert hashes[0] == hashes[1] != hashes[2]


def test_the_bundled_set_is_the_published_one():
    assert (
        load_problems("HumanEval").sha256()
        == load_problems(data_file("code/problems/humaneval.jsonl.gz")).sha256()
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([INC, {**INC, "test": ""}], "line 2: task_id 'inc' is that of another problem, on line 1"),
        ([{**INC, "test": None}], "line 1: 'test' must be text, not null"),
        ([], "holds no problems"),
    ],
)
def test_a_bad_set_is_refused(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        load_problems(write_rows(tmp_path / "p.jsonl", rows))


def test_the_order_in_which_a_set_is_built_is_no_part_of_the_hash():
    def fingerprint(*members):
        tests = InputSuites(base=[[[{"key": set(members)}]]], plus=[], tolerance=0)
        return Problem(task_id="a", prompt="", tests=tests).fingerprint

    # 0 and 8 share a slot, so whichever is added first comes first.
    assert fingerprint(0, 8) == fingerprint(8, 0) != fingerprint(0, 9)


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("humaneval", "d7849356359f4361"),
        ("mbppplus-v0.2.0", "f36cc8ee24da2cfd"),
        ("apps-150", "f21974c7041d22d1"),
    ],
)
def test_the_hash_is_the_one_that_stored_results_have(name, start):
    """If it changed, no baseline from an earlier release could be used under a gate."""
    assert load_problems(data_file(f"code/problems/{name}.jsonl.gz")).sha256().startswith(start)
