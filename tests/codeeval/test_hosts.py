"""The command on hosts and interpreters unlike this one."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from codeeval import Evaluator, Sandbox
from sandbox import bubblewrap
from sandbox.host import usable_cores
from tests.outside import ROOT, unavailable
from tests.running import codeeval, read_rows

INSTALLED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "codeeval-tests")
EXAMPLE = ["evaluate", ROOT / "examples/samples.jsonl", "--timeout", "auto", "--json"]


def under_filter(rules, flags=0):
    """A prefix that runs a command under a seccomp filter, as a container or an old kernel would be."""
    program = f"""
import os, sys
from sandbox.guest import kernel, seccomp
kernel.prctl(kernel.SET_NO_NEW_PRIVILEGES, 1)
seccomp.install({{{rules}}}, seccomp.ALLOW, {flags})
sys.exit(os.spawnv(os.P_WAIT, sys.argv[1], sys.argv[1:]))
"""
    return [sys.executable, "-c", program]


NO_LANDLOCK = under_filter("'landlock_create_ruleset': seccomp.UNKNOWN")


def example_score(tmp_path, *flags, **options):
    run = codeeval(*EXAMPLE, "--output", tmp_path / "results", *flags, **options)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def findings(*flags, **options):
    run = codeeval("doctor", "--json", *flags, **options)
    assert run.stdout, run.stderr
    printed = json.loads(run.stdout)
    assert printed["doctor_format"] == 1
    return run.returncode, printed["findings"]


def assert_all_stopped(*flags, **options):
    code, found = findings(*flags, **options)
    if Path("/proc/sys/kernel/yama").exists():  # which may stop this one with no sandbox too
        assert found.pop("reading its parent's memory") != "not_stopped"
    assert (code, {name: finding for name, finding in found.items() if finding != "stopped"}) == (0, {})


def test_doctor_finds_every_protection():
    assert_all_stopped()


def test_doctor_finds_what_no_isolation_lacks():
    code, found = findings("--isolation", "none")
    assert (code, found["reading outside its folder"], found["using too much memory"]) == (
        3,
        "not_stopped",
        "stopped",
    )


def test_with_nothing_to_confine_with_nothing_runs(tmp_path):
    bare = {"PATH": "", "DOCKER_HOST": f"unix://{tmp_path}/no-engine"}
    run = codeeval(*EXAMPLE, "--output", tmp_path / "results", before=NO_LANDLOCK, env=bare)
    assert (run.returncode, run.stdout, list(tmp_path.iterdir())) == (3, "", [])
    assert all(choice in run.stderr for choice in ("Landlock", "bubblewrap", "Docker", "--isolation none"))
    score = example_score(tmp_path, "--isolation", "none", before=NO_LANDLOCK, env={"PATH": ""})
    assert score["settings"]["isolation"] == "none"


def test_without_landlock_bubblewrap_is_used_and_named(tmp_path):
    if not bubblewrap.works():
        unavailable("needs bubblewrap")
    score = example_score(tmp_path, before=NO_LANDLOCK)
    assert (score["pass@1"], score["settings"]["isolation"]) == (0.375, "bubblewrap")


@pytest.mark.parametrize("step", ["landlock_restrict_self", "seccomp", "capset"])
def test_a_step_of_confinement_that_fails_stops_the_run(tmp_path, step):
    run = codeeval(
        *EXAMPLE, "--output", tmp_path / "results", before=under_filter(f"{step!r}: seccomp.REFUSE")
    )
    assert (run.returncode, run.stdout, list(tmp_path.iterdir())) == (3, "", [])
    assert f"cannot confine: [Errno 1] {step}" in run.stderr


def test_a_host_that_has_taken_the_seccomp_listener_loses_no_protection(tmp_path):
    taken = under_filter("'chroot': seccomp.ASK_GATE", flags=8)
    assert example_score(tmp_path, before=taken)["pass@1"] == 0.375
    assert_all_stopped(before=taken)


def test_limits_above_the_hosts_are_clamped(tmp_path):
    lowered = ["bash", "-c", 'ulimit -s 8192 -c 0 -n 100 -v 1500000 -f 9000 && exec "$@"', "bash"]
    assert example_score(tmp_path, before=lowered)["pass@1"] == 0.375


@pytest.mark.parametrize("name", ["python-3.8", "python-3.14", "system"])
def test_samples_run_under_another_interpreter(tmp_path, problem_file, name):
    python = Path("/usr/bin/python3") if name == "system" else INSTALLED / name / "bin/python"
    if not python.exists():
        unavailable(f"needs {name}; .ci/install-pythons installs it")
    score = example_score(tmp_path, "--python", python)
    statuses = [row["status"] for row in read_rows(tmp_path / "results")]
    assert statuses[:5] == ["passed", "wrong_answer", "timeout", "wrong_answer", "passed"]
    assert statuses[5] == ("passed" if "numpy" in score["settings"]["packages"] else "missing_module")
    assert name == "system" or name.removeprefix("python-") in score["settings"]["python"]
    assert_all_stopped("--python", python)
    with Sandbox(python=python) as sandbox:
        verdict = Evaluator(problem_file(), sandbox=sandbox).check("inc", "    while x:\n        x *= x\n")
    assert verdict.endless_loop == "while x:"


def test_an_interpreters_own_time_zones_can_be_read():
    python = INSTALLED / "python-3.14/bin/python"
    if not python.exists():
        unavailable("needs python-3.14; .ci/install-pythons installs it")
    with Sandbox(workers=1, python=python) as sandbox:
        outcome = sandbox.run_script("import zoneinfo; zoneinfo.ZoneInfo('Asia/Tokyo')")
    assert outcome.passed, outcome.stderr


def as_ordinary_user():
    """Root's interpreter may lie where no one else can read it, so the user gets a view with those folders open."""
    if os.geteuid() != 0:
        return []
    if not bubblewrap.works():
        unavailable("needs bubblewrap")
    needed = sorted({str(ROOT), sys.prefix, sys.base_prefix})
    closed = {parent for path in needed for parent in Path(path).parents if not parent.stat().st_mode & 0o001}
    view = ["bwrap", "--dev-bind", "/", "/", "--cap-add", "ALL"]
    view += [word for folder in sorted(closed) for word in ("--tmpfs", str(folder))]
    view += [word for path in needed for word in ("--dir", path, "--ro-bind", path, path)]
    return [*view, "setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--inh-caps=-all"]


