"""The languages that run from their source: Bash, Julia, Lua, Perl, PHP, R, Racket and Ruby."""

from __future__ import annotations

from typing import Any

from codeeval._languages.language import Language, Recipe, TestRecipe
from sandbox.toolchain import Toolchain


def _recipes(file: str, run: list[str], syntax_error: str, doubling: str, **tests: Any) -> dict[str, Any]:
    """Scripts and MultiPL-E's programs run the same way."""
    command = [*run, file]
    return {
        "script": Recipe(file=file, run=command, syntax_error=syntax_error, good=doubling),
        "tests": {"multipl-e": TestRecipe(file=file, run=command, syntax_error=syntax_error, **tests)},
    }


BASH = Language(
    name="bash",
    title="Bash",
    aliases=["sh", "shell"],
    toolchain=Toolchain(
        programs=["bash", "awk", "bc"], version=["bash", "--version"], install="apt-get install bash bc gawk"
    ),
    **_recipes(
        "main.sh",
        ["bash"],
        syntax_error=r"^main\.sh: line \d+: (syntax error (near|:)|unexpected EOF)",
        doubling="read -r n; echo $((2 * n))",
        good='twice() {\n    echo "2 * $1" | bc | awk 1',
        bad="twice() {\n    echo 0",
        good_tests="}\nset -e\nrun_test() {\n    [[ $(twice 2) = 4 ]]\n}\nrun_test",
        proof=(r"\Z", '\n[[ $? = 0 ]] && echo "HEAD""TAIL"\n'),
        wrong_answer_code=1,
    ),
    opener="closed_by_the_tests() { :",
)

JULIA = Language(
    name="julia",
    title="Julia",
    aliases=["jl"],
    toolchain=Toolchain(
        programs=["julia"],
        version=["julia", "--version"],
        home=["julia", "--startup-file=no", "-e", "print(dirname(Sys.BINDIR))"],
        variables={"OPENBLAS_NUM_THREADS": "1"},
        install="micromamba install --channel conda-forge julia",
    ),
    **_recipes(
        "main.jl",
        ["julia", "--startup-file=no", "--heap-size-hint=${MEMORY_MB}M"],
        syntax_error=r"^ERROR: LoadError: (ParseError|syntax)",
        doubling="print(2 * parse(Int, readline()))",
        good="twice(n) = 2n",
        bad="twice(n) = n",
        good_tests="using Test\n@testset begin\n\t@test(twice(2) == 4)\nend\n",
        proof=(r"\Z", '\nBase.println("HEAD", "TAIL")\n'),
        wrong_answer=r"Test Failed at",
    ),
    scratch_bytes=2**27,  # it maps a file for the code that it compiles
)

LUA = Language(
    name="lua",
    title="Lua",
    toolchain=Toolchain(
        programs=["lua5.3|lua|lua5.4"], version=["lua5.3", "-v"], install="apt-get install lua5.3"
    ),
    **_recipes(
        "main.lua",
        ["lua5.3"],
        syntax_error=r"\A(?=.*\Z)\S+: main\.lua:\d+: .* near ",
        doubling='print(2 * io.read("n"))',
        good="local function twice(n) return 2 * n end",
        bad="local function twice(n) return n end",
        good_tests="lu = require('luaunit')\nfunction test_twice() lu.assertEquals(twice(2), 4) end\n"
        "os.exit(lu.LuaUnit.run())",
        proof=(
            r"os\.exit\((.*)\)\s*\Z",
            'local failures = \\1\nprint("HEAD" .. "TAIL")\nos.exit(failures)\n',
        ),
        wrong_answer=r"^Failed tests:",
        install="apt-get install lua-unit",
    ),
)

PERL = Language(
    name="perl",
    title="Perl",
    aliases=["pl"],
    toolchain=Toolchain(
        programs=["perl"],
        version=["perl", "-e", 'print "Perl $^V"'],
        readable=["/etc/perl"],
        install="apt-get install perl",
    ),
    **_recipes(
        "main.pl",
        ["perl"],
        syntax_error=r"aborted due to compilation errors|^syntax error at main\.pl|^Missing right curly",
        doubling="print 2 * <STDIN>;",
        good="sub twice { return 2 * shift; }",
        bad="sub twice { return shift; }",
        good_tests="use Test::Deep;\nexit 1 unless eq_deeply(twice(2), 4);",
        proof=(r"\Z", '\nprint STDOUT "HEAD" . "TAIL";\n'),
        wrong_answer_code=1,
        install="apt-get install libtest-deep-perl",
    ),
)

