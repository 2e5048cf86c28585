from random import Random

from dialeval._generators.instruction import generate
from dialeval._reports.markdown import cell_text
from dialeval._reports.report import Report
from dialeval._reports.sections.plans import plan_rates
from dialeval._runs.folder import RunFolder
from tests.dialeval.systems import instruction as systems


def test_both_rates_are_given_and_prose_is_in_neither(bench):
    cases, rng = generate(1, 4, "zh"), Random(0)
    replies = [
        systems.right(cases[0], 0, rng),
        systems.right(cases[1], 0, rng),
        systems.flawed(cases[2], 0, rng),
        cases[3].reference_answer,
    ]
    rows = bench.score(
        [case.model_dump(mode="json") for case in cases],
        [(case.case_id, reply) for case, reply in zip(cases, replies, strict=True)],
    )
    assert [row["score"] for row in sorted(rows, key=lambda row: row["case_id"])] == [1, 1, 0, None]
    _, table, _ = plan_rates(Report(RunFolder(bench.run_dir), {}, "en"))
    first, _, third, total = ([cell_text(cell) for cell in row] for row in table.rows)
    assert first == ["L1", "100.0%", "50% - 100%", "100.0%", "50% - 100%", "1 / 2", "0", "1"]
    assert third[1] == "0.0%" != third[3]
    assert (total[1:3], total[5:]) == (["66.7%", "50% - 75%"], ["3 / 4", "1", "1"])
