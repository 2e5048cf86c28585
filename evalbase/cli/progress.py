"""The progress bar of long work."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LOG_INTERVAL_SECONDS = 10


@contextmanager
def progress_bar(total: int, done: int, unit: str, *, shown: bool) -> Iterator[Callable[..., None]]:
    """Gives a function that any thread calls to count one more, or several. A log gets a line now and then."""
    if not shown:
        yield lambda count=1: None
        return
    from tqdm import tqdm

    pause = 0 if sys.stderr.isatty() else _LOG_INTERVAL_SECONDS
    lock = threading.Lock()
    with tqdm(
        total=total, initial=done, unit=f" {unit}", leave=bool(pause), delay=pause, mininterval=pause or 0.1
    ) as bar:

        def advance(count: int = 1) -> None:
            with lock:
                bar.update(count)

        yield advance
