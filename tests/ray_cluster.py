"""A real Ray cluster of two nodes with a core each, on loopback."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from sandbox import bubblewrap
from sandbox.backends.ray.cluster import private_environment
from tests.outside import ROOT, unavailable
from tests.running import closed_port, eventually

# `ray start` has one switch both for joining a cluster and for leaving loopback.
ON_LOOPBACK = """
from ray._private import ray_constants, services
from ray.scripts.scripts import main
ray_constants.ENABLE_RAY_CLUSTER = True
services.node_ip_address_from_perspective = lambda *_: "127.0.0.1"
main()
"""
NODE = [
    *(sys.executable, "-c", ON_LOOPBACK, "start", "--block", "--disable-usage-stats", "--num-cpus=1"),
    *("--min-worker-port=0", "--max-worker-port=0", "--dashboard-agent-listen-port=0"),
    *("--object-store-memory=200000000", "--include-log-monitor=false"),
]
HEAD = ["--head", "--include-dashboard=false", "--no-monitor"]
# Our code is not to be found on a node.
WITHOUT_OUR_CODE = ["bwrap", "--dev-bind", "/", "/"]
for package in ("codeeval", "evalbase", "problems", "sandbox"):
    WITHOUT_OUR_CODE += ["--tmpfs", str(ROOT / package)]


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {**os.environ, **private_environment(folder), "PYTHONUNBUFFERED": "1"}
        self.nodes = []
        self.port = closed_port()
        self.address = f"127.0.0.1:{self.port}"

    def add_node(self):
        """Its workers' folders are in `node.scratch`."""
        scratch = self.folder / f"node{len(self.nodes)}"
        scratch.mkdir()
        head = [*HEAD, f"--port={self.port}", f"--temp-dir={self.folder}"]
        log = scratch.with_suffix(".log")
        with log.open("wb") as output:
            node = subprocess.Popen(
                [*WITHOUT_OUR_CODE, *NODE, *([f"--address={self.address}"] if self.nodes else head)],
                env={**self.environment, "TMPDIR": str(scratch)},
                cwd="/",
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        node.scratch = scratch
        self.nodes.append(node)
        eventually(lambda: node.poll() is not None or "Ray runtime started" in log.read_text(), 120)
        assert node.poll() is None, log.read_text()
        return node

    @contextmanager
    def head_taken(self):
        """Another job holds the head's core meanwhile, so that work goes to the other node."""
        program = f"""
import ray, sys
ray.init({self.address!r})
ray.get(ray.util.placement_group([{{"CPU": 1, "node:__internal_head__": 0.01}}]).ready())
print("taken", flush=True)
sys.stdin.read()
"""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", program], env=self.environment, cwd="/", **pipes) as job:
            assert "taken\n" in job.stdout
            yield

    def stop(self):
        for node in self.nodes:
            with suppress(psutil.NoSuchProcess):
                for process in psutil.Process(node.pid).children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            with suppress(ProcessLookupError):
                os.killpg(node.pid, signal.SIGKILL)
            node.wait()


@pytest.fixture(scope="session")
def ray_cluster():
    if not bubblewrap.works():
        unavailable("needs bubblewrap to hide our code from the nodes")
    with (
        tempfile.TemporaryDirectory(prefix="ray", dir="/tmp", ignore_cleanup_errors=True) as folder,
        pytest.MonkeyPatch.context() as patch,
    ):
        cluster = Cluster(Path(folder))
        for name in (name for name in cluster.environment if name.startswith("RAY_")):
            patch.setenv(name, cluster.environment[name])
        try:
            cluster.add_node()
            cluster.add_node()
            yield cluster
        finally:
            cluster.stop()
