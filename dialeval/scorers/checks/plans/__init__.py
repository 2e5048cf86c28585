"""Checks that run a reply's plan in a simulated world."""

from dialeval.scorers.checks.base import Check
from dialeval.scorers.checks.plans.plan import Plan

KINDS: list[type[Check]] = [Plan]
