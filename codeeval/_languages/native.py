"""The languages that compile to machine code: C, C++, D, Go and Rust."""

from __future__ import annotations

from dataclasses import replace

from codeeval._languages.language import Language, Recipe, Shortcut, TestRecipe
from sandbox.toolchain import Toolchain

C = Language(
    name="c",
    title="C",
    toolchain=Toolchain(
        programs=["gcc"], version=["gcc", "--version"], install="apt-get install gcc libc6-dev"
    ),
    script=Recipe(
        file="main.c",
        build=[["gcc", "-O2", "-o", "main", "main.c", "-lm"]],
        products=["main"],
        run=["./main"],
        good='#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d", 2 * n); }',
    ),
)


def _includes(headers: str) -> str:
    return "".join(f"#include<{header}>\n" for header in headers.split())


def _precompiled(name: str, text: str, flags: list[str], libraries: list[str], when: str = "") -> Shortcut:
    """For sources that begin with `text`. Reading it twice changes nothing, since headers guard against that."""
    header = f"${{CACHE}}/{name}.h"
    return Shortcut(
        when=when,
        files={"head.h": text},
        preparation=[["cp", "head.h", header], ["g++", *flags, "-x", "c++-header", header]],
        build=[["g++", *flags, "-pipe", "-include", header, "-o", "main", "main.cpp", *libraries]],
    )


def _humaneval_cpp(name: str, before: str) -> TestRecipe:
    flags, libraries = ["-std=c++11"], ["-lcrypto"]
    function = "#include<boost/any.hpp>\n#include<openssl/md5.h>\nint twice(int n) { return %s; }"
    return replace(
        _MULTIPL_E_CPP,
        before=before,
        build=[["g++", *flags, "-o", "main", "main.cpp", *libraries]],
        shortcut=_precompiled(name, before, flags, libraries),
        good=function % "2 * n",
        bad=function % "n",
        good_tests="#undef NDEBUG\n#include<assert.h>\nint main(){\n    assert(twice(2) == 4);\n}\n",
        install="apt-get install libboost-dev libssl-dev",
    )


_EVERYTHING = _includes("assert.h bits/stdc++.h")
_MULTIPL_E_CPP = TestRecipe(
    file="main.cpp",
    build=[["g++", "-std=c++17", "-o", "main", "main.cpp"]],
    products=["main"],
    shortcut=_precompiled(
        "multipl-e",
        _EVERYTHING,
        ["-std=c++17"],
        [],
        r"\s*#include *<assert\.h>\s+#include *<bits/stdc\+\+\.h>",
    ),
    run=["./main"],
    good=f"{_EVERYTHING}long twice(long n) {{\n    return 2 * n;",
    bad=f"{_EVERYTHING}long twice(long n) {{\n    return n;",
    good_tests="}\nint main() {\n    assert(twice(2) == 4);\n}\n",
    proof=(r"\}\s*\Z", '__builtin_puts("HEAD" "TAIL");\n}\n'),
    wrong_answer=r"int main\(\): Assertion `",
)
_COMMON_HEADERS = "stdlib.h algorithm math.h stdio.h vector string climits cstring iostream"
_FURTHER_HEADERS = "cmath numeric set map queue stack list deque boost/any.hpp sstream fstream"

CPP = Language(
    name="cpp",
    title="C++",
    aliases=["c++", "cc", "cxx"],
    toolchain=Toolchain(programs=["g++"], version=["g++", "--version"], install="apt-get install g++"),
    script=Recipe(
        file="main.cpp",
        build=[["g++", "-std=c++17", "-O2", "-o", "main", "main.cpp"]],
        products=["main"],
        shortcut=_precompiled(
            "script",
            _includes("bits/stdc++.h"),
            ["-std=c++17", "-O2"],
            [],
            r"\s*#include *<bits/stdc\+\+\.h>",
        ),
        run=["./main"],
        good="#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }",
    ),
    tests={
        "multipl-e": _MULTIPL_E_CPP,
        "humaneval-x": _humaneval_cpp("humaneval-x", _includes(_COMMON_HEADERS)),
        "humanevalpack": _humaneval_cpp(
            "humanevalpack", f"using namespace std;\n{_includes(f'{_COMMON_HEADERS} {_FURTHER_HEADERS}')}"
        ),
    },
    opener="void closed_by_the_tests() {",
)

D = Language(
    name="d",
    title="D",
    aliases=["dlang"],
    toolchain=Toolchain(
        programs=["dmd|ldmd2", "gcc"],
        version=["dmd", "--version"],
        readable=["/etc/ldc2.conf", "/etc/dmd.conf"],
        install="apt-get install ldc gcc",
    ),
    script=Recipe(
        file="main.d",
        build=[["dmd", "-O", "-of=main", "main.d"]],
        products=["main"],
        run=["./main"],
        good='import std.stdio;\nvoid main() { int n; readf(" %d", &n); write(2 * n); }',
    ),
    tests={
        "multipl-e": TestRecipe(
            file="main.d",
            build=[["dmd", "-unittest", "-of=main", "main.d"]],
            products=["main"],
            run=["./main"],
            good="long twice(long n) { return 2 * n; }",
            bad="long twice(long n) { return n; }",
            good_tests="unittest\n{\n    assert(twice(2) == 4);\n}\nvoid main(){}",
            proof=(r"\Z", '\nunittest { import core.stdc.stdio : puts; puts("HEAD" ~ "TAIL"); }\n'),
            wrong_answer=r"unittest failure|\[unittest\] Assertion failure",
        )
    },
)

