"""LiveCodeBench's releases by name, from a server on the loopback address."""

import http.server
import json
import threading
from dataclasses import replace

import pytest

from evalbase.errors import InputError
from problems.catalog import load_problems
from problems.named_sets import NAMED_SETS, canonical_name
from tests.codeeval.test_examples import livecodebench

SIZES = {"test.jsonl": 400, "test2.jsonl": 111, "test3.jsonl": 101, "test6.jsonl": 175}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Its `damage` changes what is sent, after the length has been promised."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.lstrip("/")
            self.server.requests.append(name)
            rows = (livecodebench(["1"], ["1"], question_id=f"{name}-{n}") for n in range(SIZES[name]))
            content = "".join(json.dumps(row) + "\n" for row in rows).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(self.server.damage(content))

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "*")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.damage = [], bytes
        for name, named in NAMED_SETS.items():
            if name.startswith("livecodebench"):
                *earlier, last = (
                    replace(part, url=f"http://127.0.0.1:{server.server_port}/{part.url.rpartition('/')[2]}")
                    for part in (*named.earlier, named.download)
                )
                monkeypatch.setitem(NAMED_SETS, name, replace(named, download=last, earlier=tuple(earlier)))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_releases_and_slices_share_their_files(hub):
    names = [
        "release_v2",
        "livecodebench-v2",
        "LiveCodeBench:v2_v3",
        "livecodebench-v6",
        "livecodebench-v1_v3",
    ]
    assert [len(load_problems(name).problems) for name in names] == [511, 111, 212, 175, 612]
    assert hub.requests == list(SIZES)


def test_the_releases_have_the_sizes_that_their_makers_state():
    sizes = [NAMED_SETS[f"livecodebench-release_v{version}"].size for version in range(1, 7)]
    assert sizes == [400, 511, 612, 713, 880, 1055]
    assert canonical_name("livecodebench") == "livecodebench-release_v6"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: content[: content.index(b"\n") + 1], "cut short"),
        (lambda _: b"<html>", "not JSON Lines"),
    ],
)
def test_a_bad_download_is_not_kept(hub, tmp_path, damage, cause):
    hub.damage = damage
    with pytest.raises(InputError, match=cause):
        load_problems("livecodebench-v6")
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
    hub.damage = bytes
    assert "No checksum is known" in load_problems("livecodebench-v6").warnings[0]


def test_a_folders_files_may_be_in_any_letter_case(tmp_path):
    for name in ("test.jsonl", "Test2.JSONL"):
        (tmp_path / name).write_text(json.dumps(livecodebench(["1"], ["1"], question_id=name)))
    assert list(load_problems(tmp_path).problems) == ["test.jsonl", "Test2.JSONL"]
