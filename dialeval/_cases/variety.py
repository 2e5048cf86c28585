"""Finds requests that are stamped from one template.

No list holds every name, so names are masked by alignment: two requests are the same if, with their numbers
and quotations masked, they differ only in stretches as short as a name and share most of their words.
"""

from __future__ import annotations

import random
import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from dialeval._cases.case import Case

MAX_SHARE = 0.05

_LONGEST_NAME = 6  # In characters of Chinese, or words of English.
_LEAST_IN_COMMON = 0.7
_TOKENS_COMPARED = 300  # At each end of a long request.
# This many random draws miss a template with 5% of the cases once in 30,000 times.
_MOST_DRAWS = 200

_MASKED = re.compile(
    r"[“「《\"][^“”「」《》\"]{1,12}[”」》\"]|[A-Za-z]{0,4}-?\d[\dA-Za-z.,:/-]*|[零〇一二两三四五六七八九十百千万亿]+"
)
_TOKEN = re.compile(r"[a-z]+|[#\w]")


class _Request(NamedTuple):
    case: Case
    tokens: tuple[str, ...]
    vocabulary: frozenset[str]


def overused_requests(cases: Sequence[Case], max_share: float = MAX_SHARE) -> Iterator[list[Case]]:
    """Each group of two or more cases that share a request, and make up more than `max_share` of all."""
    requests = [_masked(case) for case in cases]
    most = max(1, max_share * len(cases))
    draws = range(len(cases))
    reported: set[str] = set()
    for index in sorted(random.Random(0).sample(draws, min(len(draws), _MOST_DRAWS))):
        model = requests[index]
        if model.case.case_id in reported:
            continue
        near = [other for other in requests if other.case.case_id not in reported and _is_near(model, other)]
        if len(near) > most:
            matcher = SequenceMatcher(b=model.tokens, autojunk=False)
            group = [other.case for other in near if _differs_only_in_names(matcher, other)]
            if len(group) > most:
                reported.update(case.case_id for case in group)
                yield group


def _masked(case: Case) -> _Request:
    text = _MASKED.sub("#", unicodedata.normalize("NFKC", case.request))
    tokens = _TOKEN.findall(text.casefold())
    del tokens[_TOKENS_COMPARED:-_TOKENS_COMPARED]
    return _Request(case, tuple(tokens), frozenset(tokens))


def _is_near(one: _Request, other: _Request) -> bool:
    """A cheap test that spares most pairs the alignment."""
    return 2 * len(one.vocabulary & other.vocabulary) >= max(len(one.vocabulary), len(other.vocabulary))


def _differs_only_in_names(matcher: SequenceMatcher[str], other: _Request) -> bool:
    matcher.set_seq1(other.tokens)
    return (
        matcher.quick_ratio() >= _LEAST_IN_COMMON
        and matcher.ratio() >= _LEAST_IN_COMMON
        and all(
            tag == "equal" or max(end - start, model_end - model_start) <= _LONGEST_NAME
            for tag, start, end, model_start, model_end in matcher.get_opcodes()
        )
    )
