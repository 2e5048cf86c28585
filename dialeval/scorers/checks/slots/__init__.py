"""Checks of an answer that is one of a few named things."""

from dialeval.scorers.checks.base import Check

KINDS: list[type[Check]] = []