def test_an_ordinary_user_has_every_protection():
    nobody = as_ordinary_user()
    assert json.loads(codeeval("doctor", "--json", before=nobody).stdout)["host"]["user"] == "not root"
    assert_all_stopped(before=nobody)
    run = codeeval(*EXAMPLE, "--output", os.devnull, before=nobody)
    assert json.loads(run.stdout)["pass@1"] == 0.375


def refused_grants(before, **settings):
    """What the settings record, the names of the probes that fail, and what the user is told."""
    program = "import json, sys, tests.sandbox.grants as grants; grants.report(**json.loads(sys.argv[1]))"
    command = [*before, sys.executable, "-c", program, json.dumps(settings)]
    run = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert run.returncode == 0, run.stderr
    return *json.loads(run.stdout), run.stderr


@pytest.mark.parametrize("isolation", ["landlock", "bubblewrap"])
def test_an_ordinary_user_has_every_grant(isolation):
    if not bubblewrap.works():
        unavailable("needs user namespaces and bubblewrap")
    granted, failed, _ = refused_grants(as_ordinary_user(), isolation=isolation)
    assert (all(granted.values()), failed) == (True, [])


def test_a_host_without_namespaces_refuses_what_rests_on_them_and_says_so():
    before = [*as_ordinary_user(), *under_filter("'unshare': seccomp.REFUSE")]
    granted, failed, said = refused_grants(before, isolation="landlock")
    assert granted == {"file_modes": True, "loopback": False, "semaphores": False}
    assert failed == ["pool", "queue", "manager", "tcp", "udp", "facts about a child"]
    assert "cannot use a private loopback" in said


def test_the_worker_count_follows_affinity():
    one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    assert json.loads(codeeval("doctor", "--json", before=one_core).stdout)["host"]["workers"] == 1


@pytest.mark.parametrize(
    ("membership", "filesystem", "files", "cores"),
    [
        ("0::/pod/box", "cgroup2 cgroup2 rw", {"pod/box/cpu.max": "max 100000"}, 64),
        (
            "0::/pod/box",
            "cgroup2 cgroup2 rw",
            {"pod/box/cpu.max": "max 100000", "pod/cpu.max": "250000 100000"},
            3,
        ),
        ("0::/", "cgroup2 cgroup2 rw", {"cpu.max": "50000 100000"}, 1),
        (
            "2:cpu,cpuacct:/a",
            "cgroup cgroup rw,cpu,cpuacct",
            {"a/cpu.cfs_quota_us": "-1", "a/cpu.cfs_period_us": "9"},
            64,
        ),
        (
            "2:cpu,cpuacct:/a",
            "cgroup cgroup rw,cpu,cpuacct",
            {"a/cpu.cfs_quota_us": "18", "a/cpu.cfs_period_us": "9"},
            2,
        ),
    ],
)
def test_the_worker_count_follows_a_cpu_quota(tmp_path, monkeypatch, membership, filesystem, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    (tmp_path / "cgroup").write_text(f"{membership}\n")
    (tmp_path / "mountinfo").write_text(f"30 20 0:26 / {tmp_path}/groups rw shared:9 - {filesystem}\n")
    for name, content in files.items():
        (tmp_path / "groups" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "groups" / name).write_text(f"{content}\n")
    assert usable_cores(tmp_path) == cores
