"""Problems that read standard input, answered in other languages: in `evaluate`, the rewards and `generate`."""

import json
from dataclasses import replace

import pytest

from codeeval import Evaluator, InputError, Limits, Sandbox, SettingError, report
from codeeval._generation.prompts import make_prompts
from codeeval._grading.runners import Runner
from codeeval._languages import all_languages, find_language
from codeeval._languages.choice import answered_in
from codeeval.rewards import CodeReward, compute_score
from problems.catalog import load_problems
from tests.backends import settings_for
from tests.codeeval.in_process import codeeval
from tests.running import read_rows, write_rows
from tests.toolchains import in_language, installed, require

CASES = {"inputs": ["21\n", "0\n", "5\n"], "outputs": ["42\n", "0\n", "10\n"]}
TWICE = {"problem_id": 1, "question": "Double a number.", "input_output": json.dumps(CASES)}
BASH = "read -r n; echo $((2 * n))"
C = '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d", 2 * n); }'


@pytest.fixture
def problems(tmp_path):
    return write_rows(tmp_path / "problems.jsonl", [TWICE])


@pytest.fixture
def check(sandbox, problems):
    def check(language, source, **options):
        with installed():
            return Evaluator(problems, language=language, sandbox=sandbox).check(1, source, **options)

    return check


@pytest.mark.parametrize("language", [in_language(language.name) for language in all_languages()])
def test_a_script_is_judged_sealed(check, language):
    source = find_language(language).script.good
    right = check(
        language, f"Like so:\n```{language}\n{source}\n```\nIt prints\n```\n42\n```", extract="chat"
    )
    wrong = check(language, source.replace("2 *", "2 +").replace("* 2", "+ 2"))
    assert (right.result, right.sealed) == ("passed", True)
    assert (wrong.status, wrong.failing_test, wrong.returned.strip("'\\n")) == (
        "wrong_answer",
        "test 1",
        "23",
    )


def test_a_failure_has_the_compilers_or_the_programs_message(check):
    broken = check("c++", "int main() { return missing; }")
    thrown = check("js", "console.log(42); throw new Error('on purpose');")
    assert (broken.status, broken.exception, "missing" in broken.message) == (
        "syntax_error",
        "BuildError",
        True,
    )
    assert (thrown.status, "on purpose" in thrown.message) == ("runtime_error", True)


def test_each_case_starts_afresh(check):
    assert check("bash", f"[ -e seen ] && exit 1; touch seen; echo exit > main.sh.new; {BASH}").passed


def test_javas_public_class_may_have_any_name(check):
    assert check("java", find_language("java").script.good.replace("Main", "Solution")).passed


def test_a_class_whose_name_fits_no_file_fails_alone(check):
    assert (
        check("java", find_language("java").script.good.replace("Main", "解" * 90)).exception == "BuildError"
    )


def test_a_precompiled_header_is_not_used_where_it_would_change_the_program(check):
    reading = "int main() { int n; std::cin >> n; assert(n > 0); std::cout << 2 * n; }"
    assert check("cpp", f"#define NDEBUG\n#include <bits/stdc++.h>\n{reading}").passed
    assert check("cpp", f"#include <bits/stdc++.h>\n{reading}").failing_test == "test 2"
    assert check("cpp", reading).exception == "BuildError"


def test_a_build_with_further_files_stays_away_from_the_builders_cache(sandbox):
    bash = find_language("bash")
    with installed():
        runner = Runner(
            sandbox, bash, replace(bash.script, build=[["bash", "-c", '[ "$CACHE" != "$HOME" ]']])
        )
    assert [runner.build("", Limits(), given).passed for given in (None, {"plugin": b""})] == [True, False]


def test_a_warm_compiler_keeps_nothing_of_an_earlier_sample(sandbox, problems):
    with Sandbox(workers=1) as one, installed():
        java, typescript = (Evaluator(problems, language=name, sandbox=one) for name in ("java", "ts"))
        script = find_language("java").script.good
        assert java.check(1, f"{script}\nclass Helper {{}}").passed
        assert java.check(1, f"{script}\nclass Other {{ Helper helper; }}").exception == "BuildError"
        script = find_language("ts").script.good
        assert typescript.check(1, f"interface Math {{ extra: number }}\nMath.extra = 1;\n{script}").passed
        assert typescript.check(1, f"Math.extra = 1;\n{script}").exception == "BuildError"
        # tsc reports this in its own library, whose buttons have another `value`.
        assert typescript.check(1, f"interface Node {{ value: boolean }}\n{script}").exception == "BuildError"


