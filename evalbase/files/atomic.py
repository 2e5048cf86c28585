"""Replaces a file whole or not at all."""

from __future__ import annotations

import os
import shutil
import tempfile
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
    # This file has no name, so a process that is killed during the block leaves nothing behind.
    with tempfile.TemporaryFile(dir=path.parent) as content:
        yield content
        content.seek(0)
        draft = path.with_name(f".{uuid.uuid4().hex}.draft")
        try:
            with draft.open("xb") as stream:
                with suppress(OSError):  # a new file, or a file system without modes
                    draft.chmod(path.stat().st_mode & 0o777)
                shutil.copyfileobj(content, stream)
                stream.flush()
                if durable:
                    os.fsync(stream.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def is_stream(path: Path) -> bool:
    """Whether `path` is a device or a pipe, such as /dev/null, which a rename would destroy."""
    return path.is_char_device() or path.is_fifo()
