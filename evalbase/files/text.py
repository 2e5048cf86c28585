"""Turns bytes into text: a reply, or a file in UTF-8, UTF-16, UTF-32 or GB18030, gzipped or not."""

from __future__ import annotations

import codecs
import functools
import gzip
import io
import json
import logging
import math
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from evalbase.errors import InputError, unreadable

MAX_DOCUMENT_CHARS = 256 * 2**20
TOO_LONG = f"is longer than the limit of {MAX_DOCUMENT_CHARS:,} characters"
# Against bombs: gzip reaches a ratio of 1,000. Up to the second size, any ratio is allowed.
_MAX_RATIO, _FREELY_UNPACKED_BYTES = 200, 256 * 2**20

_CHUNK = 2**20
GZIP_MAGIC = b"\x1f\x8b"
# Python's codecs, but no encodings of text. The first two take quadratic time.
_NOT_CHARSETS = ("punycode", "idna", "unicode-escape", "raw-unicode-escape")
# How a Chinese character or an emoji starts in GB18030. An accented letter of Latin-1 mostly stands alone.
_MULTIBYTE = re.compile(rb"[\x80-\xff][\x80-\xff0-9]")
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or a spreadsheet",
    b"PAR1": "a Parquet file",
    b"BZh9": "a bzip2 archive",
    b"\xfd7zX": "an xz archive",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
}


@contextmanager
def open_text(path: str | os.PathLike[str], *, by_lines: bool = True) -> Iterator[TextIO]:
    """Open `path` past its BOM, with every line ending read as a newline. Any fault is an InputError.

    A caller that does not read `by_lines` may be given a line of any length.
    """
    with ExitStack() as stack:
        try:
            stream: BinaryIO = stack.enter_context(Path(path).expanduser().open("rb"))
        except OSError as error:
            raise unreadable(path, error) from None
        if not stream.seekable():
            # The file is read twice, first to check its encoding, and a pipe can be read only once.
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, copy)
            stream = copy
        if _head(stream).startswith(GZIP_MAGIC):
            stream = cast(BinaryIO, stack.enter_context(_BoundedGzip(stream, path)))
        try:
            encoding = _encoding(stream, path, by_lines)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"the gzip data is damaged or cut short ({error})", path) from None
        stream.seek(0)
        text = stack.enter_context(io.TextIOWrapper(stream, encoding=encoding))
        if text.read(1) != "\ufeff":
            text.seek(0)
        yield text


def read_text(path: str | os.PathLike[str], max_chars: int = MAX_DOCUMENT_CHARS) -> str:
    """The whole of a file, as `open_text` reads it."""
    with open_text(path) as stream:
        text = stream.read(max_chars + 1)
    if len(text) > max_chars:
        raise InputError(f"is longer than the limit of {max_chars:,} characters", path)
    return text


def decode(data: bytes, charset: str | None = None) -> str:
    """The text of a reply, in the charset that its sender declared, if any. Bad bytes become U+FFFD."""
    if charset is None:
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError:
            # A reply may be one word, which is too little to judge, so whatever decodes is accepted.
            charset = "gb18030" if _looks_gb18030(data, max_mess=math.inf) else "utf-8"
    with suppress(LookupError, ValueError):
        if codecs.lookup(charset).name not in _NOT_CHARSETS:
            return data.decode(charset, "replace").removeprefix("\ufeff")
    return data.decode("utf-8-sig", "replace")


def _looks_gb18030(sample: bytes, max_mess: float = 1.0) -> bool:
    """`max_mess` bounds the library's score for noise. Its default of 0.2 refuses emoji, tables and code."""
    from charset_normalizer import from_bytes  # 20 ms that a run on UTF-8 does not need

    return bool(sample and from_bytes(sample, threshold=max_mess, cp_isolation=["gb18030"]))


def check_unpacked(size: int, packed_size: int, path: str | os.PathLike[str]) -> None:
    """Refuses a file that unpacks to far more than any honest one."""
    if size > max(_FREELY_UNPACKED_BYTES, _MAX_RATIO * packed_size):
        cause = f"unpacks to more than the limit of {_MAX_RATIO} times its size; save it without compression"
        raise InputError(cause, path)


class _BoundedGzip(gzip.GzipFile):
    """Bounds `read`, with which the whole file is checked before any of it is used."""

    def __init__(self, packed: BinaryIO, path: str | os.PathLike[str]) -> None:
        super().__init__(fileobj=packed, mode="rb")
        self._path = path
        self._packed_size = os.fstat(packed.fileno()).st_size

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        check_unpacked(self.tell(), self._packed_size, self._path)
        return data


def _head(stream: BinaryIO) -> bytes:
    stream.seek(0)
    head = stream.read(4)
    stream.seek(0)
    return head


def _encoding(stream: BinaryIO, path: str | os.PathLike[str], by_lines: bool) -> str:
    head = _head(stream)
    if head in _OTHER_FORMATS:
        raise InputError(f"is {_OTHER_FORMATS[head]}, not text; unpack or export it first", path)
    # The standard library tells UTF-8, UTF-16 and UTF-32 apart by the first four bytes.
    encoding: str = json.detect_encoding(head)
    fault = _first_fault(stream, encoding, path, by_lines)
    may_be_gb18030 = fault and encoding == "utf-8" and not _first_fault(stream, "gb18030", path, by_lines)
    if may_be_gb18030 and _looks_gb18030(_multibyte_lines(stream)):
        encoding, fault = "gb18030", None
    name = re.sub("-(sig|le|be)$", "", encoding).upper()
    if fault:
        raise InputError(f"is not valid {name}; save the file as UTF-8", path, fault)
    if name != "UTF-8":
        _announce(f"{path}: read as {name}")
    return encoding


@functools.cache
def _announce(note: str) -> None:
    """Once, though a file may be opened several times. With no logging set up, it goes to stderr."""
    logging.getLogger("codeeval").warning(note)


def _first_fault(stream: BinaryIO, encoding: str, path: str | os.PathLike[str], by_lines: bool) -> int | None:
    """The number of the first line that does not decode. An endless line is refused here, unread."""
    stream.seek(0)
    decoder = codecs.getincrementaldecoder(encoding)()
    line, unbroken = 1, 0
    try:
        while chunk := stream.read(_CHUNK):
            text = decoder.decode(chunk)
            line += text.count("\n")
            unbroken = 0 if "\n" in text or "\r" in text else unbroken + len(text)
            if by_lines and unbroken > MAX_DOCUMENT_CHARS:
                raise InputError(TOO_LONG, path, line)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return line + error.object[: error.start].count(b"\n")
    return None


def _multibyte_lines(stream: BinaryIO) -> bytes:
    """The first megabyte or so of them: charset-normalizer holds its input in memory."""
    stream.seek(0)
    sample = bytearray()
    while len(sample) < _CHUNK and (line := stream.readline(_CHUNK)):
        if _MULTIBYTE.search(line):
            sample += line
    # A very long line may have been cut inside a character.
    return sample.decode("gb18030", "ignore").encode("gb18030")
