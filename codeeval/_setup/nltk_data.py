"""Puts the named parts of NLTK's data into the environment whose Python runs this. Exits with 1 if any is lacking.

This file stands alone, so that `python -c` can run it there.
"""

from __future__ import annotations

import os
import shutil
import socket
import sys
import tempfile
import zipfile
from pathlib import Path

_TIMEOUT_SECONDS = 30


def add(resource: str, home: Path) -> bool:
    """From a copy on this machine if there is one. It is gathered aside, so that no half of it is ever found."""
    import nltk

    forms = (resource, f"{resource}.zip")
    if any((home / form).exists() for form in forms):
        return True
    with tempfile.TemporaryDirectory(dir=home) as draft:
        copy = next(
            (path for root in nltk.data.path for form in forms if (path := Path(root, form)).exists()), None
        )
        kind = Path(draft, resource).parent
        kind.mkdir()
        if copy is None:
            if not nltk.download(os.path.basename(resource), download_dir=draft):
                return False
        elif copy.is_dir():
            shutil.copytree(copy, kind / copy.name)
            if (archive := copy.with_suffix(".zip")).is_file():
                shutil.copy(archive, kind)
        else:
            shutil.copy(copy, kind)
            with zipfile.ZipFile(copy) as packed:
                packed.extractall(kind)
        if not (archive := Path(draft, forms[1])).exists():
            # Some of NLTK's readers ask for the folder, and others for the archive.
            shutil.make_archive(str(archive.with_suffix("")), "zip", kind, os.path.basename(resource))
        (home / kind.name).mkdir(exist_ok=True)
        for path in kind.iterdir():
            path.replace(home / kind.name / path.name)
    return True


if __name__ == "__main__":
    socket.setdefaulttimeout(_TIMEOUT_SECONDS)
    folder = Path(sys.prefix, "nltk_data")
    folder.mkdir(exist_ok=True)
    added = [add(name, folder) for name in sys.argv[1:]]
    sys.exit(not all(added))
