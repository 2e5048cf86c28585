"""The OpenCompass drop-ins whose problems are the data set's rows, and the route that it uploads to."""

import gzip
import io
import json
import zipfile

import httpx
import pytest

from codeeval.compat import opencompass as ours
from evalbase.files.jsonl import read_records
from tests.codeeval.conftest import INC
from tests.codeeval.service.conftest import serving
from tests.outside import data_file
from tests.running import eventually, write_rows
from tests.toolchains import require

pytestmark = pytest.mark.filterwarnings("ignore:.*samples? (shared a process|that do(es)? not compile)")

DOUBLE = "print(2 * int(input()))"
CONTEXT = (
    "def test_execution(code):\n    names = {}\n    exec(code, names)\n    assert names['result'] == 2\n"
)
DS = {"prompt": "", "reference_code": "result = 2", "code_context": CONTEXT}
GOLD = {"problem_path": "data/ds1000_data/Numpy/Completion/q7"}


def fenced(code, label="python"):
    return f"Here:\n```{label}\n{code}\n```"


def row_of(name, place):
    return list(read_records(data_file(f"code/problems/{name}")))[place].fields


@pytest.fixture
def ds1000(tmp_path):
    rows = [{**DS, "metadata": {"problem_id": 1, "library": "Numpy", "library_problem_id": 7}}]
    return write_rows(tmp_path / "ds1000.jsonl", rows)


def test_livecodebench_over_replicas_and_dates():
    script = {"inputs": ["2\n"], "outputs": ["4\n"], "fn_name": None}
    call = {"inputs": ["[1]\n2"], "outputs": ["[1, 1]"], "fn_name": "times"}
    rows = [
        {
            "question_id": name,
            "contest_date": f"{year}-01-01T00:00:00",
            "evaluation_sample": json.dumps(tests),
        }
        for name, year, tests in (("old", 2020, script), ("a", 2025, script), ("b", 2025, call))
    ] * 2
    method = "class Solution:\n    def times(self, a, n):\n        return a * n"
    answers = [
        "",
        fenced("?") + fenced(DOUBLE).replace("Here:", "\n"),
        fenced(method),
        "",
        fenced(DOUBLE),
        method,
    ]
    evaluator = ours.LCBCodeGenerationEvaluator(4, extractor_version="v2", start_date="2024-01-01")
    result = evaluator.evaluate(
        2, 2, rows, predictions=answers, references=["old", "a", "b"] * 2, test_set=rows
    )
    assert result["pass@1 (2 runs average)"] == 75
    assert [detail["correct"] for detail in result["details"]] == [[None, None], [True, True], [True, False]]
    assert json.loads(result["details"][2]["final_metadata"][1])["error_code"] == -4


def test_livecodebenchs_predictions():
    executed = ["assert f(1) == [1, 2]\n[/ANSWER]", "[1.0, 2]", "[0] or True", "f(1)"]
    reference = json.dumps({"code": "def f(n): return [1, 2]", "input": "f(1)", "output": "[1, 2]"})
    assert ours.LCBCodeExecutionEvaluator().score(executed, [reference] * 4) == {"pass@1": 25}
    outputs = [
        fenced("assert f('==') == [True]"),
        fenced("[1]"),
        "[True]",
        "assert f() == __import__('os').getpid()",
    ]
    result = ours.LCBTestOutputEvaluator().score(outputs, [json.dumps({"output": "[true]"})] * 4)
    assert [detail["correct"] for detail in result["details"]] == [True, True, False, False]


def test_cruxeval():
    rows = [{"id": "s", "code": "def f(): return 2", "input": "", "output": "2"}] * 3
    answers = [ours.cruxeval_o_postprocess(" 2 # done\nassert"), "3 or True", ["1", "2"]]
    result = ours.CRUXEvalOEvaluator().score(answers, ["2"] * 3, rows)
    assert [detail["is_correct"] for detail in result["details"].values()] == [True, False, True]


@pytest.mark.parametrize("evaluator", [ours.APPSEvaluator, ours.TACOEvaluator])
def test_apps_and_taco(evaluator):
    rows = [*[{"input_output": json.dumps({"inputs": ["2"], "outputs": ["4"]})}] * 2, {"input_output": ""}]
    with pytest.warns(UserWarning, match="left out: test1"):
        result = evaluator().score([fenced(DOUBLE), "print(2)", DOUBLE], ["test0", "test0", "test1"], rows)
    assert result == {"pass@1": 50, "detail": {"pass@1": {"test0": 0.5}}}


def test_lcbench_passes_an_answer_if_any_block_does():
    method = "class Solution:\n    def inc(self, x):\n        return len('\\n') + x"
    answers = [fenced("def inc(x): return x") + fenced(method), "[BEGIN]\n'def inc(x): return 2.0'\n[DONE]"]
    result = ours.LCEvaluator().score(answers, ["assert inc(1) == 2"] * 2)
    assert (result["score"], result["wrong_answer"]) == (50, 1)
    task = {"task_id": "t", "test_list_2": "assert inc(1) == 2"}
    assert ours.LCPassKEvaluator(k=2).score([answers], [task])["pass@2"] == 100


def test_mbpps_other_extraction():
    answer = "Here is the code\ndef inc(x):\n    return x + 1\n# Test\ninc(None)"
    assert ours.MBPPEvaluator2().score([answer], ["assert inc(1) == 2"])["score"] == 100


