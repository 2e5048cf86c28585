"""The gate on a comparison, for both commands."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from evalbase.comparison.findings import Comparison
from evalbase.errors import InputError
from evalbase.text import listed

MIN_COVERAGE = 0.9

# The measure of the cases that the headline leaves out. A gate that names no measure holds for it too.
OWN = "own"

_HEADLINE = ""


@dataclass(frozen=True, slots=True)
class RegressionGate:
    on_regression: bool
    max_drops: Mapping[str, float]
    min_coverage: float | None
    on_broken: bool = False

    @classmethod
    def parse(
        cls,
        on_regression: bool,
        max_drops: Iterable[str],
        min_coverage: str | None,
        parse_measure: Callable[[str], str],
    ) -> RegressionGate:
        """`parse_measure` gives a measure's proper name, or raises ValueError."""
        drops: dict[str, float] = {}
        for typed in max_drops:
            name, _, amount = typed.rpartition("=")
            try:
                measure = parse_measure(name.strip()) if name else _HEADLINE
            except ValueError as error:
                raise InputError(f"--max-drop {error}") from None
            drop = parse_share("--max-drop", amount)
            if drop == 1 and "%" not in amount:
                raise InputError("--max-drop 1 would allow any drop; for one point, write 1% or 0.01")
            drops[measure] = min(drop, drops.get(measure, 1))
        return cls(
            on_regression,
            drops,
            None if min_coverage is None else parse_share("--min-coverage", min_coverage),
        )

    @property
    def is_set(self) -> bool:
        return self.on_broken or self._is_on_scores

    @property
    def _is_on_scores(self) -> bool:
        return self.on_regression or bool(self.max_drops) or self.min_coverage is not None

    def failures(self, comparison: Comparison) -> list[str]:
        """Raises InputError where passing and failing would both say nothing of the candidate."""
        critical = [f"the critical case {fault}" for fault in comparison.critical_failures]
        if not self.is_set:
            return critical
        if changed := comparison.changed_problems:
            raise InputError(
                f"was not scored on the same problems as {comparison.baseline}: the tests, prompt or "
                f"reference differ for {listed(changed)}. "
                "For a gate, run `codeeval evaluate` on both with one --problems; "
                "only to look, leave out the gate's flags",
                comparison.candidate,
            )
        return [*critical, *self._broken(comparison), *self._doubts(comparison), *self._losses(comparison)]

    def _broken(self, comparison: Comparison) -> Iterator[str]:
        if self.on_broken and comparison.broke:
            yield f"broke: {listed([change.id for change in comparison.broke])}"
        if self.on_broken and comparison.no_longer_scored:
            yield f"passed in the baseline, and cannot be scored now: {listed(comparison.no_longer_scored)}"

    def _doubts(self, comparison: Comparison) -> Iterator[str]:
        """A gate on scores that saw too little has not been passed. One on single cases names any that it lost."""
        if not self._is_on_scores:
            return
        needed = MIN_COVERAGE if self.min_coverage is None else self.min_coverage
        headline = next(iter(comparison.differences))
        for name in dict.fromkeys([headline, *filter(None, self.max_drops)]):
            found = comparison.differences.get(name)
            if found is None:
                yield f"{name} could not be compared"
            elif found.coverage < needed:
                yield (
                    f"too little to judge: {name} has {found.coverage:.1%} scored on both sides, "
                    f"and --min-coverage is {needed * 100:g}%"
                )
        if self.on_regression and comparison.verdict == "too_few":
            yield "too little to judge: on so few, no drop could exceed noise; add more, or use --max-drop"

    def _losses(self, comparison: Comparison) -> Iterator[str]:
        for index, (name, found) in enumerate(comparison.differences.items()):
            fall = f"{name} fell from {found.baseline:.4f} to {found.candidate:.4f}"
            if self.on_regression and found.verdict == "worse":
                yield f"{fall}, beyond noise"
            allowed = min(
                self.max_drops.get(name, 1),
                self.max_drops.get(_HEADLINE, 1) if index == 0 or name == OWN else 1,
            )
            if -found.difference > allowed:
                yield f"{fall}, by more than {allowed:g}"


def parse_share(flag: str, typed: str) -> float:
    text = typed.strip()
    try:
        value = round(float(text.removesuffix("%")) / (100 if text.endswith("%") else 1), 10)
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise InputError(f"{flag} must be from 0 to 1, or a percentage such as 5%, not {typed!r}")
    return value
