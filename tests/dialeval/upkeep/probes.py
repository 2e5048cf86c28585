"""The masker's recall and false alarms on a set of probes. Its later fixes have seen them.

python -m tests.dialeval.upkeep.probes
"""

import re
from collections import Counter
from pathlib import Path

from dialeval._tools.upkeep.masking import mask_dialog

MARKED = re.compile("«([a-z]+):(.*?)»")


def outcomes():
    """A kind, whether the masker was right, and its text. A detail counts only if none of it is left."""
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()[1:]:
        text = MARKED.sub(r"\2", line)
        masked = mask_dialog([text])[0][0]
        left = Counter(filter(str.isalnum, re.sub(r"\[[A-Z]+_\d+\]", "", masked)))
        extra = left - Counter(filter(str.isalnum, MARKED.sub("", line)))
        for kind, detail in MARKED.findall(line):
            yield kind, not set(detail) & set(extra), masked
        if text == line:
            yield "ordinary", masked == text, masked


def main():
    found = list(outcomes())
    print(*(f"wrong, {kind}: {text}" for kind, is_right, text in found if not is_right), sep="\n")
    for kind, count in Counter(kind for kind, _, _ in found).items():
        print(f"{kind}: {sum(is_right for own, is_right, _ in found if own == kind)} of {count}")


if __name__ == "__main__":
    main()
