"""SandboxFusion's `POST /run_code`, for Python."""

from __future__ import annotations

import base64
import time
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, Field

from codeeval._service.dispatch import Dispatcher
from codeeval._service.replies import Refusal
from codeeval._service.settings import Settings
from sandbox.errors import HarnessError
from sandbox.job import Job
from sandbox.outcome import Outcome, Status
from sandbox.sandbox import Sandbox, run_job
from sandbox.script_files import script_files

_MEBIBYTE = 2**20
# Of each stream of a script that was stopped for printing too much.
_KEPT_OF_A_FLOOD = _MEBIBYTE
_KILLED = -9
# A busy host slows a script down and a worker may have to start first, but not by this much.
_OVERDUE_FACTOR, _START_SECONDS = 10, 3


class RunCodeRequest(BaseModel):
    """Other fields, `compile_timeout` among them, are ignored."""

    code: str
    language: Literal["python"]
    run_timeout: float = Field(10, gt=0, allow_inf_nan=False)
    memory_limit_MB: int | None = Field(None, le=2**30)
    stdin: str | None = None
    files: dict[str, str | None] | None = None
    fetch_files: list[str] | None = None


class CodeRun:
    def __init__(self, request: RunCodeRequest, sandbox: Sandbox, settings: Settings) -> None:
        self._sandbox = sandbox
        self._asked_seconds = request.run_timeout
        self._asked_bytes = max(request.memory_limit_MB or 0, 0) * _MEBIBYTE
        seconds = min(request.run_timeout, settings.max_seconds)
        limits = replace(
            settings.script_limits,
            cpu_seconds=seconds,
            wall_seconds=seconds,
            memory_bytes=min(self._asked_bytes, settings.max_memory_bytes)
            or settings.script_limits.memory_bytes,
        )
        given = {
            path: _decoded(path, text) for path, text in (request.files or {}).items() if text is not None
        }
        try:
            files = script_files(given, request.fetch_files or (), limits)
        except ValueError as error:
            raise Refusal(422, str(error)) from None
        self._job = Job(request.code, limits, (request.stdin or "").encode(errors="replace"), files)

    async def answer(self, dispatcher: Dispatcher) -> dict[str, Any]:
        try:
            return await dispatcher.call(
                self._run, _OVERDUE_FACTOR * (self._job.limits.cpu_seconds + _START_SECONDS)
            )
        except HarnessError as error:
            return _reply("SandboxError", message=str(error))

    def _run(self) -> dict[str, Any]:
        started = time.monotonic()
        outcome = run_job(self._sandbox, self._job)
        seconds = time.monotonic() - started
        if cause := self._cut_short_by_us(outcome):
            return _reply("SandboxError", message=cause)
        files = self._job.files.as_spelt(outcome.files) if self._job.files else {}
        return _reply(
            "Success" if outcome.passed else "Failed",
            run_result=_run_result(outcome, seconds),
            files={path: base64.b64encode(content).decode() for path, content in files.items()},
        )

    def _cut_short_by_us(self, outcome: Outcome) -> str | None:
        """A script that met a lower limit than its request set has not been shown to fail."""
        limits = self._job.limits
        if outcome.status is Status.TIMEOUT and self._asked_seconds > limits.cpu_seconds:
            return f"run_timeout is above this service's --max-timeout, {limits.cpu_seconds:g} s, which was reached"
        if outcome.status is Status.MEMORY_LIMIT and self._asked_bytes > limits.memory_bytes:
            allowed = limits.memory_bytes // _MEBIBYTE
            return f"memory_limit_MB is above this service's --max-memory, {allowed} MiB, which was reached"
        return None


def _decoded(path: str, text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise Refusal(422, f"files: the content of {path[:100]!r} is not base64") from None


def _run_result(outcome: Outcome, seconds: float) -> dict[str, Any]:
    kept = _KEPT_OF_A_FLOOD if outcome.status is Status.OUTPUT_LIMIT else None
    stdout, stderr = (stream[:kept].decode(errors="replace") for stream in (outcome.stdout, outcome.stderr))
    is_late, code = outcome.status is Status.TIMEOUT, outcome.exit_code
    if code is None and not is_late:
        # The protocol has no word for our other limits, so they read as a kill, with its cause.
        code = _KILLED
        stderr += f"\nStopped by the sandbox: {outcome.status} {outcome.message}".rstrip() + "\n"
    return {
        "status": "TimeLimitExceeded" if is_late else "Finished",
        "execution_time": round(seconds, 6),
        "cpu_time": round(outcome.cpu_seconds, 6),
        "return_code": code,
        "stdout": stdout,
        "stderr": stderr,
    }


def _reply(
    status: Literal["Success", "Failed", "SandboxError"],
    *,
    message: str = "",
    run_result: dict[str, Any] | None = None,
    files: dict[str, str] | None = None,
) -> dict[str, Any]:
    return {
        "status": status,
        "message": message,
        "compile_result": None,
        "run_result": run_result,
        "executor_pod_name": None,
        "files": files or {},
    }
