"""Uses an installation with no extras, from a folder that has its own `sandbox.py` and `problems/`.

Run it with the installation's Python: `python use.py package|folder`. With `package`, `problems/` has an __init__.py.
"""

import json
import os
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

BIN = Path(sys.executable).parent
SAMPLES = Path(__file__).resolve().parents[2] / "examples" / "samples.jsonl"
TRACE = Path("imported")
LEAVE_TRACE = f"open({TRACE.name!r}, 'w').close()\n"
# `catalog` is also a module of our `problems`. One import is made at once, and the other only during a call.
USERS_MODEL = """\
import sandbox

def answer(prompt):
    from problems.catalog import BODY
    return sandbox.INDENT + BODY
"""


def run(*command, code=0, **variables):
    environment = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}", **variables}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=600)
    assert done.returncode == code, f"{' '.join(command)}: exit {done.returncode}\n{done.stdout}{done.stderr}"
    return done


def furnish(is_package):
    Path("problems").mkdir()
    if is_package:
        Path("problems/__init__.py").write_text(LEAVE_TRACE)
    Path("problems/catalog.py").write_text(f"{LEAVE_TRACE}BODY = 'return len(string)'\n")
    Path("sandbox.py").write_text(f"{LEAVE_TRACE}INDENT = '    '\n")
    Path("mine.py").write_text(USERS_MODEL)
    Path("samples.jsonl").write_bytes(SAMPLES.read_bytes())


def code_is_scored_and_reported():
    score = json.loads(run("codeeval", "evaluate", "samples.jsonl", "--timeout", "auto", "--json").stdout)
    assert score["pass@1"] == 0.375, score
    run("python", "-m", "codeeval", "report", "samples.jsonl", "--output", "report.html")
    assert "HumanEval/23" in Path("report.html").read_text("utf-8")
    assert not TRACE.exists()


def the_example_benchmark_is_scored():
    run("codeeval", "init", "own")
    flags = ["--problems", "own/tasks", "--extract", "chat", "--json"]
    assert json.loads(run("codeeval", "evaluate", "own/samples.jsonl", *flags).stdout)["pass@1"] == 0.5
    assert not TRACE.exists()


def the_demo_is_scored_and_reported():
    run("python", "-m", "dialeval", "init", ".")
    smoke = ["--cases", "cases/smoke.jsonl", "--json"]
    summary = json.loads(run("dialeval", "run", *smoke, "--output", "reports/a.md", PYTHONPATH=".").stdout)
    assert 0 < summary["overall"] <= 1, summary
    assert all(Path(f"reports/a.{kind}").stat().st_size for kind in ("md", "csv", "html"))
    assert json.loads(run("python3", "run_eval.py", *smoke).stdout)["overall"] == summary["overall"]
    assert not TRACE.exists()


def the_drop_ins_run_as_modules():
    task = {
        "task_id": "a",
        "prompt": "def f():\n",
        "entry_point": "f",
        "test": "def check(f): assert f() == 1",
    }
    Path("tasks.jsonl").write_text(json.dumps(task))
    Path("one.jsonl").write_text(json.dumps({"task_id": "a", "completion": "    return 1"}))
    done = run("python", "-m", "codeeval.compat.human_eval", "one.jsonl", "--problem_file=tasks.jsonl")
    assert "'pass@1': 1.0" in done.stdout, done.stdout
    done = run("python", "-m", "codeeval.compat.evalplus.evaluate", "--", "--help")
    assert "--samples" in done.stdout + done.stderr
    assert not TRACE.exists()


def a_bot_imports_its_own_modules():
    Path("bot.yaml").write_text("system: {type: python, target: 'mine:answer'}")
    summary = json.loads(run("dialeval", "run", "--config", "bot.yaml", "--limit", "2", "--json").stdout)
    assert any(
        "    return len(string)" in path.read_text("utf-8")
        for path in Path(summary["run_dir"]).glob("*.jsonl")
    )


def a_function_imports_its_own_modules():
    flags = ["--function", "mine:answer", "--tasks", "HumanEval/23", "--evaluate", "--json"]
    assert json.loads(run("codeeval", "generate", "new.jsonl", *flags).stdout)["pass@1"] == 1


def a_library_caller_is_told_what_shadows_ours():
    last_line = run("python", "-c", "import dialeval", code=1).stderr.splitlines()[-1]
    assert f"{Path.cwd()}/problems/" in last_line, last_line
    assert "shadows" in last_line
    assert not TRACE.exists()


def a_missing_extra_names_its_command():
    assert "pip install 'codeeval[serve]'" in run("codeeval", "serve", code=2).stderr
    done = run("codeeval", "evaluate", "samples.jsonl", "--backend", "ray", code=2)
    assert "pip install 'codeeval[ray]'" in done.stderr


CHECKS = [
    code_is_scored_and_reported,
    the_example_benchmark_is_scored,
    the_demo_is_scored_and_reported,
    the_drop_ins_run_as_modules,
    a_bot_imports_its_own_modules,
    a_function_imports_its_own_modules,
    a_library_caller_is_told_what_shadows_ours,
    a_missing_extra_names_its_command,
]


def passes(check, is_package):
    label = f"Python {sys.version.split()[0]}: {check.__name__.replace('_', ' ')}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        furnish(is_package)
        try:
            check()
        except Exception:
            print(f"FAIL  {label}\n{traceback.format_exc()}", flush=True)
            return False
    print(f"ok    {label}", flush=True)
    return True


if __name__ == "__main__":
    is_package = {"package": True, "folder": False}[sys.argv[1]]
    results = [passes(check, is_package) for check in CHECKS]
    sys.exit(0 if all(results) else 1)
