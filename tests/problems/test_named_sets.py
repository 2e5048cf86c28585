import gzip
import hashlib
import http.server
import socket
import threading
from dataclasses import replace

import pytest

from evalbase.errors import InputError
from evalbase.files.download import Download
from problems.catalog import load_problems
from problems.named_sets import NAMED_SETS, canonical_name
from tests.outside import data_file
from tests.running import codeeval

CONTENT = b'{"task_id": 1}\n'


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "*")
    return tmp_path


@pytest.fixture
def served():
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(gzip.compress(CONTENT))

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/set.jsonl.gz"
        yield Download(url, hashlib.sha256(CONTENT).hexdigest(), "sets", "set.jsonl"), requests
        server.shutdown()


def test_a_set_is_downloaded_once(served):
    download, requests = served
    assert [download.fetch().read_bytes() for _ in range(2)] == [CONTENT] * 2
    assert len(requests) == 1


def test_a_wrong_checksum_saves_nothing(served, cache):
    with pytest.raises(InputError, match="checksum"):
        replace(served[0], sha256="0" * 64).fetch()
    assert list(cache.iterdir()) == []


def test_a_changed_copy_is_not_passed_off_as_the_set(served):
    served[0].fetch().write_bytes(CONTENT + CONTENT)
    with pytest.raises(InputError, match="is not the file published"):
        served[0].fetch()


def test_offline_the_error_says_which_file_to_put_where(cache):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/set.jsonl.gz"
        with pytest.raises(InputError, match=f"{url}.*unpack it and save it as {cache}/sets/set.jsonl"):
            Download(url, "", "sets", "set.jsonl").fetch()


@pytest.mark.parametrize(
    ("name", "file", "cached_as", "count"),
    [
        ("humaneval+", "humanevalplus-v0.1.10", "evalplus/HumanEvalPlus-v0.1.10.jsonl", 164),
        ("humaneval+v0.1.9", "humanevalplus-v0.1.9", "evalplus/HumanEvalPlus-v0.1.9.jsonl", 164),
        ("humaneval+mini", "humanevalplus-mini", "evalplus/HumanEvalPlus-Mini-v0.1.10.jsonl", 164),
        ("mbpp+", "mbppplus-v0.2.0", "evalplus/MbppPlus-v0.2.0.jsonl", 378),
        ("mbpp+v0.1.0", "mbppplus-v0.1.0", "evalplus/MbppPlus-v0.1.0.jsonl", 399),
        ("mbpp", "mbpp", "codeeval/mbpp.jsonl", 974),
        ("mbpp-test", "mbpp", "codeeval/mbpp.jsonl", 500),
    ],
)
def test_a_published_file_in_the_cache_is_used(cache, name, file, cached_as, count):
    assert NAMED_SETS[name].path == cache / cached_as
    (cache / cached_as).parent.mkdir()
    (cache / cached_as).write_bytes(gzip.decompress(data_file(f"code/problems/{file}.jsonl.gz").read_bytes()))
    assert len(load_problems(name).problems) == count


def test_evalpluss_override_variable_outranks_the_version_and_is_named(monkeypatch):
    path = data_file("code/problems/mbppplus-v0.1.0.jsonl.gz")
    monkeypatch.setenv("MBPP_OVERRIDE_PATH", str(path))
    assert NAMED_SETS["mbpp+"].path == path
    problems = load_problems("mbpp+")
    assert (len(problems.problems), problems.name) == (399, f"mbpp+ from {path}")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("HumanEvalPlus", "humaneval+"),
        ("mbpp_plus-v0.2.0", "mbpp+"),
        ("humaneval+:mini", "humaneval+mini"),
        ("x", None),
    ],
)
def test_spellings_of_a_name(typed, name):
    assert canonical_name(typed) == name


def test_the_command_lists_every_name():
    listing = codeeval("problems").stdout
    assert [line.split()[0] for line in listing.splitlines()[1 : len(NAMED_SETS) + 1]] == list(NAMED_SETS)


def test_without_a_checksum_a_damaged_archive_is_still_refused(served, cache, monkeypatch):
    unchecked = replace(served[0], sha256=None)
    for damaged in (gzip.compress(CONTENT)[:-9], b"<html>Sign in</html>"):
        with monkeypatch.context() as patch, pytest.raises(InputError, match="not a whole archive"):  # noqa: PT012
            patch.setattr(Download, "_read", lambda self, content=damaged: content)
            unchecked.fetch()
    assert list(cache.iterdir()) == []
    assert unchecked.fetch().read_bytes() == CONTENT


def test_a_set_without_a_checksum_says_so_and_must_have_its_size(cache):
    content = gzip.decompress(data_file("code/problems/bigcodebench-hard-v0.1.0.jsonl.gz").read_bytes())
    (cache / "bigcodebench").mkdir()
    for name in ("BigCodeBench-v0.1.4.jsonl", "BigCodeBench-Hard-v0.1.4.jsonl"):
        (cache / "bigcodebench" / name).write_bytes(content)
    hard = load_problems("bigcodebench-hard", "instruct")
    assert (len(hard.problems), hard.variant) == (148, "instruct")
    assert "No checksum is known" in hard.warnings[0]
    with pytest.raises(InputError, match="holds 148 problems, and bigcodebench has 1,140"):
        load_problems("bigcodebench")
