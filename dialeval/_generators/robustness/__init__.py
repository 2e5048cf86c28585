"""Cases of surface noise, broken speech, push-back and leading questions."""

from dialeval._generators.robustness.generator import generate

__all__ = ["generate"]
