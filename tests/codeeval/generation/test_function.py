import json
import sys

import pytest

from tests.running import read_rows

SOURCE = """
print("loading")

def plain(prompt):
    print("thinking")
    return "    return x + 1"

async def waiting(prompt, temperature, seed):
    return {"completion": f"{temperature} {seed} END more", "finish_reason": "length"}

def nothing(prompt):
    pass

def leaving(prompt):
    raise SystemExit(0)

def spent(prompt):
    return next(iter(()))
"""


@pytest.fixture
def call(generate, tmp_path, monkeypatch):
    (tmp_path / "my_model.py").write_text(SOURCE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield lambda target, *flags: generate(None, "--function", target, *flags)
    sys.modules.pop("my_model", None)


def test_a_function_is_asked_and_scored(call):
    done = call("my_model:plain", "--evaluate", "--json")
    assert json.loads(done.stdout)["pass@1"] == 1
    assert "thinking" in done.stderr
    again = call("my_model:plain", "--resume", "--evaluate", "--extract", "none", "--json")
    assert json.loads(again.stdout)["settings"]["extract"] == "none"
    assert "3 samples (0 new)" in again.stderr


@pytest.mark.parametrize(
    ("flags", "end", "cut_off"), [([], " END more", True), (["--stop", " END"], "", False)]
)
def test_it_gets_the_settings(call, samples, flags, end, cut_off):
    call("my_model.py:waiting", "--limit", 1, "--n", 2, "--temperature", 0.5, "--seed", 3, *flags)
    rows = [(row["completion"], row["cut_off"]) for row in read_rows(samples)]
    assert rows == [(f"0.5 3{end}", cut_off), (f"0.5 4{end}", cut_off)]


@pytest.mark.parametrize(
    ("name", "cause"), [("nothing", "NoneType"), ("leaving", "SystemExit"), ("spent", "StopIteration")]
)
def test_its_failure_is_no_sample(call, samples, name, cause):
    done = call(f"my_model:{name}")
    assert (done.exit_code, read_rows(samples)) == (3, [])
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["my_model:plain", "--top-p", 0.5], "top_p"),
        (["my_model:absent"], "cannot be loaded"),
        (["my_model"], "module:function"),
    ],
)
def test_a_function_that_does_not_fit_is_refused(call, flags, cause):
    done = call(*flags)
    assert done.exit_code == 2
    assert cause in done.stderr
