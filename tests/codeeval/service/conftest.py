import json
import os
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from tests.codeeval.conftest import INC
from tests.outside import ROOT
from tests.running import CODEEVAL, write_rows

TOKEN = "a-token-for-the-tests"


class Service:
    def __init__(self, process, log):
        self.process = process
        self.log = log
        line = process.stdout.readline()
        assert line, log.read_text()
        self.about = json.loads(line)
        self.url = self.about["url"]
        self.port = int(self.url.rpartition(":")[2])
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False, verify=False)

    def post(self, code, **fields):
        return self.http.post("/run_code", json={"code": code, "language": "python", **fields})

    def run(self, code, **fields):
        return self.post(code, **fields).raise_for_status().json()

    def health(self):
        return self.http.get("/v1/health").json()


@contextmanager
def serving(folder, *flags, env=None):
    """A real service on a free port of the loopback address. Its workers' folders are in `folder`/tmp."""
    (folder / "tmp").mkdir()
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [*CODEEVAL, "serve", "--port", "0", "--json", *map(str, flags)],
            stdout=subprocess.PIPE,
            stderr=log,
            env={**os.environ, "PYTHONPATH": str(ROOT), "TMPDIR": str(folder / "tmp"), **(env or {})},
        )
    with process:
        try:
            service = Service(process, folder / "log")
            with service.http:
                yield service
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    broken = {**INC, "task_id": "broken", "test": "import no_such_module\n" + INC["test"]}
    own = write_rows(folder / "own.jsonl", [INC, broken])
    limits = ("--max-body", "1M", "--max-memory", "256M", "--memory", "256M")
    with serving(folder, "--workers", 2, "--problems", "humaneval", "--problems", own, *limits) as service:
        service.problem_file = own
        yield service
