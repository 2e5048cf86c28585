"""`POST /run_code` in other languages than Python, through SandboxFusion's published client."""

import base64

import pytest
import sandbox_fusion
from sandbox_fusion import CommandRunStatus, RunCodeRequest, RunStatus

from codeeval._languages import find_language
from tests.codeeval.service.conftest import serving
from tests.toolchains import in_language, require

NAMES = (
    "bash",
    "cpp",
    "csharp",
    "go",
    "java",
    "julia",
    "lua",
    "nodejs",
    "perl",
    "php",
    "R",
    "racket",
    "ruby",
)


@pytest.fixture
def run(service):
    def run(language, code, **fields):
        require(language.removesuffix("_test").removesuffix("_ut"))
        asked = RunCodeRequest(code=code, language=language, **fields)
        return sandbox_fusion.run_code(asked, service.url, max_attempts=1)

    return run


@pytest.mark.parametrize("name", list(map(in_language, (*NAMES, "rust", "scala", "typescript"))))
def test_a_script_runs_under_sandbox_fusions_name_for_its_language(run, name):
    script = find_language(name).script
    reply = run(name, script.good, stdin="4\n", compile_timeout=30)
    assert (reply.status, reply.run_result.stdout.strip()) == (RunStatus.Success, "8")
    assert (reply.compile_result is not None) == bool(script.build)


@pytest.mark.parametrize("language", [in_language("go", id="go_test"), in_language("d", id="D_ut")])
def test_a_file_of_tests_is_run(run, language):
    recipe, name = find_language(language).tests["multipl-e"], {"go": "go_test", "d": "D_ut"}[language]
    statuses = [run(name, f"{code}\n{recipe.good_tests}").status for code in (recipe.good, recipe.bad)]
    assert statuses == [RunStatus.Success, RunStatus.Failed]


@pytest.mark.exhaustive
def test_a_failed_assertion_fails_in_csharp(run):
    reply = run("csharp", "class A { static void Main() { System.Diagnostics.Debug.Assert(false); } }")
    assert (reply.status, reply.run_result.return_code) == (RunStatus.Failed, 1)


def test_a_build_that_fails_has_no_run(run):
    reply = run("cpp", "int main() { return missing; }")
    assert (reply.status, reply.run_result, reply.compile_result.return_code) == (RunStatus.Failed, None, 1)
    assert "missing" in reply.compile_result.stderr


def test_a_build_has_its_own_time_limit(run):
    reply = run("cpp", '#include <regex>\nstd::regex a("a");\nint main() {}', compile_timeout=0.05)
    assert (reply.status, reply.compile_result.status) == (
        RunStatus.Failed,
        CommandRunStatus.TimeLimitExceeded,
    )


def test_files_reach_the_build_and_the_run(run):
    files = {"n.h": b"#define N 7", "in": b"x"}
    code = '#include <stdio.h>\n#include "n.h"\n'
    code += 'int main() { fprintf(fopen("out", "w"), "%d%c", N, getc(fopen("in", "r"))); }'
    reply = run(
        "cpp",
        code,
        files={path: base64.b64encode(data).decode() for path, data in files.items()},
        fetch_files=["out"],
    )
    assert base64.b64decode(reply.files["out"]) == b"7x"


def test_a_missing_toolchain_is_the_services_fault_and_leaves_it_healthy(tmp_path):
    with serving(tmp_path, "--workers", 1, env={"PATH": str(tmp_path)}) as service:
        reply = service.run("package main", language="go")
        assert (reply["status"], "install golang-go" in reply["message"]) == ("SandboxError", True)
        assert service.health()["error"] is None
