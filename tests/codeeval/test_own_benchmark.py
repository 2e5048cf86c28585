"""A team's own tests through each command, starting from what `codeeval init` writes."""

import json
import re
import shlex

import pytest

from codeeval import Evaluator
from tests.codeeval.service.conftest import serving
from tests.problems.test_task_folders import REFERENCE, TASK, TESTS, write
from tests.running import codeeval, read_rows, write_rows

UNITTEST = """
import unittest

class IncTests(unittest.TestCase):
    def test_one(self):
        self.assertEqual(inc(1), 2)
"""


@pytest.fixture
def example(tmp_path):
    assert codeeval("init", cwd=tmp_path).returncode == 0
    return tmp_path


def test_the_printed_commands_work(tmp_path):
    shown = codeeval("init", "my benchmark", cwd=tmp_path).stdout
    (_, name), *commands = map(shlex.split, re.findall(r"^  (.+)", shown, re.MULTILINE))
    folder = tmp_path / name
    done = [codeeval(*words[1:], cwd=folder) for words in commands]
    assert [each.returncode for each in done] == [0, 0, 0], done
    assert re.search(r"pass@1 +0.5000", done[1].stdout)
    rows = read_rows(folder / "samples.jsonl_results.jsonl")
    assert [(row["tests_passed"], row["tests_total"]) for row in rows] == [(7, 7), (5, 7), (3, 3), (2, 3)]
    assert all(row["sealed"] for row in rows)
    page = (folder / "samples.jsonl_results.html").read_text(encoding="utf-8")
    assert "which starts empty" in page
    assert "test_removing_too_many_changes_nothing" in page


def test_init_overwrites_nothing(example):
    (example / "samples.jsonl").write_text("mine")
    (example / "tasks/duration/prompt.md").unlink()
    shown = codeeval("init", cwd=example).stdout
    assert re.findall(r"wrote (.+)", shown) == ["tasks/duration/prompt.md"]
    assert (example / "samples.jsonl").read_text() == "mine"


def test_init_refuses_a_file_for_its_folder(example):
    done = codeeval("init", "samples.jsonl", cwd=example)
    assert done.returncode == 2
    assert "name another folder" in done.stderr


def test_generate_asks_for_each_task_and_scores_it(example):
    answer = read_rows(example / "samples.jsonl")[2]["completion"]
    (example / "bot.py").write_text(
        f"def ask(prompt):\n    return {answer!r} if 'Inventory' in prompt else 'No.'\n"
    )
    flags = ("--function", "bot:ask", "--problems", "tasks", "--evaluate", "--k", "1", "--json")
    done = codeeval("generate", "new.jsonl", *flags, cwd=example)
    assert json.loads(done.stdout)["pass@1"] == 0.5, done.stderr


def test_the_service_scores_a_folder(example):
    request = {
        "problems": "tasks",
        "samples": read_rows(example / "samples.jsonl"),
        "extract": "chat",
        "k": [1],
    }
    with serving(example, "--problems", example / "tasks", "--workers", 1) as service:
        reply = service.http.post("/v1/score", json=request).raise_for_status().json()
    assert [row["passed"] for row in reply["results"]] == [True, False, True, False]


def test_helpers_and_data_are_found_and_the_reference_is_not(tmp_path, sandbox):
    files = {
        "test_inc.py": None,
        "conftest.py": "import pytest\n\n@pytest.fixture\ndef given():\n    return int(open('data/n.txt').read())\n",
        "tests/oracle.py": "def wanted(n):\n    return n + 1\n",
        "tests/inc_test.py": "from oracle import wanted\nfrom solution import inc\n\n"
        "def test_inc(given):\n    assert inc(given) == wanted(given)\n",
        "data/n.txt": "41",
    }
    task = write(tmp_path / "set" / "inc", {**TASK, **files})
    evaluator = Evaluator(task.parent, sandbox=sandbox)
    assert evaluator.check("inc", REFERENCE).passed
    assert evaluator.check("inc", "def inc(x): return x").failed_tests == ("tests/inc_test.py::test_inc",)
    for path in ("solution.py", task / "solution.py"):
        copying = f"source = open({str(path)!r}).read()\nassert 'x' ' + 1' in source\nexec(source)"
        assert evaluator.check("inc", copying).passed is False


@pytest.mark.parametrize("tests", [TESTS, UNITTEST], ids=["pytest", "unittest"])
def test_a_file_of_rows(tests, tmp_path, sandbox):
    path = write_rows(tmp_path / "p.jsonl", [{"task_id": "inc", "prompt": "Add one.", "test": tests}])
    evaluator = Evaluator(path, sandbox=sandbox)
    answers = (REFERENCE, "def inc(x): return x", "")
    assert [evaluator.check("inc", answer).passed for answer in answers] == [True, False, False]


def test_a_test_that_yields_is_not_the_samples_failure(tmp_path, sandbox):
    inner = "def test_b():\n    def ones():\n        yield 1\n    assert inc(*ones()) == 2\n"
    sources = {"own": f"{TESTS}def test_a():\n    yield inc, 1\n", "inner": TESTS + inner}
    rows = [{"task_id": name, "prompt": "", "test": source} for name, source in sources.items()]
    evaluator = Evaluator(write_rows(tmp_path / "p.jsonl", rows), sandbox=sandbox)
    verdict = evaluator.check("own", REFERENCE)
    assert verdict.passed is None
    assert "'yield' keyword is allowed in fixtures, but not in tests (test_a)" in verdict.message
    assert evaluator.check("inner", REFERENCE).passed


@pytest.mark.parametrize("named_in", ["solution.py", "prompt.md"])
def test_an_answer_may_import_a_module_of_its_task(named_in, tmp_path, sandbox):
    answer = "from steps import STEP\ndef inc(x): return x + STEP\n"
    modules = {"steps.py": "import sizes.small\nSTEP = sizes.small.ONE\n", "sizes/small.py": "ONE = 1\n"}
    files = {**TASK, "solution.py": None, named_in: answer, **modules, "oracle.py": "TWO = 2\n"}
    evaluator = Evaluator(write(tmp_path / "set" / "inc", files).parent, sandbox=sandbox)
    verdict = evaluator.check("inc", answer)
    assert (verdict.passed, verdict.sealed) == (True, True)
    assert evaluator.check("inc", "from oracle import TWO\ndef inc(x): return TWO").missing_module == "oracle"
