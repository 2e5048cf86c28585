"""Reading a team's folder of tasks. tests/codeeval/test_own_benchmark.py scores one."""

import json
import os

import pytest

from evalbase.errors import InputError
from problems.catalog import load_problems
from problems.problem import StdioExamples
from problems.samples import read_samples
from problems.task_folders import listing
from sandbox.needs import Needs
from tests.running import write_rows

PROMPT = "写一个函数 inc，返回参数加一以后的结果。\n"
TESTS = "from solution import inc\n\ndef test_inc():\n    assert inc(1) == 2  # 这是一个很简单的测试\n"
REFERENCE = "def inc(x):\n    return x + 1  # 参考答案：直接返回加一的结果\n"
TASK = {"prompt.md": PROMPT, "test_inc.py": TESTS, "solution.py": REFERENCE}


def write(folder, files):
    for name, content in files.items():
        if content is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "set" / "add_one", TASK).parent


def only(root):
    [problem] = load_problems(root).problems.values()
    return problem


def test_each_file_has_its_place(root):
    helpers = {"conftest.py": "", "tests/oracle.py": "A = 1\n", "tests/more_test.py": TESTS}
    write(root / "add_one", {**helpers, "data/a.bin": b"\xff\r\n"})
    problem = only(root)
    assert (problem.task_id, problem.prompt, problem.reference) == ("add_one", PROMPT, REFERENCE)
    assert problem.tests.files == {**helpers, "test_inc.py": TESTS}
    assert problem.tests.data == {"data/a.bin": b"\xff\r\n"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_how_files_were_saved_does_not_matter(root, tmp_path, encoding):
    names = {"prompt.md": "Prompt.TXT", "test_inc.py": "Test_Inc.PY", "solution.py": "SOLUTION.py"}
    saved = {names[name]: text.replace("\n", "\r\n").encode(encoding) for name, text in TASK.items()}
    assert only(write(tmp_path / "other" / "add_one", saved).parent) == only(root)


def test_a_declared_encoding_follows_the_text(root):
    write(root / "add_one", {"test_inc.py": f"#!python\n# -*- coding: gbk -*-\n{TESTS}".encode("gbk")})
    assert only(root).tests.files["test_inc.py"] == f"#!python\n# -*- coding: utf-8 -*-\n{TESTS}"


def test_litter_and_old_references_are_left_out(root):
    before = only(root)
    copies = ["__pycache__/solution.cpython-311.pyc", ".pytest_cache/a", ".solution.py.swp", "solution.py~"]
    write(root / "add_one", dict.fromkeys([*copies, "solution.py.bak", "solution_old.py"], REFERENCE))
    write(root, {".git/test_a.py": "", "__MACOSX/a/prompt.md": "", "env/pyvenv.cfg": "", "README.md": ""})
    assert only(root) == before
    assert not load_problems(root).warnings


def test_a_helper_that_tests_name_is_kept(root):
    write(root / "add_one", {"reference_data.py": "", "tests.py": "import reference_data"})
    assert set(only(root).tests.files) == {"reference_data.py", "test_inc.py", "test_tests.py"}


def test_a_base_class_of_tests_is_a_helper(root):
    write(root / "add_one", {"testbase.py": TESTS, "test_inc.py": "from testbase import *"})
    assert set(only(root).tests.files) == {"testbase.py", "test_inc.py"}


def test_a_folder_that_is_no_task_is_named(root):
    problems = load_problems(write(root, {"docs/notes.md": ""}))
    assert list(problems.problems) == ["add_one"]
    assert "left out: docs" in problems.warnings[0]


def test_one_task_can_be_named_alone(root):
    write(root, {"benchmark.json": '{"benchmark_format": 1, "cpu_seconds": 2}'})
    assert only(root / "add_one") == only(root)
    assert load_problems(root / "add_one").cpu_seconds == 2


def test_apps_folders_are_told_from_a_task_with_such_a_data_file(root, tmp_path):
    cases = {"input_output.json": json.dumps({"inputs": ["1"], "outputs": ["2"]})}
    assert "input_output.json" in only(write(root / "add_one", cases).parent).tests.data
    assert isinstance(only(write(tmp_path / "apps" / "0001", cases).parent).tests, StdioExamples)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"b/prompt.md": PROMPT}, "b: has no tests; add a file named test_"),
        ({"b/tests/test_b.py": TESTS}, "b: has no prompt.md"),
        ({"b/c/prompt.md": PROMPT, "b/c/test_c.py": TESTS}, "b: .* directly in the set's folder"),
        ({"add_one/prompt.txt": PROMPT}, "has both prompt.md and prompt.txt"),
        ({"add_one/prompt.md": " \n"}, "prompt.md: is empty"),
        ({"add_one/Solution.py": REFERENCE}, "same file as Solution.py"),
        ({"add_one/tests/solution.py": REFERENCE}, "tests/solution.py: would show samples a reference"),
        ({"add_one/solution/__init__.py": ""}, "the place of the sample's module"),
        ({"add_one/test_inc.py": b"a = 1\nb = '\xe9'\n"}, "test_inc.py, line 2: is not valid UTF-8"),
        ({"add_one/" + os.fsdecode(b"\xb2\xe2.txt"): ""}, "rename it"),
        ({"add_one/testEdges.py": TESTS}, "testEdges.py: defines tests that would not run"),
        ({"add_one/test_edges.py.txt": TESTS}, "rename it to test_edges.py"),
        ({"add_one/Solution.py.TXT": REFERENCE}, "rename it to Solution.py"),
        ({"conftest.py": ""}, "conftest.py: is outside every task"),
    ],
)
def test_a_fault_names_its_file(root, files, cause):
    with pytest.raises(InputError, match=cause):
        load_problems(write(root, files))


