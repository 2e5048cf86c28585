"""JSON Lines as human-eval and EvalPlus read and write it."""

from __future__ import annotations

import gzip
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from evalbase.files.atomic import replacing
from evalbase.files.jsonl import read_records

FileName = str | os.PathLike[str]


def stream_jsonl(filename: FileName) -> Iterator[dict[str, Any]]:
    return (record.fields for record in read_records(filename))


def write_jsonl(filename: FileName, data: Iterable[Mapping[str, Any]], append: bool = False) -> None:
    """In ASCII, byte for byte as the peers write it. A name that ends in .gz is compressed."""
    path = Path(filename).expanduser()
    with (
        path.open("ab") if append else replacing(path) as file,
        gzip.GzipFile("", "wb", fileobj=file) if path.suffix == ".gz" else nullcontext(file) as stream,
    ):
        for row in data:
            stream.write(f"{json.dumps(row)}\n".encode())
