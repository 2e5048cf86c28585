"""JUnit XML, which CI servers show: a test for each case. What could not be scored is no failure."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from dialeval._cases.case import Case
from dialeval._reports.figures import by_case
from dialeval._reports.report import Report
from dialeval._runs.lookup import File
from evalbase.errors import InputError
from evalbase.files.atomic import replacing
from evalbase.text import clipped

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Test(NamedTuple):
    case: Case
    outcome: Literal["failure", "error", "skipped"] | None = None
    message: str = ""
    text: str = ""


def junit_destination(typed: File | None) -> Path | None:
    """Finds out before a long run, and not after it, that the file has nowhere to go."""
    if typed is None:
        return None
    path = Path(typed).expanduser().absolute()
    if path.suffix.lower() != ".xml" or path.is_dir():
        raise InputError("--junit must name an XML file, such as reports/junit.xml", path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
    return path


def tests_of(report: Report) -> Iterator[Test]:
    """A case fails if any of its repeats does. Without a score it is skipped, or an error if it is critical."""
    for repeats in by_case(report.rows).values():
        case, worst = min(repeats, key=lambda row: (not row.result.is_low, row.result.score is not None))
        if worst.score is not None and not worst.is_low:
            yield Test(case)
            continue
        parts = {
            "Prompt": case.request,
            "Reply": worst.reply,
            "Expected": case.reference_answer,
            "Why": report.detail(worst.detail),
        }
        text = "\n".join(f"{name}: {clipped(part)}" for name, part in parts.items() if part)
        yield Test(
            case,
            "failure" if worst.is_low else "error" if case.critical else "skipped",
            report.cause(worst),
            text,
        )


def write(path: Path, suites: Mapping[str, Iterable[Test]]) -> None:
    root = Element("testsuites", name="dialeval")
    for name, tests in suites.items():
        suite = SubElement(root, "testsuite", name=name)
        for case, outcome, message, text in tests:
            group = ".".join(filter(None, (case.dimension, case.category))) or "cases"
            test = SubElement(suite, "testcase", classname=group, name=case.case_id)
            if outcome:
                SubElement(test, outcome, message=message).text = text
        for count, tag in (
            ("tests", "testcase"),
            ("failures", "failure"),
            ("errors", "error"),
            ("skipped", "skipped"),
        ):
            suite.set(count, str(len(suite.findall(f".//{tag}"))))
    indent(root)
    with replacing(path) as stream:
        stream.write(b'<?xml version="1.0" encoding="utf-8"?>\n')
        stream.write(_NOT_XML.sub("\ufffd", tostring(root, "unicode")).encode() + b"\n")
