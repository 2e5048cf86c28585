import os
import resource
from concurrent.futures import ThreadPoolExecutor

import pytest

from evalbase.files.journal import Journal, append, entries


def rows(path):
    return [entry.fields for entry in entries(path)]


def test_a_kill_at_any_byte_costs_only_the_line_being_written(tmp_path):
    path = tmp_path / "journal"
    append(path, {"n": 1})
    first = path.stat().st_size
    append(path, {"n": "二"})
    whole = path.read_bytes()
    for size in range(first, len(whole) + 1):
        path.write_bytes(whole[:size])
        with Journal(path) as journal:
            assert journal.read(journal.append({"n": 3})) == {"n": 3}
        assert rows(path) == [{"n": 1}, *[{"n": "二"}] * (size >= len(whole) - 1), {"n": 3}]


def test_a_line_that_does_not_fit_leaves_nothing(tmp_path):
    path, before = tmp_path / "journal", resource.getrlimit(resource.RLIMIT_FSIZE)
    with Journal(path) as journal:
        journal.append({"n": 1})
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, before[1]))
        try:
            with pytest.raises(OSError, match="too large"):
                journal.append({"n": "x" * 50})
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
        journal.append({"n": 3})
    assert path.read_bytes() == b'{"n": 1}\n{"n": 3}\n'


def test_lines_say_which_are_damaged_and_where_to_cut(tmp_path):
    path = tmp_path / "journal"
    path.write_bytes(b'\xef\xbb\xbf{"n": 1}\r\n\n' + b"[" * 100_000 + b'\n{"n')
    with Journal(path) as journal:
        lines = list(journal.lines())
        assert [(line.number, line.fields) for line in lines] == [(1, {"n": 1}), (3, None), (4, None)]
        journal.truncate(lines[1].offset)
        journal.append({"n": 2})
        assert [journal.read(line.offset) for line in list(journal.lines())] == [{"n": 1}, {"n": 2}]


@pytest.mark.parametrize("name", [None, "journal"])
def test_a_line_goes_at_the_end_whatever_was_read_last(tmp_path, name):
    sent = [{"text": letter * 5000} for letter in "abc"]
    with Journal(name and tmp_path / name) as journal:
        offsets = [journal.append(sent[0]), journal.append(sent[1])]
        journal.read(offsets[0])
        offsets.append(journal.append(sent[2]))
        assert list(map(journal.read, offsets)) == sent


def test_threads_read_back_what_they_append():
    with Journal(None) as journal, ThreadPoolExecutor(4) as pool:
        sent = [{"text": "x" * size} for size in range(0, 9000, 23)]
        assert list(pool.map(lambda row: journal.read(journal.append(row)), sent)) == sent


def test_one_holder_at_a_time_even_across_a_deletion(tmp_path):
    path = tmp_path / "journal"
    with Journal(path) as first, Journal(path) as second:
        assert first.claim()
        assert not second.claim()
        first.close(delete=True)
        assert second.claim()
        second.append({"n": 1})
    assert rows(path) == [{"n": 1}]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_does_not_keep_the_claim(tmp_path):
    started, tell = os.pipe()
    wait, release = os.pipe()
    with Journal(tmp_path / "journal") as journal:
        assert journal.claim()
        if not (child := os.fork()):
            os.write(tell, b".")
            os.read(wait, 1)
            os._exit(0)
    os.read(started, 1)
    with Journal(tmp_path / "journal") as journal:
        claimed = journal.claim()
    os.write(release, b".")
    os.waitpid(child, 0)
    for descriptor in (started, tell, wait, release):
        os.close(descriptor)
    assert claimed
