"""`--extract evalplus` runs the programs that EvalPlus's own command makes. `make peers` runs this."""

import shutil
import subprocess
import sys

from codeeval import evaluate
from evalbase.files.jsonl import read_records
from tests.outside import data_file
from tests.running import write_rows


def test_the_programs_are_those_of_its_command(tmp_path, monkeypatch):
    for variable, name in (("HUMANEVAL", "humanevalplus-v0.1.10"), ("MBPP", "mbppplus-v0.2.0")):
        monkeypatch.setenv(
            f"{variable}_OVERRIDE_PATH", shutil.copy(data_file(f"code/problems/{name}.jsonl.gz"), tmp_path)
        )
    recorded = read_records(data_file("code/samples/he-gpt4turbo-chat-prose.jsonl.gz"))
    rows = [{name: record.get(name) for name in ("task_id", "completion")} for record in recorded][::4]
    samples, ours = write_rows(tmp_path / "samples.jsonl", rows), []
    subprocess.run([sys.executable, "-m", "evalplus.sanitize", "--samples", samples], check=True)
    evaluate(samples, extract="evalplus", k=1, on_row=ours.append)
    theirs = read_records(tmp_path / "samples-sanitized.jsonl")
    assert [row["extracted_program"] for row in ours] == [record.get("solution") for record in theirs]