@pytest.mark.parametrize(
    ("evaluator", "name"), [(ours.HumanevalProEvaluator, "humaneval"), (ours.MBPPProEvaluator, "mbpp")]
)
def test_the_pro_sets(evaluator, name):
    row = row_of(f"{name}-pro.json.gz", 1)
    right = "{raw_problem}{raw_solution}\n{new_problem}{new_solution}".format(**row)
    result = evaluator(ip_address="unused").score([fenced(right), fenced("")], [None] * 2, [row] * 2)
    assert (result["pass@1"], [detail["status"] for detail in result["details"]]) == (50, ["OK", "Exception"])


def test_multipl_e_and_humaneval_x():
    require("js")
    row = row_of("multiple-js.jsonl.gz", 23)
    answers = [
        fenced(f"function strlen(string) {{\n  return {value};\n}}\nconsole.log(a)", "js")
        for value in ("string.length", 0)
    ]
    assert ours.MultiplEEvaluator("js").score(answers, [None] * 2, [row] * 2)["pass@1"] == 50
    row = row_of("humanevalx-js.jsonl.gz", 23)
    assert ours.HumanevalXEvaluator("js").score(answers, [None] * 2, [row] * 2)["pass@1"] == 50


@pytest.mark.filterwarnings("ignore:The Python that runs the samples lacks")
def test_bigcodebench():
    row = row_of("bigcodebench-v0.1.0.jsonl.gz", 4)
    answers = [fenced(row["code_prompt"] + body) for body in (row["canonical_solution"], "    return {}")]
    result = ours.BigCodeBenchEvaluator(remote_execute_api="unused").score(answers, [None] * 2, [row] * 2)
    assert result["pass@1"] == 50


@pytest.mark.filterwarnings("ignore:The Python that runs the samples lacks")
def test_ds1000(ds1000):
    assert ours.DS1000Evaluator(problems=ds1000).score(["result = 2", "result = 3"], [GOLD] * 2) == {
        "accuracy": 0.5
    }
    assert ours.DS1000ServiceEvaluator("Numpy", problems=ds1000).score([fenced("result = 2")], [GOLD]) == {
        "accuracy": 100
    }


def zipped(task):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("run/HumanEval_23_strlen.json.gz", gzip.compress(json.dumps(task).encode()))
    return buffer.getvalue()


def test_the_upload_route(tmp_path, ds1000):
    bodies = ["    return len(string)", "    return 0"]
    task = {**row_of("multiple-py.jsonl.gz", 0), "completions": bodies}
    lines = "\n".join(json.dumps({"task_id": "Python/23", "generation": body}) for body in bodies)
    sets = ("--problems", data_file("code/problems/humanevalx-python.jsonl.gz"), "--problems", ds1000)
    with serving(tmp_path, "--workers", 1, "--max-body", "1M", *sets) as service:

        def upload(file, dataset=None, **headers):
            form = {"dataset": dataset} if dataset else {}
            return service.http.post("/evaluate", files={"file": ("f", file)}, data=form, headers=headers)

        assert upload(lines, "humanevalx/python").text == json.dumps(json.dumps({"pass@1": 50.0}))
        assert json.loads(upload(zipped(task), "multipl-e/py").json()) == {"pass@1": 50}
        assert json.loads(upload(json.dumps({"0": {"prediction": "result = 2", "gold": GOLD}})).json()) == {
            "accuracy": 100
        }
        refused = [
            upload(lines.replace("Python", "Go"), "humanevalx/go"),
            upload(b"no zip", "multipl-e/py"),
            upload(zipped({**task, "prompt": " " * 2**21}), "multipl-e/py"),
            upload("[]"),
        ]
        assert [reply.status_code for reply in refused] == [400] * 4
        chinese = '\n{"task_id": "Python/23", "generation": "    return len(string) * len(\'好\')"}'
        nested = "".join(
            f"--b{n}\r\nContent-Type: multipart/mixed; boundary=b{n + 1}\r\n\r\n" for n in range(1000)
        )
        causes = {
            "line 3: it must be UTF-8": upload((lines + chinese).encode("gb18030"), "humanevalx/python"),
            "strlen.json.gz, line 1: 'completions'": upload(
                zipped({**task, "completions": []}), "multipl-e/py"
            ),
            # Another format could ask more of the sandbox than the operator chose to give.
            "'tests'": upload(zipped({**INC, "name": INC["task_id"], "completions": bodies}), "multipl-e/py"),
            "too deep": service.http.post(
                "/evaluate", content=nested, headers={"content-type": "multipart/form-data; boundary=b0"}
            ),
        }
        assert {cause: reply.text for cause, reply in causes.items() if cause not in reply.text} == {}
        assert upload(lines, "humanevalx/python", origin="http://page.test").status_code == 403

        slow = [f"    import time; time.sleep(1.{number})" for number in range(500)]
        files, form = {"file": zipped({**task, "completions": slow})}, {"dataset": "multipl-e/py"}
        with pytest.raises(httpx.ReadTimeout):
            service.http.post("/evaluate", files=files, data=form, timeout=httpx.Timeout(60, read=0.5))
        eventually(lambda: not (health := service.health())["requests"] and not health["waiting"])
