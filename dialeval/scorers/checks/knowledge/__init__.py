"""Checks of answers that a program computes."""

from dialeval.scorers.checks.base import Check
from dialeval.scorers.checks.knowledge.answers import ComputedNumber, NameSet, Ranking
from dialeval.scorers.checks.knowledge.checker import Program

__all__ = ["KINDS", "ComputedNumber", "NameSet", "Program", "Ranking"]

KINDS: list[type[Check]] = [ComputedNumber, NameSet, Ranking, Program]
