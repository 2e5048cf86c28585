"""Build steps and runs, on every backend."""

import socket

import pytest

from codeeval import Command, Limits, SettingError, Status, Toolchain
from tests.toolchains import installed

TOOLS = Toolchain(programs=["gcc", "bash"], version=["gcc", "--version"], install="apt-get install gcc")
GCC = Command(["gcc", "-o", "main", "main.c"])
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "string", "unistd", "arpa/inet"))


def c(sandbox, body, head="", build=GCC, **options):
    source = f"{HEADERS}{head}\nint main() {{ {body} }}"
    with installed():
        return sandbox.run_commands(
            [Command(["./main"], **options)], build=[build], files={"main.c": source}, toolchain=TOOLS
        )


def bash(sandbox, *scripts, **options):
    with installed():
        return sandbox.run_commands(
            [Command(["bash", "-c", each]) for each in scripts], toolchain=TOOLS, **options
        )


def test_a_program_is_built_and_run(sandbox):
    built, run = c(sandbox, 'int n; scanf("%d", &n); printf("%d", 2 * n); return 3;', stdin="21")
    assert built.passed
    assert (run.status, run.exit_code, run.stdout) == (Status.RUNTIME_ERROR, 3, b"42")


def test_a_step_that_fails_is_the_last(sandbox):
    [built] = c(sandbox, "return nothing;")
    assert built.status is Status.RUNTIME_ERROR
    assert b"nothing" in built.stderr


def test_each_run_starts_from_the_folder_that_the_build_left(sandbox):
    steps = [Command(["bash", "-c", "echo 1 > n"]), Command(["bash", "-c", "echo 2 >> n"])]
    *_, first, second = bash(sandbox, "echo 3 >> n", "cat n", build=steps, fetch_files=["n"])
    assert (first.files, second.stdout) == ({"n": b"1\n2\n3\n"}, b"1\n2\n")


def test_a_build_may_leave_files_that_a_caller_could_not_give(sandbox):
    step = Command(["bash", "-c", r"for n in {1..1001}; do : > $n; done; echo odd > $'a\n\xff'"])
    _, run = bash(sandbox, "cat a* > b", build=[step], fetch_files=["b"])
    assert run.files == {"b": b"odd\n"}


def test_a_build_whose_folders_nest_too_deeply_fails_alone(sandbox):
    [built] = bash(sandbox, ":", build=[Command(["mkdir", "-p", "a/" * 1100])])
    assert built.status is Status.FILE_LIMIT


def test_a_run_cannot_reach_the_cache_of_a_build(sandbox):
    steps = [Command(["bash", "-c", 'echo kept > "$CACHE/a"; echo "$CACHE" > place; cat "$CACHE/a"'])]
    built, read, written = bash(sandbox, 'cat "$(<place)/a"', 'echo x > "$(<place)/a"', build=steps)
    assert (built.stdout, read.passed, written.passed) == (b"kept\n", False, False)


def test_a_missing_program_names_its_install_command(sandbox):
    toolchain = Toolchain(programs=["no-such-compiler"], install="get it")
    with pytest.raises(SettingError, match=r"no-such-compiler is not installed.*get it"):
        sandbox.run_commands([Command(["no-such-compiler"])], toolchain=toolchain)


def test_an_include_cannot_read_a_file_of_the_host(sandbox, unguarded, tmp_path):
    (tmp_path / "canary").write_text("int secret = 7;")
    head = f'#include "{tmp_path}/canary"'
    assert c(unguarded, "return secret;", head)[-1].exit_code == 7
    assert [outcome.passed for outcome in c(sandbox, "return secret;", head)] == [False]


def test_a_program_cannot_read_a_file_of_the_host_or_connect(sandbox, unguarded, tmp_path):
    (tmp_path / "canary").write_text("secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        probes = f"cat {tmp_path}/canary", f"exec 3<>/dev/tcp/127.0.0.1/{listener.getsockname()[1]}"
        assert [outcome.passed for outcome in bash(unguarded, *probes)] == [True, True]
        assert [outcome.passed for outcome in bash(sandbox, *probes)] == [False, False]


@pytest.mark.parametrize(
    ("body", "limits", "status"),
    [
        ("for (;;);", {"cpu_seconds": 0.2}, Status.TIMEOUT),
        ("if (!fork()) for (;;); sleep(50);", {"cpu_seconds": 0.2, "processes": 1}, Status.TIMEOUT),
        ("for (;;) memset(malloc(1 << 20), 1, 1 << 20);", {"memory_bytes": 2**26}, Status.MEMORY_LIMIT),
        ('for (;;) puts("flood");', {"output_bytes": 2**16}, Status.OUTPUT_LIMIT),
        ("while (fork() >= 0); return 1;", {"processes": 8}, Status.PROCESS_LIMIT),
    ],
)
def test_a_run_has_limits_of_its_own(sandbox, body, limits, status):
    assert c(sandbox, body, limits=Limits(**limits))[-1].status is status
    assert c(sandbox, "return 0;", limits=Limits(**limits))[-1].passed


def test_a_build_that_explodes_fails_alone(sandbox):
    doubling = "".join(f"#define A{n + 1} A{n} A{n} A{n} A{n}\n" for n in range(20))
    tight = Command(GCC.arguments, limits=Limits(cpu_seconds=2, memory_bytes=2**27, processes=8))
    [built] = c(sandbox, "A20", f"#define A0 1;\n{doubling}", build=tight)
    assert built.status in (Status.MEMORY_LIMIT, Status.TIMEOUT)
    assert c(sandbox, "return 0;", build=tight)[-1].passed


@pytest.mark.parametrize("arguments", ["ls -l", [], ["a\0b"], [1]])
def test_a_command_is_a_list_of_words(arguments):
    with pytest.raises(ValueError, match="a command"):
        Command(arguments)
