"""The classifier's figures in docs/dialog/case-sets.md.

python -m tests.dialeval.purity.accuracy
"""

from collections import Counter

from dialeval._cases.files import read_cases
from dialeval._generators.bundled import bundled_set
from dialeval._scorers.checks import CHECKS
from dialeval._tools.purity.classifier import find_mismatches, suggest_dimensions
from evalbase.files.jsonl import read_records
from tests.dialeval.purity.test_classifier import EVERYDAY, planted
from tests.outside import DATA


def public_dialogs():
    cmath, bench = (
        [record.fields for record in read_records(DATA / "dialog" / name)]
        for name in ("questions_cmath_distractor_zh.jsonl", "questions_mtbench101_en.jsonl.gz")
    )
    yield "CMATH", [row["input"] for row in cmath if row["distractor"] == 0]
    for title, task in (("context memory", "CM"), ("standing by an answer", "SA")):
        dialogs = [[turn["user"] for turn in row["history"]] for row in bench if row["task"] == task]
        yield f"MT-Bench-101, {title}", dialogs


def main():
    sets = {
        "Bundled, Chinese": bundled_set("zh"),
        "Bundled, English": bundled_set("en"),
        "Everyday": read_cases(EVERYDAY, CHECKS),
    }
    for title, cases in sets.items():
        print(f"{title}: {len(cases) - len(find_mismatches(cases).found)} of {len(cases)} as labelled")
    for title, count in (("Bundled, Chinese", 20), ("Everyday", 6)):
        found, others = zip(*(planted(sets[title], seed, count) for seed in range(1, 6)), strict=True)
        print(f"{title}, {count} wrong labels: found {found}, right labels listed {others}")
    for title, dialogs in public_dialogs():
        read_as = Counter(each.dimension for each in suggest_dimensions(dialogs))
        print(f"{title}: {len(dialogs)} read as {dict(read_as.most_common())}")


if __name__ == "__main__":
    main()
