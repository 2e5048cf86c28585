"""What `dialeval init` writes."""

from __future__ import annotations

import sys
from pathlib import Path

from dialeval._cases.files import SMOKE_SET, case_lines
from dialeval._generators.bundled import FILE_NAMES, HARD_FILE_NAMES, bundled_set, hard_set
from dialeval._scorers.judge.rubric import BUNDLED_RUBRICS
from evalbase.errors import InputError
from evalbase.files.atomic import replacing

_TEMPLATES = Path(__file__).parent


def create_workspace(folder: Path) -> dict[Path, bool]:
    """Each file of a workspace, and whether it was written. One that is already there is left alone."""
    script = (_TEMPLATES / "run_eval.py.txt").read_text("utf-8").format(python=sys.executable)
    contents = {
        folder / "config.yaml": (_TEMPLATES / "config.yaml").read_bytes(),
        folder / "run_eval.py": script.encode(),
        folder / "cases" / SMOKE_SET.name: SMOKE_SET.read_bytes(),
        **{
            folder / "cases" / name: b"".join(case_lines(cases_in(language)))
            for cases_in, names in ((bundled_set, FILE_NAMES), (hard_set, HARD_FILE_NAMES))
            for language, name in names.items()
        },
        **{folder / "rubrics" / path.name: path.read_bytes() for path in sorted(BUNDLED_RUBRICS.iterdir())},
    }
    try:
        (folder / "reports").mkdir(parents=True, exist_ok=True)
        return {path: _write_if_new(path, content) for path, content in contents.items()}
    except OSError as error:
        raise InputError(f"cannot hold a workspace: {error.strerror}", error.filename or folder) from None


def _write_if_new(path: Path, content: bytes) -> bool:
    if path.exists():
        return False
    # Whole or not at all, since the next `init` would keep half a file.
    with replacing(path, durable=False) as stream:
        stream.write(content)
    if path.suffix == ".py":
        mode = path.stat().st_mode
        path.chmod(mode | (mode & 0o444) >> 2)  # Whoever may read it may run it.
    return True
