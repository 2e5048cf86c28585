"""SandboxFusion's `POST /run_code`."""

from __future__ import annotations

import base64
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, Field

from codeeval._grading.runners import Runner
from codeeval._languages import find_language
from codeeval._languages.language import Language, Recipe
from codeeval._service.dispatch import Dispatcher
from codeeval._service.replies import Refusal
from codeeval._service.settings import Settings
from evalbase.errors import InputError
from problems.problem import is_python
from sandbox.errors import HarnessError, SettingError
from sandbox.job import Job
from sandbox.outcome import Outcome, Status
from sandbox.sandbox import Sandbox, run_job
from sandbox.script_files import ScriptFiles, script_files

_MEBIBYTE = 2**20
# Of each stream of a script that was stopped for printing too much.
_KEPT_OF_A_FLOOD = _MEBIBYTE
_KILLED = -9
# A busy host slows a script down and a worker may have to start first, but not by this much.
_OVERDUE_FACTOR, _START_SECONDS = 10, 3
# These run a file of tests, as MultiPL-E does.
_TEST_RUNS = {"go_test": "go", "d_ut": "d"}
# A toolchain is tried on its first request.
_TRIAL_SECONDS = 30


class RunCodeRequest(BaseModel):
    """Other fields are ignored."""

    code: str
    language: str
    compile_timeout: float | None = Field(10, allow_inf_nan=False)
    run_timeout: float = Field(10, gt=0, allow_inf_nan=False)
    memory_limit_MB: int | None = Field(None, le=2**30)
    stdin: str | None = None
    files: dict[str, str | None] | None = None
    fetch_files: list[str] | None = None


class CodeRun:
    def __init__(self, request: RunCodeRequest, sandbox: Sandbox, settings: Settings) -> None:
        self._sandbox = sandbox
        self._recipe = _recipe_for(request.language)
        self._code = request.code
        asked = request.compile_timeout
        self._asked_build_seconds = asked if asked and asked > 0 else settings.max_seconds
        self._build_seconds = min(self._asked_build_seconds, settings.max_seconds)
        self._trial_limits = replace(settings.script_limits, cpu_seconds=_TRIAL_SECONDS)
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
        self._stdin = (request.stdin or "").encode(errors="replace")
        self._job = Job(request.code, limits, self._stdin, files)

    async def answer(self, dispatcher: Dispatcher) -> dict[str, Any]:
        seconds = self._job.limits.cpu_seconds + _START_SECONDS
        seconds += self._build_seconds + _TRIAL_SECONDS if self._recipe else 0
        try:
            return await dispatcher.call(self._run, _OVERDUE_FACTOR * seconds)
        except HarnessError as error:
            return _reply("SandboxError", message=str(error))

    def _run(self) -> dict[str, Any]:
        job = self._job
        if self._recipe is None:
            return self._timed(lambda: run_job(self._sandbox, job), None)
        try:
            runner = Runner(self._sandbox, *self._recipe)
        except SettingError as error:  # a missing toolchain, which leaves the service healthy
            return _reply("SandboxError", message=str(error))
        runner.prove(self._trial_limits)
        started = time.monotonic()
        built = runner.build(
            self._code, job.limits, job.files.given if job.files else None, self._build_seconds
        )
        compile_result = _run_result(built, time.monotonic() - started) if self._recipe[1].build else None
        if built.status is Status.TIMEOUT and self._asked_build_seconds > self._build_seconds:
            return _reply("SandboxError", message=_above_the_most("compile_timeout", self._build_seconds))
        if not built.passed:
            return _reply("Failed", compile_result=compile_result)
        files = ScriptFiles(built.files, job.files.wanted if job.files else {})
        command = replace(runner.job(self._code, built, job.limits), files=files)
        return self._timed(lambda: runner.run(command, self._stdin), compile_result)

    def _timed(self, run: Callable[[], Outcome], compile_result: dict[str, Any] | None) -> dict[str, Any]:
        started = time.monotonic()
        outcome = run()
        seconds = time.monotonic() - started
        if cause := self._cut_short_by_us(outcome):
            return _reply("SandboxError", message=cause)
        if outcome.status is Status.WRONG_ANSWER:  # Mono reports a failed assertion, and exits with 0
            outcome = replace(outcome, exit_code=outcome.exit_code or 1)
        files = self._job.files.as_spelt(outcome.files) if self._job.files else {}
        return _reply(
            "Success" if outcome.passed else "Failed",
            compile_result=compile_result,
            run_result=_run_result(outcome, seconds),
            files={path: base64.b64encode(content).decode() for path, content in files.items()},
        )

    def _cut_short_by_us(self, outcome: Outcome) -> str | None:
        """A script that met a lower limit than its request set has not been shown to fail."""
        limits = self._job.limits
        if outcome.status is Status.TIMEOUT and self._asked_seconds > limits.cpu_seconds:
            return _above_the_most("run_timeout", limits.cpu_seconds)
        if outcome.status is Status.MEMORY_LIMIT and self._asked_bytes > limits.memory_bytes:
            allowed = limits.memory_bytes // _MEBIBYTE
            return f"memory_limit_MB is above this service's --max-memory, {allowed} MiB, which was reached"
        return None


def _above_the_most(field: str, seconds: float) -> str:
    return f"{field} is above this service's --max-timeout, {seconds:g} s, which was reached"


def _recipe_for(name: str) -> tuple[Language, Recipe] | None:
    """None for Python."""
    if is_python(name):
        return None
    try:
        language = find_language(_TEST_RUNS.get(name.lower(), name))
    except InputError as error:
        raise Refusal(422, f"language: {error}") from None
    return language, language.tests["multipl-e"] if name.lower() in _TEST_RUNS else language.script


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
    compile_result: dict[str, Any] | None = None,
    run_result: dict[str, Any] | None = None,
    files: dict[str, str] | None = None,
) -> dict[str, Any]:
    return {
        "status": status,
        "message": message,
        "compile_result": compile_result,
        "run_result": run_result,
        "executor_pod_name": None,
        "files": files or {},
    }
