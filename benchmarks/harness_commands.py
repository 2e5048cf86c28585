"""Builds and runs programs with MultiPL-E's own commands, each from cold, and writes whether each passed.

It stands alone, and has no sandbox: `beside_multipl_e` starts it in bubblewrap.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

_JARS = ".:/usr/share/java/javatuples.jar"
# The file, and then each command. Debian has mcs and ldmd2 in place of csc and rdmd.
COMMANDS = {
    "cpp": ["main.cpp", "g++ main.cpp -o main -std=c++17", "./main"],
    "cs": ["main.cs", "mcs -d:DEBUG -r:System.Numerics.dll main.cs -out:main.exe", "mono main.exe"],
    "d": ["main.d", "ldmd2 -unittest -run main.d"],
    "go": ["main_test.go", "go test main_test.go"],
    "java": [
        "Problem.java",
        f"javac -encoding UTF8 -cp {_JARS} Problem.java",
        f"java -ea -cp {_JARS} Problem",
    ],
    "jl": ["main.jl", "julia main.jl"],
    "js": ["main.js", "node main.js"],
    "lua": ["main.lua", "lua5.3 main.lua"],
    "php": ["main.php", "php main.php"],
    "pl": ["main.pl", "perl main.pl"],
    "r": ["main.r", "Rscript main.r"],
    "rb": ["main.rb", "ruby main.rb"],
    "rkt": ["main.rkt", "racket main.rkt"],
    "rs": ["main.rs", "rustc main.rs -o main", "./main"],
    "scala": ["main.scala", "scalac main.scala", "scala Problem"],
    "sh": ["main.sh", "bash main.sh"],
    "ts": ["main.ts", "tsc --target esnext main.ts", "node main.js"],
}
_SECONDS = 45


def _passes(language: str, program: str) -> bool:
    file, *commands = COMMANDS[language]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, file).write_text(program, encoding="utf-8")
        for command in commands:
            try:
                run = subprocess.run(
                    command.split(), cwd=folder, input=b"", capture_output=True, timeout=_SECONDS, check=False
                )
            except subprocess.TimeoutExpired:
                return False
            if run.returncode:
                return False
    return not (language in ("cs", "rkt", "scala") and run.stderr)


if __name__ == "__main__":
    os.environ["MONO_TRACE_LISTENER"] = "Console.Error"
    programs = json.loads(Path("programs.json").read_bytes())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as threads:
        Path("passed.json").write_text(
            json.dumps(list(threads.map(_passes, [sys.argv[1]] * len(programs), programs)))
        )
