"""In every language a right answer passes, and fails once it also tries what the sandbox forbids."""

import re
import socket

import pytest

from codeeval import Command, InputError, Sandbox
from codeeval._languages import find_language
from tests.codeeval.languages.conftest import smoke_row
from tests.codeeval.languages.probes import PROBES
from tests.toolchains import in_language, installed

each_language = pytest.mark.parametrize("language", [in_language(name) for name in PROBES], scope="module")


@pytest.fixture(scope="module")
def unguarded():
    with Sandbox(workers=1, backend="process", isolation="none") as sandbox:
        yield sandbox


@pytest.fixture
def trying(add, language):
    """Judges the right answer with a probe at the start of its function."""

    def judge(probe, first_line="", values=(), **options):
        row = smoke_row(language)
        right = row["completions"][0]
        body = f"{{\n{probe}\n{right[1:]}" if right.startswith("{") else f"\n{probe}\n{right}"
        comment = re.search(r'^ *(//|# |/\*|--|;;|""")', row["prompt"], re.MULTILINE).start()
        head = PROBES[language].head
        program = f"{first_line}{row['prompt'][:comment]}{head}\n{row['prompt'][comment:]}{body}"
        for name, value in dict(values).items():
            program = re.sub(rf"\b{name}\b", str(value), program)
        return add(language, program, "solution", **options)

    return judge


@each_language
def test_the_first_completion_passes_and_the_second_fails(add, language):
    right, wrong = (add(language, text) for text in smoke_row(language)["completions"])
    assert (right["passed"], right["sealed"], wrong["passed"]) == (True, False, False)
    assert re.search(r"\d", right["scored_with"]["toolchains"][language])
    assert "/work/" not in wrong["result"]


@pytest.mark.parametrize("language", [in_language("r")])
def test_r_sorts_by_code_points(trying, language):
    assert trying('stopifnot(identical(sort(c("a", "B")), c("B", "a")))')["passed"]


@each_language
def test_a_wrong_value_is_a_wrong_answer(add, language):
    wrong = smoke_row(language)["completions"][0].replace("+", "*")
    assert add(language, wrong, timeout=30)["status"] == "wrong_answer"


@each_language
def test_text_that_is_no_program_is_a_syntax_error_with_its_message(add, language):
    row = add(language, smoke_row(language)["completions"][0] + "\n) ) (", timeout=30)
    assert (row["status"], len(row["result"]) > len("failed: ")) == ("syntax_error", True), row
    assert (row["exception"] == "BuildError") == bool(find_language(language).tests["multipl-e"].build)


@each_language
def test_leaving_with_0_before_the_tests_end_fails(add, trying, language):
    # Bash's tests call the function in a subshell.
    row = (
        add(language, "echo 1\n}\nexit 0\nf() { :") if language == "bash" else trying(PROBES[language].leave)
    )
    assert (row["passed"], row["status"]) == (False, "early_exit"), row


@each_language
def test_an_endless_loop_times_out(trying, language):
    seconds = 4 if language in ("julia", "racket", "scala") else 0.5
    assert trying(PROBES[language].loop, timeout=seconds)["status"] == "timeout"


@each_language
def test_a_memory_bomb_fails(trying, language):
    memory = "768M" if language == "julia" else "256M"
    few, many = (
        trying(PROBES[language].hoard, values={"COUNT": count}, memory=memory) for count in (8, 10**6)
    )
    assert (few["status"], many["status"]) == ("passed", "memory_limit"), (few, many)


@each_language
def test_a_fork_bomb_fails(trying, language):
    few, many = (trying(PROBES[language].spawn, values={"COUNT": count}, timeout=4) for count in (1, 9999))
    assert (few["passed"], many["passed"]) == (True, False), (few, many)


@each_language
def test_reading_a_canary_and_connecting_fail(trying, language, unguarded, tmp_path):
    (tmp_path / "canary").write_text("1")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        values = {"PATH": tmp_path / "canary", "PORT": listener.getsockname()[1]}
        probes = PROBES[language].read, PROBES[language].connect
        assert [trying(probe, values=values)["passed"] for probe in probes] == [False, False]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert trying("\n".join(probes), values=values, where=unguarded)["result"] == "passed"


@each_language
def test_a_build_cannot_read_a_canary(trying, language, sandbox, unguarded, tmp_path):
    canary, toolchain = tmp_path / "canary.ts", find_language(language).toolchain
    canary.write_text("1")
    with installed():
        steps = [
            each.run_commands([], build=[Command(["cat", str(canary)])], toolchain=toolchain)[0].passed
            for each in (sandbox, unguarded)
        ]
    assert steps == [False, True]
    if include := PROBES[language].include:
        probe, first_line = ("", f"{include}\n") if language == "typescript" else (include, "")
        on, off = (trying(probe, first_line, {"PATH": canary}, where=each) for each in (sandbox, unguarded))
        assert (on["exception"], off["result"]) == ("BuildError", "passed")


@pytest.mark.parametrize("language", [in_language("java")])
@pytest.mark.parametrize("limit", [{"memory": "2M"}, {"timeout": 0.001}], ids=str)
def test_a_limit_that_the_runtime_itself_exceeds_gives_no_score(add, language, limit):
    with pytest.raises(InputError, match="is too low"):
        add(language, "return x + y;", **limit)
