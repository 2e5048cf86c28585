import asyncio
import base64
import logging
import os
import shutil
import ssl
import subprocess
import sys
import traceback
from urllib.parse import quote, urlsplit

import pytest

from evalbase.chat import ChatClient, Connection, Endpoint, EndpointError, ErrorKind, Options, Response
from evalbase.chat.address import proxy_for
from evalbase.errors import InputError
from tests.evalbase.chat.calls import ask, error_of
from tests.outside import ROOT, unavailable
from tests.scripted_server import Answer, ScriptedServer, completion, delta, events, failure

KEY = "sk-Zq81vXw7/Rt55+mmPl0"
PART = KEY[3:9]


def fetch(address, read=Response.text, settings=None, **request):
    async def run():
        async with Connection(address, **settings or {}) as connection:
            return await connection.request(read, **request)

    return asyncio.run(run())


def everything_in(error):
    assert error.__context__ is None
    return "".join([repr(error), repr(vars(error)), *traceback.format_exception(error)])


@pytest.fixture
def no_proxies(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.mark.parametrize(
    "echo",
    [
        failure(401, f"bad key {KEY}", code=KEY, param=KEY, headers={"X-Echo": KEY}),
        failure(401, "x" * 580 + KEY),
        Answer(f"no such key: {quote(KEY, safe='')}", 403),
        Answer('{"key": "' + KEY.replace("/", r"\/"), 500),
        Answer(f"not JSON {KEY}"),
        Answer({"key": KEY}),
        Answer(headers={f"bad header {KEY}": "x"}),
        events({"error": KEY}),
    ],
)
def test_an_echoed_key_reaches_no_error_or_log(echo, caplog):
    caplog.set_level(logging.DEBUG)
    with ScriptedServer(echo) as server:
        assert PART not in everything_in(error_of(server, api_key=KEY)) + caplog.text
        assert PART in everything_in(error_of(server))
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"


def test_an_echoed_key_is_hidden_in_an_answer_but_a_placeholder_is_not():
    tokens = {"content": [{"token": KEY[:10], "logprob": 0}, {"token": KEY[10:], "logprob": 0}]}
    streamed = events(delta(content=KEY[:10]), delta("stop", content=KEY[10:]))
    with ScriptedServer(completion(KEY, logprobs=tokens), streamed, completion("EMPTY")) as server:
        assert PART not in repr([ask(server, api_key=KEY), ask(server, api_key=KEY)])
        assert ask(server, api_key="EMPTY").choice.text == "EMPTY"


def test_a_placeholder_key_leaves_messages_readable():
    with ScriptedServer(failure(400, "max_tokens is too large")) as server:
        for key in ("x", "token"):
            assert "max_tokens is too large" in str(error_of(server, api_key=key))


def test_credentials_in_the_address_and_in_headers_are_sent_and_hidden():
    with ScriptedServer(lambda request: failure(401, f"{request.path} {request.headers} pw/1234")) as server:
        url = server.base_url.replace("//", "//me:pw%2F1234@") + "?key=query-5678"
        settings = {"base_url": url, "headers": {"X-Api-Key": "header-9012"}}
        shown = everything_in(error_of(server, **settings)) + repr(
            Endpoint(model="m", api_key=KEY, **settings)
        )
    basic = base64.b64encode(b"me:pw/1234").decode()
    assert server.requests[0].headers["Authorization"] == f"Basic {basic}"
    assert server.requests[0].path.endswith("?key=query-5678")
    assert [part for part in (basic, "pw/1", "pw%2F", "query-", "header-", PART) if part in shown] == []


def test_credentials_of_one_request_are_hidden():
    with ScriptedServer(failure(401, KEY)) as server, pytest.raises(EndpointError, match=r"401: \[hidden\]$"):
        fetch(server.url, headers={"X-Token": KEY})


@pytest.mark.parametrize(
    "settings",
    [
        {"base_url": ""},
        {"base_url": "127.0.0.1:1/v1"},
        {"base_url": f"ftp://me:{KEY}@127.0.0.1"},
        {"base_url": f"http://me:{KEY}@127.0.0.1"},
        {"base_url": f"http://127.0.0.1:port/?key=a@{KEY}"},
        {"base_url": "http://[::1"},
        {"api_key": f"{KEY}\nmore"},
        {"headers": {f"Authorization: {KEY}": ""}},
        {"timeout": 0},
    ],
)
def test_bad_settings_are_refused_at_once_without_showing_the_key(settings):
    with pytest.raises(InputError) as caught:
        ChatClient(Endpoint(**{"base_url": "http://127.0.0.1:1", "model": "m", **settings}))
    assert PART not in str(caught.value)


def test_extra_fields_cannot_replace_the_question():
    with pytest.raises(InputError, match="messages"):
        Options(extra={"messages": []})


def test_only_the_configured_key_is_sent(monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ScriptedServer(completion("ok")) as server:
        ask(server)
        ask(server, api_key="mine\n")
    assert [request.headers["Authorization"] for request in server.requests] == [None, "Bearer mine"]


def test_credentials_go_to_no_other_server():
    with (
        ScriptedServer(completion("ok")) as other,
        ScriptedServer(Answer(status=307, headers={"Location": other.url})) as server,
    ):
        error = error_of(server, api_key=KEY)
        with pytest.raises(InputError):
            fetch(server.url, url=other.url)
    assert (error.kind, other.requests) == (ErrorKind.CONFIG, [])
    assert other.url in str(error)


@pytest.mark.usefixtures("no_proxies")
def test_loopback_is_what_keeps_a_request_from_the_proxy(monkeypatch):
    with ScriptedServer(completion("proxied")) as proxy, ScriptedServer(completion("direct")) as server:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        assert ask(server).choice.text == "direct"
        monkeypatch.setattr("evalbase.chat.address._is_loopback", lambda host: False)
        assert ask(server).choice.text == "proxied"


@pytest.mark.usefixtures("no_proxies")
def test_which_addresses_take_the_proxy(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "127.0.0.1:1")
    monkeypatch.setenv("NO_PROXY", "near.invalid")
    for host in ("localhost", "a.localhost.", "127.1.2.3", "[::1]", "0.0.0.0", "near.invalid:80"):
        assert proxy_for(urlsplit(f"http://{host}")) is None
    assert proxy_for(urlsplit("https://localhost.invalid")) == "http://127.0.0.1:1"


def test_a_certificate_is_checked(tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        unavailable("needs openssl")
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert"
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with ScriptedServer(completion("ok"), tls=tls) as server:
        error = error_of(server)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
        assert ask(server).choice.text == "ok"
    assert (error.kind, error.retries) == (ErrorKind.CONFIG, 0)


def test_other_services_are_read_as_text_in_their_charset_or_as_lines():
    async def lines(response):
        return [line async for line in response.lines()]

    chinese = Answer("你好".encode("gb18030"), headers={"Content-Type": "text/plain; charset=GB18030"})
    with ScriptedServer(chinese, Answer(chunks=["a\r", "\nb"])) as server:
        assert fetch(server.url, method="GET", url=f"{server.url}/reset") == "你好"
        assert fetch(server.url, lines, content=b"x") == ["a", "b"]
    assert [(sent.method, sent.path) for sent in server.requests] == [("GET", "/reset"), ("POST", "/")]


def test_importing_the_package_does_not_import_httpx():
    probe = "import sys, evalbase.chat; sys.exit('httpx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe], cwd=ROOT, check=False).returncode == 0
