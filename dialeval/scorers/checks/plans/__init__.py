"""Checks that run a reply's plan in a simulated world."""

from dialeval.scorers.checks.base import Check

KINDS: list[type[Check]] = []
