"""How any interpreter becomes a worker: `python -S -c PROGRAM` in ENVIRONMENT, then one message on stdin."""

from __future__ import annotations

import functools
from importlib.resources import files

# The guest arrives as the first message, so nothing of ours has to be installed or readable where it runs.
PROGRAM = """
import sys
del sys.path[0]
import importlib.machinery, json, os
def read(size):
    data = bytearray()
    while len(data) < size:
        data += os.read(0, size - len(data)) or sys.exit()
    return data
sources, config = json.loads(read(int.from_bytes(read(4), "big")).decode("utf-8", "surrogatepass"))
class Guest:
    def find_spec(name, path, target=None):
        if name in sources:
            return importlib.machinery.ModuleSpec(name, Guest, is_package=name == "_guest")
    def create_module(spec):
        pass
    def exec_module(module):
        exec(compile(sources.pop(module.__name__), module.__name__, "exec"), vars(module))
sys.meta_path.insert(0, Guest)
from _guest.supervisor import main
del sys.meta_path[0]
main(config)
"""
ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONINTMAXSTRDIGITS": "0",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONNOUSERSITE": "1",
    # One thread each, so that CPU time does not depend on the number of cores.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # Otherwise each thread reserves 64 MiB of the address space that the memory limit counts.
    "MALLOC_ARENA_MAX": "1",
}


@functools.cache
def guest_sources() -> dict[str, str]:
    return {
        f"_guest.{file.name[:-3]}".removesuffix(".__init__"): file.read_text(encoding="utf-8")
        for file in files("sandbox.guest").iterdir()
        if file.name.endswith(".py") and file.name != "survey.py"
    }
