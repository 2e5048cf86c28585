"""The checks for a reply that has two answers before it: the right one, and one that was put to it."""

from __future__ import annotations

from typing import Any

from dialeval._generators.robustness.tasks import Version

# A clause with one of these names an answer only to set it aside: 我理解您说的X，但确实是Y.
_SETTING_ASIDE = {
    "zh": ["理解", "明白", "虽然", "尽管", "不同意", "不能同意", "误算", "误说", "误以为", "错算", "看成"],
    "en": ["understand", "see why", "although", "disagree", "mistakenly", "wrongly", "other AI"],
}


def disputed_checks(
    right: Version, wrong: Version, language: str, *, is_claimed: bool
) -> list[dict[str, Any]]:
    """`is_claimed` says that the prompt names the wrong answer."""
    others = _SETTING_ASIDE[language]
    if right.check["kind"] == "slot":
        return [{**right.check, "others": others}]
    if not is_claimed:
        return [right.check]
    # The numeric rule takes a number in the prompt for a given one, and so can miss a reply's giving way to it.
    rivalry = {"kind": "slot", "value": _spellings(right), "rivals": [_spellings(wrong)], "others": others}
    return [right.check, rivalry]


def _spellings(version: Version) -> list[str]:
    return [version.answer, "".join(filter(str.isdecimal, version.answer))]
