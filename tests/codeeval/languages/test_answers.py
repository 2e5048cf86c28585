"""Finds a function in a model's words, whichever of the prompt, the answer and the tests closes it."""

import random

import pytest

from codeeval._extraction.other_languages import extract
from problems.catalog import load_problems
from tests.codeeval.languages.conftest import SMOKE, smoke_row
from tests.outside import data_file
from tests.toolchains import in_language

# Each has a helper after the function, an import, and a demonstration that would fail.
ANSWERS = {
    "bash": 'add() {\n    plus "$1" "$2"\n}\nplus() { echo $(($1 + $2)); }\nadd 1 2\nexit 3',
    "cpp": "#include <iostream>\nusing namespace std;\nstruct Pair { long a, b; };\nlong plus_(Pair p);\n"
    "long add(long x, long y) { return plus_({x, y}); }\nlong plus_(Pair p) { return p.a + p.b; } // }\n"
    "int main() { cout << add(1, 2); return 3; }",
    "csharp": "using System;\nnamespace A { public class Solution {\n"
    "  public static long Add(long x, long y) { return Plus(x, y); }\n  static long Plus(long a, long b) => a + b;\n"
    "  static void Main() { Environment.Exit(3); }\n} }",
    "d": "import std.stdio;\nlong add(long x, long y) { return plus(x, y); }\nT plus(T)(T a, T b) { return a + b; }\n"
    "unittest { assert(add(1, 1) == 3); }\nvoid main() { writeln(add(1, 2)); }",
    "go": 'package main\nimport (\n"fmt"\n"os"\n"sort"\n)\n'
    "func add(x int, y int) int { n := pair{x, y}; sort.Ints(n); return n.sum() }\ntype pair []int\n"
    "func (p pair) sum() int { return p[0] + p[1] }\nfunc main() { fmt.Println(add(1, 2)); os.Exit(3) }",
    "java": "import java.util.function.*;\npublic class Solution {\n"
    "  public static long add(long x, long y) { return PLUS.applyAsLong(x, new Box(y).value); }\n"
    "  static LongBinaryOperator PLUS = Long::sum;\n  public static void main(String[] a) { System.exit(3); }\n}\n"
    "class Box { long value; Box(long v) { value = v; } }",
    "javascript": "const assert = require('assert');\nexport function add(x, y) { return plus(x, y); }\n"
    "const plus = (a, b) => a + b;\nconst x = add(1, 1);\nassert(x === 3);",
    "julia": "using Printf\nfunction add(x::Int64, y::Int64)::Int64\n  plus(x, y)\nend\nplus(a, b) = a + b\n"
    "@assert add(1, 1) == 3",
    "lua": "local function plus(a, b) return a + b end\nlocal function add(x, y)\n  return plus(x, y)\nend\n"
    "assert(add(1, 1) == 3)\nreturn add",
    "perl": "use List::Util qw(sum);\nsub add { return plus(@_); }\nsub plus { sum(@_) }\ndie add(1, 1);",
    "php": "function add($x, $y) { return call_user_func('plus', $x, $y); }\n"
    "function plus($a, $b) { return $a + $b; }\nexit(add(1, 2));\n?>",
    "r": "library(stats)\nadd <- function(x, y) {\n  plus(x, y)\n}\nplus <- function(a, b) a + b\nstop(add(1, 1))",
    "racket": "#lang racket\n(require racket/list)\n(define (add x y) (plus-of x y))\n(define (plus-of a b) (+ a b))\n"
    "(exit (add 1 2))",
    "ruby": "require 'set'\ndef add(x, y)\n  plus(x, y) + ZERO\nend\n\nZERO = 0\ndef plus(a, b)\n  a + b\nend\n"
    "raise add(1, 1).to_s",
    "rust": "use std::{cmp::max, ops::Add};\npub fn add(x: isize, y: isize) -> isize { Pair(x, y).clone().sum() }\n"
    "#[derive(Clone)]\nstruct Pair(isize, isize);\nimpl Pair { fn sum(&self) -> isize { self.0.add(self.1) } }\n"
    "fn main() { panic!() }\n#[cfg(test)]\nmod tests { #[test] fn t() { super::add(1, 2); } }",
    "scala": "import scala.util.Try\nobject Solution {\n  def add(x: Long, y: Long): Long = plus(x, y)\n"
    "  def plus(a: Long, b: Long) = Try(a + b).get\n  def main(args: Array[String]) = sys.exit(3)\n}",
    "typescript": "interface Pair { a: number; b: number }\n"
    "export function add(x: number, y: number): number { return plus({a: x, b: y}); }\n"
    "function plus(p: Pair): number { return p.a + p.b; }\nconst name = add(1, 1);\nthrow name;",
}
each_language = pytest.mark.parametrize("language", list(map(in_language, ANSWERS)))


