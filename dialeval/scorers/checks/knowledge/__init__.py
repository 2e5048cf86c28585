"""Checks of answers that a program computes."""

from dialeval.scorers.checks.base import Check

KINDS: list[type[Check]] = []
