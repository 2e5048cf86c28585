import contextlib
import functools
import io
import json
import re
from collections import Counter
from random import Random

import pytest

from dialeval._engine.dialog import Message
from dialeval._generators.bundled import bundled_set
from dialeval._generators.knowledge_density import generate
from dialeval._reports import markdown
from dialeval._reports.report import Report
from dialeval._reports.sections.heat_map import heat_map
from dialeval._runs.folder import RunFolder
from dialeval._scorers.checks.base import Attempt
from tests.dialeval.systems import knowledge_density as systems

SETS = pytest.mark.parametrize(
    "arguments", [(1, 150, "zh"), (1, 45, "en"), (2, 45, "en"), (3, 45, "zh"), (4, 45, "zh"), (4, 15, "en")]
)


@functools.cache
def cases(seed, count, language):
    """Drawing is slow, and another test shows that the stored cases are what seed 1 gives."""
    if seed == 1:
        return [case for case in bundled_set(language) if case.dimension == "knowledge_density"][:count]
    return generate(seed, count, language)


def run(source):
    scope = {}
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(source, scope)
    return json.loads(output.getvalue()), scope


def verify(case, reply):
    return case.checks[0].verify(Attempt(case, [Message(role="assistant", content=reply)]))


def test_the_matrix_is_covered_evenly_with_varied_requests():
    bundled = cases(1, 150, "zh")
    cells = Counter((case.metadata["constraints"], case.level) for case in bundled)
    assert cells == {(count, level): 10 for count in range(2, 7) for level in (1, 2, 3)}
    assert {case.level for case in bundled if case.domain == "customer_service"} == {1, 2, 3}
    assert max(Counter(re.sub(r"\d+", "", case.metadata["request"]) for case in bundled).values()) <= 2
    kinds = {kind for case in bundled for kind in case.metadata["constraint_kinds"]}
    assert kinds == {"time_range", "threshold", "filter", "average", "ordering", "top_n"}


def test_a_seed_fixes_the_cases():
    assert generate(3, 6, "zh") == cases(3, 45, "zh")[:6]
    for old, new in zip(cases(3, 45, "zh"), cases(4, 45, "zh"), strict=True):
        assert old.prompt != new.prompt
        assert old.case_id != new.case_id


@SETS
def test_every_constraint_matters_and_nothing_is_borderline(arguments):
    for case in cases(*arguments):
        source = case.checks[0].program
        truth, scope = run(source)
        looser = [source.replace(line, "") for line in re.findall(r"^kept = (?!rows).*\n", source, re.M)]
        first, stop = map(int, re.search(r"flow\[(\d):(\d)\]", source).groups())
        if stop - first > 1:
            looser.append(source.replace(f"flow[{first}:{stop}]", "flow"))
        assert len(looser) == case.metadata["constraints"]
        for other in looser:
            assert run(other.replace("figure(*kept)", "[figure(row) for row in kept]"))[0] not in (
                truth,
                [truth],
            )
        other_side = source.replace(" <= ", " LT ").replace(" < ", " <= ").replace(" > ", " >= ")
        assert run(other_side.replace(" LT ", " < "))[0] == truth
        figures = [scope["figure"](row) for row in scope["rows"]]
        assert len(set(figures)) == len(figures)


@SETS
def test_the_prompt_shows_the_data_that_the_program_reads(arguments):
    for case in cases(*arguments):
        _, scope = run(case.checks[0].program)
        for row in scope["rows"]:
            assert "| " + " | ".join(map(str, [*row[:5], *row.flow, *row[6:]])) + " |\n" in case.prompt
        for link, rate in scope.get("rate", {}).items():
            assert f"| {link} | {scope['linked'][link]} | {rate} |" in case.prompt


@pytest.mark.parametrize("arguments", [(1, 45, "zh"), (1, 45, "en"), (3, 45, "zh"), (2, 45, "en")])
def test_the_rules_tell_the_systems_apart(arguments):
    rng, scores = Random(0), {name: [] for name in ("right", "flawed", "hedging")}
    for case in cases(*arguments):
        for name, found in scores.items():
            finding = verify(case, getattr(systems, name)(case, 0, rng))
            assert "wrong_working" not in finding.flags
            found.append(finding.score)
        assert verify(case, case.reference_answer).score == 1
        assert verify(case, "好的，很高兴为您服务！").score == 0
        assert verify(case, f"关于这个问题：{case.prompt}").score == 0
    assert 0 not in scores["right"]
    assert scores["right"].count(1) >= 0.98 * len(scores["right"])
    assert 1 not in scores["flawed"]
    assert scores["flawed"].count(0) >= 0.8 * len(scores["flawed"])
    assert set(scores["hedging"]) == {0}


def test_the_heat_map_scores_each_cell(bench):
    chosen, rng = cases(1, 15, "zh"), Random(0)
    replies = [
        (case.case_id, systems.hedging(case, 0, rng) if case.level == 3 else case.reference_answer)
        for case in chosen
    ]
    bench.score([case.model_dump(mode="json") for case in chosen], replies)
    _, table, _ = heat_map(Report(RunFolder(bench.run_dir), {}, "en"))
    right = "🟩 100.0% (21% - 100%, n=1)"
    assert markdown.render([table]).splitlines()[2:7] == [
        f"| {count} | {right} | {right} | 🟥 0.0% (0% - 79%, n=1) |" for count in range(2, 7)
    ]
