"""Times codeeval and human-eval on the same files and cores, and counts the verdicts on which they differ."""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import CODEEVAL, confined, machine, timed
from evalbase.files.jsonl import read_records, to_line

# Its own command cannot parse --k, and is no faster than this.
_PEER = (
    "import sys; from human_eval.evaluation import evaluate_functional_correctness as run;"
    "run(sys.argv[1], n_workers=int(sys.argv[2]), ignore_incomplete=True)"
)
_PEER_DEFAULT_WORKERS = 4


def human_eval_command(samples: Path, workers: int = _PEER_DEFAULT_WORKERS) -> list[str]:
    return [*confined(samples.parent), sys.executable, "-c", _PEER, str(samples), str(workers)]


def copy_samples(source: Path, folder: Path) -> Path:
    """Without any earlier verdicts, in a folder that holds nothing else."""
    rows = ({name: row.fields[name] for name in ("task_id", "completion")} for row in read_records(source))
    samples = folder / "samples.jsonl"
    samples.write_bytes(b"".join(map(to_line, rows)))
    return samples


def _run(source: Path, workers: int | None, *flags: str) -> tuple[float, list[bool]]:
    with tempfile.TemporaryDirectory() as name:
        samples = copy_samples(source, Path(name))
        command = (
            human_eval_command(samples, workers) if workers else [*CODEEVAL, "evaluate", str(samples), *flags]
        )
        seconds = timed(command, Path(name)).seconds
        return seconds, [row.fields["passed"] for row in read_records(f"{samples}_results.jsonl")]


def _compare(source: Path, other_workers: list[int], repeats: int) -> None:
    print(f"\n{source.name}\n{'':28}{'seconds':>8}{'speed':>8}   rows that differ", flush=True)

    def median_run(workers: int | None, *flags: str) -> tuple[float, list[bool]]:
        return sorted(_run(source, workers, *flags) for _ in range(repeats))[repeats // 2]

    baseline, expected = median_run(_PEER_DEFAULT_WORKERS)

    def report(label: str, seconds: float, verdicts: list[bool]) -> None:
        lines = [
            line for line, pair in enumerate(zip(verdicts, expected, strict=True), 1) if pair[0] != pair[1]
        ]
        print(
            f"{label:28}{seconds:8.1f}{baseline / seconds:7.1f}x   {len(lines)} {lines[:20] or ''}",
            flush=True,
        )

    report(f"human-eval, {_PEER_DEFAULT_WORKERS} workers", baseline, expected)
    report("codeeval", *median_run(None))
    report("codeeval --timeout auto", *median_run(None, "--timeout", "auto"))
    for workers in other_workers:
        report(f"human-eval, {workers} workers", *median_run(workers))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="+", type=Path, help="HumanEval samples")
    parser.add_argument(
        "--peer-workers", nargs="*", type=int, default=[], help="other counts to try human-eval with"
    )
    parser.add_argument(
        "--repeats", type=int, default=1, help="run everything this often, and give the median"
    )
    arguments = parser.parse_args()
    print(machine())
    for source in arguments.samples:
        _compare(source, arguments.peer_workers, arguments.repeats)


if __name__ == "__main__":
    main()
