"""A number with its unit, held exactly."""

from dataclasses import dataclass
from fractions import Fraction

from dialeval._scorers.numbers.units import Unit


@dataclass(frozen=True)
class Quantity:
    """`value` counts `unit`s and includes the scale: 1.2万元 is 12000 元, and 60% is 60 of the unit %."""

    value: Fraction
    text: str
    unit: Unit | None = None
    per: Unit | None = None  # the hour of "km/h"
    scale: int = 1  # the 万 or "million" that it was written with
    step: Fraction = Fraction(1)  # the worth of its last written digit; 0 for a fraction, which is exact
    approximate: bool = False

    @property
    def base_value(self) -> Fraction:
        """The value in the base unit of its dimension: 0.6 for 60%, 1500 for 1.5 km."""
        return self.value * self.unit.factor if self.unit else self.value

    @property
    def dimension(self) -> str | None:
        return self.unit.dimension if self.unit else None

    def restates(self, other: "Quantity") -> bool:
        """Whether both name one amount, perhaps in other units or rounded: 90 min and 1.5 h, 1/3 and 33%."""
        if self.dimension and other.dimension and self.dimension != other.dimension:
            return False
        if self.base_value == other.base_value:
            return True
        if self.value == other.value and not (self.unit and other.unit):
            return True
        gap = abs(self.base_value - other.base_value)
        steps = [each.step * (each.unit.factor if each.unit else 1) for each in (self, other)]
        return gap * 2 <= max(steps) and gap * 50 <= abs(self.base_value)
