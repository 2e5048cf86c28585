"""Cases are unpacked piece by piece and kept on disk, and nothing else about a problem changes."""

import base64
import gzip
import json
import pickle
import random
import tracemalloc
import zlib
from dataclasses import replace

import pytest

from evalbase.errors import InputError
from evalbase.files.json_values import items_of
from evalbase.files.jsonl import Record
from evalbase.files.spool import Spool, SpooledList
from problems.catalog import load_problems, problems_from
from problems.formats import FORMATS, packed_cases
from tests.codeeval.test_examples import livecodebench, packed
from tests.problems.test_hostile_files import RECORDS
from tests.running import write_rows

VALUES = [0, -12.5e30, 10**30, None, True, "", 'é"\\],\ud800😀', [], [1, [2]], {"a": {"b": "]"}}]


def in_pieces(rng, text):
    cuts = sorted(rng.choices(range(len(text) + 1), k=rng.randrange(len(text) + 1)))
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]


def test_an_array_in_pieces_is_read_as_json_reads_it_whole():
    rng, refused = random.Random(1), 0
    for _ in range(1500):
        text = json.dumps(rng.choices(VALUES, k=rng.randrange(5)), indent=rng.choice([None, 1]))
        if rng.random() < 0.5:
            place = rng.randrange(1, len(text) + 1)
            text = text[:place] + rng.choice(["", ",", "]", "1", " "]) + text[place + rng.randrange(2) :]
        try:
            whole = json.loads(text)
        except json.JSONDecodeError:
            refused += 1
            with pytest.raises(json.JSONDecodeError):
                list(items_of(in_pieces(rng, text)))
        else:
            assert list(items_of(in_pieces(rng, text))) == whole
    assert 200 < refused < 750


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
@pytest.mark.parametrize("length", [0, 3, 300, 70_000])
def test_a_packed_text_is_read_in_any_pieces(monkeypatch, protocol, length):
    monkeypatch.setattr(packed_cases, "_PIECE", 7 + length // 100)
    text = "".join(random.Random(length).choices("aé中😀\ud800", k=length))
    wrapped = base64.encodebytes(zlib.compress(pickle.dumps(text, protocol))).decode()
    assert "".join(packed_cases.unpacked(wrapped)) == text


@pytest.mark.parametrize(
    "data",
    [
        zlib.compress(pickle.dumps("[]"))[:-2],
        zlib.compress(pickle.dumps("[]")[:-3]),
        zlib.compress(pickle.dumps(("[]", "[]"))),
        zlib.compress(pickle.dumps("[]") + b"." * 100),
        zlib.compress(pickle.dumps('[{"input": "1", "output": "1"}')),
    ],
)
def test_damaged_packed_tests_are_refused_and_not_taken_for_fewer(data):
    row = {**livecodebench(["1"], ["1"]), "private_test_cases": base64.b64encode(data).decode()}
    with pytest.raises(InputError, match="line 1: 'private_test_cases'"):
        problems_from("set", [Record("set", 1, row)])


def test_a_spooled_list_is_like_a_list():
    spool = Spool()
    first, second = SpooledList(spool, VALUES), SpooledList(spool, VALUES[::-1])
    assert (first, second[-1], second[1:3], len(first)) == (VALUES, 0, VALUES[::-1][1:3], len(VALUES))
    assert first != second
    with pytest.raises(IndexError):
        first[len(VALUES)]


@pytest.mark.parametrize("layout", [layout for layout in FORMATS if layout.spooling], ids=lambda it: it.name)
def test_a_problem_pickles_with_plain_lists_and_keeps_its_fingerprint(layout):
    record = Record("set", 1, RECORDS[FORMATS.index(layout)])
    [problem] = problems_from("set", [record]).problems.values()
    copy = pickle.loads(pickle.dumps(problem))
    name = "arguments" if problem.function else "inputs"
    assert [type(getattr(each.tests, name)) for each in (problem, copy)] == [SpooledList, list]
    assert problem.fingerprint == replace(copy).fingerprint == layout.parse(record).fingerprint


def test_loading_holds_neither_the_set_nor_one_problems_tests(tmp_path):
    cases = packed(json.dumps([{"input": "1 " * 2**17, "output": "1"}] * 64))
    rows = [livecodebench([], [], question_id=str(n), private_test_cases=cases) for n in range(3)]
    path = write_rows(tmp_path / "p.jsonl", rows)
    tracemalloc.start()
    try:
        problems = load_problems(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < sum(map(len, problems.problems["2"].tests.inputs)) == 2**24


def test_a_folder_holds_a_release_in_several_files(tmp_path):
    for name, task in (("test10.jsonl", "c"), ("test2.jsonl.gz", "b"), ("test.jsonl", "a"), ("s.jsonl", "d")):
        line = json.dumps(livecodebench(["1"], [task], question_id=task)).encode()
        (tmp_path / name).write_bytes(gzip.compress(line) if name.endswith(".gz") else line)
    assert list(load_problems(tmp_path).problems) == ["a", "b", "c"]
    write_rows(tmp_path / "test3.jsonl", [livecodebench(["2"], ["2"], question_id="a")])
    with pytest.raises(InputError, match=r"test3\.jsonl, line 1: .* on line 1 of .*test\.jsonl"):
        load_problems(tmp_path)
