"""Replaces a file whole or not at all."""

from __future__ import annotations

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """Write to a stream that takes the place of `path` only if the block ends without an exception."""
    if is_stream(path):
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        unnamed = _unnamed_file(path.parent)
        with unnamed or draft.open("xb") as stream:
            with suppress(AttributeError, OSError):  # a new file, or a system without modes
                os.fchmod(stream.fileno(), path.stat().st_mode & 0o777)
            yield stream
            stream.flush()
            if durable:
                os.fsync(stream.fileno())
            if unnamed:
                _give_name(unnamed, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def is_stream(path: Path) -> bool:
    """Whether `path` is a device or a pipe, such as /dev/null, which a rename would destroy."""
    return path.is_char_device() or path.is_fifo()


def _unnamed_file(folder: Path) -> BinaryIO | None:
    """One that vanishes if this process is killed. Most file systems on Linux have them."""
    try:
        return open(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "r+b")
    except (AttributeError, OSError):
        return None


def _give_name(file: BinaryIO, path: Path) -> None:
    try:
        # The descriptor is ignored, but only with one does Python follow the link.
        os.link(f"/proc/self/fd/{file.fileno()}", path, src_dir_fd=file.fileno())
    except OSError:
        with path.open("xb") as copy:
            os.fchmod(copy.fileno(), os.fstat(file.fileno()).st_mode & 0o777)
            file.seek(0)
            shutil.copyfileobj(file, copy)
            copy.flush()
            os.fsync(copy.fileno())
