"""stored/4bfe35a holds what that release wrote, printed and replied, for model-written problems. Change none."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from codeeval import Evaluator, HarnessError, Sandbox, SettingError, compare, evaluate, report
from tests.codeeval.in_process import codeeval
from tests.codeeval.service.conftest import serving
from tests.json_keys import keys_of, lost_keys
from tests.running import read_rows

STORED = Path(__file__).with_name("stored") / "4bfe35a"
PRINTED = json.loads((STORED / "printed.json").read_bytes())
SERVICE = json.loads((STORED / "service.json").read_bytes())
FORMATS = [
    *("humaneval", "humaneval_x", "multipl_e", "mbpp", "evalplus", "evalplus_sets", "evalplus_oracle"),
    *("apps_stdin", "apps_calls", "mapcoder_stdin", "mapcoder_calls", "codecontests"),
    *("codecontests_sandbox_fusion", "livecodebench_stdin", "livecodebench_functional"),
]
HUMANEVAL_SHA256 = "d7849356359f43615496bb9c032cadef28b609e9a135a93b01de911ef17e3bbe"


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    folder = shutil.copytree(STORED, tmp_path / "stored")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("model", None)


def hashes(row):
    return row["problem_fingerprint"], row["scored_with"]["problems_sha256"]


def scored_again(results, problems, sandbox):
    (old,) = read_rows(Path(results))
    sample = {"task_id": old["task_id"], "completion": old["completion"]}
    evaluate([sample], problems=problems, k=1, output="again.jsonl", sandbox=sandbox)
    (new,) = read_rows(Path("again.jsonl"))
    return old, new


@pytest.mark.parametrize("name", FORMATS)
def test_a_problem_of_each_format_keeps_its_fingerprint_and_its_verdict(sandbox, name):
    old, new = scored_again(f"formats/{name}.results.jsonl", f"formats/{name}.jsonl", sandbox)
    assert hashes(new) == hashes(old)
    assert (new["status"], new["sealed"]) == ("passed", old["sealed"])
    assert lost_keys(keys_of(old), new) == []
    assert compare(f"formats/{name}.results.jsonl", "again.jsonl")[0].changed_problems == ()


def test_the_bundled_set_keeps_its_hash(sandbox):
    old, new = scored_again("bundled.results.jsonl", "humaneval", sandbox)
    assert hashes(new) == hashes(old)
    assert new["scored_with"]["problems_sha256"] == HUMANEVAL_SHA256


def test_results_are_reported_and_compared():
    page = report("new.results.jsonl", problems="problems.jsonl").read_text("utf-8")
    assert "50.0%" in page
    assert "absent_module" in page
    assert "33.3%" in report("plus.results.jsonl", problems="plus_problems.jsonl").read_text("utf-8")
    (found,) = compare("old.results.jsonl", "new.results.jsonl")
    assert ([each.id for each in found.fixed], [each.id for each in found.broke]) == (["next"], ["inc"])


def test_an_interrupted_run_is_finished(sandbox):
    """A journal's keys cover the version, so a later release may run its programs again."""
    journal = Path("slow.journal.jsonl").rename("slow.results.jsonl.journal")
    evaluate(
        "slow.jsonl", problems="problems.jsonl", output="slow.results.jsonl", resume=True, sandbox=sandbox
    )
    statuses = [row["status"] for row in read_rows(Path("slow.results.jsonl"))]
    assert statuses == ["passed", "wrong_answer", "passed"]
    assert not journal.exists()


def test_generating_goes_on_under_the_stored_settings_and_no_others():
    before = read_rows(Path("samples.jsonl"))
    command = "generate samples.jsonl --function model:complete --problems problems.jsonl --tasks inc --n 4"
    refused = codeeval(*command.split(), "--resume", "--seed", 1)
    assert (refused.returncode, "seed" in refused.stderr) == (2, True)
    assert codeeval(*command.split(), "--resume", "--seed", 0).returncode == 0
    *old, new = read_rows(Path("samples.jsonl"))
    assert (old, new["sample_index"]) == (before, 3)


