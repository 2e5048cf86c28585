"""One task's folder as a problem."""

from __future__ import annotations

import re
from pathlib import Path, PurePosixPath

from evalbase.errors import InputError, unreadable
from evalbase.files.text import read_text
from problems.problem import Problem, UnitTests
from problems.task_folders.listing import MAX_TASK_BYTES, Listing

PROMPTS = ("prompt.md", "prompt.txt")
_REFERENCE = "solution.py"
_TEST_FILE = re.compile(r"test_.*\.py|.*_test\.py")
_LONE_TEST_FILES = ("test.py", "tests.py")
_DEFINES_TEST = re.compile(r"^[ \t]*(?:async +)?def +test", re.MULTILINE)
_NAMED_MODULE = re.compile(r"\bfrom +([\w.]+) +import\b|(?:^[ \t]*|`)import +([\w., ]+)", re.MULTILINE)
# The text is no longer in the encoding that this declares.
_CODING = re.compile(r"\A((?:[ \t]*(?:#.*)?\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")


def is_part_of_a_task(name: str) -> bool:
    return name.lower() in (*PROMPTS, _REFERENCE) or _is_test(name)


def read_task(folder: Path, listing: Listing) -> Problem:
    paths = _by_name(folder, listing.files(folder))
    prompt = _take_prompt(folder, paths)
    reference = paths.pop(_REFERENCE, None)
    for name, path in paths.items():
        _require_no_reference(name, path)
        # As Notepad saves them. As data, the tests would not run, and samples could read either.
        if (
            path.suffix.lower() == ".txt"
            and path.stem.lower().endswith(".py")
            and is_part_of_a_task(path.stem)
        ):
            raise InputError(f"would be taken for data; rename it to {path.stem}, or remove it", path)
    if not any(_is_test(path.name) for path in paths.values()):
        raise InputError("has no tests; add a file named test_*.py or *_test.py", folder)
    sources = {name: _source(path) for name, path in paths.items() if name.endswith(".py")}
    if unrun := next((name for name in sources if _has_unrun_tests(name, sources)), None):
        raise InputError("defines tests that would not run; name it test_*.py", paths[unrun])
    solution = _source(reference) if reference else ""
    given = _given_modules(sources, [prompt, solution])
    data = {name: _content(path) for name, path in paths.items() if name not in sources}
    return Problem(
        task_id=folder.name,
        prompt=prompt,
        tests=UnitTests(
            files={name: source for name, source in sources.items() if not _is_draft(name, sources)},
            data=data | {name: sources[name].encode() for name in given},
        ),
        reference=solution or None,
    )


def _given_modules(sources: dict[str, str], texts: list[str]) -> list[str]:
    """Those that an answer may import, since one of `texts` does, or such a module does. The rest are the tests'."""
    packages: dict[str, list[str]] = {}
    for name in sources:
        base = PurePosixPath(name).name
        if not (_is_test(base) or base == "conftest.py" or _is_draft(name, sources)):
            packages.setdefault(name.partition("/")[0].removesuffix(".py"), []).append(name)
    given: list[str] = []
    while texts:
        for module, modules in _NAMED_MODULE.findall(texts.pop()):
            for package in (module, *(part.strip().partition(" ")[0] for part in modules.split(","))):
                names = packages.pop(package.partition(".")[0], [])
                given += names
                texts += [sources[name] for name in names]
    return sorted(given)


def _is_test(name: str) -> bool:
    return bool(_TEST_FILE.fullmatch(name.lower())) or name.lower() in _LONE_TEST_FILES


def _by_name(folder: Path, paths: list[Path]) -> dict[str, Path]:
    named: dict[str, Path] = {}
    for path in paths:
        relative = PurePosixPath(path.relative_to(folder))
        other = named.setdefault(str(relative.with_name(_usual_name(path.name, path.parent == folder))), path)
        if other != path:
            raise InputError(f"would be read as the same file as {other.name}; remove or rename one", path)
    return dict(sorted(named.items()))


def _usual_name(name: str, is_at_the_top: bool) -> str:
    """The name under which a runner finds it. Other files keep theirs, since tests open them by it."""
    lower = name.lower()
    if lower in _LONE_TEST_FILES:
        return f"test_{lower}"
    if lower == "conftest.py" or (is_at_the_top and lower in (*PROMPTS, _REFERENCE)):
        return lower
    if _is_test(name) and not _TEST_FILE.fullmatch(name):
        return lower
    return f"{name[:-3]}.py" if lower.endswith(".py") else name


def _take_prompt(folder: Path, paths: dict[str, Path]) -> str:
    found = [paths.pop(name) for name in PROMPTS if name in paths]
    if len(found) > 1:
        raise InputError(f"has both {found[0].name} and {found[1].name}; keep one", folder)
    if not found:
        is_deeper = any(path.name.lower() in PROMPTS for path in paths.values())
        remedy = "each task must lie directly in the set's folder" if is_deeper else "write the task in it"
        raise InputError(f"has no prompt.md or prompt.txt; {remedy}", folder)
    prompt = read_text(found[0], MAX_TASK_BYTES)
    if not prompt.strip():
        raise InputError("is empty; write the task in it", found[0])
    return prompt


def _require_no_reference(name: str, path: Path) -> None:
    """Samples can read a task's other files."""
    if _REFERENCE in (path.name.lower(), path.resolve().name.lower()):
        raise InputError(
            f"would show samples a reference; keep only the {_REFERENCE} beside the prompt", path
        )
    if name.lower().startswith("solution/") and name.endswith(".py"):
        raise InputError(
            f"would take the place of the sample's module; the reference is one file, {_REFERENCE}", path
        )


def _is_draft(name: str, sources: dict[str, str]) -> bool:
    """Another version of the reference, such as solution_old.py, which no other file names."""
    path = PurePosixPath(name)
    if not path.name.lower().startswith(("solution", "reference")) or _is_test(path.name):
        return False
    return not _is_named(name, sources)


def _has_unrun_tests(name: str, sources: dict[str, str]) -> bool:
    """unittest finds a file such as testEdges.py, and pytest does not."""
    base = PurePosixPath(name).name
    is_missed = base.lower().startswith("test") and not _is_test(base)
    return is_missed and bool(_DEFINES_TEST.search(sources[name])) and not _is_named(name, sources)


def _is_named(name: str, sources: dict[str, str]) -> bool:
    """By another of the files."""
    stem = re.escape(PurePosixPath(name).stem)
    return any(re.search(rf"\b{stem}\b", sources[other]) for other in sources if other != name)


def _source(path: Path) -> str:
    return _CODING.sub(r"\1utf-8", read_text(path, MAX_TASK_BYTES))


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from None