def test_an_empty_folder_points_to_the_example(tmp_path):
    with pytest.raises(InputError, match=r"holds no problems.*codeeval init"):
        load_problems(tmp_path)


@pytest.mark.parametrize(
    ("link", "target", "cause"),
    [
        ("add_one/data.txt", "../../outside/a.txt", "leads out of"),
        ("add_one/data", "../../outside", "leads out of"),
        ("task", "../outside", "leads out of"),
        ("benchmark.json", "../outside/a.txt", "inside the set's folder"),
        ("add_one/data.txt", "solution.py", "would show samples a reference"),
        ("add_one/data.txt", "gone", "link to nothing"),
        ("task", "gone", "link to nothing"),
        ("add_one/loop", ".", "link that loops"),
    ],
)
def test_a_bad_link_is_refused(root, link, target, cause):
    write(root.parent, {"outside/a.txt": "private"})
    (root / link).symlink_to(target)
    with pytest.raises(InputError, match=cause):
        load_problems(root)


def test_tasks_may_share_a_file_by_a_link(root):
    (write(root, {"words.txt": "a"}) / "add_one/words.txt").symlink_to("../words.txt")
    assert only(root).tests.data == {"words.txt": b"a"}


def test_a_pipe_is_not_waited_for(root):
    os.mkfifo(root / "add_one/data")
    with pytest.raises(InputError, match="is a pipe"):
        load_problems(root)


@pytest.mark.parametrize("limit", ["MAX_TASK_FILES", "MAX_TASK_BYTES", "MAX_SET_BYTES"])
def test_a_limit_is_named(root, monkeypatch, limit):
    monkeypatch.setattr(listing, limit, 2)
    with pytest.raises(InputError, match=r"add_one.*the limit of"):
        load_problems(root)


def test_settings(root):
    settings = {
        "packages": ["PyYAML"],
        "processes": 2,
        "loopback": True,
        "cpu_seconds": 0.5,
        "memory_mib": 512,
    }
    text = json.dumps({"benchmark_format": 1, **settings}, indent=2)
    problems = load_problems(write(root, {"Benchmark.JSON": text.encode("utf-8-sig")}))
    assert problems.needs == Needs(packages=("PyYAML",), processes=2, loopback=True)
    assert (problems.cpu_seconds, problems.memory_bytes) == (0.5, 2**29)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"benchmark_format": None}, 'add "benchmark_format": 1'),
        ({"benchmark_format": 2, "new": 1}, "upgrade codeeval"),
        ({"package": []}, "did you mean 'packages'"),
        ({"packages": "pandas"}, "must be a list"),
        ({"packages": ["pandas>=2"]}, "name alone"),
        ({"cpu_seconds": 0}, "'cpu_seconds' must be a number"),
        ({"memory_mib": "2G"}, "'memory_mib' must be a whole number"),
        ({"processes": True}, "'processes' must be a whole number"),
        ({"loopback": "no"}, "true or false"),
    ],
)
def test_a_bad_setting_is_refused(root, settings, cause):
    write_rows(root / "benchmark.json", [{"benchmark_format": 1, **settings}])
    with pytest.raises(InputError, match=f"benchmark.json, line 1: .*{cause}"):
        load_problems(root)


def test_a_folder_of_samples_may_name_a_task_with_an_underscore(root, tmp_path):
    [sample] = read_samples(write(tmp_path / "samples", {"add_one/0.py": REFERENCE}), load_problems(root))
    assert sample.program == REFERENCE


@pytest.mark.parametrize(
    ("given", "run"),
    [
        (TESTS, TESTS),
        ("def test_a(): inc(1)", "from solution import *\ndef test_a(): inc(1)"),
        (
            "from __future__ import annotations",
            "from __future__ import annotations\nfrom solution import *\n",
        ),
    ],
)
def test_a_row_holds_a_task(tmp_path, given, run):
    row = {"task_id": 1, "prompt": PROMPT, "test": given, "reference": REFERENCE}
    problem = only(write_rows(tmp_path / "p.jsonl", [row]))
    assert (problem.tests.files, problem.reference) == ({"test_solution.py": run}, REFERENCE)


@pytest.mark.parametrize(("test", "cause"), [(" ", "is empty"), ("def check(f): f()", "no 'entry_point'")])
def test_a_row_without_tests_for_a_runner_is_refused(tmp_path, test, cause):
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        load_problems(write_rows(tmp_path / "p.jsonl", [{"task_id": 1, "prompt": "", "test": test}]))
