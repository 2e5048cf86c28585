"""Verdicts on disk as they arrive, so that an interrupted run can be resumed."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from codeeval._grading.verdict import RESULTS_FORMAT, Verdict, verdict_from_fields, verdict_to_fields
from evalbase.files.journal import Journal
from evalbase.files.jsonl import to_line


def journal_line(key: bytes, verdict: Verdict) -> bytes:
    return to_line({"key": key.hex(), **verdict_to_fields(verdict)})


class VerdictJournal:
    """One line for each distinct program. A key covers all that its verdict depends on."""

    def __init__(self, output: Path | None, *, resume: bool) -> None:
        """It lies beside the results file `output`, if there is one."""
        self._journal = Journal(output and output.with_name(f"{output.name}.journal"))
        if not self._journal.claim():
            # Another run is using it. That run and this one go on independently.
            self._journal.close()
            self._journal = Journal(None)
        self._offsets: dict[bytes, int] = {}
        if resume:
            self._recover()
        else:
            self._journal.truncate()

    def __contains__(self, key: bytes) -> bool:
        return key in self._offsets

    def __getitem__(self, key: bytes) -> Verdict:
        return verdict_from_fields(self._journal.read(self._offsets[key]))

    def add(self, key: bytes, verdict: Verdict) -> None:
        self._offsets[key] = self._journal.append_lines(journal_line(key, verdict))

    def add_lines(self, lines: Mapping[bytes, bytes]) -> None:
        """What `journal_line` gave for each key."""
        if lines:
            start = self._journal.append_lines(b"".join(lines.values()))
            self._offsets.update(
                zip(lines, accumulate(map(len, lines.values()), initial=start), strict=False)
            )

    def close(self, *, keep: bool) -> None:
        self._journal.close(delete=not (keep and self._journal.size))

    def _recover(self) -> None:
        """A damaged line is passed over, and so is a harness error: their programs run again."""
        for line in self._journal.lines():
            row = line.fields or {}
            with suppress(ValueError, KeyError, TypeError):
                if row["results_format"] == RESULTS_FORMAT and verdict_from_fields(row).passed is not None:
                    self._offsets[bytes.fromhex(row["key"])] = line.offset
