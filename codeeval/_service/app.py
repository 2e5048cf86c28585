"""The routes."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Mapping
from typing import Any, Generic, Protocol

from fastapi import FastAPI
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from codeeval._grading.grader import Grader
from codeeval._service.admission import Admission, Model
from codeeval._service.auth import PING, UPLOAD, AuthMiddleware
from codeeval._service.dispatch import Dispatcher
from codeeval._service.health import Health
from codeeval._service.replies import HeartbeatReply, Refusal
from codeeval._service.run_code import CodeRun, RunCodeRequest
from codeeval._service.scoring import ScoreRequest, Scoring
from codeeval._service.settings import Settings
from codeeval._service.upload import UploadRoute
from evalbase.version import __version__
from sandbox.sandbox import Sandbox


def make_app(
    sandbox: Sandbox, dispatcher: Dispatcher, graders: Mapping[str, Grader], settings: Settings
) -> ASGIApp:
    admission = Admission(settings.max_requests, settings.max_body_bytes)
    health = Health(sandbox, dispatcher, settings.script_limits)
    app = FastAPI(openapi_url=None)

    run_code = _WorkRoute(
        admission, dispatcher, RunCodeRequest, lambda body: CodeRun(body, sandbox, settings)
    )
    score = _WorkRoute(
        admission, dispatcher, ScoreRequest, lambda body: Scoring(body, graders, settings.skip_broken)
    )
    app.add_route("/run_code", run_code, ["POST"])  # type: ignore[arg-type]
    app.add_route("/v1/score", score, ["POST"])  # type: ignore[arg-type]
    upload = UploadRoute(admission, dispatcher, sandbox, graders, settings.skip_broken)
    app.add_route(UPLOAD, upload, ["POST"])  # type: ignore[arg-type]

    @app.get(PING)
    async def ping() -> str:
        return "pong"

    @app.get("/health")
    @app.get("/v1/health")
    async def report_health() -> JSONResponse:
        report = await health.report()
        about = {"requests": admission.requests, "problems": list(graders), **sandbox.settings}
        return JSONResponse({**report, **about, "version": __version__}, 503 if report["error"] else 200)

    @app.exception_handler(404)
    async def name_the_routes(request: Request, error: Exception) -> JSONResponse:
        return Refusal(
            404, "the routes are POST /run_code, /v1/score and /evaluate, GET /v1/ping and /v1/health"
        ).response()

    return AuthMiddleware(app, settings.token)


class _Work(Protocol):
    def answer(self, dispatcher: Dispatcher) -> Coroutine[Any, Any, dict[str, Any]]:
        """A failure of the harness is part of the answer, since by then the client may have its 200."""


class _WorkRoute(Generic[Model]):
    """Plain ASGI, because a request counts against the limits from its first byte to the last of its reply."""

    def __init__(
        self, admission: Admission, dispatcher: Dispatcher, model: type[Model], plan: Callable[[Model], _Work]
    ) -> None:
        self._admission = admission
        self._dispatcher = dispatcher
        self._model = model
        self._plan = plan

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            with self._admission.admit() as quota:
                work = self._plan(await quota.read(Request(scope, receive), self._model))
                reply = HeartbeatReply(receive, send)
                if (body := await reply.wait_for(work.answer(self._dispatcher))) is not None:
                    quota.hold(len(body))
                    await reply.finish(body)
        except Refusal as refusal:
            await refusal.response()(scope, receive, send)
