"""`POST /evaluate`, to which OpenCompass uploads the samples of HumanEval-X, MultiPL-E and DS-1000."""

from __future__ import annotations

import asyncio
import email.parser
import email.policy
import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from codeeval._grading.grader import Grader
from codeeval._service.admission import Admission, record_in
from codeeval._service.dispatch import Dispatcher
from codeeval._service.replies import Refusal, unless_gone
from codeeval._service.scoring import ScoreRequest, Scoring
from evalbase.errors import InputError
from evalbase.files.jsonl import Record
from problems.catalog import problems_in
from problems.formats import ds1000, humaneval_x, multipl_e
from sandbox.errors import HarnessError, SettingError
from sandbox.sandbox import Sandbox

_UPLOAD = "the upload"


class UploadRoute:
    """It sends no heartbeats, since OpenCompass takes a reply that begins with a space for a failure."""

    def __init__(
        self,
        admission: Admission,
        dispatcher: Dispatcher,
        sandbox: Sandbox,
        graders: Mapping[str, Grader],
        skip_broken: bool,
    ) -> None:
        self._admission = admission
        self._dispatcher = dispatcher
        self._sandbox = sandbox
        self._graders = graders
        self._skip_broken = skip_broken

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            with self._admission.admit() as quota:
                request = Request(scope, receive)
                body = await quota.read_bytes(request)
                work = self._figures(request.headers["content-type"], bytes(body))
                if (figures := await unless_gone(work, receive)) is None:
                    return
                response = JSONResponse(json.dumps(figures))
        except Refusal as refusal:
            response = refusal.response()
        except (InputError, HarnessError, SettingError) as error:
            response = Refusal(400, str(error)).response()
        await response(scope, receive, send)

    async def _figures(self, content_type: str, body: bytes) -> dict[str, float]:
        grader, scoring = await asyncio.to_thread(self._plan, content_type, body)
        score = await scoring.answer(self._dispatcher)
        if "pass@1" not in score:
            raise HarnessError(" ".join(["There is no score.", *score["warnings"]]))
        if grader.problems.format_name == ds1000.FORMAT.name:
            return {"accuracy": round(100 * score["pass@1"], 2)}
        return {name: 100 * value for name, value in score.items() if name.startswith("pass@")}

    def _plan(self, content_type: str, body: bytes) -> tuple[Grader, Scoring]:
        parts = _form(content_type, body)
        if not isinstance(file := parts.get("file"), bytes):
            raise InputError("needs a form with the samples in its part 'file'", _UPLOAD)
        kind = (parts.get("dataset") or b"ds1000").decode(errors="replace").partition("/")[0]
        if kind == "multipl-e":
            tasks = list(_zipped(file, self._admission.max_body_bytes))
            grader = Grader(problems_in(multipl_e.FORMAT, _UPLOAD, tasks), self._sandbox, None, None)
            rows = [
                {"name": task.get("name"), "completion": text} for task in tasks for text in _listed(task)
            ]
        elif kind == "humanevalx":
            lines = enumerate(file.splitlines(), 1)
            rows = [record_in(line, "it", _UPLOAD, number).fields for number, line in lines if line.strip()]
            grader = self._served(humaneval_x.FORMAT.name, rows[0].get("task_id") if rows else None)
        elif kind == "ds1000":
            grader = self._served(ds1000.FORMAT.name, None)
            rows = [_ds1000_row(grader, entry) for entry in record_in(file, "it", _UPLOAD).fields.values()]
        else:
            raise InputError("'dataset' must be humanevalx/LANGUAGE or multipl-e/LANGUAGE", _UPLOAD)
        if not rows:
            raise InputError("holds no samples", _UPLOAD)
        return grader, Scoring(ScoreRequest(samples=rows), {_UPLOAD: grader}, self._skip_broken)

    def _served(self, format_name: str, task_id: object) -> Grader:
        for grader in self._graders.values():
            if grader.problems.format_name == format_name and (
                task_id is None or grader.problems.find(task_id)
            ):
                return grader
        raise InputError(f"is for a set of {format_name} that is not served; add it with --problems", _UPLOAD)


def _form(content_type: str, body: bytes) -> dict[Any, Any]:
    head = f"content-type: {content_type}\r\n\r\n".encode("latin-1")
    try:
        form = email.parser.BytesParser(policy=email.policy.HTTP).parsebytes(head + body)
        return {
            part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
            for part in form.walk()
        }
    except RecursionError:
        raise InputError("has forms within forms, too deep to be read", _UPLOAD) from None


def _zipped(data: bytes, most_bytes: int) -> Iterator[Record]:
    """A gzipped task in each file. Unpacked, they must together fit the limit on a body."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for entry in (entry for entry in archive.infolist() if entry.filename.endswith(".json.gz")):
                with archive.open(entry) as member:
                    text = zlib.decompressobj(wbits=31).decompress(
                        member.read(most_bytes + 1), most_bytes + 1
                    )
                if (most_bytes := most_bytes - len(text)) < 0:
                    raise InputError("unpacks to more than --max-body", _UPLOAD)
                yield record_in(text, "it", entry.filename)
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError, EOFError) as error:
        raise InputError(f"is not a zip of gzipped tasks: {error}", _UPLOAD) from None


def _listed(task: Record) -> list[Any]:
    if not isinstance(completions := task.get("completions"), list) or not completions:
        raise task.error("'completions' must be a list of one or more")
    return completions


def _ds1000_row(grader: Grader, entry: Any) -> dict[str, Any]:
    match entry:
        case {"prediction": str(text), "gold": {"problem_path": str(path)}}:
            return {
                "task_id": ds1000.problem_at(grader.problems, path).task_id,
                "solution": ds1000.within_marks(text),
            }
    raise InputError("each entry needs a 'prediction', and a 'gold' with its 'problem_path'", _UPLOAD)
