from collections import Counter

from tests.dialeval.upkeep.probes import outcomes
from tests.outside import ROOT

DETAILS = ("phone", "id", "card", "email", "address", "name")


def test_the_masker_gets_the_documented_figures_on_the_probes():
    found = list(outcomes())
    tried = Counter(kind for kind, _, _ in found)
    right = Counter(kind for kind, is_right, _ in found if is_right)
    assert tried.keys() == {*DETAILS, "ordinary"}
    masked, details = (sum(counts[kind] for kind in DETAILS) for counts in (right, tried))
    assert (masked, details, right["ordinary"], tried["ordinary"]) == (68, 77, 40, 44)
    *cells, ordinary = (f"{right[kind]} of {tried[kind]}" for kind in (*DETAILS, "ordinary"))
    row = " | ".join([*cells, f"{masked} of {details} ({masked / details:.0%})", ordinary])
    assert any(row in page.read_text("utf-8") for page in (ROOT / "docs").rglob("*.md")), row
