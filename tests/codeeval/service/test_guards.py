"""Who may ask, and how much."""

import asyncio
import json
import subprocess
import sys

import pytest
import sandbox_fusion
from starlette.requests import Request

from codeeval import InputError
from codeeval._service import admission, server, settings
from codeeval._service.replies import Refusal
from codeeval._service.run_code import RunCodeRequest
from tests.codeeval.service.conftest import TOKEN, serving
from tests.running import codeeval

BODY = json.dumps({"code": "print(1)", "language": "python"})
JSON = {"content-type": "application/json"}
DEFAULTS = {
    "memory": None,
    "processes": 0,
    "max_timeout": 1,
    "max_memory": "1G",
    "max_body": "1M",
    "max_requests": 1,
}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"host": "localhost:9"}, 200),
        ({"host": "[::1]:9"}, 200),
        ({"content-type": "Application/JSON; charset=utf-8"}, 200),
        ({"host": "page.example"}, 403),
        ({"host": "127.0.0.1.page.example"}, 403),
        ({"origin": "http://page.example"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"content-type": "text/plain"}, 415),
        ({"content-type": "text/plain; application/json"}, 415),
    ],
)
def test_what_a_web_page_would_send_is_refused(service, headers, status):
    assert service.http.post("/run_code", content=BODY, headers={**JSON, **headers}).status_code == status


@pytest.mark.parametrize("is_chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(2**20, 200), (2**20 + 1, 413)])
def test_body_is_bounded(service, is_chunked, size, status):
    body = BODY.ljust(size).encode()
    content = iter([body[:1000], body[1000:]]) if is_chunked else body
    assert service.http.post("/run_code", content=content, headers=JSON).status_code == status


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"\xff",
        b"[" * 100_000,
        b'{"code": "", "language": "python", "x": ' + b"[" * 101 + b"]" * 101 + b"}",
        b'{"code": "", "language": "python", "run_timeout": NaN}',
        b'{"code": "", "language": "python", "run_timeout": ' + b"9" * 5000 + b"}",
        b'{"code": "", "language": "python", "files": {"\\ud800": "?"}}',
    ],
    ids=range(8),
)
def test_malformed_body_is_422(service, body):
    assert service.http.post("/run_code", content=body, headers=JSON).status_code == 422


def test_bodies_together_are_bounded(monkeypatch):
    async def receive():
        return {"type": "http.request", "body": BODY.ljust(100).encode()}

    def read(place):
        return asyncio.run(place.read(Request({"type": "http", "headers": []}, receive), RunCodeRequest))

    monkeypatch.setattr(admission, "_HELD_BYTES", 150)
    limits = admission.Admission(max_requests=9, max_body_bytes=100)
    with limits.admit() as first, limits.admit() as second:
        read(first)
        with pytest.raises(Refusal, match="too much memory"):
            read(second)
    with limits.admit() as third:
        assert read(third).code == "print(1)"


def test_token_is_needed_and_can_travel_in_the_url(tmp_path):
    with serving(tmp_path, "--workers", 1, env={"CODEEVAL_TOKEN": TOKEN}) as service:

        def status(**options):
            return service.http.post("/run_code", json=json.loads(BODY), **options).status_code

        assert status(headers={"authorization": f"Bearer {TOKEN}", "host": "sandbox.example"}) == 200
        assert status() == status(auth=("token", TOKEN[:-1])) == status(params={"token": TOKEN}) == 401
        assert (
            status(headers={"authorization": "Basic ?"}) == service.http.get("/v1/health").status_code == 401
        )
        assert service.http.get("/v1/ping").json() == "pong"
        url = service.url.replace("//", f"//token:{TOKEN}@")
        request = sandbox_fusion.RunCodeRequest(code="import os; print(os.environ)", language="python")
        for reply in (
            sandbox_fusion.run_code(request, url, max_attempts=1),
            asyncio.run(sandbox_fusion.run_code_async(request, url, max_attempts=1)),
        ):
            assert "HOME" in reply.run_result.stdout
            assert TOKEN not in reply.run_result.stdout
    assert TOKEN not in service.log.read_text()


def test_other_addresses_need_a_token(monkeypatch, tmp_path):
    """Nothing is bound: a stand-in takes the place of the socket."""

    class Bound(Exception):
        pass

    def bind(address, **options):
        raise Bound

    monkeypatch.setattr(server.socket, "create_server", bind)
    monkeypatch.delenv("CODEEVAL_TOKEN", raising=False)
    with pytest.raises(InputError, match="needs a token"):
        server.listen("0.0.0.0", 0, settings.make_settings(token_file=None, **DEFAULTS))
    (tmp_path / "token").write_text(f"{TOKEN}\r\n")
    with pytest.raises(Bound):
        server.listen("0.0.0.0", 0, settings.make_settings(token_file=tmp_path / "token", **DEFAULTS))
    (tmp_path / "token").write_text("")
    with pytest.raises(InputError, match="16 to 1024"):
        settings.make_settings(token_file=tmp_path / "token", **DEFAULTS)


def test_missing_extra_is_named():
    program = "import sys; sys.modules['fastapi'] = None; from codeeval._cli import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", program, "serve", "--port", "0"], capture_output=True, text=True
    )
    assert (result.returncode, "codeeval[serve]" in result.stderr) == (2, True)


def test_port_in_use_is_named(service):
    result = codeeval("serve", "--port", service.port)
    assert (result.returncode, "choose another --port" in result.stderr) == (2, True)