def test_cached_expected_outputs_are_read(sandbox):
    """An entry's name covers the version and the host, so the stored content is put under today's name."""

    def entries():
        return {path: path.read_bytes() for path in Path("cache/codeeval/expected").iterdir()}

    def statuses():
        evaluate("samples.jsonl", problems="plus_problems.jsonl", output="again.jsonl", sandbox=sandbox)
        return [(row["base_status"], row["plus_status"]) for row in read_rows(Path("again.jsonl"))]

    released = {tuple(read_rows(path)[1]["replies"]): content for path, content in entries().items()}
    expected = [(row["base_status"], row["plus_status"]) for row in read_rows(Path("plus.results.jsonl"))]
    assert statuses() == expected
    for path in entries():
        path.write_bytes(released[tuple(read_rows(path)[1]["replies"])])
    files = {path: path.stat().st_ino for path in entries()}
    assert statuses() == expected
    # An entry that cannot be read is replaced by a new file.
    assert {path: path.stat().st_ino for path in entries()} == files
    assert set(entries().values()) == set(released.values())


@pytest.mark.parametrize("command", PRINTED)
def test_json_keeps_its_keys(command):
    done = codeeval(*command.split(), "--json")
    assert done.returncode == 0, done.stderr
    assert lost_keys(PRINTED[command], json.loads(done.stdout)) == []


def test_the_service_takes_the_same_requests_and_keeps_its_keys(tmp_path):
    sets = ("--problems", "problems.jsonl", "--problems", "plus_problems.jsonl")
    token = {"CODEEVAL_TOKEN": "a-token-for-the-tests"}
    with serving(tmp_path, "--workers", 1, *sets, env=token) as service:
        assert lost_keys(SERVICE["printed"], service.about) == []
        assert service.http.get("/v1/ping").json() == "pong"
        refused = service.http.get("/health")
        assert (refused.status_code, "detail" in refused.json()) == (401, True)
        service.http.headers["Authorization"] = f"Bearer {token['CODEEVAL_TOKEN']}"
        for old in SERVICE["requests"]:
            reply = service.http.request(old["method"], old["route"], json=old["body"])
            assert reply.status_code == old["code"], reply.text
            assert lost_keys(old["keys"], reply.json()) == [], old["route"]
            assert {key: reply.json()[key] for key in old["values"]} == old["values"]
        # Unknown fields are ignored there, so only its effect shows that this one is still read.
        starved = service.run("bytearray(300 * 2**20)", memory_limit_MB=200)
        assert "MemoryError" in starved["run_result"]["stderr"]


def test_variables_set_the_limits_and_the_workers(monkeypatch):
    for name, value in {"TIMEOUT": "7", "MEMORY": "512M", "WORKERS": "3", "PACKAGES": "tqdm"}.items():
        monkeypatch.setenv(f"CODEEVAL_{name}", value)
    with Sandbox() as sandbox:
        settings = Evaluator("problems.jsonl", sandbox=sandbox).verify().to_dict()["settings"]
        assert sandbox.workers == 3
    assert (settings["timeout"], settings["limits"]["memory_bytes"]) == (7, 512 * 2**20)
    assert "tqdm" in settings["packages"]


@pytest.mark.parametrize("name", ["BACKEND", "ISOLATION", "PYTHON"])
def test_variables_set_the_sandbox(monkeypatch, name):
    monkeypatch.setenv(f"CODEEVAL_{name}", "no-such-thing")
    with pytest.raises((SettingError, HarnessError), match="no-such-thing"), Sandbox() as sandbox:
        sandbox.run_script("")


def test_a_lost_key_or_a_changed_kind_is_found_and_an_addition_is_not():
    released = keys_of({"a": [{"b": 1}], "c": None, "d": "text"})
    assert lost_keys(released, {"a": [{"b": 0.5, "new": 1}], "c": [], "d": "", "new": 1}) == []
    assert lost_keys(released, {"a": [{}], "d": 1}) == ["/a[]/b", "/a[]/b: number", "/c", "/d: text"]
