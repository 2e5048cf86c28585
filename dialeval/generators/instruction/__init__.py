"""Cases of parallel orders, conditions and conflicts, set in simulated worlds."""

from dialeval.generators.instruction.cases import generate

__all__ = ["generate"]
