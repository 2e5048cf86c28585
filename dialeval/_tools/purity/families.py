"""Groups the cases that must never stand on both sides of training and prediction."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from dialeval._cases.case import Case
from evalbase.text import folded

NEAR_COPY = 0.7

_CHARS_COMPARED = 2000  # At each end of a long dialog.
_ROWS_AT_ONCE = 256
_TOKEN = re.compile(r"[a-z]+|\w")


def origins(case: Case) -> set[str]:
    """The names of what a case was made from. A noisy variant's group is the id of its clean case."""
    names = (case.case_id, case.group, case.metadata.get("scenario"), case.metadata.get("template"))
    return {str(name).strip() for name in names if name}


def families(texts: Sequence[str], names: Sequence[set[str]], known: int) -> list[int]:
    """A number for each text, shared along any chain of common names and near-copies.

    Texts after the first `known` are never trained on, so they are not compared with each other.
    """
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components
    from sklearn.feature_extraction.text import HashingVectorizer

    first: dict[str, int] = {}
    links = {(index, first.setdefault(name, index)) for index, each in enumerate(names) for name in each}
    vectors = HashingVectorizer(analyzer=_pairs, binary=True, alternate_sign=False).transform(texts)
    others = vectors[:known].T.tocsr()
    for start in range(0, len(texts), _ROWS_AT_ONCE):
        near = (vectors[start : start + _ROWS_AT_ONCE] @ others >= NEAR_COPY).tocoo()
        links.update(zip((near.row + start).tolist(), near.col.tolist(), strict=True))
    graph = coo_matrix(([True] * len(links), tuple(zip(*links, strict=True))), shape=(len(texts),) * 2)
    return list(connected_components(graph, directed=False)[1].tolist())


def _pairs(text: str) -> list[str]:
    """Neighbouring Chinese characters or English words, whatever the numbers and the punctuation."""
    ends = text if len(text) <= 2 * _CHARS_COMPARED else text[:_CHARS_COMPARED] + text[-_CHARS_COMPARED:]
    tokens = [
        "^",
        *_TOKEN.findall(re.sub(r"\d[\d.,]*", "0", folded(ends))),
        "$",
    ]
    return [f"{one} {other}" for one, other in pairwise(tokens)]
