"""Files go in and out of a script's folder, and nothing else does."""

import random

import pytest

from codeeval import Limits, Status
from sandbox.script_files import script_files


def test_files_go_in_and_come_back(sandbox):
    data = random.Random(0).randbytes(300_000)
    outcome = sandbox.run_script(
        "import statistics\nopen('in/out', 'w').write(statistics.WORD)",
        files={"in/deep/data": data, "./statistics.py": "WORD = '好'", "empty": b""},
        fetch_files=["in//deep/data", "in/out", "empty", "absent", "in", "empty/under"],
    )
    assert outcome.passed, outcome
    assert outcome.files == {"in//deep/data": data, "in/out": "好".encode(), "empty": b""}
    assert sandbox.run_script("import os; print(os.listdir())").stdout == b"[]\n"


def test_files_of_a_script_that_was_stopped_come_back(sandbox):
    source = "with open('log', 'w') as log: log.write('so far')\nwhile True: pass"
    outcome = sandbox.run_script(source, fetch_files=["log"], limits=Limits(cpu_seconds=0.1))
    assert (outcome.status, outcome.files) == (Status.TIMEOUT, {"log": b"so far"})


def test_links_are_not_followed(sandbox, tmp_path):
    """The links are seen to be there, and the one to the script's own file to work."""
    (tmp_path / "secret").write_text("secret")
    links = {"file": str(tmp_path / "secret"), "folder": str(tmp_path), "inner": "own"}
    source = f"import os\nfor name, target in {links}.items(): os.symlink(target, name)\nprint(open('inner').read())"
    outcome = sandbox.run_script(
        source, files={"own": "mine"}, fetch_files=["file", "folder/secret", "inner", "own"]
    )
    assert (outcome.stdout, outcome.files) == (b"mine\n", {"own": b"mine"})
    assert (tmp_path / "secret").exists()


def test_what_comes_back_is_bounded(sandbox):
    source = "for name in 'ab':\n    with open(name, 'wb') as file: file.truncate(40_000)"
    outcomes = [
        sandbox.run_script(source, fetch_files=["a", "b"], limits=Limits(file_bytes=size))
        for size in (80_000, 79_999)
    ]
    assert [(outcome.status, list(outcome.files)) for outcome in outcomes] == [
        (Status.PASSED, ["a", "b"]),
        (Status.FILE_LIMIT, ["a"]),
    ]


@pytest.mark.parametrize(
    "files",
    [
        *(
            {path: ""}
            for path in ("", ".", "/a", "../a", "a/../../b", "a\0", "\ud800", "a" * 256, "a/" * 600)
        ),
        {"a": "", "./a": ""},
        {"a": "", "a/b": ""},
        {"a": "x" * (2**20 + 1)},
        dict.fromkeys(map(str, range(1001)), ""),
    ],
    ids=range(13),
)
def test_bad_files_are_refused_before_anything_runs(files):
    with pytest.raises(ValueError, match=r"path|files"):
        script_files(files, [], Limits(file_bytes=2**20))


def test_accepted_paths_stay_in_the_folder(tmp_path):
    chance, accepted = random.Random(0), 0
    for _ in range(2000):
        path = "".join(chance.choices(["/", ".", "..", "a", " "], k=chance.randint(1, 6)))
        try:
            plain = script_files({}, [path], Limits()).wanted[path]
        except ValueError:
            continue
        accepted += 1
        assert tmp_path.resolve() in (tmp_path / path).resolve().parents
        assert (tmp_path / plain).resolve() == (tmp_path / path).resolve()
    assert accepted > 500
