"""--where, --since, --until, --limit and --by."""

import json
import shlex
from datetime import date

import pytest

from codeeval import Evaluator, InputError, compare, evaluate, report
from problems.catalog import load_problems
from problems.selection import select
from tests.codeeval.conftest import INC
from tests.codeeval.in_process import codeeval
from tests.running import read_rows, write_rows

FIELDS = {
    "a": {"Level": "easy", "tags": ["dp", "math"], "rating": 800.0, "contest_date": "2024-07-31T23:59:59"},
    "b": {"Level": "hard", "tags": "['dp']", "rated": True, "contest_date": "2024-08-01T00:00:00"},
    "c": {"Level": "easy", "metadata": '{"site": "x"}', "contest_date": "2024-08-01T19:30:00"},
    "d": {"Level": "medium", "tags": None, "contest_date": "2024-08-02T00:00:00"},
}
SAMPLES = [{"task_id": task, "completion": f" return x + {int(task != 'c')}"} for task in FIELDS]


@pytest.fixture
def problems(tmp_path):
    return write_rows(
        tmp_path / "p.jsonl", [{**INC, "task_id": task, **more} for task, more in FIELDS.items()]
    )


@pytest.mark.parametrize(
    ("filters", "chosen"),
    [
        ({"where": {"level": "EASY"}}, "ac"),
        ({"where": {"level": ["hard", "easy"]}}, "abc"),
        ({"where": {"level": "easy", "tags": "dp"}}, "a"),
        ({"where": {"tags": "dp"}}, "ab"),
        ({"where": {"rating": 800}}, "a"),
        ({"where": {"rated": "true"}}, "b"),
        ({"where": {"site": "x"}}, "c"),
        ({"where": {"task_id": "d"}}, "d"),
        ({"since": "2024-08-01"}, "bcd"),
        ({"until": date(2024, 8, 1)}, "ab"),
        ({"until": "2024-08-01T23:59"}, "abc"),
        ({"since": "2024-08-01", "limit": 2}, "bc"),
    ],
)
def test_what_a_filter_chooses(problems, filters, chosen):
    assert "".join(select(load_problems(problems), **filters).problems) == chosen


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--where levle=easy", "has no field 'levle' (did you mean 'level'?)"),
        ("--by colour", "--by: p.jsonl has no field 'colour'"),
        ("--where level", "must be FIELD=VALUE"),
        ("--where level=easy --where level=hrad", "level=hrad; its values are: easy, hard, medium"),
        ("--where level=medium --where tags=dp", "has no problem with level=medium, tags=dp"),
        ("--since 2025-01-01", "has no problem with since 2025-01-01"),
        ("--until 1/8/2024", "--until must be a date"),
        ("--since 2024-01-01 --problems humaneval", "--since: humaneval has no field 'contest_date'"),
        ("--limit 0", "--limit must be at least 1"),
        ("--where level=hard", "s.jsonl: holds no samples of the problems with level=hard"),
    ],
)
def test_a_filter_that_cannot_work_is_an_error(problems, tmp_path, flags, cause):
    write_rows(tmp_path / "s.jsonl", SAMPLES[:1])
    done = codeeval("evaluate", "s.jsonl", "--problems", "p.jsonl", *flags.split(), cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_a_filtered_score_passes_over_other_samples_and_records_its_filter(sandbox, problems, tmp_path):
    part, whole = tmp_path / "part.jsonl", tmp_path / "whole.jsonl"
    score = evaluate(SAMPLES, problems=problems, sandbox=sandbox, output=part, where={"level": "Easy"})
    assert (score.pass_at_k[1].value, score.samples, score.problems_total) == (0.5, 2, 2)
    assert read_rows(part)[0]["scored_with"]["filter"] == {"where": {"level": ["easy"]}}
    assert "filter" not in evaluate(SAMPLES, problems=problems, sandbox=sandbox, output=whole).settings
    assert any("filter" in warning for warning in compare(whole, part)[0].warnings)
    assert "easy" in report(part, problems=problems).read_text("utf-8")
    with pytest.raises(InputError, match="'e' is not in"):
        evaluate([{"task_id": "e", "completion": ""}], problems=problems, sandbox=sandbox, limit=1)


def test_scores_by_a_field(sandbox, problems):
    groups = Evaluator(problems, sandbox=sandbox).evaluate(SAMPLES, by=["Level", "tags"]).groups
    found = {
        (name, key): (row["pass@1"], row["problems"]) for name in groups for key, row in groups[name].items()
    }
    assert found == {
        ("level", "easy"): (0.5, 2),
        ("level", "hard"): (1, 1),
        ("level", "medium"): (1, 1),
        ("tags", "dp"): (1, 2),
        ("tags", "math"): (1, 1),
        ("tags", "(none)"): (0.5, 2),
    }


def test_verify_and_generate_take_the_filters(problems, tmp_path):
    flags = ("--problems", "p.jsonl", "--where", "level=easy", "--by", "level")
    verified = json.loads(codeeval("verify", *flags, "--limit", 1, "--json", cwd=tmp_path).stdout)
    assert (verified["samples"], list(verified["groups"]["level"])) == (1, ["easy"])
    (tmp_path / "chooser.py").write_text("def ask(prompt):\n    return ' return x + 1'\n")
    asked = codeeval("generate", "s.jsonl", "--function", "chooser:ask", *flags, cwd=tmp_path)
    assert [row["task_id"] for row in read_rows(tmp_path / "s.jsonl")] == ["a", "c"]
    scored = codeeval(*shlex.split(asked.stdout.partition("Score it with: codeeval")[2]), cwd=tmp_path)
    assert all(text in scored.stdout for text in ("| level=easy", "2 of 2", "By level"))
