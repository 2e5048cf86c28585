"""What `dialeval init` writes."""

from __future__ import annotations

import sys
from pathlib import Path

from dialeval.cases.files import BUNDLED
from dialeval.scorers.judge.rubric import BUNDLED_RUBRICS
from problems.errors import InputError

_TEMPLATES = Path(__file__).parent


def create_workspace(folder: Path) -> dict[Path, bool]:
    """Each file of a workspace, and whether it was written. One that is already there is left alone."""
    script = (_TEMPLATES / "run_eval.py.txt").read_text("utf-8").format(python=sys.executable)
    contents = {
        folder / "config.yaml": (_TEMPLATES / "config.yaml").read_bytes(),
        folder / "run_eval.py": script.encode(),
        **{folder / "cases" / path.name: path.read_bytes() for path in sorted(BUNDLED.glob("*.jsonl"))},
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
    path.parent.mkdir(exist_ok=True)
    path.touch(0o777 if path.suffix == ".py" else 0o666)
    path.write_bytes(content)
    return True
