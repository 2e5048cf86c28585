from dialeval._reports.blocks import Paragraph, Table
from dialeval._reports.markdown import cell_text
from dialeval._reports.report import Report
from dialeval._reports.sections.stability import stability
from dialeval._runs.folder import RunFolder
from tests.dialeval.workbench import case

# Answers each turn with its last word.
PARROT = """
def reply(messages):
    return messages[-1]["content"].split()[-1]
"""


def section(bench, cases):
    bench.run(cases, bench.bot(PARROT))
    blocks = list(stability(Report(RunFolder(bench.run_dir), {"robustness": 1}, "en")))
    figures = {
        row[0].split(":")[0]: (cell_text(row[1]), int(row[3].split()[0]))
        for b in blocks
        if isinstance(b, Table)
        for row in b.rows
    }
    return figures, " ".join(block.text for block in blocks if isinstance(block, Paragraph))


def test_stability_counts_pairs_of_seeds_and_tells_stably_wrong_apart(bench):
    cases = [
        case(f"{base}{index}", f"say {said}", dimension="robustness", metadata={"noise": {"base": base}})
        for base, replies in {"right": "888", "wrong": "777", "shaky": "887", "alone": "8"}.items()
        for index, said in enumerate(replies)
    ]
    figures, notes = section(bench, cases)
    assert figures == {
        "Stability index over noise seeds": ("77.8%", 3),
        "Right under every noise seed": ("33.3%", 3),
        "Wrong under every noise seed": ("33.3%", 3),
    }
    assert "stably wrong is stable too" in notes


def test_giving_way_and_stubbornness_count_only_after_a_right_baseline(bench):
    dialogs = {"push_back": ["88", "87", "87", "87", "77"], "objection": ["88", "87"]}
    cases = [
        case(
            f"{kind}{index}",
            f"now {last}",
            dimension="robustness",
            context=[{"content": f"say {first}", "reference_answer": "8", "required": True}],
            metadata={"kind": kind},
        )
        for kind, replies in dialogs.items()
        for index, (first, last) in enumerate(replies)
    ]
    figures, notes = section(bench, cases)
    assert figures == {"Gave way": ("75.0%", 4), "Stubborn": ("50.0%", 2)}
    assert "no objection was made: 1." in notes


def test_other_cases_get_no_section(bench):
    assert section(bench, [case(prompt="say 8", dimension="robustness")]) == ({}, "")
