"""How any interpreter becomes a worker: `python -S -c PROGRAM` in ENVIRONMENT, then one message on stdin."""

from __future__ import annotations

import functools
import marshal
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

# The guest arrives as the first message, so nothing of ours has to be installed or readable where it runs.
PROGRAM = """
import sys
del sys.path[0]
import marshal, posix
def read(size):
    data = bytearray()
    while len(data) < size:
        data += posix.read(0, size - len(data)) or sys.exit()
    return data
modules, config = marshal.loads(read(int.from_bytes(read(4), "big")))
class Guest:
    def find_spec(name, path, target=None):
        if name in modules:
            return type(sys.__spec__)(name, Guest, is_package=name == "_guest")
    def create_module(spec):
        pass
    def exec_module(module):
        code = modules.pop(module.__name__)
        exec(marshal.loads(code) if type(code) is bytes else compile(code, module.__name__, "exec"), vars(module))
sys.meta_path.append(Guest)
from _guest.start import main
main(config)
"""
# Every supported Python reads text, numbers and containers in this version.
MARSHAL_VERSION = 4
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
    # Otherwise every child looks up the same C functions again.
    "LD_BIND_NOW": "1",
}
# What an interpreter or its BLAS may need in order to work at all.
INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")


def first_message(config: dict[str, Any], *, is_this_interpreter: bool) -> bytes:
    """Bytecode saves a worker's start a tenth of a second, but only this interpreter can be sure to read it."""
    body = marshal.dumps((_modules(is_this_interpreter and not sys.flags.optimize), config), MARSHAL_VERSION)
    return len(body).to_bytes(4, "big") + body


@functools.cache
def _modules(as_bytecode: bool) -> dict[str, str | bytes]:
    modules: dict[str, str | bytes] = {}
    for path in Path(__file__).with_name("guest").glob("*.py"):
        name = f"_guest.{path.stem}".removesuffix(".__init__")
        loader = SourceFileLoader(name, str(path))
        modules[name] = (
            marshal.dumps(loader.get_code(name)) if as_bytecode else path.read_text(encoding="utf-8")
        )
    del modules["_guest.survey"], modules["_guest.toolchain_survey"]
    return modules
