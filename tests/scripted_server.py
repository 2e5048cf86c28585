"""A loopback HTTP server that answers from a script, for injecting faults.

    with ScriptedServer(failure(429, headers={"Retry-After": "1"}), completion("hi")) as server:
        ...  # any method and path under server.url (or server.base_url, which ends in /v1)
    assert server.requests[0].json["model"] == "m"

Each request takes the next step and the last step repeats. A step is an `Answer`, or a function from the
`Request` to one, which runs on that connection's thread.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes
    port: int  # the client's, which tells connections apart

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Answer:
    body: object = ""  # bytes, text, or a value to send as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)
    chunks: list | Iterator | None = None  # sent one by one in place of the body
    delay: float = 0  # seconds before the status line
    pause: float = 0  # seconds after each chunk
    hang_up: bool = False  # close the connection without answering, or after the chunks without ending them


def completion(content, finish_reason="stop", *, logprobs=None, usage=None, **message):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content, **message},
        "finish_reason": finish_reason,
        "logprobs": logprobs,
    }
    return Answer({"model": "scripted", "choices": [choice], "usage": usage})


def failure(status, message="it failed", *, headers=None, **details):
    return Answer({"error": {"message": message, **details}}, status, headers or {})


def events(*payloads, **settings):
    """Server-sent events, one for each text or JSON value."""
    chunks = [b"data: " + _encoded(payload) + b"\n\n" for payload in payloads]
    return Answer(headers={"Content-Type": "text/event-stream"}, chunks=chunks, **settings)


def delta(finish_reason=None, index=0, **fields):
    return {"choices": [{"index": index, "delta": fields, "finish_reason": finish_reason}]}


class ScriptedServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, *steps, port=0, tls=None):
        super().__init__(("127.0.0.1", port), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.base_url = f"{self.url}/v1"
        self.requests = []
        self.stopping = threading.Event()
        self._steps = steps
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def answer(self, request):
        with self._lock:
            step = self._steps[min(len(self.requests), len(self._steps) - 1)]
            self.requests.append(request)
        return step(request) if callable(step) else step


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # clients that give up are the point
            super().handle()

    def log_message(self, *_):
        pass

    def respond(self):
        self.close_connection = True  # until an answer is complete
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.server.stopping.is_set():
            return
        answer = self.server.answer(
            Request(self.command, self.path, self.headers, body, self.client_address[1])
        )
        if self.server.stopping.wait(answer.delay) or (answer.hang_up and answer.chunks is None):
            return
        if answer.chunks is None:
            content = _encoded(answer.body)
            self._send_head(answer, {"Content-Length": len(content)})
            self.wfile.write(content)
        else:
            self._send_head(answer, {"Transfer-Encoding": "chunked"})
            for chunk in filter(None, map(_encoded, answer.chunks)):
                self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
                if self.server.stopping.wait(answer.pause):
                    return
            if answer.hang_up:
                return
            self.wfile.write(b"0\r\n\r\n")
        self.close_connection = self.headers.get("Connection", "").lower() == "close"

    do_DELETE = do_GET = do_PATCH = do_POST = do_PUT = respond

    def _send_head(self, answer, framing):
        media_type = "text/plain" if isinstance(answer.body, str | bytes) else "application/json"
        self.send_response(answer.status)
        for name, value in {"Content-Type": media_type, **framing, **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()


def _encoded(value):
    if isinstance(value, bytes):
        return value
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode("utf-8", "backslashreplace")
