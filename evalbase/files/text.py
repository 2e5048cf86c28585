"""Opens a text file however it was saved: gzipped or not, in UTF-8, UTF-16, UTF-32 or GB18030."""

from __future__ import annotations

import codecs
import gzip
import io
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from evalbase.errors import InputError, unreadable

MAX_DOCUMENT_CHARS = 256 * 2**20
TOO_LONG = f"is longer than the limit of {MAX_DOCUMENT_CHARS:,} characters"
# Gzip can reach 1,000. A file of any size may be read, so beyond this size it must be in proportion.
MAX_GZIP_RATIO, _FREELY_UNPACKED_BYTES = 200, 256 * 2**20

_CHUNK = 2**20
_GZIP_MAGIC = b"\x1f\x8b"
# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or a spreadsheet",
    b"PAR1": "a Parquet file",
    b"BZh9": "a bzip2 archive",
    b"\xfd7zX": "an xz archive",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
}


@contextmanager
def open_text(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """Open `path` with every line ending read as a newline. Any fault in reading is an InputError."""
    with ExitStack() as stack:
        try:
            stream: BinaryIO = stack.enter_context(Path(path).expanduser().open("rb"))
        except OSError as error:
            raise unreadable(path, error) from None
        if not stream.seekable():
            # Telling the encoding takes a pass of its own, and a pipe gives only one.
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, copy)
            stream = copy
        if _head(stream).startswith(_GZIP_MAGIC):
            stream = cast(BinaryIO, stack.enter_context(_BoundedGzip(stream, path)))
        try:
            encoding = _encoding(stream, path)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"the gzip data is damaged or cut short ({error})", path) from None
        stream.seek(0)
        yield stack.enter_context(io.TextIOWrapper(stream, encoding=encoding))


def read_text(path: str | os.PathLike[str], max_chars: int = MAX_DOCUMENT_CHARS) -> str:
    """The whole of a file, as `open_text` reads it."""
    with open_text(path) as stream:
        text = stream.read(max_chars + 1)
    if len(text) > max_chars:
        raise InputError(f"is longer than the limit of {max_chars:,} characters", path)
    return text


class _BoundedGzip(gzip.GzipFile):
    """Bounds `read`, with which the whole file is checked before any of it is used."""

    def __init__(self, packed: BinaryIO, path: str | os.PathLike[str]) -> None:
        super().__init__(fileobj=packed, mode="rb")
        self._path = path
        self._most = max(_FREELY_UNPACKED_BYTES, MAX_GZIP_RATIO * os.fstat(packed.fileno()).st_size)

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        if self.tell() > self._most:
            cause = f"unpacks to more than the limit of {MAX_GZIP_RATIO} times its size; unpack it first"
            raise InputError(cause, self._path)
        return data


def _head(stream: BinaryIO) -> bytes:
    stream.seek(0)
    head = stream.read(4)
    stream.seek(0)
    return head


def _encoding(stream: BinaryIO, path: str | os.PathLike[str]) -> str:
    head = _head(stream)
    if head in _OTHER_FORMATS:
        raise InputError(f"is {_OTHER_FORMATS[head]}, not text; unpack or export it first", path)
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if head.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and head[:2].count(0) == 1:
        encoding = "utf-16-be" if head[0] == 0 else "utf-16-le"
    fault = _first_fault(stream, encoding, path)
    if fault is None:
        return encoding
    if encoding == "utf-8-sig" and _is_gb18030(stream, path):
        return "gb18030"
    raise InputError(f"is not valid {encoding[:6].rstrip('-').upper()}; save the file as UTF-8", path, fault)


def _first_fault(stream: BinaryIO, encoding: str, path: str | os.PathLike[str]) -> int | None:
    """The number of the first line that does not decode. An endless line is refused here, unread."""
    stream.seek(0)
    decoder = codecs.getincrementaldecoder(encoding)()
    line, unbroken = 1, 0
    try:
        while chunk := stream.read(_CHUNK):
            text = decoder.decode(chunk)
            line += text.count("\n")
            unbroken = 0 if "\n" in text or "\r" in text else unbroken + len(text)
            if unbroken > MAX_DOCUMENT_CHARS:
                raise InputError(TOO_LONG, path, line)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return line + error.object[: error.start].count(b"\n")
    return None


def _is_gb18030(stream: BinaryIO, path: str | os.PathLike[str]) -> bool:
    """Latin-1 and damaged UTF-8 often decode as GB18030 too, but not into everyday Chinese."""
    if _first_fault(stream, "gb18030", path) is not None:
        return False
    stream.seek(0)
    sample = bytearray()
    while len(sample) < _CHUNK and (line := stream.readline(_CHUNK)):
        if not line.isascii():
            sample += line
    as_utf8 = [char for char in sample.decode("utf-8", "replace") if char >= "\u0800"]
    if as_utf8.count("\ufffd") * 3 < len(as_utf8):
        return False
    wide = [char.encode("gb18030") for char in sample.decode("gb18030", "ignore") if not char.isascii()]
    return sum(len(code) == 4 or code[1] >= 0x80 for code in wide) * 2 > len(wide)
