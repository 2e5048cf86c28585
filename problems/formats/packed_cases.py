"""LiveCodeBench's packed tests: base64 of zlib of a pickled string. The pickle is never run, nor whole in memory."""

from __future__ import annotations

import base64
import codecs
import re
import zlib
from collections.abc import Iterator
from itertools import chain

from evalbase.files.json_values import LimitError

_MAX_UNPACKED_BYTES = 2**30
_PIECE = 2**20
_WHITE_SPACE = b" \t\r\n"
# The protocol, a frame, and one of the three instructions for a text, with its length in bytes.
_START = re.compile(rb"(?:\x80.)?(?:\x95.{8})?(?:\x8c(.)|X(.{4})|\x8d(.{8}))", re.DOTALL)
_START_BYTES = 20
# A frame, a note for the memo, and the stop.
_END = re.compile(rb"(?:\x95.{8})?(?:\x94|q.)?\.", re.DOTALL)
_END_BYTES = 12


class UnsafePickleError(ValueError):
    def __init__(self) -> None:
        super().__init__("is a pickle of something other than text, which is not safe to load")


def unpacked(packed: str) -> Iterator[str]:
    """The text, in pieces. Raises UnsafePickleError, LimitError, or another ValueError if it is damaged."""
    pieces = _inflated(packed)
    head = b""
    while len(head) < _START_BYTES and (more := next(pieces, None)) is not None:
        head += more
    start = _START.match(head)
    if start is None:
        raise UnsafePickleError
    left = int.from_bytes(b"".join(start.groups(b"")), "little")
    if left > _MAX_UNPACKED_BYTES:
        raise LimitError(f"unpacks to more than the limit of {_MAX_UNPACKED_BYTES >> 20:,} MiB")
    decoder, end = codecs.getincrementaldecoder("utf-8")("surrogatepass"), b""
    for piece in chain([head[start.end() :]], pieces):
        text, end = piece[:left], end + piece[left:]
        left -= len(text)
        if len(end) > _END_BYTES:
            break
        yield decoder.decode(text, final=not left)
    if not _END.fullmatch(end):
        raise UnsafePickleError


def _inflated(packed: str) -> Iterator[bytes]:
    inflater, letters = zlib.decompressobj(), b""
    try:
        for start in range(0, len(packed), _PIECE):
            letters += packed[start : start + _PIECE].encode("ascii").translate(None, _WHITE_SPACE)
            whole = len(letters) // 4 * 4
            data, letters = base64.b64decode(letters[:whole]), letters[whole:]
            while not inflater.eof and (piece := inflater.decompress(data, _PIECE)):
                data = inflater.unconsumed_tail
                yield piece
    except zlib.error as error:
        raise ValueError(error) from None
    if not inflater.eof:
        raise ValueError("the packed text is cut short")
