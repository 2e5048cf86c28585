import json

import pytest

from codeeval import Evaluator, Sandbox
from codeeval._languages import language_called
from evalbase.files.jsonl import Record
from problems.formats.multipl_e import language_of
from tests.outside import data_file
from tests.running import write_rows
from tests.toolchains import installed

SMOKE = "code/samples/multiple-smoke.completions.jsonl"


def smoke_row(name):
    """MultiPL-E's own check of a toolchain: one task, with a right and a wrong completion."""
    for row in map(json.loads, data_file(SMOKE).read_text().splitlines()):
        spelt = language_of(Record("", 1, row))
        if name in (spelt, getattr(language_called(spelt), "name", None)):
            return row
    raise LookupError(name)


@pytest.fixture(scope="package")
def sandbox():
    """A toolchain's first build costs seconds, so all of these files share its builders."""
    with Sandbox(workers=2) as sandbox:
        yield sandbox


@pytest.fixture
def add(sandbox, tmp_path):
    """Judges an answer to that task."""

    def judge(language, text, field="completion", extract="none", where=sandbox, **options):
        row, rows = smoke_row(language), []
        evaluator = Evaluator(write_rows(tmp_path / "add.jsonl", [row]), sandbox=where, **options)
        with installed():
            evaluator.evaluate(
                [{"task_id": row["name"], field: text}], k=1, extract=extract, on_row=rows.append
            )
        return rows[0]

    return judge
