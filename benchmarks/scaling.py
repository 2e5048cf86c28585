"""How time and memory grow from a file of distinct samples to one ten times as long."""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from benchmarks.timing import CODEEVAL, Timing, machine, timed
from evalbase.files.jsonl import read_records, to_line

_FACTOR = 10


def _run(source: Path, copies: int) -> tuple[int, Timing]:
    with tempfile.TemporaryDirectory() as name:
        samples, count = Path(name, "samples.jsonl"), 0
        with samples.open("wb") as file:
            for _ in range(copies):
                for row in read_records(source):
                    count += 1
                    # A comment makes each program distinct without changing what it does.
                    completion = f"{row.fields['completion']}\n# {count}\n"
                    file.write(to_line({"task_id": row.fields["task_id"], "completion": completion}))
        return count, timed([*CODEEVAL, "evaluate", samples, "--timeout", "auto"], Path(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, help="HumanEval samples")
    source = parser.parse_args().samples
    print(machine())
    runs = [_run(source, 1), _run(source, _FACTOR)]
    for count, timing in runs:
        ratio = timing.seconds / runs[0][1].seconds
        print(
            f"{count:9,} distinct samples {timing.seconds:8.1f} s {ratio:6.2f}x {timing.peak_megabytes:6.0f} MB"
        )


if __name__ == "__main__":
    main()