_GO_TEST = TestRecipe(
    file="main_test.go",
    # As `go test` does, this vets the source and leaves out the debugging information.
    build=[["go", "test", "-c", "-ldflags=-s -w", "-o", "main", "main_test.go"]],
    build_seconds=120,  # newer releases compile the standard library on first use
    products=["main"],
    run=["./main", "-test.paniconexit0"],
    good='package twice_test\nimport "testing"\nfunc twice(n int) int { return 2 * n }',
    bad='package twice_test\nimport "testing"\nfunc twice(n int) int { return n }',
    good_tests="func TestTwice(t *testing.T) {\n    if twice(2) != 4 { t.Fail() }\n}\n",
    proof=(r"(?ms)^(func Test.*?)^\}", '\\1println("HEAD" + "TAIL")\n}'),
    wrong_answer=r"^ +main_test\.go:\d+: ",
)
_TESTIFY = 'package main\nimport ("testing"; "github.com/stretchr/testify/assert")\n'
_HUMANEVAL_GO = replace(
    _GO_TEST,
    good=f"{_TESTIFY}func twice(n int) int {{ return 2 * n }}",
    bad=f"{_TESTIFY}func twice(n int) int {{ return n }}",
    good_tests="func TestTwice(t *testing.T) {\n    assert.Equal(t, 4, twice(2))\n}\n",
    install="apt-get install golang-github-stretchr-testify-dev",
)

GO = Language(
    name="go",
    title="Go",
    aliases=["golang"],
    toolchain=Toolchain(
        programs=["go"],
        version=["go", "version"],
        home=["go", "env", "GOROOT"],
        files={"GOPATH": ["/usr/share/gocode", "~/go/src/.."]},
        # Without cgo a build runs nothing but Go's own tools, so the cache holds only what they made.
        variables={
            "GOCACHE": "${CACHE}/go",
            "CGO_ENABLED": "0",
            "GOENV": "off",
            "GO111MODULE": "off",
            "GOMAXPROCS": "2",
            "GOMEMLIMIT": "${MEMORY_MB}MiB",
        },
        install="apt-get install golang-go",
    ),
    script=Recipe(
        file="main.go",
        build=[["go", "build", "-ldflags=-s -w", "-o", "main", "main.go"]],
        build_seconds=120,
        products=["main"],
        run=["./main"],
        good='package main\nimport "fmt"\nfunc main() { var n int; fmt.Scan(&n); fmt.Print(2 * n) }',
    ),
    tests={"multipl-e": _GO_TEST, "humaneval-x": _HUMANEVAL_GO, "humanevalpack": _HUMANEVAL_GO},
)

_RUSTC = ["rustc", "-C", "strip=symbols", "-o", "main", "main.rs"]
_CRATES = ["-L", "${CRATES}", "--extern", "rand", "--extern", "regex", "--extern", "md5"]
_USES_CRATES = "use rand::Rng;\nuse regex::Regex;\nuse md5;\n"
_RUST_ASSERTION = r"assertion (`left \S{1,7} right` )?failed"
_HUMANEVAL_RUST = TestRecipe(
    file="main.rs",
    build=[[*_RUSTC, "--edition", "2021", "--test", "-A", "warnings", *_CRATES]],
    products=["main"],
    run=["./main", "--nocapture", "--test-threads=1"],
    good=f"{_USES_CRATES}fn twice(n: i32) -> i32 {{ 2 * n }}",
    bad=f"{_USES_CRATES}fn twice(n: i32) -> i32 {{ n }}",
    good_tests="mod tests {\n    #[test]\n    fn test_twice() { assert!(super::twice(2) == 4); }\n}\n",
    # Tests run in the order of their names.
    proof=(r"\Z", '\n#[test]\nfn zzz() { println!("{}{}", "HEAD", "TAIL"); }\n'),
    wrong_answer=_RUST_ASSERTION,
    install="(mkdir -p ~/.cache/codeeval/crates && cd ~/.cache/codeeval/crates && "
    "(test -f Cargo.toml || cargo init --lib --vcs none) && cargo add rand@0.4 regex@=1.7.3 md5@0.7 && cargo build)",
)

RUST = Language(
    name="rust",
    title="Rust",
    aliases=["rs"],
    toolchain=Toolchain(
        programs=["rustc|~/.cargo/bin/rustc", "cc"],
        version=["rustc", "--version"],
        home=["rustc", "--print", "sysroot"],
        files={"CRATES": [f"{home}/.cache/codeeval/crates/target/debug/deps" for home in ("~", "/opt")]},
        install="apt-get install rustc cargo gcc",
    ),
    script=Recipe(
        file="main.rs",
        build=[[*_RUSTC, "--edition", "2021", "-O", "-A", "warnings"]],
        products=["main"],
        run=["./main"],
        good="fn main() {\n    let mut n = String::new();\n    std::io::stdin().read_line(&mut n).unwrap();\n"
        '    print!("{}", 2 * n.trim().parse::<i32>().unwrap());\n}',
    ),
    tests={
        "multipl-e": TestRecipe(
            file="main.rs",
            build=[[*_RUSTC, "-A", "warnings"]],
            products=["main"],
            run=["./main"],
            good="fn twice(n: isize) -> isize {\n    2 * n",
            bad="fn twice(n: isize) -> isize {\n    n",
            good_tests="}\n\nfn main() {\n    assert_eq!(twice(2), 4);\n}\n",
            proof=(r"\}\s*\Z", 'println!("{}{}", "HEAD", "TAIL");\n}\n'),
            wrong_answer=_RUST_ASSERTION,
        ),
        "humaneval-x": _HUMANEVAL_RUST,
        "humanevalpack": _HUMANEVAL_RUST,
    },
    opener="fn closed_by_the_tests() {",
)
