"""Fetches a named set once, from its makers, and keeps it in a cache."""

from __future__ import annotations

import hashlib
import math
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evalbase.cli.progress import progress_bar
from evalbase.errors import InputError
from evalbase.files.atomic import replacing
from evalbase.files.text import GZIP_MAGIC

_MAX_BYTES = 2**28
_MEGABYTE = 10**6
_TIMEOUT_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Download:
    url: str
    sha256: str | None
    """Of the unpacked file. None if it is not known: then only a damaged archive is noticed."""
    cache: str
    """The name of the cache folder that keeps it."""
    file_name: str
    is_large: bool = False
    """Plain JSON Lines of any size, without a checksum, which is saved as it arrives."""

    @property
    def path(self) -> Path:
        return cache_folder(self.cache) / self.file_name

    def fetch(self) -> Path:
        if self.path.is_file():
            if not self.is_large and not self._is_intact(self.path.read_bytes()):
                raise InputError(
                    f"is not the file published at {self.url}; delete it, or use it by giving its path",
                    self.path,
                )
            return self.path
        print(f"Downloading {self.url}", file=sys.stderr)
        if self.is_large:
            return self._save_in_pieces()
        content = self._read()
        is_packed = content.startswith(GZIP_MAGIC) or self.sha256 is not None or not self.url.endswith(".gz")
        if not is_packed or not self._is_intact(content):
            fault = "is not a whole archive" if self.sha256 is None else "does not have the expected checksum"
            raise InputError(f"{self.url} {fault}; nothing was saved")
        with replacing(self.path) as file:
            file.write(_unpacked(content))
        return self.path

    def _read(self) -> bytes:
        with self._response() as response:
            return bytes(response.read(_MAX_BYTES))

    def _save_in_pieces(self) -> Path:
        with replacing(self.path) as file:
            for piece in self._pieces():
                file.write(piece)
        return self.path

    def _pieces(self) -> Iterator[bytes]:
        with self._response() as response:
            piece = response.read(_MEGABYTE)
            if not piece.startswith(b"{"):
                raise InputError(f"{self.url} is not JSON Lines; nothing was saved")
            with progress_bar(math.ceil((response.length or 0) / _MEGABYTE), 0, "MB", shown=True) as advance:
                while piece:
                    yield piece
                    if piece := response.read(_MEGABYTE):
                        advance()
            if response.length:  # what the server promised and did not send
                raise ConnectionError("it was cut short")

    @contextmanager
    def _response(self) -> Iterator[Any]:
        import http.client
        import urllib.request

        try:
            with urllib.request.urlopen(self.url, timeout=_TIMEOUT_SECONDS) as response:
                yield response
        except (OSError, http.client.HTTPException) as error:
            unpack = ", unpack it" if self.url.endswith(".gz") else ""
            raise InputError(
                f"cannot download {self.url} ({getattr(error, 'reason', error)}). "
                f"Fetch it elsewhere{unpack} and save it as {self.path}, or give its path to --problems"
            ) from None

    def _is_intact(self, content: bytes) -> bool:
        try:
            return self.sha256 in (None, hashlib.sha256(_unpacked(content)).hexdigest())
        except zlib.error:
            return False


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", name)


def _unpacked(content: bytes) -> bytes:
    if not content.startswith(GZIP_MAGIC):
        return content
    archive = zlib.decompressobj(wbits=31)
    unpacked = archive.decompress(content, _MAX_BYTES)
    if not archive.eof:
        raise zlib.error("the archive is cut short")
    return unpacked
