import pytest

from problems.catalog import load_problems
from problems.errors import InputError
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
