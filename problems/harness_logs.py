"""Samples from the logs of other harnesses, and from files whose fields the user names."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from evalbase.errors import InputError, Message, Setting, suggestion, unreadable
from evalbase.files.jsonl import Record
from evalbase.files.text import MAX_DOCUMENT_CHARS, check_unpacked
from problems.code_files import ID_FIELDS
from problems.problem import ProblemSet

_NAMEABLE = ("task_id", "completion", "solution")
_SAMPLE_NUMBER = re.compile(r"[-#_:|]\d+$")
_ATTACHED = "attachment://"


def parse_fields(typed: Sequence[str]) -> dict[str, str]:
    pairs = [text.partition("=") for text in typed]
    if wrong := next(("".join(pair) for pair in pairs if not all(pair)), None):
        raise InputError(f"--field must be OURS=YOURS, such as completion=answer, not {wrong!r}")
    return {ours.strip().lower(): theirs for ours, _, theirs in pairs}


def with_named_fields(records: Iterable[Record], fields: Mapping[str, str]) -> Iterator[Record]:
    """Each of `fields` is ours, with the name of the one to take it from. Dots lead into objects and lists."""
    if unknown := next((name for name in fields if name not in _NAMEABLE), None):
        cause = f" can name {', '.join(_NAMEABLE)}, not {unknown!r}{suggestion(unknown, _NAMEABLE)}"
        raise InputError(Message(Setting("field"), cause))
    # The named answer must not be outranked by another that the row has.
    outranked = {"completion", "solution", "generation"} if fields.keys() - {"task_id"} else set()
    for record in records:
        found = {ours: _named(record, theirs) for ours, theirs in fields.items()}
        dropped = {*outranked, *found, *(name.casefold() for name in fields.values())}
        kept = {key: value for key, value in record.fields.items() if str(key).casefold() not in dropped}
        yield replace(record, fields={**found, **kept})


def read_inspect_archive(path: str | os.PathLike[str]) -> Iterator[Record]:
    """Inspect's `.eval`: a zip, as a rule packed with Zstandard, that has a file for each sample."""
    if sys.version_info >= (3, 14):
        import zipfile
    else:
        from backports.zstd import zipfile
    try:
        with zipfile.ZipFile(Path(path).expanduser()) as archive:
            # A sample that was run again is there twice, and the later counts.
            entries = {entry.filename: entry for entry in archive.infolist()}
            size = sum(entry.file_size for entry in entries.values())
            check_unpacked(size, Path(path).expanduser().stat().st_size, path)
            for name in sorted(
                name for name in entries if re.fullmatch(r"samples/.+\.json", name, re.DOTALL)
            ):
                place = Record(f"{path}, {name}", 1, {})
                if entries[name].file_size > MAX_DOCUMENT_CHARS:
                    raise place.error(f"is larger than the limit of {MAX_DOCUMENT_CHARS:,} bytes")
                sample = place.parse(archive.read(entries[name]).decode(errors="replace"), "the sample")
                yield replace(place, fields=sample if isinstance(sample, dict) else {})
    except InputError:
        raise
    except OSError as error:
        raise unreadable(path, error) from None
    except Exception as error:  # each method of packing has errors of its own
        raise InputError(f"cannot be read as Inspect's log: {error}", path) from None


def of_one_filter(records: Iterable[Record]) -> Iterator[Record]:
    """lm-evaluation-harness logs every response once for each filter, and those are not further samples."""
    filters = set()
    for record in records:
        if "resps" in record.fields:
            filters.add(str(record.get("filter")))
        if len(filters) > 1:
            raise record.error(f"mixes the filters {' and '.join(sorted(filters))}; keep the rows of one")
        yield record


