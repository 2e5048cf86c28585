"""Checks of an answer that is one of a few named things.

`spelling` gives the reply one written form, `mentions` finds the candidates in it, `stance` reads the words
around each, and `commitment` weighs them. `brush_off` handles a reply that names none.
"""

from dialeval._scorers.checks.base import Check
from dialeval._scorers.checks.slots.slot import Slot

__all__ = ["KINDS", "Slot"]

KINDS: list[type[Check]] = [Slot]
