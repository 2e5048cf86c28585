"""Makes a `check` function of a script that is given three paths, and prints 1 or 100 to accept.

The paths are those of the input, the expected output and the answer's output. open-r1 writes its checkers so.
"""

from __future__ import annotations

import contextlib
import io
import sys

CHECKER = ""
"""The script. Whoever sends this module to the sandbox sets it in a last line."""


def check(given: str, expected: str, printed: str) -> bool:
    texts = {
        "input.txt": given,
        "correct_output.txt": _without_empty_lines(f"{expected}\n"),
        "output.txt": _without_empty_lines(printed),
    }
    for path, text in texts.items():
        with open(path, "wb") as file:
            file.write(text.encode(errors="replace"))
    sys.argv = ["checker.py", *texts]
    said = io.BytesIO()
    stream = io.TextIOWrapper(said, encoding="utf-8", write_through=True)
    try:
        with contextlib.redirect_stdout(stream):
            exec(compile(CHECKER, "checker.py", "exec", dont_inherit=True), {"__name__": "__main__"})
    except SystemExit as ending:
        if ending.code:
            return False
    return b"".join(said.getvalue().split()) in (b"1", b"100")


def _without_empty_lines(text: str) -> str:
    return "\n".join(filter(None, text.split("\n"))) + (
        "\n" if text.endswith("\n") and text.strip("\n") else ""
    )
