import pytest
from typer.testing import CliRunner

from codeeval._cli import app
from tests.codeeval.conftest import INC
from tests.running import write_rows


@pytest.fixture
def samples(tmp_path):
    return tmp_path / "samples.jsonl"


@pytest.fixture
def arguments(tmp_path, samples):
    """For a set of three problems: a, b and c."""
    rows = [{**INC, "task_id": name, "prompt": f"# {{{name}}}\ndef inc(x):\n"} for name in "abc"]
    return ["generate", str(samples), "--problems", str(write_rows(tmp_path / "problems.jsonl", rows))]


@pytest.fixture
def generate(arguments):
    """Runs the command in this process, which saves its start-up."""

    def generate(server, *flags):
        model = ["--base-url", server.base_url, "--model", "m", "--retries", "0"] if server else []
        return CliRunner().invoke(app, [*arguments, *model, *map(str, flags)])

    return generate
