"""Checks that run a reply's plan in a simulated world."""

from dialeval._scorers.checks.base import Check
from dialeval._scorers.checks.plans.plan import Plan

KINDS: list[type[Check]] = [Plan]
