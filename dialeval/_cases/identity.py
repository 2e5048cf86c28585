"""When two cases are the same, and which cases belong together."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from dialeval._cases.case import Case
from dialeval._cases.files import case_fields
from dialeval._stored import digest
from evalbase.text import folded

_LABELS = ("metadata", "domain", "group", "category", "critical")
# Punctuation counts only before a digit, where it is a sign, an operator or a decimal point.
_TYPOGRAPHY = re.compile(r"\s|[,.!?;:、。…~\"'“”‘’](?!\d)")


def fingerprint(case: Case, *, with_level: bool = True) -> str:
    """Changes with anything that a system is asked or a reply is scored by."""
    ignored = _LABELS if with_level else (*_LABELS, "level")
    return digest({name: value for name, value in case_fields(case).items() if name not in ignored})


def wording(case: Case) -> str:
    """The same for cases that differ only in spacing, punctuation and letter case."""
    return wording_of(case.texts)


def wording_of(texts: Iterable[str]) -> str:
    return digest([_TYPOGRAPHY.sub("", folded(text)) for text in texts])


def families(cases: Iterable[Case]) -> list[list[Case]]:
    """Each case with its noise variants, since the stability index compares them with one another."""
    cases = list(cases)
    bases = {case.case_id: case.noise_base for case in cases}
    found = defaultdict(list)
    for case in cases:
        root, passed = case.case_id, set()
        while bases.get(root) and root not in passed:
            passed.add(root)
            root = bases[root]
        found[root].append(case)
    return list(found.values())