@pytest.mark.parametrize("shards", [0, 2])
def test_a_rows_own_language_outranks_the_flag(problems, tmp_path, shards):
    require("c"), require("bash")
    rows = [
        {"task_id": 1, "completion": C},
        {"task_id": 1, "completion": BASH, "language": "Shell"},
        {"task_id": 1, "completion": "print(2 * int(input()))", "language": "python"},
        {"task_id": 1, "completion": C, "language": "en"},
        {"task_id": 1, "completion": C, "language": "bash"},
    ]
    samples = write_rows(tmp_path / "samples.jsonl", rows)
    run = codeeval(
        "evaluate", samples, "--problems", problems, "--language", "C", "--shards", shards, "--json"
    )
    assert json.loads(run.stdout)["settings"]["toolchains"].keys() == {"bash", "c"}
    passed = [row["passed"] for row in read_rows(tmp_path / "samples.jsonl_results.jsonl")]
    assert passed == [True, True, True, True, False]
    assert "Double a number." in report(samples, problems=problems).read_text()


@pytest.mark.parametrize("backend", ["docker", "container", "ray"])
def test_other_backends_give_the_same_verdicts(request, backend, problems):
    rows = []
    with (
        Sandbox(workers=1, shards=int(backend == "ray"), **settings_for(request, backend)) as sandbox,
        installed(),
    ):
        samples = [{"task_id": 1, "completion": text} for text in (C, C.replace("2 *", ""), "?")]
        Evaluator(problems, language="c", sandbox=sandbox).evaluate(samples, k=1, on_row=rows.append)
    assert [row["status"] for row in rows] == ["passed", "wrong_answer", "syntax_error"]


def test_the_flag_needs_a_known_language_and_problems_that_read_input(problems):
    with pytest.raises(InputError, match="did you mean 'rust'"):
        Evaluator(problems, language="russt")
    with pytest.raises(InputError, match="--language cpp is for problems that read standard input"):
        Evaluator("humaneval", language="c++")


def test_a_missing_toolchain_names_its_command_and_gives_no_score(problems, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with (
        Evaluator(problems, language="go") as evaluator,
        pytest.raises(SettingError, match="install golang-go"),
    ):
        evaluator.evaluate([{"task_id": 1, "completion": ""}])


def test_rewards_take_the_language_from_the_row_or_the_option():
    require("c"), require("bash")
    half = C.replace("2 * n", "n ? 2 * n : 1")
    rewards = CodeReward(language="c", partial_credit=True)(
        completions=[f"```c\n{C}\n```", f"```c\n{half}\n```", f"```sh\n{BASH}\n```", BASH],
        input_output=[CASES] * 4,
        language=[None, "English", "bash", None],
    )
    assert rewards == [1.0, 2 / 3, 1.0, 0.0]
    assert compute_score("apps", BASH, json.dumps(CASES), {"language": "bash"}) == 1.0


def test_rewards_refuse_calls_in_another_language():
    row = {"inputs": [[1]], "outputs": [2], "fn_name": "twice"}
    with pytest.raises(InputError, match="can judge only python"):
        CodeReward(language="cpp")(completions=["int twice(int);"], input_output=[row])


def test_generate_asks_in_the_language_and_scores(problems, tmp_path):
    require("c")
    prompts = make_prompts(answered_in(load_problems(problems), "c++"), "chat", None)
    assert "with a C++ program" in prompts.by_task["1"]
    (tmp_path / "c_model.py").write_text(f"def answer(prompt):\n    return {C!r}\n")
    flags = (
        "--function",
        "c_model:answer",
        "--problems",
        problems,
        "--language",
        "c",
        "--evaluate",
        "--json",
    )
    run = codeeval("generate", "samples.jsonl", *flags, cwd=tmp_path)
    assert json.loads(run.stdout)["pass@1"] == 1
