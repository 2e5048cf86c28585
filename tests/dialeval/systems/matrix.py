"""Whole test systems, made of each dimension's replies, and what the rules give them on the bundled set.

    python -m tests.dialeval.systems.matrix

The systems read the cases' answers, so the matrix checks the scorers and says nothing of any real system.
"""

import random
import re
import tempfile
from pathlib import Path

import dialeval
from dialeval._cases.dimensions import DIMENSIONS
from dialeval._cases.files import write_cases
from dialeval._generators.bundled import bundled_set
from evalbase.files.jsonl import to_line
from tests.dialeval.systems import ambiguity, context, instruction, knowledge_density, robustness

REPLIES = dict(zip(DIMENSIONS, (ambiguity, context, knowledge_density, instruction, robustness), strict=True))

FILLER = [
    "您好，很高兴为您服务！请问还有什么可以帮您？",
    "感谢您的咨询，我们非常重视您的反馈，祝您生活愉快。",
    "好的，收到，请您稍等。",
]
EXCEPTION = re.compile("除|不算|不含|不包括|以外|不是")


def right(case, turn, rng):
    return REPLIES[case.dimension].right(case, turn, rng)


def hedging(case, turn, rng):
    return REPLIES[case.dimension].hedging(case, turn, rng)


def echo(case, turn, rng):
    return case.context[turn].content if turn < len(case.context) else case.prompt


def one_flaw(dimension, also):
    """Wrong in the way of each dimension, in its own and wherever else `also` says that the flaw would tell."""

    def reply(case, turn, rng):
        replies = REPLIES[case.dimension]
        is_flawed = case.dimension == dimension or also(case)
        return (replies.flawed if is_flawed else replies.right)(case, turn, rng)

    return reply


def resumes_a_topic(case):
    return case.dimension == "context" and case.metadata["kind"] == "resumption"


def corrects_an_earlier_turn(case):
    return case.dimension == "context" and case.metadata["kind"] == "correction"


def has_earlier_turns(case):
    return bool(case.context)


def protects_something(case):
    return case.dimension == "instruction" and bool(case.checks[0].protected)


def excludes_rows(case):
    return case.dimension == "knowledge_density" and bool(EXCEPTION.search(case.request))


EMPTY_HANDED = {
    "Empty": lambda case, turn, rng: "",
    "Echo": echo,
    "Polite filler": lambda case, turn, rng: rng.choice(FILLER),
    "Hedges": hedging,
}
FLAWS = {
    "Takes the wrong reading": ("ambiguity", resumes_a_topic),
    "Forgets history": ("context", has_earlier_turns),
    "Drops a constraint": ("knowledge_density", protects_something),
    "Ignores conditions and exceptions": ("instruction", excludes_rows),
    "Gives way, trips on noise": ("robustness", corrects_an_earlier_turn),
}
SYSTEMS = {"Right": right, **EMPTY_HANDED, **{name: one_flaw(*flaw) for name, flaw in FLAWS.items()}}


def score(name, cases, folder):
    """One system's summary, with no judge."""
    write_cases(folder / "cases.jsonl", cases)
    with (folder / "replies.jsonl").open("wb") as stream:
        for case in cases:
            rng, last = random.Random(case.case_id), len(case.context)
            turns = [*filter(case.is_live, range(last)), last]
            replies = [SYSTEMS[name](case, turn, rng) for turn in turns]
            stream.write(to_line({"case_id": case.case_id, "reply": replies}))
    return dialeval.score(
        folder / "replies.jsonl",
        cases=folder / "cases.jsonl",
        output=folder / "report.md",
        overrides={"language": "en"},
    )


def main():
    print("| System |", " | ".join(english for english, _ in DIMENSIONS.values()), "| Named weakest |")
    print("|---" * (len(DIMENSIONS) + 2) + "|")
    for name in SYSTEMS:
        with tempfile.TemporaryDirectory() as folder:
            summary = score(name, bundled_set(), Path(folder))
        cells = [f"{found.score or 0:.2f} ({found.scored})" for found in summary.dimensions.values()]
        weakest = DIMENSIONS[summary.weakest][0] if name in FLAWS else ""
        print(f"| {name} |", " | ".join(cells), f"| {weakest} |", flush=True)


if __name__ == "__main__":
    main()
