"""Seeded surface noise that leaves a case's right answer as it was."""

from dialeval._generators.noise.variants import add_noise

__all__ = ["add_noise"]
