"""Cases of parallel orders, conditions and conflicts, set in simulated worlds."""

from dialeval._generators.instruction.cases import generate

__all__ = ["generate"]
