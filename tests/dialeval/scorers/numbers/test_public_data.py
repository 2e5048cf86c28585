"""The rule on public model outputs. Run with -s to see the counts that the manual gives."""

import gzip
import json
import re
from collections import Counter

from dialeval._scorers.numbers import check_number, parse_reference
from tests.outside import data_file


def rows(name):
    with gzip.open(data_file(f"dialog/{name}.jsonl.gz"), "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def tally(name, labelled, question="question", reference="gold"):
    """How often each (label, verdict) occurs."""
    counts = Counter(
        (
            label,
            check_number(row["response"], parse_reference(row[reference]), question=row[question]).correct,
        )
        for label, row in labelled
    )
    print(f"\n{name} (label, verdict): {dict(counts)}")
    return counts


def test_agrees_with_every_gsm8k_label():
    counts = tally("GSM8K", ((row["is_correct"], row) for row in rows("numeric_gsm8k_en")))
    assert counts[True, True] + counts[False, False] == counts.total() == 2640


def test_chinese_replies_are_judged_by_the_number_they_state():
    labelled = []
    for row in rows("numeric_mgsm_zh"):
        if stated := re.findall(r"Answer:\s*\$?(-?\d[\d,]*(?:\.\d+)?)", row["response"]):
            labelled.append((float(stated[-1].replace(",", "")) == float(row["gold"].replace(",", "")), row))
    counts = tally("MGSM", labelled, question="question_zh")
    right = sum(label for label, _ in labelled)
    assert len(labelled) - right == 180
    assert counts[False, True] == 0
    assert counts[True, True] >= 0.99 * right


def test_prose_without_a_marker_is_mostly_decided_and_agrees_with_its_noisy_label():
    counts = tally("Prose", ((row["restated_correct"], row) for row in rows("numeric_gsm8k_prose_en")))
    undecided = counts[True, None] + counts[False, None]
    assert undecided <= 0.15 * counts.total()
    assert counts[True, True] + counts[False, False] >= 0.92 * (counts.total() - undecided)


def test_chinese_subject_answers_that_people_marked_wrong_do_not_pass():
    numeric = [row for row in rows("human_llmeval2_zh") if parse_reference(row["reference"] or "")]
    counts = tally(
        "LLMEval-2", ((row["human"]["Correctness"], row) for row in numeric), reference="reference"
    )
    assert counts[1, True] == 0
    assert counts[1, False] > counts[1, None]
    assert counts[3, True] > counts[3, False]
