"""`codeeval setup`, on wheels that the tests make, so that nothing is fetched."""

import os
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from codeeval import HarnessError, InputError, Sandbox, evaluate
from codeeval._setup import build as building
from codeeval._setup.build import build
from codeeval._setup.plan import environment_of, make_plan
from problems import catalog
from problems.environment import Environment
from problems.formats import bigcodebench, humaneval
from tests.running import codeeval

TOY = Environment(name="toy", pins=("toy-a==1.0", "toy-b==1.0"), heavy=("toy-b",))
OWN_VERSION = "{}.{}".format(*sys.version_info)
FAKE_NLTK = """
import os, types
data = types.SimpleNamespace(path=[os.environ["NLTK_DATA"]])
def download(name, download_dir):
    return False
"""
FAKE_SEABORN = """
import os
def get_data_home():
    return os.environ["SEABORN_DATA"]
def load_dataset(name):
    return open(f"{get_data_home()}/{name}.csv").read()
"""


def write_wheel(folder, module, version, source):
    info, file = f"{module}-{version}.dist-info", f"{module}/__init__.py"
    with zipfile.ZipFile(folder / f"{module}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(file, source)
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {module}\nVersion: {version}\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", f"{file},,\n{info}/METADATA,,\n{info}/WHEEL,,\n{info}/RECORD,,\n")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """`TOY` without its heavy package, and with a stand-in for NLTK."""
    root = tmp_path_factory.mktemp("setup")
    for version in ("1.0", "2.0"):
        write_wheel(root, "toy_a", version, f"STEP = {version}")
    write_wheel(root, "nltk", "1.0", FAKE_NLTK)
    (root / "data/corpora/words").mkdir(parents=True)
    (root / "data/corpora/words/en").write_text("word")
    environment = replace(TOY, pins=(*TOY.pins, "nltk==1.0"), nltk_data=("corpora/words", "corpora/absent"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(root / "cache"))
        patch.setenv("NLTK_DATA", str(root / "data"))
        patch.setenv("PIP_NO_INDEX", "1")
        patch.setenv("PIP_FIND_LINKS", str(root))
        patch.setattr(building.shutil, "which", lambda name: None)
        build(environment, plan_of(environment, light=True))
        yield environment


def plan_of(environment, python=None, light=False, only=()):
    return make_plan(environment, python, light=light, only=only)


def builds_of(environment):
    return list(environment.link.parent.glob(f"{environment.name}.*"))


def test_the_set_runs_under_its_environment_unless_another_python_is_chosen(built, problem_file, monkeypatch):
    monkeypatch.setattr(catalog, "FORMATS", [replace(humaneval.FORMAT, environment=built)])
    samples = [{"task_id": "inc", "completion": "    import toy_a\n    return x + toy_a.STEP\n"}]
    score = evaluate(samples, problems=problem_file(), k=1)
    assert score.pass_at_k[1].value == 1
    assert score.settings["packages"] == {"nltk": "1.0", "toy-a": "1.0"}
    assert any(
        "lacks 1 of this set's packages: toy-b. `codeeval setup toy`" in note for note in score.warnings
    )
    with Sandbox(workers=1, python=sys.executable) as sandbox:
        score = evaluate(samples, problems=problem_file(), k=1, sandbox=sandbox)
    assert score.missing_modules == {"toy_a": 1}
    assert any("toy-a, toy-b" in note and "`codeeval setup toy`" in note for note in score.warnings)


def test_running_it_again_installs_nothing_and_names_the_data_that_is_lacking(built, capfd):
    before = builds_of(built)
    build(built, plan_of(built, light=True))
    said = capfd.readouterr().err
    assert builds_of(built) == before == [built.link.resolve()]
    assert "Installing" not in said
    assert "some of NLTK's data could not be fetched" in said
    assert sorted(os.listdir(built.link / "nltk_data/corpora")) == ["words", "words.zip"]


def test_samples_find_seaborns_data(built, tmp_path, problem_file, monkeypatch, capfd):
    write_wheel(tmp_path, "seaborn", "1.0", FAKE_SEABORN)
    (tmp_path / "tips.csv").write_text("1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("SEABORN_DATA", str(tmp_path))
    environment = Environment(name="plots", pins=("seaborn==1.0",), seaborn_data=("tips", "absent"))
    build(environment, plan_of(environment))
    assert "some of seaborn's data could not be fetched" in capfd.readouterr().err
    monkeypatch.setattr(catalog, "FORMATS", [replace(humaneval.FORMAT, environment=environment)])
    answer = "    import seaborn\n    return x + int(seaborn.load_dataset('tips'))\n"
    score = evaluate([{"task_id": "inc", "completion": answer}], problems=problem_file(), k=1)
    assert score.pass_at_k[1].value == 1


def test_a_failed_installation_leaves_the_last_environment_as_it_was(built, capfd):
    before = builds_of(built)
    with pytest.raises(HarnessError, match=r"installing 3 packages failed.*--light"):
        build(built, plan_of(built))
    assert "toy-b" in capfd.readouterr().err
    assert builds_of(built) == before
    assert subprocess.run([built.built_python(), "-c", "import toy_a"]).returncode == 0


def test_ctrl_c_leaves_no_environment_that_a_run_would_take(tmp_path):
    python = tmp_path / "python"
    # Answers the question about its version, and interrupts its caller when it is asked to build.
    python.write_text(
        f'#!/bin/sh\n[ "$2" = -c ] && echo "3.10 $0" && exit\nkill -{signal.SIGINT:d} $PPID\nexec sleep 60\n'
    )
    python.chmod(0o755)
    done = codeeval(
        *("setup", "bigcodebench", "--python", python),
        env={"XDG_CACHE_HOME": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert done.returncode == 130
    assert "Run the command again" in done.stderr
    assert [path.name for path in (tmp_path / "codeeval/environments").iterdir()] == [".bigcodebench.lock"]


def test_a_second_build_at_the_same_time_is_refused(built):
    with building._exclusively(built), pytest.raises(InputError, match="another `codeeval setup toy`"):
        build(built, plan_of(built))


def test_under_another_python_the_pins_give_way_and_it_says_so():
    old = replace(TOY, python="2.7")
    loosened = plan_of(old, sys.executable)
    assert loosened.requirements == ("toy-a>=1.0", "toy-b>=1.0")
    assert f"are for Python 2.7. This is {OWN_VERSION}" in loosened.warning
    substituted = plan_of(replace(old, substitutes={OWN_VERSION: ("toy_b==2.0",)}), sys.executable)
    assert substituted.requirements == ("toy-a==1.0", "toy_b==2.0")
    assert "toy_b==2.0" in substituted.warning
    assert plan_of(replace(TOY, python=OWN_VERSION)).warning is None


def test_a_package_that_is_left_out_stays_pinned():
    plan = plan_of(TOY, only=["Toy_B"])
    assert (plan.requirements, plan.constraints) == (("toy-b==1.0",), TOY.pins)


@pytest.mark.parametrize("name", ["bigcodebench", "BigCodeBench-Hard"])
def test_a_name_gives_its_environment_without_the_set(name, tmp_path, monkeypatch):
    monkeypatch.setenv("BIGCODEBENCH_OVERRIDE_PATH", str(tmp_path / "absent.jsonl"))
    assert environment_of(name) is bigcodebench.ENVIRONMENT


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["bigcodebnch"], "did you mean 'bigcodebench'"),
        (["humaneval"], "needs no environment"),
        (["bigcodebench", "--only", "pandas,sciypy"], "did you mean 'scipy'"),
        (["bigcodebench", "--python", str(Path(__file__))], "is not a working Python"),
    ],
)
def test_bad_input_is_refused_before_anything_is_made(arguments, complaint, tmp_path):
    done = codeeval("setup", *arguments, env={"XDG_CACHE_HOME": str(tmp_path)})
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert complaint in done.stderr