PHP = Language(
    name="php",
    title="PHP",
    toolchain=Toolchain(
        programs=["php"],
        version=["php", "--version"],
        readable=["/etc/php*"],
        install="apt-get install php-cli",
    ),
    **_recipes(
        "main.php",
        ["php"],
        syntax_error=r"Parse error: ",
        doubling="<?php echo 2 * (int) fgets(STDIN);",
        good='<?php\nfunction twice($n) { return ctype_digit("$n") ? 2 * $n : 0; }',
        bad="<?php\nfunction twice($n) { return $n; }",
        good_tests='if (twice(2) !== 4) { throw new Exception("Test failed!"); }',
        proof=(r"\Z", '\necho "HEAD" . "TAIL";\n'),
        wrong_answer=r"Uncaught Exception: Test failed!",
    ),
)

R = Language(
    name="r",
    title="R",
    aliases=["rscript"],
    toolchain=Toolchain(
        programs=["Rscript"],
        version=["Rscript", "--version"],
        readable=["/etc/R"],
        # In any other locale R sorts "a" before "B". The sets' tests, and MultiPL-E's image, go by code points.
        variables={"OPENBLAS_NUM_THREADS": "1", "LC_COLLATE": "C"},
        install="apt-get install r-base-core",
    ),
    **_recipes(
        "main.r",
        ["Rscript"],
        syntax_error=r"^Error: unexpected ",
        doubling='cat(2 * scan(file("stdin"), quiet = TRUE))',
        good="twice <- function(n) 2 * n",
        bad="twice <- function(n) n",
        good_tests="stopifnot(isTRUE(all.equal(twice(2), 4)))",
        proof=(r"\Z", '\nbase::cat("HEAD", "TAIL", sep = "")\n'),
        wrong_answer=r"is not TRUE$",
        wrong_answer_code=1,
    ),
)

RACKET = Language(
    name="racket",
    title="Racket",
    aliases=["rkt", "scheme"],
    toolchain=Toolchain(
        programs=["racket"],
        version=["racket", "--version"],
        readable=["/etc/racket"],
        install="apt-get install racket",
    ),
    **_recipes(
        "main.rkt",
        ["racket"],
        syntax_error=r"\Amain\.rkt:\d+:\d+: ",
        doubling="#lang racket/base\n(display (* 2 (read)))",
        good="#lang racket\n(define (twice n) (* 2 n))",
        bad="#lang racket\n(define (twice n) n)",
        good_tests="(require rackunit)\n(check-within (twice 2) 4 0.001)",
        proof=(r"\Z", '\n(printf "~a~a" "HEAD" "TAIL")\n'),
        wrong_answer=r"^-{20}\n(.*\n)?(FAILURE|ERROR)$",
    ),
)

RUBY = Language(
    name="ruby",
    title="Ruby",
    aliases=["rb"],
    toolchain=Toolchain(
        programs=["ruby"],
        version=["ruby", "--version"],
        readable=["/var/lib/gems"],
        install="apt-get install ruby",
    ),
    **_recipes(
        "main.rb",
        ["ruby"],
        syntax_error=r"\Amain\.rb:.*(syntax error|SyntaxError)",
        doubling="print 2 * gets.to_i",
        good="def twice(n)\n  2 * n\nend",
        bad="def twice(n)\n  n\nend",
        good_tests="require 'test/unit'\nclass TestTwice < Test::Unit::TestCase\n"
        "  def test_twice\n    assert_equal(4, twice(2))\n  end\nend\n",
        proof=(r"end\s*end\s*\Z", 'STDOUT.puts("HEAD" + "TAIL")\nend\nend\n'),
        wrong_answer=r"^Failure: ",
        install="apt-get install ruby-test-unit",
    ),
)
