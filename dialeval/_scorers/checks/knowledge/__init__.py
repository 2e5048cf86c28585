"""Checks of answers that a program computes."""

from dialeval._scorers.checks.base import Check
from dialeval._scorers.checks.knowledge.answers import ComputedNumber, NameSet, Ranking
from dialeval._scorers.checks.knowledge.checker import Program

__all__ = ["KINDS", "ComputedNumber", "NameSet", "Program", "Ranking"]

KINDS: list[type[Check]] = [ComputedNumber, NameSet, Ranking, Program]
