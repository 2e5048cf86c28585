"""Heavy libraries are imported once, and that changes no verdict."""

import pytest

from codeeval import Limits, Sandbox, Status
from sandbox.guest.layers import LAYERS, layers_for
from sandbox.job import Held, Job, Tests, to_request
from sandbox.needs import Needs
from sandbox.sandbox import equipped, run_job

# Says which process imported it.
STAND_IN = "import os\nimporter = os.getpid()\nchanges = []\n"
IS_WARM = "import os, {0}\nprint({0}.importer != os.getpid())"


@pytest.fixture
def libraries(tmp_path, monkeypatch):
    """Opens a sandbox in which small modules stand in for the heavy ones."""
    monkeypatch.syspath_prepend(tmp_path)

    def sandbox_with(**sources):
        for name, source in sources.items():
            (tmp_path / name).mkdir()
            (tmp_path / name / "__init__.py").write_text(STAND_IN + source)
            (tmp_path / f"{name}-1.dist-info").mkdir()
            (tmp_path / f"{name}-1.dist-info" / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
            (tmp_path / f"{name}-1.dist-info" / "RECORD").write_text(f"{name}/__init__.py,,\n")
        return Sandbox(workers=1, packages=list(sources))

    return sandbox_with


@pytest.mark.parametrize(
    ("source", "packages"),
    [
        ("import json", []),
        ("import numpy as np", ["numpy"]),
        ("import matplotlib.pyplot as plt", ["numpy", "unittest", "matplotlib"]),
        ("from scipy import optimize", ["numpy", "unittest", "matplotlib", "scipy"]),
        ("import scipy as sp", ["numpy", "unittest", "matplotlib"]),
        ("import scipy.stats", ["numpy", "unittest", "matplotlib", "scipy"]),
        ("import matplotlib", ["numpy", "unittest"]),
        ("import torch", ["numpy"]),
    ],
)
def test_the_layers_follow_from_the_imports_and_what_is_installed(source, packages):
    imports = to_request(Job(source, Limits(), b""), Held(), None)["imports"]
    layers = layers_for(imports, {"numpy", "matplotlib", "scipy"})
    assert [LAYERS[place].package for place in layers] == packages


def test_a_library_is_imported_once_and_keeps_nothing(libraries):
    source = "import pandas\nprint(pandas.importer, pandas.changes)\npandas.changes.append(1)"
    with libraries(pandas="open('cache', 'w').close()") as sandbox:
        assert sandbox.run_script("import os, pandas\nprint(os.listdir())").stdout == b"[]\n"
        first = sandbox.run_script(source).stdout
        assert first.endswith(b" []\n")
        assert sandbox.run_script(source).stdout == first
        assert sandbox.run_script("import sys\nprint('pandas' in sys.modules)").stdout == b"False\n"


def test_tests_that_run_beside_the_program_have_their_libraries_warm(libraries):
    tests = Tests(source="import os\nimport pandas\nassert pandas.importer != os.getpid()", sealed=False)
    with libraries(pandas="") as sandbox:
        assert run_job(sandbox, Job("", Limits(), tests)).passed


@pytest.mark.parametrize(
    "source",
    [
        "import threading, time\nthreading.Thread(target=time.sleep, args=[600], daemon=True).start()",
        "held = open(os.__file__)",
        "import mmap\nshared = mmap.mmap(-1, 4096)",
    ],
)
def test_a_library_that_a_fork_would_break_or_share_is_imported_by_each_program(libraries, source):
    with libraries(pandas=source) as sandbox:
        assert [sandbox.run_script(IS_WARM.format("pandas")).stdout for _ in range(2)] == [b"False\n"] * 2


def test_a_library_that_kills_its_server_fails_only_the_programs_that_import_it(libraries):
    with libraries(pandas="os._exit(3)", seaborn="") as sandbox:
        assert sandbox.run_script(IS_WARM.format("seaborn")).stdout == b"True\n"
        assert sandbox.run_script("import pandas").exit_code == 3


def test_the_memory_of_a_library_is_not_the_programs(libraries):
    limits = Limits(memory_bytes=32 * 2**20)
    with libraries(pandas="table = bytes(2**27)") as sandbox:
        assert sandbox.run_script("import pandas\nbytes(2**24)", limits=limits).passed
        assert sandbox.run_script("import pandas\nbytes(2**26)", limits=limits).status == Status.MEMORY_LIMIT


def test_idle_servers_give_way_and_come_back_the_same(libraries):
    names = ["pandas", "seaborn", "nltk", "torch", "pytest"]
    sets = [[name for bit, name in enumerate(names) if number >> bit & 1] for number in range(1, 32)]
    source = "import os, random, {}\nprint(os.getppid(), random.random())"
    with libraries(**dict.fromkeys(names, "") | {"torch": "def manual_seed(seed): pass"}) as sandbox:
        printed = [
            sandbox.run_script(source.format(", ".join(each))).stdout.split() for each in sets + sets[7:8]
        ]
    assert printed[7][0] != printed[-1][0]
    assert len({number for _, number in printed}) == 1


def test_scikit_learn_can_ask_about_its_host(sandbox):
    source = (
        "import joblib, numpy, threadpoolctl\nprint(len(threadpoolctl.threadpool_info()), joblib.cpu_count())"
    )
    outcome = equipped(sandbox, Needs(packages=("joblib", "threadpoolctl"))).run_script(source)
    assert outcome.stdout == b"1 1\n", outcome
