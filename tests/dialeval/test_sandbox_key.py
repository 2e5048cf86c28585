import psutil
import pytest

import dialeval
from dialeval._runs.config import load_config
from dialeval._scorers import sandboxing
from tests.dialeval.workbench import case

PLAN = {
    "kind": "plan",
    "actions": {"turn_off": {"targets": ["灯"]}},
    "states": [{"goal": {"灯": {"turn_off": True}}}],
}
CASES = [case("p", "关灯", "", "instruction", checks=[PLAN])]
REPLIES = [("p", '```python\nturn_off("灯")\n```')]


def test_the_key_outranks_the_variables_and_its_sandbox_is_closed(bench, monkeypatch):
    started = []

    class Watched(sandboxing.Sandbox):
        def __init__(self, **arguments):
            super().__init__(**arguments)
            # Held, so that only closing can end its workers.
            started.append(self)

    monkeypatch.setattr(sandboxing, "Sandbox", Watched)
    monkeypatch.setenv("CODEEVAL_BACKEND", "nonsense")
    monkeypatch.setenv("CODEEVAL_WORKERS", "3")
    with pytest.raises(dialeval.OutageError, match="nonsense"):
        bench.score(CASES, REPLIES)
    children = set(psutil.Process().children(recursive=True))
    assert bench.score(CASES, REPLIES, sandbox="Process")[0]["score"] == 1
    assert [(own.settings["backend"], own.workers) for own in started] == [("process", 3)]
    assert set(psutil.Process().children(recursive=True)) <= children


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("podman", "'process', 'docker' or 'ray'"),
        ("{backend: process, image: x}", "image is for backend docker"),
        ("{workers: 0}", "sandbox.workers"),
        ("{imag: x}", "did you mean 'image'"),
    ],
)
def test_a_wrong_key_names_its_line(bench, typed, message):
    with pytest.raises(dialeval.InputError, match=f"line 2: .*{message}"):
        load_config(bench.write("config.yaml", f"system: demo\nsandbox: {typed}"))