def from_log(record: Record, problems: ProblemSet) -> Iterator[Record] | None:
    """Its samples, or None if it is in none of these layouts."""
    row = record.fields
    if "resps" in row and isinstance(row.get("doc"), dict):
        return _from_lm_eval(record)
    if "epoch" in row and isinstance(row.get("output"), dict):
        return _from_reply(record, row.get("id"), row["output"])
    if "custom_id" in row and "response" in row:
        task_id = str(row["custom_id"])
        task_id = task_id if problems.find(task_id) else _SAMPLE_NUMBER.sub("", task_id)
        return _from_reply(record, task_id, _inside(row, "response.body") or row["response"])
    if "raw_input" in row and "choices" in row:
        return _from_reply(record, _id_in(record, "raw_input"), row)
    if isinstance(row.get("model_output"), dict) and "metadata" in row:
        return _from_reply(record, _id_in(record, "metadata"), row["model_output"])
    return None


def _from_lm_eval(record: Record) -> Iterator[Record]:
    """Its filter may have made a whole program of each response, and that is what it scored."""
    given, filtered = (_texts(record.fields.get(name)) for name in ("resps", "filtered_resps"))
    if not given:
        raise record.error("'resps' holds no text; it must be the log of a task that generates code")
    name = "completion" if set(filtered) <= set(given) else "solution"
    task_id = _id_in(record, "doc")
    return (replace(record, fields={"task_id": task_id, name: text}) for text in filtered or given)


def _from_reply(record: Record, task_id: object, reply: object) -> Iterator[Record]:
    """What counts as a failed request is what `generate` would take for one."""
    from evalbase.chat import EndpointError, Secrets  # slow to import, and few files are logs
    from evalbase.chat.parse import as_object, objects_in, parse_reply

    def failure(cause: object) -> InputError:
        return record.error(
            f"the request for {task_id} failed ({str(cause)[:200]}), which is no answer of the model's; "
            "send it again, or remove it"
        )

    entries = objects_in(_inside(reply, "choices"))
    if (error := record.fields.get("error") or _inside(reply, "error")) or not entries:
        raise failure(_inside(error, "message") or error or "it has no choices")
    for entry in entries:
        # Inspect and EvalScope have their own name for the first, and their own parts in the second.
        usual = {"finish_reason": entry.get("finish_reason") or entry.get("stop_reason")}
        if (content := _inside(entry, "message.content")) is not None:
            parts = [_inside(part, "text") for part in content] if isinstance(content, list) else [content]
            text = "\n".join(_resolved(record, str(part)) for part in parts if part)
            usual["message"] = as_object(entry["message"]) | {"content": text}
        try:
            choice = parse_reply({"choices": [entry | usual]}, Secrets()).choice
        except EndpointError as fault:
            raise failure(fault) from None
        if choice.filtered:
            raise failure("the server's content filter withheld the answer")
        fields = {"task_id": task_id, "completion": choice.raw_text, "finish_reason": choice.finish_reason}
        yield replace(record, fields=fields)


def _resolved(record: Record, text: str) -> str:
    """Inspect keeps a long text once, under its hash."""
    return (
        str(_named(record, f"attachments.{text.removeprefix(_ATTACHED)}"))
        if text.startswith(_ATTACHED)
        else text
    )


def _id_in(record: Record, holder: str) -> object:
    inner = replace(record, fields=record.fields[holder] if isinstance(record.fields[holder], dict) else {})
    if (name := inner.first_of(*ID_FIELDS)) is None:
        raise record.error(f"{holder!r} has none of {', '.join(ID_FIELDS)}, so its problem is not known")
    return inner.get(name)


def _named(record: Record, name: str) -> Any:
    if "." not in name or record.key(name) is not None:
        return record.require(name if name in record.fields else name.casefold())
    if (value := _inside(record.fields, name)) is None:
        raise record.error(
            f"has nothing at {name!r}; it has: {', '.join(map(str, list(record.fields)[:12]))}"
        )
    return value


def _inside(value: Any, path: str) -> Any:
    for step in path.split("."):
        if isinstance(value, list) and step.isdecimal():
            value = dict(enumerate(value)).get(int(step[:18]))
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def _texts(nested: object) -> list[str]:
    lists = nested if isinstance(nested, list) else []
    return [
        text
        for item in lists
        for text in (item if isinstance(item, list) else [item])
        if isinstance(text, str)
    ]
