"""Predicts the dimension of a case from its dialog alone, offline, and lists the labels that differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from dialeval._cases.case import Case
from dialeval._cases.dimensions import LANGUAGES
from dialeval._cases.files import SMOKE_SET, read_cases
from dialeval._generators.bundled import bundled_set
from dialeval._scorers.checks import CHECKS
from dialeval._tools.purity import features
from dialeval._tools.purity.blind import BlindCase
from dialeval._tools.purity.families import families, origins
from evalbase.errors import InputError

FOLDS = 5

# Short requests in everyday words. Without them, all that no generator wrote would look like ambiguity.
_EXAMPLES = Path(__file__).with_name("examples.jsonl")
_FORM_WEIGHT = 0.6
# The inverse of the regularisation. Set through sample weights, since sklearn's argument varies by release.
_MEAN_WEIGHT = 3


class Suggestion(NamedTuple):
    """`confidence` is the model's probability, from 0.2 to 1. It is not calibrated."""

    dimension: str
    confidence: float


class _Example(NamedTuple):
    seen: BlindCase
    origins: set[str]
    label: str | None


def suggest_dimensions(dialogs: Sequence[Case | str | Sequence[str]]) -> list[Suggestion]:
    """A dimension for each case, message, or list of a user's messages. Labels are not looked at."""
    examples = [
        _Example(BlindCase.of(each), origins(each) if isinstance(each, Case) else set(), None)
        for each in dialogs
    ]
    return _held_out(examples)


def predict_dimensions(cases: Sequence[Case]) -> list[Suggestion]:
    """As `suggest_dimensions`, learning also from the labels of these cases outside each one's own family."""
    return _held_out([_labelled(case) for case in cases])


def _labelled(case: Case) -> _Example:
    return _Example(BlindCase.of(case), origins(case), case.dimension)


@cache
def _bundled_examples() -> list[_Example]:
    cases = [case for language in LANGUAGES for case in bundled_set(language)]
    return [
        _labelled(case) for case in (*cases, *read_cases(SMOKE_SET, CHECKS), *read_cases(_EXAMPLES, CHECKS))
    ]


def _held_out(asked: Sequence[_Example]) -> list[Suggestion]:
    if not asked:
        return []
    bundled = _bundled_examples()
    examples = [*bundled, *asked]
    labelled = sum(example.label is not None for example in examples)
    family = families([each.seen.text for each in examples], [each.origins for each in examples], labelled)
    # A bundled case that the user has a copy of still joins families, but the user's label is the one to learn.
    own = {example.seen for example in asked if example.label}
    training = [
        index for index in range(labelled) if index >= len(bundled) or examples[index].seen not in own
    ]
    targets = range(len(bundled), len(examples))
    trained_on = {family[index] for index in training}
    fold_of = _assign_folds(Counter(family[index] for index in targets if family[index] in trained_on))
    matrix = _matrix([example.seen for example in examples])
    found: dict[int, Suggestion] = {}
    for fold in range(FOLDS):
        if test := [index for index in targets if fold_of.get(family[index], 0) == fold]:
            train = [index for index in training if fold_of.get(family[index]) != fold]
            labels = [(str(examples[index].label), family[index]) for index in train]
            found.update(zip(test, _fit_and_predict(matrix[train], labels, matrix[test]), strict=True))
    return [found[index] for index in targets]


def _assign_folds(sizes: Counter[int]) -> dict[int, int]:
    """A fold for each family, largest first. Labels play no part, so none can sway its own prediction."""
    return {family: rank % FOLDS for rank, (family, _) in enumerate(sizes.most_common())}


def _matrix(dialogs: Sequence[BlindCase]) -> Any:
    """Plain counts, so that a row owes nothing to the other rows."""
    from scipy.sparse import csr_matrix, hstack
    from sklearn.feature_extraction.text import HashingVectorizer

    words = HashingVectorizer(analyzer=features.wording, binary=True, alternate_sign=False).transform(dialogs)
    return hstack([words, csr_matrix([features.form(each) for each in dialogs]) * _FORM_WEIGHT]).tocsr()


def _fit_and_predict(train: Any, labels: Sequence[tuple[str, int]], test: Any) -> list[Suggestion]:
    """`labels` holds the dimension and the family of each row of `train`."""
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import threadpool_limits  # type: ignore[import-untyped, unused-ignore]

    sizes = Counter(labels)
    family_counts = Counter(dimension for dimension, _ in sizes)
    if len(family_counts) < 2:
        raise InputError("too few cases are left to learn from; give unrelated cases different groups")
    # Each dimension weighs the same, and so does each family in it, or generated cases would dominate.
    weights = [
        _MEAN_WEIGHT * len(labels) / (len(family_counts) * family_counts[label[0]] * sizes[label])
        for label in labels
    ]
    shared = train.getnnz(axis=0) > 1
    model = LogisticRegression(max_iter=1000)
    # At this size, more threads only wait for each other.
    with threadpool_limits(1):
        model.fit(train[:, shared], [dimension for dimension, _ in labels], weights)
    chances = model.predict_proba(test[:, shared])
    return [Suggestion(str(model.classes_[row.argmax()]), float(row.max())) for row in chances]


class Mismatch(NamedTuple):
    case_id: str
    label: str
    predicted: str
    confidence: float


@dataclass(frozen=True)
class Mismatches:
    checked: int
    found: list[Mismatch]
    """The most confident first."""

    def lines(self) -> Iterator[str]:
        yield f"classifier: {self.checked - len(self.found)} of {self.checked} cases are predicted as labelled"
        for case_id, label, predicted, confidence in self.found:
            yield f"mismatch: {case_id!r} is labelled {label}, and reads as {predicted} ({confidence:.2f})"

    def to_dict(self) -> dict[str, Any]:
        return {"checked": self.checked, "mismatches": [each._asdict() for each in self.found]}


def find_mismatches(cases: Sequence[Case]) -> Mismatches:
    cases = [case for case in cases if case.dimension]
    if not cases:
        return Mismatches(0, [])
    found = [
        Mismatch(case.case_id, case.dimension, predicted, round(confidence, 4))
        for case, (predicted, confidence) in zip(cases, predict_dimensions(cases), strict=True)
        if predicted != case.dimension
    ]
    return Mismatches(len(cases), sorted(found, key=lambda each: -each.confidence))