def problem_of(file, task_id):
    return load_problems(data_file(file)).problems[task_id]


@each_language
def test_a_whole_function_from_a_chat_answer_fits(add, language):
    answer = (
        f"<think>```{language}\nadd\n```</think>Here it is:\n\n```{language}\n{ANSWERS[language]}\n```\n"
        f"Run it with:\n```text\nadd 1 2\n```"
    )
    assert add(language, answer, extract="chat")["result"] == "passed"


@each_language
def test_a_bare_body_fits_too(add, language):
    body = smoke_row(language)["completions"][0]
    assert add(language, f"```\n{body}\n```", extract="chat")["result"] == "passed"


@pytest.mark.parametrize(
    ("language", "body"),
    [in_language("rust", "let add = x + y;\nadd"), in_language("java", "long add = x + y;\nreturn add;")],
)
def test_a_variable_with_the_functions_name_is_not_the_function(add, language, body):
    assert add(language, body, extract="chat")["result"] == "passed"


@each_language
def test_a_continuation_is_cut_at_the_sets_stop_tokens(add, language):
    row = smoke_row(language)
    text = f"{row['completions'][0]}{row['stop_tokens'][0]} and so on ) ) ("
    assert add(language, text, extract="stop")["result"] == "passed"


@pytest.mark.parametrize(
    ("language", "task_id", "body"),
    [
        ("cpp", "CPP/53", "    /* } */ return x + y + '}' - '}';\n}"),
        ("java", "Java/53", '        return x + y + "}".length() - 1;\n    }\n}'),
        ("js", "JavaScript/53", "  return +`${x + y}`; // }\n}"),
    ],
)
def test_without_stop_tokens_it_is_cut_where_the_function_closes(language, task_id, body):
    problem = problem_of(f"code/problems/humanevalx-{language}.jsonl.gz", task_id)
    assert extract("stop", f"{body}\nint main() {{ add(", problem, is_whole=False) == problem.prefix + body


def test_a_go_import_with_a_version_goes_by_its_packages_name():
    problem = problem_of("code/problems/humanevalpack-go.jsonl.gz", "Go/53")
    answer = '```go\nimport "math/rand/v2"\nfunc Add(x int, y int) int { return x + y + %s }\n```'
    for term, is_kept in (("rand.IntN(1)", True), ("0", False)):
        assert ("math/rand/v2" in extract("chat", answer % term, problem, is_whole=False)) is is_kept


def test_rusts_imports_are_not_repeated():
    problem = problem_of("code/problems/humanevalpack-rust.jsonl.gz", "Rust/53")
    answer = (
        "```rust\nuse std::collections::{BTreeMap, HashMap};\nfn add(x: i32, y: i32) -> i32 { x + y }\n```"
    )
    program = extract("chat", answer, problem, is_whole=False)
    assert (program.count("HashMap"), program.count("BTreeMap")) == (1, 1)


@pytest.mark.parametrize("language", ANSWERS)
def test_no_text_raises(language):
    problems, chance = load_problems(data_file(SMOKE)).problems.values(), random.Random(language)
    [problem] = [item for item in problems if item.prompt == smoke_row(language)["prompt"]]
    pieces = [*ANSWERS[language].split(" "), "\n", "```", "{", "}", "(" * 100, '"', "\0", "\ud800", "好"]
    for _ in range(60):
        text = " ".join(chance.choices(pieces, k=chance.randrange(40)))
        for mode in ("chat", "stop"):
            assert isinstance(extract(mode, text, problem, is_whole=chance.random() < 0.2), str)
