"""Lists whose items stay on disk until they are asked for."""

from __future__ import annotations

import marshal
import os
import sys
import tempfile
import threading
import weakref
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar, overload

# The last version without back-references, which would make equal values differ in their bytes.
CANONICAL_MARSHAL = 2

_Item = TypeVar("_Item")
_SIZE_BYTES = 8


class Spool:
    """A nameless temporary file, gone with its last user. One thread writes; any thread or fork may read."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._end = 0
        self._is_flushed = True
        self._seeking = threading.Lock()
        self.close = weakref.finalize(self, self._file.close)
        self.close.atexit = False

    def write(self, data: bytes) -> int:
        """Gives the offset to read it by."""
        offset, self._is_flushed = self._end, False
        try:
            self._end += self._file.write(len(data).to_bytes(_SIZE_BYTES, "little")) + self._file.write(data)
        except OSError as error:
            raise _with_the_folder(error) from None
        return offset

    def read(self, offset: int) -> bytes:
        if not self._is_flushed:
            try:
                self._file.flush()
            except OSError as error:
                raise _with_the_folder(error) from None
            self._is_flushed = True
        size = int.from_bytes(self._bytes_at(offset, _SIZE_BYTES), "little")
        return self._bytes_at(offset + _SIZE_BYTES, size)

    def _bytes_at(self, offset: int, size: int) -> bytes:
        if sys.platform != "win32":  # forks share the file's position, so it must not move
            return os.pread(self._file.fileno(), size, offset)
        with self._seeking:
            self._file.seek(offset)
            data = self._file.read(size)
            self._file.seek(self._end)
        return data


def _with_the_folder(error: OSError) -> OSError:
    return OSError(error.errno, f"{error.strerror} in {tempfile.gettempdir()}, which TMPDIR sets")


class SpooledList(Sequence[_Item]):
    """Of values that JSON can hold. It pickles as a plain list, and equals one with the same items."""

    def __init__(self, spool: Spool, items: Iterable[_Item] = ()) -> None:
        self._spool = spool
        self._offsets = array("Q")
        for item in items:
            self.append(item)

    def append(self, item: Any) -> None:
        self._offsets.append(self._spool.write(marshal.dumps(item, CANONICAL_MARSHAL)))

    def marshalled(self) -> Iterator[bytes]:
        """Each item, in the version `CANONICAL_MARSHAL`."""
        return map(self._spool.read, self._offsets)

    def __len__(self) -> int:
        return len(self._offsets)

    @overload
    def __getitem__(self, index: int) -> _Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[_Item]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        return marshal.loads(self._spool.read(self._offsets[index]))

    def __iter__(self) -> Iterator[_Item]:
        return map(marshal.loads, self.marshalled())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, (list, SpooledList)):
            return NotImplemented
        return len(self) == len(other) and all(
            ours == theirs for ours, theirs in zip(self, other, strict=True)
        )

    __hash__ = None  # type: ignore[assignment]

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (), None, iter(self)
